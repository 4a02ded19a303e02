package pipermail

import (
	"bytes"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/message/charset"
)

const beginArticle, endArticle = "<!--beginarticle-->", "<!--endarticle-->"

// An article is what the page of one message says of it.
type article struct {
	subject, name, address, date string
	mailto                       string     // the address that its reply link leads to
	reply                        url.Values // the fields of that link
	previous                     string     // the page before it in the order of threads
	markup                       []byte     // of its body
}

var (
	pageCharset  = regexp.MustCompile(`(?i)<meta [^>]*charset=([\w-]+)`)
	replyLink    = regexp.MustCompile(`(?i)href="mailto:([^"?]*)\??([^"]*)"`)
	previousLink = regexp.MustCompile(`(?i)<link rel="previous"\s+href="(\d+\.html)"`)
	listInfoLink = regexp.MustCompile(`(?i)href="[^"]*/listinfo/([^"/]+)/?"`)
	bodyLink     = regexp.MustCompile(`(?i)<a href="([^"]*)">([^<]*)</a>`)
	isAddress    = regexp.MustCompile(`^[\w.+=-]+@[\w.-]+$`).MatchString
)

// readArticle reads a page, and reports whether it is that of a message.
func readArticle(page []byte) (a article, ok bool) {
	head, rest, ok := bytes.Cut(inOneCharset(page), []byte(beginArticle))
	a.markup, _, _ = bytes.Cut(rest, []byte(endArticle))
	subject, byline := element(head, "H1")
	name, _ := element(byline, "B")
	address, _ := element(byline, "A")
	date, _ := element(byline, "I")
	a.subject, a.name, a.address, a.date = lineOf(subject), lineOf(name), lineOf(address), lineOf(date)
	if local, _, domain, obscured := splitObscured(a.address); obscured {
		a.address = local + "@" + domain
	}
	if link := replyLink.FindSubmatch(head); link != nil {
		a.mailto, _ = url.PathUnescape(string(link[1]))
		// A mailto link has no "+" for a space. A field that cannot be read is left out.
		a.reply, _ = url.ParseQuery(strings.NewReplacer("&amp;", "&", "+", "%2B").Replace(string(link[2])))
	}
	if link := previousLink.FindSubmatch(head); link != nil {
		a.previous = string(link[1])
	}
	return a, ok
}

// inOneCharset returns a page in UTF-8, which its character references will be in.
// Where it has none and names no useful charset, the list's setting decides later.
func inOneCharset(page []byte) []byte {
	label := ""
	if meta := pageCharset.FindSubmatch(page[:min(len(page), 8<<10)]); meta != nil && !bytes.EqualFold(meta[1], []byte("us-ascii")) {
		label = string(meta[1])
	}
	if label == "" && !bytes.Contains(page, []byte("&#")) {
		return page
	}
	text, _ := charset.Decode(page, label, "")
	return []byte(text)
}

// lineOf returns the text of some markup, fit to be a header field's value.
func lineOf(markup []byte) string { return oneLine(string(pageText(markup))) }

func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(c rune) bool { return c <= ' ' }), " ")
}

// text returns the body. Pipermail links each address that it obscures to the
// list's own page, so here every "@" is certain.
func (a article) text() []byte {
	markup := bodyLink.ReplaceAllFunc(bytes.TrimSpace(a.markup), func(link []byte) []byte {
		parts := bodyLink.FindSubmatch(link)
		words := strings.Split(html.UnescapeString(string(parts[2])), " ")
		if len(words) < 3 || !bytes.Contains(parts[1], []byte("/listinfo")) {
			return link
		}
		return []byte(html.EscapeString(words[0] + "@" + words[len(words)-1]))
	})
	return bytes.ReplaceAll(pageText(markup), []byte("\r\n"), []byte("\n"))
}

// ListAddress returns the list's address if the page of one of its messages has
// it, or else "". names are what the list is thought to be called.
func ListAddress(page []byte, names ...string) string {
	a, _ := readArticle(page)
	if !isAddress(a.mailto) {
		return ""
	}
	// Where addresses are not obscured, the reply link is to the author.
	if isAddress(a.address) && !strings.EqualFold(a.address, a.mailto) {
		return a.mailto
	}
	_, foot, _ := bytes.Cut(page, []byte(endArticle))
	if link := listInfoLink.FindSubmatch(foot); link != nil {
		names = append(slices.Clip(names), string(link[1]))
	}
	local, _, _ := strings.Cut(a.mailto, "@")
	if slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, local) }) {
		return a.mailto
	}
	return ""
}
