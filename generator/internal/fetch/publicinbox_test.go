//go:build unix

package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/threadpress/threadpress/generator/internal/fetch/fetched"
	"github.com/threadpress/threadpress/generator/internal/settings"
)

// A webInbox is a real public-inbox-httpd, behind a proxy that counts requests and can fail.
type webInbox struct {
	newsInbox
	front, url string
	requests   atomic.Int64
	// fault, if set, may answer a request in the server's place, and says whether it has.
	fault atomic.Pointer[func(http.ResponseWriter, *http.Request) bool]
}

func serveInbox(inbox newsInbox) *webInbox {
	i, address := &webInbox{newsInbox: inbox}, freeAddress(inbox.t)
	startDaemon(i.t, i.command("public-inbox-httpd", "-W0", "-l", "http://"+address), address)
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: address})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		i.requests.Add(1)
		if fault := i.fault.Load(); fault == nil || !(*fault)(w, r) {
			proxy.ServeHTTP(w, r)
		}
	}))
	i.t.Cleanup(server.Close)
	i.front, i.url = server.URL+"/", server.URL+"/dev/"
	return i
}

// startEpoch adds a message in a new epoch, as happens when the last is full.
func (i *webInbox) startEpoch(n int) {
	i.run(invented(n), "perl", "-MPublicInbox::Config", "-MPublicInbox::InboxWritable", "-MPublicInbox::Eml", "-e", `
		my $importer = PublicInbox::InboxWritable->new(PublicInbox::Config->new->lookup_name("dev"))->importer(0);
		$importer->{rotate_bytes} = 0;
		$importer->add(PublicInbox::Eml->new(do { local $/; <STDIN> }));
		$importer->done`)
}

func (i *webInbox) purge(n int) { i.run(invented(n), "public-inbox-purge", "--all") }

func (i *webInbox) git(epoch int, input string, arguments ...string) {
	i.run(input, "git", append([]string{"--git-dir", filepath.Join(i.dir, "dev", "git", fmt.Sprint(epoch, ".git"))}, arguments...)...)
}

func inventedMail(first, last int) (messages []string) {
	for _, n := range numbers(first, last) {
		messages = append(messages, invented(n))
	}
	return messages
}

func mustDelete(t *testing.T, dir, url string, added, deleted int) {
	t.Helper()
	if got := mustAdd(t, dir, url, added); got.Deleted != deleted || got.Warnings.Count() > 0 {
		t.Fatalf("deleted %d messages, want %d; warnings: %q", got.Deleted, deleted, got.Warnings.Report(false))
	}
}

func TestAPageOfPublicInboxStandsForItsList(t *testing.T) {
	t.Parallel()
	i := serveInbox(newNewsInbox(t, 0))
	i.change("add", inventedMail(1, 2)...)
	list := Found{Name: "dev", URL: i.url, Description: "public inbox for dev@lists.example.org", Address: "dev@lists.example.org"}
	for _, page := range []string{"1@example.org", "1@example.org/", "1@example.org/T/#u", "new.html", "new.atom", "?q=firing", "_/text/mirror/", "0", "git/0.git"} {
		mustFind(t, i.url+page, list)
	}
	mustAdd(t, t.TempDir(), i.url+"1@example.org/", 2)
}

func TestPublicInboxFollowsEpochsDeletionsAndPurges(t *testing.T) {
	t.Parallel()
	i, dir := serveInbox(newNewsInbox(t, 0)), t.TempDir()
	i.change("add", inventedMail(1, 5)...)
	list := Found{Name: "dev", URL: i.url, Description: "public inbox for dev@lists.example.org", Address: "dev@lists.example.org"}
	mustFind(t, i.front, list)
	mustFind(t, strings.TrimSuffix(i.url, "/"), list)
	mustFail(t, update(t, dir, i.front, quick()).Err, "front page")
	mustAdd(t, dir, i.url, 5)
	i.requests.Store(0)
	if mustChangeNothing(t, dir, i.url); i.requests.Load() != 1 {
		t.Errorf("a run with nothing new made %d requests", i.requests.Load())
	}

	// More comes than the first depth of a clone, and then a new epoch.
	i.change("add", inventedMail(6, 20)...)
	i.startEpoch(21)
	mustAdd(t, dir, i.url, 16)
	if _, ok := snapshot(t, dir)["from-127.0.0.1/epoch-1/000001.mbox"]; !ok {
		t.Fatal("no second epoch was stored")
	}

	// The new epoch deletes a message of the old, which stays out when a purge rewrites the old.
	i.change("remove", invented(2))
	mustDelete(t, dir, i.url, 0, 1)
	i.purge(3)
	mustDelete(t, dir, i.url, 0, 1)
	i.purge(4)
	i.change("add", invented(22))
	mustDelete(t, dir, i.url, 1, 1)
	want := append([]int{1}, numbers(5, 22)...)
	mustHold(t, dir, want...)
	if got := fetched.Deleted(dir); len(got) != 3 {
		t.Errorf("the record has the deletions %x", got)
	}
	for name, content := range snapshot(t, dir) {
		if strings.Contains(content, "number 3.") || name != fetched.RecordName && !strings.HasSuffix(name, ".mbox") {
			t.Errorf("%s is in the folder, or holds purged mail", name)
		}
	}

	fresh := t.TempDir()
	noError(t, update(t, fresh, i.url, quick()).Err)
	mustHold(t, fresh, want...)

	// An edit takes the place of the message.
	i.run("", "env", "MAIL_EDITOR=perl -pi -e 's/number 5/number 55/'", "public-inbox-edit", "-m", "5@example.org", filepath.Join(i.dir, "dev"))
	mustDelete(t, dir, i.url, 1, 0)
	mustHold(t, dir, append(slices.Delete(want, 1, 2), 55)...)
}

