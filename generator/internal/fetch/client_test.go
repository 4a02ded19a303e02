package fetch

import (
	"context"
	"errors"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/threadpress/threadpress/generator/internal/fetch/fetched"
	"github.com/threadpress/threadpress/generator/internal/settings"
)

// Each fault is tried on the request for mail of each kind of archive.
func TestFaultsChangeNothing(t *testing.T) {
	elsewhere, more := newSite(t), mboxOf(1, 2, 3)
	faults := []struct {
		name, want string
		handler    http.HandlerFunc
	}{
		{"refuses", "500 Internal Server Error; fetch again later", answer(http.StatusInternalServerError, more)},
		{"sends a page", "in place of mail", answer(http.StatusOK, robotCheck)},
		{"sends a compressed page", "in place of mail", answer(http.StatusOK, gzipped(robotCheck))},
		{"sends other text", "in place of mail", answer(http.StatusOK, "Access denied\n")},
		{"sends half a gzip", "or damaged", answer(http.StatusOK, gzipped(more)[:len(gzipped(more))-9])},
		{"sends a part unasked", "206", answer(http.StatusPartialContent, more)},
		{"cuts off", "cut short", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "9999")
			_, _ = w.Write([]byte(more))
		}},
		{"cuts off a reply of no stated length", "cut short", func(w http.ResponseWriter, _ *http.Request) {
			conn, _, _ := http.NewResponseController(w).Hijack()
			_, _ = conn.Write([]byte("HTTP/1.0 200 OK\r\n\r\n" + more[:len(more)-9]))
			_ = conn.Close()
		}},
		{"stalls", "took too long", func(w http.ResponseWriter, r *http.Request) {
			_, _ = w.Write([]byte(more))
			if _ = http.NewResponseController(w).Flush(); r.Method == http.MethodGet {
				<-r.Context().Done()
			}
		}},
		{"never ends", "too large", func(w http.ResponseWriter, r *http.Request) {
			for err := error(nil); err == nil && r.Method == http.MethodGet; {
				_, err = w.Write([]byte(more))
			}
		}},
		{"asks for a long wait", `Retry-After "86400"`, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "86400")
			w.WriteHeader(http.StatusTooManyRequests)
		}},
		{"redirects", elsewhere.URL, http.RedirectHandler(elsewhere.URL+"/dev.mbox", http.StatusFound).ServeHTTP},
	}
	for _, fault := range faults {
		for kind, start := range map[string]func(*site) (list, mail string){
			kindMbox: func(s *site) (string, string) {
				s.put("/dev.mbox", mboxOf(1))
				return "/dev.mbox", "/dev.mbox"
			},
			kindPipermail: func(s *site) (string, string) {
				putArchive(s, "/dev/", "2024-January")
				putVolume(s, "/dev/2024-January", 1)
				return "/dev/", "/dev/2024-January.txt"
			},
			kindHyperKitty: func(s *site) (string, string) {
				startHyperKitty(s, false).post(1, "2024-01-01")
				return hyperKittyDev, hyperKittyExport
			},
			kindPonyMail: func(s *site) (string, string) {
				putPonyMail(s, `{"firstYear": 2024, "firstMonth": 1, "lastYear": 2024, "lastMonth": 1}`, map[string]string{"2024-01": mboxOf(1)})
				return "/list.html?dev@example.org", "/api/mbox.lua"
			},
		} {
			t.Run(kind+" "+fault.name, func(t *testing.T) {
				t.Parallel()
				s, dir, o := newSite(t), t.TempDir(), quick()
				list, mail := start(s)
				mustAdd(t, dir, s.URL+list, 1)
				before := snapshot(t, dir)
				s.handle(mail, fault.handler)
				if o.DownloadBytes = 1 << 20; fault.name == "stalls" {
					o.Stall = 300 * time.Millisecond
				}
				got := update(t, dir, s.URL+list, o)
				mustFail(t, got.Err, s.URL+mail, fault.want)
				if got.Added != 0 || !maps.Equal(before, snapshot(t, dir)) {
					t.Errorf("the folder changed, and %d messages were counted", got.Added)
				}
				if log := elsewhere.requests(); log != nil {
					t.Errorf("another server was asked for %q", log)
				}
			})
		}
	}
}

