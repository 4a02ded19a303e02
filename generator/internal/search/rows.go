package search

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/bidi"
)

const (
	rowsPerFile = 100
	maxCell     = 300 // bytes shown of a subject or a name
)

// A rowWriter writes what a result shows, a column to a section and a line to
// a document.
type rowWriter struct {
	files   *fileSet
	rows    int
	date    int64 // of the row before, in this file
	columns [5][]byte
}

func (w *rowWriter) add(d Doc) {
	from := d.Message.From
	w.line(0, clipCell(cmp.Or(d.Title, d.Message.Subject)), clipCell(cmp.Or(from.Name, from.Address)))
	w.line(1, d.URL, d.Page)
	w.line(2, d.Anchor, d.Thread)
	w.line(3, d.Lists...)
	w.line(4, strconv.FormatInt(d.Date-w.date, 10))
	w.date = d.Date
	if w.rows++; w.rows%rowsPerFile == 0 {
		w.closeFile()
	}
}

// line adds cells to a column, with tabs between them.
func (w *rowWriter) line(column int, cells ...string) {
	line := w.columns[column]
	for i, cell := range cells {
		if i > 0 {
			line = append(line, '\t')
		}
		for _, c := range []byte(cell) {
			line = append(line, max(c, ' '))
		}
	}
	w.columns[column] = append(line, '\n')
}

// closeFile writes the rows in hand, if any.
func (w *rowWriter) closeFile() {
	if len(w.columns[0]) == 0 {
		return
	}
	w.files.add(rowsFile, (w.rows-1)/rowsPerFile, w.columns[:]...)
	for i := range w.columns {
		w.columns[i] = w.columns[i][:0]
	}
	w.date = 0
}

func clipCell(text string) string {
	if len(text) > maxCell {
		text = strings.ToValidUTF8(text[:maxCell], "") + "…"
	}
	return bidi.Label(text)
}
