package plan

import (
	"slices"
	"strconv"

	"github.com/threadpress/threadpress/generator/internal/feed"
	"github.com/threadpress/threadpress/generator/internal/job"
	"github.com/threadpress/threadpress/generator/internal/route"
)

// sitemapJobs lists the pages that hold text. Those of mail come oldest first,
// so that new mail changes only the last sitemap. Sitemaps must be absolute.
func (p *planner) sitemapJobs() (jobs []*job.Job) {
	base := p.Settings.BaseURL
	if base == "" || p.Settings.NoIndex {
		return nil
	}
	add := func(path string, urls []string) {
		jobs = append(jobs, job.New(0, func() sitemap { return sitemap{path, base, urls} }, writeSitemap))
	}
	urls := p.sitemapURLs()
	if len(urls) <= feed.SitemapURLs {
		add("sitemap.xml", urls)
		return jobs
	}
	var names []string
	for part := range slices.Chunk(urls, feed.SitemapURLs) {
		names = append(names, "sitemap-"+strconv.Itoa(len(names)+1)+".xml")
		add(names[len(names)-1], part)
	}
	return append(jobs, job.ForFile("sitemap.xml", feed.SitemapIndex(base, names)))
}

func (p *planner) sitemapURLs() (urls []string) {
	for _, m := range p.Archive.Messages {
		if p.layoutOf(m.Thread).MessagePages {
			urls = append(urls, m.Permalink())
		}
		if t := m.Thread; m == t.First && !p.layoutOf(t).Packed {
			for page := range int(t.Pages) {
				urls = append(urls, route.Paged(t.URL, page+1))
			}
		}
	}
	urls = append(urls, "", "help/", "mirror/")
	for _, page := range p.Pages {
		urls = append(urls, page.URL)
	}
	for _, list := range p.lists {
		urls = append(urls, list.URL(), list.URL()+route.ListStats)
		if p.Settings.People {
			urls = append(urls, list.URL()+route.ListPeople)
		}
		for _, month := range list.Months {
			urls = append(urls, route.URL(route.Month(list.Name, month.Name)))
		}
	}
	return urls
}
