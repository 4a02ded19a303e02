package generator_test

import (
	"crypto/sha1"
	"encoding/xml"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/go-rod/rod"

	"github.com/threadpress/threadpress/generator"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/testenv"
)

const (
	oldHyperKitty = "archives/list/kiln@lists.example.org/"
	// The last name is the ends of the SHA-1 of <p2@example.org>.
	oldParts = "pipermail/kiln/attachments/20240302/8227e6a7/"
	// The name of this one fits no ID, so only its note tells whose it is.
	oldNotedPart = "pipermail/kiln/attachments/20240303/0badf00d/attachment.html"
)

func loreAnchor(id string) string { return fmt.Sprintf("%x", sha1.Sum([]byte(qualified(id)))) }

func hyperKittyName(id string) string { return route.HyperKitty(qualified(id)) }

// movedServer is an invented list that has been on every archiver, under another
// name. Its mail is of a year, so that auto can give it several layouts.
func movedServer(t *testing.T, settings string) *fixture {
	t.Helper()
	f := oldServer(t)
	note := func(fields, path string) string {
		return "-------------- next part --------------\n" + fields + "URL: <https://lists.example.org/" + path + ">\n"
	}
	file := func(name, stored string) string {
		return note("A non-text attachment was scrubbed...\nName: "+name+"\nType: text/plain\nSize: 9 bytes\nDesc: not available\n", oldParts+stored)
	}
	const html = "An HTML attachment was scrubbed...\n"
	mail := func(id string, day int, body string) string {
		return fmt.Sprintf("From mira at example.org  Sat Mar  %[2]d 10:00:00 2024\nFrom: mira at example.org (Mira)\n"+
			"Date: %[2]d Mar 2024 10:00:00 +0000\nSubject: [kiln] Plans\nMessage-ID: <%[1]s@example.org>\n\n%[3]s\n", id, day, body)
	}
	f.put("old/2024q1.txt", mail("p2", 2, "Two plans, by mira at example.org.\n"+note(html, oldParts+"attachment.html")+
		file("flue.txt", "attachment.txt")+file("door.txt", "attachment-0001.txt")+file("lost.txt", "attachment-0002.txt"))+
		mail("p3", 3, note(html, oldNotedPart)))
	for name, content := range map[string]string{
		oldParts + "attachment.html": "<p>Two plans.", oldParts + "attachment.txt": "flue", oldParts + "attachment-0001.txt": "door",
		oldParts + "attachment-0003.txt": "flue", // stored again when the archive was rebuilt
		oldNotedPart:                     "<p>Only in HTML.", "pipermail/kiln/attachments/20240304/00000000/attachment.txt": "taken down",
	} {
		f.put(strings.Replace(name, "pipermail/kiln", "old", 1), content)
	}
	f.put("more.mbox", mboxOf(slices.Concat(kilnPosts(), monthlyPosts(2, 8, 12), []post{
		withAttachment(post{id: "mid", parent: "t6-0", hour: 731*6 + 200, subject: "Re: Firing t6-0", body: "In the middle."}, "log 1.txt", "text/plain", "mid"),
		withAttachment(post{id: "late", parent: "t9-0", hour: 731*9 + 200, subject: "Re: Firing t9-0", body: "At the end."}, "log 1.txt", "text/plain", "late"),
	})...))
	f.configure(settings + "\n[[list]]\nname = 'kiln'\nsources = ['old', 'more.mbox']\nold_names = ['oven']\n" +
		"old_pipermail = 'pipermail/kiln'\nold_hyperkitty = '" + oldHyperKitty + "'\n" + `[redirects]
		"faq.html" = "help/#keys"
		"home" = "/"
		"mhonarc/msg00001.html" = "all/a1@example.org/"
		"index.php" = "kiln/2024-03/"
		"news.rss" = "kiln/new.atom"`)
	return f
}

// showsMessage waits until a message is the page, or the target on its thread's page.
func (b tab) showsMessage(id string) {
	b.t.Helper()
	b.await(`document.querySelector(".top") && document.querySelector("main > article, article:target")?.id`, anchorOf(id))
}

// offersFile opens a link and waits for a file, whether the host sends it or a script saves it.
func (b tab) offersFile(link, path string) {
	b.t.Helper()
	b.MustNavigate("about:blank").MustWaitLoad()
	b.MustNavigate(b.root + link)
	b.await(fmt.Sprintf(`location.href === %q ? "sent" : window.savedAs === %q ? "sent" : location.href`, b.root+path, path[strings.LastIndexByte(path, '/')+1:]), "sent")
}

