package generator_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"github.com/threadpress/threadpress/generator/internal/testenv"
)

const (
	tallURL = "all/tall0@example.org/t/"
	// refuseStorage is what a browser does when its reader has blocked sites' data.
	refuseStorage = `for (const name of ["localStorage", "sessionStorage"]) Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError") } })`
	// scriptsHaveRun is "complete" once the keys work. A packed page can be complete before that.
	scriptsHaveRun = `!!document.querySelector("article time[datetime]") && document.readyState`
	// refusePageCache makes Back load a page anew.
	refusePageCache = `addEventListener("unload", () => {})`
)

// tallThread has invented messages that each fill the window. Odd and even ones make two branches, so its orders differ.
func tallThread() (posts []post) {
	for i := range 8 {
		p := post{id: fmt.Sprint("tall", i), hour: 20 + i, subject: "Firing log"}
		if p.body = strings.Repeat("> An old reading.\n", 30) + "\n" + strings.Repeat("Reading: 1200\n\n", 25); i > 0 {
			p.parent = fmt.Sprint("tall", max(i-2, 0))
		}
		posts = append(posts, p)
	}
	return posts
}

func (b tab) run(script string) { b.MustEval("() => { " + script + " }") }

func element(id string) string { return fmt.Sprintf("document.getElementById(%q)", anchorOf(id)) }

// isAt waits for a message to be chosen, and in view.
func (b tab) isAt(id string) {
	b.t.Helper()
	b.await(`((m) => m.getBoundingClientRect().top > -20 && m.getBoundingClientRect().top < innerHeight && m.id + document.readyState)(document.querySelector(".on"))`, anchorOf(id)+"complete")
}

func (b tab) reload() {
	b.run("window.old = true; location.reload()")
	b.await(`!window.old && `+scriptsHaveRun, "complete")
}

func TestPlaceInBrowser(t *testing.T) {
	browser := testenv.Browser(t)
	for _, c := range []struct{ name, layout, script string }{{"full", "full", ""}, {"packed", "packed", ""}, {"no storage", "full", refuseStorage}} {
		f := newFixture(t, append(append(kilnPosts(), tallThread()...), longThread(210)...)...)
		f.Layout = c.layout
		b := f.tab(browser)
		b.MustEvalOnNewDocument(refusePageCache + ";" + c.script)
		for _, test := range []struct {
			name string
			run  func(b tab, hasMessagePages bool)
		}{{"flat", testFlatIsKept}, {"keys after scrolling", testScrolledKeys}, {"pages", testKeysAcrossPages}, {"way out", testWayOut}, {"Back", testBack}} {
			t.Run(c.name+"/"+test.name, func(t *testing.T) {
				b.t = t
				test.run(b, c.layout == "full")
			})
		}
	}
}

func testScrolledKeys(b tab, hasMessagePages bool) {
	b.open(tallURL + "#" + anchorOf("tall0"))
	b.isAt("tall0")
	b.await(`document.querySelector(".ov [aria-current]").matches("li:first-child")`, "true")
	b.run(element("tall5") + ".scrollIntoView(); scrollBy(0, 100)")
	b.press('j')
	b.isAt("tall7")
	b.run(element("tall3") + ".scrollIntoView()")
	b.press('k')
	b.isAt("tall1")
	if hasMessagePages {
		b.run(element("tall4") + ".scrollIntoView(); scrollBy(0, 100)")
		b.press('l')
		b.arrives("all/tall4@example.org/")
	}
}

func testKeysAcrossPages(b tab, _ bool) {
	const chosenEnd = `location.pathname.replace(/.*@example.org/, "") + " " + [":first-of-type", ":last-of-type"].find((end) => document.querySelector("article.on").matches(end)) + " " + document.readyState`
	b.open("all/long0@example.org/t/2/")
	b.await(scriptsHaveRun, "complete")
	b.press('k')
	b.await(chosenEnd, "/t/ :last-of-type complete")
	b.press('j')
	b.await(chosenEnd, "/t/2/ :first-of-type complete")
	b.press('j')
	id := b.MustEval(`() => location.hash`).Str()
	b.press('f')
	b.await(`location.pathname.includes("/flat/") && "#" + document.querySelector("article.on").id`, id)
}

