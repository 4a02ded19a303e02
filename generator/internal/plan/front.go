package plan

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/job"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/shell"
	"github.com/threadpress/threadpress/generator/internal/view"
)

// frontJob writes the site's front page: its lists or, if it has one, that list's page.
func (p *planner) frontJob() *job.Job {
	site := &p.Settings
	if len(site.Lists) == 1 {
		return threadIndexJob(p, func() (view.ListPage, []*archive.Thread) {
			page, threads := p.newestThreads(route.Page{}, p.ownIndexes()[0])
			page.Meta.Title, page.Meta.Description = site.Title, cmp.Or(site.Description, page.Meta.Description)
			page.Description = cmp.Or(page.Description, site.Description)
			return page, threads
		})
	}
	meta := view.Meta{Title: site.Title, Description: site.Description}
	if len(p.Archive.Messages) > 0 {
		meta.Feed = route.All + "/" + route.ListFeed
	}
	return threadIndexJob(p, func() (view.ListsPage, []*archive.Thread) { return p.listsPage(meta) })
}

// The front page of a site with few lists has a card for each. That of a larger
// one has cards for those with the latest mail, and a table of all.
const (
	fewLists    = 12
	latestCards = 6
	cardThreads = 4
)

// listsPage also returns the threads of its cards.
func (p *planner) listsPage(meta view.Meta) (page view.ListsPage, threads []*archive.Thread) {
	page = view.ListsPage{Frame: view.Frame{Meta: meta}, Lists: p.listRows()}
	lists := p.ownIndexes()
	for i, list := range lists {
		if row, months := &page.Lists[i], list.monthCounts(); len(months) > 0 {
			row.People, row.Span, row.Activity = p.People.Count(list.Messages), p.span(months), monthsSparkline(months)
			row.Newest = p.threadRows(route.Page{}, list, list.Threads[:1])
		}
	}
	for _, i := range carded(lists) {
		card, newest := page.Lists[i], lists[i].Threads[:min(len(lists[i].Threads), cardThreads)]
		card.Newest = p.threadRows(route.Page{}, lists[i], newest)
		page.Cards, threads = append(page.Cards, card), append(threads, newest...)
	}
	return page, threads
}

// carded returns the places of the lists that get a card, the open ones first.
func carded(lists []*listIndex) []int {
	var open, closed []int
	for i, list := range lists {
		if list.Closed {
			closed = append(closed, i)
		} else {
			open = append(open, i)
		}
	}
	if len(lists) <= fewLists {
		return append(open, closed...)
	}
	latest := func(i int) int64 {
		if messages := lists[i].Messages; len(messages) > 0 {
			return messages[len(messages)-1].Date
		}
		return math.MinInt64
	}
	for _, places := range [][]int{open, closed} {
		slices.SortStableFunc(places, func(a, b int) int { return cmp.Compare(latest(b), latest(a)) })
	}
	return append(open, closed...)[:latestCards]
}

// mirrorJobs write the mirroring instructions, and the list of files that they fetch.
func (p *planner) mirrorJobs() []*job.Job {
	meta := view.Meta{URL: "mirror/", Title: p.Words.T("Mirroring instructions"), Description: p.Words.T("How to copy this archive and its mail.")}
	jobs := []*job.Job{pageJob(p.writers, func() view.ListsPage {
		return view.ListsPage{Frame: view.Frame{Meta: meta}, IsMirror: true, Lists: p.listRows()}
	})}
	if !p.Settings.Downloads {
		return jobs
	}
	var files []byte
	for _, list := range p.listRows() {
		for _, file := range list.Mail {
			files = append(files, file.URL+"\n"...)
		}
	}
	return append(jobs, job.ForFile("mirror/mail.txt", files))
}

func (p *planner) listRows() (rows []view.ListRow) {
	for _, list := range p.ownIndexes() {
		row := view.ListRow{List: list.List, Messages: len(list.Messages), Threads: len(list.Threads)}
		if len(list.Messages) > 0 {
			row.Latest, row.Source = view.Minute(list.Messages[len(list.Messages)-1].Date), shell.Quote(list.Name+"="+list.URL())
		}
		for _, month := range list.Months {
			row.Months = append(row.Months, month.Name)
			for i, url := range p.monthMboxURLs(list, month.Name) {
				link := view.Link{Text: month.Name, URL: url}
				if i > 0 {
					link.Text += " (" + strconv.Itoa(i+1) + ")"
				}
				row.Mail = append(row.Mail, link)
			}
		}
		rows = append(rows, row)
	}
	return rows
}
