package body

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Thread remembers the wording of a conversation's mail, so that a reply's own
// words can be told from those that it repeats, however they were wrapped anew.
// The zero value holds nothing.
type Thread struct {
	first   map[uint32]int32 // the earliest turn that has each phrase or line
	endings map[uint32]ending
	words   []word
}

// Bounds on what is remembered. What lies past them counts as new, and stays in view.
const (
	maxCompared = 1 << 20 // bytes of one text
	maxPhrases  = 1 << 21
)

// phraseWords is the number of words that are seldom in one order by chance.
const phraseWords = 4

// Add remembers a mail. A mail's turn is greater than that of any which it can repeat.
func (t *Thread) Add(text, author string, turn int) {
	if t.first == nil {
		t.first, t.endings = map[uint32]int32{}, map[uint32]ending{}
	}
	t.addEndings(text, author)
	remember := func(hash uint32) {
		if first, ok := t.first[hash]; ok && int(first) > turn || !ok && len(t.first) < maxPhrases {
			t.first[hash] = int32(turn)
		}
	}
	t.words = t.words[:0]
	for l := range Lines(text[:min(len(text), maxCompared)], nil) {
		from := len(t.words)
		if t.words = appendWords(t.words, text[l.Content:l.End], 0); len(t.words) > from {
			remember(hashOf(t.words[from:]))
		}
	}
	for i := phraseWords; i <= len(t.words); i++ {
		remember(hashOf(t.words[i-phraseWords : i]))
	}
}

// An Earlier is the mail of a thread that comes before some turn. The zero value is none.
type Earlier struct {
	// Thread is called only if a text needs it, since most do not. It may be nil.
	Thread func() *Thread
	Turn   int
}

// A tally counts the words of a line, and those of them that earlier mail has.
type tally struct{ words, held int }

func (t *tally) add(other tally) { t.words, t.held = t.words+other.words, t.held+other.held }

// compare returns a tally for each line.
func (e Earlier) compare(text string, lines []Line) []tally {
	t := &Thread{}
	if e.Thread != nil {
		t = e.Thread()
	}
	holds := func(words []word) {
		if first, ok := t.first[hashOf(words)]; ok && int(first) < e.Turn {
			for i := range words {
				words[i].held = true
			}
		}
	}
	tallies := make([]tally, len(lines))
	t.words = t.words[:0]
	for i, l := range lines {
		if l.End > maxCompared {
			tallies[i].words = len(strings.TrimSpace(text[l.Content:l.End]))
			continue
		}
		from := len(t.words)
		if t.words = appendWords(t.words, text[l.Content:l.End], i); len(t.words) > from {
			holds(t.words[from:])
		}
	}
	for i := phraseWords; i <= len(t.words); i++ {
		holds(t.words[i-phraseWords : i])
	}
	for _, w := range t.words {
		if tallies[w.line].words++; w.held {
			tallies[w.line].held++
		}
	}
	return tallies
}

type word struct {
	hash uint32
	line int32
	held bool
}

// The constants of the FNV-1a hash, which is taken here of runes as they are read.
const fnvStart, fnvPrime = 2166136261, 16777619

func hashOf(words []word) uint32 {
	hash := uint32(fnvStart)
	for _, w := range words {
		hash = (hash<<5 | hash>>27 ^ w.hash) * fnvPrime
	}
	return hash
}

// appendWords appends the words of a line, less all that mailers and archivers
// change: links, addresses, pictures, punctuation and accented letters.
func appendWords(words []word, line string, number int) []word {
	hash, beforeLast, last := uint32(fnvStart), len(words), len(words)
	end := func() {
		if hash != fnvStart {
			words, hash = append(words, word{hash: hash, line: int32(number)}), fnvStart
		}
	}
	afterAt := false
	for rest := line; rest != ""; {
		var field string
		var isPlain bool
		if field, rest, isPlain = cutField(rest); field == "" {
			break
		}
		// Pipermail writes an address as "ann at example.org", in the list's language.
		if afterAt && isDomain(field) {
			words, last, afterAt = words[:beforeLast], beforeLast, false
			continue
		}
		afterAt, beforeLast, last = field == "at" || field == "en", last, len(words)
		if !isPlain {
			field = withoutLink(field)
		}
		for _, r := range field {
			switch {
			case 'a' <= r|0x20 && r|0x20 <= 'z', '0' <= r && r <= '9':
				hash = (hash ^ uint32(r|0x20)) * fnvPrime
			case r == '?' || r == '\'':
			case r < utf8.RuneSelf:
				end()
			case r < 0x370 || !unicode.IsLetter(r): // a wrong charset turns these into one another, or into "?"
			default:
				if hash = (hash ^ uint32(r)) * fnvPrime; isWide(r) {
					end()
				}
			}
		}
		end()
	}
	return words
}

// cutField is one step of [strings.Fields] that also tells, in the same pass, whether
// the field lacks all that a link or an address needs.
func cutField(text string) (field, rest string, isPlain bool) {
	start := 0
	isPlain = true
	for i, r := range text {
		switch {
		case '@' < r && r < utf8.RuneSelf:
		case r == ':' || r == '@' || r == '<':
			isPlain = false
		case r != ' ' && !unicode.IsSpace(r):
		case i > start:
			return text[start:i], text[i:], isPlain
		default:
			start = i + utf8.RuneLen(r)
		}
	}
	return text[start:], "", isPlain
}

func isDomain(field string) bool {
	dot := strings.IndexByte(field, '.')
	return dot > 0 && dot+2 < len(field)
}

// withoutLink returns what a field has before any link or address.
func withoutLink(field string) string {
	if i := strings.IndexAny(field, "<["); i >= 0 && isLink(field[i:]) {
		field = field[:i]
	}
	if isLink(field) {
		return ""
	}
	return field
}

func isLink(text string) bool {
	return strings.Contains(text, "://") || strings.Contains(text, "@") || strings.Contains(text, "mailto:") ||
		strings.Contains(text, "cid:") || strings.Contains(text, "tel:") || strings.Contains(text, "<hidden>")
}

// isWide reports whether a character takes two columns, as those of Chinese,
// Japanese and Korean do.
func isWide(r rune) bool { return 0x2e80 <= r && r <= 0xd7ff || 0xff00 <= r && r <= 0xff60 }
