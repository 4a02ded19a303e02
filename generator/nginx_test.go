//go:build unix

package generator

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/threadpress/threadpress/generator/internal/testenv"
)

// nginxTypes finds the mime.types that came with nginx. It lies beside the
// configuration, which is in conf/ under the prefix unless the build says otherwise.
func nginxTypes(t *testing.T, nginx string) string {
	build, err := exec.Command(nginx, "-V").CombinedOutput()
	if err != nil {
		t.Fatalf("%s -V: %v\n%s", nginx, err, build)
	}
	option := func(name, otherwise string) string {
		if found := regexp.MustCompile(` --` + name + `=(\S+)`).FindSubmatch(build); found != nil {
			return string(found[1])
		}
		return otherwise
	}
	conf := option("conf-path", "conf/nginx.conf")
	if !filepath.IsAbs(conf) {
		conf = filepath.Join(option("prefix", "/usr/local/nginx"), conf)
	}
	types := filepath.Join(filepath.Dir(conf), "mime.types")
	if _, err := os.Stat(types); err != nil {
		testenv.Missing(t, types)
	}
	return types
}

// startNginx serves root on loopback with the configuration in docs/hosting.md.
func startNginx(t *testing.T, root string) string {
	nginx := testenv.Need(t, "nginx")
	manual, err := os.ReadFile("../docs/hosting.md")
	if err != nil {
		t.Fatal(err)
	}
	location := regexp.MustCompile("(?s)```nginx\n(.*?)```").FindSubmatch(manual)[1]
	types := nginxTypes(t, nginx)

	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := listener.Addr().String()
	listener.Close()
	dir := t.TempDir()
	// With no master process, nginx stays the user who started it.
	conf := fmt.Sprintf(`daemon off; master_process off; pid pid; events {}
		http {
			include %q; default_type application/octet-stream; access_log off;
			client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t; scgi_temp_path t;
			server { listen %s; %s }
		}`, types, address, bytes.ReplaceAll(location, []byte("/srv/www"), []byte(root)))
	if err := os.WriteFile(filepath.Join(dir, "nginx.conf"), []byte(conf), 0o666); err != nil {
		t.Fatal(err)
	}
	server := exec.CommandContext(t.Context(), nginx, "-p", dir, "-c", "nginx.conf", "-e", "errors")
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	for range 1000 {
		if conn, err := net.Dial("tcp", address); err == nil {
			conn.Close()
			return "http://" + address + "/archive/"
		}
		time.Sleep(20 * time.Millisecond)
	}
	log, _ := os.ReadFile(filepath.Join(dir, "errors"))
	t.Fatalf("nginx did not start:\n%s", log)
	return ""
}

func TestBehindNginx(t *testing.T) {
	const (
		odd   = "a+b/c%d=e@example.org"
		oddAt = "all/a%2Bb/c%25d=e@example.org/"
	)
	root := t.TempDir()
	base := startNginx(t, root)
	browser := testenv.Browser(t)
	cache := t.TempDir()

	for _, layout := range []string{"full", "compact", "minimal", "packed"} {
		t.Run(layout, func(t *testing.T) {
			_, err := Build(t.Context(), Config{
				Sources: []string{"dev=../content/kiln-dev.mbox", "dev=-"},
				Stdin:   strings.NewReader("From ada@example.org Mon Jan  5 10:00:00 2026\nFrom: Ada <ada@example.org>\nSubject: Invented\nMessage-ID: <" + odd + ">\n\nHello.\n"),
				Output:  filepath.Join(root, "archive"), CacheDir: cache, Layout: layout, BaseURL: base,
			})
			if err != nil {
				t.Fatal(err)
			}

			answers := map[string]string{
				"":                  "200 text/html",
				"dev":               "200 text/html",
				"dev/new.atom":      "200 application/atom+xml",
				oddAt + "t":         "200 text/html",
				oddAt + "t.mbox.gz": "200 application/gzip",
				oddAt + "raw":       "404 text/html",
				".threadpress":      "404 text/html",
				"static/":           "404 text/html",
			}
			if layout == "full" {
				answers[oddAt+"raw"] = "200 text/plain"
			}
			if layout == "packed" {
				answers[oddAt+"t"], answers[oddAt+"t.mbox.gz"] = "404 text/html", "404 text/html"
			}
			for path, want := range answers {
				if got := answerOf(t, base+path); !strings.HasPrefix(got, want) {
					t.Errorf("%s: got %s, want %s", path, got, want)
				}
			}

			page := browser.MustPage()
			defer page.MustClose()
			for path, text := range map[string]string{
				"all/202608250741.ingrid@example.org/": "It is flat out",
				"dev/202608250741.ingrid@example.org/": "It is flat out",
				oddAt:                                  "Hello.",
				"all/a+b%2Fc%25d=e@example.org/":       "Hello.",
				"search/?q=thermocouple":               "Type K or type S",
			} {
				page.MustNavigate("about:blank").MustNavigate(base + path)
				// Forwarding replaces the document, so ask until one that is styled has the text.
				shown := false
				for deadline := time.Now().Add(time.Minute); !shown && time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
					result, err := page.Eval(`text => document.body.textContent.includes(text) && [...document.styleSheets].some(s => s.href && s.cssRules.length)`, text)
					shown = err == nil && result.Value.Bool()
				}
				if !shown {
					t.Errorf("%s ends at %s, without %q", path, page.MustInfo().URL, text)
				}
			}
		})
	}
}

// answerOf returns the status and type at url, after redirects. A download
// must still be gzip once the client has undone any Content-Encoding.
func answerOf(t *testing.T, url string) string {
	t.Helper()
	response, err := http.Get(url)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	// Without this a browser guesses how long to keep a file, and goes on showing removed mail.
	if got := response.Header.Get("Cache-Control"); got != "no-cache" {
		t.Errorf("%s has the Cache-Control %q", url, got)
	}
	if strings.HasSuffix(url, ".gz") && response.StatusCode == http.StatusOK {
		unzipped, err := gzip.NewReader(response.Body)
		if err == nil {
			_, err = io.Copy(io.Discard, unzipped)
		}
		if err != nil || response.Uncompressed {
			t.Errorf("%s is not sent as it is: %v", url, err)
		}
	}
	return fmt.Sprint(response.StatusCode, " ", response.Header.Get("Content-Type"))
}
