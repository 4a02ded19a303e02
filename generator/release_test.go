package generator_test

import (
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/threadpress/threadpress/generator"
)

// These tests hold the program to what owners and callers have from the first
// release. testdata/release/README.md describes the files.

// releasedList is an element of Config.Lists as callers spell it.
type releasedList = struct {
	Name          string   `toml:"name"`
	Title         string   `toml:"title"`
	Description   string   `toml:"description"`
	Address       string   `toml:"address"`
	Sources       []string `toml:"sources"`
	Charset       string   `toml:"charset"`
	Closed        bool     `toml:"closed"`
	OldPipermail  string   `toml:"old_pipermail"`
	OldHyperKitty string   `toml:"old_hyperkitty"`
}

// The compiler checks that each released name is there, with exactly its type.
var (
	_ func(string) (generator.Config, error)                                       = generator.LoadConfig
	_ func(context.Context, generator.Config) (generator.Result, error)            = generator.Build
	_ func(context.Context, generator.Config, io.Writer) (generator.Result, error) = generator.Messages

	_ = func(c *generator.Config, r *generator.Result) {
		_ = []*string{&c.Title, &c.Description, &c.BaseURL, &c.Layout, &c.Host, &c.Addresses, &c.Headers}
		_ = []*string{&c.ContentDir, &c.TemplatesDir, &c.StaticDir, &c.Output, &c.CacheDir}
		_ = []*[]string{&c.ShowAddresses, &c.Remove, &c.RemoveFrom, &c.Sources, &r.Lists, &r.Warnings, &r.Hosts}
		_ = []*int{&c.Jobs, &r.Messages, &r.Threads, &r.Duplicates, &r.Removed, &r.WarningCount, &r.Files, &r.Written, &r.Deleted}
		_ = []*int64{&r.Bytes}
		_ = []*bool{&c.Strict, &c.Force}
		_ = []**bool{&c.Search}
		_ = []*[]releasedList{&c.Lists}
		_ = []*io.Reader{&c.Stdin}
		_ = []*func(stage string, done, total int){&c.Progress}
	}

	// A field that moved into an embedded struct would pass above, but could not be named in a literal.
	_ = generator.Config{
		Title: "", Description: "", BaseURL: "", Layout: "", Host: "", Addresses: "", ShowAddresses: nil, Headers: "",
		Search: nil, Remove: nil, RemoveFrom: nil, Lists: nil, Sources: nil, ContentDir: "", TemplatesDir: "", StaticDir: "",
		Output: "", CacheDir: "", Jobs: 0, Strict: false, Force: false, Stdin: nil, Progress: nil,
	}
	_ = generator.Result{
		Lists: nil, Messages: 0, Threads: 0, Duplicates: 0, Removed: 0, Warnings: nil, WarningCount: 0,
		Files: 0, Written: 0, Deleted: 0, Bytes: 0, Hosts: nil,
	}
)

func releasedFile(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", "release", name))
	must(t, err)
	return string(data)
}

// releasedConfig is a site folder with the release's site.toml.
func releasedConfig(t *testing.T) *fixture {
	t.Helper()
	f := newFixture(t)
	f.put("kiln.mbox", releasedFile(t, "kiln.mbox"))
	f.configure(releasedFile(t, "site.toml"))
	return f
}

// releasedSite also has an output folder with the release's record, and a stand-in for each file that it names.
func releasedSite(t *testing.T) *fixture {
	t.Helper()
	f := releasedConfig(t)
	f.put("public/.threadpress", releasedFile(t, "record"))
	for path := range strings.FieldsSeq(releasedFile(t, "record-paths.txt")) {
		f.put("public/"+path, "From the release.")
	}
	return f
}

func TestReleasedConfigKeepsItsMeaning(t *testing.T) {
	t.Parallel()
	f := releasedConfig(t)
	if f.Headers != "all" {
		t.Errorf("headers is %q", f.Headers)
	}
	if result := f.build(); result.Messages != 2 || result.Removed != 2 {
		t.Errorf("got %+v; want 2 messages, and one removed by each key", result)
	}
	contains(t, "the front page", f.read(""), "Pottery lists", `href="https://lists.example.org/archive/"`)
	contains(t, "the page of all lists", f.read("all/"), "Invented mail about kilns")
	contains(t, "the list's page", f.read("kiln/"), "Kiln talk", "Firing", "kiln@lists.example.org", "closed")
	contains(t, "a message of the compact layout", f.read("all/a@example.org/"), "url=../q@example.org/t/#"+anchorOf("a"))
	contains(t, "the old Pipermail page", f.read("pipermail/kiln/"), "url=../../kiln/")
	contains(t, "the old HyperKitty page", f.read("archives/list/kiln/"), "url=../../../kiln/")
	thread := f.read("all/q@example.org/t/")
	contains(t, "the thread", thread, "Печь is a kiln.", "kiln@lists.example.org")
	for _, withheld := range []string{"mira@example.org", "door code"} {
		if strings.Contains(thread, withheld) {
			t.Errorf("the thread shows %q", withheld)
		}
	}
	for path, want := range map[string]bool{"_headers": true, "search": false, "all/offer@example.org/t": false} {
		if f.has(path) != want {
			t.Errorf("%s is there: %t; want %t", path, !want, want)
		}
	}
}

