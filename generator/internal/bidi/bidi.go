// Package bidi makes visible the controls of Unicode's bidirectional algorithm (UAX #9).
// They have no glyph, and can make code or a name read differently from what it is.
// Arabic and Hebrew need them, though, so how many are shown depends on the kind of text.
//
// Each function returns text that has none as it is, without allocating.
package bidi

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	class "golang.org/x/text/unicode/bidi"
)

// The controls, by their abbreviations in UAX #9.
const (
	lre, rle, pdf, lro, rlo = '\u202a', '\u202b', '\u202c', '\u202d', '\u202e' // embeddings and overrides, which PDF closes
	lri, rli, fsi, pdi      = '\u2066', '\u2067', '\u2068', '\u2069'           // isolates, which PDI closes
	lrm, rlm, alm           = '\u200e', '\u200f', '\u061c'                     // marks, which act as unseen letters
)

func isMark(r rune) bool { return r == lrm || r == rlm || r == alm }

func isControl(r rune) bool { return lre <= r && r <= rlo || lri <= r && r <= pdi || isMark(r) }

// Has reports whether text has a control. It looks for the first bytes of their UTF-8.
func Has(text string) bool {
	for rest := text; ; rest = rest[1:] {
		i := strings.IndexByte(rest, 0xe2)
		if i < 0 {
			return strings.Contains(text, string(alm))
		}
		rest = rest[i:]
		if r, _ := utf8.DecodeRuneInString(rest); isControl(r) {
			return true
		}
	}
}

// Code shows every control, as "⟨U+202E⟩". It is for whatever a machine may be given.
func Code(text string) string {
	if !Has(text) {
		return text
	}
	return Replace(text, "⟨U+%04X⟩")
}

// Replace writes each control in a format that takes its number.
func Replace(text, format string) string {
	var out strings.Builder
	done := 0
	for i, r := range text {
		if isControl(r) {
			out.WriteString(text[done:i])
			fmt.Fprintf(&out, format, r)
			done = i + utf8.RuneLen(r)
		}
	}
	return out.String() + text[done:]
}

// Prose shows the controls of each line in which they reorder left-to-right text.
// Others stay, and their effect ends with their line.
func Prose(text string) string {
	if !Has(text) {
		return text
	}
	var out strings.Builder
	for line := range strings.Lines(text) {
		if Has(line) && misleads(line) {
			line = Code(line)
		}
		out.WriteString(line)
	}
	return out.String()
}

func misleads(line string) bool {
	if IsRightToLeft(line) {
		return overridesLetters(line)
	}
	// With nothing to turn, the other controls do nothing. Phones put them around numbers.
	i := strings.IndexFunc(line, func(r rune) bool { return r == rlm || r == alm })
	return strings.ContainsAny(line, string([]rune{rle, rlo, rli})) ||
		i >= 0 && strings.ContainsFunc(line[i:], func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// overridesLetters reports whether an override may write left-to-right letters or digits backwards.
func overridesLetters(line string) bool {
	depth := 0
	for _, r := range line {
		switch {
		case r == rlo || depth > 0 && (r == lre || r == rle || r == lro):
			depth++
		case depth > 0 && r == pdf:
			depth--
		case depth > 0 && (unicode.IsDigit(r) || unicode.IsLetter(r) && !isRightToLeft(r) || lri <= r && r <= pdi):
			return true
		}
	}
	return false
}

// Label is for a name or a subject, which shares its line with other text. It shows
// the controls unless they serve right-to-left letters, and then closes what they
// leave open. Marks at the end, as Hotmail put after every subject, are dropped.
func Label(text string) string {
	if !Has(text) {
		return text
	}
	if !IsRightToLeft(text) {
		return Code(strings.TrimRightFunc(text, isMark))
	}
	if strings.ContainsAny(text, string([]rune{lro, rlo})) {
		return Code(text)
	}
	var out, open []rune // open has the closer of each
	for _, r := range text {
		switch r {
		case lre, rle:
			open = append(open, pdf)
		case lri, rli, fsi:
			open = append(open, pdi)
		case pdf, pdi:
			if len(open) == 0 || open[len(open)-1] != r {
				continue // it could close something of the page's
			}
			open = open[:len(open)-1]
		}
		out = append(out, r)
	}
	slices.Reverse(open)
	return string(append(out, open...))
}

// IsRightToLeft reports whether text has a letter that is written from the right.
func IsRightToLeft(text string) bool { return strings.ContainsFunc(text, isRightToLeft) }

func isRightToLeft(r rune) bool {
	const hebrew = 0x590 // the first such script
	if r < hebrew || !unicode.IsLetter(r) {
		return false
	}
	properties, _ := class.LookupRune(r)
	return properties.Class() == class.R || properties.Class() == class.AL
}
