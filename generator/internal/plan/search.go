package plan

import (
	"encoding/hex"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/job"
	"github.com/threadpress/threadpress/generator/internal/scan"
	"github.com/threadpress/threadpress/generator/internal/search"
	"github.com/threadpress/threadpress/generator/internal/view"
)

// searchJobs returns a job for each segment of the index, and one for the search
// page, which carries their summaries.
func (p *planner) searchJobs() []*job.Job {
	if !p.Settings.Search {
		return nil
	}
	var segments []*job.Job
	for _, segment := range search.Plan(p.Archive.Dates()) {
		messages := p.Archive.Messages[segment.Start:segment.End]
		segments = append(segments, job.New(len(messages)/2, func() search.Input {
			in := search.Input{Name: segment.Name, Quotes: p.Settings.SearchQuotes, Entries: make([]search.Entry, len(messages))}
			for i, m := range messages {
				in.Entries[i] = p.searchEntry(m)
			}
			return in
		}, p.writeSegment))
	}
	page := job.New(0, func() searchFiles {
		in := searchFiles{Meta: view.Meta{URL: "search/", Title: p.Words.T("Search"), Description: p.Words.T("Search {1}.", p.Settings.Title), NoIndex: true}}
		for _, segment := range segments {
			in.Summaries = append(in.Summaries, segment.Note())
		}
		return in
	}, p.writeSearchPage)
	return append([]*job.Job{page.After(segments...)}, segments...)
}

func (p *planner) searchEntry(m *archive.Message) search.Entry {
	to, patch := p.target(m), p.Series.Of(m)
	e := search.Entry{
		Title: p.tags.trim(m.Copies[0]), Date: m.Date, URL: to.Permalink, Page: to.ThreadPage, Anchor: to.Anchor,
		Thread: hex.EncodeToString(m.Thread.Top().Hash[:5]), IsPatch: patch != nil && patch != patch.Series.Cover,
	}
	// Where a thread can change its layout, the index must not follow, or one
	// reply to old mail would rebuild a large segment.
	if to.HasPage && !p.Settings.Mixed {
		e.Page = to.Permalink
	}
	if !p.Settings.HideIDs {
		e.ID = m.PublicID()
	}
	for _, list := range p.Settings.Lists {
		if m.In(list.Name) {
			e.Lists = append(e.Lists, list.Name)
		}
	}
	for _, c := range m.Copies {
		e.Copies = append(e.Copies, p.Archive.Ref(c))
	}
	if m.Parent != nil && m.Parent.Published() {
		e.Parent = []scan.Ref{p.Archive.Ref(m.Parent.Copies[0])}
	}
	return e
}
