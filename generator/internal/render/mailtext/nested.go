package mailtext

import (
	"cmp"
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/body"
	"github.com/threadpress/threadpress/generator/internal/highlight"
)

// colourNested adds the syntax of the code in a diff of diffs, as review.Compare
// writes one. Each line there has two signs, and its headings name the files.
func (t *Text) colourNested() {
	var lexer *highlight.Lexer
	var hunk []body.Line
	endHunk := func() {
		if lexer != nil && len(hunk) > 0 && hunk[len(hunk)-1].End-hunk[0].Start <= maxHunk {
			t.colourSyntax(hunk, lexer)
		}
		hunk = hunk[:0]
	}
	for _, l := range t.body.Lines {
		line := strings.TrimSuffix(t.body.Text[l.Start:l.End], "\n")
		if path, ok := nestedPath(line); ok {
			endHunk()
			lexer = highlight.ForFile(path)
			continue
		}
		if len(line) < 2 || line[1] == '@' {
			endHunk()
			continue
		}
		// To colourSyntax the line is quoted by its signs, so no colour runs over them.
		if l.Depth, l.Content = 1, l.Start+1; l.Kind == body.Unchanged {
			l.Content++
		}
		hunk = append(hunk, l)
	}
	endHunk()
	slices.SortFunc(t.spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
}

// nestedPath reads "@@ PATH: SECTION", and " ## PATH (new) ##" after a sign.
func nestedPath(line string) (path string, ok bool) {
	if heading, ok := strings.CutPrefix(line, "@@ "); ok {
		path, _, _ = strings.Cut(heading, ": ")
		return path, true
	}
	path, starts := strings.CutPrefix(line[min(1, len(line)):], " ## ")
	path, ends := strings.CutSuffix(path, " ##")
	return strings.TrimSuffix(strings.TrimSuffix(path, " (new)"), " (deleted)"), starts && ends
}
