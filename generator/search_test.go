package generator

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"github.com/threadpress/threadpress/generator/internal/testenv"
)

// searchMail is invented mail: the given number of firing reports in kiln, and
// a question with its answer in glaze.
func searchMail(reports int) map[string]string {
	var kiln strings.Builder
	mail := func(day int, id, from, subject, rest string) string {
		date := time.Date(2024, 1, 1+day, 12, 0, 0, 0, time.UTC).Format(time.RFC1123Z)
		return fmt.Sprintf("From x Thu Jan  1 00:00:00 1970\nMessage-ID: <%s>\nDate: %s\nFrom: %s\nSubject: %s\n%s\n\n", id, date, from, subject, rest)
	}
	for n := 1; n <= reports; n++ {
		kiln.WriteString(mail(n, fmt.Sprintf("%d@example.org", n), "Ann <ann@example.org>", fmt.Sprint("Firing ", n), "\nThe cone bent."))
	}
	return map[string]string{
		"kiln": kiln.String(),
		"glaze": mail(0, "ask/1+a@example.org", "Bo <bo@example.org>", "Which cone for <b>celadon</b>?",
			"\n"+strings.Repeat("Some preamble. ", 40)+"\nMy <img src=x> Céladon crawls at this cone.") +
			mail(200, "answer@example.org", "Cy <cy@example.org>", "Re: crawling",
				"In-Reply-To: <ask/1+a@example.org>\n\n> My Céladon crawls at this cone.\n\nTry a lower cone."),
	}
}

// A searchSite is a built site on a host that can be made to misbehave.
type searchSite struct {
	*rod.Page
	t      *testing.T
	config Config
	url    string
	// fault, if set, sees requests for the index first, and says if it has answered.
	fault atomic.Pointer[func(http.ResponseWriter, *http.Request) bool]
}

func newSearchSite(t *testing.T, browser *rod.Browser, config Config) *searchSite {
	dir := t.TempDir()
	config.Output, config.CacheDir = filepath.Join(dir, "public"), filepath.Join(dir, "cache")
	s := &searchSite{t: t, config: config}
	s.deploy(80)
	origin, err := url.Parse(testenv.Serve(t, config.Output, "/mail/archive"))
	if err != nil {
		t.Fatal(err)
	}
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: origin.Scheme, Host: origin.Host})
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if fault := s.fault.Load(); fault == nil || !strings.Contains(r.URL.Path, "/data/search/") || !(*fault)(w, r) {
			proxy.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(host.Close)
	s.url, s.Page = host.URL+origin.Path, browser.MustPage()
	t.Cleanup(s.MustClose)
	return s
}

func (s *searchSite) deploy(reports int) {
	config := s.config
	mail := searchMail(reports)
	for _, name := range []string{"glaze", "kiln"} {
		path := filepath.Join(filepath.Dir(config.Output), name+".mbox")
		if err := os.WriteFile(path, []byte(mail[name]), 0o600); err != nil {
			s.t.Fatal(err)
		}
		config.Sources = append(config.Sources, name+"="+path)
	}
	if _, err := Build(s.t.Context(), config); err != nil {
		s.t.Fatal(err)
	}
}

func (s *searchSite) open(path string) { s.MustNavigate(s.url + path).MustWaitLoad() }

func (s *searchSite) search(query string) { s.open("search/?q=" + url.QueryEscape(query)) }

// submit types a query into the box that the / key focuses.
func (s *searchSite) submit(query string) {
	s.MustEval(`() => document.activeElement.blur()`)
	s.Keyboard.MustType('/')
	s.MustEval(`() => document.activeElement.select()`)
	s.MustInsertText(query).Keyboard.MustType(input.Enter)
}

// await waits for a script's expression to have a value, also across a navigation.
func (s *searchSite) await(expression, want string) {
	s.t.Helper()
	var got string
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if value, err := s.Eval("async () => String(await (" + expression + "))"); err != nil {
			got = err.Error()
		} else if got = value.Value.Str(); got == want {
			return
		}
	}
	s.t.Fatalf("%s is %q, want %q", expression, got, want)
}

