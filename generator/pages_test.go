package generator_test

import (
	"encoding/xml"
	"fmt"
	"net/url"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/threadpress/threadpress/generator/internal/testenv"
	"github.com/threadpress/threadpress/templates"
)

func TestMessagePage(t *testing.T) {
	t.Parallel()
	f := newFixture(t, kilnPosts()...)
	f.build()
	page := f.read("all/a1@example.org/")
	links := linksOf(t, page)
	for text, want := range map[string]string{
		"raw":                    "raw",
		"<q@example.org>":        "../q@example.org/",
		"v1@example.org":         "../v1@example.org/",
		"next":                   "../a3@example.org/",
		"prev":                   "../q@example.org/",
		"parent":                 "../q@example.org/",
		"reply":                  "#reply",
		"2024-03":                "../../kiln/2024-03/",
		"newest":                 "../../kiln/",
		"flat":                   "../q@example.org/t/#flat",
		"nested":                 "../q@example.org/t/#" + anchorOf("a1"),
		"mbox.gz":                "../q@example.org/t.mbox.gz",
		"Atom feed":              "../q@example.org/t.atom",
		"top":                    "../q@example.org/",
		"mirroring instructions": "../../mirror/",
	} {
		if links[text] != want {
			t.Errorf("%q leads to %q, want %q", text, links[text], want)
		}
	}
	contains(t, "the overview", textsOf(t, page, "ov")[0], "4 messages",
		"2024-03-01 00:00 Mira Which cone?2024-03-01 01:00 Tobin [this message]2024-03-01 03:00 Mira2024-03-01 02:00 Ilse Glazes (was: Which cone?)")
	contains(t, "the page", page, `aria-label="20 quoted lines"`, "<span class=g>-- \nTobin")
	contains(t, "the question", f.read("all/q@example.org/"), "and 2 more", `<a href="https://example.org/cones_(list)" rel=nofollow>`)
	contains(t, "a reply to nothing", f.read("all/kiln/pull/1%2B2%253@example.org/"), "[not found] &lt;gone@example.org&gt;", "2+ messages")
	contains(t, "the absent top", f.read("all/gone@example.org/"), `href="t/#`+anchorOf("gone"))
}

func TestPatchPage(t *testing.T) {
	t.Parallel()
	f := newFixture(t, kilnPosts()...)
	f.build()
	v1, comment := f.read("all/v1@example.org/"), "c"+anchorOf("r1")[1:]+"-1"
	contains(t, "v1", v1, "Superseded", `href="#`+anchorOf("v1")+`-f1">ramp.c</a>`, "<i>/* degrees &lt;an&gt; hour */</i>",
		"<del>-\t<b>return</b> <u>scaled</u>(<mark><var>60</var></mark>, load);\n</del>",
		"load);\n</ins></div></div><details class=c id=\""+comment+"\" open><summary>Tobin</summary><div>Why not lower still?")
	contains(t, "the review", f.read("all/r1@example.org/"), "<ins>&gt; +\t<b>return</b> <u>scaled</u>(<mark><var>50</var></mark>", `href="../v1@example.org/#`+comment)
	if v2 := f.read("all/v2@example.org/"); strings.Contains(v2, "Superseded") || linksOf(t, v2)["Reviewed-by: Tobin"] != "../r2@example.org/" {
		t.Errorf("v2 should be current, with a link to its review:\n%s", v2)
	}
	contains(t, "the changes", textsOf(t, f.read("all/v2@example.org/changes/"), "changes")[0], "changed ramp: slow down", "-+\treturn scaled(50, load);\n++\treturn scaled(45, load);")
	contains(t, "the series", f.read("all/v2@example.org/series.mbox.gz"), "Signed-off-by: Mira <mira@example.org>\nReviewed-by: Tobin <tobin@example.org>\n---")
	if rows := textsOf(t, f.read("kiln/series/"), "rows")[0]; strings.Count(rows, "ramp: slow down") != 1 || !strings.Contains(rows, "v2") {
		t.Errorf("the series list should have v2 alone: %s", rows)
	}
}

