package redact

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Fingerprint is what it takes to find a known address in all its spellings. It
// confirms a guess at the address, and so is never for publishing.
type Fingerprint struct {
	Head   Head
	Ending string // what follows the last dot, in lower case; "" for an address that has none
	// IsName says that its owner goes by a form that would pass for a host's name,
	// such as mira.example.org.
	IsName bool
}

// A Head is a hash of the letters and digits that an address has before its last dot.
type Head uint64

// Heads are FNV-1a, from the last letter to the first. hash/fnv cannot be fed runes.
const emptyHead Head = 14695981039346656037

func (h Head) prepend(r rune) Head { return (h ^ Head(unicode.ToLower(r))) * 1099511628211 }

func fingerprintOf(address string) Fingerprint {
	at, dot := strings.LastIndexByte(address, '@'), strings.LastIndexByte(address, '.')
	if dot < at || at < 0 || !strings.ContainsFunc(address[:at], isWordRune) {
		return Fingerprint{}
	}
	f := Fingerprint{Head: emptyHead, Ending: strings.Clone(strings.ToLower(address[dot+1:]))}
	for _, r := range slices.Backward([]rune(address[:dot])) {
		if isWordRune(r) {
			f.Head = f.Head.prepend(r)
		}
	}
	return f
}

// findKnown returns where text spells one of the known addresses, however its "@"
// and its dots are written, however it is wrapped, and whatever runs on after it.
// known is in order of Head.
func findKnown(text string, known []Fingerprint) (found []span) {
	if len(known) == 0 {
		return nil
	}
	for s := range sightings(text) {
		i, _ := slices.BinarySearchFunc(known, Fingerprint{Head: s.head}, Fingerprint.Compare)
		for ; i < len(known) && known[i].Head == s.head; i++ {
			end, ok := s.endOf(text, known[i].Ending)
			if ok && (!isHostName(text[s.start:end]) || known[i].IsName && !strings.HasSuffix(text[:s.start], "/")) {
				found = append(found, span{s.start, end})
			}
		}
	}
	return found
}

// Compare orders fingerprints by Head first.
func (f Fingerprint) Compare(other Fingerprint) int {
	if f.Head != other.Head {
		return cmp.Compare(f.Head, other.Head)
	}
	return strings.Compare(f.Ending, other.Ending)
}

func isHostName(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return !isWordRune(r) && r != '.' && r != '-' }) && !strings.Contains(s, "-40") && !strings.Contains(s, "-at-")
}

// A sighting is a stretch of text that could be some address, less its ending.
type sighting struct {
	start, ending int
	head          Head
}

// endOf returns where ending ends, if the sighting has it.
func (s sighting) endOf(text, ending string) (end int, ok bool) {
	end, wrapped := s.ending, beforeWrap(text, s.ending) < s.ending
	for _, want := range ending {
		if next := afterWrap(text, end); next > end {
			end, wrapped = next, true
		}
		r, size := utf8.DecodeRuneInString(text[end:])
		if end += size; unicode.ToLower(r) != want {
			return 0, false
		}
	}
	// A word may run on after an address, but a line that starts with "Organ" ends none.
	next, _ := utf8.DecodeRuneInString(text[end:])
	return end, ending != "" && (!wrapped || !isWordRune(next))
}

// The spellings of what lies between the words of an address. A space in one stands
// for a wrap too.
var (
	dotSpellings = newSuffixes(".", "%2E", "%252E", "=2E", "&#46;", " dot ", " (dot) ", "(dot)", " [dot] ", "[dot]", "_dot_", " punto ", " . ")
	atSpellings  = newSuffixes(append([]string{"@", "%40", "%2540", "%252540", "=40", "-40", "-2540", "*40", "*2540", "@@", " @", "@ ", "#", " # ", "-at-", `\u0040`, "\u00a0"}, spellings...)...)
	joiners      = newSuffixes("-", "_", "+", "'", "=", gmailBreak, "%2B", "%252B", "%2D", "%5F", "=5F", "=2D", "=2B", "<wbr>", "\u00ad", "\u200b", "\u200c", "\u200e", "\u2060", "\ufeff")
)

// maxWords is how many words an address may have before its last dot.
const maxWords = 12

