package htmltext

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"
)

// struckMark stands on both sides of struck-out words, as in Markdown.
const struckMark = "~~"

// A span is an element whose style changes what its text means. Only the outermost
// of a style counts.
type span struct {
	name  atom.Atom
	depth int // how many elements of that name are open; 0 outside the span
}

// enter notes a start tag, and reports whether it begins the span.
func (s *span) enter(name atom.Atom, hasStyle bool) bool {
	if s.depth == 0 && hasStyle {
		*s = span{name, 1}
		return true
	}
	if s.depth > 0 && name == s.name {
		s.depth++
	}
	return false
}

// leave notes an end tag, and reports whether it ends the span.
func (s *span) leave(name atom.Atom) bool {
	if s.depth == 0 || name != s.name {
		return false
	}
	s.depth--
	return s.depth == 0
}

// startMarks notes an element that is struck out, raised or lowered.
func (c *converter) startMarks(t tag) {
	isStruck := t.name == atom.S || t.name == atom.Strike || t.name == atom.Del || strings.Contains(t.style, "line-through")
	if c.struck.enter(t.name, isStruck) {
		c.striking = true
	}
	sign := ""
	if t.name == atom.Sup || strings.Contains(t.style, "vertical-align:super") {
		sign = "^"
	} else if t.name == atom.Sub || strings.Contains(t.style, "vertical-align:sub") {
		sign = "_"
	}
	if c.script.enter(t.name, sign != "") {
		c.scriptSign, c.scriptStart = sign, len(c.out)
	}
}

func (c *converter) endMarks(name atom.Atom) {
	if c.script.leave(name) {
		c.markScript()
	}
	if c.struck.leave(name) {
		c.striking = false
		c.endStruck()
	}
}

// markScript writes the exponent or index that has just ended as "^3" or "_(n+1)".
// An ordinal's ending, a sign such as ® and a line of small print need no mark.
func (c *converter) markScript() {
	const longest = 24
	written := c.out[min(c.scriptStart, len(c.out)):]
	text := string(bytes.TrimSpace(written))
	if len(written) > longest || strings.ContainsAny(text, "\n\v[") || !strings.ContainsFunc(text, isAlphanumeric) ||
		bytes.HasSuffix(written, []byte("\n")) || c.scriptSign == "^" && slices.Contains(plainScripts, text) {
		return
	}
	start := len(c.out) - len(bytes.TrimLeftFunc(written, unicode.IsSpace))
	if start == 0 || c.out[start-1] == '\n' {
		return
	}
	tail := string(c.out[start+len(text):])
	if strings.ContainsFunc(strings.TrimLeft(text, "-−"), func(r rune) bool { return !isAlphanumeric(r) }) {
		text = "(" + text + ")"
	}
	c.out = append(c.out[:start], c.scriptSign+text+tail...)
}

var plainScripts = strings.Fields("st nd rd th er re ère ème nde o a º ª TM")

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// endStruck closes the struck-out words on this line, if there are any.
func (w *writer) endStruck() {
	if w.inStruck {
		w.out, w.inStruck = append(w.out, struckMark...), false
	}
}
