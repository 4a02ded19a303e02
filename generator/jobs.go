package generator

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/threadpress/threadpress/generator/internal/cache"
	"github.com/threadpress/threadpress/generator/internal/output"
	"github.com/threadpress/threadpress/generator/internal/render"
)

// A job is a render job that may leave a note for a later one.
type job struct {
	render.Job
	note *[]byte // Run fills it in, or the cache does
}

// finished is what the cache keeps of a job.
type finished struct {
	Files []output.File
	Note  []byte
}

// render runs every job whose files are not in place already.
func (r *run) render(ctx context.Context, site *render.Site, oldPages []render.OldPage, out *output.Site, done func() *cache.Table[finished]) error {
	if err := out.Begin(ctx); err != nil {
		return err
	}
	jobs := plain(append(site.Jobs(), site.ForwardJobs(oldPages)...))
	var segments []job
	if r.Search {
		segments = r.searchJobs(site)
	}
	if err := r.work(ctx, "writing", append(jobs, segments...), out, done()); err != nil {
		return err
	}
	// These are made from what the others wrote.
	last := site.MonthMailJobs(out.Read)
	if r.Search {
		last = append(last, searchPageJobs(site, segments)...)
	}
	return r.work(ctx, "packing", plain(last), out, done())
}

func plain(jobs []render.Job) []job {
	all := make([]job, len(jobs))
	for i, j := range jobs {
		all[i] = job{j, new([]byte)}
	}
	return all
}

// work runs jobs in parallel, the longest first so that the workers end together.
func (r *run) work(ctx context.Context, stage string, jobs []job, out *output.Site, done *cache.Table[finished]) error {
	slices.SortStableFunc(jobs, func(a, b job) int { return cmp.Compare(b.Weight, a.Weight) })
	total := 0
	for _, j := range jobs {
		total += j.Weight + 1
	}
	advance := r.progress(stage, total)
	return parallel(ctx, r.Jobs, len(jobs), func(ctx context.Context, i int) error {
		j := jobs[i]
		defer advance(j.Weight + 1)
		if old := done.Get(j.Key); old != nil {
			out.Keep(old.Files)
			*j.note = old.Note
			return nil
		}
		batch := out.Batch()
		if err := j.Run(ctx, batch.Write); err != nil {
			return err
		}
		done.Put(j.Key, &finished{batch.Done(), *j.note})
		return nil
	})
}

// parallel calls do for each number below n, in order of starting, until one fails.
func parallel(ctx context.Context, workers, n int, do func(ctx context.Context, i int) error) error {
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
