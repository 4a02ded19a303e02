package settings

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/zeebo/xxh3"

	"github.com/threadpress/threadpress/generator/internal/source"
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

// checkFolders refuses folders that lie so that a build would publish its cache, or read what it wrote.
func (c Config) checkFolders() error {
	for _, published := range [][2]string{{"output", c.Output}, {"static folder", c.StaticDir}} {
		if dir := published[1]; dir != "" && within(dir, c.CacheDir) {
			return badSetting("cache", "the cache %s is inside the %s %s and would be published; choose another folder with --cache", c.CacheDir, published[0], dir)
		}
	}
	for _, dir := range []string{c.StaticDir, c.TemplatesDir} {
		if dir != "" && within(dir, c.Output) {
			return outputIsRead(c.Output, dir)
		}
	}
	if c.StaticDir == "" {
		return nil
	}
	if within(filepath.Join(c.Output, "static"), c.StaticDir) {
		return badSetting("output", "the site's static/ would be written over %s, which is read; choose another folder with --output", c.StaticDir)
	}
	return fs.WalkDir(os.DirFS(c.StaticDir), ".", func(name string, entry fs.DirEntry, _ error) error {
		// Loading the theme says what cannot be read.
		if dir := filepath.Join(c.StaticDir, name); entry != nil && entry.IsDir() && source.IsBuiltSite(dir) {
			return fmt.Errorf("%s is a built site, and would be published as it is, with any mail that has since been removed; move it out of %s", dir, c.StaticDir)
		}
		return nil
	})
}

// checkOutput refuses to start a site inside a folder of mail. One that is there
// already may stay, since its record keeps a scan out of it.
func (c Config) checkOutput(lists []List) error {
	if source.IsBuiltSite(c.Output) {
		return nil
	}
	if isContentFolder(c.ContentDir) && len(c.Sources) == 0 && within(c.ContentDir, c.Output) {
		return outputIsRead(c.Output, c.ContentDir)
	}
	for _, l := range lists {
		for _, path := range l.Sources {
			if path != "-" && within(path, c.Output) {
				return outputIsRead(c.Output, path)
			}
		}
	}
	return nil
}

func outputIsRead(output, dir string) error {
	return badSetting("output", "the output %s is inside %s, which a build reads, so the site would take in old copies of itself; choose a folder outside it with --output", output, dir)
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
