package job

import (
	"cmp"
	"context"
	"iter"
	"path/filepath"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/threadpress/threadpress/generator/internal/output"
	"github.com/threadpress/threadpress/generator/internal/progress"
	"github.com/threadpress/threadpress/generator/internal/state"
)

// A Result is what the cache keeps of a job.
type Result struct {
	Files []output.File
	Note  []byte
}

// A Cache waits for the results of earlier builds.
type Cache func() *state.Table[Result]

// LoadCache starts to read the results whose files are still in site as they
// were written. shared is a plain value of all that jobs use beside their inputs.
func LoadCache[Shared any](dir string, shared Shared, site *output.Site) Cache {
	return state.Load(filepath.Join(dir, "jobs"), shared, func(r *Result) bool { return site.Intact(r.Files) })
}

// Run stages the files of every job that the cache does not know, and returns
// all the files that the site will have.
func Run(ctx context.Context, jobs []*Job, site *output.Site, cache Cache, workers int, report progress.Func) (iter.Seq[output.File], error) {
	if err := site.Begin(ctx); err != nil {
		return nil, err
	}
	stage := "writing"
	for _, wave := range waves(jobs) {
		total := 0
		for _, j := range wave {
			total += j.weight + 1
		}
		advance := report.Counter(stage, total)
		err := Parallel(ctx, workers, len(wave), func(ctx context.Context, i int) error {
			defer advance(wave[i].weight + 1)
			return wave[i].finish(ctx, site, cache)
		})
		if err != nil {
			return nil, err
		}
		stage = "packing"
	}
	return site.Files(), nil
}

// waves groups jobs so that each needs only those of earlier groups. The longest
// of a group come first, so that the workers end together.
func waves(jobs []*Job) (waves [][]*Job) {
	for _, j := range jobs {
		wave := j.wave()
		for len(waves) <= wave {
			waves = append(waves, nil)
		}
		waves[wave] = append(waves[wave], j)
	}
	for _, wave := range waves {
		slices.SortStableFunc(wave, func(a, b *Job) int { return cmp.Compare(b.weight, a.weight) })
	}
	return waves
}

func (j *Job) finish(ctx context.Context, site *output.Site, cache Cache) error {
	key, run := j.prepare()
	if old := cache().Get(key); old != nil {
		site.Keep(old.Files)
		j.note = old.Note
		return nil
	}
	out := &Output{site: site, batch: site.Batch()}
	if err := run(ctx, out); err != nil {
		return err
	}
	j.note = out.Note
	cache().Put(key, &Result{out.batch.Done(), out.Note})
	return nil
}

// Parallel calls do for each number below n, in order of starting, until one fails.
func Parallel(ctx context.Context, workers, n int, do func(ctx context.Context, i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	for range workers {
		group.Go(func() error {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				if err := cmp.Or(do(ctx, i), ctx.Err()); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}
