// Package plan turns an arranged archive into the jobs that write its site.
//
// For each job it has a function that copies from the archive a plain value:
// resolved links, and the keys of mail. The job's work is done in writers.go,
// which cannot see the archive. So what a file shows is always in its job's key.
package plan

import (
	"slices"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/job"
	"github.com/threadpress/threadpress/generator/internal/render"
	"github.com/threadpress/threadpress/generator/internal/scan"
	"github.com/threadpress/threadpress/generator/internal/series"
)

// Site is all that a site is planned from.
type Site struct {
	Design
	Archive  *archive.Archive
	Series   *series.Set
	OldPages []scan.OldPage
}

// A planner makes the jobs of one site. It does not change once it is made, so
// jobs can make their inputs at the same time.
type planner struct {
	Site
	links
	writers
	lists  []*listIndex // that of all lists, then one of each
	latest map[*series.Series]*series.Series
}

// Jobs returns the jobs for the whole site. They read their mail from store.
func Jobs(site Site, store *scan.Store) []*job.Job {
	p := &planner{Site: site, writers: writers{render.New(site.Settings, site.Theme), store}}
	p.links = links{layout: site.Layout}
	p.lists = newListIndexes(site)
	p.latest = latestVersions(site.Series)
	threads := p.threadJobs()
	return slices.Concat(threads, p.seriesJobs(), p.indexJobs(), p.feedJobs(), p.sitemapJobs(), p.monthMailJobs(threads),
		p.forwardJobs(), p.searchJobs(), p.fixedJobs())
}
