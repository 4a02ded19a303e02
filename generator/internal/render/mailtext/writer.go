package mailtext

import (
	"strconv"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/bidi"
	"github.com/threadpress/threadpress/generator/internal/body"
	"github.com/threadpress/threadpress/generator/internal/language"
	"github.com/threadpress/threadpress/generator/internal/patch"
	"github.com/threadpress/threadpress/generator/internal/review"
)

type tagPair struct{ open, close string }

var signTags = [...]tagPair{body.Added: {"<b class=ga>", "</b>"}, body.Removed: {"<b class=gr>", "</b>"}}

var diffTags = [...]tagPair{
	body.FileHeader: {"<span class=fh>", "</span>"},
	body.HunkHeader: {"<span class=hh>", "</span>"},
	body.Unchanged:  {},
	body.Added:      {"<ins>", "</ins>"},
	body.Removed:    {"<del>", "</del>"},
}

// A writer goes through a Text once, from top to bottom.
type writer struct {
	out     []byte
	text    string
	anchor  string
	href    func(id string) string
	words   *language.Catalogue
	isProse bool
	limits  quoteLimits
	hasBidi bool // the text has bidirectional controls

	files    []patch.File
	nextFile int

	// Each of these holds what has not yet been written.
	stat     []patch.StatLine
	spans    []span
	marks    []review.Range
	inserts  []Insert
	pictures []Picture
}

func (w *writer) raw(html string) { w.out = append(w.out, html...) }

func (w *writer) number(n int) { w.out = strconv.AppendInt(w.out, int64(n), 10) }

// escaped writes a range of a diff or a diffstat.
func (w *writer) escaped(start, end int) {
	code := w.text[start:end]
	if w.hasBidi {
		code = bidi.Code(code)
	}
	w.out = AppendEscaped(w.out, code)
}

// element writes a range of the text between tags, unless it is empty.
func (w *writer) element(tags *tagPair, start, end int) {
	if start < end {
		w.raw(tags.open)
		w.escaped(start, end)
		w.raw(tags.close)
	}
}

func isDimmed(k body.Kind) bool { return body.Signature <= k && k <= body.Note }

// blocks writes lines as blocks of prose and boxes of diff, with the inserts between.
func (w *writer) blocks(lines []body.Line) {
	together := func(a, b *body.Line) bool {
		return a.Depth == b.Depth && !b.StartsFile &&
			(a.Kind == b.Kind || a.Kind.InDiff() && b.Kind.InDiff() || isDimmed(a.Kind) && isDimmed(b.Kind)) &&
			(len(w.inserts) == 0 || w.inserts[0].At > a.End)
	}
	for block := range body.Blocks(lines, together) {
		first, end := &block[0], block[len(block)-1].End
		if first.Depth > 1 {
			w.raw("<div class=q")
			w.number(2 + int(first.Depth-2)%3)
			w.raw(">")
		}
		switch {
		case first.Kind.InDiff():
			w.diff(block)
		case first.Kind == body.Diffstat:
			w.diffstat(block)
		case w.isProse:
			w.typeset(block)
		case isDimmed(first.Kind):
			w.raw("<span class=g>")
			w.prose(first.Start, end)
			w.raw("</span>")
		default:
			w.prose(first.Start, end)
		}
		if first.Depth > 1 {
			w.raw("</div>")
		}
		for ; len(w.inserts) > 0 && w.inserts[0].At <= end; w.inserts = w.inserts[1:] {
			w.raw(w.inserts[0].HTML)
		}
	}
}

func (w *writer) diff(block []body.Line) {
	w.raw("<div class=d tabindex=0")
	if w.nextFile < len(w.files) && w.files[w.nextFile].Start < block[0].End {
		w.raw(` id="`)
		w.fileID(w.nextFile)
		w.raw(`"`)
		w.nextFile++
	}
	w.raw("><div>")
	for run := range body.Blocks(block, sameKind) {
		tags := &diffTags[run[0].Kind]
		w.raw(tags.open)
		w.code(run[0].Start, run[len(run)-1].End)
		w.raw(tags.close)
	}
	w.raw("</div></div>")
}

func (w *writer) fileID(file int) {
	w.out = appendAttribute(w.out, w.anchor)
	w.raw("-f")
	w.number(file + 1)
}

// code writes a range of a diff, with marks around spans.
func (w *writer) code(start, end int) {
	for ; len(w.marks) > 0 && w.marks[0].Start < end; w.marks = w.marks[1:] {
		mark := w.marks[0]
		w.coloured(start, mark.Start)
		w.raw("<mark>")
		w.coloured(mark.Start, mark.End)
		w.raw("</mark>")
		start = mark.End
	}
	w.coloured(start, end)
}

func (w *writer) coloured(start, end int) {
	for ; len(w.spans) > 0 && w.spans[0].start < end; w.spans = w.spans[1:] {
		s := w.spans[0]
		if from, to := max(s.start, start), min(s.end, end); from < to {
			w.escaped(start, from)
			w.element(s.tags, from, to)
			start = to
		}
		if s.end > end {
			break
		}
	}
	w.escaped(start, end)
}

func (w *writer) diffstat(block []body.Line) {
	w.raw("<div class=ds tabindex=0>")
	for _, l := range block {
		s, done := w.stat[0], l.Start
		w.stat = w.stat[1:]
		if s.File >= 0 {
			w.escaped(done, s.NameStart)
			w.raw(`<a href="#`)
			w.fileID(s.File)
			w.raw(`">`)
			w.escaped(s.NameStart, s.NameEnd)
			w.raw("</a>")
			done = s.NameEnd
		}
		if s.GraphStart < s.GraphEnd {
			firstMinus := s.GraphEnd - len(strings.TrimLeft(w.text[s.GraphStart:s.GraphEnd], "+"))
			w.escaped(done, s.GraphStart)
			w.element(&signTags[body.Added], s.GraphStart, firstMinus)
			w.element(&signTags[body.Removed], firstMinus, s.GraphEnd)
			done = s.GraphEnd
		}
		w.escaped(done, l.End)
	}
	w.raw("</div>")
}