func TestOldLinksInEveryLayout(t *testing.T) {
	browser := testenv.Browser(t)
	for _, layout := range append([]string{"auto"}, layouts...) {
		t.Run(layout, func(t *testing.T) {
			f := movedServer(t, "")
			if f.Layout = layout; layout == "auto" {
				f.shrinkTo("packed", "minimal", "full")
			}
			b := f.tab(browser)
			b.MustEvalOnNewDocument(keepSaved)
			testOldLinksToMessages(b, layout)
			testOldLinksToPages(b)
			testOldLinksToFiles(b)
			testLoreMbox(b, browser)
			b.open("search/?q=" + url.QueryEscape("https://lists.example.org/pipermail/kiln/2024-March/000000.html"))
			b.showsMessage("p1")
			// How a link is spelled does not depend on the layout.
			if layout == "auto" {
				testOtherSpellings(b)
				testPastedLinks(b)
			}
		})
	}
}

func testOldLinksToMessages(b tab, layout string) {
	links := map[string]string{oldParts + "attachment.html": "p2", "mhonarc/msg00001.html": "a1"}
	replies := map[string]string{"q": "a3"}
	if layout == "auto" { // these lie in its other layouts
		replies["t6-0"], replies["t9-0"] = "mid", "late"
	}
	for top, reply := range replies {
		links[oldHyperKitty+"thread/"+hyperKittyName(top)+"/#"+hyperKittyName(reply)] = reply
		links["kiln/"+top+"@example.org/T/#m"+loreAnchor(reply)] = reply
		links["all/"+top+"@example.org/t/#m"+loreAnchor(reply)] = reply
	}
	for link, id := range links {
		b.open(link)
		b.showsMessage(id)
	}
}

// followAll opens links, which are listed under the URLs that they must lead to.
func (b tab) followAll(links map[string][]string) {
	b.t.Helper()
	for to, from := range links {
		for _, link := range from {
			b.open(link)
			b.arrives(to)
		}
	}
}

func testOldLinksToPages(b tab) {
	b.followAll(map[string][]string{
		"":                              {"pipermail/"},
		"kiln/":                         {"mailman/listinfo/kiln", oldHyperKitty + "latest", "kiln/new.html"},
		"kiln/2024-03/":                 {"pipermail/kiln/2024q1.txt.gz", oldHyperKitty + "2024/3/", "oven/2024-03/"},
		"help/#keys":                    {"faq.html"},
		"search/?q=porcelain&list=kiln": {"oven/?q=porcelain&x=t"},
	})
}

func testOtherSpellings(b tab) {
	b.followAll(map[string][]string{
		"":      {"mailman/listinfo", "archives/", "home"},
		"kiln/": {"cgi-bin/mailman/listinfo/kiln", oldHyperKitty + "1999/1/", oldHyperKitty + "feed/"},
		"kiln/2024-03/": {
			"pipermail/kiln/2024-March.txt", "pipermail/kiln/attachments/20240304/00000000/attachment.txt", oldHyperKitty + "2024/03/15/", "index.php",
		},
		"kiln/series/2024-04/":          {"oven/series/2024-04/"},
		"search/?q=porcelain&list=kiln": {"search/?q=porcelain&list=oven"},
		"search/?q=porcelain":           {"all/?q=porcelain", "archives/search?q=porcelain"},
	})
	for link, id := range map[string]string{
		oldParts + "attachment-0002.txt": "p2", oldNotedPart: "p3", "oven/a1@example.org/": "a1",
		oldHyperKitty + "message/" + hyperKittyName("a1") + "/attachment/2/attachment.html": "a1",
		"kiln/q@example.org/T/#r" + loreAnchor("a2"):                                        "a2", "kiln/q@example.org/T/#e" + loreAnchor("a3"): "a3",
		"kiln/a1@example.org/T/#t": "a1", "kiln/a1@example.org/t/#u": "a1", "kiln/a1@example.org/R/": "a1",
		"all/t9-0@example.org/#m" + loreAnchor("late"): "late",
	} {
		b.open(link)
		b.showsMessage(id)
	}
	b.offersFile(oldParts+"attachment-0003.txt", "all/p2@example.org/1-flue.txt")
	b.offersFile(oldHyperKitty+"message/"+hyperKittyName("late")+"/attachment/2/log%201.txt", "all/late@example.org/1-log-1.txt")
	b.open(oldHyperKitty + "message/" + hyperKittyName("nobody") + "/")
	b.await(`document.querySelector("#status").textContent`, "There is no page at this address.")
}