func TestPublicInboxNeverLosesMail(t *testing.T) {
	t.Parallel()
	i, dir, elsewhere := serveInbox(newNewsInbox(t, 0)), t.TempDir(), newSite(t)
	i.change("add", inventedMail(1, 4)...)
	mustAdd(t, dir, i.url, 4)
	i.change("add", invented(5))
	before := snapshot(t, dir)
	for want, handler := range map[string]http.HandlerFunc{
		"in place of": answer(http.StatusOK, robotCheck),
		"502":         answer(http.StatusBadGateway, ""),
		elsewhere.URL: http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect).ServeHTTP,
		"cut short": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "9999")
			_, _ = io.WriteString(w, "0000")
		},
	} {
		for _, file := range []string{"manifest.js.gz", "info/refs", "git-upload-pack"} {
			i.fault.Store(new(func(w http.ResponseWriter, r *http.Request) bool {
				if strings.HasSuffix(r.URL.Path, file) {
					handler(w, r)
				}
				return strings.HasSuffix(r.URL.Path, file)
			}))
			mustFail(t, update(t, dir, i.url, quick()).Err, file, want)
			if !maps.Equal(before, snapshot(t, dir)) || elsewhere.requests() != nil {
				t.Fatalf("%s with %s: the folder changed, or another server was asked", file, want)
			}
		}
	}
	i.fault.Store(nil)
	mustAdd(t, dir, i.url, 1)

	// The server goes back to an old backup. A purge after that is still followed.
	i.git(0, "", "update-ref", branch, branch+"~2")
	mustWarn(t, mustAdd(t, dir, i.url, 0), "2 messages are gone")
	mustHold(t, dir, 1, 2, 3, 4, 5)
	i.purge(1)
	mustDelete(t, dir, i.url, 0, 1)
	mustHold(t, dir, 2, 3, 4, 5)
}

func TestPublicInboxGoesOnWhereItStopped(t *testing.T) {
	t.Parallel()
	i, dir := serveInbox(newNewsInbox(t, 0)), t.TempDir()
	const last = maxDeepening + 10
	var commits strings.Builder
	for _, message := range inventedMail(1, last) {
		fmt.Fprintf(&commits, "commit %s\ncommitter Ada <ada@example.org> 0 +0000\ndata 0\nM 100644 inline m\ndata %d\n%s\n", branch, len(message), message)
	}
	i.git(0, commits.String(), "fast-import", "--quiet")

	// stopAt fetches until a stage has come so far, and returns where the download started.
	stopAt := func(stage string, at int) (Outcome, int) {
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		o, start := quick(), -1
		o.Progress = func(now string, done, _ int) {
			if strings.Contains(now, "commits") && start < 0 {
				start = done
			}
			if strings.Contains(now, stage) && done >= at {
				stop()
			}
		}
		got := Update(ctx, settings.ListToFetch{Dir: dir, Given: []string{i.url}}, o)[0]
		if !errors.Is(got.Err, context.Canceled) {
			t.Fatalf("the run ended with %v", got.Err)
		}
		return got, start
	}
	stopAt("commits", 1)
	got, start := stopAt("messages", messagesInCommit)
	if start != maxDeepening || got.Added == 0 || got.Added == last {
		t.Errorf("the second run started with %d commits, and stored %d messages", start, got.Added)
	}
	// The work folder is not in git, so a fresh checkout has none.
	noError(t, os.RemoveAll(filepath.Join(dir, workName)))
	mustAdd(t, dir, i.url, last-got.Added)
	mustHold(t, dir, numbers(1, last)...)
}

func TestPublicInboxVersion1(t *testing.T) {
	t.Parallel()
	inbox, dir := newsInbox{t, t.TempDir()}, t.TempDir()
	inbox.run("", "public-inbox-init", "-V1", "-L", "basic", "dev", filepath.Join(inbox.dir, "dev"), "http://127.0.0.1/dev", "dev@lists.example.org")
	i := serveInbox(inbox)
	i.change("add", inventedMail(1, 3)...)
	mustAdd(t, dir, i.url, 3)
	i.change("remove", invented(2))
	i.change("add", invented(4))
	mustDelete(t, dir, i.url, 1, 1)
	mustHold(t, dir, 1, 3, 4)
}

func TestPublicInboxMirroredAsPlainFiles(t *testing.T) {
	t.Parallel()
	i, dir := newNewsInbox(t, 0), t.TempDir()
	files := http.NewServeMux()
	files.Handle("/", http.FileServer(http.Dir(i.dir)))
	files.Handle("/dev/manifest.js.gz", answer(http.StatusOK, gzipped(`{"/dev/git/0.git": {}}`)))
	server := httptest.NewServer(files)
	defer server.Close()
	for n := 1; n <= 2; n++ {
		i.change("add", invented(n))
		mustAdd(t, dir, server.URL+"/dev/", 1)
	}
	mustHold(t, dir, 1, 2)
}