func TestAServerThatIsGoneLeavesTheMail(t *testing.T) {
	s, dir := newSite(t), t.TempDir()
	s.put("/dev.mbox", mboxOf(1))
	mustAdd(t, dir, s.URL+"/dev.mbox", 1)
	s.handle("/dev.mbox", answer(http.StatusOK, ""))
	mustAdd(t, dir, s.URL+"/dev.mbox", 0)
	s.Close()
	mustFail(t, update(t, dir, s.URL+"/dev.mbox", quick()).Err, s.URL, "fetch again later")
	mustHold(t, dir, 1)
}

func TestAFirstFetchThatFailsLeavesNoFolder(t *testing.T) {
	s, dir := newSite(t), filepath.Join(t.TempDir(), "dev")
	s.put("/dev/", robotCheck)
	s.put("/dev.mbox", robotCheck)
	mustFail(t, update(t, dir, s.URL+"/dev/", quick()).Err, "not the archive of one list", "init --from")
	mustFail(t, update(t, dir, s.URL+"/dev.mbox", quick()).Err, "in place of mail")
	mustFail(t, update(t, dir, s.URL+"/gone/", quick()).Err, "404")
	if _, err := os.Stat(dir); err == nil {
		t.Errorf("%s was made", dir)
	}
}

// A run with nothing new may make one request for each of a server's lists.
func TestTheFirstRequestOfAListWaitsToo(t *testing.T) {
	server, o := httptest.NewUnstartedServer(nil), quick()
	server.Config.ConnState = func(net.Conn, http.ConnState) { t.Error("the server was asked without a pause") }
	server.Start()
	defer server.Close()
	o.LoopbackPause = time.Hour
	for _, scheme := range []string{"http", "nntp", "imap"} {
		ctx, stop := context.WithTimeout(t.Context(), 50*time.Millisecond)
		defer stop()
		for _, got := range Update(ctx, settings.ListToFetch{Dir: t.TempDir(), Given: []string{scheme + "://" + server.Listener.Addr().String() + "/dev"}}, o) {
			if !errors.Is(got.Err, context.DeadlineExceeded) {
				t.Errorf("%s: got the error %v", scheme, got.Err)
			}
		}
	}
}

func TestRetryAfterIsObeyed(t *testing.T) {
	s, o := newSite(t), quick()
	o.RetryWait = time.Hour // so only the server's own wait can end in time
	s.put("/dev.mbox", mboxOf(1))
	s.handle("/dev.mbox", func(w http.ResponseWriter, _ *http.Request) {
		s.handle("/dev.mbox", nil)
		w.Header().Set("Retry-After", "0")
		w.WriteHeader(http.StatusTooManyRequests)
	})
	if got := update(t, t.TempDir(), s.URL+"/dev.mbox", o); got.Err != nil || got.Added != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestAPasswordIsSentOnlyWhenAskedForAndNeverStored(t *testing.T) {
	s, dir := newSite(t), t.TempDir()
	t.Setenv(fetched.PasswordVariable, "sesame")
	s.handle("/dev.mbox", func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != "ada" || password != "sesame" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		_, _ = w.Write([]byte(mboxOf(1)))
	})
	withUser := strings.Replace(s.URL, "//", "//ada@", 1) + "/dev.mbox"
	mustFail(t, update(t, dir, s.URL+"/dev.mbox", quick()).Err, "401", fetched.PasswordVariable)
	mustAdd(t, dir, withUser, 1)
	for name, content := range snapshot(t, dir) {
		if strings.Contains(content, "sesame") {
			t.Errorf("%s holds the password", name)
		}
	}
	t.Setenv(fetched.PasswordVariable, "wrong")
	mustFail(t, update(t, dir, withUser, quick()).Err, "401")
}

func TestWhichURLsAreTheServersOwn(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"http://example.org/", "https://Example.org/a"}:         true,
		{"https://example.org/", "https://example.org:443/"}:     true,
		{"http://example.org:81/", "http://example.org:81/a"}:    true,
		{"https://example.org/", "http://example.org/"}:          false,
		{"https://example.org/", "https://www.example.org/"}:     false,
		{"http://example.org/", "http://example.org:81/"}:        false,
		{"https://example.org:81/", "http://example.org:81/"}:    false,
		{"http://example.org/", "ftp://example.org/"}:            false,
		{"http://example.org/", "http://example.org@a.example/"}: false,
	} {
		named, _ := url.Parse(pair[0])
		other, _ := url.Parse(pair[1])
		if got := newClient(&remote{url: named}).isOwn(other); got != want {
			t.Errorf("%q: got %v", pair, got)
		}
	}
}
