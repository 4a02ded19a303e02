package generator_test

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"reflect"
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

// long is a time of whole seconds, as an archive of files gives them.
var long = time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)

// buildKeepsRecords builds the site, and reports whether that added to the cache of records.
func buildKeepsRecords(f *fixture) bool {
	f.t.Helper()
	names, _ := filepath.Glob(filepath.Join(f.CacheDir, "*", "records"))
	must(f.t, os.Chtimes(names[0], long, long))
	f.build()
	info, err := os.Stat(names[0])
	must(f.t, err)
	return !info.ModTime().Equal(long)
}

// buildDoes builds the site, and reports whether that came to a stage.
func buildDoes(f *fixture, stage string) (did bool) {
	f.t.Helper()
	f.during(stage, func() { did = true })
	f.build()
	return did
}

// restore puts a tree of files in the place of a folder, all with one time.
func restore(t *testing.T, dir string, tree map[string]string, at time.Time) {
	t.Helper()
	must(t, os.RemoveAll(dir))
	for name, content := range tree {
		if path := filepath.Join(dir, name); !strings.HasSuffix(name, "/") {
			must(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666), os.Chtimes(path, at, at)))
		}
	}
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
	if !buildKeepsRecords(f) {
		t.Error("what was learned from a new mail was not kept")
	}
	if again := remade(f, forged); len(again) > 0 {
		t.Fatalf("an unpublished mail made %d files again, such as %s", len(again), again[0])
	}
	if f.Title = "Renamed"; buildKeepsRecords(f) {
		t.Error("a build with no new mail wrote to the cache, so it decoded known mail again")
	}
}

func TestUnchangedBuildPlansNothingAndSaysTheSame(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.put("kiln.mbox", "Stray text.\n\n"+mboxOf(append(kilnPosts(), post{id: "odd", header: "Content-Type: text/plain; charset=none\n", body: "caf\xe9"})...))
	want := f.build()
	if want.Written = 0; want.WarningCount < 2 {
		t.Fatalf("the mail gives only the warnings %q", want.Warnings)
	}
	if got := f.build(); !reflect.DeepEqual(got, want) {
		t.Errorf("the second build gave %+v, want %+v", got, want)
	}
	if buildDoes(f, "writing") {
		t.Error("a build with no change planned its jobs")
	}
}

// Each change is the only one since a build, so none hides behind another.
func TestAnyOneChangeIsNoticed(t *testing.T) {
	t.Parallel()
	f := newFixture(t, kilnPosts()...)
	f.put("content/about.md", "# About\n\n![A kiln](kiln.png)")
	f.Sources, f.TemplatesDir, f.StaticDir, f.ContentDir = []string{"kiln=" + f.Sources[0]}, f.dir+"/templates", f.dir+"/static", f.dir+"/content"
	f.Mailmap, f.RemoveFile = f.put("mailmap", ""), f.put("removed.txt", "a2@example.org\n")
	f.build()
	for _, file := range [][2]string{
		{"mailmap", "Mira Holt <mira@example.org>\n"},
		{"removed.txt", "a2@example.org\na3@example.org\n"},
		{"content/kiln.png", "a picture"},
		{"static/custom.css", "p {}"},
		{"templates/languages/en.toml", `"Help" = "Aid"`},
		{"kiln.mbox", strings.Replace(mboxOf(kilnPosts()...), "Which cone", "Which dome", 1)},
	} {
		f.put(file[0], file[1])
		if f.build().Written == 0 {
			t.Errorf("a change to %s changed nothing", file[0])
		}
		sameTree(t, readTree(t, f.Output), f.cleanTree())
	}
}

func TestRestoredSiteCostsNoJob(t *testing.T) {
	t.Parallel()
	f := newFixture(t, kilnPosts()...)
	f.build()
	restore(t, f.Output, readTree(t, f.Output), long)
	restore(t, f.CacheDir, readTree(t, f.CacheDir), long)
	f.put("kiln.mbox", mboxOf(kilnPosts()...))
	if buildDoes(f, "writing") {
		t.Error("a site and cache that came back with new times were built again")
	}
}

func TestOldSiteBesideNewerCacheIsMended(t *testing.T) {
	t.Parallel()
	for _, at := range []time.Time{long, long.Add(time.Millisecond)} {
		f := newFixture(t, kilnPosts()...)
		f.build()
		old := readTree(t, f.Output)
		// The pages keep their sizes.
		f.put("kiln.mbox", strings.Replace(mboxOf(kilnPosts()...), "And the glaze?", "And the grout?", 1))
		f.build()
		restore(t, f.Output, readTree(t, f.Output), at)
		f.build()
		restore(t, f.Output, old, at)
		f.build()
		sameTree(t, readTree(t, f.Output), f.cleanTree())
	}
}
