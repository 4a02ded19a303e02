package generator_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/testenv"
)

// A tab is a browser's view of a site under a sub-path.
type tab struct {
	*rod.Page
	t    *testing.T
	root string
}

func (f *fixture) tab(browser *rod.Browser) tab {
	f.build()
	page := browser.MustPage().MustSetViewport(1280, 700, 1, false)
	f.t.Cleanup(func() { _ = page.Close() })
	return tab{page, f.t, testenv.Serve(f.t, f.Output, "/some/where")}
}

func (b tab) open(path string) {
	b.MustNavigate("about:blank").MustWaitLoad()
	b.MustNavigate(b.root + path)
	b.await("location.protocol + document.readyState", "http:complete")
}

// await waits for a JavaScript expression to have a value. The page may be changing meanwhile.
func (b tab) await(expression, want string) {
	b.t.Helper()
	var got string
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if result, err := b.Eval("() => String(" + expression + ")"); err == nil {
			if got = result.Value.Str(); got == want {
				return
			}
		}
	}
	b.t.Fatalf("%s is %q, want %q", expression, got, want)
}

func (b tab) arrives(path string) {
	b.t.Helper()
	b.await(`location.href + " " + document.readyState`, b.root+path+" complete")
}

func (b tab) press(key input.Key) { must(b.t, b.Keyboard.Type(key)) }

const shownOrder = `[...document.querySelectorAll("article")].sort((a, b) => a.offsetTop - b.offsetTop).map((a) => a.querySelector("b").textContent)`

func TestInBrowser(t *testing.T) {
	browser := testenv.Browser(t)
	t.Run("keys", func(t *testing.T) { testKeys(newFixture(t, kilnPosts()...).tab(browser)) })
	t.Run("flat and nested", func(t *testing.T) { testSwitch(newFixture(t, kilnPosts()...).tab(browser)) })
	t.Run("patch", func(t *testing.T) { testPatch(newFixture(t, kilnPosts()...).tab(browser)) })
	for _, layout := range layouts {
		t.Run("forwarding in "+layout, func(t *testing.T) {
			f := newFixture(t, append(kilnPosts(), longThread(210)...)...)
			f.Layout = layout
			testForwarding(f.tab(browser), layout)
		})
	}
	t.Run("hidden IDs", func(t *testing.T) {
		f := newFixture(t, kilnPosts()...)
		f.Addresses = "hide-ids"
		b := f.tab(browser)
		b.open("all/a1@example.org/")
		b.arrives(route.HashedFolder(route.Hash("a1@example.org")))
	})
	t.Run("old links in minimal", func(t *testing.T) {
		f := oldServer(t)
		f.Layout = "minimal"
		b := f.tab(browser)
		for _, old := range []string{"pipermail/kiln/2024-March/000000.html", "hk/message/" + hyperKittyP1 + "/", "hk/thread/" + hyperKittyP1} {
			b.open(old)
			b.arrives("all/p1@example.org/t/#" + anchorOf("p1"))
		}
	})
}

func testKeys(b tab) {
	b.open("kiln/2024-03/")
	b.press('j')
	b.press('j')
	b.press('l')
	b.arrives("all/q@example.org/t/")
	for _, key := range "jjjk" {
		b.press(input.Key(key))
	}
	b.arrives("all/q@example.org/t/#" + anchorOf("a1"))
	b.press('l')
	b.arrives("all/a1@example.org/")
	b.press('j')
	b.arrives("all/a3@example.org/")
	b.press('k')
	b.arrives("all/a1@example.org/")

	const state = `[!!document.querySelector("dialog[open]"), document.querySelector(".ov ol").checkVisibility()]`
	b.press('?')
	b.await(state, "true,true")
	b.press(input.Escape)
	b.await(state, "false,true")
	b.press(input.Escape)
	b.await(state, "false,false")
	b.press('/')
	b.press('h')
	b.await("document.activeElement.value", "h")
	b.press(input.Escape)
	b.press('h')
	b.arrives("all/q@example.org/t/#" + anchorOf("a1"))
	b.press('h')
	b.arrives("kiln/2024-03/")
}

func testSwitch(b tab) {
	const nested, flat = "Mira,Tobin,Mira,Ilse", "Mira,Tobin,Ilse,Mira"
	click := func(value string) {
		box := b.MustEval(`(value) => document.querySelector("[value=" + value + "]").getBoundingClientRect().toJSON()`, value)
		b.Mouse.MustMoveTo(box.Get("x").Num()+5, box.Get("y").Num()+5).MustClick(proto.InputMouseButtonLeft)
	}
	for _, disabled := range []bool{false, true} {
		must(b.t, proto.EmulationSetScriptExecutionDisabled{Value: disabled}.Call(b))
		b.open("all/q@example.org/t/")
		b.await(shownOrder, nested)
		click("flat")
		b.await(shownOrder, flat)
		b.open("all/q@example.org/t/#flat")
		b.await(shownOrder, flat)
		click("nested")
		b.await(shownOrder, nested)
	}
}

