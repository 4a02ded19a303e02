// Package offline turns a site's files into ones that work from a disk.
//
// Under file:// a link to a folder opens a listing, and a browser loads no
// module. So links get their index.html, and each script is bundled into a
// classic one. Nothing can be fetched there, so such a site has no search and no packs.
package offline

import (
	"bytes"
	"html"
	"strings"

	xhtml "golang.org/x/net/html"

	"github.com/threadpress/threadpress/generator/internal/route"
)

// Rewrite returns a file of the site as it must be on a disk. It changes only pages.
func Rewrite(path string, data []byte) []byte {
	// Only a server shows 404.html, and its script stands inline.
	if !strings.HasSuffix(path, ".html") || path == "404.html" || strings.HasPrefix(path, "static/") {
		return data
	}
	page := make([]byte, 0, len(data)+len(data)/8)
	tokens := xhtml.NewTokenizer(bytes.NewReader(data))
	for kind := tokens.Next(); kind != xhtml.ErrorToken; kind = tokens.Next() {
		start := len(page)
		page = append(page, tokens.Raw()...)
		if kind != xhtml.StartTagToken || !mayChange(page[start:]) {
			continue
		}
		if tag := tokens.Token(); rewriteTag(&tag) {
			page = appendTag(page[:start], tag)
		}
	}
	return page
}

// mayChange spares the many tags of a diff from being taken apart.
func mayChange(tag []byte) bool { return bytes.IndexByte(tag, '/') >= 0 }

func rewriteTag(tag *xhtml.Token) (changed bool) {
	for i := range tag.Attr {
		a, was := &tag.Attr[i], tag.Attr[i]
		switch {
		case tag.Data == "a" && a.Key == "href":
			a.Val = withIndex(a.Val)
		case tag.Data == "meta" && a.Key == "content" && strings.HasPrefix(a.Val, "0;url="):
			a.Val = "0;url=" + withIndex(strings.TrimPrefix(a.Val, "0;url="))
		case tag.Data == "script" && a.Key == "type" && a.Val == "module":
			*a = xhtml.Attribute{Key: "defer"}
		}
		changed = changed || *a != was
	}
	return changed
}

// withIndex makes a relative link to a folder lead to its page.
func withIndex(link string) string {
	path := link
	if end := strings.IndexAny(link, "?#"); end >= 0 {
		path = link[:end]
	}
	first, _, _ := strings.Cut(path, "/")
	if !strings.HasSuffix(path, "/") || first == "" || strings.Contains(first, ":") {
		return link
	}
	return path + route.Index + link[len(path):]
}

func appendTag(page []byte, tag xhtml.Token) []byte {
	page = append(append(page, '<'), tag.Data...)
	for _, a := range tag.Attr {
		if page = append(append(page, ' '), a.Key...); a.Val != "" {
			page = append(append(append(page, `="`...), html.EscapeString(a.Val)...), '"')
		}
	}
	return append(page, '>')
}
