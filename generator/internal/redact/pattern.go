package redact

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"
)

// A pattern is a phrase, a name or an address, to be found however it was wrapped.
type pattern struct {
	letters
	lead, trail string // the punctuation at its ends
	// A long pattern is not met by chance, so any gap may stand between its letters.
	isLong bool
	// isWhole patterns do not match within a word.
	isWhole bool
}

// The numbers of letters from which a pattern is long, and from which a phrase is
// blanked within a word too.
const (
	longPattern = 8
	longWord    = 6
)

func newPattern(text string) pattern {
	p := pattern{letters: readLetters(text, literally)}
	if len(p.placed().places) > 0 {
		p.lead, p.trail = strings.TrimSpace(text[:p.places[0].start]), strings.TrimSpace(text[p.places[len(p.places)-1].end:])
	}
	length := utf8.RuneCount(p.folded)
	isNumber := len(bytes.Trim(p.folded, "0123456789")) == 0
	p.isLong, p.isWhole = length >= longPattern || isNumber && length >= longPattern-1, length < longWord
	return p
}

// HasLetters reports whether a phrase has anything by which it can be found.
func HasLetters(phrase string) bool { return len(readLetters(phrase, literally).folded) > 0 }

// newPatterns returns the pattern of a text, and those of what old mailers and
// archivers make of its accents: "Jos?" and "JosÃ©".
func newPatterns(text string) []pattern {
	text = norm.NFC.String(text)
	patterns := []pattern{newPattern(text)}
	lost := strings.Map(func(r rune) rune {
		if r >= utf8.RuneSelf {
			return '?'
		}
		return r
	}, text)
	if p := newPattern(lost); lost != text && 3*len(p.folded) >= 2*utf8.RuneCount(patterns[0].folded) && len(p.folded) >= longWord {
		garbled, _ := charmap.Windows1252.NewDecoder().String(text) // every byte decodes
		patterns = append(patterns, p, newPattern(garbled))
	}
	return patterns
}

// A match is a range of a text's letters.
type match struct{ from, to int }

// matches returns where p stands in l.
func (p *pattern) matches(l *letters) (found []match) {
	for from := 0; len(p.folded) > 0; from++ {
		i := bytes.Index(l.folded[from:], p.folded)
		if i < 0 {
			break
		}
		from += i
		if m := (match{from, from + len(p.folded)}); p.fits(l.placed(), m) {
			found, from = append(found, m), m.to-1
		}
	}
	return found
}

func (p *pattern) fits(l *letters, m match) bool {
	if p.isWhole && (l.continuesWord(m.from) || l.continuesWord(m.to)) {
		return false
	}
	if p.isLong {
		return true
	}
	for i := 1; i < len(p.places); i++ {
		wanted, got := p.places[i].before&(spaced|broken) != 0, l.places[m.from+i].before
		if got&broken == 0 && wanted != (got&spaced != 0) {
			return false
		}
	}
	// Of "C++", little is left without its punctuation.
	start, end := l.span(m)
	return len(p.folded) > 3 || strings.HasSuffix(l.text[:start], p.lead) && strings.HasPrefix(l.text[end:], p.trail)
}

// continuesWord reports whether the letters on both sides of an offset belong to
// one word, in an alphabet that puts spaces between words.
func (l *letters) continuesWord(at int) bool {
	if at == 0 || at == len(l.folded) || l.places[at].before&(spaced|broken) != 0 {
		return false
	}
	left, _ := utf8.DecodeLastRune(l.folded[:at])
	right, _ := utf8.DecodeRune(l.folded[at:])
	return isSpacedLetter(left) && isSpacedLetter(right)
}

func isSpacedLetter(r rune) bool { return r < 0xE00 && unicode.IsLetter(r) }

// span returns the range of the text that a match covers.
func (l *letters) span(m match) (start, end int) {
	return int(l.places[m.from].start), int(l.places[m.to-1].end)
}

// A blank is a range of a text, and what takes its place.
type blank struct {
	start, end int
	mark       string
}

// blanks covers a match with a blank for each line and each run of text between
// tags, so that quotes, diffs and markup keep their shape. The first has mark,
// and the first of each further line has again.
func (l *letters) blanks(m match, mark, again string) []blank {
	blanks := []blank{{int(l.places[m.from].start), int(l.places[m.from].end), mark}}
	for _, at := range l.places[m.from+1 : m.to] {
		last, start, end := &blanks[len(blanks)-1], int(at.start), int(at.end)
		between := l.text[min(last.end, start):start]
		opens := strings.IndexAny(between, "\r\n")
		closes, mark := strings.LastIndexAny(between, "\r\n"), again
		if tag := strings.IndexByte(between, '<'); l.reading == untagged && tag >= 0 && (opens < 0 || tag < opens) {
			opens, closes, mark = tag, tag, ""
		}
		if at.before&broken == 0 || opens < 0 {
			last.end = end
			continue
		}
		rest := strings.TrimLeft(between[max(closes, strings.LastIndexByte(between, '>'))+1:], " \t|+-")
		last.end += len(strings.TrimRight(between[:opens], " "))
		blanks = append(blanks, blank{start - len(rest), end, mark})
	}
	return blanks
}

// widen takes what stands before and after some blanks into them, where the text has it.
func widen(blanks []blank, text, before, after string) {
	if first := &blanks[0]; strings.HasSuffix(text[:first.start], before) {
		first.start -= len(before)
	}
	if last := &blanks[len(blanks)-1]; strings.HasPrefix(text[last.end:], after) {
		last.end += len(after)
	}
}

// applyBlanks returns text with each blank's mark in its place. Of blanks that
// overlap, the first and longest gives the mark.
func applyBlanks(text string, blanks []blank) string {
	if len(blanks) == 0 {
		return text
	}
	slices.SortStableFunc(blanks, func(a, b blank) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	var out strings.Builder
	done := 0
	for _, b := range blanks {
		if b.start >= done {
			out.WriteString(text[done:b.start])
			out.WriteString(b.mark)
		}
		done = max(done, b.end)
	}
	out.WriteString(text[done:])
	return out.String()
}
