package settings

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/source"
)

// discover finds the mail at the top of the content folder. Files that give
// the same name, such as dev.mbox and dev.mbox.gz, make one list.
func (c Config) discover() (lists []List, warnings []string, err error) {
	entries, err := os.ReadDir(c.ContentDir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, fmt.Errorf("cannot read the content folder: %w", err)
	}
	for _, entry := range entries {
		path := filepath.Join(c.ContentDir, entry.Name())
		suffix := strings.ToLower(filepath.Ext(path))
		switch {
		case strings.HasPrefix(entry.Name(), "."), suffix == ".md", suffix == ".markdown", suffix == ".toml":
		case slices.ContainsFunc([]string{c.Output, c.CacheDir, c.TemplatesDir, c.StaticDir}, func(dir string) bool { return dir != "" && within(path, dir) }):
		case holdsOnlyFetched(path): // withFetched adds it
		case source.LooksLikeMail(path):
			lists = addSources(lists, deriveName([]string{path}), []string{path})
		case strings.Contains(strings.ToLower(entry.Name()), ".mbox"):
			warnings = append(warnings, path+" holds no mail and is left out; if it is a download, fetch it again")
		}
	}
	return lists, warnings, nil
}

// expand returns the paths that a source stands for: itself if it exists, else
// what it matches as a shell pattern. Folders that exist are taken literally,
// whatever characters their names have.
func expand(pattern string) ([]string, error) {
	_, err := os.Stat(pattern)
	if pattern == "-" || err == nil {
		return []string{pattern}, nil
	}
	if !strings.ContainsAny(pattern, "*?[") {
		if errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("cannot read the source %s: %w; check its path", pattern, errors.Unwrap(err))
		}
		return nil, fmt.Errorf("cannot read the source %s: %w", pattern, errors.Unwrap(err))
	}
	dir := filepath.Dir(pattern)
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(dir); err == nil {
			break
		}
	}
	rest, _ := filepath.Rel(dir, pattern)
	matches, _ := fs.Glob(os.DirFS(dir), filepath.ToSlash(rest))
	var paths []string
	for _, match := range matches {
		// As in a shell, * passes over .gitkeep and macOS's ._ files.
		if !strings.HasPrefix(filepath.Base(match), ".") || strings.HasPrefix(filepath.Base(rest), ".") {
			paths = append(paths, filepath.Join(dir, match))
		}
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("no file matches the source %s; check its path", pattern)
	}
	return paths, nil
}
