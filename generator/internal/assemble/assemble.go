// Package assemble stages a site that keeps to its limits: it has the layouts
// chosen, the jobs planned and run, and the result measured.
//
// The choice rests on an estimate. If the site turns out too large all the same,
// the estimate is corrected by what was measured and the choice is made again.
// Both steps depend only on the mail and the settings, so an update still equals
// a clean build. Nothing that readers see is changed here.
package assemble

import (
	"context"
	"slices"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/budget"
	"github.com/threadpress/threadpress/generator/internal/commits"
	"github.com/threadpress/threadpress/generator/internal/host"
	"github.com/threadpress/threadpress/generator/internal/job"
	"github.com/threadpress/threadpress/generator/internal/offline"
	"github.com/threadpress/threadpress/generator/internal/oldlink"
	"github.com/threadpress/threadpress/generator/internal/output"
	"github.com/threadpress/threadpress/generator/internal/people"
	"github.com/threadpress/threadpress/generator/internal/plan"
	"github.com/threadpress/threadpress/generator/internal/progress"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/scan"
	"github.com/threadpress/threadpress/generator/internal/series"
	"github.com/threadpress/threadpress/generator/internal/settings"
	"github.com/threadpress/threadpress/generator/internal/state"
	"github.com/threadpress/threadpress/generator/internal/warning"
)

// Input is what a site is assembled from, and where.
type Input struct {
	Settings settings.Settings
	Design   plan.Design
	Archive  *archive.Archive
	Series   *series.Set
	States   *commits.States
	People   *people.Directory
	Old      oldlink.Set
	Mail     *scan.Store
	Output   *output.Site
	Cache    job.Cache
	Progress progress.Func
}

// A Staged site is ready to be committed.
type Staged struct {
	Layouts  route.Schedule
	Size     host.Footprint
	Warnings warning.Set
	// Jobs made it, and Cache has their results.
	Jobs  job.Keys
	Cache job.Cache
}

// Stage stages the site. Beside an error, the result has what was last measured.
func Stage(ctx context.Context, in Input) (staged Staged, err error) {
	s := in.Settings
	overhead, err := in.Design.Overhead()
	if err != nil {
		return staged, err
	}
	estimate := budget.New(budget.Site{Settings: s, Overhead: overhead, Archive: in.Archive, Series: in.Series, People: in.People, Old: in.Old})
	layouts, err := estimate.Choose()
	for cache := in.Cache; err == nil; {
		if staged, err = render(ctx, in, layouts, cache); err != nil {
			break
		}
		excess := estimate.Check(layouts, staged.Size)
		if excess == nil {
			break
		}
		estimate = estimate.Corrected(layouts, staged.Size)
		if layouts, err = estimate.Choose(); slices.Equal(layouts, staged.Layouts) || s.Layout != route.Auto {
			return staged, excess
		}
		// The cache in hand knows files that are about to be thrown away.
		cache = job.LoadCache(s.SiteCacheDir, in.Output)
	}
	return staged, err
}

func render(ctx context.Context, in Input, layouts route.Schedule, cache job.Cache) (Staged, error) {
	design := in.Design.With(layouts)
	site := plan.Site{Design: design, Layouts: layouts, Archive: in.Archive, Series: in.Series, States: in.States, People: in.People, Old: in.Old}
	runner := job.Runner{
		Site: in.Output, Cache: cache, Workers: in.Settings.Jobs, Progress: in.Progress,
		Shared: state.KeyOf(design.Shared()), LargestFile: design.Settings.LargestFile,
	}
	if in.Settings.Offline {
		runner.Rewrite = offline.Rewrite
	}
	planned := plan.New(site, in.Mail)
	jobs := planned.Jobs()
	_, warnings, err := runner.Run(ctx, jobs)
	if err != nil {
		return Staged{}, err
	}
	oldJobs, leftOut := planned.OldFileJobs(in.Output.Paths())
	files, tooLarge, err := runner.RunMore(ctx, oldJobs)
	if err != nil {
		return Staged{}, err
	}
	warnings.Merge(leftOut)
	warnings.Merge(tooLarge)
	warnings.Merge(site.Warnings())
	return Staged{Layouts: layouts, Size: host.Measure(files), Warnings: warnings, Jobs: job.KeysOf(append(jobs, oldJobs...)), Cache: cache}, nil
}
