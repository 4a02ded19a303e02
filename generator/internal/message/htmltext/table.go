package htmltext

import (
	"bytes"
	"strings"
	"text/tabwriter"
	"unicode/utf8"
)

// cellMark stands between two cells of a row until the columns are aligned.
const cellMark = '\v'

// startRow notes that the next cell is the first on its line.
func (w *writer) startRow() {
	w.endLine()
	w.rowLines, w.inRow, w.emptyCell, w.cells = 0, false, false, 0
}

// startCell goes back to the row's line, which a paragraph in the cell before may
// have ended. A cell that follows one of several lines starts below it, since such a
// table lays out a page.
func (w *writer) startCell() {
	if w.inRow {
		w.endStruck()
		if !w.inLine && w.rowLines == 1 {
			w.out, w.inLine, w.blank = w.out[:len(w.out)-1], true, false
		}
		if w.cells++; !w.inLine && w.rowLines > 0 {
			w.startRow()
		}
	}
	w.inRow, w.emptyCell = true, true
}

// alignColumns pads the cells of neighbouring rows to equal widths. The cells of a
// wide row are only set apart, which bounds the padding.
func alignColumns(text []byte) string {
	const widest, mostCells = 160, 16
	if bytes.IndexByte(text, cellMark) < 0 {
		return string(text)
	}
	var out strings.Builder
	var rows []string
	flush := func() {
		if len(rows) == 1 { // a quote's marks may be all that the first cell has
			if marks, rest, _ := strings.Cut(rows[0], string(cellMark)); marks != "" && strings.Trim(marks, ">") == "" {
				rows[0] = marks + " " + strings.TrimLeft(rest, string(cellMark))
			}
		}
		columns := tabwriter.NewWriter(&out, 0, 0, 2, ' ', tabwriter.DiscardEmptyColumns)
		_, _ = columns.Write([]byte(strings.Join(rows, ""))) // a Builder never fails
		_ = columns.Flush()
		rows = rows[:0]
	}
	for line := range strings.Lines(string(text)) {
		cells := strings.Count(line, string(cellMark))
		if cells > 0 {
			line = trimCells(line)
		}
		if cells > 0 && cells < mostCells && utf8.RuneCountInString(line) <= widest {
			rows = append(rows, line)
			continue
		}
		if len(rows) > 0 {
			flush()
		}
		out.WriteString(strings.ReplaceAll(strings.TrimLeft(line, string(cellMark)), string(cellMark), "  "))
	}
	flush()
	return out.String()
}

// trimCells takes off the white space with which mailers fill and pad cells.
func trimCells(row string) string {
	cells := strings.Split(strings.ReplaceAll(row, "\t", " "), string(cellMark))
	for i, cell := range cells {
		if cells[i] = strings.TrimRight(cell, " \n"); i > 0 {
			cells[i] = strings.TrimLeft(cells[i], " ")
		}
	}
	return strings.TrimRight(strings.Join(cells, string(cellMark)), string(cellMark)) + "\n"
}
