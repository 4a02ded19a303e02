package generator_test

import (
	"fmt"
	"net/url"
	"testing"

	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/testenv"
)

func (b tab) searchFor(query string) { b.open("search/?q=" + url.QueryEscape(query)) }

// shownIn is an expression for the texts of a selector's elements.
func shownIn(selector string) string {
	return fmt.Sprintf(`[...document.querySelectorAll(%q)].map((e) => e.textContent).join("|")`, selector)
}

// The mail is invented.
func TestSearchGroupsHitsByThread(t *testing.T) {
	posts := []post{{id: "old", subject: "Glaze", body: "A flue."}, {id: "top", hour: 1, subject: "Flue", body: "A flue."}}
	for i := range 40 {
		posts = append(posts, post{id: fmt.Sprint("r", i), parent: "top", from: "tobin", hour: 2 + i, subject: "Re: Flue", body: "The flue."})
	}
	b := newFixture(t, posts...).tab(testenv.Browser(t))
	b.searchFor("flue")
	// One long thread does not crowd out the next.
	b.await(shownIn(".group .hit:first-child .subject, .rest"), "Re: Flue|38 more in this thread|Glaze")
	b.await(shownIn(".hit + .hit a"), "Tobin|Tobin")
	b.MustElement(".rest").MustClick()
	const hits = `document.querySelectorAll(".hit").length`
	b.await(hits, "42")
	b.MustElementR(".hit a", "Mira").MustClick()
	b.showsMessage("top")
	b.MustEval(`() => history.back()`)
	b.await(hits, "42")
	b.MustReload()
	b.await(hits, "42")
}

func TestHitsShowWhatTheAuthorWrote(t *testing.T) {
	b := newFixture(t, append(glazePosts(), post{id: "s1", hour: 5, subject: "[K-es] Cones", body: "For sale.\n\n-- \nHillside Pottery\n"})...).tab(testenv.Browser(t))
	for query, want := range map[string]string{"sale": "Cones|For sale.", "sale hillside": "Cones|For sale. -- Hillside Pottery"} {
		b.searchFor(query)
		b.await(shownIn(".hit .subject, .snippet"), want)
	}
}

func TestSearchOfQuotesAndDiffs(t *testing.T) {
	f := newFixture(t,
		post{id: "v1", subject: "[PATCH] ramp: slow down", body: rampPatch("50")},
		post{id: "r1", parent: "v1", from: "tobin", hour: 1, subject: "Re: [PATCH] ramp: slow down", body: "> Thick pieces\n> crack.\n\nSo they do, and porcelain is the worst of all the clays."},
		post{id: "r2", parent: "r1", from: "ilse", hour: 2, subject: "RE: [PATCH] ramp: slow down", body: "See my answer below.\n\n" +
			"From: Tobin <tobin@example.org>\nSent: Friday, March 1, 2024 1:00 AM\nTo: kiln\nSubject: Re: [PATCH] ramp: slow down\n\n" +
			"So they do, and porcelain is the worst of all the clays.\n\nIlse: stoneware too.\n"})
	f.SearchQuotes = true
	b := f.tab(testenv.Browser(t))
	for query, want := range map[string]string{
		"crack": "Mira|crack", `q:"pieces crack"`: "Tobin|pieces crack", "dfctx:degrees": "Mira|degrees",
		"porcelain": "Tobin|porcelain", "q:porcelain": "Ilse|porcelain", "stoneware": "Ilse|stoneware",
		"dfpre:447cd64": "Mira|447cd64", "dfpost:45ce688f00d": "Mira|45ce688", "dfblob:45ce": "Mira|45ce688",
	} {
		b.searchFor(query)
		b.await(shownIn(".hit .author, .snippet mark"), want)
	}
}

func TestPastedLinksInTheirSurroundings(t *testing.T) {
	b := movedServer(t, "").tab(testenv.Browser(t))
	const lore, pipermail = "https://lore.kernel.org/r/a2@example.org", "https://old.example.org/pipermail/kiln/2024-March/000000.html"
	hashed := route.HashedFolder(route.Hash("a2@example.org"))
	for id, forms := range map[string][]string{
		"a2": {
			lore + ".", "(" + lore + ")", "<" + lore + "/>,", "[" + lore + "/T/#u]", "Link: " + lore + " [1]", "[1]: " + lore, "> Closes: " + lore + " # v2",
			"[the answer](" + lore + ").", "patch.msgid.link/a2@example.org", "Link: https://patch.msgid.link/a2@example.org",
			"<a2@example.org>.", "a2%40example.org", "id:a2@example.org", "all/a2@example.org/",
			hashed, b.root + hashed + "t/", "t/#" + anchorOf("a2"), "all/q@example.org/t/#" + anchorOf("a2") + ".",
			"https://marc.example.org/?i=a2@example.org", "https://example.org/search?l=mid&q=a2%40example.org",
			"https://example.org/message-id/flat/q%40example.org#a2@example.org", "https://example.org/d/msgid/kiln/a2%40example.org?utm_source=footer",
			"old.example.org/" + oldHyperKitty + "message/" + hyperKittyName("a2") + "/).",
		},
		"p1": {
			pipermail + ".", "pipermail/kiln/2024-March/000000.html", "https://web.example.org/web/2025/" + pipermail,
			"https://safe.example.org/?url=" + url.QueryEscape(pipermail) + "&data=mira%40example.org",
		},
		"kiln/pull/1+2%3@example.org": {"(kiln/pull/1+2%3@example.org)", "patch.msgid.link/kiln/pull/1+2%253@example.org."},
	} {
		for _, pasted := range forms {
			t.Log(pasted)
			b.searchFor(pasted)
			b.showsMessage(id)
		}
	}
}
