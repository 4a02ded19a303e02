// Package link finds URLs, and things that may be Message-IDs, in mail text.
// Both are found from their rarest byte outward, since a regular expression
// over every body would be far slower.
//
// Every URL found is http, https or ftp, and parses once [Href] has encoded it.
// Whether an ID names a message is for the caller to find out.
package link

import (
	"iter"
	"net/url"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/percent"
)

// A Span is a URL or a possible Message-ID, by byte offsets into the text.
type Span struct {
	Start, End int
	URL        bool
	// ID is the possible Message-ID. A URL has one when its path holds one, as
	// links to public-inbox archives do.
	ID string
}

const maxLength = 2000

// Find yields the spans of text in order. They do not overlap or cross lines.
func Find(text string) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for done := 0; done < len(text); {
			start, end := nextURL(text, done)
			for at := done; at < start; {
				from, to := nextID(text[:start], at)
				if from < to && !yield(Span{Start: from, End: to, ID: text[from:to]}) {
					return
				}
				at = to
			}
			if start < end && !yield(Span{Start: start, End: end, URL: true, ID: idIn(text[start:end])}) {
				return
			}
			done = end
		}
	}
}

// nextURL returns the first URL at or after from, or twice the text's length.
func nextURL(text string, from int) (start, end int) {
	for at := from; ; {
		i := strings.Index(text[at:], "://")
		if i < 0 {
			return len(text), len(text)
		}
		colon := at + i
		at = colon + len("://")
		start = schemeStart(text[from:colon]) + from
		if start == colon {
			continue
		}
		host := at
		for at < len(text) && is(text[at], hostByte) {
			at++
		}
		if at == host || !is(text[host], alphanumeric) {
			continue
		}
		if at < len(text) && strings.IndexByte("/?#", text[at]) >= 0 {
			for at < len(text) && is(text[at], urlByte) {
				at++
			}
		}
		if at-start > maxLength {
			continue
		}
		end = start + len(trimEnd(text[start:at]))
		if _, err := url.Parse(Href(text[start:end])); err == nil {
			return start, end
		}
	}
}

func schemeStart(before string) int {
	for _, scheme := range [...]string{"https", "http", "ftp"} {
		if at := len(before) - len(scheme); at >= 0 && strings.EqualFold(before[at:], scheme) {
			return at
		}
	}
	return len(before)
}

// trimEnd takes off the punctuation and closing brackets of the sentence around a URL.
func trimEnd(u string) string {
	if i := strings.Index(u, "]("); i >= 0 { // Markdown
		u = u[:i]
	}
	parens := strings.Count(u, ")") - strings.Count(u, "(")
	squares := strings.Count(u, "]") - strings.Count(u, "[")
	for {
		switch last := u[len(u)-1]; {
		case last == ')' && parens > 0:
			parens--
		case last == ']' && squares > 0:
			squares--
		case strings.IndexByte(".,;:!?'*", last) < 0:
			return u
		}
		u = u[:len(u)-1]
	}
}

// nextID returns the first word with an @ in it at or after from. The range is
// empty when there is none, or when this @ stands alone.
func nextID(text string, from int) (start, end int) {
	i := strings.IndexByte(text[from:], '@')
	if i < 0 {
		return len(text), len(text)
	}
	at := from + i
	start, end = at, at+1
	for start > from && is(text[start-1], idByte) {
		start--
	}
	for end < len(text) && is(text[end], idByte) {
		end++
	}
	if start == at || end-start > maxLength {
		return end, end
	}
	if end == len(text) || text[end] != '>' {
		end = start + len(strings.TrimRight(text[start:end], ".!?"))
	}
	if end == at+1 {
		return end, end
	}
	return start, end
}

// idIn returns the path segment of a URL that has an @ in it.
func idIn(u string) string {
	if !strings.Contains(u, "@") && !strings.Contains(u, "%40") {
		return ""
	}
	u, _, _ = strings.Cut(u, "#")
	u, _, _ = strings.Cut(u, "?")
	for segment := range strings.SplitSeq(u, "/") {
		if id, err := url.PathUnescape(segment); err == nil && strings.Contains(id, "@") {
			return id
		}
	}
	return ""
}

// Href percent-encodes the bytes that people leave in URLs but RFC 3986 forbids.
//
// net/url cannot do this. It refuses "/100%", leaves "?q=é|{x}" as it is, and
// turns "/a%2Fb/é" into "/a/b/%C3%A9", which is another page.
func Href(u string) string {
	out, fragment := make([]byte, 0, len(u)), false
	for i := range len(u) {
		c := u[i]
		escaped := c == '%' && i+2 < len(u) && is(u[i+1], hexDigit) && is(u[i+2], hexDigit)
		if c == '%' && !escaped || c == '#' && fragment || c >= 0x80 || strings.IndexByte("[]|^{}", c) >= 0 {
			out = percent.AppendByte(out, c)
		} else {
			out = append(out, c)
		}
		fragment = fragment || c == '#'
	}
	return string(out)
}

const (
	alphanumeric = 1 << iota
	hexDigit
	hostByte
	urlByte
	idByte
)

func is(c byte, class uint8) bool { return classes[c]&class != 0 }

var classes = func() (table [256]uint8) {
	add := func(class uint8, members string) {
		for i := range len(members) {
			table[members[i]] |= class
		}
	}
	add(alphanumeric|hostByte|urlByte|idByte, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789")
	add(hexDigit, "0123456789ABCDEFabcdef")
	add(hostByte, "-._:")
	add(urlByte, "-._~:/?#[]@!$&'()*+,;=%|^{}")
	add(idByte, "!#$%&*+-/=?^_{|}~.")
	// Accented Latin, Greek and Cyrillic letters, as in Wikipedia's URLs. Their
	// UTF-8 starts with one of these bytes; CJK text, which follows a URL without
	// a space, and the no-break space do not.
	for c := 0x80; c <= 0xd3; c++ {
		if c < 0xc0 || c > 0xc2 {
			table[c] |= urlByte
		}
	}
	return table
}()