// TestReplyIsText gives the printed command to a real shell, and reads the mailto link back.
func TestReplyIsText(t *testing.T) {
	t.Parallel()
	const id = "it's$(id)`id`;\\x&y=1@example.org"
	f := newFixture(t, post{id: id, subject: "a&Bcc=x@example.org+%0A", header: "Cc: o'neil+x@example.org, MIRA@example.org\nReply-To: r@example.org\n"})
	f.build()
	page := f.read(f.messages()[0]["url"].(string))
	out, err := exec.CommandContext(t.Context(), testenv.Need(t, "sh"), "-c", `git() { printf '%s\n' "$@"; }; `+textsOf(t, page, "cmd")[0]).Output()
	must(t, err)
	want := "send-email\n--in-reply-to=" + id + "\n--to=r@example.org\n--cc=kiln@lists.example.org\n--cc=o'neil+x@example.org\n--cc=MIRA@example.org\n" +
		"--subject=Re: a&Bcc=x@example.org+%0A\n--force\n/path/to/YOUR_REPLY\n"
	if string(out) != want {
		t.Errorf("git got\n%s\nwant\n%s", out, want)
	}
	mailto, err := url.Parse(linksOf(t, page)["mailto: link"])
	must(t, err)
	wantQuery := url.Values{"In-Reply-To": {"<" + id + ">"}, "Cc": {"kiln@lists.example.org,o'neil+x@example.org,MIRA@example.org"}, "Subject": {"Re: a&Bcc=x@example.org+%0A"}}
	if mailto.Opaque != "r@example.org" || mailto.Query().Encode() != wantQuery.Encode() {
		t.Errorf("the link is %s", mailto)
	}
}

func TestFrontPageOfOneListHasTheSitesTitle(t *testing.T) {
	t.Parallel()
	f := newFixture(t, kilnPosts()...)
	f.Title = "Pottery"
	f.build()
	contains(t, "the front page", f.read(""), "<title>Pottery</title>", "<h1>Pottery</h1>", "Which cone?")
	contains(t, "the list's page", f.read("kiln/"), "<h1>kiln</h1>")
}

func TestClosedListHasNoReplies(t *testing.T) {
	t.Parallel()
	f := newFixture(t, kilnPosts()...)
	f.configure("[[list]]\nname = 'kiln'\nsources = ['kiln.mbox']\nclosed = true")
	f.build()
	if pages := f.read("all/q@example.org/") + f.read("all/q@example.org/t/"); strings.Contains(pages, "mailto:") || strings.Contains(pages, "send-email") {
		t.Error("a closed list offers a reply")
	}
}

func TestCrossPost(t *testing.T) {
	t.Parallel()
	posts := kilnPosts()
	tagged := posts[0]
	tagged.subject, tagged.body = "[glaze] "+tagged.subject, tagged.body+"\n_______________________________________________\nglaze mailing list\nglaze@lists.example.org"
	f := newFixture(t, posts[:2]...)
	f.Sources = []string{"kiln=" + f.Sources[0], "glaze=" + f.put("glaze.mbox", mboxOf(tagged, posts[2]))}
	if r := f.build(); r.Messages != 3 || r.Threads != 1 || r.Duplicates != 1 {
		t.Errorf("got %+v, want 3 messages, 1 thread and 1 duplicate", r)
	}
	contains(t, "the header", textsOf(t, f.read("all/q@example.org/"), "hd")[0], "Also in:glaze")
	contains(t, "the page", f.read("all/q@example.org/"), "<h1>Which cone?</h1>")
	if month := f.read("glaze/2024-03/mail.mbox.gz"); !strings.Contains(month, "<q@example.org>") || strings.Contains(month, "<a1@example.org>") {
		t.Errorf("glaze's month holds:\n%s", month)
	}
}

func TestOverviewDoesNotGrowWithItsThread(t *testing.T) {
	t.Parallel()
	f := newFixture(t, longThread(1100)...)
	f.Search = new(false)
	f.build()
	page := f.read("all/long600@example.org/")
	if rows := strings.Count(page, "<time>"); rows > 100 {
		t.Errorf("%d rows", rows)
	}
	contains(t, "the page", page, "1101 messages", "[this message]", " more</a>", `href="../long0@example.org/"><time>`, `href="../long599@example.org/"><time>`)
	for _, view := range []string{"t/", "t/flat/"} {
		var shown []string
		for _, page := range []string{"", "2/", "3/", "4/", "5/", "6/"} {
			shown = append(shown, textsOf(t, f.read("all/long0@example.org/"+view+page), "b")...)
		}
		if slices.Sort(shown); len(shown) != 1101 || len(slices.Compact(shown)) != 1101 {
			t.Errorf("%s does not show each message once", view)
		}
	}
}

