package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/hashicorp/go-retryablehttp"

	"github.com/threadpress/threadpress/generator/internal/fetch/fetched"
)

// A client makes every HTTP request of a transfer, git's too. It asks only the
// remote's host, pauses between requests, and tries again after a passing fault.
type client struct {
	*remote
	retrying *retryablehttp.Client
	// anonymous keeps the password back even when the server asks for it.
	anonymous      bool
	user, password string // once the server has asked
}

func newClient(r *remote) *client {
	c := &client{remote: r, retrying: retryablehttp.NewClient()}
	transport := c.retrying.HTTPClient.Transport.(*http.Transport)
	transport.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := (&net.Dialer{Timeout: r.Stall}).DialContext(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return impatientConn{conn, r.Stall}, nil
	}
	c.retrying.HTTPClient.Timeout, c.retrying.HTTPClient.CheckRedirect = r.Reply, c.checkRedirect
	c.retrying.Logger, c.retrying.ErrorHandler = nil, retryablehttp.PassthroughErrorHandler
	c.retrying.RetryMax, c.retrying.RetryWaitMin, c.retrying.RetryWaitMax = r.Retries, r.RetryWait, r.MaxRetryAfter
	c.retrying.CheckRetry = c.checkRetry
	return c
}

func (c *client) close() { c.retrying.HTTPClient.CloseIdleConnections() }

// isOwn reports whether u is on the host and port that the owner named. The
// only change allowed is from HTTP to HTTPS on their usual ports.
func (c *client) isOwn(u *url.URL) bool {
	usual := func(u *url.URL) bool { return u.Port() == "" || u.Port() == fetched.DefaultPort(u.Scheme) }
	if !strings.EqualFold(u.Hostname(), c.url.Hostname()) {
		return false
	}
	if usual(u) && usual(c.url) {
		return u.Scheme == c.url.Scheme || u.Scheme == "https"
	}
	return u.Scheme == c.url.Scheme && u.Port() == c.url.Port()
}

// A redirectError is a redirect that was not followed.
type redirectError struct{ problem string }

func (e redirectError) Error() string { return e.problem }

func (c *client) checkRedirect(next *http.Request, earlier []*http.Request) error {
	next.URL.User = nil
	switch {
	case !c.isOwn(next.URL):
		return redirectError{fmt.Sprintf("it redirects to %q, which is not the server that you named; if the list has moved there, fetch that address", next.URL)}
	case len(earlier) >= 10:
		return redirectError{"it redirects in a loop; check the address in a browser"}
	}
	return nil
}

func (c *client) checkRetry(ctx context.Context, reply *http.Response, err error) (bool, error) {
	if _, redirected := errors.AsType[redirectError](err); redirected || os.IsTimeout(err) {
		return false, nil
	}
	if reply != nil && retryablehttp.DefaultBackoff(0, 0, 0, reply) > c.MaxRetryAfter {
		return false, nil
	}
	return retryablehttp.DefaultRetryPolicy(ctx, reply, err)
}

// A requestError is the failure of one request.
type requestError struct {
	url string // empty if it is the URL that the owner named, which Update adds
	err error
}

func (e requestError) Unwrap() error { return e.err }
func (e requestError) Error() string {
	if e.url == "" {
		return e.err.Error()
	}
	return "at " + e.url + ": " + e.err.Error()
}

func (c *client) failure(u *url.URL, err error) error {
	if u.RequestURI() == c.url.RequestURI() {
		return requestError{"", err}
	}
	return requestError{u.String(), err}
}

// A statusError is a reply whose status is a refusal.
type statusError struct {
	code       int
	retryAfter string
}

func (e statusError) Error() string {
	step := "check the address"
	switch {
	case e.retryAfter != "":
		step = fmt.Sprintf("fetch again later, as it asks with Retry-After %.40q", e.retryAfter)
	case e.code == http.StatusUnauthorized:
		step = "give a user and password that it takes, in .netrc or with USER@ in the URL and " + fetched.PasswordVariable
	case e.code == http.StatusForbidden:
		step = "the archive is private or bars robots, so ask its owner"
	case e.code == http.StatusTooManyRequests, e.code >= 500:
		step = "fetch again later"
	}
	return fmt.Sprintf("the server answered %d %s; %s", e.code, http.StatusText(e.code), step)
}

// statusOf returns the status that err stands for, or 0.
func statusOf(err error) int {
	status, _ := errors.AsType[statusError](err)
	return status.code
}

// isAbsent reports whether err says that the server does not give out a file.
func isAbsent(err error) bool {
	code := statusOf(err)
	return code == http.StatusNotFound || code == http.StatusGone || code == http.StatusForbidden
}

// errNotAsked is wrapped by the error for a reply that is of the wrong kind.
var errNotAsked = errors.New("the server sent something else")

func notAsked(what string) error {
	return fmt.Errorf("%w in place of %s, perhaps a check for robots or a login page; look at the address in a browser, then fetch again later or ask the server's owner", errNotAsked, what)
}

// send makes a request, and returns a reply whose status is 200, 206 or 304.
func (c *client) send(ctx context.Context, method string, u *url.URL, header http.Header, body []byte) (*http.Response, error) {
	if !c.isOwn(u) {
		return nil, fmt.Errorf("%q is not on the server that you named", u.Redacted())
	}
	// The first request waits too, since it may follow the last of another list.
	if err := c.pause(ctx); err != nil {
		return nil, err
	}
	bare := *u
	bare.User = nil
	request, err := retryablehttp.NewRequestWithContext(ctx, method, bare.String(), body)
	if err != nil {
		return nil, c.failure(&bare, err)
	}
	maps.Copy(request.Header, header)
	request.Header.Set("User-Agent", c.UserAgent)
	if c.user != "" {
		request.SetBasicAuth(c.user, c.password)
	}
	reply, err := c.retrying.Do(request)
	if redirect, ok := errors.AsType[redirectError](err); ok {
		return nil, c.failure(&bare, redirect)
	} else if failed, ok := errors.AsType[*url.Error](err); ok {
		return nil, c.failure(&bare, networkError(failed.Err))
	} else if err != nil {
		return nil, err
	}
	switch reply.StatusCode {
	case http.StatusOK:
		return reply, nil
	case http.StatusPartialContent, http.StatusNotModified:
		if header.Get("Range")+header.Get("If-None-Match") != "" {
			return reply, nil
		}
	}
	_ = reply.Body.Close()
	if reply.StatusCode == http.StatusUnauthorized && c.user == "" && !c.anonymous {
		if c.user, c.password, err = c.credentials(c.usesTLS()); err != nil {
			return nil, err
		} else if c.user != "" {
			return c.send(ctx, method, u, header, body)
		}
	}
	return nil, c.failure(&bare, statusError{reply.StatusCode, reply.Header.Get("Retry-After")})
}

// copyBody writes a reply's body to w, and fails if it has over limit bytes.
func (c *client) copyBody(w io.Writer, reply *http.Response, body io.Reader, limit int64) error {
	if reply.ContentLength > limit {
		return c.failure(reply.Request.URL, tooLarge(limit))
	}
	n, err := io.Copy(w, io.LimitReader(body, limit+1))
	if _, onDisk := errors.AsType[*os.PathError](err); onDisk {
		return diskError(err)
	} else if err != nil {
		return c.failure(reply.Request.URL, networkError(err))
	} else if n > limit {
		return c.failure(reply.Request.URL, tooLarge(limit))
	}
	return nil
}
