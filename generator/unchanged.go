package generator

import (
	"context"
	"path/filepath"

	"github.com/threadpress/threadpress/generator/internal/commits"
	"github.com/threadpress/threadpress/generator/internal/job"
	"github.com/threadpress/threadpress/generator/internal/output"
	"github.com/threadpress/threadpress/generator/internal/plan"
	"github.com/threadpress/threadpress/generator/internal/scan"
	"github.com/threadpress/threadpress/generator/internal/settings"
	"github.com/threadpress/threadpress/generator/internal/state"
)

// A finishedBuild is what the cache keeps of the last build. Equal input gives
// equal bytes, so a build with the same input has nothing to do while the files
// are in place, and need not load a record or plan a job to find that out.
type finishedBuild struct {
	Result Result
	Jobs   job.Keys
}

// A lastBuild finds and keeps the finished build of one input.
type lastBuild struct {
	input state.Key
	site  *output.Site
	table func() *state.Table[finishedBuild]
}

// loadLastBuild takes all that a build reads, besides the site itself.
func loadLastBuild(s settings.Settings, design plan.Design, raw *scan.Raw, repos commits.Repositories, site *output.Site) lastBuild {
	s.Stdin = nil // raw has what it gave
	return lastBuild{
		input: state.KeyOf([]state.Key{state.Snapshot(s), design.Key(), raw.Key, repos.Key()}),
		site:  site, table: state.Load[finishedBuild](filepath.Join(s.SiteCacheDir, "build"), struct{}{}, nil),
	}
}

// key covers the site's record as it is now, since a build with another cache may have added files.
func (b lastBuild) key() state.Key { return state.KeyOf([]state.Key{b.input, b.site.RecordKey()}) }

// standing returns the result of a build of this input whose files are all in place, or nil.
func (b lastBuild) standing(jobs job.Cache) *Result {
	if finished := b.table().Get(b.key()); finished != nil && jobs.Has(finished.Jobs) {
		return &finished.Result
	}
	return nil
}

// startKeeping starts to store a build that has been committed.
func (b lastBuild) startKeeping(ctx context.Context, result Result, jobs job.Keys) (wait func() error) {
	result.Written, result.Deleted = 0, 0
	b.table().Put(b.key(), &finishedBuild{result, jobs})
	return b.table().StartSaving(ctx)
}
