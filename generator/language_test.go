package generator_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/threadpress/threadpress/generator/internal/testenv"
)

// shownWords gathers a page's text and labels, folded or not, but for mail's own text and what is typed.
const shownWords = `() => {
	const page = document.documentElement.cloneNode(true);
	const labels = ["title", "aria-label", "placeholder", "alt", "data-label"]
		.flatMap((name) => [...page.querySelectorAll("[" + name + "]")].map((element) => element.getAttribute(name)));
	page.querySelectorAll("script, style, noscript, pre, code, kbd, .b, .words, .snippet, .date").forEach((element) => element.remove());
	const texts = document.createTreeWalker(page, NodeFilter.SHOW_TEXT);
	while (texts.nextNode()) labels.push(texts.currentNode.data);
	return labels.join("\n");
}`

// japanesePosts have Latin letters only in addresses, a URL and a patch.
func japanesePosts() []post {
	posts := []post{
		{id: "q", subject: "窯の温度", body: "何度ですか。"},
		{id: "a1", parent: "q", from: "tobin", hour: 1, subject: "Re: 窯の温度", body: strings.Repeat("> 何度ですか。\n", 30) + "\nこちらです。\n\nhttps://example.org/v1@example.org"},
		{id: "a2", parent: "gone", hour: 2, subject: "Re: 釉薬", body: "どうも。"},
		{id: "v1", hour: 10, subject: "[PATCH] 昇温を遅くする", body: rampPatch("50")},
		{id: "v2", hour: 800, subject: "[PATCH v2] 昇温を遅くする", body: rampPatch("45")},
		{id: "r2", parent: "v2", from: "tobin", hour: 801, subject: "Re: [PATCH v2] 昇温を遅くする", body: "Reviewed-by: Tobin <tobin@example.org>"},
	}
	for i := range posts {
		posts[i].header = "Content-Type: text/plain; charset=utf-8\n"
	}
	return posts
}

func TestJapaneseSiteShowsNoEnglish(t *testing.T) {
	f := newFixture(t, japanesePosts()...)
	f.Language = "ja"
	f.Sources = []string{"kiln=" + f.Sources[0], "glaze=" + f.put("glaze.mbox", mboxOf(post{id: "g", subject: "釉薬"}))}
	b := f.tab(testenv.Browser(t))

	// These come from the mail or the query, or are names in any language.
	names := strings.Fields(`Mira Tobin kiln glaze Re PATCH crack Reviewed-by Acked-by Tested-by Nack
		Message-ID In-Reply-To From To Cc Threadpress Atom CSV UTC MB ID mail mbox gz series mailto git send-email blob
		lore public-inbox hangs`)
	address, word := regexp.MustCompile(`[!-~]*example\.org[!-~]*`), regexp.MustCompile(`[A-Za-z][A-Za-z-]*[A-Za-z]`)
	check := func(page string) {
		t.Helper()
		text := b.MustEval(shownWords).Str()
		contains(t, page, text, "ヘルプ")
		english := slices.DeleteFunc(word.FindAllString(address.ReplaceAllString(text, ""), -1), func(w string) bool { return slices.Contains(names, w) })
		if len(english) > 0 {
			t.Errorf("%q shows %q", page, english)
		}
	}
	for _, page := range []string{
		"", "kiln/", "kiln/2024-03/", "all/q@example.org/t/", "all/a1@example.org/", "all/gone@example.org/t/",
		"kiln/series/", "kiln/series/open/", "all/v1@example.org/", "all/v2@example.org/t/", "all/v2@example.org/changes/",
		"kiln/stats/", "kiln/people/",
	} {
		b.open(page)
		check(page)
	}
	b.open(strings.TrimPrefix(b.MustElement(".people td a").MustProperty("href").Str(), b.root))
	b.press('?')
	b.await(`document.querySelector("dialog[open] h2")?.textContent`, "キー操作")
	check("a person's page, with the keys")

	b.open("search/?q=crack")
	b.await(`document.querySelector("#search-status").textContent`, "2件のメッセージ")
	b.await(`document.querySelectorAll(".snippet mark").length`, "2")
	check("search/")
	contains(t, "a link to a mail", f.read("all/a1@example.org/"), `aria-label="このアーカイブ内"`)
}
