package redact

import (
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/publicsuffix"
)

// maxPart is how far an address or Message-ID may reach on each side of its "@".
const maxPart = 256

// gmailBreak is what Gmail once left in long words that it quoted.
const gmailBreak = "**"

// A candidate is a span of text that has the shape local@domain.
type candidate struct {
	start, at, domain, end int // at is where the "@", however it is spelled, starts
}

// hideText replaces each address in s, with its angle brackets if it has them.
// It looks for domains, by their dots, and then at what stands before them.
func (g *Gate) hideText(s string, isKnownID func(string) bool) string {
	var out strings.Builder
	copied, settled := 0, 0 // s[:settled] needs no second look
	for i := 0; i < len(s); i++ {
		if s[i] != '.' && s[i] != '@' && (s[i] != '%' || !strings.HasPrefix(s[i:], "%40")) {
			continue
		}
		c, found := findCandidate(s, settled, i)
		if !found {
			continue
		}
		i = max(i, c.end-1)
		if start, end, ok := findID(s, settled, c, isKnownID); ok {
			if c.start, c.end = start, end; !g.hideIDs {
				settled, i = end, end-1
				continue
			}
		} else if !c.isAddress(s) || g.shows(s[c.start:c.at], s[c.domain:c.end]) {
			continue
		}
		if c.start > settled && c.isBracketed(s) {
			c.start, c.end = c.start-1, c.end+1
		}
		out.WriteString(s[copied:c.start])
		out.WriteString(hidden)
		copied, settled, i = c.end, c.end, c.end-1
	}
	if copied == 0 {
		return s
	}
	out.WriteString(s[copied:])
	return out.String()
}

func (g *Gate) shows(local, domain string) bool {
	return len(g.show) > 0 && g.show.has(local+"@"+domain)
}

// findCandidate looks around s[i], which is an "@", a "%40" or a dot.
func findCandidate(s string, settled, i int) (c candidate, found bool) {
	switch s[i] {
	case '@':
		c.at, c.domain = i, i+1
		if strings.HasPrefix(s[c.domain:], gmailBreak) {
			c.domain += len(gmailBreak)
		}
	case '%':
		c.at, c.domain = i, i+len("%40")
	default:
		c.domain = runStart(s, max(settled, i-maxPart), i, "-")
		if c.at = c.domain - spelledAt(s[settled:c.domain]); c.at == c.domain {
			return c, false
		}
	}
	s = s[:min(len(s), i+maxPart)]
	if dots := strings.Index(s[i:], ".."); dots >= 0 {
		s = s[:i+dots]
	}
	c.end = runEnd(s, c.domain, "-._")
	if strings.HasPrefix(s[c.end:], "://") { // a link ran on, as when HTML was made text
		c.end = c.domain + len(strings.TrimSuffix(strings.TrimSuffix(s[c.domain:c.end], "https"), "http"))
	}
	if strings.HasPrefix(s[c.domain:], "[") { // mira@[192.0.2.1]
		if end := runEnd(s, c.domain+1, ".:"); strings.HasPrefix(s[end:], "]") {
			c.end = end + 1
		}
	}
	c.end = c.domain + len(strings.TrimRight(s[c.domain:c.end], "-._"))
	if c.end == c.domain {
		return c, false
	}
	c.start = localStart(s, max(settled, c.at-maxPart), c.at)
	return c, true
}

// localStart returns where the local part that ends at s[at] starts.
func localStart(s string, settled, at int) int {
	if at > settled && s[at-1] == '"' {
		if open := strings.LastIndexAny(s[settled:at-1], "\"\n"); open >= 0 && s[settled+open] == '"' {
			return settled + open
		}
	}
	start := runStart(s, settled, at, ".-_+%'=$&~#!")
	if start == at { // one in a script that has no spaces to say where it starts
		return settled + len(strings.TrimRightFunc(s[settled:at], unicode.IsLetter))
	}
	// What precedes "=" is an option or a key, unless a list folded a domain in.
	if eq := strings.LastIndexAny(s[start:at], "=&#!"); eq >= 0 && eq+start+1 < at && (s[start] == '-' || s[start+eq] != '=' || !strings.Contains(s[start+eq:at], ".")) {
		start += eq + 1
	}
	// This leaves a diff's column, and makes "+@decorator.name" nothing.
	return at - len(strings.TrimLeft(s[start:at], ".-+%'=$&~#!"))
}

