package plan

import (
	"github.com/threadpress/threadpress/generator/internal/host"
	"github.com/threadpress/threadpress/generator/internal/job"
	"github.com/threadpress/threadpress/generator/internal/render"
	"github.com/threadpress/threadpress/generator/internal/view"
)

// fixedJobs returns the jobs for the files that do not depend on the mail.
func (p *planner) fixedJobs() []*job.Job {
	static := p.Theme.Static
	jobs := []*job.Job{
		pageJob(p.writers, func() view.HelpPage {
			return view.HelpPage{Frame: view.Frame{Meta: view.Meta{URL: "help/", Title: p.Words.T("Help"), Description: p.Words.T("Keys, links, feeds and search in this archive.")}}}
		}),
		job.New(0, func() render.NotFound {
			return render.NotFound{Script: string(static["404.js"]), Style: string(static["404.css"]), Packed: p.Layouts.Smallest().Packed}
		}, p.writeNotFound),
	}
	for _, page := range p.Pages {
		jobs = append(jobs, pageJob(p.writers, func() view.OwnerPage {
			return view.OwnerPage{Frame: view.Frame{Meta: view.Meta{URL: page.URL, Title: page.Title, Description: page.Description}}, Content: page.Content}
		}))
		for _, image := range page.Images {
			if image.Data != nil {
				jobs = append(jobs, job.ForFile(page.Name+"/"+image.Path, image.Data))
			}
		}
	}
	if p.Settings.Offline {
		jobs = append(jobs, pageJob(p.writers, func() view.OfflinePage {
			return view.OfflinePage{Frame: view.Frame{Meta: view.Meta{URL: "search/", Title: p.Words.T("Search"), NoIndex: true}}}
		}))
	}
	for name, data := range static {
		jobs = append(jobs, job.ForFile("static/"+name, data))
	}
	site := host.Site{
		BaseURL: p.Settings.BaseURL, BasePath: p.Settings.BasePath(), NoIndex: p.Settings.NoIndex,
		HasRaw: p.Settings.Downloads && p.Layouts.Largest().MessagePages,
	}
	for path, text := range host.Named(p.Settings.Host).Files(site) {
		jobs = append(jobs, job.ForFile(path, []byte(text)))
	}
	return jobs
}
