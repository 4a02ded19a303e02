package generator_test

import (
	"net/url"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"

	"github.com/threadpress/threadpress/generator/internal/testenv"
)

func TestOfflineLinksLeadToFiles(t *testing.T) {
	for _, layout := range []string{"auto", "compact", "minimal"} {
		t.Run(layout, func(t *testing.T) {
			f := newFixture(t, kilnPosts()...)
			f.Offline, f.Layout, f.Host, f.BaseURL = true, layout, "netlify", "https://lists.example.org/"
			f.ContentDir = filepath.Dir(f.put("content/about.md", "See [the list](../kiln/) and [us](https://example.org/kiln/)."))
			f.build()
			files, links := readTree(t, f.Output), 0
			for name, page := range files {
				if !strings.HasSuffix(name, "index.html") {
					continue
				}
				for node := range parsePage(t, page).Descendants() {
					link, err := url.Parse(attribute(node, "href") + attribute(node, "src") + strings.TrimPrefix(refreshOf(attribute(node, "content")), "0;url="))
					must(t, err)
					if attribute(node, "type") == "module" {
						t.Errorf("%s loads a module", name)
					}
					if link.Scheme != "" || link.Path == "" {
						continue
					}
					links++
					if _, found := files[path.Join(path.Dir(name), link.Path)]; !found {
						t.Errorf("%s links to %s, which is no file", name, link)
					}
				}
			}
			if links < 100 {
				t.Errorf("only %d links were tried", links)
			}
			contains(t, "the owner's page", f.read("about/"), `href="https://example.org/kiln/"`)
			contains(t, "the search page", f.read("search/"), "does not work in this offline copy", `href="https://lists.example.org/search/"`)
			sameTree(t, files, f.cleanTree())
		})
	}
}

// refreshOf returns the content of a <meta> if it forwards.
func refreshOf(content string) string {
	if strings.HasPrefix(content, "0;url=") {
		return content
	}
	return ""
}

func TestOfflineRefusesPacks(t *testing.T) {
	f := newFixture(t, kilnPosts()...)
	f.build()
	f.Offline, f.Layout = true, "packed"
	f.refuses("packed", "--layout compact")
}

func TestOfflineInBrowser(t *testing.T) {
	f := newFixture(t, kilnPosts()...)
	f.Offline = true
	b := f.tab(testenv.Browser(t))
	b.root = "file://" + filepath.ToSlash(f.Output) + "/"
	b.MustNavigate(b.root + "kiln/index.html")
	b.arrives("kiln/index.html")
	b.await(`getComputedStyle(document.body).margin`, "0px")

	b.press(input.KeyJ)
	b.press(input.KeyL)
	b.await(`/\/t\/index\.html$/.test(location.pathname) + document.readyState`, "truecomplete")
	b.press(input.KeyH)
	b.await(`/\/kiln\/index\.html$/.test(location.pathname) + document.readyState`, "truecomplete")

	// This link is made by a script.
	b.press('?')
	b.MustElement("dialog a").MustClick()
	b.arrives("help/index.html")
	b.MustElementR("header a", "Search").MustClick()
	b.await(`document.querySelector("main").textContent.includes("does not work")`, "true")
}
