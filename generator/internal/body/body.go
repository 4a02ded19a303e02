// Package body says what each line of a message's text is: prose, a quote, a
// part of a diff, a diffstat, a signature or a list's footer. Package quote
// defines what is quoted, and package patch what is a diff.
//
// The lines of a [Body] are offsets into its text, and cover that text in order
// with no gap, so whatever shows them shows exactly what was written. Only a
// [Thread] knows of other mail. Nothing here writes markup, and cost is linear in the text.
package body

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/threadpress/threadpress/generator/internal/body/quote"
	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/patch"
)

// A Kind is what a line holds once its quote marks are taken off.
type Kind uint8

// The kinds of line. A quoted line is prose or a part of a diff.
const (
	Prose Kind = iota
	Signature
	Footer     // a list's
	Disclaimer // what a firm's server adds to all its mail
	Note       // an archiver's, on a part that it took out
	Diffstat
	FileHeader
	HunkHeader
	Unchanged
	Added
	Removed
)

// InDiff reports whether the kind is a part of a diff.
func (k Kind) InDiff() bool { return k >= FileHeader }

// InHunk reports whether the kind is a line of code in a diff.
func (k Kind) InHunk() bool { return k >= Unchanged }

// A Line is one line of a text.
type Line struct {
	Start      int
	Content    int // past the quote marks
	End        int // past the line end
	Kind       Kind
	Depth      uint8  // of quoting; 0 for the author's own line
	Origin     Origin // set by [Body.MarkHistory]
	Style      Style  // set by [Body.Typeset]
	StartsFile bool   // it is the first line of a file's diff
	// Path is the file that a line in a hunk belongs to. Where a quoted diff names
	// none it is the last that the text named, or "".
	Path string
}

// maxDepth is the depth that deeper quotes are given.
const maxDepth = 101

// Lines yields the lines of text with their quote marks read, and leaves their
// kinds unset. The files are those that [patch.Parse] finds in text.
func Lines(text string, files []patch.File) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		quotes, ahead, start := quote.NewScanner(text), files, 0
		for line := range strings.Lines(text) {
			l := Line{Start: start, Content: start, End: start + len(line)}
			for len(ahead) > 0 && ahead[0].End <= start {
				ahead = ahead[1:]
			}
			if len(ahead) == 0 || start < ahead[0].Start {
				depth, content := quotes.Line(l.Start, l.End)
				l.Depth, l.Content = uint8(min(depth, maxDepth)), content
			}
			if !yield(l) {
				return
			}
			start = l.End
		}
	}
}

// Blocks yields the longest runs of lines in which each goes with the one before.
func Blocks(lines []Line, together func(a, b *Line) bool) iter.Seq[[]Line] {
	return func(yield func([]Line) bool) {
		for rest := lines; len(rest) > 0; {
			n := 1
			for n < len(rest) && together(&rest[n-1], &rest[n]) {
				n++
			}
			if !yield(rest[:n]) {
				return
			}
			rest = rest[n:]
		}
	}
}

// SameVoice reports whether two lines are both the author's own, or both history.
func SameVoice(a, b *Line) bool { return (a.Origin == Own) == (b.Origin == Own) }

// SameQuoting reports whether two lines are both quoted, however deeply, or neither is.
func SameQuoting(a, b *Line) bool { return (a.Depth > 0) == (b.Depth > 0) }

// A Body is a text whose lines are classified. The zero value is an empty text,
// and setting another text reuses the memory of the last.
type Body struct {
	Text  string
	Lines []Line
	Stat  []patch.StatLine // one for each line of kind Diffstat

	lastPath string
	unquoted []byte
}

// Set classifies a text. The files are those that [patch.Parse] finds in it.
func (b *Body) Set(text string, files []patch.File) {
	b.split(text, files)
	b.markDiffs(b.Lines, files, false)
	b.Stat = patch.Diffstat(text, files)
	footer, stat := message.Footer(text), b.Stat
	for i := range b.Lines {
		switch l := &b.Lines[i]; {
		case len(stat) > 0 && stat[0].NameStart < l.End:
			l.Kind, stat = Diffstat, stat[1:]
		case l.Kind == Prose && l.Depth == 0 && l.Start >= footer:
			l.Kind = Footer
		}
	}
	b.spareAnswersInFooters()
	for block := range Blocks(b.Lines, func(x, y *Line) bool { return x.Depth == y.Depth && x.Kind.InDiff() == y.Kind.InDiff() }) {
		if block[0].Depth > 0 {
			b.markQuotedDiffs(block)
		} else {
			b.markSignature(block)
		}
	}
	b.markNotices()
}

