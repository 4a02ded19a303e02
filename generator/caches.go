package generator

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/threadpress/threadpress/generator/internal/cache"
	"github.com/threadpress/threadpress/generator/internal/output"
	"github.com/threadpress/threadpress/generator/internal/render"
)

// caches are what one output folder's builds keep for the next. Each is read
// in the background, and its function waits for that.
type caches struct {
	records func() *cache.Table[scanned]
	jobs    func() *cache.Table[finished]
}

func (r *run) openCaches(settings render.Settings, theme *render.Theme, out *output.Site) caches {
	dir := r.SiteCacheDir
	pages := settings.Pages
	settings.Pages = nil // their text is in the keys of their own jobs
	policy := r.Privacy
	c := caches{
		records: sync.OnceValue(func() *cache.Table[scanned] {
			salt := new(cache.Sum).Add(programKey()).String(fmt.Sprintf("%#v", policy))
			return cache.Open[scanned](filepath.Join(dir, "records"), salt.Key())
		}),
		jobs: sync.OnceValue(func() *cache.Table[finished] {
			// A removal changes the keys of the jobs that it touches, and need not redo the rest.
			salt := new(cache.Sum).Add(programKey()).Add(theme.Key).
				String(fmt.Sprintf("%#v %q %q %t", settings, policy.Addresses, policy.ShowAddresses, policy.AllHeaders))
			for _, p := range pages {
				salt.String(p.Name, p.Title)
			}
			jobs := cache.Open[finished](filepath.Join(dir, "jobs"), salt.Key())
			jobs.Prune(func(job *finished) bool { return out.Intact(job.Files) })
			return jobs
		}),
	}
	go func() {
		c.records()
		c.jobs()
	}()
	return c
}

// saveRecords saves the records, and then lets go of what only arranging needed.
func (r *run) saveRecords(records *cache.Table[scanned]) error {
	err := records.Save()
	for _, c := range r.copies {
		c.References = nil
	}
	return err
}

// saving starts to save a table, and returns a function that waits for that and
// warns if it failed. An interrupted build does not wait long: a cache that is cut
// short only costs the next one time.
func (r *run) saving(ctx context.Context, save func() error) (wait func()) {
	saved := make(chan error, 1)
	go func() { saved <- save() }()
	return func() {
		giveUp := make(chan struct{})
		defer context.AfterFunc(ctx, func() { time.AfterFunc(200*time.Millisecond, func() { close(giveUp) }) })()
		select {
		case <-giveUp:
		case err := <-saved:
			if err != nil {
				r.warnings.add("the cache could not be saved", err.Error()+"; the next build will be slower, unless --cache names a folder that can be written")
			}
		}
	}
}

// programKey identifies this very binary, so that no cache outlives a change
// to the code. If that cannot be read, no cache is trusted.
var programKey = sync.OnceValue(func() cache.Key {
	hash := xxh3.New()
	path, err := os.Executable()
	if err == nil {
		var file *os.File
		if file, err = os.Open(path); err == nil {
			defer file.Close()
			_, err = io.Copy(hash, file)
		}
	}
	if err != nil {
		return new(cache.Sum).Int(time.Now().UnixNano(), int64(os.Getpid())).Key()
	}
	return hash.Sum128().Bytes()
})
