package generator_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/proto"

	"github.com/threadpress/threadpress/generator/internal/testenv"
)

const (
	wrappedQuestion = "The top shelf of my kiln sags a little more with each firing, and the\npots that stand on it have begun to lean towards the middle. I wonder\nwhether a thicker one would last."
	coneTable       = "cone    degrees    hours    atmosphere    result of the last three firings\n6       1222       8        oxidising     good\n10      1285       11       reducing      sagged"
	talkFooter      = "\n_______________________________________________\nKiln mailing list\nTo unsubscribe, ask."
	outlookHeader   = "From: Mira <mira@example.org>\nSent: Friday, March 1, 2024 1:00 AM\nTo: kiln\nSubject: Shelves\n\n"
)

// talkPosts are an invented conversation, in the ways that mailers write one.
func talkPosts(t *testing.T) []post {
	t.Helper()
	var picture bytes.Buffer
	must(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 900, 30))))
	const attribution = "On Fri, 1 Mar 2024 at 01:00, Mira <mira@example.org> wrote:\n"
	question := wrappedQuestion + "\n\n\n\n\n\n" + coneTable + "\n\nWhat would you do?" + talkFooter
	return []post{
		{id: "q", subject: "Shelves", body: question},
		{id: "top", parent: "q", from: "tobin", hour: 1, subject: "Re: Shelves", body: "Turn it over.\n\n" + attribution + quoted(question) + talkFooter},
		{id: "outlook", parent: "q", from: "ilse", hour: 2, subject: "RE: Shelves", body: "Add a prop.\n\n" + outlookHeader + question + talkFooter},
		{id: "typed", parent: "q", from: "wei", hour: 3, subject: "RE: Shelves", body: "Some thoughts.\n\n" + outlookHeader + strings.Replace(question, "last.\n", "last.\nIt would.\n", 1)},
		{id: "forward", parent: "q", from: "ilse", hour: 4, subject: "RE: Shelves", body: "From the maker.\n\n" + strings.Replace(outlookHeader, "Shelves", "Prices", 1) + "Nitride shelves\ncost twice\nas much."},
		{id: "long", parent: "q", from: "tobin", hour: 5, subject: "Re: Shelves", body: attribution + "> Firstly, " + strings.Repeat("it sags and sags. ", 90) + "Lastly.\n\nSo it does."},
		{id: "signed", parent: "q", from: "wei", hour: 5, subject: "Re: Shelves", body: "Fire it cooler.\n\n" + attribution + quoted(question) + "\nWei Lin, potter"},
		{id: "below", parent: "q", from: "wei", hour: 5, subject: "Re: Shelves", body: quoted("What would you do?"+talkFooter) + "\nBuy another."},
		{id: "picture", parent: "q", hour: 6, subject: "Re: Shelves", header: "MIME-Version: 1.0\nContent-Type: multipart/related; boundary=cut\n",
			body: "--cut\n\nAbove.\n\n[cid:ii_7]\n\nBelow. [cid:lost]\n--cut\nContent-Type: image/png; name=sag.png\nContent-ID: <ii_7>\nContent-Transfer-Encoding: base64\n\n" +
				base64.StdEncoding.EncodeToString(picture.Bytes()) + "\n--cut\nContent-Type: text/plain\nContent-Disposition: attachment; filename=\"../test.grc\"\n\nrate: 6\n--cut--"},
	}
}

// inView is an expression for the words of a message that are not folded or hidden.
func inView(id string) string {
	return fmt.Sprintf(`document.querySelector("#%s .b").innerText.replace(/\s+/g, " ").trim()`, anchorOf(id))
}

