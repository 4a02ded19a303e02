// Package plan turns an arranged archive into the jobs that write its site.
//
// For each job it has a function that copies from the archive a plain value:
// resolved links, and the keys of mail. The job's work is done in writers.go,
// which cannot see the archive. So what a file shows is always in its job's key.
package plan

import (
	"slices"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/commits"
	"github.com/threadpress/threadpress/generator/internal/job"
	"github.com/threadpress/threadpress/generator/internal/oldlink"
	"github.com/threadpress/threadpress/generator/internal/people"
	"github.com/threadpress/threadpress/generator/internal/render"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/scan"
	"github.com/threadpress/threadpress/generator/internal/series"
)

// Site is all that a site is planned from.
type Site struct {
	Design
	Layouts route.Schedule
	Archive *archive.Archive
	Series  *series.Set
	States  *commits.States
	People  *people.Directory
	Old     oldlink.Set
}

// A planner makes the jobs of one site. It does not change once it is made, so
// jobs can make their inputs at the same time.
type planner struct {
	Site
	links
	writers
	lists []*listIndex // that of all lists, then one of each
	tags  listTags
}

// jointIndex returns the index of all lists together.
func (p *planner) jointIndex() *listIndex { return p.lists[0] }

// ownIndexes returns the index of each list.
func (p *planner) ownIndexes() []*listIndex { return p.lists[1:] }

// A Plan gives the jobs of one site.
type Plan struct{ *planner }

// New returns a plan whose jobs read their mail from store.
func New(site Site, store *scan.Store) Plan {
	p := &planner{Site: site, writers: writers{render.New(site.Settings, site.Theme), store}}
	p.links = links{layouts: site.Layouts}
	p.lists = newListIndexes(site)
	p.tags = newListTags(p.ownIndexes())
	for _, list := range p.ownIndexes() {
		for _, month := range list.Months {
			if p.Settings.Downloads {
				list.mailParts = append(list.mailParts, p.monthParts(list.Name, month))
			}
		}
	}
	return Plan{p}
}

// Jobs returns the jobs for the whole site, but for [Plan.OldFileJobs].
func (p Plan) Jobs() []*job.Job {
	threads, threadJobs := p.threadJobs()
	packed := p.packedMonths()
	packCounts := packed.packCounts()
	return slices.Concat(threads, p.packJobs(packed, packCounts), p.seriesJobs(), p.indexJobs(), p.peopleJobs(), p.feedJobs(), p.sitemapJobs(),
		p.monthMailJobs(threadJobs), p.tableJobs(packCounts), p.searchJobs(), p.fixedJobs())
}
