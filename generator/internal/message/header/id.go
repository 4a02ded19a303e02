package header

import (
	"bytes"
	"iter"
	"net/url"
	"strings"
	"unicode"
)

// MaxID is the length of the longest Message-ID. RFC 5322 allows under 1,000 bytes.
const MaxID = 4096

// ID returns the Message-ID in a value, without brackets, or "".
func ID(value []byte) string {
	for id := range IDs(value) {
		return id
	}
	// With nothing else to go by, any words will do.
	words, _, _ := bytes.Cut(value, []byte("("))
	return cleanID(words)
}

// IDs yields the Message-IDs in a References or In-Reply-To value, and skips the
// prose, commas and broken IDs between them. White space inside an ID is dropped,
// since relays fold long ones.
func IDs(value []byte) iter.Seq[string] {
	return func(yield func(string) bool) {
		rest := bytes.TrimSpace(value)
		if bytes.HasPrefix(rest, []byte("=?")) { // Python's email package encodes long IDs
			rest = []byte(Decoder{}.Text(Unfold(rest)))
		}
		rest = withoutPercents(rest)
		found := false
		for all := rest; ; {
			before, after, closed := bytes.Cut(rest, []byte(">"))
			if !closed {
				if !found {
					bareIDs(all, yield)
				}
				return
			}
			rest = after
			open := bytes.LastIndexByte(before, '<')
			if open < 0 {
				continue
			}
			found = true
			if id := cleanID(before[open+1:]); id != "" && !namesAuthor(before[:open], after) && !yield(id) {
				return
			}
		}
	}
}

// withoutPercents decodes a value that a mailer took from an archive's mailto link
// as it stood. Only encoded brackets show that, since an ID may hold a "%" itself.
func withoutPercents(value []byte) []byte {
	inner := bytes.TrimPrefix(value, []byte("<"))
	if len(inner) < 3 || !bytes.EqualFold(inner[:3], []byte("%3C")) {
		return value
	}
	decoded, err := url.PathUnescape(string(bytes.TrimSuffix(inner, []byte(">"))))
	if err != nil {
		return value
	}
	return []byte(decoded)
}

// namesAuthor reports whether the text around something in brackets shows it to be
// an address, as in MH's "Message from Mira <mira@example.org> of Thursday".
func namesAuthor(before, after []byte) bool {
	return bytes.HasPrefix(after, []byte("'s ")) ||
		bytes.Contains(before, []byte("from")) && bytes.HasPrefix(bytes.TrimLeft(after, " \t\r\n"), []byte("of "))
}

// bareIDs yields the words of a value that has no brackets, unless it is prose.
func bareIDs(value []byte, yield func(string) bool) {
	words, _, _ := bytes.Cut(value, []byte("("))
	split := bytes.FieldsFuncSeq(words, func(r rune) bool { return r <= ' ' || r == ',' })
	count, withAt := 0, 0
	for w := range split {
		count++
		withAt += min(1, bytes.Count(w, []byte("@")))
	}
	if count > 1 && withAt < count {
		return
	}
	for w := range bytes.FieldsFuncSeq(words, func(r rune) bool { return r <= ' ' || r == ',' }) {
		if id := cleanID(fromURL(w)); id != "" && !yield(id) {
			return
		}
	}
}

// fromURL returns the ID in a link to an archive, which people paste in its place.
func fromURL(word []byte) []byte {
	if bytes.HasPrefix(word, []byte("http://")) || bytes.HasPrefix(word, []byte("https://")) {
		for segment := range strings.SplitSeq(string(word), "/") {
			if id, err := url.PathUnescape(segment); err == nil && strings.Contains(id, "@") {
				return []byte(id)
			}
		}
	}
	return word
}

// cleanID returns b as valid UTF-8 without white space, control characters or
// brackets, or "" if nothing in it could tell one message from another.
func cleanID(b []byte) string {
	if len(b) > MaxID {
		return ""
	}
	id := string(b)
	for _, c := range b {
		if c <= ' ' || c > '~' || c == '<' || c == '>' {
			id = strings.Map(func(r rune) rune {
				if r == ' ' || r == '<' || r == '>' || unicode.IsControl(r) {
					return -1
				}
				return r
			}, Decoder{Fallback: "windows-1252"}.raw(id))
			break
		}
	}
	if !strings.ContainsFunc(id, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
		return ""
	}
	return id
}
