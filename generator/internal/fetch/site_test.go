package fetch

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"
)

// A site is a web server of plain files, whose paths can also be given handlers.
type site struct {
	*httptest.Server

	mu       sync.Mutex
	files    map[string]string
	handlers map[string]http.HandlerFunc
	log      []string
}

func newSite(t *testing.T) *site {
	s := &site{files: map[string]string{}, handlers: map[string]http.HandlerFunc{}}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.UserAgent() != "threadpress/test" {
			t.Errorf("%s was asked for by %q", r.URL, r.UserAgent())
		}
		s.mu.Lock()
		s.log = append(s.log, strings.TrimSpace(r.Method+" "+r.URL.RequestURI()+" "+r.Header.Get("Range")))
		content, found := s.files[r.URL.Path]
		handler := s.handlers[r.URL.Path]
		s.mu.Unlock()
		switch {
		case handler != nil:
			handler(w, r)
		case found: // every change falls in the same second
			http.ServeContent(w, r, r.URL.Path, time.Unix(1e9, 0), strings.NewReader(content))
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(s.Close)
	return s
}

// put serves content at path. Empty content takes the file away.
func (s *site) put(path, content string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.files[path] = content; content == "" {
		delete(s.files, path)
	}
}

func (s *site) handle(path string, handler http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.handlers[path] = handler
}

// requests returns those since the last call.
func (s *site) requests() (log []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	log, s.log = s.log, nil
	return log
}

// mustIdle checks that a run with nothing new changes no file, and makes that many requests.
func (s *site) mustIdle(t *testing.T, dir, url string, requests int) {
	t.Helper()
	before := snapshot(t, dir)
	s.requests()
	mustAdd(t, dir, url, 0)
	if log := s.requests(); len(log) != requests {
		t.Errorf("with nothing new, the requests were %q; want %d", log, requests)
	}
	if !maps.Equal(before, snapshot(t, dir)) {
		t.Error("a run with nothing new changed the folder")
	}
}

// mboxOf returns an mbox of invented messages.
func mboxOf(numbers ...int) (text string) {
	for _, n := range numbers {
		text += "From ada@example.org Mon Jan  1 12:00:00 2024\n" + strings.ReplaceAll(invented(n), "\nFrom here", "\n>From here") + "\n"
	}
	return text
}

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return out.String()
}

// linksTo returns a page with a link to each URL.
func linksTo(urls ...string) string {
	page := "<html><body>"
	for _, url := range urls {
		page += fmt.Sprintf("<a href=%q>%[1]s</a>\n", url)
	}
	return page
}

func answer(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = w.Write([]byte(body))
	}
}

const robotCheck = "<!DOCTYPE html><html><title>Making sure you are not a robot</title></html>"

func mustWarn(t *testing.T, got Outcome, words string) {
	t.Helper()
	if report := strings.Join(got.Warnings.Report(false), "\n"); !strings.Contains(report, words) {
		t.Errorf("the warnings are %q, want one with %q", report, words)
	}
}