func TestFeedsAndSitemap(t *testing.T) {
	t.Parallel()
	f := newFixture(t, kilnPosts()...)
	f.BaseURL = "https://example.org/lists"
	f.build()
	type link struct {
		Href string `xml:"href,attr"`
		Ref  string `xml:"ref,attr"`
	}
	var feed struct {
		Entries []struct {
			ID      string `xml:"id"`
			Summary string `xml:"summary"`
			Link    link   `xml:"link"`
			Parent  link   `xml:"http://purl.org/syndication/thread/1.0 in-reply-to"`
		} `xml:"entry"`
	}
	must(t, xml.Unmarshal([]byte(f.read("all/q@example.org/t.atom")), &feed))
	newest, oldest := feed.Entries[0], feed.Entries[3]
	// printf q@example.org | sha1sum
	if oldest.ID != "urn:uuid:3e9cdf85-1a95-b007-b2ad-8d40912366dd" || feed.Entries[2].Parent.Ref != oldest.ID {
		t.Errorf("the IDs are wrong: %+v", feed)
	}
	if got := fmt.Sprint(newest.Summary, newest.Link.Href, newest.Parent.Href); got != "Thanks.https://example.org/lists/all/a3@example.org/https://example.org/lists/all/a1@example.org/" {
		t.Errorf("the newest entry is %+v", newest)
	}
	contains(t, "the list's feed", f.read("kiln/new.atom"), "return scaled(45, load);")
	contains(t, "the sitemap", f.read("sitemap.xml"), "<loc>https://example.org/lists/all/kiln/pull/1%2B2%253@example.org/</loc>", "lists/kiln/2024-04/<")
	contains(t, "robots.txt", f.read("robots.txt"), "Sitemap: https://example.org/lists/sitemap.xml")
	contains(t, "a page", f.read("all/a3@example.org/"), `<link rel=canonical href="https://example.org/lists/all/a3@example.org/">`,
		`<meta property=og:description content="Mira: Thanks.">`, `href="../q@example.org/t.atom">`)
}

func TestOwnTemplatesAndStyles(t *testing.T) {
	t.Parallel()
	f := newFixture(t, kilnPosts()...)
	f.TemplatesDir, f.StaticDir = f.dir+"/templates", f.dir+"/static"
	f.put("templates/footer.html", "<footer>Kept by {{.Site.Title}}</footer>")
	f.put("static/custom.css", ":root { --link: teal }")
	f.put("static/icon.svg", "<svg/>")
	f.build()
	contains(t, "a page", f.read("all/q@example.org/"), "Kept by kiln", `href="../../static/custom.css"`)
	contains(t, "the icon", f.read("static/icon.svg"), "<svg/>")

	// A template of the site's own gets the same data as the built-in one.
	before := f.read("all/v1@example.org/")
	builtIn, err := templates.Files.ReadFile("message.html")
	must(t, err)
	f.put("templates/message.html", strings.Replace(string(builtIn), "<h1>", "{{len .Title}}<h1>", 1))
	f.build()
	if got, want := f.read("all/v1@example.org/"), strings.Replace(before, "<h1>", "23<h1>", 1); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}

	path := f.put("templates/message.html", "{{define \"main\"}}\n\n{{.Nonsense}}{{end}}")
	f.refuses(path+":3", "Nonsense")
	f.put("templates/message.html", "\n{{if}}")
	f.refuses(path + ":2")
}

func TestOldLinks(t *testing.T) {
	t.Parallel()
	f := oldServer(t)
	contains(t, "the warnings", strings.Join(f.build().Warnings, "\n"), "000009.html")
	for old, want := range map[string]string{
		"pipermail/kiln/2024-March/000000.html": "../../../all/p1@example.org/",
		"pipermail/kiln/2024-March/000009.html": "../../../kiln/2024-03/",
		"pipermail/kiln/2024-March/thread.html": "../../../kiln/2024-03/",
		"pipermail/kiln/":                       "../../kiln/",
		"hk/message/" + hyperKittyP1 + "/":      "../../../all/p1@example.org/",
		"hk/thread/" + hyperKittyP1 + "/":       "../../../all/p1@example.org/t/#" + anchorOf("p1"),
	} {
		contains(t, old, f.read(old), `content="0;url=`+want+`"`)
	}
}

// hyperKittyP1 is the base32 SHA-1 of p1@example.org.
const hyperKittyP1 = "66YGQGE5VXR2LNEA45VXFKOCUHVMAJNW"

// oldServer is a site made from a Pipermail folder, with its old links.
func oldServer(t *testing.T) *fixture {
	t.Helper()
	f := newFixture(t)
	f.put("old/2024-March.txt", "From mira at example.org  Fri Mar  1 10:00:00 2024\nFrom: mira at example.org (Mira)\n"+
		"Date: Fri, 1 Mar 2024 10:00:00 +0000\nSubject: [kiln] Shelves\nMessage-ID: <p1@example.org>\n\nThe shelves ship on Monday.\n\n")
	page := "<HTML><BODY><H1>%s</H1>\n<I>%s</I>\n<!--beginarticle-->\n<PRE>%s\n</PRE>\n<!--endarticle-->\n</BODY></HTML>"
	f.put("old/2024-March/000000.html", fmt.Sprintf(page, "[kiln] Shelves", "Fri Mar  1 10:00:00 UTC 2024", "The shelves ship on Monday."))
	f.put("old/2024-March/000009.html", fmt.Sprintf(page, "[kiln] Spam", "Sat Mar  9 11:11:11 UTC 2024", "Cut from the text later."))
	f.put("old/2024-March/thread.html", "<HTML></HTML>")
	f.configure("[[list]]\nname = 'kiln'\nsources = ['old']\nold_pipermail = 'pipermail/kiln'\nold_hyperkitty = 'hk'")
	return f
}
