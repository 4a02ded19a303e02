package plan

import (
	"slices"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/feed"
	"github.com/threadpress/threadpress/generator/internal/job"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/scan"
)

const feedEntries = 50

// absolute is a URL for a feed in the folder from: in full if the base is known.
func (p *planner) absolute(from, url string) string {
	if p.Settings.BaseURL != "" {
		return p.Settings.BaseURL + url
	}
	return route.Relative(from, url)
}

// feedFile describes the feed of the newest of some messages, which are in order of date.
func (p *planner) feedFile(folder, name, page string, byDate []*archive.Message) feed.File {
	f := feed.File{Path: route.Path(folder) + name, Feed: feed.Feed{Site: p.siteID, Self: p.absolute(folder, folder+name), Page: p.absolute(folder, page)}}
	newest := byDate[max(len(byDate)-feedEntries, 0):]
	f.Feed.Entries, f.Mails = make([]feed.Entry, 0, len(newest)), make([]scan.Ref, 0, len(newest))
	for _, m := range slices.Backward(newest) {
		c := m.Copies[0]
		e := feed.Entry{
			MessageID: m.ID, Link: p.absolute(folder, p.target(m).Permalink),
			Title: p.subjectOf(c), Author: p.authorOf(c), Address: c.From.Address, Date: m.Date,
		}
		if m.Parent != nil {
			if e.ParentID = m.Parent.ID; m.Parent.Published() {
				e.ParentLink = p.absolute(folder, p.target(m.Parent).Permalink)
			}
		}
		f.Feed.Entries, f.Mails = append(f.Feed.Entries, e), append(f.Mails, p.Archive.Ref(c))
	}
	return f
}

func (p *planner) threadFeed(t *archive.Thread, byDate []*archive.Message) feed.File {
	f := p.feedFile(route.TopOf(t.URL), route.ThreadFeed, t.URL, byDate)
	f.Feed.Name, f.Feed.Title = "thread "+t.Top().ID, p.subjectOf(t.First.Copies[0])
	return f
}

// listFeed describes a list's feed, with links for a file in folder.
func (p *planner) listFeed(list *listIndex, folder string) feed.File {
	f := p.feedFile(folder, route.ListFeed, list.URL(), list.Messages)
	f.Feed.Name, f.Feed.Title, f.FullText = "list "+list.Name, list.Title, true
	return f
}

// feedJobs returns the jobs for the feeds of lists.
func (p *planner) feedJobs() (jobs []*job.Job) {
	for _, list := range p.lists {
		if len(list.Messages) == 0 {
			continue
		}
		jobs = append(jobs, job.New(feedEntries, func() feed.File {
			f := p.listFeed(list, list.URL())
			f.Copy = list.Name + "/" + route.LoreFeed
			return f
		}, p.writeFeed))
	}
	return jobs
}
