package settings

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"

	"github.com/zeebo/xxh3"
)

// siteCacheDir names the folder of one output in the cache, by whatever path the output is reached.
func siteCacheDir(cacheDir, output string) string {
	hash := xxh3.HashString128(realPath(output)).Bytes()
	return filepath.Join(cacheDir, hex.EncodeToString(hash[:8]))
}

// defaultCacheDir makes a folder in the user's cache. Accounts that run cron
// jobs often have no home to write to, and get a private temporary folder.
func defaultCacheDir() (string, error) {
	if base, err := os.UserCacheDir(); err == nil {
		if dir := filepath.Join(base, "threadpress"); os.MkdirAll(dir, 0o700) == nil {
			return dir, nil
		}
	}
	dir := filepath.Join(os.TempDir(), fmt.Sprintf("threadpress-cache-%d", os.Getuid()))
	// Chmod fails on a folder that another user made under this name.
	if err := cmp.Or(os.MkdirAll(dir, 0o700), os.Chmod(dir, 0o700)); err != nil {
		return "", fmt.Errorf("no folder for the cache: %w; name one with --cache", err)
	}
	return dir, nil
}

// within reports whether name is dir or lies under it. Neither need exist.
func within(dir, name string) bool {
	rel, err := filepath.Rel(realPath(dir), realPath(name))
	return err == nil && filepath.IsLocal(rel)
}

// realPath makes name absolute and follows the links in the part that exists.
func realPath(name string) string {
	name, _ = filepath.Abs(name)
	if target, err := filepath.EvalSymlinks(name); err == nil {
		return target
	}
	if parent := filepath.Dir(name); parent != name {
		return filepath.Join(realPath(parent), filepath.Base(name))
	}
	return name
}
