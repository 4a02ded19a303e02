package render

import (
	"github.com/threadpress/threadpress/generator/internal/render/mailtext"
	"github.com/threadpress/threadpress/generator/internal/view"
)

// absentRun returns the first of rows and those that follow it, if they are two or
// more messages in a row that the archive never had. Such a run takes one line.
func absentRun(t *view.Thread, rows []int) []int {
	n := 0
	for n < len(rows) && rows[n] == rows[0]+n && t.Rows[rows[n]].Absent() {
		n++
	}
	if n < 2 {
		return nil
	}
	return rows[:n]
}

// appendRun appends the line for a run, which opens to show its Message-IDs. It has
// the anchor of each row after the first for which anchored is true.
func (o *overview) appendRun(dst []byte, run []int, anchored func(*view.Row) bool) []byte {
	if !o.hideIDs {
		dst = append(dst, "<details><summary>"...)
	}
	for _, i := range run[1:] {
		if row := &o.thread.Rows[i]; anchored(row) {
			dst = appendAll(dst, `<span id="`, row.Anchor, `"></span>`)
		}
	}
	dst = mailtext.AppendLabel(dst, o.words.N("[not found] {1} message", "[not found] {1} messages", len(run)))
	if o.hideIDs {
		return dst
	}
	dst = append(dst, "</summary>"...)
	for n, i := range run {
		if n > 0 {
			dst = append(dst, "<br>"...)
		}
		dst = mailtext.AppendLabel(dst, o.absence(&o.thread.Rows[i]))
	}
	return append(dst, "</details>"...)
}
