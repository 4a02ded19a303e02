package job

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"path/filepath"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/threadpress/threadpress/generator/internal/output"
	"github.com/threadpress/threadpress/generator/internal/parallel"
	"github.com/threadpress/threadpress/generator/internal/progress"
	"github.com/threadpress/threadpress/generator/internal/state"
	"github.com/threadpress/threadpress/generator/internal/warning"
)

// A Result is what the cache keeps of a job.
type Result struct {
	Files, LeftOut []output.File
	Note           []byte
}

// A Cache waits for the results of earlier builds.
type Cache func() *state.Table[Result]

// LoadCache starts to read the results whose files are still in site as they
// were written.
func LoadCache(dir string, site *output.Site) Cache {
	return state.Load(filepath.Join(dir, "jobs"), struct{}{}, func(r *Result) state.Verdict { return site.Check(r.Files) })
}

// Keys are those of some jobs, one after another.
type Keys []byte

// KeysOf returns the keys of jobs that have been run.
func KeysOf(jobs []*Job) (keys Keys) {
	for _, j := range jobs {
		keys = append(keys, j.key[:]...)
	}
	return keys
}

// Has reports whether the files of all these jobs are in place.
func (c Cache) Has(keys Keys) bool {
	for key := range slices.Chunk(keys, len(state.Key{})) {
		if c().Get(state.Key(key)) == nil {
			return false
		}
	}
	return true
}

// A Runner runs the jobs of one site.
type Runner struct {
	Site    *output.Site
	Cache   Cache
	Workers int
	// Shared is the key of all that jobs use beside their inputs.
	Shared state.Key
	// LargestFile is the most bytes that a file may have, or 0. It must be part of Shared.
	LargestFile int64
	// Rewrite, if set, has the last word on each file. It too must follow from Shared.
	Rewrite  func(path string, data []byte) []byte
	Progress progress.Func
}

// Run stages the files of every job that the cache does not know. It returns
// all the files that the site will have, and warns of those that were too large.
func (r Runner) Run(ctx context.Context, jobs []*Job) (files iter.Seq[output.File], warnings warning.Set, err error) {
	if err := r.Site.Begin(ctx); err != nil {
		return nil, warnings, err
	}
	return r.run(ctx, "writing", jobs)
}

// RunMore is [Runner.Run] for jobs that add to the files of the last run.
func (r Runner) RunMore(ctx context.Context, jobs []*Job) (files iter.Seq[output.File], warnings warning.Set, err error) {
	return r.run(ctx, "linking", jobs)
}

func (r Runner) run(ctx context.Context, stage string, jobs []*Job) (files iter.Seq[output.File], warnings warning.Set, err error) {
	for _, wave := range waves(jobs) {
		total := 0
		for _, j := range wave {
			total += j.weight + 1
		}
		advance := r.Progress.Counter(stage, total)
		err := parallel.Each(ctx, r.Workers, len(wave), func(ctx context.Context, i int) error {
			defer advance(wave[i].weight + 1)
			return r.finish(ctx, wave[i])
		})
		if err != nil {
			return nil, warnings, err
		}
		stage = "packing"
	}
	for _, j := range jobs {
		for _, f := range j.result.LeftOut {
			warnings.Add("a file is too large for the host, and is left out", f.Path,
				fmt.Sprintf("it takes %s and the limit is %s", humanize.Bytes(uint64(f.Size)), humanize.Bytes(uint64(r.LargestFile))))
		}
	}
	return r.Site.Files(), warnings, nil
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

func (r Runner) finish(ctx context.Context, j *Job) error {
	input, run := j.prepare()
	j.key = state.KeyOf([]state.Key{r.Shared, input})
	if j.result = r.Cache().Get(j.key); j.result != nil {
		r.Site.Keep(j.result.Files)
		return nil
	}
	out := &Output{site: r.Site, batch: r.Site.Batch(), largest: r.LargestFile, rewrite: r.Rewrite}
	if err := run(ctx, out); err != nil {
		return err
	}
	j.result = &Result{out.batch.Done(), out.leftOut, out.Note}
	r.Cache().Put(j.key, j.result)
	return nil
}
