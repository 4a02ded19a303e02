package generator_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/threadpress/threadpress/generator"
)

var update = flag.Bool("update", false, "rewrite the files in testdata/snapshots")

// Some messages of the sample site, by their folders.
const (
	sampleQuestion = "all/202608241926.ingrid@example.org/"
	sampleAnswer   = "all/202608251518.wei@example.org/"
	samplePatch    = "all/20260615142000.4127-1-priya@example.org/"
	sampleV1       = "all/20260901201400.4127-1-wei@example.org/"
	sampleV1Patch  = "all/20260901201400.4127-2-wei@example.org/"
	sampleV2       = "all/20260907201400.4127-1-wei@example.org/"
)

// listing stands in the place of a URL for the list of all of a site's files.
const listing = "*"

// A snapshot is a site, and the files of it that testdata/snapshots/NAME holds.
type snapshot struct {
	name string
	site func(*testing.T) *fixture
	// files maps the name of each golden file to its URL.
	files map[string]string
	// abridged keeps only the start and the end of each long run of rows.
	abridged bool
}

var snapshots = []snapshot{
	{name: "sample", site: sampleSite(func(*fixture) {}), files: map[string]string{
		"paths.txt": listing, "front.html": "", "about.html": "about/", "help.html": "help/", "search.html": "search/",
		"mirror.html": "mirror/", "mirror.txt": "mirror/mail.txt", "404.html": "404.html", "robots.txt": "robots.txt",
		"month.html": "kiln-dev/2026-09/", "month.mbox": "kiln-dev/2026-05/mail.mbox.gz",
		"people.html": "kiln-dev/people/", "stats.html": "kiln-dev/stats/", "person.html": "all/people/by/" + anchorOf("202608241926.ingrid")[2:] + "/",
		"series.html": "kiln-dev/series/", "series-month.html": "kiln-dev/series/2026-09/",
		"question.html": sampleQuestion, "answer.html": sampleAnswer, "answer.mbox": sampleAnswer + "raw",
		"thread.html": sampleQuestion + "t/", "thread.atom": sampleQuestion + "t.atom",
		"patch.html": sampleV1Patch, "patch-thread.html": sampleV1 + "t/", "patch-thread.mbox": samplePatch + "t.mbox.gz",
		"cover.html": sampleV2, "changes.html": sampleV2 + "changes/", "series.mbox": sampleV2 + "series.mbox.gz",
	}},
	{name: "sample-compact", site: sampleSite(func(f *fixture) { f.Layout = "compact" }), files: map[string]string{
		"paths.txt": listing, "message.html": samplePatch, "thread.html": samplePatch + "t/", "thread.atom": samplePatch + "t.atom",
	}},
	{name: "sample-minimal", site: sampleSite(func(f *fixture) { f.Layout = "minimal" }), files: map[string]string{
		"paths.txt": listing, "thread.html": samplePatch + "t/", "series.html": "kiln-dev/series/",
	}},
	{name: "sample-hide", site: sampleSite(func(f *fixture) { f.Addresses = "hide" }), files: map[string]string{
		"paths.txt": listing, "message.html": samplePatch, "thread.html": samplePatch + "t/", "thread.atom": samplePatch + "t.atom",
		"mirror.html": "mirror/", "month.html": "kiln-dev/2026-06/",
	}},
	{name: "two-lists", site: twoLists, files: map[string]string{
		"paths.txt": listing, "front.html": "", "all.html": "all/", "all-month.html": "all/2024-03/", "all.atom": "all/new.atom",
		"list.html": "glaze/", "list.atom": "glaze/new.atom", "no-series.html": "glaze/series/", "mirror.html": "mirror/",
		"cross-post.html": "all/a2@example.org/", "long-quote.html": "all/a1@example.org/", "thread.html": "all/q@example.org/t/",
		"attachment.html": "all/kiln/pull/1%2B2%253@example.org/", "attachment.txt": "all/kiln/pull/1%2B2%253@example.org/1-x_html.txt",
		"copies.html": "all/twice@example.org/", "copies.mbox": "all/twice@example.org/raw",
		"removed.html": "all/private@example.org/", "absent.html": "all/gone@example.org/", "absent-thread.html": "all/gone@example.org/t/",
		"sitemap.xml": "sitemap.xml", "robots.txt": "robots.txt", "headers.txt": "_headers", "redirects.txt": "_redirects",
	}},
	{name: "hide-ids", site: hiddenIDs, files: map[string]string{
		"paths.txt": listing, "message.html": "id/bc650707dea325152f0a740b7201af3b/", "list.atom": "kiln/new.atom",
	}},
	{name: "old-links", site: oldServer, files: map[string]string{
		"paths.txt": listing, "pipermail.html": "pipermail/kiln/2024-March/000000.html", "hyperkitty.html": "hk/thread/" + hyperKittyP1 + "/",
	}},
	{name: "long-thread", site: longThreadSite, abridged: true, files: map[string]string{
		"nested-2.html": "all/long0@example.org/t/2/", "flat-2.html": "all/long0@example.org/t/flat/2/", "message.html": "all/long100@example.org/",
	}},
}

// sampleSite is the site in content/, with some change to its settings.
func sampleSite(change func(*fixture)) func(*testing.T) *fixture {
	return func(t *testing.T) *fixture {
		f := newFixture(t)
		c, err := generator.LoadConfig("../content/site.toml")
		must(t, err)
		c.Output, c.CacheDir, c.TemplatesDir, c.StaticDir = f.Output, f.CacheDir, "", ""
		f.Config = c
		change(f)
		return f
	}
}

