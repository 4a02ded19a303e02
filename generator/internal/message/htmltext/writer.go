package htmltext

import "bytes"

// maxNesting bounds the quote marks and indent of a line, and so the output's size.
const maxNesting = 16

// A writer lays text out in lines. Spaces, blank lines and bullets wait until there
// is text to follow them.
type writer struct {
	out    []byte
	quotes int    // open block quotes
	indent int    // open lists
	marker string // of a list item that has no text yet
	gap    string // before the next word on this line
	blank  bool   // a blank line comes before the next line

	inLine      bool // the last line of out is not ended
	afterBlank  bool // the last line of out is blank
	lastQuotes  int  // the quote depth of that line
	skipNewline bool // just after <pre>
	hasText     bool // the last line has more than quote marks and spaces

	striking bool // words are struck out
	inStruck bool // and this line has the mark that opens them

	inRow     bool // a cell of the table's row has begun
	emptyCell bool // the last has no text yet
	cells     int  // how many have begun since the last text
	rowLines  int  // how many lines the row has begun
}

// text writes s, keeping its white space or else collapsing it.
func (w *writer) text(s []byte, keepSpace bool) {
	if w.skipNewline {
		s, w.skipNewline = bytes.TrimPrefix(s, []byte("\n")), false
	}
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case c == '\n' && keepSpace:
			w.startLine()
			w.endLine()
		case !keepSpace && (c == ' ' || c == '\t' || c == '\n'), c == '\f', c == cellMark:
			if w.gap == "" {
				w.gap = " "
			}
		default:
			if c == 0xC2 && i+1 < len(s) && s[i+1] == 0xA0 { // no-break spaces indent code
				c = ' '
				i++
			}
			w.startLine()
			for ; w.cells > 0; w.cells-- {
				w.out = append(w.out, cellMark)
			}
			if w.out = append(w.out, w.gap...); w.striking && !w.inStruck && c != ' ' {
				w.out, w.inStruck = append(w.out, struckMark...), true
			}
			w.out, w.gap, w.emptyCell = append(w.out, c), "", false
			w.hasText = w.hasText || c != ' ' && c != '>'
		}
	}
}

func (w *writer) startLine() {
	if w.inLine {
		return
	}
	if w.blank && !w.afterBlank && len(w.out) > 0 {
		w.quoteMarks(min(w.quotes, w.lastQuotes))
		w.out = append(bytes.TrimSuffix(w.out, []byte(" ")), '\n')
	}
	w.hasText, w.rowLines = w.marker != "", w.rowLines+1
	w.quoteMarks(w.quotes)
	indent := min(w.indent, maxNesting)
	if w.marker != "" {
		indent--
	}
	for range indent {
		w.out = append(w.out, "  "...)
	}
	w.out = append(w.out, w.marker...)
	w.inLine, w.lastQuotes = true, w.quotes
	w.marker, w.gap, w.blank, w.afterBlank = "", "", false, false
}

func (w *writer) quoteMarks(depth int) {
	for range min(depth, maxNesting) {
		w.out = append(w.out, '>')
	}
	if depth > 0 {
		w.out = append(w.out, ' ')
	}
}

// endLine ends the line if it has begun.
func (w *writer) endLine() {
	if w.inLine {
		w.endStruck()
		w.afterBlank = !w.hasText
		w.out, w.inLine = append(w.out, '\n'), false
	}
}

// newline ends the line, or asks for a blank one if it has not begun.
func (w *writer) newline() {
	w.blank = w.blank || !w.inLine
	w.endLine()
}
