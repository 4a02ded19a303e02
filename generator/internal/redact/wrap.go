package redact

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A wrap is a line break that a mailer may have put within an address, with the
// spaces before it and the margin of the next line.

// margin holds what quotes, diffs and comments start their lines with.
const margin = "> \t|+-#*"

var inMargin = func() (table [256]bool) {
	for _, c := range margin {
		table[c] = true
	}
	return table
}()

// maxMargin bounds the margin of a line, and the spaces at its end.
const maxMargin = 48

// beforeWrap returns the start of the wrap that ends s[:i], or else i.
func beforeWrap(s string, i int) int {
	j := i
	for j > 0 && j > i-maxMargin && inMargin[s[j-1]] {
		j--
	}
	if j == 0 || s[j-1] != '\n' {
		return i
	}
	from := max(0, j-maxMargin)
	return from + len(strings.TrimRight(s[from:j-1], " \r"))
}

// afterWrap returns the end of the wrap that starts s[i:], or else i. The wrap may
// be a soft line break of quoted-printable.
func afterWrap(s string, i int) int {
	rest, ok := strings.CutPrefix(strings.TrimLeft(s[i:min(len(s), i+maxMargin)], "= \r"), "\n")
	if !ok {
		return i
	}
	line := min(len(s), i+maxMargin) - len(rest)
	end := min(len(s), line+maxMargin)
	return end - len(strings.TrimLeft(s[line:end], margin))
}

// maxPiece is how much of a line may be part of an address that goes on in another.
const maxPiece = 128

// wrappedAddresses finds the addresses that have the shape of one only when two
// lines are joined.
func (g *Gate) wrappedAddresses(s string) (found []span) {
	for i := 0; ; i++ {
		n := strings.IndexByte(s[i:], '\n')
		if n < 0 {
			return found
		}
		i += n
		end, next := beforeWrap(s, i+1), afterWrap(s, i)
		soft := end > 1 && end == i && next == i+1 && s[end-1] == '=' && isWordRune(rune(s[end-2]))
		if soft {
			end--
		}
		left, right := lastWords(s[max(0, end-maxPiece):end]), firstWords(s[next:min(len(s), next+maxPiece)])
		if left == "" || right == "" || !mayHoldAt(left) && !mayHoldAt(right) {
			continue
		}
		for _, joint := range [...]string{"", " "} {
			if c, ok := g.addressAcross(left+joint+right, len(left), soft); ok {
				found = append(found, span{end - len(left) + c.start, next + c.end - len(left) - len(joint)})
				break
			}
		}
	}
}

// lastWords and firstWords return up to three words of one line: enough for "mira at example.org".
func lastWords(s string) string {
	for i, spaces := len(s), 0; i > 0; i-- {
		if s[i-1] == ' ' {
			spaces++
		}
		if s[i-1] == '\n' || spaces == 3 {
			return s[i:]
		}
	}
	return s
}

func firstWords(s string) string {
	for i, spaces := 0, 0; i < len(s); i++ {
		if s[i] == ' ' {
			spaces++
		}
		if s[i] == '\n' || spaces == 3 {
			return s[:i]
		}
	}
	return s
}

// mayHoldAt reports whether some words may have an "@", or a piece of one of its spellings.
func mayHoldAt(words string) bool {
	for i := range len(words) {
		switch rest := words[i:]; words[i] {
		case '@', '%':
			return true
		case '=', '(', '[':
			if strings.HasPrefix(rest, "=40") || strings.HasPrefix(rest[1:], "a)") || strings.HasPrefix(rest[1:], "at") {
				return true
			}
		case 'a', 'e':
			if (i == 0 || words[i-1] == ' ') && (len(rest) == 2 || len(rest) > 2 && rest[2] == ' ') && (rest[:2] == "at" || rest[:2] == "en") {
				return true
			}
		}
	}
	return false
}

// addressAcross returns the address in s that goes across a line break, which was at joint.
// A soft one is that of quoted-printable, which falls within a word.
func (g *Gate) addressAcross(s string, joint int, soft bool) (candidate, bool) {
	for c := range candidates(s, new(0)) {
		if c.start >= joint || c.end <= joint || !c.isAddress(s) || g.shows(s[c.start:c.at], s[c.domain:c.end]) {
			continue
		}
		switch first, _ := utf8.DecodeRuneInString(s[joint:]); {
		case soft || c.isBracketed(s) || strings.HasSuffix(s[:c.start], "mailto:") && joint <= c.domain:
		case joint < c.at && !c.isInEscapedLink(s): // the line ends in a word, and the next starts with an address
			continue
		case joint > c.domain && isPublic(strings.TrimRight(s[c.domain:joint], ".-")) && !isTraditional(s[c.domain:c.end], joint-c.domain):
			continue // the address ended with its line
		case joint > c.domain && s[joint-1] == '.' && (unicode.IsUpper(first) || s[c.at] == ' ') && !isTraditional(s[c.domain:c.end], c.end-c.domain):
			continue // a sentence did
		case !isUsual(s[c.domain:c.end]) || s[c.start] == '"' || strings.HasPrefix(s[c.end:], "/") || strings.HasPrefix(s[c.end:], "@"):
			continue
		}
		return c, true
	}
	return candidate{}, false
}

// isInEscapedLink reports whether c follows a percent escape that is on its own line.
func (c candidate) isInEscapedLink(s string) bool {
	return s[c.at] == '%' && strings.Contains(s[c.start:c.at], "%")
}

// isTraditional reports whether what follows a break in domain finishes one of the
// oldest endings, as in "example.co" and "m".
func isTraditional(domain string, at int) bool {
	dot := strings.LastIndexByte(domain, '.')
	return dot < at-1 && traditionalEndings[strings.ToLower(domain[dot+1:])]
}
