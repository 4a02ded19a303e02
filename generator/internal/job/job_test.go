package job

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/threadpress/threadpress/generator/internal/output"
	"github.com/threadpress/threadpress/generator/internal/state"
)

// TestJobsRunInOrderOfNeedAndOnlyWhenChanged builds a site in which a sum needs two words.
func TestJobsRunInOrderOfNeedAndOnlyWhenChanged(t *testing.T) {
	dir, cacheDir := t.TempDir(), t.TempDir()
	build := func(shared, first, second string) (ran []string) {
		t.Helper()
		var mu sync.Mutex
		run := func(_ context.Context, f File, out *Output) error {
			mu.Lock()
			defer mu.Unlock()
			ran, out.Note = append(ran, f.Path), f.Data
			return out.Write(f.Path, f.Data)
		}
		a := New(0, func() File { return File{"a", []byte(first)} }, run)
		b := New(0, func() File { return File{"b", []byte(second)} }, run)
		sum := New(9, func() File { return File{"sum", slices.Concat(a.Note(), b.Note())} }, run).After(a, b)
		site, err := output.Open(dir, false)
		if err != nil {
			t.Fatal(err)
		}
		defer site.Close(false)
		cache := LoadCache(cacheDir, site)
		if _, _, err = (Runner{Site: site, Cache: cache, Workers: 3, Shared: state.KeyOf(shared)}).Run(t.Context(), []*Job{sum, a, b}); err == nil {
			if _, _, err = site.Commit(t.Context(), output.Record{}); err == nil {
				err = cache().Save()
			}
		}
		if data, _ := os.ReadFile(filepath.Join(dir, "sum")); err != nil || string(data) != first+second {
			t.Fatalf("the sum is %q (%v), want %q", data, err, first+second)
		}
		slices.Sort(ran)
		return ran
	}
	for _, step := range []struct {
		shared, first, second string
		want                  []string
	}{
		{"x", "kiln", "dev", []string{"a", "b", "sum"}},
		{"x", "kiln", "dev", nil},
		{"x", "kiln", "users", []string{"b", "sum"}},
		{"y", "kiln", "users", []string{"a", "b", "sum"}},
	} {
		if ran := build(step.shared, step.first, step.second); !slices.Equal(ran, step.want) {
			t.Errorf("%+v ran %q", step, ran)
		}
	}
}