// isWordRune reports whether r is a digit, or a letter of an alphabet whose words
// are set apart by spaces.
func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9'
	}
	return r < 0x530 && unicode.IsLetter(r)
}

func runStart(s string, settled, end int, extra string) int {
	return settled + len(strings.TrimRightFunc(s[settled:end], func(r rune) bool { return isWordRune(r) || strings.ContainsRune(extra, r) }))
}

func runEnd(s string, start int, extra string) int {
	return len(s) - len(strings.TrimLeftFunc(s[start:], func(r rune) bool { return isWordRune(r) || strings.ContainsRune(extra, r) }))
}

// findID returns the span of the known Message-ID that c is part of, if any. An ID
// may hold more kinds of character than an address, and may stand in a URL.
func findID(s string, settled int, c candidate, isKnownID func(string) bool) (start, end int, ok bool) {
	const punctuation, maxTries = ".-_+%=$/#&?!~*^|{}':", 16
	if isKnownID == nil || s[c.at] != '@' && s[c.at] != '%' {
		return 0, 0, false
	}
	first := runStart(s, max(settled, c.at-maxPart), c.at, punctuation)
	longest := runEnd(s[:min(len(s), c.end+maxPart)], c.end, punctuation)
	for start, tries := first, 0; start < c.at && tries < maxTries; start++ {
		if start != first && start != c.start && strings.IndexByte("/=:?'", s[start-1]) < 0 {
			continue
		}
		tries++
		for _, end := range []int{c.end, longest} {
			if isKnownID(s[start:end]) {
				return start, end, true
			}
			if id, err := url.PathUnescape(s[start:end]); err == nil && len(id) < end-start && isKnownID(id) {
				return start, end, true
			}
		}
	}
	return 0, 0, false
}

func (c candidate) isBracketed(s string) bool {
	return c.start > 0 && s[c.start-1] == '<' && c.end < len(s) && s[c.end] == '>'
}

// isAddress tells an address from code and prose of the same shape. In doubt, it
// is one.
func (c candidate) isAddress(s string) bool {
	local, at, domain := s[c.start:c.at], s[c.at:c.domain], s[c.domain:c.end]
	if local == "" {
		return false
	}
	if word := strings.TrimSpace(at); word != at && word != "@" && !strings.ContainsAny(word, "([") {
		return c.isSpelledAddress(s, word)
	}
	if domain[0] == '[' {
		return strings.Count(domain, ".") == 3 || strings.Contains(domain, "IPv6")
	}
	dot := strings.LastIndexByte(domain, '.')
	first, _ := utf8.DecodeRuneInString(domain[dot+1:])
	switch {
	case at == " @ ":
		return isPublic(domain)
	case dot < 0: // <root@localhost>, but not uart@1000 or a shell prompt
		return c.isBracketed(s) && unicode.IsLetter(first) && !strings.HasPrefix(local, "&")
	case unicode.IsLetter(first) && len(domain)-dot > 2 && !notDomains[strings.ToLower(domain[dot+1:])]:
		return true
	}
	return isPublic(domain[:dot]) || c.isBracketed(s) // a number or a file extension ran on
}

// notDomains are endings that make name@variant.ext a file's name.
var notDomains = wordSet("png jpg jpeg gif svg webp service socket timer target slice mount")

// isPublic reports whether domain ends in a real top-level domain, or in one that is
// reserved for examples.
func isPublic(domain string) bool {
	dot := strings.LastIndexByte(domain, '.')
	top := strings.ToLower(domain[dot+1:])
	_, icann := publicsuffix.PublicSuffix("x." + top)
	return dot > 0 && (icann || top == "example" || top == "invalid")
}
