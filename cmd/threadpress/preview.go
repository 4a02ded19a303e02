package main

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"mime"
	"net"
	"net/http"
	"net/url"
	"os"
	"path"
	"strings"
	"sync/atomic"
	"time"
)

// The preview's own URLs. No list or page can start with a dot.
const (
	scriptPath = "/.preview/reload.js"
	statusPath = "/.preview/status"
)

//go:embed reload.js
var reloadScript []byte

// mediaTypes does not leave the site's own kinds of file to the system's
// table, which on Windows often has .js wrong. A .gz is a download: b4 fails
// on one that is sent with Content-Encoding.
var mediaTypes = map[string]string{
	"":      "text/plain; charset=utf-8",
	".txt":  "text/plain; charset=utf-8",
	".html": "text/html; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".json": "application/json",
	".atom": "application/atom+xml",
	".xml":  "application/xml",
	".gz":   "application/gzip",
}

// preview answers for the built site as a static host would, and adds to each
// page, as it is sent, the script that reloads it.
type preview struct{ state atomic.Pointer[previewState] }

type previewState struct {
	dir string
	// root is the path of the site's base URL, so that 404.html finds its way.
	root *url.URL

	// Build differs whenever the site does, also from one run to the next.
	Build int64  `json:"build"`
	Error string `json:"error"`
}

func newPreview() *preview {
	p := new(preview)
	p.state.Store(&previewState{Build: time.Now().UnixMilli()})
	return p
}

func (p *preview) current() previewState { return *p.state.Load() }

func (p *preview) built(dir, baseURL string, changed bool) {
	state := p.current()
	if changed || state.Error != "" {
		state.Build++
	}
	state.dir, state.Error, state.root = dir, "", &url.URL{Path: "/"}
	if base, err := url.Parse(baseURL); err == nil {
		state.root.Path = strings.TrimRight(base.Path, "/") + "/"
	}
	p.state.Store(&state)
}

func (p *preview) failed(err error) {
	state := p.current()
	state.Error = err.Error()
	p.state.Store(&state)
}

func (p *preview) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	state := p.current()
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	name, inside := strings.CutPrefix(r.URL.Path, state.root.Path)
	switch {
	case !isLocalName(r.Host):
		// Else a web page could read the mail by pointing its own name at 127.0.0.1.
		http.Error(w, "The preview answers only as 127.0.0.1 or localhost.", http.StatusForbidden)
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, "The site is read-only.", http.StatusMethodNotAllowed)
	case r.URL.Path == scriptPath:
		w.Header().Set("Content-Type", mediaTypes[".js"])
		_, _ = w.Write(reloadScript)
	case r.URL.Path == statusPath:
		w.Header().Set("Content-Type", mediaTypes[".json"])
		_ = json.NewEncoder(w).Encode(state)
	case !inside:
		target := *state.root
		if r.URL.Path+"/" != target.Path {
			target.Path += strings.TrimPrefix(r.URL.Path, "/")
		}
		target.RawQuery = r.URL.RawQuery
		http.Redirect(w, r, target.String(), http.StatusFound)
	default:
		state.serveFile(w, r, name)
	}
}

func isLocalName(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	return name == "localhost" || strings.HasSuffix(name, ".localhost") || net.ParseIP(name) != nil
}

// serveFile answers with a file, a folder's index.html, a redirect that adds a
// folder's slash, or 404.html.
func (s previewState) serveFile(w http.ResponseWriter, r *http.Request, name string) {
	site := http.Dir(s.dir)
	if strings.HasSuffix(r.URL.Path, "/") {
		name += "index.html"
	} else if index, ok := openFile(site, name+"/index.html"); ok {
		index.Close()
		// A path that starts with two slashes would name another host.
		folder := url.URL{Path: "/" + strings.TrimLeft(r.URL.Path, "/") + "/", RawPath: "/" + strings.TrimLeft(r.URL.EscapedPath(), "/") + "/", RawQuery: r.URL.RawQuery}
		http.Redirect(w, r, folder.String(), http.StatusMovedPermanently)
		return
	}
	status := http.StatusOK
	file, ok := openFile(site, name)
	if !ok {
		name, status = "404.html", http.StatusNotFound
		if file, ok = openFile(site, name); !ok {
			http.NotFound(w, r)
			return
		}
	}
	defer file.Close()

	suffix := path.Ext(name)
	w.Header().Set("Content-Type", cmp.Or(mediaTypes[suffix], mime.TypeByExtension(suffix), "application/octet-stream"))
	if suffix != ".html" {
		http.ServeContent(w, r, name, time.Time{}, file)
		return
	}
	page, err := io.ReadAll(file)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.WriteHeader(status)
	_, _ = w.Write(withReloader(page, s.Build))
}

// openFile opens a file of the site. Like GitHub Pages it holds back dot-files.
func openFile(site http.Dir, name string) (http.File, bool) {
	if strings.HasPrefix(path.Clean("/"+name), "/.") {
		return nil, false
	}
	file, err := site.Open(name)
	if err != nil {
		return nil, false
	}
	if info, err := file.Stat(); err != nil || info.Mode()&os.ModeType != 0 {
		file.Close()
		return nil, false
	}
	return file, true
}

// withReloader puts the script ahead of the page's Content-Security-Policy,
// which governs only what follows it, or else at the end.
func withReloader(page []byte, build int64) []byte {
	at := bytes.Index(page, []byte("<meta http-equiv=Content-Security-Policy"))
	if at < 0 {
		at = len(page)
	}
	tag := fmt.Appendf(nil, `<script type="module" src="%s?build=%d"></script>`, scriptPath, build)
	return bytes.Join([][]byte{page[:at], tag, page[at:]}, nil)
}
