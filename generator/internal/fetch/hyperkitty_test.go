package fetch

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
)

const (
	hyperKittyDev    = "/archives/list/dev@lists.example.org/"
	hyperKittyExport = hyperKittyDev + "export/dev@lists.example.org.mbox.gz"
	hyperKittyPage   = `<html><link rel="stylesheet" href="/static/hyperkitty/libs/hyperkitty.css">`
)

// A hyperKitty stands in for HyperKitty 1.3.7.
type hyperKitty struct {
	mu   sync.Mutex
	days map[int]string // the Date of each invented message
}

func (h *hyperKitty) post(n int, day string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.days[n] = day
}

func startHyperKitty(s *site, paged bool) *hyperKitty {
	h := &hyperKitty{days: map[int]string{}}
	s.put("/archives/", hyperKittyPage)
	s.put(hyperKittyDev, hyperKittyPage+linksTo(hyperKittyDev+"2024/1/", hyperKittyDev+"2024/2/", hyperKittyDev+"2024/3/", hyperKittyDev+"2024/4/"))
	lists := `[{"name": "dev@lists.example.org", "display_name": "Dev", "description": "Patches", "archive_policy": "public"},
		{"name": "quiet@lists.example.org", "archive_policy": "never"}]`
	if paged {
		lists = `{"count": 2, "next": null, "results": ` + lists + "}"
	}
	s.put("/archives/api/lists/", lists)
	s.handle("/archives/api/list/dev@lists.example.org/emails/", func(w http.ResponseWriter, _ *http.Request) {
		h.mu.Lock()
		defer h.mu.Unlock()
		fmt.Fprintf(w, `{"count": %d}`, len(h.days))
	})
	s.handle(hyperKittyExport, func(w http.ResponseWriter, r *http.Request) {
		h.mu.Lock()
		defer h.mu.Unlock()
		text := ""
		for n, day := range h.days {
			if end := r.FormValue("end"); day >= r.FormValue("start") && (end == "" || day < end) {
				text += fmt.Sprintf("From ada@example.org Mon Jan  1 12:00:00 2024\nFrom: ada@example.org\nSubject: Firing\nDate: %sT12:00:00Z\nMessage-ID: <%d@example.org>\n"+
					"Content-Type: multipart/mixed; boundary=%s\n\n--%[3]s\n\nThis is invented mail, number %[2]d.\n--%[3]s--\n\n", day, n, rand.Text())
			}
		}
		fmt.Fprint(w, gzipped(text))
	})
	return h
}

func TestHyperKitty(t *testing.T) {
	for _, paged := range []bool{false, true} {
		s, dir := newSite(t), t.TempDir()
		h, url := startHyperKitty(s, paged), s.URL+hyperKittyDev
		for n, day := range []string{"1980-01-01", "2024-01-31", "2024-02-01", "2024-04-10", "2999-01-01"} {
			h.post(n, day)
		}
		// The server gives up on March, and the next run starts there.
		export := s.handlers[hyperKittyExport]
		s.handle(hyperKittyExport, func(w http.ResponseWriter, r *http.Request) {
			if r.FormValue("start") == "2024-03-01" {
				w.WriteHeader(http.StatusGatewayTimeout)
			}
			export(w, r)
		})
		mustFail(t, update(t, dir, url, quick()).Err, "504")
		s.handle(hyperKittyExport, export)
		s.requests()
		mustAdd(t, dir, url, 2)
		if log := strings.Join(s.requests(), " "); strings.Contains(log, "2024-02-01") || strings.Contains(log, "/emails/") != paged {
			t.Errorf("the requests were %s", log)
		}
		s.mustIdle(t, dir, url, 1)

		h.post(5, "2024-03-30")
		h.post(6, "2024-09-01")
		mustAdd(t, dir, url, 2)
		if log := s.requests(); !slices.Contains(log, "GET "+hyperKittyExport+"?start=2024-03-01") || len(log) > 2 {
			t.Errorf("the requests were %q", log)
		}
		mustHold(t, dir, numbers(0, 6)...)
		if paged {
			h.post(7, "2024-01-05")
			mustAdd(t, dir, url, 1)
			s.mustIdle(t, dir, url, 1)
		}
	}
}

func TestHyperKittyWithoutExport(t *testing.T) {
	s := newSite(t)
	startHyperKitty(s, false)
	s.handle(hyperKittyExport, answer(http.StatusBadRequest, "Archive download disabled."))
	mustFail(t, update(t, t.TempDir(), s.URL+hyperKittyDev, quick()).Err, "export turned off")
}