func testWayOut(b tab, hasMessagePages bool) {
	const link = `[data-row] a[href$="all/tall0@example.org/t/"]`
	const isChosen = `!!document.querySelector('.on:focus-within a[href$="all/tall0@example.org/t/"]')`
	b.open("kiln/2024-03/")
	b.click(link)
	b.arrives(tallURL)
	b.await(scriptsHaveRun, "complete")
	b.press('j')
	b.isAt("tall0")
	if hasMessagePages {
		b.press('l')
		b.arrives("all/tall0@example.org/")
		b.press('h')
		b.isAt("tall0")
	}
	b.reload()
	b.press('h')
	b.arrives("kiln/2024-03/")
	b.await(isChosen, "true")

	// A reader who came from outside goes to the thread's row on its list's page.
	b.open(tallURL + "#" + anchorOf("tall0"))
	b.isAt("tall0")
	b.press('h')
	b.arrives("kiln/")
	b.await(isChosen, "true")
}

func testBack(b tab, _ bool) {
	place := fmt.Sprintf(`[%s.querySelector(".b details").open, %s.firstElementChild.open, Math.round(%s.getBoundingClientRect().top), document.readyState]`, element("tall1"), element("tall3"), element("tall2"))
	b.open(tallURL + "#" + anchorOf("tall1"))
	b.isAt("tall1")
	b.click("#" + anchorOf("tall1") + " .b summary")
	b.click("#" + anchorOf("tall3") + " summary")
	b.run(element("tall2") + ".scrollIntoView(); scrollBy(0, " + element("tall2") + ".getBoundingClientRect().top + 150); window.old = true")
	b.click(`.top a[href$="help/"]`)
	b.arrives("help/")
	b.run("history.back()")
	b.await("!window.old && "+place, "true,false,-150,complete")
	b.reload()
	b.await(place, "true,false,-150,complete")
}

func testFlatIsKept(b tab, hasMessagePages bool) {
	const markupOrder = `[...document.querySelectorAll("article")].map((a) => a.style.getPropertyValue("--o")).join("")`
	b.open(tallURL + "#" + anchorOf("tall2"))
	b.isAt("tall2")
	b.await(markupOrder, "01357246")
	b.MustElement(".switch [value=flat]").MustClick()
	b.await(markupOrder, "01234567")
	b.isAt("tall2")
	b.reload()
	b.await(markupOrder, "01234567")
	b.isAt("tall2")
	if hasMessagePages {
		b.press('l')
		b.arrives("all/tall2@example.org/")
		b.press('h')
		b.await(markupOrder, "01234567")
		b.isAt("tall2")
	}
	b.run(element("tall5") + ".scrollIntoView()")
	b.press('f')
	b.await(markupOrder, "01357246")
	b.isAt("tall5")
}

