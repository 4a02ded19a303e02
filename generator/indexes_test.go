package generator_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/threadpress/threadpress/generator/internal/testenv"
)

// threadRowsOf returns the text of each thread's row on a page, with its data-last.
func threadRowsOf(f *fixture, page string) (rows []string) {
	f.t.Helper()
	for node := range parsePage(f.t, f.read(page)).Descendants() {
		if last := attribute(node, "data-last"); last != "" {
			var cells []string
			for cell := range node.ChildNodes() {
				cells = append(cells, textOf(cell))
			}
			rows = append(rows, strings.Join(append(cells, last), "|"))
		}
	}
	return rows
}

func secondsAt(hour int) string {
	return fmt.Sprint(time.Date(2024, 3, 1, hour, 0, 0, 0, time.UTC).Unix())
}

// talk has a thread that goes on into April, and one that is later in March.
func talk(t *testing.T) *fixture {
	posts := []post{
		{id: "cone", subject: "[kiln] Which cone?", body: "For porcelain, asks ann@example.org."},
		{id: "shelf", from: "ilse", hour: 30, subject: "[kiln] Shelves", body: "They ship on Monday."},
	}
	for i, from := range []string{"tobin", "mira", "wei", "ilse", "sam"} {
		posts = append(posts, post{id: from + "1", parent: "cone", from: from, hour: 1 + i + i/4*800, subject: "Re: [kiln] Which cone?", body: "Ten."})
	}
	return newFixture(t, posts...)
}

func TestThreadRows(t *testing.T) {
	t.Parallel()
	f := talk(t)
	f.build()
	const cone = "Which cone? For porcelain, asks ann@example.org.|Mira · Tobin · Wei +2|5|"
	shelves := "Shelves They ship on Monday.|Ilse|0|2024-03-02 06:00|" + secondsAt(30)
	sameRows(t, "the newest threads", threadRowsOf(f, "kiln/"), cone+"2024-04-03 13:00|"+secondsAt(805), shelves)
	sameRows(t, "the threads of March", threadRowsOf(f, "kiln/2024-03/"), shelves, cone+"2024-03-01 04:00|"+secondsAt(805))

	f.Addresses = "hide"
	f.build()
	contains(t, "the hidden row", threadRowsOf(f, "")[0], "For porcelain, asks <hidden>.")
}

// server is a site with so many lists. Each has one thread, later than the list before, and every third is closed.
func server(t *testing.T, lists int) *fixture {
	f, config := newFixture(t), "search = false\n"
	for i := range lists {
		name := fmt.Sprint("list", i)
		f.put(name+".mbox", mboxOf(post{id: name, hour: i, subject: "News of " + name, body: "Words of " + name + "."}))
		config += fmt.Sprintf("[[list]]\nname = '%s'\nsources = ['%[1]s.mbox']\nclosed = %t\n", name, i%3 == 0)
	}
	f.configure(config)
	return f
}

func TestFrontPage(t *testing.T) {
	t.Parallel()
	one := server(t, 1)
	one.build()
	contains(t, "the front page of one list", one.read(""), "This list is closed.", "Words of list0.")

	few := server(t, 3)
	few.build()
	cards := textsOf(t, few.read(""), "card")
	if len(cards) != 3 || strings.Contains(cards[0]+cards[1], "closed") {
		t.Fatalf("the cards are %q", cards)
	}
	contains(t, "the first open list", cards[0], "list1", "1 message", "March 2024", "News of list1", "Words of list1.", "Mira")
	contains(t, "the closed list", cards[2], "list0", "closed")

	many := server(t, 20)
	many.build()
	if cards = textsOf(t, many.read(""), "card"); len(cards) != 6 || !strings.HasPrefix(cards[0], "list19") || !strings.HasPrefix(cards[1], "list17") {
		t.Errorf("the cards are %q; want the six open lists with the latest mail", cards)
	}
	table := textsOf(t, many.read(""), "rows every-list")[0]
	if strings.Count(table, "News of") != 20 || strings.Count(table, "closed") != 7 {
		t.Errorf("the table should have every list, its newest thread, and seven closed: %s", table)
	}
}

// shownTexts is an expression for the text of each visible element that a selector matches.
func shownTexts(selector string) string {
	return fmt.Sprintf(`[...document.querySelectorAll(%q)].filter((e) => e.checkVisibility()).map((e) => e.textContent)`, selector)
}

