package mbox

import (
	"bytes"
	"sort"
	"strconv"
)

// A batchFormat is a way to keep many messages in a file that is no mbox. Each
// puts a line of its own before a message, and escapes nothing.
type batchFormat uint8

const (
	noBatch  batchFormat = iota
	notebook             // LISTSERV's: 73 equals signs
	rnews                // Usenet's: "#! rnews" and the article's size (RFC 1036, section 4.3)
	mmdf                 // four Control-A characters, which also follow the message
)

// batchMarks are what the delimiter of each format starts with.
var batchMarks = [...][]byte{
	notebook: bytes.Repeat([]byte("="), 73),
	rnews:    []byte("#! rnews "),
	mmdf:     []byte("\x01\x01\x01\x01"),
}

// A delimiter is a line that may start a message of a batch.
type delimiter struct {
	offset int64
	line   int
	size   int   // up to the message
	count  int64 // of the message's bytes, or -1 if the line does not tell
}

// read judges the line at the start of b. It is a delimiter only if a header follows.
func (f batchFormat) read(b []byte) (d delimiter, ok bool) {
	line, _, ended := bytes.Cut(b[:min(len(b), maxSeparator)], newline)
	rest, marked := bytes.CutPrefix(line, batchMarks[f])
	if !ended || !marked {
		return d, false
	}
	d = delimiter{size: len(line) + 1, count: -1}
	if rest = bytes.TrimSpace(rest); f == rnews {
		number, _, _ := bytes.Cut(rest, []byte(" "))
		count, err := strconv.ParseUint(string(number), 10, 48)
		if err != nil {
			return d, false
		}
		d.count = int64(count)
	} else if len(rest) > 0 {
		return d, false
	}
	found, afterBlankLine := headerAfter(b[d.size:])
	d.size += blankLineSize(b[d.size:])
	switch {
	case f != notebook:
		// Prose has no such line, so the header may start with a damaged one.
		if first, second := cutLine(b[d.size:min(len(b), Lookahead)]); found == 0 && len(first) > 0 && !bytes.HasPrefix(first, batchMarks[f]) {
			found, _ = scanHeader(second)
		}
		return d, found != 0
	case afterBlankLine: // people draw such lines too, above mail that they paste
		return d, found.whole() && startsNotebookHeader(b[d.size:])
	}
	return d, found&hasDate != 0 && found&hasFrom != 0 || found.whole() || found.several() && startsNotebookHeader(b[d.size:])
}

// startsNotebookHeader reports whether b starts as LISTSERV lays out a header:
// with the date, and with the values in one column.
func startsNotebookHeader(b []byte) bool { return bytes.HasPrefix(b, []byte("Date:     ")) }

// find returns the first delimiter that starts in b[from:to]. The rest of b is its context.
func (f batchFormat) find(b []byte, from, to int) (at int, d delimiter) {
	mark := batchMarks[f]
	for from < to {
		i := bytes.Index(b[from:min(to+len(mark)-1, len(b))], mark)
		if i < 0 {
			break
		}
		at = from + i
		if at == 0 || b[at-1] == '\n' || followsBOM(b[:at]) {
			if d, ok := f.read(b[at:]); ok {
				return at, d
			}
		}
		from = at + len(mark)
	}
	return -1, d
}

var batchFormats = []batchFormat{mmdf, rnews, notebook}

// IsBatch reports whether b starts with the delimiter of a batch.
func IsBatch(b []byte) bool { return batchOpenedBy(b) != noBatch }

func batchOpenedBy(b []byte) batchFormat {
	for _, f := range batchFormats {
		if _, ok := f.read(b); ok {
			return f
		}
	}
	return noBatch
}

// batchFormatOf returns the format of a file that starts with b and is no mbox.
func batchFormatOf(b []byte) batchFormat {
	if f := batchOpenedBy(b); f != noBatch {
		return f
	}
	// The first delimiter is lost, or some text stands before it. In a message,
	// one delimiter can be pasted, and any number attached.
	found, _ := scanHeader(b)
	for _, f := range batchFormats {
		at, _ := f.find(b, 0, len(b))
		if at >= 0 && found.likeMail() && !startsNotebookHeader(b) {
			if at, _ = f.find(b, at+1, len(b)); hasBoundary(b) {
				break
			}
		}
		if at >= 0 && !hasSeparators(b[:at], 1) && bytes.IndexByte(b[:at], 0) < 0 {
			return f
		}
	}
	return noBatch
}

// splitBatch is [Splitter.Split] for a batch, once the search stands at its first text.
func (s *Splitter) splitBatch(f batchFormat, yield func(Span) error) error {
	span := Span{Offset: s.pos, Line: s.line, Stray: true}
	all, err := s.delimiters(f)
	if err != nil {
		return err
	}
	for i := 0; ; i = nextDelimiter(all, i) {
		d := all[i]
		s.start, s.pos = span.Offset, d.offset
		err := s.emit(span, func(span Span) error {
			if span = f.unwrap(span); span.Size == 0 {
				return nil
			}
			return yield(span)
		})
		if err != nil || i == len(all)-1 {
			return err
		}
		span = Span{Offset: d.offset + int64(d.size), Line: d.line}
	}
}

// delimiters returns those in the rest of the file, and a last one for its end.
func (s *Splitter) delimiters(f batchFormat) (all []delimiter, err error) {
	for s.pos < s.size {
		b, from, to, err := s.searchable()
		if err != nil {
			return nil, err
		}
		at, d := f.find(b, from, to)
		if at < 0 {
			s.advance(b[from:to])
			continue
		}
		s.advance(b[from:at])
		d.offset, d.line = s.pos, s.line
		all = append(all, d)
		s.advance(b[at : at+d.size])
	}
	return append(all, delimiter{offset: s.size, line: s.line}), nil
}

// nextDelimiter returns the index of the delimiter that ends the message after
// all[i]. Those within an exact count are the message's own text. The count may
// have been made before the file's line ends were changed to CRLF, or from it.
func nextDelimiter(all []delimiter, i int) int {
	d, later := all[i], all[i+1:]
	nearest := len(later)
	for _, perLine := range []int64{0, -1, 1} {
		sizeTo := func(j int) int64 {
			return later[j].offset - d.offset - int64(d.size) + perLine*int64(later[j].line-d.line-1)
		}
		if j := sort.Search(nearest, func(j int) bool { return sizeTo(j) >= d.count }); j < nearest && sizeTo(j) == d.count {
			nearest = j
		}
	}
	if nearest == len(later) {
		return i + 1 // the count is wrong, or there is none
	}
	return i + 1 + nearest
}

// unwrap takes off what the format has around a message, besides its delimiter.
func (f batchFormat) unwrap(span Span) Span {
	if span.Data == nil {
		return span
	}
	for f == mmdf {
		text, closed := bytes.CutSuffix(bytes.TrimRight(span.Data, " \t\r\n"), batchMarks[mmdf])
		if !closed {
			break
		}
		span.Data = bytes.TrimRight(text, "\r\n")
	}
	span.Size = int64(len(span.Data))
	// A writer that keeps mbox's From line also keeps its escapes.
	if isEnvelopeLine(span.Data) {
		s, _ := readSeparator(span.Data) // zero if the line has no end
		span.Sender, span.Arrival, span.Escaped = s.sender, s.arrival, true
	}
	return span
}
