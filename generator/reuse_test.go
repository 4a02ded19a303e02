package generator_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// A build gives the same site with or without its cache, so these tests look
// for the traces of work that was done again.

// forgeSite replaces the last byte of each file of the site that is chosen,
// and keeps its size and time. A build cannot tell, so the forgery lasts until
// the job that makes the file is run again.
func forgeSite(f *fixture, chosen func(path string) bool) (forged map[string]string) {
	f.t.Helper()
	forged = map[string]string{}
	for path, content := range readTree(f.t, f.Output) {
		if content == "" || path == ".threadpress" || !chosen(path) {
			continue
		}
		name := filepath.Join(f.Output, path)
		info, err := os.Stat(name)
		must(f.t, err)
		forged[path] = content[:len(content)-1] + string([]byte{^content[len(content)-1]})
		must(f.t, os.WriteFile(name, []byte(forged[path]), 0o666))
		must(f.t, os.Chtimes(name, info.ModTime(), info.ModTime()))
	}
	if len(forged) == 0 {
		f.t.Fatal("no file was chosen")
	}
	return forged
}

// remade lists the forged files that a build has made again.
func remade(f *fixture, forged map[string]string) []string {
	f.t.Helper()
	site := readTree(f.t, f.Output)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(forged)), func(path string) bool { return site[path] == forged[path] })
}

func anyPath(string) bool { return true }

// buildWritesCache builds the site, and reports whether that wrote to any file of the cache.
func buildWritesCache(f *fixture) bool {
	f.t.Helper()
	long := time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
	for path := range readTree(f.t, f.CacheDir) {
		must(f.t, os.Chtimes(filepath.Join(f.CacheDir, path), long, long))
	}
	f.build()
	for path := range readTree(f.t, f.CacheDir) {
		info, err := os.Stat(filepath.Join(f.CacheDir, path))
		must(f.t, err)
		if !info.IsDir() && !info.ModTime().Equal(long) {
			return true
		}
	}
	return false
}

func TestUnchangedBuildRunsNoJob(t *testing.T) {
	t.Parallel()
	for _, layout := range layouts {
		t.Run(layout, func(t *testing.T) {
			f := twoLists(t)
			f.Layout = layout
			f.build()
			forged := forgeSite(f, anyPath)
			f.build()
			if again := remade(f, forged); len(again) > 0 {
				t.Errorf("with no change, %d files were made again, such as %s", len(again), again[0])
			}

			// This shows that a job which does run undoes the forgery.
			must(t, os.RemoveAll(f.CacheDir))
			f.build()
			sameTree(t, readTree(t, f.Output), f.cleanTree())
		})
	}
}

func TestNewMailRunsOnlyItsJobs(t *testing.T) {
	t.Parallel()
	f := newFixture(t, kilnPosts()...)
	f.build()
	forged := forgeSite(f, func(path string) bool {
		return slices.ContainsFunc([]string{"all/q@", "all/a1@", "all/v1@", "all/v2@", "kiln/2024-03/", "help/", "static/"},
			func(start string) bool { return strings.HasPrefix(path, start) })
	})
	// The mail goes first, so that all the rest moves within the file.
	reply := post{id: "new", parent: "odd#id?@example.org", hour: 900, subject: "Re: Lost", body: "Found it."}
	f.put("kiln.mbox", mboxOf(append([]post{reply}, kilnPosts()...)...))
	f.build()
	contains(t, "the reply's thread", f.read("all/gone@example.org/t/"), "Found it.")
	if again := remade(f, forged); len(again) > 0 {
		t.Errorf("mail in another thread and month made these again: %q", again)
	}
}

// A mail that is decoded is added to the cache. So a cache that is written for
// new mail, and not for known mail, shows that each is decoded once.
func TestMailIsDecodedOnce(t *testing.T) {
	t.Parallel()
	f := newFixture(t, kilnPosts()...)
	f.build()
	forged := forgeSite(f, anyPath)

	// This mail is not published, so no job has anything to add to the cache.
	f.put("kiln.mbox", mboxOf(append(kilnPosts(), post{id: "unlisted", header: "X-No-Archive: yes\n"})...))
	if !buildWritesCache(f) {
		t.Error("what was learned from a new mail was not kept")
	}
	if again := remade(f, forged); len(again) > 0 {
		t.Fatalf("an unpublished mail made %d files again, such as %s", len(again), again[0])
	}
	if buildWritesCache(f) {
		t.Error("a build with no new mail wrote to the cache, so it decoded known mail again")
	}
}
