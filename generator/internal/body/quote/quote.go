// Package quote holds the one definition of a quoted line. Pages, search,
// summaries, review comments and trailers all go by it.
//
// A line that starts with ">" is always quoted, and so is the "...>" that
// Thunderbird makes of one. Other marks are also used for prompts, listings and
// tables, so a run of lines that have one is quoted only on evidence:
//
//	mark                         evidence
//	"| " or ": "                 an attribution above it, or a diff in it
//	"  > " or "  Ann> "          the same, or a sentence in it
//	" > " or "Ann> "             the same, or a ">" line beside it
//	"  AB> "                     none, unless the initials are a known prompt
//
// Once an attribution has introduced a mark, or a name has been used as one,
// that mark quotes for the rest of the text. In doubt a line is the author's,
// since a line that is taken for a quote cannot be searched.
//
// A line of the text's own diff is never quoted. Package patch finds diffs and
// imports this package, so callers leave those lines out, as body.Lines does.
// Cost is linear in the text.
package quote

import "strings"

// A Scanner tells which lines of one text are quoted.
type Scanner struct {
	text     string
	runEnd   int    // of the last run of lines with a doubtful mark
	isQuote  bool   // whether that run is quoted
	accepted string // the doubtful mark that this text is known to quote with
}

// NewScanner returns a scanner at the start of text.
func NewScanner(text string) Scanner { return Scanner{text: text} }

// Line returns how deeply the line text[start:end] is quoted, and the offset of
// what follows its marks. For the author's own line those are 0 and start. It
// must be called in order for every line that is not part of a diff.
func (s *Scanner) Line(start, end int) (depth, content int) {
	line := s.text[start:end]
	mark := firstMark(line)
	if mark == "" {
		return 0, start
	}
	if !isCertain(mark) {
		if start >= s.runEnd {
			s.judgeRun(start)
		}
		if !s.isQuote {
			return 0, start
		}
	}
	depth, length := countMarks(line, mark)
	return depth, start + length
}

// End returns the offset just past the last quoted line, or 0 if there is none.
func End(text string) int {
	s, start, last := NewScanner(text), 0, 0
	for line := range strings.Lines(text) {
		end := start + len(line)
		if depth, _ := s.Line(start, end); depth > 0 {
			last = end
		}
		start = end
	}
	return last
}

const (
	maxIndent = 8  // bytes of white space before a mark
	maxName   = 12 // letters of the name in "Ann> "

	// snipped is what Thunderbird makes of a quote below a line of dots.
	snipped = "...>"
)

// firstMark returns the start of a line up to and with its first mark, or "" if
// it has nothing that could be one.
func firstMark(line string) string {
	if line == "" {
		return ""
	}
	switch line[0] {
	case '>':
		return line[:1]
	case '|', ':':
		if endsMark(line[1:], line[0]) {
			return line[:1]
		}
		return ""
	case '.':
		if strings.HasPrefix(line, snipped) {
			return snipped
		}
		return ""
	}
	indent := 0
	for indent < min(len(line), maxIndent) && (line[indent] == ' ' || line[indent] == '\t') {
		indent++
	}
	i := indent
	if i < len(line) && 'A' <= line[i] && line[i] <= 'Z' {
		for i < min(len(line), indent+maxName) && 'a' <= line[i]|0x20 && line[i]|0x20 <= 'z' {
			i++
		}
	}
	if i == len(line) || line[i] != '>' || i > indent && !endsMark(line[i+1:], '>') { // "File>Open" is a menu
		return ""
	}
	// One letter is a prompt such as "R> ", unless it was typed by mistake before a deeper quote.
	if i == indent+1 && !strings.HasPrefix(line[i+1:], ">") && !strings.HasPrefix(line[i+1:], " >") {
		return ""
	}
	return line[:i+1]
}

// endsMark reports whether rest can follow a mark that is spelled with sign.
func endsMark(rest string, sign byte) bool {
	return rest == "" || rest[0] == ' ' || rest[0] == '\n' || rest[0] == sign
}

func isCertain(mark string) bool { return mark == ">" || mark == snipped }

// countMarks reads marks such as "> > " or ">> ", of which first is the first.
// Their length takes in one space after the last.
func countMarks(line, first string) (depth, length int) {
	sign := first[len(first)-1]
	for i := len(first) - 1; i < len(line) && line[i] == sign; {
		depth++
		if i++; i < len(line) && line[i] == ' ' {
			i++
		}
		length = i
		// Quoting a line that starts with a space gives two between the marks.
		if i < len(line) && line[i] == ' ' {
			i++
		}
	}
	return depth, length
}