// shows waits for the first visible element of a selector to have a text.
func (s *searchSite) shows(selector, want string) {
	s.t.Helper()
	s.await(fmt.Sprintf("[...document.querySelectorAll(%q)].find((e) => e.checkVisibility())?.textContent ?? ''", selector), want)
}

func (s *searchSite) count(selector string, want int) {
	s.t.Helper()
	s.await(fmt.Sprintf("document.querySelectorAll(%q).length", selector), fmt.Sprint(want))
}

func (s *searchSite) click(text string) { s.MustElementR("main a, main button", text).MustClick() }

func TestSearchPage(t *testing.T) {
	browser := testenv.Browser(t)
	for _, test := range []struct {
		name   string
		config Config
		run    func(*searchSite)
	}{
		{"results", Config{}, searchResults},
		{"results in the minimal layout", Config{Layout: "minimal"}, searchResults},
		{"order and zone", Config{}, searchOrder},
		{"hints", Config{}, searchHints},
		{"history and keys", Config{}, searchHistory},
		{"list scope", Config{}, searchScope},
		{"pasted IDs", Config{}, searchPasted},
		{"hidden IDs", Config{Addresses: "hide-ids"}, searchHidden},
		{"failed fetch", Config{}, searchFailures},
		{"new deploy", Config{}, searchRedeploy},
		{"host that decompresses", Config{}, searchDecompressed},
		{"no JavaScript", Config{}, searchWithoutScripts},
		{"accessibility", Config{}, searchAccessible},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(newSearchSite(t, browser, test.config)) })
	}
}

func searchResults(s *searchSite) {
	s.search("CELADON")
	s.shows("#search-status", "1 message")
	s.shows(".hit .subject", "Which cone for <b>celadon</b>?")
	s.shows(".hit .about", "Bo glaze 2024-01-01 12:00")
	s.shows(".snippet mark", "Céladon")
	s.await(`/^… .*preamble\. My <img src=x> Céladon crawls/.test(document.querySelector(".snippet").textContent)`, "true")
	s.count(".hit b, .hit img", 0)
	s.await(`document.querySelector(".subject").href`, s.url+"all/ask/1%2Ba@example.org/")
	// A module that the page does not name would cost a round of requests.
	s.await(`performance.getEntriesByType("resource").map((e) => e.name).filter((url) => url.endsWith(".js") &&
		![...document.querySelectorAll("link, script")].some((e) => (e.href ?? e.src) === url))`, "")

	s.submit("cone")
	s.shows("#search-status", "82 messages")
	s.shows("[aria-current=true]", "best match")
	s.shows(".hit .subject", "Which cone for <b>celadon</b>?")
	s.shows(".group .hit + .hit .subject", "Re: crawling")

	s.click("newest")
	s.click("messages")
	s.await("location.search", "?q=cone&sort=newest&group=message")
	s.count(".group", 0)
	s.shows(".hit .snippet", "Try a lower cone.")
	s.count(".hit", 25)
	s.click("More results")
	s.count(".hit", 75)
	s.click("More results")
	s.count(".hit", 82)
	s.shows("#search-more", "")

	s.click("best match")
	s.shows(".hit .subject", "Which cone for <b>celadon</b>?")
	s.click("by thread")
	s.await("location.search", "?q=cone&sort=best&group=thread")
	s.count(".group", 24)
	s.shows(".group .hit + .hit .subject", "Re: crawling")

	s.submit(`"lower cone`)
	s.shows("#search-problem", "A phrase has no closing quotation mark.")
	s.count(".hit", 0)
	s.submit("porcelain")
	s.shows("#search-status", "No messages")
	s.shows("#search-problem", "")
}

