package main

import (
	"context"
	"fmt"
	"hash/fnv"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/threadpress/threadpress/generator"
)

// Inputs are polled. The system's notifications do not reach across network
// and container mounts, and on macOS they cost a descriptor for each file of a
// Maildir.
const (
	pollInterval = 250 * time.Millisecond
	// A very large folder is polled less often, to take a tenth of a processor.
	pollRest = 9
)

// inputs are the files that a build read.
type inputs struct{ config, site watched }

// awaitChange reports whether an input changed before ctx ended.
func (in *inputs) awaitChange(ctx context.Context) bool {
	for pause := pollInterval; ; {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(pause):
		}
		start := time.Now()
		if in.config.changed() || in.site.changed() {
			return true
		}
		pause = max(pollInterval, pollRest*time.Since(start))
	}
}

// inputPatterns names what a build of c may read. It errs on the side of too
// much, since a build that has nothing to do is quick.
func inputPatterns(c generator.Config) []string {
	patterns := []string{c.TemplatesDir, c.StaticDir, c.RemoveFile, c.Mailmap}
	if c.ContentDir != "" {
		patterns = append(patterns, filepath.Join(c.ContentDir, "*.[mM][dD]"), filepath.Join(c.ContentDir, "*.markdown"))
		for _, image := range []string{"*.png", "*.jpg", "*.jpeg", "*.gif", "*.svg", "*.webp"} {
			patterns = append(patterns, filepath.Join(c.ContentDir, image))
		}
	}
	for _, repo := range c.Repos {
		dirs := []string{repo.Path, filepath.Join(repo.Path, ".git")}
		if repo.URL != "" {
			dirs = []string{filepath.Join(c.ContentDir, ".repos", "*")}
		}
		for _, dir := range dirs {
			patterns = append(patterns, filepath.Join(dir, "HEAD"), filepath.Join(dir, "refs"), filepath.Join(dir, "packed-refs"))
		}
	}
	for _, source := range c.Sources {
		_, path, _ := strings.Cut(source, "=")
		patterns = append(patterns, source, path)
	}
	if len(c.Sources) > 0 {
		return patterns
	}
	patterns = append(patterns, filepath.Join(c.ContentDir, "*", "from-*")) // fetched mail
	mailInContent := len(c.Lists) == 0
	for _, list := range c.Lists {
		patterns = append(patterns, list.Sources...)
		mailInContent = mailInContent || len(list.Sources) == 0
	}
	if mailInContent {
		patterns = append(patterns, c.ContentDir)
	}
	return patterns
}

// watched is a set of files and folders, and how they looked last.
type watched struct {
	patterns, except []string
	sum              uint64
}

func watch(patterns, except []string) watched {
	w := watched{patterns: patterns, except: except}
	w.changed()
	return w
}

// changed reports whether a file came, went or changed since the last call.
func (w *watched) changed() bool {
	sum := fnv.New64a()
	var except []fs.FileInfo
	for _, dir := range w.except {
		if info, err := os.Stat(dir); err == nil {
			except = append(except, info)
		}
	}
	for _, pattern := range w.patterns {
		paths, _ := filepath.Glob(pattern)
		if !slices.Contains(paths, pattern) {
			paths = append(paths, pattern)
		}
		for _, path := range paths {
			describe(sum, path, except)
		}
	}
	before := w.sum
	w.sum = sum.Sum64()
	return w.sum != before
}

// describe writes the name, size and time of each file under path. It follows
// links, but not into the folders in except, to which it adds its own.
func describe(w io.Writer, path string, except []fs.FileInfo) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
	case info.Mode().IsRegular():
		fmt.Fprintln(w, path, info.Size(), info.ModTime().UnixNano(), info.Mode())
	case info.IsDir() && !slices.ContainsFunc(except, func(other fs.FileInfo) bool { return os.SameFile(info, other) }):
		except = append(except, info)
		entries, _ := os.ReadDir(path)
		for _, entry := range entries {
			describe(w, filepath.Join(path, entry.Name()), except)
		}
	}
}
