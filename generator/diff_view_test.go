package generator_test

import (
	"fmt"
	"math"
	"net/url"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/proto"

	"github.com/threadpress/threadpress/generator/internal/testenv"
)

// The mail is invented. A comment stands within the hunk of v1.
func TestDiffsInBrowser(t *testing.T) {
	b := newFixture(t, kilnPosts()...).tab(testenv.Browser(t))
	for name, test := range map[string]func(tab){
		"numbers and copying": testNumbersAndCopying, "side by side": testSideBySide, "comments": testSelectingComments,
		"turning a phone": testTurning, "changes": testChangesPage,
	} {
		t.Run(name, func(t *testing.T) {
			b.t = t
			b.MustSetViewport(1280, 700, 1, false)
			b.open("help/")
			b.MustEval(`() => localStorage.clear()`)
			test(b)
		})
	}
}

const patchPage = "all/v1@example.org/"

// pointAt scrolls to the first visible element of a selector, and returns a point near its start.
func (b tab) pointAt(selector string) (x, y float64) {
	b.await(fmt.Sprintf("[...document.querySelectorAll(%q)].some((e) => e.checkVisibility())", selector), "true")
	box := b.MustEval(`(selector) => {
		const element = [...document.querySelectorAll(selector)].find((e) => e.checkVisibility())
		element.scrollIntoView({ block: "center" })
		return element.getBoundingClientRect().toJSON()
	}`, selector)
	return math.Round(box.Get("x").Num()) + 9, math.Round(box.Get("y").Num()) + 8
}

func (b tab) clickOn(selector string) {
	b.Mouse.MustMoveTo(b.pointAt(selector)).MustClick(proto.InputMouseButtonLeft)
}

// drag selects from the start of one element to well into another.
func (b tab) drag(from, to string) {
	x, y := b.pointAt(from)
	below := b.MustEval(`(to) => document.querySelector(to).getBoundingClientRect().top`, to).Num() + 8
	b.Mouse.MustMoveTo(x, y).MustDown(proto.InputMouseButtonLeft).MustMoveTo(x+100, y).MustMoveTo(x+200, below).MustMoveTo(x+350, below).MustUp(proto.InputMouseButtonLeft)
}

func testNumbersAndCopying(b tab) {
	b.open("all/q@example.org/t/")
	b.await(`performance.getEntriesByType("resource").some((e) => e.name.includes("/diff/"))`, "false")

	b.open(patchPage)
	b.await(`[...document.querySelectorAll(".d")].map((d) => d.dataset.numbers?.replaceAll(" ", "").trim().replaceAll("\n", " ")).join("|")`, "11 22 3 3|44 55")
	b.MustEval(`() => { navigator.clipboard.writeText = async (text) => { window.copied = text } }`)
	b.clickOn(".copy-hunk")
	text := rampPatch("50")
	b.await("window.copied", text[strings.Index(text, "@@"):strings.LastIndex(text, "-- \n")])

	b.clickOn(".fh a")
	b.arrives("search/?q=" + url.QueryEscape("dfn:ramp.c"))
	b.await(`document.querySelector("#search-status").textContent`, "2 messages")
}

func testSideBySide(b tab) {
	b.open(patchPage)
	b.clickOn(".switch-sides")
	b.await(`[".is-removed", ".is-added"].map((side) => document.querySelector(side)).map((cell) => cell.dataset.number + cell.textContent + cell.querySelector("mark").textContent).join("|")`,
		"3-\treturn scaled(60, load);\n60|3+\treturn scaled(50, load);\n50")
	b.await(`document.querySelector(".is-removed").offsetTop === document.querySelector(".is-added").offsetTop`, "true")
	b.drag(".sides .old", ".is-removed")
	b.await(`[getSelection().toString().includes("60"), getSelection().toString().split("ramp_rate").length]`, "true,2")

	// A line has one link in both views, and the choice of view is kept.
	b.MustEval(`() => getSelection().empty()`)
	b.clickOn(".is-added")
	line := patchPage + "#" + anchorOf("v1") + "-L16"
	b.arrives(line)
	b.open(line)
	b.await(`document.querySelector(".is-added.linked")?.checkVisibility()`, "true")
	b.MustSetViewport(360, 700, 1, false)
	b.await(`[".sides", ".here"].map((part) => document.querySelector(part).checkVisibility())`, "false,true")
	b.MustSetViewport(1280, 700, 1, false)
	b.clickOn(".switch-sides")
	const shown = `document.querySelector(".switch-sides").ariaPressed + document.querySelectorAll(".sides").length`
	b.await(shown, "false0")
	b.reload()
	b.await(shown, "false0")
}

func testSelectingComments(b tab) {
	b.open(patchPage)
	b.pointAt(".copy-hunk")
	b.drag(".c > div", ".c > div")
	b.await(`getSelection().toString().includes("not lower still?")`, "true")
	b.drag("del", ".c + .d")
	b.await(`["50", "lower"].map((word) => getSelection().toString().includes(word))`, "true,false")
}

const markIsOnAddedLine = `Math.abs(document.querySelector(".here").getBoundingClientRect().top - [...document.querySelectorAll("ins")].at(-1).getBoundingClientRect().top) < 2`

func testTurning(b tab) {
	b.MustSetViewport(360, 780, 1, true)
	b.open(patchPage + "#" + anchorOf("v1") + "-L16")
	b.pointAt(".copy-hunk")
	b.await(markIsOnAddedLine, "true")
	b.MustSetViewport(780, 360, 1, true)
	b.await(`innerWidth + " " + (`+markIsOnAddedLine+`)`, "780 true")
}

func testChangesPage(b tab) {
	b.open("all/v2@example.org/changes/")
	b.await(shownIn("ins b:not([class]), ins var"), "return|45")
	b.clickOn(".d:last-child ins")
	b.await(`/^#p0-L\d+$/.test(location.hash)`, "true")
	b.open(strings.TrimPrefix(b.MustInfo().URL, b.root))
	b.await(markIsOnAddedLine, "true")
}
