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
	"regexp"
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/mbox"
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

// identify tells from the replies what the URL that the owner named holds, or else
// the archive that it is a page of.
func (c *client) identify(ctx context.Context, u *url.URL) (finding, error) {
	f, err := c.identifyInbox(ctx, u)
	if archive := archiveAbove(u); archive != nil && isUnknown(f, err) {
		// The other mboxes in a folder may be other lists'.
		if above, err := c.identifyInbox(ctx, archive); err == nil && above.isList() && (above.kind == kindPipermail || above.kind == kindPublicInbox) {
			return above, nil
		}
	}
	return f, err
}

// isUnknown reports whether a reply leaves open that the archive is nearby.
func isUnknown(f finding, err error) bool {
	// public-inbox answers 501 to a search if it has no index.
	return err == nil && f.kind == "" || isAbsent(err) || statusOf(err) == http.StatusNotImplemented
}

var (
	// A volume of Pipermail, or a page in it.
	volumePage = regexp.MustCompile(`^(.*/)([^/]+)(?:/|/\w+\.html)$`)
	// A message or thread of public-inbox, its help or feed, or the URL to clone an epoch from.
	inboxPage = regexp.MustCompile(`^(.*?/[^/]+/)(?:[^/]+@[^/]+(?:/[Tt]?/?)?|[^/]+/[Tt]/|_/text/.*|new\.atom|(?:git/)?\d{1,3}(?:\.git)?/?)$`)
)

// archiveAbove guesses, by its shape, which archive u is a page of. It returns
// nil if u looks like no such page.
func archiveAbove(u *url.URL) *url.URL {
	var dir string
	if m := volumePage.FindStringSubmatch(u.Path); m != nil && isVolumeName(m[2]) {
		dir = m[1]
	} else if m := inboxPage.FindStringSubmatch(u.Path); m != nil && !isMboxName(u.Path) {
		dir = m[1]
	} else if dir = archiveOfListInfo(u.Path); dir == "" {
		return nil
	}
	return &url.URL{Scheme: u.Scheme, Host: u.Host, Path: dir}
}

// identifyInbox is identifyPage, and also looks for public-inbox's manifest, which takes another request.
func (c *client) identifyInbox(ctx context.Context, u *url.URL) (finding, error) {
	f, err := c.identifyPage(ctx, u)
	// By default public-inbox has no front page, and its pages may be barred to robots.
	if isUnknown(f, err) {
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

// mayBeMail reports whether the file at u, which starts with head, can hold mail.
// Anything packed can. Nothing at all is mail only under an mbox's name, since the
// kind of an archive is found once, and a passing fault must not settle it.
func mayBeMail(u *url.URL, head []byte) bool {
	if len(head) == 0 {
		return isMboxName(path.Base(u.Path))
	}
	kind, _ := mbox.Sniff(head)
	return kind != mbox.NotMail || !strings.HasPrefix(http.DetectContentType(head), "text/")
}

func (c *client) identifyPage(ctx context.Context, u *url.URL) (finding, error) {
	reply, err := c.send(ctx, http.MethodGet, u, nil, nil)
	if err != nil {
		return finding{}, err
	}
	defer reply.Body.Close()
	body := bufio.NewReaderSize(reply.Body, mbox.Lookahead)
	head, err := body.Peek(mbox.Lookahead)
	if err != nil && !errors.Is(err, io.EOF) {
		return finding{}, c.failure(u, networkError(err))
	}
	contentType := reply.Header.Get("Content-Type")
	if !isMarkup(head) && (!strings.HasPrefix(contentType, "text/html") || bytes.HasPrefix(head, []byte("From "))) {
		if !mayBeMail(u, head) {
			return finding{}, c.failure(u, notAsked("an archive or mail"))
		}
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
