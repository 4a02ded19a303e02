package mailtext

import (
	"strings"

	"github.com/threadpress/threadpress/generator/internal/body"
)

// Where prose is set as prose, the text keeps every character, so that a copy of it
// is exact. The style sheet shrinks what is within these to nothing, or to a space.
var (
	unseen   = tagPair{"<u>", "</u>"} // quote marks and blank lines
	softWrap = tagPair{"<i>", "</i>"} // a line end within a sentence
)

const (
	// Code with a longer line than this is wrapped, unless it has columns.
	widestScrolled = 132
	// A box with no longer line than this has nothing to scroll, even on a phone.
	narrowBox = 28
	// More blank lines than this end a box of code.
	mostBlankInCode = 3
)

// typeset writes lines of one depth and kind as paragraphs and boxes of code.
func (w *writer) typeset(lines []body.Line) {
	for len(lines) > 0 {
		text := unitLength(lines)
		end := text
		for end < len(lines) && lines[end].Style == body.Blank {
			end++
		}
		switch first := lines[0]; {
		case text == 0:
			w.raw("<div class=blank>")
			w.escaped(first.Start, lines[end-1].End)
		case first.Style >= body.Code:
			w.codeBox(lines[:text], lines[end-1].End)
		default:
			w.paragraph(lines[:text], lines[end-1].End)
		}
		w.raw("</div>")
		lines = lines[end:]
	}
}

// unitLength returns how many of the first lines are one paragraph or one box.
func unitLength(lines []body.Line) (n int) {
	isCode := lines[0].Style >= body.Code
	for i, l := range lines {
		switch {
		case l.Style == body.Blank && isCode && i-n < mostBlankInCode:
		case l.Style == body.Blank, l.Style >= body.Code != isCode, l.Origin == body.Introduce != (lines[0].Origin == body.Introduce):
			return n
		default:
			n = i + 1
		}
	}
	return n
}

// paragraph opens a paragraph, and writes its lines and the blank ones up to end.
func (w *writer) paragraph(lines []body.Line, end int) {
	if isDimmed(lines[0].Kind) || lines[0].Origin == body.Introduce {
		w.raw(`<div class="para g">`)
	} else {
		w.raw("<div class=para>")
	}
	done, gap := lines[0].Start, &unseen
	for i, l := range lines {
		line := strings.TrimRight(w.text[l.Content:l.End], " \t\n")
		start, stop := l.Content, l.Content+len(line)
		if indent := len(line) - len(strings.TrimLeft(line, " \t")); i > 0 && lines[i-1].Style == body.Wrapped || i == 0 && (len(lines) == 1 || l.Style == body.Wrapped) {
			start += indent
		}
		w.element(gap, done, start)
		switch done, gap = stop, &unseen; {
		case i == len(lines)-1:
		case l.Style != body.Wrapped:
			done = l.End
		case !body.JoinsWithoutSpace(line):
			gap = &softWrap
		}
		w.prose(start, done)
	}
	w.close(done, end)
}

// close writes the last line end of a paragraph or a box, and the blank lines below it.
func (w *writer) close(start, end int) {
	if w.text[start:end] == "\n" {
		w.raw("\n")
	} else {
		w.element(&unseen, start, end)
	}
}

// codeBox opens a box, and writes its lines and the blank ones up to end.
func (w *writer) codeBox(lines []body.Line, end int) {
	widest, aligned := 0, 0
	for _, l := range lines {
		line := w.text[l.Content:l.End]
		if widest = max(widest, len(line)+7*strings.Count(line, "\t")); l.Style == body.Aligned {
			aligned++
		}
	}
	switch {
	case widest > widestScrolled && aligned < 3, widest <= narrowBox:
		w.raw("<div class=code>")
	default:
		w.raw(`<div class="code wide" tabindex=0>`)
	}
	stop := 0
	for i, l := range lines {
		w.element(&unseen, l.Start, l.Content)
		if stop = l.End; i == len(lines)-1 && w.text[stop-1] == '\n' {
			stop--
		}
		w.prose(l.Content, stop)
	}
	w.close(stop, end)
}

// prose writes a range of the text with its links and pictures.
func (w *writer) prose(start, end int) {
	for ; len(w.pictures) > 0 && w.pictures[0].End <= end; w.pictures = w.pictures[1:] {
		if p := w.pictures[0]; p.Start >= start {
			w.out = AppendLinked(w.out, w.text[start:p.Start], w.href, w.words)
			w.element(&placeholder, p.Start, p.End)
			w.raw(p.HTML)
			start = p.End
		}
	}
	w.out = AppendLinked(w.out, w.text[start:end], w.href, w.words)
}

var placeholder = tagPair{"<span hidden>", "</span>"}
