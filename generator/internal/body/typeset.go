package body

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/threadpress/threadpress/generator/internal/body/quote"
)

// A Style says how a line is set where prose is set as prose.
type Style uint8

// The styles of a line. Those from Code on need a fixed pitch.
const (
	Plain   Style = iota // prose whose line end the author meant
	Wrapped              // prose that runs on into the next line
	Blank
	Code    // source, a session or a log
	Aligned // a table or a drawing
)

// Typeset sets the style of each line that is no part of a diff.
func (b *Body) Typeset() {
	looks := make([]look, len(b.Lines))
	var paragraphs [][2]int
	for i := range b.Lines {
		l := &b.Lines[i]
		switch {
		case l.Kind >= Diffstat:
			continue
		case b.isBlank(l):
			l.Style = Blank
			continue
		}
		looks[i] = b.lookAt(l)
		if n := len(paragraphs) - 1; n >= 0 && paragraphs[n][1] == i && goTogether(&b.Lines[i-1], l) {
			paragraphs[n][1]++
		} else {
			paragraphs = append(paragraphs, [2]int{i, i + 1})
		}
	}
	for _, p := range paragraphs {
		b.settle(b.Lines[p[0]:p[1]], looks[p[0]:p[1]])
	}
	b.bridge(paragraphs, looks)
	for _, p := range paragraphs {
		for run := range Blocks(b.Lines[p[0]:p[1]], func(x, y *Line) bool { return x.Style == y.Style }) {
			if run[0].Style == Plain && run[0].Kind != Signature && run[0].Origin != Introduce {
				b.markWrapped(run)
			}
		}
	}
}

func goTogether(a, b *Line) bool {
	return a.Depth == b.Depth && a.Kind == b.Kind && a.Origin == Introduce == (b.Origin == Introduce)
}

func (b *Body) lookAt(l *Line) look {
	line := b.content(l)
	switch found := lookOf(line); {
	case l.Origin == Introduce, l.Kind != Prose && (l.Kind != Signature || found != looksAligned):
		return looksProse
	case line[0] == '>' && l.Depth == 0:
		return looksCode
	default:
		return found
	}
}

// settle gives a style to the lines of a paragraph, each by its look and its neighbours'.
func (b *Body) settle(lines []Line, looks []look) {
	code, prose := 0, 0
	for _, found := range looks {
		if found == looksProse {
			prose++
		} else if found >= looksCode {
			code++
		}
	}
	// A sentence may name a function, and be wrapped so that little else is on that line.
	for i := range lines {
		line := b.content(&lines[i])
		if looks[i] == looksCode && code <= prose && i > 0 && looks[i-1] == looksProse && !startsAsCode(line) && !endsAsCode(line) && b.runsOn(&lines[i-1], &lines[i], 0) {
			looks[i] = looksProse
			code--
		}
	}
	if code == 0 {
		return
	}
	first, last := 0, len(lines)-1
	for looks[first] < looksCode {
		first++
	}
	for looks[last] < looksCode {
		last--
	}
	for i := range lines {
		l, line := &lines[i], b.content(&lines[i])
		isCode := looks[i] >= looksCode
		switch {
		case isCode:
		case first < i && i < last: // a comment, or a sentence in a log
			beside := looks[i] == looksUnsure && (lines[i-1].Style >= Code || looks[i+1] >= looksCode)
			isCode = (beside || code >= 2*prose) && !leadsIn(line) || code > 4*prose
		case looks[i] == looksUnsure:
			beside := i > last && lines[i-1].Style >= Code || i < first && (prose == 0 || i+1 == first && b.indent(l) > 1)
			isCode = beside && !readsAsRemark(line)
		default:
			isCode = code >= 3*prose && !readsAsRemark(line) && (i < first || lines[i-1].Style >= Code)
		}
		if looks[i] == looksAligned {
			l.Style = Aligned
		} else if isCode {
			l.Style = Code
		}
	}
}

// leadsIn reports whether a line is words that end with a colon.
func leadsIn(line string) bool {
	return strings.HasSuffix(line, ":") && takeCensus(line[:min(len(line), 200)]).odd == 0
}

// readsAsRemark reports whether a line is punctuated as people write, or only greets.
func readsAsRemark(line string) bool {
	return leadsIn(line) || strings.IndexByte(".?!,", line[len(line)-1]) >= 0 && !strings.HasSuffix(line, "..") && !strings.ContainsAny(line, "(=_") || quote.IsGreeting(line)
}

