package generator_test

import (
	"path/filepath"
	"strings"
	"testing"
)

const logo = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 8"><circle cx="4" cy="4" r="4"/></svg>`

func TestLogo(t *testing.T) {
	f := newFixture(t, kilnPosts()...)
	f.StaticDir = filepath.Dir(f.put("static/our logo.svg", logo))
	for _, typed := range []string{"our logo.svg", "static/our logo.svg", `.\static\our logo.svg`} {
		f.Logo = typed
		f.build()
		contains(t, "the front page", f.read(""), `src="./static/our%20logo.svg"`)
		contains(t, "a thread", f.read("all/q@example.org/t/"), `src="../../../static/our%20logo.svg"`)
		contains(t, "the logo", f.read("static/our logo.svg"), logo)
	}
	f.Logo = "other.svg"
	f.refuses("other.svg", "is missing")
	f.Logo = "https://example.org/logo.svg"
	f.refuses("not a file in static/")
}

func TestNoIndex(t *testing.T) {
	f := newFixture(t, kilnPosts()...)
	f.BaseURL, f.Host = "https://lists.example.org/", "netlify"
	const keepOut = "noindex"
	if f.build(); strings.Contains(f.read("kiln/")+f.read("all/q@example.org/t/"), keepOut) || !f.has("sitemap.xml") {
		t.Error("a site keeps search engines out unasked")
	}
	f.NoIndex = true
	f.build()
	for path, page := range readTree(t, f.Output) {
		if strings.HasSuffix(path, ".html") && !strings.Contains(page, keepOut) && !strings.Contains(page, "refresh") {
			t.Errorf("%s lets search engines in", path)
		}
	}
	contains(t, "robots.txt", f.read("robots.txt"), "Disallow: /\n")
	contains(t, "_headers", f.read("_headers"), "X-Robots-Tag: noindex")
	if f.has("sitemap.xml") {
		t.Error("the sitemap is still there")
	}
}

func TestImagesOfAPage(t *testing.T) {
	f := newFixture(t, kilnPosts()...)
	f.ContentDir = filepath.Dir(f.put("content/about.md",
		"![A kiln](kiln.png) ![Us](<pictures/all of us.JPG>) ![Lost](lost.png) [Notes](notes.txt) ![Up](../secret.png)"))
	for _, name := range []string{"content/kiln.png", "content/pictures/all of us.JPG", "content/unused.png", "content/notes.txt", "secret.png"} {
		f.put(name, "bytes of "+name)
	}
	contains(t, "the warnings", strings.Join(f.build().Warnings, "\n"), "about: put lost.png")
	contains(t, "the page", f.read("about/"), `src="kiln.png"`, `src="pictures/all%20of%20us.JPG"`)
	var published []string
	for _, path := range publicPaths(f) {
		if strings.HasPrefix(path, "about/") || strings.Contains(path, "secret") {
			published = append(published, path)
		}
	}
	if got, want := strings.Join(published, ", "), "about/index.html, about/kiln.png, about/pictures/all of us.JPG"; got != want {
		t.Errorf("published %s; want %s", got, want)
	}

	f.put("content/kiln.png", "a new picture")
	f.build()
	contains(t, "the changed picture", f.read("about/kiln.png"), "a new picture")
}

func TestStylesAreOneFile(t *testing.T) {
	f := newFixture(t, kilnPosts()...)
	f.StaticDir = filepath.Dir(filepath.Dir(f.put("static/styles/frame.css", "header { color: teal }")))
	f.build()
	sheet := f.read("static/site.css")
	contains(t, "site.css", sheet, "header { color: teal }", "prefers-color-scheme")
	if strings.Contains(sheet, "@import") || f.has("static/styles/series.css") {
		t.Error("the built-in parts were not joined")
	}
}