func testPatch(b tab) {
	b.open("all/v1@example.org/")
	b.await(`(getSelection().selectAllChildren(document.querySelector(".b")), getSelection().toString().trimEnd())`, rampPatch("50"))
	b.MustEval(`() => getSelection().empty()`)
	b.MustElement("ins").MustClick()
	line := "all/v1@example.org/#" + anchorOf("v1") + "-L16"
	b.arrives(line)
	b.open(line)
	const top = `document.querySelector("%s").getBoundingClientRect().top`
	b.await(fmt.Sprintf("Math.abs("+top+" - "+top+") < 3", ".here", "ins"), "true")

	b.await(`document.querySelector(".cmd").textContent.split(" ")[2]`, "'"+b.root+"all/v1@example.org/series.mbox.gz'")
	b.MustEval(`() => { navigator.clipboard.writeText = async (text) => { window.copied = text } }`)
	b.MustElement("#reply .copy").MustClick()
	b.await(`window.copied?.split("\n")[1]`, `    --in-reply-to=v1@example.org \`)

	b.MustSetViewport(360, 700, 1, true)
	for _, page := range []string{"", "all/v1@example.org/", "all/v1@example.org/t/", "all/v2@example.org/changes/", "kiln/series/", "help/", "mirror/"} {
		b.open(page)
		b.await("document.documentElement.scrollWidth", "360")
	}
}

func testForwarding(b tab, layout string) {
	const slashed, odd = "kiln/pull/1+2%3@example.org", "odd#id?@example.org"
	inThread := func(top, id string) string { return "all/" + top + "@example.org/t/#" + anchorOf(id) }
	page := func(permalink, top, id string) string {
		if layout == "full" {
			return permalink
		}
		return inThread(top, id)
	}
	a1 := page("all/a1@example.org/", "q", "a1")
	for from, to := range map[string]string{
		"all/a1@example.org/":                      a1,
		"kiln/a1@example.org/":                     a1,
		"r/a1@example.org":                         a1,
		"r/%3Ca1%40example.org%3E":                 a1,
		"all/a1@example.org/t/":                    inThread("q", "a1"),
		"kiln/a1@example.org/T/#u":                 "all/q@example.org/t/?flat#" + anchorOf("a1"),
		"all/odd%23id%3F@example.org/":             page(route.HashedFolder(route.Hash(odd)), "gone", odd),
		route.HashedFolder(route.Hash(odd)):        page(route.HashedFolder(route.Hash(odd)), "gone", odd),
		"all/kiln%2Fpull%2F1%2B2%253@example.org/": page("all/kiln/pull/1%2B2%253@example.org/", "gone", slashed),
	} {
		b.open(from)
		b.arrives(to)
		b.await(`getComputedStyle(document.querySelector(".top")).display`, "flex")
	}
	// An anchor works from any page of a long thread.
	b.open("all/long0@example.org/t/2/#" + anchorOf("long0"))
	b.arrives(inThread("long0", "long0"))
	b.open("all/nobody@example.org/")
	b.await(`document.querySelector("#status").textContent + document.querySelector("a").href`, "This archive does not hold the message <nobody@example.org>."+b.root)
}

// eachKindOfPage builds a site, and returns it with one page of each kind.
func eachKindOfPage(t *testing.T) (*fixture, []string) {
	t.Helper()
	f := newFixture(t, append(kilnPosts(), longThread(201)...)...)
	f.Sources = []string{"kiln=" + f.Sources[0], "sample=../content/kiln-dev.mbox"}
	f.ContentDir, f.Remove = "../content", []string{"a2@example.org"}
	const series = "all/20260901201400.4127-1-wei@example.org/"
	return f, []string{
		"", "all/", "kiln/people/", "all/stats/", "all/people/by/" + anchorOf("q")[2:] + "/", "all/people/by/" + anchorOf("q")[2:] + "/1/",
		"sample/", "sample/2026-09/", "sample/series/", "sample/series/open/", "kiln/series/open/", "about/", "help/", "mirror/", "search/", "404.html",
		"all/a1@example.org/", "all/q@example.org/", "all/q@example.org/t/", "all/a2@example.org/", "all/gone@example.org/", "all/gone@example.org/t/",
		"all/202608241926.ingrid@example.org/", "all/20260901201400.4127-2-wei@example.org/", series, series + "t/",
		"all/20260907201400.4127-1-wei@example.org/changes/", "all/long9@example.org/", "all/long0@example.org/t/flat/2/",
	}
}

func TestAccessibility(t *testing.T) {
	axe, err := os.ReadFile(testenv.NodeModule(t, "axe-core/axe.min.js"))
	must(t, err)
	f, pages := eachKindOfPage(t)
	b := f.tab(testenv.Browser(t))
	for _, page := range pages {
		b.open(page)
		_, err := proto.RuntimeEvaluate{Expression: string(axe)}.Call(b)
		must(t, err)
		b.MustEval(`() => document.querySelectorAll("details").forEach((fold) => { fold.open = true })`)
		for scheme, width := range map[string]int{"light": 1280, "dark": 360} {
			b.MustSetViewport(width, 700, 1, false)
			must(t, proto.EmulationSetEmulatedMedia{Features: []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: scheme}}}.Call(b))
			found := b.MustEval(`async () => (await axe.run({ preload: false })).violations.map((v) => v.id + ": " + v.nodes[0].html + " " + v.nodes[0].failureSummary).join("\n")`).Str()
			if found != "" {
				t.Errorf("%s, %s: %s", page, scheme, found)
			}
		}
	}
}

func TestValidHTML(t *testing.T) {
	t.Parallel()
	validator := testenv.NodeModule(t, ".bin/html-validate")
	f, pages := eachKindOfPage(t)
	f.build()
	arguments := []string{"--config", f.put("rules.json", `{"root": true, "extends": ["html-validate:standard"]}`), "--formatter", "text"}
	for _, page := range pages {
		if !strings.HasSuffix(page, ".html") {
			page += "index.html"
		}
		arguments = append(arguments, filepath.Join(f.Output, page))
	}
	f.Output, f.Layout = t.TempDir(), "compact"
	f.build()
	arguments = append(arguments, filepath.Join(f.Output, "all/kiln/pull/1+2%3@example.org/index.html"))
	if out, err := exec.CommandContext(t.Context(), validator, arguments...).CombinedOutput(); err != nil {
		t.Errorf("%v:\n%.4000s", err, out)
	}
}