func testOldLinksToFiles(b tab) {
	b.offersFile(oldParts+"attachment-0001.txt", "all/p2@example.org/2-door.txt")
	b.offersFile(oldHyperKitty+"message/"+hyperKittyName("mid")+"/attachment/4/log%201.txt", "all/mid@example.org/1-log-1.txt")
}

// testLoreMbox asks for a thread's mail, which a browser saves however it comes.
func testLoreMbox(b tab, browser *rod.Browser) {
	page := browser.MustPage()
	defer page.MustClose()
	saved := browser.MustWaitDownload()
	page.MustNavigate(b.root + "kiln/a1@example.org/t.mbox")
	contains(b.t, "the thread's mail", unpacked(b.t, string(saved())), "<q@example.org>", "<a3@example.org>")
}

func testPastedLinks(b tab) {
	for link, id := range map[string]string{
		"https://lists.example.org/" + oldHyperKitty + "thread/" + hyperKittyName("q") + "/#" + hyperKittyName("a2"): "a2",
		"Archived-At: <https://example.org/hyperkitty/list/k@example.org/message/" + hyperKittyName("late") + "/>":   "late",
		"https://lore.kernel.org/kiln/q@example.org/T/#m" + loreAnchor("a3"):                                         "a3",
		b.root + "all/q@example.org/t/#" + anchorOf("a1"):                                                            "a1",
		b.root + "all/2024-04/packed/?all/v2@example.org/t/" + anchorOf("r2"):                                        "r2",
	} {
		b.open("search/?q=" + url.QueryEscape(link))
		b.showsMessage(id)
	}
}

func TestOldLinksKeepPrivacy(t *testing.T) {
	f := movedServer(t, "addresses = 'hide-ids'\nremove = ['p3@example.org', 'a3@example.org']\nbase_url = 'https://lists.example.org/'")
	b := f.tab(testenv.Browser(t))
	for name, content := range readTree(t, f.Output) {
		// The record names every file, and HyperKitty's paths have the list's address.
		if strings.Contains(content, "@example.org") || name != ".threadpress" && strings.Contains(content, "@lists.example.org") || strings.Contains(content, "Only in HTML") {
			t.Errorf("%s has an ID, an address or removed text:\n%.1000s", name, content)
		}
	}
	for link, id := range map[string]string{"kiln/q@example.org/T/#m" + loreAnchor("a2"): "a2", oldParts + "attachment.html": "p2", "mhonarc/msg00001.html": "a1"} {
		b.open(link)
		b.showsMessage(id)
	}
	b.offersFile(oldParts+"attachment.txt", route.HashedFolder(route.Hash("p2@example.org"))+"1-flue.txt")
	b.open(oldNotedPart)
	b.arrives("kiln/2024-03/")
	b.open(oldHyperKitty + "thread/" + hyperKittyName("q") + "/#" + hyperKittyName("a3"))
	b.await(`document.querySelector(":target")?.textContent.includes("removed")`, "true")
}

func TestOldFeedsAreFeeds(t *testing.T) {
	t.Parallel()
	type link struct {
		Rel  string `xml:"rel,attr"`
		Href string `xml:"href,attr"`
	}
	type feed struct {
		ID      string   `xml:"id"`
		Links   []link   `xml:"link"`
		Entries []string `xml:"entry>id"`
	}
	const base = "https://lists.example.org/"
	f := movedServer(t, "layout = 'packed'\nbase_url = '"+base+"'")
	read := func(path string) (parsed feed) {
		must(t, xml.Unmarshal([]byte(f.read(path)), &parsed))
		return parsed
	}
	f.build()
	now, renamed, hyperKitty := read("kiln/new.atom"), read("oven/new.atom"), read(oldHyperKitty+"feed/")
	for _, path := range []string{"kiln/atom.xml", "oven/new.atom", "oven/atom.xml", "news.rss"} {
		if got := read(path); len(got.Entries) != 50 || !slices.Equal(got.Entries, now.Entries) || !slices.Contains(got.Links, link{"self", base + "kiln/new.atom"}) {
			t.Errorf("%s is %+v, want %+v", path, got, now)
		}
	}
	if want := base + oldHyperKitty + "message/" + hyperKittyName("late") + "/"; len(hyperKitty.Entries) != 30 || hyperKitty.Entries[0] != want {
		t.Errorf("HyperKitty's feed has %q, want 30 from %s", hyperKitty.Entries, want)
	}
	f.configure("[[list]]\nname = 'oven'\nsources = ['old', 'more.mbox']")
	f.build()
	if before := read("oven/new.atom"); renamed.ID != before.ID || !slices.Equal(renamed.Entries, before.Entries) {
		t.Errorf("the feed was %+v before the list was renamed, and then %+v", before, renamed)
	}
}

