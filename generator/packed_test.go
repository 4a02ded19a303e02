package generator_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/proto"

	"github.com/threadpress/threadpress/generator/internal/testenv"
)

// noise is an attachment's body that does not compress.
func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(size)}).Read(data)
	return data
}

func withBinary(p post, name, mediaType string, data []byte) post {
	return withAttachment(p, name, mediaType+"\nContent-Transfer-Encoding: base64", base64.StdEncoding.EncodeToString(data))
}

// packedPosts add attachments of each size, and a series that does not start its thread.
func packedPosts(t *testing.T) []post {
	var picture bytes.Buffer
	must(t, png.Encode(&picture, &image.Gray{Pix: noise(90 * 90), Stride: 90, Rect: image.Rect(0, 0, 90, 90)}))
	return append(kilnPosts(),
		withBinary(post{id: "pic", parent: "q", hour: 5, subject: "Re: Which cone?", body: "From the kiln:\nFrom here on, a photo."}, "glaze.png", "image/png", picture.Bytes()),
		withBinary(post{id: "big", parent: "q", hour: 790, subject: "Re: Which cone?", body: "The log."}, "log.bin", "application/octet-stream", noise(300<<10)),
		post{id: "fix", parent: "a2", hour: 6, subject: "[PATCH] glaze: cool down", body: rampPatch("7")},
	)
}

// keepSaved makes the page keep what it would save, as base64.
const keepSaved = `addEventListener("click", (event) => {
	const link = event.target;
	if (!link.href?.startsWith("blob:")) return;
	event.preventDefault();
}, true);
const create = URL.createObjectURL;
URL.createObjectURL = (blob) => {
	const reader = new FileReader();
	reader.onload = () => blob.type === "application/octet-stream" && (window.saved = reader.result.split(",")[1]);
	reader.readAsDataURL(blob);
	return create(blob);
};
HTMLAnchorElement.prototype.click = new Proxy(HTMLAnchorElement.prototype.click, {
	apply: (click, link) => link.href.startsWith("blob:") ? (window.savedAs = link.download) : click.call(link),
});`

func (b tab) saved(name string) string {
	b.t.Helper()
	b.await("[window.savedAs, typeof window.saved]", name+",string")
	data, err := base64.StdEncoding.DecodeString(b.MustEval("() => { const data = window.saved; window.saved = window.savedAs = undefined; return data }").Str())
	must(b.t, err)
	return unpacked(b.t, string(data))
}

func (b tab) click(selector string) {
	b.t.Helper()
	b.await(fmt.Sprintf("!!document.querySelector(%q)", selector), "true")
	b.MustEval("(selector) => document.querySelector(selector).click()", selector)
}

func TestPackedInBrowser(t *testing.T) {
	browser := testenv.Browser(t)
	posts := append(packedPosts(t), longThread(210)...)
	plain, f := newFixture(t, posts...), newFixture(t, posts...)
	plain.build()
	f.Layout = "packed"
	b := f.tab(browser)
	b.MustEvalOnNewDocument(keepSaved)

	t.Run("only a large attachment is a file", func(t *testing.T) {
		for path := range readTree(t, f.Output) {
			if strings.Contains(path, "@") && !strings.HasPrefix(path, "all/big@example.org/") {
				t.Errorf("%s is a file", path)
			}
		}
	})
	t.Run("an index leads to the usual URL, and Back returns", func(t *testing.T) {
		b.t = t
		b.open("kiln/")
		b.click(`a[href$="all/q@example.org/t/"]`)
		b.arrives("all/q@example.org/t/")
		b.await("document.title", "Which cone?")
		b.await(`document.querySelector(".at img").naturalWidth`, "90")
		b.MustEval("() => scrollTo(0, 400)")
		b.click(`.b a[href*="v1@example.org"]`)
		b.arrives("all/v1@example.org/t/#" + anchorOf("v1"))
		b.await("document.title + document.querySelector(':target').id", "[PATCH] ramp: slow down"+anchorOf("v1"))
		b.MustEval("() => history.back()")
		b.arrives("all/q@example.org/t/")
		b.await("document.title + scrollY", "Which cone?400")
		b.press('j')
		b.await(`document.querySelectorAll("article.on").length`, "1")
		b.MustEval("() => history.back()")
		b.arrives("kiln/")
	})
	t.Run("pages and anchors", func(t *testing.T) {
		b.t = t
		b.open("all/long200@example.org/")
		b.await(`Math.abs(document.querySelector(":target").getBoundingClientRect().top) < 20 && document.querySelector(":target").id`, anchorOf("long200"))
		b.open("all/long0@example.org/t/flat/2/")
		b.await(`location.pathname + !!document.querySelector(".thread.flat")`, "/some/where/all/long0@example.org/t/flat/2/true")
		b.open("all/q@example.org/t/#flat")
		b.await(`document.querySelector(".switch :checked").value`, "flat")
		b.open("all/v2@example.org/t/")
		b.click(`a[href$="changes/"]`)
		b.arrives("all/v2@example.org/changes/")
		b.await("document.title", "Changes from v1 to v2: ramp: slow down")
	})
	t.Run("downloads are those of the full layout", func(t *testing.T) {
		b.t = t
		for path, name := range map[string]string{
			"all/q@example.org/t.mbox.gz": "t.mbox.gz", "all/fix@example.org/t.mbox.gz": "t.mbox.gz", "all/pic@example.org/raw": "message.mbox",
			"all/v2@example.org/series.mbox.gz": "series.mbox.gz", "all/pic@example.org/1-glaze.png": "1-glaze.png",
			"all/kiln/pull/1%2B2%253@example.org/1-x_html.txt": "1-x_html.txt",
		} {
			b.open(path)
			if got := b.saved(name); got != plain.read(path) {
				t.Errorf("%s is\n%.2000s\nwant\n%.2000s", path, got, plain.read(path))
			}
			b.await(`document.querySelector("#status").textContent.includes("curl and b4 cannot")`, "true")
		}
		b.open("all/v2@example.org/t/")
		b.click(`a[href$="series.mbox.gz"]`)
		contains(t, "the series", b.saved("series.mbox.gz"), "Reviewed-by: Tobin")
		b.await(`document.querySelector(".cmd").textContent`, "gunzip < series.mbox.gz | git am --patch-format=mboxrd")
	})
	t.Run("an attachment is never shown as a page", func(t *testing.T) {
		b.t = t
		b.open("all/2024-04/packed/?all/kiln/pull/1%2B2%253@example.org/1-x_html.txt?t/")
		b.await(`location.pathname.endsWith("/packed/") && document.querySelector("#status").textContent.includes("does not hold")`, "true")
	})
	t.Run("a link outlives its month", func(t *testing.T) {
		b.t = t
		for _, month := range []string{"2024-03", "1999-01"} {
			b.open("all/" + month + "/packed/?all/v2@example.org/t/" + anchorOf("r2"))
			b.arrives("all/v2@example.org/t/#" + anchorOf("r2"))
		}
		b.open("all/2024-04/packed/?all%2Fv2%40example.org%2Ft%2F" + anchorOf("r2") + "=&from=elsewhere")
		b.arrives("all/v2@example.org/t/#" + anchorOf("r2"))
	})
	t.Run("without JavaScript", func(t *testing.T) {
		b.t = t
		must(t, proto.EmulationSetScriptExecutionDisabled{Value: true}.Call(b))
		b.open("all/2024-04/packed/?all/v2@example.org/t/")
		b.await(`document.body.innerText.includes("needs JavaScript") && document.querySelector("noscript a").href`, b.root+"kiln/2024-04/mail.mbox.gz")
		b.open("all/v2@example.org/")
		b.await(`document.body.innerText.includes("needs JavaScript") && document.querySelector("noscript a").pathname`, "/mirror/")
	})
}

