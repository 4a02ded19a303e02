package plan

import (
	"slices"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/feed"
	"github.com/threadpress/threadpress/generator/internal/job"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/view"
)

// threadJobs returns a job for each thread that is not packed.
func (p *planner) threadJobs() (jobs []*job.Job, byThread map[*archive.Thread]*job.Job) {
	byThread = make(map[*archive.Thread]*job.Job, len(p.Archive.Threads))
	for _, t := range p.Archive.Threads {
		if !p.layoutOf(t).Packed {
			byThread[t] = job.New(t.Count, func() threadFiles { return p.threadFiles(t) }, p.writeThread)
			jobs = append(jobs, byThread[t])
		}
	}
	return jobs, byThread
}

func (p planner) threadFiles(t *archive.Thread) threadFiles {
	p.links = p.within(t)
	byDate := slices.SortedFunc(slices.Values(t.Rows), archive.ByDate)
	files := threadFiles{Pages: p.thread(t, byDate), Attachments: p.attachments(t), Mboxes: p.threadMboxes(t), Forwarders: p.formerPages(t)}
	if p.layoutOf(t).ThreadFeed {
		files.Feeds = []feed.File{p.threadFeed(t, published(byDate))}
	}
	return files
}

// formerPages lead on from where a thread's pages would be if its replies were not
// joined to it. In the smaller layouts 404.html does that.
func (p *planner) formerPages(t *archive.Thread) (pages []view.Forwarder) {
	if !p.layoutOf(t).OldPages {
		return nil
	}
	for _, m := range t.Rows {
		if m.ParentGuessed || m.Moved && m.Parent != nil {
			at := route.Page{URL: route.Thread(m.Permalink(), 1)}
			to := p.target(m)
			to.HasPage = false
			pages = append(pages, view.Forwarder{Path: route.Path(at.URL) + route.Index, Meta: view.Meta{URL: at.URL, Title: p.Words.T("This page has moved"), NoIndex: true}, To: at.LinkTo(to), KeepsAnchor: true})
		}
	}
	return pages
}

func published(rows []*archive.Message) []*archive.Message {
	return slices.DeleteFunc(slices.Clone(rows), func(m *archive.Message) bool { return !m.Published() })
}

// thread describes a thread's pages.
func (p *planner) thread(t *archive.Thread, byDate []*archive.Message) view.Thread {
	patches := 0
	for _, m := range t.Rows {
		if m.Published() && isPatch(m.Copies[0]) {
			patches++
		}
	}
	v := view.Thread{Layout: p.layoutOf(t), Rows: make([]view.Row, len(t.Rows)), Panels: make([]view.Panel, 0, patches), First: int(t.First.Row), Count: t.Count}
	panels := p.threadPanels(v.Layout)
	for i, m := range t.Rows {
		v.Rows[i] = p.row(m)
		if row := &v.Rows[i]; row.Parent != view.None {
			// A run of absent messages takes one line, and so one level.
			if row.Depth = v.Rows[row.Parent].Depth; !row.Absent() || row.Parent != i-1 || !v.Rows[i-1].Absent() {
				row.Depth++
			}
		}
		if patch := p.Series.Of(m); patch != nil {
			v.Rows[i].Panel, v.Panels = len(v.Panels), append(v.Panels, panels.of(patch))
		}
	}
	v.Patches = panels.patches
	markRepeatedSubjects(t, v.Rows)
	for i := len(v.Rows) - 1; i > 0; i-- {
		parent := &v.Rows[v.Rows[i].Parent]
		parent.End = max(parent.End, v.Rows[i].End)
	}
	for rank, m := range byDate {
		v.Rows[m.Row].Rank = rank
	}
	if v.NestedPages = paginate(t.Rows); t.Pages > 1 {
		v.FlatPages = paginate(published(byDate))
	}
	return v
}

func paginate(rows []*archive.Message) (pages [][]int) {
	for _, page := range archive.Paginate(rows) {
		numbers := make([]int, len(page))
		for i, m := range page {
			numbers[i] = int(m.Row)
		}
		pages = append(pages, numbers)
	}
	return pages
}

func (p *planner) row(m *archive.Message) view.Row {
	row := view.Row{
		Target: p.target(m), Label: view.HiddenID, Hashed: m.Hashed, Removed: m.Removed, ParentGuessed: m.ParentGuessed, Moved: m.Moved, Date: m.Date,
		End: int(m.Row) + 1, Parent: view.None, Panel: view.None,
	}
	if !p.Settings.HideIDs {
		row.Label = "<" + m.PublicID() + ">"
	}
	if m.Parent != nil {
		row.Parent = int(m.Parent.Row)
	}
	if m.Published() {
		row.AuthorURL = p.personURL(p.People.Of(m))
	}
	for _, c := range m.Copies {
		shown := view.Copy{Mail: p.Archive.Ref(c), Subject: p.subjectOf(c), Title: p.titleOf(c), Author: p.authorOf(c), Lists: c.Lists, TooLarge: p.tooLarge(c)}
		shown.Edited = c.Edits.Phrases > 0 || c.Edits.Files > 0 || c.Edits.People > 0
		shown.Commits = p.namedCommits(c)
		for _, mention := range shown.Mail.Held {
			shown.Mentioned = append(shown.Mentioned, p.target(p.Archive.Mentioned(mention)))
		}
		row.Copies = append(row.Copies, shown)
	}
	return row
}
