package trace

import (
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/patch"
)

// An Edit is what a patch does to one file, with a hash for each line.
type Edit struct {
	// OldPath and NewPath are for asking a repository, and never for showing.
	OldPath, NewPath string
	Copies           bool // the old file stays
	Binary           bool
	hunks            []hunk
}

type hunk struct {
	line           int // where the new lines should start, from 1
	old, new       []uint64
	atStart, atEnd bool // of the file, as its lack of context shows
}

// EditsOf returns what a patch does to each file.
func EditsOf(m *message.Message) []Edit {
	text, files := diffsOf(m)
	edits := make([]Edit, len(files))
	for i, f := range files {
		edits[i] = Edit{OldPath: strings.Clone(f.OldPath), NewPath: strings.Clone(f.NewPath)}
		header := text[f.Start:f.End]
		for _, h := range f.Hunks {
			header = text[f.Start:f.Hunks[0].Start]
			edits[i].hunks = append(edits[i].hunks, readHunk(text, h))
		}
		edits[i].Copies = strings.Contains(header, "\ncopy from ")
		edits[i].Binary = strings.Contains(header, "\nGIT binary patch") || strings.Contains(header, "Binary files ")
	}
	return edits
}

func readHunk(text string, from patch.Hunk) (h hunk) {
	heading := text[from.Start:from.Body]
	number := func(mark string) int {
		_, rest, _ := strings.Cut(heading, mark)
		n, _ := strconv.Atoi(rest[:max(strings.IndexAny(rest, ", "), 0)])
		return n
	}
	h.line, h.atStart = number(" +"), number(" -") <= 1
	for line := range strings.Lines(text[from.Body:from.End]) {
		mark, hash := line[0], lineHash(line[1:])
		if mark == '\\' {
			continue
		}
		if mark != '+' {
			h.old = append(h.old, hash)
		}
		if mark != '-' {
			h.new = append(h.new, hash)
		}
		h.atEnd = mark == '+' || mark == '-'
	}
	return h
}

func lineHash(line string) uint64 { return xxh3.HashString(strings.TrimRight(line, "\r\n")) }

// LinesOf returns a file in the form that [Edit.Apply] takes.
func LinesOf(text string) []uint64 {
	lines := make([]uint64, 0, strings.Count(text, "\n")+1)
	for line := range strings.Lines(text) {
		lines = append(lines, lineHash(line))
	}
	return lines
}

// Apply returns a file after the edit, or false if a hunk has no place in it. The
// rules are those of git apply: a hunk may have moved, but all its context must be there.
func (e *Edit) Apply(lines []uint64) ([]uint64, bool) {
	lines = slices.Clone(lines)
	for _, h := range e.hunks {
		at := h.place(lines)
		if at < 0 {
			return nil, false
		}
		lines = slices.Replace(lines, at, at+len(h.old), h.new...)
	}
	return lines, true
}

// place returns the index nearest to the hunk's own at which its old lines are, or -1.
func (h *hunk) place(lines []uint64) int {
	last := len(lines) - len(h.old)
	fits := func(at int) bool {
		return 0 <= at && at <= last && (!h.atStart || at == 0) && (!h.atEnd || at == last) && slices.Equal(lines[at:at+len(h.old)], h.old)
	}
	own := max(min(h.line-1, last), 0)
	for distance := 0; distance <= last; distance++ {
		if fits(own + distance) {
			return own + distance
		}
		if fits(own - distance) {
			return own - distance
		}
	}
	return -1
}
