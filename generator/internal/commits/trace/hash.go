package trace

import (
	"iter"
	"strconv"
	"strings"
)

// An Abbrev is up to 15 digits from the start of a commit's hash, and in its last
// four bits their number. Abbrevs sort as their hashes do.
type Abbrev uint64

const (
	abbrevDigits = 15
	// A word of hex digits is taken for a hash if it has bareDigits, or has
	// namedDigits and the words around it say so.
	bareDigits, namedDigits, mostDigits = 12, 7, 64
)

// AbbrevOf shortens a hash, which must be hex digits.
func AbbrevOf(hash string) Abbrev {
	digits := min(len(hash), abbrevDigits)
	n, _ := strconv.ParseUint(hash[:digits], 16, 64)
	return Abbrev(n<<(64-4*digits) | uint64(digits))
}

// countBits are where an [Abbrev] has its number of digits.
const countBits = 0xf

func (a Abbrev) digits() int { return int(a & countBits) }

// Least returns where to start a search, among sorted Abbrevs, for those that a starts.
func (a Abbrev) Least() Abbrev { return a &^ countBits }

// Starts reports whether a is how a longer abbreviation starts.
func (a Abbrev) Starts(longer Abbrev) bool {
	return a.digits() <= longer.digits() && (a^longer)>>(64-4*a.digits()) == 0
}

// Cut returns the first digits of a, or a if it has no more.
func (a Abbrev) Cut(digits int) Abbrev {
	if a.digits() <= digits {
		return a
	}
	return a>>(64-4*digits)<<(64-4*digits) | Abbrev(digits)
}

// Hashes yields the offset and the text of each word that may be a commit's hash.
// Those in a URL, a Message-ID or a diff's index line are not among them.
func Hashes(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		// Any such word covers one of every seven bytes, so the others need no look.
		for at := namedDigits - 1; at < len(text); at += namedDigits {
			if !isHex[text[at]] || !isHex[text[at-1]] && (at+1 == len(text) || !isHex[text[at+1]]) {
				continue
			}
			start := at
			for start > 0 && isHex[text[start-1]] {
				start--
			}
			for at < len(text) && isHex[text[at]] {
				at++
			}
			if at-start >= namedDigits && isHash(text[:start], text[start:at], text[at:]) && !yield(start, text[start:at]) {
				return
			}
		}
	}
}

var isHex = func() (table [256]bool) {
	for _, c := range "0123456789abcdef" {
		table[c] = true
	}
	return table
}()

func isHash(before, word, after string) bool {
	if len(word) > mostDigits || before != "" && !strings.Contains(" \t\n([`'\"", before[len(before)-1:]) ||
		after != "" && !strings.Contains(" \t\n()]`'\",;:?!.", after[:1]) {
		return false
	}
	if len(after) > 1 && after[0] == '.' && after[1] > ' ' || strings.HasPrefix(word, "000000") || strings.HasPrefix(word, "ffffff") {
		return false
	}
	lead := strings.ToLower(strings.TrimRight(before[max(len(before)-10, 0):], ": \n"))
	return len(word) >= bareDigits || strings.HasPrefix(after, ` ("`) || strings.HasSuffix(lead, "commit") || strings.HasSuffix(lead, "fixes")
}

// leadingHash returns the hash that a text starts with, or "".
func leadingHash(text string) string {
	n := 0
	for n < len(text) && isHex[text[n]] {
		n++
	}
	if n < namedDigits || n > mostDigits {
		return ""
	}
	return text[:n]
}