// content returns a line without its quote marks and the white space around it.
func (b *Body) content(l *Line) string {
	return strings.TrimFunc(b.Text[l.Content:l.End], func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' })
}

func (b *Body) isBlank(l *Line) bool { return !l.Kind.InDiff() && b.content(l) == "" }

func (b *Body) allBlank(lines []Line) bool {
	return !slices.ContainsFunc(lines, func(l Line) bool { return !b.isBlank(&l) })
}

// SetUnified classifies a text that is all hunks, with no file headers.
func (b *Body) SetUnified(text string) {
	b.split(text, []patch.File{{End: len(text)}})
	for i := range b.Lines {
		l := &b.Lines[i]
		if l.Kind = ChangeKind(text[l.Start:l.End]); text[l.Start] == '@' {
			l.Kind = HunkHeader
		}
	}
}

func (b *Body) split(text string, files []patch.File) {
	b.Text, b.Lines, b.Stat, b.lastPath = text, b.Lines[:0], nil, ""
	for l := range Lines(text, files) {
		b.Lines = append(b.Lines, l)
	}
}

// Unquoted returns the text of a block of lines of one depth, without quote marks.
func (b *Body) Unquoted(block []Line) string {
	if block[0].Depth == 0 {
		return b.Text[block[0].Start:block[len(block)-1].End]
	}
	b.unquoted = b.unquoted[:0]
	for _, l := range block {
		b.unquoted = append(b.unquoted, b.Text[l.Content:l.End]...)
	}
	return string(b.unquoted)
}

// maxSignature is the most lines that a signature has. More than that is
// likelier to be text under a stray mark.
const maxSignature = 20

func (b *Body) markSignature(block []Line) {
	found := false
	for i := max(0, len(block)-maxSignature); i < len(block); i++ {
		if l := &block[i]; l.Kind == Prose {
			if found = found || b.Text[l.Start:l.End] == "-- \n"; found {
				l.Kind = Signature
			}
		}
	}
}

func (b *Body) markQuotedDiffs(block []Line) {
	for _, l := range block {
		if l.Content < l.End && strings.IndexByte("+-@", b.Text[l.Content]) >= 0 {
			b.markDiffs(block, patch.ParseFragment(b.Unquoted(block)), true)
			return
		}
	}
}

// markDiffs marks the lines of files, whose offsets count from the first of
// lines. If the files are quoted, their offsets leave out the quote marks.
func (b *Body) markDiffs(lines []Line, files []patch.File, quoted bool) {
	offset := 0
	takeUpTo := func(end int) []Line {
		n := 0
		for ; n < len(lines) && offset < end; n++ {
			if l := &lines[n]; quoted {
				offset += l.End - l.Content
			} else {
				offset += l.End - l.Start
			}
		}
		taken := lines[:n]
		lines = lines[n:]
		return taken
	}
	for _, f := range files {
		if takeUpTo(f.Start); len(lines) == 0 {
			return
		}
		lines[0].StartsFile = true
		if path := f.Path(); path != "" {
			b.lastPath = path
		}
		for _, h := range f.Hunks {
			setKind(takeUpTo(h.Start), FileHeader)
			setKind(takeUpTo(h.Body), HunkHeader)
			code := takeUpTo(h.End)
			for i := range code {
				l := &code[i]
				l.Kind, l.Path = ChangeKind(b.Text[l.Content:l.End]), b.lastPath
			}
		}
		setKind(takeUpTo(f.End), FileHeader)
	}
}

func setKind(lines []Line, kind Kind) {
	for i := range lines {
		lines[i].Kind = kind
	}
}

// ChangeKind returns the kind of a line in a hunk, which its first column tells.
func ChangeKind(line string) Kind {
	switch {
	case strings.HasPrefix(line, "+"):
		return Added
	case strings.HasPrefix(line, "-"):
		return Removed
	}
	return Unchanged
}
