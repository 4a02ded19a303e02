package patch

import "strings"

// A Hunk is one run of changes. Start is the offset of its @@ line, and Body
// that of the line after; they are equal in a fragment with no @@ line. In
// damaged mail a line of the body may be empty or start with any character.
type Hunk struct {
	Start, Body, End int
	Section          string // the text after the closing @@
}

const (
	// maxWrapped is how many unmarked lines in a row can be a mailer's doing.
	maxWrapped = 3
	// wrapColumn is a little under the narrowest width that mailers wrap at.
	wrapColumn = 60
	// maxSurplus is how many lines a hunk may have beyond its counts.
	maxSurplus = 12
)

// counts is what an @@ line promises.
type counts struct {
	old, new int
	columns  int // of marks: 1, or the number of parents in a combined diff
}

func startsHunk(s string) bool { return hasAnyPrefix(s, "@@ -", "@@@ -", "@@@@ -") }

// parseHunkLine reads "@@ -1,2 +3,4 @@ section".
func parseHunkLine(line string) (c counts, section string, ok bool) {
	if !startsHunk(line) {
		return c, "", false
	}
	fence, rest, _ := strings.Cut(line, " ")
	c.columns = len(fence) - 1
	for side := range len(fence) {
		if !hasAnyPrefix(rest, "-", "+") {
			return c, "", false
		}
		if _, rest, ok = cutNumber(rest[1:]); !ok {
			return c, "", false
		}
		c.new = 1
		if strings.HasPrefix(rest, ",") {
			c.new, rest, _ = cutNumber(rest[1:])
		}
		if side == 0 {
			c.old = c.new
		}
		rest = strings.TrimPrefix(rest, " ")
	}
	section, ok = strings.CutPrefix(rest, fence)
	return c, strings.TrimSpace(section), ok
}

// take counts one line off, and returns '+', '-' or ' ' for what it does.
func (c *counts) take(line string) byte {
	mark := byte(' ')
	for i := range min(c.columns, len(line)) {
		if line[i] == '+' || line[i] == '-' {
			mark = line[i]
		}
	}
	if mark != '-' {
		c.new--
	}
	if mark == ' ' || mark == '-' && line[0] == '-' || mark == '+' && line[0] != '+' {
		c.old--
	}
	return mark
}

func (c *counts) done() bool { return c.old <= 0 && c.new <= 0 }

// readHunk adds the hunk that starts at f.End, and reports whether there was one.
func (f *File) readHunk(text string) bool {
	line, body := lineAt(text, f.End)
	left, section, ok := parseHunkLine(line)
	if !ok {
		return false
	}
	start := f.End
	f.End = body
	f.readCounted(text, line, left)
	f.readSurplus(text)
	f.Hunks = append(f.Hunks, Hunk{Start: start, Body: body, End: f.End, Section: section})
	return true
}

// readCounted moves f.End over the lines that the counts promise. A line with
// no mark is taken only if a marked one follows, or if it fulfils the counts.
func (f *File) readCounted(text, previous string, left counts) {
	unmarked := 0
	for pos := f.End; pos < len(text) && !left.done(); {
		line, next := lineAt(text, pos)
		switch {
		case strings.HasPrefix(line, `\ `):
			f.End = next
		case isMarked(line):
			if line[0] == '-' && endsEarly(text, pos, left) {
				return
			}
			f.count(left.take(line))
			f.End, unmarked = next, 0
		case line == "" || line[0] == '\t': // context that lost its space
			if left.take(""); left.old == 0 && left.new == 0 {
				f.End = next
			}
		default:
			if unmarked++; unmarked > maxWrapped || previous == "" || endsHunk(line) {
				return
			}
			if !isWrapped(previous, line) {
				left.take("")
			}
		}
		previous, pos = line, next
	}
}

// endsEarly reports whether the line at pos, though it starts like a removal
// and the counts want more, is a signature mark or the next file's header.
// That happens when a diff was cut short by hand.
func endsEarly(text string, pos int, left counts) bool {
	if !strings.HasPrefix(text[pos:], "--") {
		return false
	}
	line, next := lineAt(text, pos)
	if line == "-- " || line == "--" {
		after, _ := lineAt(text, next)
		return left.old <= 0 || (left.old != 1 || left.new != 0) && after != "" && !isMarked(after)
	}
	_, isHeader := readHeader(text, pos)
	return isHeader && (left.old != 1 || left.new != 1)
}

// readSurplus takes the "\ No newline" note, and the few lines that damage has
// left between this hunk and the next, so that the next is not lost.
func (f *File) readSurplus(text string) {
	if strings.HasPrefix(text[f.End:], `\ `) {
		_, f.End = lineAt(text, f.End)
	}
	var extra File
	pos, previous := f.End, ""
	for range maxSurplus {
		line, next := lineAt(text, pos)
		if startsHunk(line) {
			f.End, f.Added, f.Removed = pos, f.Added+extra.Added, f.Removed+extra.Removed
			return
		}
		if endsHunk(line) || strings.HasPrefix(line, "--") || line != "" && !isMarked(line) && previous == "" && pos > f.End {
			return
		}
		if line != "" {
			extra.count(line[0])
		}
		previous, pos = line, next
	}
}

func (f *File) count(mark byte) {
	switch mark {
	case '+':
		f.Added++
	case '-':
		f.Removed++
	}
}

// endsHunk reports whether an unmarked line starts something new, and so
// cannot be a damaged line of the hunk above it.
func endsHunk(line string) bool {
	return hasAnyPrefix(line, "@@", "diff ", "Index: ", "Only in ", ">")
}

// isWrapped reports whether line's first word would have made previous too long.
func isWrapped(previous, line string) bool {
	word, _, _ := strings.Cut(line, " ")
	return len(previous)+7*strings.Count(previous, "\t")+len(word) >= wrapColumn
}