func TestReleasedRecordNamesTheSitesFiles(t *testing.T) {
	t.Parallel()
	f := releasedSite(t)
	f.put("public/CNAME", "lists.example.org")
	f.build()
	want := f.cleanTree()
	want["CNAME"] = "lists.example.org"
	sameTree(t, readTree(t, f.Output), want)

	for path := range strings.FieldsSeq(releasedFile(t, "record-paths.txt")) {
		private := strings.HasPrefix(path, "data/") || strings.HasPrefix(path, "static/")
		if stays := path != "gone/index.html"; !private && f.has(path) != stays {
			t.Errorf("%s is there: %t; want %t", path, !stays, stays)
		}
	}
}

func TestReleasedRecordStillGuards(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, refusal string
		change        func(*fixture)
	}{
		{"addresses shown", `addresses = "hide"`, func(f *fixture) { f.Addresses = "show" }},
		{"no removals", "built with removals", func(f *fixture) { f.Remove, f.RemoveFrom = nil, nil }},
		{"a removed ID back", "publish 1 of the removed", func(f *fixture) { f.Remove = nil }},
		{"a removed sender back", "publish 1 of the removed", func(f *fixture) { f.RemoveFrom = nil }},
		{"mail lost", "drop 1 of the 2 messages", func(f *fixture) { f.put("kiln.mbox", mboxOf(post{id: "q", subject: "Which cone?"})) }},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := releasedSite(t)
			c.change(f)
			f.refuses(c.refusal, "--force")
		})
	}
}

// templateHole is what html/template writes for a value that is missing, or of the wrong type for its place.
var templateHole = regexp.MustCompile(`ZgotmplZ|(<|&lt;)(no value|nil)(>|&gt;)`)

// releasedTemplates gives a site copies of some of the release's templates, builds it, and looks for holes.
func releasedTemplates(t *testing.T, f *fixture, names ...string) {
	t.Helper()
	f.TemplatesDir = filepath.Join(f.dir, "templates")
	for _, name := range names {
		f.put("templates/"+name, releasedFile(t, "templates/"+name))
	}
	f.build()
	for path, page := range readTree(t, f.Output) {
		if hole := templateHole.FindString(page); hole != "" && strings.HasSuffix(path, ".html") {
			t.Fatalf("%s has the hole %s", path, hole)
		}
	}
}

// TestReleasedTemplates builds with copies of all the release's templates, and
// with each alone, since that one must then work with today's others.
func TestReleasedTemplates(t *testing.T) {
	t.Parallel()
	all, err := fs.Glob(os.DirFS("testdata/release/templates"), "*.html")
	must(t, err)
	if len(all) != 19 {
		t.Fatalf("the release had 19 templates, but the copy has %q", all)
	}
	for name, site := range map[string]func(*testing.T) *fixture{
		"sample": sampleSite(func(*fixture) {}), "minimal": sampleSite(func(f *fixture) { f.Layout = "minimal" }),
		"two lists": twoLists, "every key": releasedConfig, "long thread": longThreadSite,
	} {
		t.Run(name, func(t *testing.T) { releasedTemplates(t, site(t), all...) })
	}
	for _, name := range all {
		t.Run("only "+name, func(t *testing.T) { releasedTemplates(t, twoLists(t), name) })
	}

	// A field that is still there, but no longer filled, leaves no hole.
	t.Run("show what they showed", func(t *testing.T) {
		f := newFixture(t)
		f.put("kiln-dev.mbox", releasedFile(t, "sample/kiln-dev.mbox"))
		f.put("about.md", releasedFile(t, "sample/about.md"))
		f.configure(releasedFile(t, "sample/site.toml"))
		releasedTemplates(t, f, all...)
		for line := range strings.Lines(releasedFile(t, "sample-shown.txt")) {
			columns := strings.Split(line, "\t")
			path, words, links := columns[0], columns[1], columns[2]
			var shown strings.Builder
			linked := map[string]bool{}
			for node := range parsePage(t, f.read(path)).Descendants() {
				if node.Type == html.TextNode {
					shown.WriteString(node.Data)
				}
				linked[attribute(node, "href")] = true
			}
			contains(t, path, shown.String(), strings.Fields(words)...)
			for link := range strings.FieldsSeq(links) {
				if !linked[link] {
					t.Errorf("%s no longer links to %s", path, link)
				}
			}
		}
	})
}