func TestOldLinksTakeFewFilesInSmallLayouts(t *testing.T) {
	t.Parallel()
	for _, layout := range []string{"minimal", "packed"} {
		f := movedServer(t, "layout = '"+layout+"'")
		with := f.build().Files
		f.configure("layout = '" + layout + "'\n[[list]]\nname = 'kiln'\nsources = ['old', 'more.mbox']")
		// Four feeds, the old name's front page and two redirects.
		if more := with - f.build().Files; more != 7 {
			t.Errorf("old links take %d files in %s", more, layout)
		}
	}
}

func TestEstimateCountsOldLinks(t *testing.T) {
	t.Parallel()
	for _, layout := range []string{"full", "packed"} {
		// files returns the files of the site as it is built, and by the estimate.
		files := func(f *fixture) (real, estimate int) {
			f.Layout = layout
			real, f.MaxFiles = f.build().Files, 1
			_, err := generator.Build(t.Context(), f.Config)
			_, words, _ := strings.Cut(fmt.Sprint(err), "by an estimate ")
			_, err = fmt.Sscanf(words, "it has %d files", &estimate)
			must(t, err)
			return real, estimate
		}
		f := movedServer(t, "")
		real, estimate := files(f)
		f.configure("[[list]]\nname = 'kiln'\nsources = ['old', 'more.mbox']")
		if plainReal, plainEstimate := files(f); real-plainReal != estimate-plainEstimate {
			t.Errorf("in %s old links take %d files, and %d by the estimate", layout, real-plainReal, estimate-plainEstimate)
		}
	}
}

func TestOldLinksGiveWay(t *testing.T) {
	t.Parallel()
	f := newFixture(t, kilnPosts()...)
	const list = "[[list]]\nname = 'kiln'\nsources = ['kiln.mbox']\n"
	f.configure(list)
	plain := f.cleanTree()
	f.put("public/mine/index.html", "The owner's own.")
	for range 2 { // into a folder with no site, then as an update
		f.configure(list + "old_hyperkitty = 'help'\n" + `[redirects]
			"kiln/2024-03/" = "help/"
			"KILN/Series" = "help/"
			"robots.txt" = "help/"
			"robots.txt/under" = "help/"
			"mine/" = "help/"
			"typo" = "kiln/2024-13/"
			"unknown" = "all/nobody@example.org/"
			"ping" = "pong/"
			"pong/" = "ping"
			"away" = "https://example.org/a?b=%22c%22"
			"first" = "second/"
			"second" = "kiln/a1@example.org/t/"`)
		var warned []string
		for _, kind := range f.build().Warnings {
			warned = append(warned, strings.Split(kind, "\n")[0])
		}
		if len(warned) != 3 {
			t.Fatalf("the warnings are %q", warned)
		}
		contains(t, "the warnings", strings.Join(warned, "\n"), "in [redirects] (2)", "in a circle, and is left out (2)", "old_ path (6)")
		site := readTree(t, f.Output)
		for _, path := range []string{"help/index.html", "kiln/2024-03/index.html", "robots.txt"} {
			if site[path] != plain[path] {
				t.Errorf("%s was replaced by %s", path, site[path])
			}
		}
		contains(t, "the owner's file", f.read("mine/"), "The owner's own.")
		contains(t, "a redirect to another host", f.read("away/"), `url=https://example.org/a?b=%22c%22"`)
		contains(t, "a redirect to a thread", f.read("second/"), `url=../all/a1@example.org/t/"`)
	}
}

func TestOldLinksUpdateAsACleanBuild(t *testing.T) {
	t.Parallel()
	f := movedServer(t, "")
	f.build()
	f.Remove = []string{"p2@example.org", "late@example.org"}
	f.Lists[0].Sources = append(f.Lists[0].Sources, f.put("new.mbox", mboxOf(post{id: "new", parent: "q", hour: 9000, subject: "Re: Which cone?", body: "Nine."})))
	f.build()
	sameTree(t, readTree(t, f.Output), f.cleanTree())
}
