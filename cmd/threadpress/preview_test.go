package main

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/launcher"

	"github.com/threadpress/threadpress/generator"
)

// The reloader has to work under the Content-Security-Policy of the real pages.
func TestBrowserFollowsRebuilds(t *testing.T) {
	chromium, found := launcher.LookPath()
	if !found && os.Getenv("CI") == "" {
		t.Skip("chromium is not installed")
	} else if !found {
		t.Fatal("chromium is not installed")
	}
	launch := launcher.New().Bin(chromium).Leakless(false).NoSandbox(os.Geteuid() == 0).
		Set("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
	browser := rod.New().ControlURL(launch.MustLaunch()).MustConnect()
	defer launch.Cleanup()
	defer browser.MustClose()

	p, dir := newPreview(), t.TempDir()
	server := httptest.NewServer(p)
	defer server.Close()
	rebuild := func(title string) {
		c := generator.Config{Title: title, ContentDir: "../../content", Output: filepath.Join(dir, "site"), CacheDir: filepath.Join(dir, "cache")}
		if _, err := generator.Build(t.Context(), c); err != nil {
			t.Fatal(err)
		}
		p.built(c.Output, "", true)
	}

	for _, path := range []string{"/", "/no/such/page/"} {
		rebuild("Before")
		page := browser.MustPage(server.URL + path).Timeout(time.Minute)
		page.MustElementR("body", "Before")
		p.failed(errors.New("site.toml:3: <wrong>"))
		page.MustElementR("#build-error", "site.toml:3: <wrong>")
		rebuild("After")
		page.MustElementR("body", "After")
		if page.MustHas("#build-error") {
			t.Errorf("%s still shows the error", path)
		}
		page.MustClose()
	}
}

func TestPreviewRedirectsOnlyToItself(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, fstest.MapFS{"kiln/index.html": {}}); err != nil {
		t.Fatal(err)
	}
	p := newPreview()
	p.built(dir, "", true)
	for _, asked := range []string{"/kiln?q=a", "//kiln?q=a"} {
		reply := httptest.NewRecorder()
		p.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, "http://127.0.0.1"+asked, nil))
		if got := reply.Header().Get("Location"); got != "/kiln/?q=a" {
			t.Errorf("%s leads to %q", asked, got)
		}
	}
}
