package plan

import (
	"cmp"
	"strconv"

	"github.com/threadpress/threadpress/generator/internal/job"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/shell"
	"github.com/threadpress/threadpress/generator/internal/view"
)

// frontJob writes the site's front page: its lists or, if it has one, that list's page.
func (p *planner) frontJob() *job.Job {
	site := &p.Settings
	if len(site.Lists) == 1 {
		return pageJob(p.writers, func() view.ListPage {
			page := p.newestThreads(route.Page{}, p.lists[1])
			page.Meta.Title, page.Meta.Description = site.Title, cmp.Or(site.Description, page.Meta.Description)
			page.Description = cmp.Or(page.Description, site.Description)
			return page
		})
	}
	meta := view.Meta{Title: site.Title, Description: site.Description}
	if len(p.Archive.Messages) > 0 {
		meta.Feed = route.All + "/" + route.ListFeed
	}
	return pageJob(p.writers, func() view.ListsPage { return view.ListsPage{Frame: view.Frame{Meta: meta}, Lists: p.listRows()} })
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
	for _, list := range p.lists[1:] {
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
