package mailtext

import (
	"cmp"
	"slices"

	"github.com/threadpress/threadpress/generator/internal/body"
	"github.com/threadpress/threadpress/generator/internal/highlight"
	"github.com/threadpress/threadpress/generator/internal/review"
)

// maxHunk is the size past which a hunk gets only its add and delete colours.
const maxHunk = 1 << 20

// A span is a coloured range of the text.
type span struct {
	start, end int
	tags       *tagPair
}

// The commonest classes get the shortest tags: there are millions in a large archive.
var classTags = [...]tagPair{
	highlight.Keyword:  {"<b>", "</b>"},
	highlight.Comment:  {"<i>", "</i>"},
	highlight.Function: {"<u>", "</u>"},
	highlight.Type:     {"<em>", "</em>"},
	highlight.Builtin:  {"<em>", "</em>"},
	highlight.Number:   {"<var>", "</var>"},
	highlight.String:   {"<b class=s>", "</b>"},
	highlight.Preproc:  {"<b>", "</b>"},
}

// colour finds the syntax and the changed words in every hunk.
func (t *Text) colour() {
	inHunk := func(a, b *body.Line) bool {
		return a.Kind.InHunk() && b.Kind.InHunk() && a.Depth == b.Depth && !b.StartsFile
	}
	var lexer *highlight.Lexer
	lexerPath := ""
	for hunk := range body.Blocks(t.body.Lines, inHunk) {
		if !hunk[0].Kind.InHunk() || hunk[len(hunk)-1].End-hunk[0].Start > maxHunk {
			continue
		}
		if path := cmp.Or(hunk[0].Path, t.options.QuotedFile); path != lexerPath {
			lexer, lexerPath = highlight.ForFile(path), path
		}
		if lexer != nil {
			t.colourSyntax(hunk, lexer)
		}
		t.markWords(hunk)
	}
}

// colourSyntax lexes the old and the new side of a hunk apart, since only then
// is each a piece of a real file. Unchanged lines take the new side's colours.
func (t *Text) colourSyntax(hunk []body.Line, lexer *highlight.Lexer) {
	t.newSide.lex(t, lexer, hunk, body.Removed)
	if slices.ContainsFunc(hunk, func(l body.Line) bool { return l.Kind == body.Removed }) {
		t.oldSide.lex(t, lexer, hunk, body.Added)
	}
	for i, l := range hunk {
		start := codeStart(t.body.Text, l)
		joins := i > 0 && l.Depth == 0 && hunk[i-1].Kind == l.Kind
		if l.Kind == body.Removed {
			t.oldSide.take(t, start, l.End, joins)
			continue
		}
		t.newSide.take(t, start, l.End, joins)
		if l.Kind == body.Unchanged {
			t.oldSide.at += l.End - start
		}
	}
}

// codeStart returns where a hunk's line goes on after its first column, which a
// mailer may have eaten.
func codeStart(text string, l body.Line) int {
	if l.Content < l.End && (l.Kind != body.Unchanged || text[l.Content] == ' ') {
		return l.Content + 1
	}
	return l.Content
}

// A side is the lexed old or new text of a hunk, being read line by line.
type side struct {
	code     []byte
	spans    []highlight.Span
	next, at int
}

func (s *side) lex(t *Text, lexer *highlight.Lexer, hunk []body.Line, without body.Kind) {
	s.code = s.code[:0]
	for _, l := range hunk {
		if l.Kind != without {
			s.code = append(s.code, t.body.Text[codeStart(t.body.Text, l):l.End]...)
		}
	}
	s.spans, s.next, s.at = lexer.Spans(s.spans[:0], string(s.code)), 0, 0
}

// take moves the next line's spans to where that line lies in the mail. With
// joins, a span that came from the line above goes on as one element.
func (s *side) take(t *Text, start, end int, joins bool) {
	from, to := s.at, s.at+end-start
	s.at = to
	for ; s.next < len(s.spans) && int(s.spans[s.next].Start) < to; s.next++ {
		found := s.spans[s.next]
		spanStart, spanEnd := int(found.Start), int(found.End)
		if spanEnd <= from {
			continue
		}
		here := span{start + max(spanStart, from) - from, start + min(spanEnd, to) - from, &classTags[found.Class]}
		if joins && spanStart < from && len(t.spans) > 0 {
			t.spans[len(t.spans)-1].end = here.end
		} else {
			t.spans = append(t.spans, here)
		}
		if spanEnd > to {
			return
		}
	}
}

// markWords marks the changed words wherever added lines follow removed ones.
func (t *Text) markWords(hunk []body.Line) {
	var before []body.Line
	for run := range body.Blocks(hunk, sameKind) {
		if run[0].Kind == body.Added && len(before) > 0 && before[0].Kind == body.Removed {
			inOld, inNew := review.ChangedWords(t.body.Unquoted(before), t.body.Unquoted(run))
			t.addMarks(before, inOld)
			t.addMarks(run, inNew)
		}
		before = run
	}
}

func sameKind(a, b *body.Line) bool { return a.Kind == b.Kind }

// addMarks moves ranges of a run's unquoted text to where they lie in the mail.
func (t *Text) addMarks(run []body.Line, ranges []review.Range) {
	offset := 0
	for _, l := range run {
		shift := l.Content - offset
		offset += l.End - l.Content
		for ; len(ranges) > 0 && ranges[0].Start < offset; ranges = ranges[1:] {
			t.marks = append(t.marks, review.Range{Start: ranges[0].Start + shift, End: ranges[0].End + shift})
		}
	}
}
