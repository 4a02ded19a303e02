package render

import (
	"bytes"
	"path"
	"slices"

	"github.com/threadpress/threadpress/generator/internal/body"
	"github.com/threadpress/threadpress/generator/internal/language"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/view"
)

// On a message's page, an overview of more than wholeOverview rows shows only
// the top, the nearest ancestors, and the neighbours on either side.
const (
	wholeOverview = 100
	nearAncestors = 15
	neighbours    = 15
	maxIndent     = 24
)

func indent(row *view.Row) int { return min(row.Depth, maxIndent) }

func allRows(t *view.Thread) []int { return appendRange(nil, 0, len(t.Rows)) }

func appendRange(rows []int, start, end int) []int {
	rows = slices.Grow(rows, end-start)
	for i := start; i < end; i++ {
		rows = append(rows, i)
	}
	return rows
}

// rowsAround returns which rows the overview on a message's page shows.
func rowsAround(t *view.Thread, current int) []int {
	if len(t.Rows) <= wholeOverview {
		return allRows(t)
	}
	first := max(current-neighbours, 0)
	var rows []int
	for up, n := t.Rows[current].Parent, 0; up != view.None && n < nearAncestors+neighbours && len(rows) < nearAncestors; up, n = t.Rows[up].Parent, n+1 {
		if up < first && up > 0 {
			rows = append(rows, up)
		}
	}
	if first > 0 {
		rows = append(rows, 0)
	}
	slices.Reverse(rows)
	return appendRange(rows, first, min(current+neighbours+1, len(t.Rows)))
}

// absence is what stands in the place of a message that is not published.
func (o *overview) absence(row *view.Row) string {
	switch {
	case row.Removed:
		return o.words.T("[removed]")
	case o.hideIDs:
		return o.words.T("[not found]")
	}
	return o.words.T("[not found]") + " " + body.Clip(row.Label, 300)
}

// An overview writes the tree of one thread.
type overview struct {
	thread  *view.Thread
	words   *language.Catalogue
	hideIDs bool
	talk    bool
	// flatPage has the flat page of each published row, in a thread of several pages.
	flatPage []int

	// The pages of messages in one folder have the same links, and so share their rows.
	folder string
	shared map[int][]byte
}

// target returns where a link to a row leads. From a flat page, that is to a flat page.
func (o *overview) target(at route.Page, i int) route.Target {
	to := o.thread.Rows[i].Target
	if at.Shown != nil && o.flatPage[i] > 0 {
		to.ThreadPage = route.FlatThread(to.Thread, o.flatPage[i])
	}
	return to
}

// headsPage reports whether the thread's subject is left to the heading of a message's
// page. In a series it is one title among many, which replies' pages keep in the tree.
func (o *overview) headsPage(current int) bool {
	return current == o.thread.First || current != view.None && o.talk && o.thread.Rows[current].SameAsFirst
}

// append appends the list items for some rows, and a link in the place of each
// run of rows that is left out.
func (o *overview) append(dst []byte, at route.Page, rows []int, current int) []byte {
	if len(rows) == 0 {
		return dst
	}
	if folder := path.Dir(path.Dir(at.URL)); folder != o.folder && at.Thread == "" {
		o.folder, o.shared = folder, make(map[int][]byte, len(rows))
	}
	next := 0
	for n, i := range rows {
		if i < next { // it is in a run
			continue
		}
		if i > next {
			dst = o.appendGapRow(dst, at, &o.thread.Rows[next], i-next)
		}
		row, start := &o.thread.Rows[i], len(dst)
		if run := absentRun(o.thread, rows[n:]); run != nil {
			dst = o.appendRun(append(openRow(dst, at, row), " class=no>"...), run, func(row *view.Row) bool { return isElsewhere(at, row) })
			dst, next = append(dst, "</li>"...), i+len(run)
			continue
		}
		isFirst := i == o.thread.First
		withSubject := (i != next || !row.SameAsAbove) && (!isFirst || !o.headsPage(current))
		shareable := i == next && i != current && !isFirst && row.Published() && at.Thread == ""
		if known, ok := o.shared[i]; ok && shareable {
			dst = append(dst, known...)
		} else if dst = o.appendRow(dst, at, i, withSubject, i == current); shareable {
			o.shared[i] = bytes.Clone(dst[start:])
		}
		next = i + 1
	}
	if rest := len(o.thread.Rows) - next; rest > 0 {
		dst = o.appendGapRow(dst, at, &o.thread.Rows[next], rest)
	}
	return dst
}