func TestUnreadInBrowser(t *testing.T) {
	browser := testenv.Browser(t)
	const marked = `[...document.querySelectorAll(":is([data-row], article).unread")].map((row) => row.querySelector(row.id ? "b" : "a").textContent + " " + row.querySelector(".unread-label").textContent).join() + document.readyState`
	for _, layout := range []string{"full", "packed"} {
		t.Run(layout, func(t *testing.T) {
			f := newFixture(t, glazePosts()...)
			f.Layout = layout
			b := f.tab(browser)
			// A first visit marks nothing, even if it starts in an old thread.
			for _, page := range []string{"all/u1@example.org/t/", "kiln/", "all/"} {
				b.open(page)
				b.await(`!!document.querySelector("time[datetime]") && `+marked, "complete")
			}
			f.put("kiln.mbox", mboxOf(append(glazePosts(),
				post{id: "t4", parent: "t2", from: "oren", hour: 6, subject: "Re: Crawling glaze", body: "Or sponge it."},
				post{id: "t5", parent: "t3", from: "pia", hour: 7, subject: "Re: Crawling glaze", body: "Good."},
				post{id: "n1", hour: 5, subject: "Cones", body: "For sale."})...))
			f.build()
			for _, index := range []string{"", "kiln/2024-03/", "all/", "kiln/"} {
				b.open(index)
				b.await(marked, "Crawling glaze new,Cones newcomplete")
			}
			b.press('n')
			b.press('l')
			b.await(marked, "Oren new,Pia newcomplete")
			b.await(`document.querySelector(".to-unread").textContent`, "2 new messages")
			b.press('n')
			b.isAt("t4")
			b.press('n')
			b.isAt("t5")
			b.press('h')
			b.await(marked, "Cones newcomplete")

			// What a visit has shown is not new on the next, and only so much is kept.
			b.run(`const key = Object.keys(localStorage).find((key) => key.endsWith("read")), kept = JSON.parse(localStorage[key]);
				kept.now -= 60; kept.threads = Array.from({ length: 900 }, (_, i) => ["t" + i, i]); localStorage[key] = JSON.stringify(kept)`)
			b.open("kiln/")
			b.await(marked, "complete")
			b.await(`JSON.parse(Object.entries(localStorage).find(([key]) => key.endsWith("read"))[1]).threads.length`, "500")
		})
	}
}

func TestConversationInBrowser(t *testing.T) {
	b := newFixture(t, glazePosts()...).tab(testenv.Browser(t))
	must(t, proto.EmulationSetTimezoneOverride{TimezoneID: "America/St_Johns"}.Call(b))
	b.MustSetViewport(360, 700, 1, false)
	b.open("all/x1@example.org/t/#" + anchorOf("x3"))
	b.await(`document.querySelector(":target").closest(".ms > .no").innerText.includes("<x3@example.org>")`, "true")
	b.open("all/x1@example.org/t/")
	b.await(`document.querySelector(".ms > .no").offsetHeight < 45 && document.documentElement.scrollWidth <= 360`, "true")
	b.await(`[...document.querySelectorAll("article > details > summary")].map((s) => s.firstChild.dataset.initial + (s.querySelector(".answers")?.textContent ?? ""))`, "M,Tin reply to Mira,Iin reply to Mira")
	b.await(`document.querySelector(".ov time").textContent`, "2024-02-29 20:30")

	const first = `((time) => [time.textContent.replace(/,| at/g, ""), time.title, time.closest("details").open])(document.querySelector("article time"))`
	b.await(first, "Feb 29 2024 20:30,2024-03-01 00:00 UTC,true")
	b.click("article time")
	b.await(first, "2024-03-01 00:00 UTC,2024-03-01 00:00 UTC,true")

	b.open("all/t2@example.org/#" + anchorOf("t2"))
	b.await(`document.body.innerText.split("Crawling glaze").length - 1 - document.querySelector("#reply").innerText.split("Crawling glaze").length + 1`, "2")
	b.press(input.Key('?'))
	b.await(`[...document.querySelectorAll("dialog kbd")].map((key) => key.textContent).join("")`, "jkhlnf/Esc?")
}

func TestAuthorHasOneBadge(t *testing.T) {
	var posts []post
	for i, name := range []string{"mira", "tobin", "ilse", "oren"} {
		posts = append(posts, post{id: name, from: name, hour: i, subject: "Cones of " + name, body: "For sale."})
	}
	b := newFixture(t, posts...).tab(testenv.Browser(t))
	const badge = `((e) => e.dataset.initial + e.style.getPropertyValue("--hue"))(document.querySelector(%q))`
	for _, p := range posts {
		b.open("kiln/")
		cell := fmt.Sprintf(`[data-initial]:has(> a[href*="/%s@"])`, p.id)
		want := b.MustEval("() => " + fmt.Sprintf(badge, cell)).Str()
		b.open("all/" + p.id + "@example.org/t/")
		b.await(fmt.Sprintf(badge, "article summary > b"), want)
	}
}
