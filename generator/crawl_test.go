package generator_test

import (
	"encoding/xml"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/threadpress/threadpress/generator/internal/testenv"
)

// plainLayouts are those in which a thread is a file.
var plainLayouts, layouts = []string{"full", "compact", "minimal"}, []string{"full", "compact", "minimal", "packed"}

// longThread is a patch with n replies, in chains of seven.
func longThread(n int) []post {
	posts := []post{{id: "long0", hour: 1500, subject: "[PATCH] vent: open later", body: rampPatch("10")}}
	for i := 1; i <= n; i++ {
		parent := i - 1
		if i%7 == 1 {
			parent = 0
		}
		// Later rows are older, so that the flat order is not the nested one.
		posts = append(posts, post{id: fmt.Sprint("long", i), parent: fmt.Sprint("long", parent), hour: 1500 + (i*37)%n + 1,
			subject: "Re: [PATCH] vent: open later", body: fmt.Sprint("Reply number ", i, ".")})
	}
	return posts
}

// TestCrawl follows every link from the front page of a site under a sub-path.
func TestCrawl(t *testing.T) {
	for _, layout := range plainLayouts {
		t.Run(layout, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, append(kilnPosts(), longThread(230)...)...)
			f.Sources = append(f.Sources, "glaze="+f.put("glaze.mbox", mboxOf(kilnPosts()[2:5]...)))
			f.put("content/about.md", "# About\n\nSee [the rules](rules.md#be-kind).")
			f.put("content/rules.md", "## Be kind")
			f.Layout, f.ContentDir = layout, f.dir+"/content"
			f.build()
			c := crawler{t: t, root: testenv.Serve(t, f.Output, "/lists/archive"), anchors: map[string]map[string]bool{}}
			c.visit(c.root, "the test")
			for link, from := range c.fragments {
				page, fragment, _ := strings.Cut(link, "#")
				if !c.anchors[page][fragment] {
					t.Errorf("%s links to the missing anchor %s", from, link)
				}
			}
			for _, page := range []string{"all/long0@example.org/t/2/", "all/long0@example.org/t/flat/2/", "all/v2@example.org/changes/",
				"rules/", "glaze/2024-03/mail.mbox.gz", "kiln/series/2024-04/", "all/kiln/pull/1%2B2%253@example.org/1-x_html.txt"} {
				if c.anchors[c.root+page] == nil {
					t.Errorf("no link leads to %s", page)
				}
			}
			// An anchor works from every page of its thread.
			for _, page := range []string{"t/", "t/2/", "t/flat/"} {
				for _, id := range []string{"long1", "long230"} {
					if !c.anchors[c.root+"all/long0@example.org/"+page][anchorOf(id)] {
						t.Errorf("%s lacks the anchor of %s", page, id)
					}
				}
			}
		})
	}
}

type crawler struct {
	t         *testing.T
	root      string
	anchors   map[string]map[string]bool // by address visited
	fragments map[string]string          // links with a fragment, and a page that has each
}

func (c *crawler) visit(address, from string) {
	if c.anchors[address] != nil {
		return
	}
	c.anchors[address] = map[string]bool{}
	response, err := http.Get(address) // on loopback
	must(c.t, err)
	body, err := io.ReadAll(response.Body)
	must(c.t, err)
	must(c.t, response.Body.Close())
	switch {
	case response.StatusCode != http.StatusOK:
		c.t.Errorf("%s links to %s: %s", from, address, response.Status)
	case strings.HasSuffix(address, ".atom"):
		must(c.t, xml.Unmarshal(body, new(struct{})))
	case strings.HasSuffix(address, "/"):
		contains(c.t, address, string(body), "Content-Security-Policy", "<title>")
		for node := range parsePage(c.t, string(body)).Descendants() {
			c.follow(response.Request.URL, address, node)
		}
	}
}

func (c *crawler) follow(base *url.URL, address string, node *html.Node) {
	if id := attribute(node, "id"); id != "" {
		if c.anchors[address][id] {
			c.t.Errorf("%s has the ID %s twice", address, id)
		}
		c.anchors[address][id] = true
	}
	link := attribute(node, "href") + attribute(node, "src") + attribute(node, "action")
	if link == "" {
		return
	}
	to, err := url.Parse(link)
	must(c.t, err)
	if to.IsAbs() {
		if node.Data != "a" {
			c.t.Errorf("%s loads %s", address, link)
		}
		return
	}
	to = base.ResolveReference(to)
	to.RawQuery = ""
	if !strings.HasPrefix(to.String(), c.root) {
		c.t.Fatalf("%s links out of the site: %s", address, link)
	}
	if c.fragments == nil {
		c.fragments = map[string]string{}
	}
	if to.Fragment != "" {
		c.fragments[to.String()] = address
	}
	to.Fragment = ""
	c.visit(to.String(), address)
}
