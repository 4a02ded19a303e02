package commits

import (
	"path/filepath"

	"github.com/threadpress/threadpress/generator/internal/commits/trace"
	"github.com/threadpress/threadpress/generator/internal/settings"
	"github.com/threadpress/threadpress/generator/internal/state"
)

// An Entry is what the cache keeps of a commit, its diff, a patch, or a series on
// a branch. One field is set.
type Entry struct {
	Commit *trace.Commit
	Diff   *trace.Diff
	Patch  *trace.Patch
	Fit    Fit
}

// A Cache waits for the entries of earlier builds.
type Cache func() *state.Table[Entry]

// LoadCache starts to read a site's cache. No entry depends on a setting.
func LoadCache(s settings.Settings) Cache {
	return state.Load[Entry](filepath.Join(s.SiteCacheDir, "commits"), struct{}{}, nil)
}

// NoCache returns a cache that starts empty.
func NoCache() Cache { return state.Empty[Entry]() }

func keyOf(parts ...string) state.Key { return state.KeyOf(parts) }
