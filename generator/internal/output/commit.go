package output

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path"
	"slices"
	"sync/atomic"
	"syscall"

	"github.com/threadpress/threadpress/generator/internal/parallel"
)

// filesAtOnce is how many files a commit replaces or deletes together. Each mostly waits for the disk.
const filesAtOnce = 16

// Begin clears away all that was staged, by an interrupted build or by an
// earlier attempt of this one.
func (s *Site) Begin(ctx context.Context) error {
	s.files, s.moves, s.staged = nil, map[string]string{}, 0
	cleared := make(chan error, 1)
	go func() { cleared <- os.RemoveAll(s.path(stagingName)) }()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case err := <-cleared:
		if err != nil {
			return explain(err)
		}
	}
	return explain(os.Mkdir(s.path(stagingName), 0o777))
}

// Files yields the files that the site will have after Commit, in no order.
func (s *Site) Files() iter.Seq[File] {
	return func(yield func(File) bool) {
		for _, batch := range s.files {
			for _, f := range batch {
				if !yield(f) {
					return
				}
			}
		}
	}
}

// Commit makes the site consist of the files that were kept or written, and
// stores record with their paths. It returns how many files changed and went.
func (s *Site) Commit(ctx context.Context, record Record) (written, deleted int, err error) {
	var added []string
	kept := make([]bool, len(s.Previous.paths))
	for f := range s.Files() {
		switch place, ok := s.owned[f.Path]; {
		case !ok:
			added = append(added, f.Path)
		case kept[place]:
			return 0, 0, clash(f.Path)
		default:
			kept[place] = true
		}
	}
	slices.Sort(added)
	for i := 1; i < len(added); i++ {
		if added[i] == added[i-1] {
			return 0, 0, clash(added[i])
		}
	}
	record.paths = merge(s.Previous.paths, added)
	if s.recovering || !record.equal(s.Previous) {
		if err := s.store(record); err != nil {
			return 0, 0, err
		}
	}
	// Deleting comes first: a removal is then never outlived by a later error,
	// and a folder can take the place of a file.
	var stale []string
	for i, name := range s.Previous.paths {
		if !kept[i] {
			stale = append(stale, name)
		}
	}
	var removed atomic.Int64
	err = parallel.Each(ctx, filesAtOnce, len(stale), func(_ context.Context, i int) error {
		err := s.remove(stale[i])
		if err == nil {
			removed.Add(1)
		}
		return err
	})
	if deleted = int(removed.Load()); err != nil {
		return 0, deleted, err
	}
	names := slices.Sorted(maps.Keys(s.moves))
	err = parallel.Each(ctx, filesAtOnce, len(names), func(_ context.Context, i int) error { return s.move(s.moves[names[i]], names[i]) })
	if err != nil {
		return 0, deleted, err
	}
	if deleted > 0 {
		record.paths = slices.DeleteFunc(record.paths, func(name string) bool {
			place, ok := s.owned[name]
			return ok && !kept[place]
		})
		err = s.store(record)
	}
	return s.staged, deleted, err
}

func clash(name string) error {
	return fmt.Errorf("two parts of the site both need the path %s; rename the list, page or old_ path that leads there", name)
}

// merge joins two sorted lists into a new one.
func merge(a, b []string) []string {
	all := make([]string, 0, len(a)+len(b))
	for _, name := range b {
		before, _ := slices.BinarySearch(a, name)
		all = append(append(all, a[:before]...), name)
		a = a[before:]
	}
	return append(all, a...)
}

func (s *Site) store(record Record) error {
	const staged = stagingName + "/record"
	if err := record.write(s.path(staged)); err != nil {
		return explain(err)
	}
	return s.move(staged, recordName)
}

func (s *Site) move(from, to string) error {
	err := os.Rename(s.path(from), s.path(to))
	if errors.Is(err, fs.ErrNotExist) {
		if err = makeDir(s.path(path.Dir(to))); err == nil {
			err = os.Rename(s.path(from), s.path(to))
		}
	}
	return explain(err)
}

// remove deletes a file, and the folders that it leaves empty.
func (s *Site) remove(name string) error {
	if info, err := os.Lstat(s.path(name)); err == nil && !info.IsDir() {
		if err := os.Remove(s.path(name)); err != nil {
			return explain(err)
		}
	}
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if err := syscall.Rmdir(s.path(dir)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	return nil
}

// explain adds the next step to an error from the file system.
func explain(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		return fmt.Errorf("the disk is full: %w; free some space or choose a smaller --layout, then build again", err)
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		return fmt.Errorf("the output folder cannot be written: %w; make it writable, or choose another with --output", err)
	}
	return fmt.Errorf("cannot write the site: %w; mend that, or choose another folder with --output", err)
}
