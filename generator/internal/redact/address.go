package redact

import (
	"iter"
	"net/url"
	"slices"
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

// A span is a range of a text.
type span struct{ start, end int }

// hideText replaces each address in s, with its angle brackets if it has them.
func (g *Gate) hideText(s string, isKnownID func(string) bool) string {
	found, kept := g.addressesByShape(s, isKnownID)
	if g.note != nil {
		for seen := range sightings(s) {
			if !covers(found, span{seen.start, seen.ending + 1}) {
				g.note(seen.head)
			}
		}
		return s
	}
	for _, more := range slices.Concat(g.wrappedAddresses(s), findKnown(s, g.senders.Spelled)) {
		if !covers(kept, more) {
			found = append(found, more)
		}
	}
	return replaceSpans(s, found)
}

// addressesByShape returns, in order, the addresses that lie within a line of s, and
// the Message-IDs and exceptions that are to stay.
func (g *Gate) addressesByShape(s string, isKnownID func(string) bool) (found, kept []span) {
	settled := 0
	for c := range candidates(s, &settled) {
		start, end, isID := findID(s, settled, c, isKnownID)
		switch {
		case isID && g.hideIDs:
			found, settled = append(found, span{start, end}), end
		case isID:
			kept, settled = append(kept, span{start, end}), end
		case !c.isAddress(s):
		case g.shows(s[c.start:c.at], s[c.domain:c.end]):
			kept = append(kept, span{c.start, c.end})
		default:
			found, settled = append(found, span{c.start, c.end}), c.end
		}
	}
	return found, kept
}

// candidates looks for domains, by their dots, and then at what stands before them.
// It takes no second look at s[:*settled], which the caller may move on.
func candidates(s string, settled *int) iter.Seq[candidate] {
	return func(yield func(candidate) bool) {
		for i := 0; i < len(s); i++ {
			if s[i] != '.' && s[i] != '@' && (s[i] != '%' && s[i] != '=' || escapedAt(s[i:]) == 0) {
				continue
			}
			if c, found := findCandidate(s, *settled, i); found {
				if !yield(c) {
					return
				}
				i = max(i, c.end-1, *settled-1)
			}
		}
	}
}

// escapedAt returns the length of the "@" that starts s as quoted-printable has it, or
// as a link has it, which other links may have wrapped. It is 0 if there is none.
func escapedAt(s string) int {
	for _, escape := range [...]string{"%40", "=40", "%2540", "%252540", "%25252540"} {
		if strings.HasPrefix(s, escape) {
			return len(escape)
		}
	}
	return 0
}

// covers reports whether one of some spans, which are in order, has all of inner.
func covers(spans []span, inner span) bool {
	i, _ := slices.BinarySearchFunc(spans, inner.end, func(s span, end int) int { return s.end - end })
	return i < len(spans) && spans[i].start <= inner.start
}

// replaceSpans hides spans, which may overlap. Their wraps stay, so that quotes and
// diffs keep their shape.
func replaceSpans(s string, spans []span) string {
	if len(spans) == 0 {
		return s
	}
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	var out strings.Builder
	copied := 0
	for len(spans) > 0 {
		start, end := spans[0].start, spans[0].end
		for ; len(spans) > 0 && spans[0].start < end; spans = spans[1:] {
			end = max(end, spans[0].end)
		}
		if start > copied && (candidate{start: start, end: end}).isBracketed(s) {
			start, end = start-1, end+1
		}
		out.WriteString(s[copied:start])
		out.WriteString(hidden)
		for i := start; i < end; i++ {
			if s[i] == '\n' || s[i] == '\r' && afterWrap(s, i) > i {
				next := min(afterWrap(s, i), end)
				out.WriteString(s[i:next])
				i = next - 1
			}
		}
		copied = end
	}
	out.WriteString(s[copied:])
	return out.String()
}

func (g *Gate) shows(local, domain string) bool {
	return len(g.show) > 0 && g.show.has(local+"@"+domain)
}

// findCandidate looks around s[i], which is an "@", the start of an escaped one, or a dot.
func findCandidate(s string, settled, i int) (c candidate, found bool) {
	switch s[i] {
	case '@':
		c.at, c.domain = i, i+1
		if strings.HasPrefix(s[c.domain:], gmailBreak) {
			c.domain += len(gmailBreak)
		} else if i > settled && (s[i-1] == '\\' || s[i-1] == '@') { // as Perl and Texinfo write it
			c.at--
		}
	case '%', '=':
		c.at, c.domain = i, i+escapedAt(s[i:])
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
	for c.at == i && s[i] != '@' && len(s) > c.end+3 && s[c.end] == s[i] && strings.EqualFold(s[c.end+1:c.end+3], "2E") {
		c.end = runEnd(s, c.end+3, "-._")
	}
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
	if word := strings.TrimSpace(at); word != at && !strings.ContainsAny(word, "@([{<_") {
		return c.isSpelledAddress(s, word)
	}
	if doubtfulSpellings[at] {
		return isUsual(escapedDots.Replace(domain)) && !keywords[local] && !isCall(s[c.end:]) || isPublic(domain) && c.isBracketed(s)
	}
	if at[0] == '%' && !strings.HasPrefix(s[c.end:], "@") {
		domain = escapedDots.Replace(domain)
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

var escapedDots = strings.NewReplacer("%2E", ".", "%2e", ".", "=2E", ".", "=2e", ".")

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

var (
	traditionalEndings = wordSet("com org net edu gov mil")
	generalEndings     = wordSet("info biz cat eus gal coop aero dev app xyz tech email online cloud example invalid")
	fileEndings        = wordSet("py sh md rs so mk pm ps am ml")
)

// isUsual reports whether domain ends as those of mail do. Hundreds of other real
// endings are words, which code has after its dots more often.
func isUsual(domain string) bool {
	top := strings.ToLower(domain[strings.LastIndexByte(domain, '.')+1:])
	return isPublic(domain) && (traditionalEndings[top] || generalEndings[top] || len(top) == 2 && !fileEndings[top])
}