func TestTextInBrowser(t *testing.T) {
	browser := testenv.Browser(t)
	const thread = "all/q@example.org/t/"
	b := newFixture(t, talkPosts(t)...).tab(browser)
	b.MustSetViewport(360, 700, 1, true)
	b.open(thread)

	// History and footers fold, and nothing new does.
	b.await(inView("top"), "Turn it over.")
	b.await(inView("outlook"), "Add a prop.")
	b.await(inView("q")+`.endsWith("What would you do?")`, "true")
	b.await(inView("signed"), "Fire it cooler. Wei Lin, potter")
	b.await(inView("below")+`.replace("> ", "")`, "What would you do? Buy another.")
	b.await(inView("typed")+`.includes("It would.")`, "true")
	b.await(inView("forward")+`.endsWith("Nitride shelves cost twice as much.")`, "true")
	b.await(`((box) => [box.offsetHeight < 140, box.firstChild.offsetHeight > 400, box.firstChild.getBoundingClientRect().bottom <= box.getBoundingClientRect().bottom + 1])(document.querySelector(".clipped"))`, "true,true,true")

	// Prose is proportional and runs on past its line ends, blank lines close up, and a table keeps its rows.
	b.await(`[".para", ".code"].map((s) => getComputedStyle(document.querySelector(s)).fontFamily.includes("monospace"))`, "false,true")
	b.await(`[...document.querySelector(".para").querySelectorAll("i")].some((wrap) => {
		const next = new Range()
		next.setStart(wrap.nextSibling, 0)
		next.setEnd(wrap.nextSibling, 1)
		return next.getBoundingClientRect().left > wrap.parentElement.getBoundingClientRect().left + 20
	})`, "true")
	b.await(`document.querySelector(".code").offsetTop - document.querySelector(".para").offsetTop - document.querySelector(".para").offsetHeight < 20`, "true")
	b.await(`((box) => [box.scrollWidth > box.clientWidth, box.clientHeight < 80])(document.querySelector(".code"))`, "true,true")

	// A picture stands where its placeholder did, and only there.
	b.await(inView("picture"), "Above. Below.")
	const picture = `(document.querySelector(".b img").scrollIntoView(), [document.querySelectorAll("article img").length, document.querySelector(".b img").naturalWidth])`
	b.await(picture, "1,900")
	b.await(`[...document.querySelectorAll(".at a")].map((a) => a.download)`, "sag.png,test.grc")

	// A fold opens with no script, and a copy is exact.
	must(t, proto.EmulationSetScriptExecutionDisabled{Value: true}.Call(b))
	b.open(thread)
	checkCopies := func() {
		b.MustEval(`() => document.querySelectorAll(".b summary").forEach((summary) => summary.click())`)
		for _, p := range talkPosts(t) {
			if p.id != "picture" {
				b.await(fmt.Sprintf(`(getSelection().selectAllChildren(document.querySelector("#%s .b")), getSelection().toString().trimEnd())`, anchorOf(p.id)), p.body)
			}
		}
		b.await("document.documentElement.scrollWidth <= innerWidth && innerWidth", "360")
	}
	checkCopies()

	// With a fixed pitch history folds too, and the rest is as it was sent.
	f := newFixture(t, talkPosts(t)...)
	f.configure("[defaults]\ntext = 'mono'\n")
	b = f.tab(browser)
	b.MustSetViewport(360, 700, 1, true)
	b.open(thread)
	b.await(inView("outlook"), "Add a prop.")
	b.await(`[document.querySelectorAll(".para, .code").length, getComputedStyle(document.querySelector(".b")).fontFamily.includes("monospace")]`, "0,true")
	checkCopies()

	f = newFixture(t, talkPosts(t)...)
	f.Layout = "packed"
	b = f.tab(browser)
	b.open(thread)
	b.await(inView("outlook"), "Add a prop.")
	b.await(picture, "1,900")
}

func TestTalkIsAccessible(t *testing.T) {
	axe, err := os.ReadFile(testenv.NodeModule(t, "axe-core/axe.min.js"))
	must(t, err)
	b := newFixture(t, talkPosts(t)...).tab(testenv.Browser(t))
	b.MustSetViewport(360, 700, 1, false)
	b.open("all/q@example.org/t/")
	_, err = proto.RuntimeEvaluate{Expression: string(axe)}.Call(b)
	must(t, err)
	b.MustEval(`() => document.querySelectorAll("details").forEach((fold) => { fold.open = true })`)
	for _, scheme := range []string{"light", "dark"} {
		must(t, proto.EmulationSetEmulatedMedia{Features: []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: scheme}}}.Call(b))
		if found := b.MustEval(`async () => (await axe.run(".b", { preload: false })).violations.map((v) => v.id + ": " + v.nodes[0].html).join("\n")`).Str(); found != "" {
			t.Errorf("%s: %s", scheme, found)
		}
	}
}

func TestHistoryOfEachMailerFolds(t *testing.T) {
	t.Parallel()
	mbox, err := os.ReadFile("testdata/inputs/reply-history.mbox")
	must(t, err)
	for _, text := range []string{"prose", "mono"} {
		f := newFixture(t)
		f.put("kiln.mbox", string(mbox))
		f.configure("[[list]]\nname = 'kiln'\nsources = ['kiln.mbox']\ntext = '" + text + "'\n")
		f.build()
		checkPagesShowText(f, f.messages())
		for n := 2; n <= 16; n++ {
			page := f.read("all/m" + strconv.Itoa(n) + "@example.org/")
			whole, folded := textsOf(t, page, "b")[0], strings.Join(textsOf(t, page, "history"), "")
			if shown := strings.TrimSpace(strings.TrimSuffix(whole, folded)); shown != "Monday works." {
				t.Errorf("%s: m%d shows %.200q", text, n, shown)
			}
			if isProse := len(textsOf(t, page, "para")) > 0; isProse != (text == "prose") {
				t.Errorf("%s: m%d has paragraphs: %v", text, n, isProse)
			}
		}
	}
}
