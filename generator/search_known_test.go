package generator

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/threadpress/threadpress/generator/internal/body"
	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/testenv"
)

// A knownMessage is one that a reader remembers a few words of.
type knownMessage struct{ id, query string }

// knownMessages draws mail from an mbox. A reader is taken to remember two words of
// the subject and one of the author's first sentences, each of five letters or more.
func knownMessages(mbox string, count int) (known []knownMessage) {
	random := rand.New(rand.NewPCG(1, 1))
	long, tags := regexp.MustCompile(`\b[a-z]\w{4,}`), regexp.MustCompile(`\[.*?\]`)
	wordsOf := func(text string) []string {
		words := slices.Compact(slices.Sorted(slices.Values(long.FindAllString(strings.ToLower(text), -1))))
		random.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
		return words
	}
	mails := strings.Split(mbox, "\n\nFrom ")
	for _, i := range random.Perm(len(mails)) {
		_, raw, _ := strings.Cut(mails[i], "\n")
		m := message.Parse([]byte(raw), message.Options{})
		subject := wordsOf(tags.ReplaceAllString(m.Subject, ""))
		summary := body.Summary(m.Text)
		text := slices.DeleteFunc(wordsOf(summary[:strings.LastIndexByte(summary, ' ')+1]), func(word string) bool { return slices.Contains(subject, word) })
		if len(subject) >= 2 && len(text) > 0 {
			known = append(known, knownMessage{m.ID, strings.Join(append(subject[:2], text[0]), " ")})
		}
		if len(known) == count {
			break
		}
	}
	return known
}

// BenchmarkSearchFinds counts how often a known message is among the first ten that the
// search page shows. THREADPRESS_SITE names a built site, and THREADPRESS_MBOX its mail.
func BenchmarkSearchFinds(b *testing.B) {
	site := os.Getenv("THREADPRESS_SITE")
	mbox, err := os.ReadFile(os.Getenv("THREADPRESS_MBOX"))
	if site == "" || err != nil {
		b.Skip("set THREADPRESS_SITE to a built site, and THREADPRESS_MBOX to its mail")
	}
	root, page := testenv.Serve(b, site, "/site"), testenv.Browser(b).MustPage()
	page.MustEvalOnNewDocument("IntersectionObserver.prototype.observe = () => {}") // no snippets
	page.MustNavigate(root + "search/").MustWaitLoad()
	known := knownMessages(string(mbox), 100)
	for name, options := range map[string]string{"default": "", "best-ungrouped": "&group=message", "newest-ungrouped": "&sort=newest&group=message"} {
		found := 0
		for i, m := range known {
			page.MustEval(`(search) => { history.pushState(null, "", search); dispatchEvent(new PopStateEvent("popstate")) }`,
				fmt.Sprintf("?n=%d&q=%s%s", i, url.QueryEscape(m.query), options))
			page.MustWait(`() => !document.querySelector("#search-status").textContent.endsWith("…")`)
			links := page.MustEval(`() => [...document.querySelectorAll(".hit a")].slice(0, 10).map((a) => decodeURIComponent(a.href)).join(" ")`).Str()
			if hash := route.Hash(m.id); strings.Contains(links, fmt.Sprintf("%x", hash[:6])) || strings.Contains(links, "/"+m.id+"/ ") || strings.HasSuffix(links, "/"+m.id+"/") {
				found++
			}
		}
		b.ReportMetric(float64(100*found/len(known)), name+"-%")
	}
}