func searchOrder(s *searchSite) {
	if err := (proto.EmulationSetTimezoneOverride{TimezoneID: "Asia/Kolkata"}).Call(s); err != nil {
		s.t.Fatal(err)
	}
	// With no plain word, the newest comes first.
	for _, query := range []string{"l:glaze", "subject:(cone OR crawling)", "FROM:cy@example.org", "rt:2024-07"} {
		s.search(query)
		s.shows("[aria-current=true]", "newest")
		s.shows(".hit .about", "Cy glaze 2024-07-19 17:30")
	}
}

func searchHints(s *searchSite) {
	s.search("cone -lower")
	s.shows("#search-status", "81 messages")
	s.shows(".hints", "Messages with “lower” are left out. Search for “-lower” instead")
	s.click("Search for")
	s.shows("#search-status", "1 message")
	s.count(".hints p", 0)

	s.submit("-ECANCELED")
	s.shows("#search-status", "No messages")
	s.click("Leave it out")
	s.shows("#search-status", "82 messages")

	s.submit("lower:cone")
	s.shows("#search-status", "1 message")
	s.shows(".hints", "There is no prefix lower:, so it is searched for as a word. See the prefixes")
	s.click("See the prefixes")
	s.await(`document.querySelector("#search-help table").checkVisibility()`, "true")

	s.submit("q:crawls")
	s.shows("#search-problem", "Quoted text is not searched in this archive, so there is no q:. Leave it out to find the message that was quoted.")
}

func searchHistory(s *searchSite) {
	s.search("celadon")
	s.shows("#search-status", "1 message")
	s.submit("bent")
	s.shows("#search-status", "80 messages")
	s.await("location.search", "?q=bent")
	s.MustNavigateBack()
	s.shows("#search-status", "1 message")
	s.await(`document.querySelector("#search-query").value`, "celadon")
	s.MustNavigateForward()
	s.shows("#search-status", "80 messages")

	s.MustEval(`() => document.activeElement.blur()`)
	s.Keyboard.MustType('j', 'j', 'j', 'k')
	s.await("document.activeElement.textContent", "Firing 79")
	for range 23 {
		s.Keyboard.MustType('j')
	}
	s.count(".hit", 75)
	s.Keyboard.MustType('j', 'l')
	s.shows("h1", "Firing 55")
	s.MustNavigateBack()
	s.count(".hit", 75)
	s.await("scrollY > 0", "true")
}

func searchScope(s *searchSite) {
	s.open("glaze/")
	s.submit("cone")
	s.shows("#search-status", "2 messages")
	s.shows("#search-list", "glaze")
	s.submit("cone OR bent")
	s.await("location.search", "?q=cone+OR+bent&list=glaze")
	s.shows("#search-status", "2 messages")
	s.click("search all lists")
	s.shows("#search-status", "82 messages")
	s.shows("#search-list", "")
}

func searchPasted(s *searchSite) {
	for _, pasted := range []string{
		"ask/1+a@example.org",
		"Message-ID: <ask/1+a@example.org>",
		"https://lore.kernel.org/glaze/ask%2F1+a@example.org/T/#u",
		s.url + "all/ask/1%2Ba@example.org/",
	} {
		s.search(pasted)
		s.await("location.href", s.url+"all/ask/1%2Ba@example.org/")
	}
	s.search("<absent@example.org>")
	s.shows("#search-status", "No message here has that Message-ID. Mentions of it: No messages")
	s.search("https://example.org/glazes.html.")
	s.shows("#search-status", "That link leads to no message here. Mentions of it: No messages")
	s.search("bo@example.org")
	s.shows("#search-status", "1 message")
}

func searchHidden(s *searchSite) {
	s.search("example OR hidden OR m:7*")
	s.shows("#search-status", "No messages")
	s.submit("<7@example.org>")
	s.shows("h1", "Firing 7")
}

