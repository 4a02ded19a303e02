package fetch

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"
)

// A page is a whole reply in memory.
type page struct {
	url         *url.URL // after redirects
	contentType string
	data        []byte
}

func (c *client) page(ctx context.Context, u *url.URL) (page, error) {
	return c.get(ctx, u, c.PageBytes)
}

func (c *client) get(ctx context.Context, u *url.URL, limit int64) (page, error) {
	reply, err := c.send(ctx, http.MethodGet, u, nil, nil)
	if err != nil {
		return page{}, err
	}
	defer reply.Body.Close()
	var data bytes.Buffer
	err = c.copyBody(&data, reply, reply.Body, limit)
	return page{reply.Request.URL, reply.Header.Get("Content-Type"), data.Bytes()}, err
}

// json decodes a reply, gzipped or not, into value. It returns the URL that answered.
func (c *client) json(ctx context.Context, u *url.URL, value any) (*url.URL, error) {
	p, err := c.page(ctx, u)
	if err != nil {
		return nil, err
	}
	data, err := gunzip(p.data, c.PageBytes)
	if err != nil {
		return nil, c.failure(u, err)
	}
	if json.Unmarshal(data, value) != nil {
		return nil, c.failure(u, notAsked("the archive's index"))
	}
	return p.url, nil
}

// gunzip undoes gzip as often as it was done. Some servers compress a .gz again.
func gunzip(data []byte, limit int64) ([]byte, error) {
	for layer := 0; layer < 3 && bytes.HasPrefix(data, []byte("\x1f\x8b")); layer++ {
		r, err := gzip.NewReader(bytes.NewReader(data))
		if err == nil {
			data, err = io.ReadAll(io.LimitReader(r, limit+1))
		}
		if err != nil {
			return nil, damagedError{errors.New("the compressed reply is cut short or damaged; fetch again later")}
		} else if int64(len(data)) > limit {
			return nil, tooLarge(limit)
		}
	}
	return data, nil
}

// isMarkup reports whether a reply that starts with head is a web page.
func isMarkup(head []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(head, "\ufeff \t\r\n"), []byte("<"))
}

// A link is a URL that a page refers to.
type link struct {
	url   *url.URL
	asset bool   // a script or stylesheet, as opposed to a link to follow
	text  string // of the link, and up to the next one: in an index, a file's date and size
}

// parse returns the page's title and links.
func (p page) parse() (title string, links []link) {
	text, err := charset.NewReader(bytes.NewReader(p.data), p.contentType)
	if err != nil {
		return "", nil // the page is empty
	}
	var into *string
	for tokens := html.NewTokenizer(text); tokens.Next() != html.ErrorToken; {
		token := tokens.Token()
		switch {
		case token.Type == html.TextToken && into != nil && len(*into) < 200:
			*into += token.Data
		case token.Type == html.EndTagToken && (token.Data == "title" || token.Data == "tr" || token.Data == "pre" || token.Data == "li"):
			into = nil
		case token.Type == html.StartTagToken && token.Data == "title":
			into = &title
		}
		for _, a := range token.Attr {
			if u, err := p.url.Parse(strings.TrimSpace(a.Val)); err == nil && (a.Key == "href" || a.Key == "src") {
				u.User, u.Fragment = nil, ""
				if links, into = append(links, link{url: u, asset: token.Data != "a"}), nil; token.Data == "a" {
					into = &links[len(links)-1].text
				}
			}
		}
	}
	for i := range links {
		links[i].text = oneLine(links[i].text)
	}
	return oneLine(title), links
}

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }

// files returns the text of the page's links to files in its own folder, by their
// names. A link's host is ignored, since an archive that has moved still names
// the old one, and the file is only ever asked for in the page's folder.
func (p page) files() map[string]string {
	files, dir := map[string]string{}, folderOf(p.url)
	_, links := p.parse()
	for _, l := range links {
		if in, name := path.Split(l.url.Path); in == dir.Path && name != "" && !l.asset {
			files[name] = l.text
		}
	}
	return files
}

// folderOf returns the folder that u names, or that its page lies in.
func folderOf(u *url.URL) *url.URL {
	dir := url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}
	if strings.HasPrefix(path.Ext(dir.Path), ".htm") {
		dir.Path = path.Dir(dir.Path)
	}
	dir.Path = strings.TrimSuffix(dir.Path, "/") + "/"
	return &dir
}

// under returns the URL of a path, not yet escaped, in a folder.
func under(dir *url.URL, name string, query url.Values) *url.URL {
	return &url.URL{Scheme: dir.Scheme, Host: dir.Host, Path: dir.Path + name, RawQuery: query.Encode()}
}