// twoLists is a site with what the sample lacks: a cross-post, a closed list,
// copies that differ, removed and absent messages, a base URL and a host.
func twoLists(t *testing.T) *fixture {
	f := newFixture(t, append(kilnPosts(),
		post{id: "twice", hour: 20, subject: "Shelves", body: "They ship on Monday."},
		post{id: "twice", hour: 21, subject: "Shelves", body: "They ship on Friday, after all."},
		post{id: "private", parent: "a2", from: "tobin", hour: 4, subject: "Re: Glazes", body: "My door code is 1234."},
		post{id: "after", parent: "private", from: "ilse", hour: 5, subject: "Re: Glazes", body: "That went to the list."},
	)...)
	f.put("glaze.mbox", mboxOf(kilnPosts()[2], post{id: "g", from: "ilse", hour: -900, subject: "Celadon & <tenmoku>", body: "Both ran."}))
	f.put("about.md", "# About us\n\nWe fire *pots*.")
	f.configure(`
title = "Pottery lists"
description = "Invented mail about kilns & glazes"
base_url = "https://lists.example.org/archive"
host = "netlify"
remove = ["private@example.org"]

[[list]]
name = "kiln"
title = "Kiln talk"
description = "Firing"
address = "kiln@lists.example.org"
sources = ["kiln.mbox"]

[[list]]
name = "glaze"
closed = true
sources = ["glaze.mbox"]
`)
	return f
}

// longThreadSite has one thread, which just needs a second page.
func longThreadSite(t *testing.T) *fixture { return newFixture(t, longThread(202)...) }

func hiddenIDs(t *testing.T) *fixture {
	f := newFixture(t, kilnPosts()[:2]...)
	f.Addresses = "hide-ids"
	return f
}

// TestSnapshots compares built files with those in testdata/snapshots. After a
// change that is meant, run "go test ./generator -run Snapshots -update" and
// read the diff.
func TestSnapshots(t *testing.T) {
	t.Parallel()
	for _, s := range snapshots {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			f, dir := s.site(t), filepath.Join("testdata", "snapshots", s.name)
			f.build()
			got := map[string]string{}
			for name, link := range s.files {
				if got[name] = goldenText(f, link); s.abridged {
					got[name] = longRunOfRows.ReplaceAllString(got[name], "$1[more rows]\n$2")
				}
			}
			if *update {
				must(t, os.RemoveAll(dir))
				must(t, os.MkdirAll(dir, 0o777))
				for name, text := range got {
					must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
				}
			}
			want := readTree(t, dir)
			differing := slices.DeleteFunc(slices.Sorted(maps.Keys(got)), func(name string) bool { return got[name] == want[name] })
			if len(differing) > 0 {
				first := differing[0]
				t.Errorf("/%s differs from %s %s\nAll that differ: %s. If that is meant, run this test with -update.",
					s.files[first], filepath.Join(dir, first), firstDifference(got[first], want[first]), strings.Join(differing, ", "))
			}
		})
	}
}

var (
	blockStart    = regexp.MustCompile(`([^\n])(<(?:meta|link|title|script|style|body|header|footer|main|nav|form|section|article|details|div|figure|h1|h2|p|pre|dl|dt|ol|ul|li|table|tr|entry|url)[ >])`)
	longRunOfRows = regexp.MustCompile(`(?m)((?:^<li.*\n){10})(?:^<li.*\n)+((?:^<li.*\n){10})`)
	scriptHash    = regexp.MustCompile(`'sha256-[^']+'`)
	searchIndex   = regexp.MustCompile(`data-index="[^"]+"`)
)

// goldenText returns a site's file as a snapshot holds it. Mail is unpacked,
// and what comes from static/ or the search index is left out. A page is
// nearly one line, so a backslash and a newline go before each block, to make
// its diffs readable.
func goldenText(f *fixture, link string) string {
	if link == listing {
		return strings.Join(publicPaths(f), "\n") + "\n"
	}
	text := f.read(link)
	if link == "404.html" {
		for _, name := range []string{"static/404.css", "static/404.js"} {
			text = strings.Replace(text, f.read(name), "["+name+"]", 1)
		}
		text = scriptHash.ReplaceAllString(text, "[hash]")
	}
	if !strings.HasPrefix(text, "<") {
		return text
	}
	text = searchIndex.ReplaceAllString(text, `data-index="[index]"`)
	return blockStart.ReplaceAllString(text, "$1\\\n$2")
}

// publicPaths lists a site's files, but for those in static/ and data/, whose names are private.
func publicPaths(f *fixture) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(readTree(f.t, f.Output))), func(path string) bool {
		return strings.HasSuffix(path, "/") || strings.HasPrefix(path, "static/") || strings.HasPrefix(path, "data/")
	})
}

// firstDifference shows the place where two texts part, with a little of what is on each side.
func firstDifference(got, want string) string {
	at := 0
	for at < len(got) && at < len(want) && got[at] == want[at] {
		at++
	}
	rest := func(text string) string { return text[at:min(at+100, len(text))] }
	return fmt.Sprintf("at line %d:\nafter %q\n  got %q\n want %q", 1+strings.Count(want[:at], "\n"), want[max(at-100, 0):at], rest(got), rest(want))
}
