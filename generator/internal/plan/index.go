package plan

import (
	"cmp"
	"slices"
	"strings"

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
	talk := 0
	for _, list := range lists[1:] {
		if list.Prose {
			talk += len(list.Threads)
		}
	}
	all.Prose = 2*talk > len(all.Threads)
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
	f.Tab, _, _ = strings.Cut(strings.TrimPrefix(at.URL, l.URL()), "/")
	if f.HasMail {
		f.Meta.Feed = l.URL() + route.ListFeed
	}
	return f
}

func (p *planner) indexJobs() []*job.Job {
	jobs := append(p.mirrorJobs(), p.frontJob())
	for _, list := range p.lists {
		jobs = append(jobs, threadIndexJob(p, func() (view.ListPage, []*archive.Thread) {
			return p.newestThreads(route.Page{URL: list.URL()}, list)
		}))
		jobs = append(jobs, p.seriesIndexJobs(list)...)
		for i := range list.Months {
			jobs = append(jobs, p.monthJobs(list, i)...)
		}
	}
	return jobs
}

func (p *planner) newestThreads(at route.Page, list *listIndex) (view.ListPage, []*archive.Thread) {
	counts, threads := list.monthCounts(), list.Threads[:min(len(list.Threads), newestRows)]
	return view.ListPage{
		ListFrame: p.frame(list, at, list.Title), Description: list.Description, Threads: p.threadRows(at, list, threads),
		Activity: p.chart(at, list.URL(), counts), Years: p.years(at, list.URL(), counts), Span: p.span(counts),
	}, threads
}

func (p *planner) monthJobs(list *listIndex, i int) []*job.Job {
	month := list.Months[i]
	folder := route.URL(route.Month(list.Name, month.Name))
	return pagedJobs(folder, month.Threads(), func(at route.Page, threads []*archive.Thread, pages []view.Link) *job.Job {
		return threadIndexJob(p, func() (view.MonthPage, []*archive.Thread) {
			page := view.MonthPage{
				ListFrame: p.frame(list, at, list.Title+": "+p.monthTitle(month.Name)), Month: month.Name, Count: len(month.Messages),
				Threads: p.monthRowsOf(at, list, month, threads), Pages: pages, Mboxes: p.monthMboxLinks(at, list, month.Name),
			}
			if i > 0 {
				page.Older = list.Months[i-1].Name
			}
			if i+1 < len(list.Months) {
				page.Newer = list.Months[i+1].Name
			}
			return page, threads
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
