package generator

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/cache"
	"github.com/threadpress/threadpress/generator/internal/source"
)

// scanBatch is how many messages a worker takes at a time.
const scanBatch = 64

// A finding is one mail in a source.
type finding struct {
	archive.Copy
	notes     *notes
	separator int64 // the date on its mbox separator
}

// scan finds the mail in every source, and decodes what the cache does not know.
// One goroutine splits while the others decode.
func (r *run) scan(ctx context.Context, records func() *cache.Table[scanned]) error {
	group, ctx := errgroup.WithContext(ctx)
	// The queue lets splitting go on while the cache is being read.
	queue := make(chan []finding, 1024)
	advance := r.progress("reading", 0)
	for range r.Jobs {
		group.Go(func() error {
			recent := new(interner)
			for batch := range queue {
				if err := r.decode(ctx, batch, records(), recent); err != nil {
					return err
				}
				advance(len(batch))
			}
			return nil
		})
	}
	var sources [][][]finding
	group.Go(func() error {
		defer close(queue)
		for i, list := range r.Lists {
			for _, path := range list.Sources {
				batches, err := r.split(ctx, int32(i), path, queue)
				if err != nil {
					return err
				}
				sources = append(sources, batches)
			}
		}
		return nil
	})
	if err := group.Wait(); err != nil {
		return err
	}
	r.collect(sources)
	return nil
}

func (r *run) split(ctx context.Context, list int32, path string, queue chan<- []finding) (batches [][]finding, err error) {
	var batch []finding
	flush := func() error {
		select {
		case queue <- batch:
			batches, batch = append(batches, batch), nil
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	var sum cache.Sum
	err = r.reader.store.Scan(ctx, path, func(e source.Entry) error {
		f := finding{Copy: archive.Copy{Locator: e.Locator, List: list}, separator: secondsOf(e.Arrival)}
		f.Key = sum.Add(e.Key).Int(f.separator).String(r.Lists[list].Charset).Key()
		batch = append(slices.Grow(batch, scanBatch-len(batch)), f)
		if r.Lists[list].OldPipermail != "" {
			r.byEntry[e.Key] = &batch[len(batch)-1].Copy
		}
		if len(batch) == scanBatch {
			return flush()
		}
		return nil
	}, func(w source.Warning) { r.warnings.add(w.Kind, w.Where, w.Detail) })
	if err == nil {
		err = flush()
	}
	return batches, err
}

func (r *run) decode(ctx context.Context, batch []finding, records *cache.Table[scanned], recent *interner) error {
	for i := range batch {
		f := &batch[i]
		s := records.Get(f.Key)
		if s == nil {
			if err := ctx.Err(); err != nil {
				return err
			}
			m, _, err := r.reader.parse(&f.Copy, f.separator, false)
			if err != nil {
				return err
			}
			s = r.digest(m, recent)
			records.Put(f.Key, s)
		}
		f.Record, f.Time, f.notes = &s.Record, s.Record.Date, s.Notes
	}
	return nil
}

// collect gathers the findings in the order of the sources, with their warnings.
func (r *run) collect(sources [][][]finding) {
	matched := map[string]bool{}
	for _, batches := range sources {
		first := len(r.copies)
		for _, batch := range batches {
			for i := range batch {
				f := &batch[i]
				r.copies = append(r.copies, &f.Copy)
				if f.notes == nil {
					continue
				}
				for _, p := range f.notes.Problems {
					r.warnings.addLazily(p.Kind, func() []string {
						return []string{r.reader.store.Where(f.Locator), "<" + f.ID + ">", p.Detail}
					})
				}
				for _, entry := range f.notes.Removers {
					matched[entry] = true
					r.removed = append(r.removed, f.ID)
				}
			}
		}
		dateByNeighbours(r.copies[first:])
	}
	for _, entry := range slices.Concat(r.Privacy.Remove, r.Privacy.RemoveFrom) {
		if !matched[entry] {
			r.warnings.add("a removal matches no message", fmt.Sprintf("%q; check its spelling against `threadpress messages`", entry))
		}
	}
}

// dateByNeighbours gives each undated copy the date of the one before it, or else after.
func dateByNeighbours(copies []*archive.Copy) {
	dated := slices.IndexFunc(copies, func(c *archive.Copy) bool { return c.Time != 0 })
	if dated < 0 {
		return
	}
	last := copies[dated].Time
	for _, c := range copies {
		if c.Time == 0 {
			c.Time = last
		}
		last = c.Time
	}
}