// TestLinksInEveryLayout opens permalinks, search hits and old links under a
// sub-path. In auto, they lie on both sides of each boundary.
func TestLinksInEveryLayout(t *testing.T) {
	browser := testenv.Browser(t)
	for _, layout := range append([]string{"auto"}, layouts...) {
		t.Run(layout, func(t *testing.T) {
			f := oldServer(t)
			f.Lists[0].Sources = append(f.Lists[0].Sources, f.put("more.mbox", mboxOf(append(kilnPosts(), monthlyPosts(2, 8, 12)...)...)))
			if f.Layout = layout; layout == "auto" {
				f.shrinkTo("packed", "minimal", "full")
			}
			b := f.tab(browser)
			shows := func(id, text string) {
				t.Helper()
				b.await(fmt.Sprintf(`document.querySelector("article#%s").textContent.includes(%q) && getComputedStyle(document.querySelector(".top")).display`, anchorOf(id), text), "flex")
			}
			for _, id := range []string{"t2-0", "t6-0", "t9-0"} {
				b.open("all/" + id + "@example.org/")
				shows(id, "Firing "+id)
				b.open("search/?q=" + strings.ReplaceAll(id, "-", "x"))
				b.await(`document.querySelector(".snippet mark").textContent`, strings.ReplaceAll(id, "-", "x"))
				b.click(".hit a")
				shows(id, "Firing "+id)
			}
			// The newest thread names the oldest.
			b.click(`.b a[href*="t2-0@"]`)
			shows("t2-0", "Firing t2-0")
			for _, old := range []string{"pipermail/kiln/2024-March/000000.html", "hk/message/" + hyperKittyP1 + "/", "hk/thread/" + hyperKittyP1} {
				b.open(old)
				shows("p1", "The shelves ship")
			}
			for _, part := range []string{"-f1", "-L16"} {
				b.open("all/v1@example.org/#" + anchorOf("v1") + part)
				b.await(`location.hash + !!document.querySelector(".d:target, .here")`, "#"+anchorOf("v1")+part+"true")
			}
		})
	}
}

func TestLeftOutFilesAreExplained(t *testing.T) {
	f := newFixture(t, kilnPosts()...)
	f.Layout = "minimal"
	b := f.tab(testenv.Browser(t))
	for path, words := range map[string]string{
		"all/r2@example.org/raw": "no separate copy", "all/v2@example.org/t.atom": "no feed of this thread",
		"kiln/r2@example.org/t.atom": "no feed of this thread", "all/v2@example.org/series.mbox.gz": "no series.mbox.gz",
	} {
		b.open(path)
		b.await(fmt.Sprintf(`document.querySelector("#status").textContent.includes(%q) && document.querySelector("#status a").href`, words), b.root+"all/v2@example.org/t.mbox.gz")
	}
	f.Remove = []string{"a1@example.org"}
	f.build()
	for _, id := range []string{"a1", "gone"} {
		b.open("all/" + id + "@example.org/raw")
		b.await(`document.querySelector("#status").textContent`, "It was removed, or never reached the archive. Read its thread.")
	}
	f.Addresses = "hide"
	f.build()
	b.open("all/r2@example.org/raw")
	b.await(`document.querySelector("#status").textContent.includes("hides addresses")`, "true")
}

func TestReleasedNotFoundScriptStillForwards(t *testing.T) {
	f := newFixture(t, kilnPosts()...)
	f.put("static/404.js", releasedFile(t, "404.js.txt"))
	f.Layout, f.StaticDir = "minimal", f.dir+"/static"
	b := f.tab(testenv.Browser(t))
	b.open("all/a1@example.org/")
	b.arrives("all/q@example.org/t/#" + anchorOf("a1"))
}