// sightings yields each way to read text as an address. From every dot that a letter
// follows it goes back word by word, over at most one "@".
func sightings(text string) iter.Seq[sighting] {
	return func(yield func(sighting) bool) {
		for i := 1; i < len(text); i++ {
			if !isLetterByte(text[i]) || isLetterByte(text[i-1]) && (i < 2 || text[i-2] != '2') {
				continue
			}
			// Most words follow a space and a letter that ends no spelling of a dot.
			if i > 1 && text[i-1] == ' ' && isLetterByte(text[i-2]) && text[i-2]|0x20 != 't' && text[i-2]|0x20 != 'o' {
				continue
			}
			if dot, ok := dotSpellings.cut(text, i); ok && !sightBack(text, dot, i, yield) {
				return
			}
		}
	}
}

func isLetterByte(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || c >= utf8.RuneSelf }

func sightBack(text string, dot, ending int, yield func(sighting) bool) bool {
	head, pastAt := emptyHead, false
	i, _ := cutGap(text, dot, true)
	for range maxWords {
		end := i
		for i > 0 && ending-i < 2*maxPart && (i == end || !endsInEscaped(text, i)) {
			r, size := utf8.DecodeLastRuneInString(text[:i])
			if !isWordRune(r) {
				break
			}
			head, i = head.prepend(r), i-size
			// In "%3Amira" a word starts after the escape.
			if (i >= 3 && (text[i-3] == '%' || text[i-3] == '=') || i >= 5 && text[i-5] == '%') && !yield(sighting{i, ending, head}) {
				return false
			}
		}
		if i == end {
			break
		}
		if !yield(sighting{i, ending, head}) {
			return false
		}
		i, pastAt = cutGap(text, i, pastAt)
	}
	return true
}

// endsInEscaped reports whether text[:i] ends in a spelling whose last character
// would pass for part of a word, as that of "%40" would.
func endsInEscaped(text string, i int) bool {
	if c := text[i-1] | 0x20; c != '0' && (c < 'b' || c > 'f') {
		return false
	}
	return slices.ContainsFunc([]*suffixes{atSpellings, dotSpellings, joiners}, func(set *suffixes) bool {
		_, ok := set.cut(text, i)
		return ok
	})
}

// cutGap goes back over what may lie between two words of an address.
func cutGap(text string, i int, pastAt bool) (start int, nowPastAt bool) {
	for range 3 {
		if start, ok := atSpellings.cut(text, i); ok && !pastAt {
			i, pastAt = start, true
		} else if start, ok := dotSpellings.cut(text, i); ok {
			i = start
		} else if start, ok := joiners.cut(text, i); ok {
			i = start
		} else if !pastAt && i > 0 && text[i-1] == ' ' && beforeWrap(text, i) == i {
			i, pastAt = i-1, true
		} else {
			break
		}
	}
	return beforeWrap(text, i), pastAt
}

// suffixes holds spellings in lower case by their last byte, longest first.
type suffixes [256][]string

func newSuffixes(all ...string) *suffixes {
	set := new(suffixes)
	for _, s := range slices.SortedStableFunc(slices.Values(all), func(a, b string) int { return len(b) - len(a) }) {
		s = strings.ToLower(s)
		if last := &set[s[len(s)-1]]; !slices.Contains(*last, s) {
			*last = append(*last, s)
		}
	}
	return set
}

// cut returns the start of the spelling that ends text[:i], whatever its case and wrapping.
func (set *suffixes) cut(text string, i int) (start int, ok bool) {
	end := beforeWrap(text, i)
	if end == 0 {
		return i, false
	}
	lists := [2][]string{1: set[lowerByte(text[end-1])]}
	if end < i {
		lists[0] = set[' ']
	}
	for _, list := range lists {
		for _, spelling := range list {
			if start, ok := cutWrapped(text, i, spelling); ok {
				return start, true
			}
		}
	}
	return i, false
}

func cutWrapped(text string, i int, spelling string) (start int, ok bool) {
	for n := len(spelling) - 1; n >= 0; n-- {
		end := beforeWrap(text, i)
		switch {
		case end < i && spelling[n] == ' ':
			i = end
		case end > 0 && lowerByte(text[end-1]) == spelling[n]:
			i = end - 1
		default:
			return 0, false
		}
	}
	return i, true
}

func lowerByte(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c | 0x20
	}
	return c
}
