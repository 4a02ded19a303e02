package likeness

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A reading says what may differ between two texts that are the same.
type reading struct {
	reflowed  bool // spaces and quote marks, which flowed text and an mbox's escapes change
	archived  bool // the number of "?" that stand for a letter
	anyLetter bool // every letter outside ASCII
	budget    int  // the bytes that may yet be read; texts that need more differ
}

func (r *reading) equal(a, b string) bool {
	rest, ok := r.cut(a, b)
	return ok && r.skip(rest) == ""
}

// cut returns what follows prefix in text, if text starts with the same words.
func (r *reading) cut(text, prefix string) (rest string, ok bool) {
	for prefix = strings.TrimRight(prefix, r.layout()); prefix != ""; r.budget-- {
		if r.budget < 0 {
			return "", false
		}
		if text != "" && text[0] == prefix[0] && !isLetterOrLost(rune(text[0])) {
			text, prefix = text[1:], prefix[1:]
			continue
		}
		if t, p, ok := cutAtSigns(text, prefix); ok {
			text, prefix = t, p
			continue
		}
		if t, p := r.skip(text), r.skip(prefix); len(t) < len(text) || len(p) < len(prefix) {
			text, prefix = t, p
			continue
		}
		var theirs, own []rune
		theirs, text = r.cutLetters(text)
		own, prefix = r.cutLetters(prefix)
		if len(own) == 0 || len(theirs) == 0 || !r.sameLetters(own, theirs) {
			return "", false
		}
	}
	return text, true
}

// layout returns the characters that say nothing.
func (r *reading) layout() string {
	if r.reflowed {
		return gap + "\n \t>"
	}
	return gap + "\n"
}

// skip returns s without the layout that it starts with.
func (r *reading) skip(s string) string {
	rest := strings.TrimLeft(s, r.layout())
	r.budget -= len(s) - len(rest)
	return rest
}

func isLost(c rune) bool         { return c == '?' || c == utf8.RuneError }
func isLetterOrLost(c rune) bool { return c == '?' || c >= utf8.RuneSelf }

// cutLetters cuts the run of "?" and of letters outside ASCII that s starts with.
// The run ends with its paragraph.
func (r *reading) cutLetters(s string) (letters []rune, rest string) {
	for rest = s; ; r.budget-- {
		c, size := utf8.DecodeRuneInString(s)
		if size == 0 || !isLetterOrLost(c) {
			return letters, rest
		}
		letters, rest = append(letters, c), s[size:]
		if s = r.skip(rest); strings.Contains(rest[:len(rest)-len(s)], "\n\n") {
			return letters, rest
		}
	}
}

func (r *reading) sameLetters(a, b []rune) bool {
	// The tables of a charset differ in their dashes and quotation marks.
	onlyMarks := r.reflowed && r.archived && !slices.ContainsFunc(slices.Concat(a, b), func(c rune) bool { return !unicode.IsPunct(c) })
	return r.anyLetter || onlyMarks || r.spoilsTo(a, b) || r.spoilsTo(b, a)
}

// spoilsTo reports whether spoilt is good, or good with "?" for some of its letters.
func (r *reading) spoilsTo(good, spoilt []rune) bool {
	if slices.Equal(good, spoilt) {
		return true
	}
	if !slices.ContainsFunc(spoilt, isLost) || !r.archived && !slices.ContainsFunc(good, func(c rune) bool { return c != '?' }) {
		return false
	}
	for _, c := range spoilt {
		if isLost(c) {
			continue
		}
		i := slices.Index(good, c)
		if i < 0 {
			return false
		}
		good = good[i+1:]
	}
	return true
}

// cutAtSigns cuts "@" from one text and a spelling of it from the other.
func cutAtSigns(a, b string) (restOfA, restOfB string, ok bool) {
	restOfA, signA := cutSign(a)
	restOfB, signB := cutSign(b)
	switch {
	case signA && !signB:
		restOfB, signB = cutAtWord(b)
	case signB && !signA:
		restOfA, signA = cutAtWord(a)
	}
	return restOfA, restOfB, signA && signB
}

func cutSign(s string) (rest string, ok bool) {
	if rest, ok = strings.CutPrefix(s, "@"); ok {
		return rest, true
	}
	return strings.CutPrefix(s, "(a)")
}

// atWords are Mailman's translations of " at " that are in ASCII.
var atWords = []string{" a bildua ", " at ", " en ", " a ", " na ", " op ", " w ", " em ", " la "}

func cutAtWord(s string) (rest string, ok bool) {
	for _, word := range atWords {
		if rest, ok := strings.CutPrefix(s, word); ok {
			return rest, true
		}
	}
	const longest = 16
	word, _, ended := strings.Cut(strings.TrimPrefix(s[:min(len(s), longest)], " "), " ")
	if strings.HasPrefix(s, " ") && ended && strings.ContainsFunc(word, isLetterOrLost) {
		return s[len(word)+2:], true
	}
	return s, false
}