func TestIndexesInBrowser(t *testing.T) {
	browser := testenv.Browser(t)
	t.Run("on a phone", func(t *testing.T) {
		f := talk(t)
		long := post{id: "long", from: strings.Repeat("name", 30), subject: strings.Repeat("subject", 30), body: strings.Repeat("word", 60)}
		f.Sources = append(f.Sources, "patches="+f.put("patches.mbox", mboxOf(kilnPosts()[4:8]...)), "long="+f.put("long.mbox", mboxOf(long)))
		b := f.tab(browser)
		b.MustSetViewport(360, 700, 1, true)
		person, _ := follow(f, "kiln/people/", "Mira")
		for _, page := range []string{"", "all/", "long/", "patches/", "kiln/2024-03/", "all/people/", "all/stats/", person} {
			b.open(page)
			b.await("document.documentElement.scrollWidth", "360")
		}
		for _, page := range []string{"patches/", "kiln/"} {
			b.open(page)
			b.await(`document.querySelector(".words").offsetWidth > 250`, "true")
		}
	})
	t.Run("from the front page to a thread and a month", func(t *testing.T) {
		f := talk(t)
		f.configure("[[list]]\nname = 'old'\nclosed = true\nsources = ['old.mbox']\n[[list]]\nname = 'kiln'\nsources = ['kiln.mbox']")
		f.put("old.mbox", mboxOf(post{id: "bye", subject: "Goodbye"}))
		b := f.tab(browser)
		b.open("")
		b.await(shownTexts(".card h2"), "kiln,old closed")
		b.await(`[...document.querySelectorAll(".card .spark path")].map((bars) => bars.getBBox().height)`, "20,20")
		b.await(shownTexts(".card:first-child .words"), "For porcelain, asks ann@example.org.,They ship on Monday.")
		b.MustElementR(".card a", "Shelves").MustClick()
		b.arrives("all/shelf@example.org/t/")

		b.open("kiln/")
		b.await(shownTexts(".who"), "Mira · Tobin · Wei +2,Ilse")
		b.MustElement(".chart a").MustClick()
		b.arrives("kiln/2024-03/")
		b.await(`[...document.querySelectorAll("[data-last] time")].map((time) => new Date(time.dateTime).toISOString())`, "2024-03-02T06:00:00.000Z,2024-03-01T04:00:00.000Z")
	})
	for _, layout := range []string{"full", "packed"} {
		t.Run("from a message to its author's mail, in "+layout, func(t *testing.T) {
			f := potters(t)
			f.Layout, f.Search, f.Mailmap = layout, new(false), f.put("mailmap", pottersMailmap)
			b := f.tab(browser)
			b.open("all/p4@example.org/t/")
			b.MustElementR("article a", "^profile$").MustClick()
			b.await(shownTexts(".profiles h1"), "Mira Okonedo")
			b.MustElementR(".posts a", "^Which cone").MustClick()
			b.await(`document.querySelector("main").textContent.includes("For porcelain.")`, "true")
		})
	}
	t.Run("people and statistics", func(t *testing.T) {
		b := potters(t).tab(browser)
		b.open("kiln/")
		b.MustElementR(".tabs a", "Statistics").MustClick()
		b.arrives("kiln/stats/")
		b.await(`[...document.querySelectorAll(".charts svg[aria-label^=Threads] rect")].map((bar) => bar.getBBox().height)`, "53,106")
		b.MustElementR(".tabs a", "People").MustClick()
		b.arrives("kiln/people/")
		b.await(shownTexts(".people tbody tr:first-child td"), "Tobin Ash,2,0,0,1,2024–2025")
		b.MustSetViewport(360, 700, 1, true)
		b.await(shownTexts(".people tbody tr:first-child td"), "Tobin Ash,2,1,2024–2025")
	})
	t.Run("a page that people share", func(t *testing.T) {
		var posts []post
		for i := range 40 {
			posts = append(posts, post{id: fmt.Sprint("n", i), from: fmt.Sprint("potter", i), hour: i, subject: "Note"})
		}
		f := newFixture(t, posts...)
		f.Layout = "minimal"
		b := f.tab(browser)
		for i := range 4 {
			page, anchor := follow(f, "kiln/people/", fmt.Sprint("Potter", i))
			b.open(page + "#" + anchor)
			b.await(shownTexts("h1"), fmt.Sprint("Potter", i))
		}
	})
}
