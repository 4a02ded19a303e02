package fetch

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
)

// A relay takes git's requests on loopback and makes them through the client.
// So they have its pauses, limits, retries, password and rule on redirects, none
// of which git would follow. It serves one repository, at a path that only git is told.
type relay struct {
	url    string
	stop   func()
	client *client
	target *url.URL

	mu     sync.Mutex // held for each request, since a client makes one at a time
	failed error
	dumb   bool
}

func startRelay(ctx context.Context, c *client, target *url.URL) (*relay, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("cannot listen on loopback for git: %w", err)
	}
	secret := "/" + rand.Text() + "/"
	r := &relay{url: "http://" + listener.Addr().String() + secret, client: c, target: target}
	server := &http.Server{Handler: http.StripPrefix(secret, r), BaseContext: func(net.Listener) context.Context { return ctx }}
	go func() { _ = server.Serve(listener) }() // returns when the server is closed
	r.stop = func() {
		_ = server.Close()
		_ = r.failure() // waits for a request that is under way
	}
	return r, nil
}

func (r *relay) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	r.mu.Lock()
	defer r.mu.Unlock()
	err := r.forward(w, request)
	if r.dumb && isAbsent(err) {
		http.NotFound(w, request) // git looks for each object before it looks in the packs
	} else if err != nil {
		if r.failed == nil && !errors.Is(err, context.Canceled) {
			r.failed = err
		}
		panic(http.ErrAbortHandler)
	}
}

func (r *relay) forward(w http.ResponseWriter, request *http.Request) error {
	if r.failed != nil {
		return r.failed
	}
	body, err := io.ReadAll(request.Body)
	if err != nil {
		return err
	}
	header := http.Header{}
	for _, name := range []string{"Accept", "Content-Encoding", "Content-Type", "Git-Protocol"} {
		if value := request.Header.Get(name); value != "" {
			header.Set(name, value)
		}
	}
	u := under(r.target, request.URL.Path, request.URL.Query())
	reply, err := r.client.send(request.Context(), request.Method, u, header, body)
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	contentType, content := reply.Header.Get("Content-Type"), bufio.NewReader(reply.Body)
	if head, err := content.Peek(4); err != nil && !errors.Is(err, io.EOF) {
		return r.client.failure(u, networkError(err))
	} else if isMarkup(head) || strings.HasPrefix(contentType, "text/html") {
		return r.client.failure(u, notAsked("a git repository"))
	}
	if request.URL.Path == "info/refs" {
		r.dumb = !strings.HasPrefix(contentType, "application/x-git-")
	}
	w.Header().Set("Content-Type", contentType)
	return r.client.copyBody(w, reply, content, r.client.DownloadBytes)
}

// failure returns why a request failed, if one did.
func (r *relay) failure() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.failed
}

// isDumb reports whether the server has only git's protocol for plain files.
func (r *relay) isDumb() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.dumb
}
