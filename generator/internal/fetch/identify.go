package fetch

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
)

// A finding is what an HTTP address holds.
type finding struct {
	// kind is empty for a page that is of no known program.
	kind string
	// front says that it is the front page of a server of that kind.
	front bool
	url   *url.URL
	page  page
	// manifest is public-inbox's.
	manifest manifest
}

func (f finding) isList() bool { return f.kind != "" && !f.front }

// identify tells from the replies what u holds. It looks for public-inbox's
// manifest, which takes another request, only if mayBeInbox.
func (c *client) identify(ctx context.Context, u *url.URL, mayBeInbox bool) (finding, error) {
	f, err := c.identifyPage(ctx, u)
	// By default public-inbox has no front page, and its pages may be barred to robots.
	if mayBeInbox && (err == nil && f.kind == "" || isAbsent(err)) {
		if err == nil {
			u = f.url
		}
		m, dir, err := c.manifest(ctx, folderOf(u))
		if err == nil {
			names := m.inboxes()
			return finding{kind: kindPublicInbox, front: len(names) != 1 || names[0] != path.Base(dir.Path), url: dir, manifest: m}, nil
		} else if !isAbsent(err) && !errors.Is(err, errNotAsked) {
			return f, err
		}
	}
	return f, err
}

func (c *client) identifyPage(ctx context.Context, u *url.URL) (finding, error) {
	reply, err := c.send(ctx, http.MethodGet, u, nil, nil)
	if err != nil {
		return finding{}, err
	}
	defer reply.Body.Close()
	body := bufio.NewReader(reply.Body)
	head, err := body.Peek(512)
	if err != nil && !errors.Is(err, io.EOF) {
		return finding{}, c.failure(u, networkError(err))
	}
	contentType := reply.Header.Get("Content-Type")
	if !isMarkup(head) && (!strings.HasPrefix(contentType, "text/html") || bytes.HasPrefix(head, []byte("From "))) {
		// A redirect to a file may lead elsewhere the next time, so u is kept.
		return finding{kind: kindMbox, url: u}, nil
	}
	if isMboxName(path.Base(u.Path)) && !strings.HasSuffix(reply.Request.URL.Path, "/") {
		return finding{}, c.failure(u, notAsked("mail"))
	}
	var data bytes.Buffer
	if err := c.copyBody(&data, reply, body, c.PageBytes); err != nil {
		return finding{}, err
	}
	f := finding{url: reply.Request.URL, page: page{reply.Request.URL, contentType, data.Bytes()}}
	_, links := f.page.parse()
	loads := func(program string) bool {
		return slices.ContainsFunc(links, func(l link) bool { return l.asset && strings.Contains(l.url.Path, program) })
	}
	switch {
	case isPipermailIndex(f.page):
		f.kind = kindPipermail
	case loads("/hyperkitty/"):
		list, address := hyperKittyList(f.url)
		if f.kind, f.front = kindHyperKitty, address == ""; !f.front {
			f.url = list
		}
	case loads("/ponymail"):
		f.kind, f.front = kindPonyMail, ponyMailAddress(f.url) == ""
	case len(mboxesIn(f.page)) > 0:
		f.kind = kindMboxIndex
	}
	return f, nil
}