func searchFailures(s *searchSite) {
	for _, test := range []struct {
		file, want string
		answer     func(http.ResponseWriter)
	}{
		{"t0.gz", "could not be fetched: the host answered 503.", func(w http.ResponseWriter) { w.WriteHeader(http.StatusServiceUnavailable) }},
		{"p0.gz", "could not be fetched. Check your connection.", func(http.ResponseWriter) { panic(http.ErrAbortHandler) }},
		{"r0.gz", "arrived damaged.", func(w http.ResponseWriter) { fmt.Fprint(w, "<!DOCTYPE html>") }},
		{"t0.gz", "arrived damaged.", func(w http.ResponseWriter) { fmt.Fprint(w, "t\x01\x09short") }},
	} {
		s.fault.Store(new(func(w http.ResponseWriter, r *http.Request) bool {
			broken := strings.HasSuffix(r.URL.Path, test.file)
			if broken {
				test.answer(w)
			}
			return broken
		}))
		if err := (proto.NetworkClearBrowserCache{}).Call(s); err != nil {
			s.t.Fatal(err)
		}
		s.search(`"cone bent"`)
		s.shows("#search-problem", "Part of the index "+test.want)
		s.shows("#search-status", "The search did not finish.")
		s.fault.Store(nil)
		s.click("Try again")
		s.shows("#search-status", "80 messages")
	}
}

func searchRedeploy(s *searchSite) {
	s.open("search/")
	s.deploy(90)
	s.submit("bent")
	s.shows("#search-status", "90 messages")
	s.shows(".hit .subject", "Firing 90")
}

func searchDecompressed(s *searchSite) {
	s.fault.Store(new(func(w http.ResponseWriter, _ *http.Request) bool {
		w.Header().Set("Content-Encoding", "gzip")
		return false
	}))
	s.search(`"cone bent"`)
	s.shows("#search-status", "80 messages")
}

func searchWithoutScripts(s *searchSite) {
	if err := (proto.EmulationSetScriptExecutionDisabled{Value: true}).Call(s); err != nil {
		s.t.Fatal(err)
	}
	s.MustNavigate(s.url + "search/?q=cone")
	s.await(`document.querySelector("noscript p").innerText`,
		"Search runs in your browser, and needs JavaScript. Without it, browse the month indexes of: glaze, kiln")
	s.await(`document.querySelector("noscript a").href`, s.url+"glaze/")
}

func searchAccessible(s *searchSite) {
	axe, err := os.ReadFile(testenv.NodeModule(s.t, "axe-core/axe.min.js"))
	if err != nil {
		s.t.Fatal(err)
	}
	s.MustEvalOnNewDocument(string(axe))
	for scheme, width := range map[string]int{"light": 1280, "dark": 360} {
		media := proto.EmulationSetEmulatedMedia{Features: []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: scheme}}}
		if err := media.Call(s.MustSetViewport(width, 800, 1, false)); err != nil {
			s.t.Fatal(err)
		}
		for _, page := range [][3]string{
			{"search/?q=cone+-bent&list=glaze&group=thread", ".snippet mark", "cone"},
			{"search/?q=OR", "#search-problem", "OR needs a word on each side."},
		} {
			s.open(page[0])
			s.shows(page[1], page[2])
			s.await("document.documentElement.scrollWidth <= innerWidth", "true")
			s.await("axe.run().then((found) => found.violations.map((v) => v.id + v.nodes[0].html))", "")
		}
	}
}

func TestSearchCanBeTurnedOff(t *testing.T) {
	dir := t.TempDir()
	s := searchSite{t: t, config: Config{Output: filepath.Join(dir, "public"), CacheDir: filepath.Join(dir, "cache")}}
	for _, on := range []bool{true, false} {
		s.config.Search = &on
		s.deploy(3)
		for _, path := range []string{"search", "data/search"} {
			if _, err := os.Stat(filepath.Join(s.config.Output, path)); (err == nil) != on {
				t.Errorf("with search = %t, %s: %v", on, path, err)
			}
		}
	}
}