// bridge takes for code the paragraphs that lie between others of code and do not
// read as remarks. Outlook makes a paragraph of each line of a log.
func (b *Body) bridge(paragraphs [][2]int, looks []look) {
	const mostBetween = 12
	from := -1 // the first paragraph after the last code
	for n, p := range paragraphs {
		first, last := &b.Lines[p[0]], &b.Lines[p[1]-1]
		if n > 0 && !goTogether(&b.Lines[paragraphs[n-1][0]], first) {
			from = -1
		}
		if from >= 0 && first.Kind == Prose && first.Origin != Introduce && b.isOutput(b.Lines[p[0]:p[1]]) {
			for i := p[0]; i < p[1]; i++ {
				b.Lines[i].Style = max(b.Lines[i].Style, Code)
			}
		}
		if first.Style >= Code && from >= 0 && n-from <= mostBetween {
			for _, between := range paragraphs[from:n] {
				for i := between[0]; i < between[1]; i++ {
					b.Lines[i].Style = max(b.Lines[i].Style, Code)
				}
			}
		}
		line := b.content(last)
		if last.Style >= Code {
			from = n + 1
		} else if readsAsRemark(line) || looks[p[0]] == looksProse || bulletLength(b.content(first)) > 0 || isWords(line) && b.indent(last) < 2 {
			from = -1
		}
	}
}

// isOutput reports whether a paragraph below code is more of what a program printed:
// half of it is code, or short lines that give a value or tell of progress.
func (b *Body) isOutput(lines []Line) bool {
	const mostWords = 8
	printed := 0
	for i := range lines {
		line := b.content(&lines[i])
		label, _, hasValue := strings.Cut(line, ": ")
		isShort := strings.Count(line, " ") < mostWords && !isLink(line) && bulletLength(line) == 0
		switch {
		case lines[i].Style >= Code:
			printed++
		case isShort && hasValue && len(label) > 2 && !readsAsRemark(line), isShort && strings.HasSuffix(line, "...") && strings.Contains(line+" ", "ing "):
			printed++
		case i == 0 && (readsAsRemark(line) || lookOf(line) == looksProse):
			return false
		}
	}
	return printed*2 >= len(lines)
}

// isWords reports whether a line has only letters and spaces, as "and then" between two commands has.
func isWords(line string) bool {
	return !strings.ContainsFunc(line, func(r rune) bool { return !unicode.IsLetter(r) && r != ' ' })
}

func (b *Body) indent(l *Line) int {
	line := b.Text[l.Content:l.End]
	if line[0] == '\t' {
		return 8
	}
	return len(line) - len(strings.TrimLeft(line, " "))
}

// markWrapped marks the lines of some prose that a mailer or an editor broke for their length.
func (b *Body) markWrapped(lines []Line) {
	const widestWrap = 100
	margin := 0
	for i := range lines {
		if width := Width(b.content(&lines[i])); width <= widestWrap {
			margin = max(margin, width)
		}
	}
	for i := range len(lines) - 1 {
		// Wrapping twice leaves long and short lines by turns.
		line, next := b.content(&lines[i]), b.content(&lines[i+1])
		isStub := i > 0 && lines[i-1].Style == Wrapped && !strings.ContainsAny(line[len(line)-1:], ".:?!") && lookOf(next) == looksProse && bulletLength(next) == 0
		if isStub || b.runsOn(&lines[i], &lines[i+1], margin) {
			lines[i].Style = Wrapped
		}
	}
}

// runsOn reports whether a line ends only because the next word did not fit within a margin.
func (b *Body) runsOn(l, below *Line, margin int) bool {
	const narrowest, usual, widest, slack = 36, 62, 100, 10
	line, next := b.content(l), b.content(below)
	word, _, _ := strings.Cut(next, " ")
	if bulletLength(next) > 0 || isRule(line) || isRule(next) || isPicture(line) || isPicture(next) || next[0] == '[' && strings.HasSuffix(word, "]") ||
		strings.HasSuffix(word, ":") && unicode.IsUpper(rune(word[0])) && !unicode.IsLower(rune(line[len(line)-1])) {
		return false
	}
	width := Width(line)
	first, _ := utf8.DecodeRuneInString(next)
	last, _ := utf8.DecodeLastRuneInString(line)
	switch {
	case width < narrowest || !strings.Contains(line, " ") && !isWide(last):
		return false
	case strings.Contains(word, "://"):
		return unicode.IsLetter(last) && !strings.Contains(line, "://")
	case unicode.IsLower(first) && (unicode.IsLetter(last) || last == ','):
		return true
	case last == ':' && (margin == 0 || !unicode.IsLower(first)), width > widest:
		return false
	case isWide(first):
		word = string(first)
	}
	return width+1+Width(word) >= max(usual, margin-slack)
}

// Width returns about how many columns a text takes.
func Width(text string) (columns int) {
	for _, r := range text {
		if columns++; isWide(r) {
			columns++
		}
	}
	return columns
}

// JoinsWithoutSpace reports whether a wrapped line is in a script that has no spaces.
func JoinsWithoutSpace(line string) bool {
	last, _ := utf8.DecodeLastRuneInString(line)
	return isWide(last) && !unicode.Is(unicode.Hangul, last)
}
