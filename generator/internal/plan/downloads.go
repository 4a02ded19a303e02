package plan

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/download"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/scan"
	"github.com/threadpress/threadpress/generator/internal/series"
)

func compression(layout route.Layout) download.Compression {
	if layout.Tight {
		return download.Tight
	}
	return download.Fast
}

// entry needs no Held in its Ref, since a site that hides addresses has no downloads.
func (p *planner) entry(c *archive.Copy) download.Entry {
	e := download.Entry{Mail: scan.Ref{Key: c.Key}, Time: cmp.Or(c.Arrival, c.Time)}
	if !c.Archiver.IsPipermail() {
		return e
	}
	for _, name := range c.Lists {
		if list := p.Settings.List(name); list.Address != "" && !list.Closed && !slices.Contains(e.To, list.Address) {
			e.To = append(e.To, list.Address)
		}
	}
	return e
}

// entries describes some messages for an mbox of a thread with the given layout.
func (p *planner) entries(layout route.Layout, messages ...*archive.Message) []download.Entry {
	all := make([]download.Entry, 0, len(messages))
	for _, m := range messages {
		for _, c := range m.Copies {
			if p.tooLarge(c) {
				continue
			}
			e := p.entry(c)
			if layout.Packed {
				e.Month = route.URL(route.Month(c.Lists[0], route.MonthOf(m.Date)))
			}
			all = append(all, e)
		}
	}
	return all
}

func (p *planner) attachments(t *archive.Thread) (all []download.Attachments) {
	for _, m := range t.Rows {
		var copies []scan.Ref
		for _, c := range m.Copies {
			if len(c.Attachments) > 0 {
				copies = append(copies, p.Archive.Ref(c))
			}
		}
		if len(copies) > 0 {
			all = append(all, download.Attachments{Folder: m.Folder(), Copies: copies})
		}
	}
	return all
}

// threadMboxes describes the mail of a thread, of each of its messages, and of
// each series that starts in it.
func (p *planner) threadMboxes(t *archive.Thread) []download.Mbox {
	if !p.Settings.Downloads {
		return nil
	}
	layout, files := p.layoutOf(t), append(make([]download.Mbox, 0, t.Count+2), p.threadMbox(t))
	for _, m := range t.Rows {
		if (layout.MessagePages || layout.Packed) && m.Published() {
			files = append(files, download.Mbox{Path: m.Folder() + route.Raw, Entries: p.entries(layout, m)})
		}
	}
	for v := range p.seriesIn(t) {
		if forB4 := p.Series.MisleadsB4(v); forB4 || layout.SeriesMbox && len(v.Patches) > 0 {
			files = append(files, p.seriesMbox(v, layout, forB4))
		}
	}
	return slices.DeleteFunc(files, func(file download.Mbox) bool { return len(file.Entries) == 0 })
}

func (p *planner) threadMbox(t *archive.Thread) download.Mbox {
	layout := p.layoutOf(t)
	return download.Mbox{Path: t.Top().Folder() + route.ThreadMbox, Compression: compression(layout), Entries: p.entries(layout, t.Rows...)}
}

// seriesIn yields the series whose heads are in a thread.
func (p *planner) seriesIn(t *archive.Thread) iter.Seq[*series.Series] {
	return func(yield func(*series.Series) bool) {
		for _, m := range t.Rows {
			if patch := p.Series.Of(m); patch != nil && patch.Series.Head == m && !yield(patch.Series) {
				return
			}
		}
	}
}

// seriesMbox describes a series' patches, ready to apply. If b4 is to read them, their
// subjects are made to agree on the version and the numbers.
func (p *planner) seriesMbox(v *series.Series, layout route.Layout, forB4 bool) download.Mbox {
	file := download.Mbox{Path: v.Head.Folder() + route.SeriesMbox, Compression: compression(layout)}
	for _, patch := range v.Patches {
		if p.tooLarge(patch.Message.Copies[0]) { // the rest would not apply
			return download.Mbox{}
		}
		e := p.entries(layout, patch.Message)[0]
		if e.ForGitAm = true; forB4 {
			e.Tag = fmt.Sprintf("[PATCH v%d %d/%d]", v.Version, patch.Index, v.Total)
		}
		for _, t := range patch.Trailers {
			e.Trailers = append(e.Trailers, t.Line)
		}
		file.Entries = append(file.Entries, e)
	}
	return file
}

// hasHeadMbox reports whether a series needs an mbox beside that of its thread.
func (p *planner) hasHeadMbox(v *series.Series) bool {
	return p.Settings.Downloads && v.Head != v.Head.Thread.Top()
}

// headMbox is the mail that b4 fetches for a series that does not start its
// thread: that series and its replies alone, lest b4 take another.
func (p *planner) headMbox(v *series.Series) download.Mbox {
	layout := p.layoutOf(v.Head.Thread)
	return download.Mbox{Path: v.Head.Folder() + route.ThreadMbox, Compression: compression(layout), Entries: p.entries(layout, p.Series.WithReplies(v)...)}
}
