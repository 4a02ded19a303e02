package plan

import (
	"cmp"
	"slices"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/job"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/series"
	"github.com/threadpress/threadpress/generator/internal/view"
)

const (
	newestRows = 100 // on a list's first page
	monthRows  = 500 // on each page of a month
)

// A listIndex is a list, or all lists together, with its mail.
type listIndex struct {
	view.List
	listMail
	series    []*series.Series // the latest version of each, newest first
	mailParts [][]monthPart    // for each month, if its mail is offered
}

type listMail = archive.List

// newListIndexes returns the index of all lists, then one of each.
func newListIndexes(site Site) []*listIndex {
	all := &listIndex{List: view.List{Name: route.All, Title: site.Settings.Title, Description: site.Settings.Description}, listMail: *site.Archive.List("")}
	lists := []*listIndex{all}
	for _, settings := range site.Settings.Lists {
		list := &listIndex{List: settings, listMail: all.listMail}
		if len(site.Settings.Lists) > 1 {
			list.listMail = *site.Archive.List(settings.Name)
		}
		lists = append(lists, list)
	}
	for _, list := range lists {
		for _, latest := range slices.Backward(site.Series.All) {
			if latest.Next == nil && (list == all || latest.Head.In(list.Name)) {
				list.series = append(list.series, latest)
			}
		}
	}
	return lists
}

// frame describes one of a list's pages.
func (p *planner) frame(l *listIndex, at route.Page, title string) view.ListFrame {
	f := view.ListFrame{List: l.List, ListURL: at.Link(l.URL()), HasMail: len(l.Messages) > 0, HasSeries: len(l.series) > 0}
	f.Meta = view.Meta{URL: at.URL, Title: title, Description: cmp.Or(l.Description, p.Words.T("The archive of {1}.", l.Title)), List: l.Name}
	if f.HasMail {
		f.Meta.Feed = l.URL() + route.ListFeed
	}
	return f
}

func (p *planner) indexJobs() []*job.Job {
	jobs := append(p.mirrorJobs(), p.frontJob())
	for _, list := range p.lists {
		jobs = append(jobs, pageJob(p.writers, func() view.ListPage { return p.newestThreads(route.Page{URL: list.URL()}, list) }))
		jobs = append(jobs, p.seriesIndexJobs(list)...)
		for i := range list.Months {
			jobs = append(jobs, p.monthJobs(list, i)...)
		}
	}
	return jobs
}

func (p *planner) newestThreads(at route.Page, list *listIndex) view.ListPage {
	counts := make([]monthCount, len(list.Months))
	for i, month := range list.Months {
		counts[i] = monthCount{month.Name, len(month.Messages)}
	}
	page := view.ListPage{
		ListFrame: p.frame(list, at, list.Title), Description: list.Description,
		Threads:  p.threadRows(at, list.Threads[:min(len(list.Threads), newestRows)]),
		Activity: p.chart(at, list.URL(), counts), Years: p.years(at, list.URL(), counts),
	}
	if len(counts) > 0 {
		page.Span = p.monthTitle(counts[0].name)
	}
	if len(counts) > 1 {
		page.Span = p.Words.T("{1} to {2}", page.Span, p.monthTitle(counts[len(counts)-1].name))
	}
	return page
}

func (p *planner) monthJobs(list *listIndex, i int) []*job.Job {
	month := list.Months[i]
	folder := route.URL(route.Month(list.Name, month.Name))
	return pagedJobs(folder, month.Threads(), func(at route.Page, threads []*archive.Thread, pages []view.Link) *job.Job {
		return pageJob(p.writers, func() view.MonthPage {
			page := view.MonthPage{
				ListFrame: p.frame(list, at, list.Title+": "+p.monthTitle(month.Name)), Month: month.Name, Count: len(month.Messages),
				Threads: p.threadRows(at, threads), Pages: pages, Mboxes: p.monthMboxLinks(at, list, month.Name),
			}
			if i > 0 {
				page.Older = list.Months[i-1].Name
			}
			if i+1 < len(list.Months) {
				page.Newer = list.Months[i+1].Name
			}
			return page
		})
	})
}

// pagedJobs cuts rows into at least one page, and returns the job for each.
func pagedJobs[Row any](folder string, rows []Row, newJob func(at route.Page, rows []Row, pages []view.Link) *job.Job) []*job.Job {
	jobs := make([]*job.Job, max((len(rows)+monthRows-1)/monthRows, 1))
	for i := range jobs {
		at := route.Page{URL: route.Paged(folder, i+1)}
		jobs[i] = newJob(at, rows[i*monthRows:min((i+1)*monthRows, len(rows))], view.Pager(at, folder, i+1, len(jobs)))
	}
	return jobs
}

func (p *planner) threadRows(at route.Page, threads []*archive.Thread) []view.ThreadRow {
	rows, authors := make([]view.ThreadRow, len(threads)), map[uint64]bool{}
	for i, t := range threads {
		clear(authors)
		for _, m := range t.Rows {
			if m.Published() {
				authors[m.Copies[0].Author] = true
			}
		}
		first := t.First.Copies[0]
		rows[i] = view.ThreadRow{
			URL: at.LinkUnder(route.Target{Thread: route.TopOf(t.URL), Opener: p.openerOf(t)}, t.URL), Subject: p.subjectOf(first), Starter: p.authorOf(first),
			Replies: t.Count - 1, Participants: len(authors), Latest: view.Minute(t.Latest),
		}
	}
	return rows
}
