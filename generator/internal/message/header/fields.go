// Package header splits a message's header into fields and reads their values:
// encoded words, addresses, dates, Message-IDs and MIME parameters.
// Nothing in it fails or changes its input, and decoded text is valid UTF-8.
//
// It is lenient where go-message is strict. That gives no message for one
// malformed line, stops at the first stray word in References or Cc, and takes
// EST for UTC. It also copies every field, and in list mail most of the header,
// and so most of the message, is trace fields that nobody reads.
package header

import (
	"bytes"
	"strings"
)

// MaxFields is the number of fields that are read from one header.
const MaxFields = 10_000

// A Field is one header field. Its slices point into the message.
type Field struct {
	Raw   []byte // all its lines
	colon int
}

// Name returns the field's name as it was sent.
func (f Field) Name() []byte {
	name := f.Raw[:f.colon]
	for name[len(name)-1] <= ' ' {
		name = name[:len(name)-1]
	}
	return name
}

// Value returns what follows the colon, still folded.
func (f Field) Value() []byte { return f.Raw[f.colon+1:] }

// A Scanner steps through the fields of a header without allocating.
//
// A line that is no field is the rest of the one before, which lost its indent,
// if more of the header follows. Otherwise it starts the body.
type Scanner struct {
	data      []byte
	pos       int
	confirmed int // the header is known to reach this far
	count     int
	done      bool
}

// Scan returns a Scanner over the header at the start of data.
func Scan(data []byte) Scanner { return Scanner{data: data} }

// Next returns the next field, or false at the end of the header.
func (s *Scanner) Next() (Field, bool) {
	for !s.done {
		start := s.pos
		rest := s.data[start:]
		colon := nameEnd(rest)
		if colon < 0 {
			if isBlank(rest) {
				s.pos, s.done = lineEnd(s.data, start), true
			} else if s.moreFollows() {
				s.pos = lineEnd(s.data, start) // such as a "From " line left by delivery
			} else {
				s.done = true
			}
			continue
		}
		s.pos = lineEnd(s.data, start+colon)
		for s.continues(start) {
			s.pos = lineEnd(s.data, s.pos)
		}
		if s.count++; s.count <= MaxFields {
			return Field{s.data[start:s.pos], colon}, true
		}
	}
	return Field{}, false
}

// Body returns what follows the header, once Next has returned false.
func (s *Scanner) Body() []byte { return s.data[s.pos:] }

// Overflowed reports whether fields past [MaxFields] were skipped.
func (s *Scanner) Overflowed() bool { return s.count > MaxFields }

// continues reports whether the next line belongs to the field that began at start.
func (s *Scanner) continues(start int) bool {
	rest := s.data[s.pos:]
	if isBlank(rest) {
		return false
	}
	if rest[0] == ' ' || rest[0] == '\t' {
		return true
	}
	if nameEnd(rest) >= 0 || isSeparator(rest) {
		return false
	}
	before := bytes.TrimRight(s.data[start:s.pos], " \t\r\n")
	if last := before[len(before)-1]; last == ';' && bytes.IndexByte(s.data[s.pos:lineEnd(s.data, s.pos)], '=') > 0 {
		return true // a MIME parameter
	}
	return s.moreFollows()
}

// moreFollows reports whether a line that is surely a header field comes soon and
// before any blank line.
func (s *Scanner) moreFollows() bool {
	const lookahead = 50
	for pos, n := s.pos, 0; s.confirmed <= s.pos && n < lookahead && !isBlank(s.data[pos:]); n++ {
		if isWellKnown(s.data[pos:]) {
			s.confirmed = pos
		}
		pos = lineEnd(s.data, pos)
	}
	return s.confirmed > s.pos
}

// isWellKnown reports whether b starts with a field that prose would not imitate.
func isWellKnown(b []byte) bool {
	colon := nameEnd(b)
	if colon < 0 {
		return false
	}
	f := Field{b, colon}
	return f.Kind() != Other || bytes.HasPrefix(b, []byte("X-")) || bytes.EqualFold(f.Name(), []byte("MIME-Version"))
}

// nameEnd returns the offset of the colon after the field name that starts b, or -1.
func nameEnd(b []byte) int {
	i := 0
	for i < len(b) && nameBytes[b[i]] {
		i++
	}
	if i == 0 || b[0] == '-' {
		return -1
	}
	for i < len(b) && (b[i] == ' ' || b[i] == '\t') {
		i++
	}
	if i == len(b) || b[i] != ':' {
		return -1
	}
	return i
}

var nameBytes = byteSet(func(c rune) bool { return ' ' < c && c <= '~' && !strings.ContainsRune(`:<>@"=;,`, c) })

func byteSet(has func(rune) bool) (set [256]bool) {
	for c := range set {
		set[c] = has(rune(c))
	}
	return set
}

func isSeparator(b []byte) bool {
	return bytes.HasPrefix(bytes.TrimPrefix(b, []byte(">")), []byte("From "))
}

func isBlank(b []byte) bool {
	return len(b) == 0 || b[0] == '\n' || b[0] == '\r' && (len(b) == 1 || b[1] == '\n')
}

func lineEnd(b []byte, pos int) int {
	if i := bytes.IndexByte(b[pos:], '\n'); i >= 0 {
		return pos + i + 1
	}
	return len(b)
}

// Normalize returns a whole message with LF line ends, and without a byte order
// mark or blank lines before its header. It copies only if it must.
func Normalize(raw []byte) []byte {
	raw = bytes.TrimPrefix(raw, []byte("\xef\xbb\xbf"))
	switch i := bytes.IndexByte(raw, '\n'); {
	case i > 0 && raw[i-1] == '\r':
		raw = bytes.ReplaceAll(raw, []byte("\r\n"), []byte("\n"))
	case i < 0:
		raw = bytes.ReplaceAll(raw, []byte("\r"), []byte("\n"))
	}
	if rest := bytes.TrimLeft(raw, "\n"); len(rest) < len(raw) && isWellKnown(rest) {
		return rest
	}
	return raw
}

// Unfold returns a value on one line, trimmed, with each run of white space or
// control characters as one space. ESC, SO and SI stay, for ISO 2022.
func Unfold(value []byte) string {
	isSpace := func(c byte) bool { return c <= ' ' && c != 0x1B && c != 0x0E && c != 0x0F }
	var out strings.Builder
	out.Grow(len(value))
	for i := 0; i < len(value); i++ {
		if isSpace(value[i]) {
			continue
		}
		start := i
		for i < len(value) && (!isSpace(value[i]) || value[i] == ' ' && i+1 < len(value) && value[i+1] > ' ') {
			i++
		}
		if out.Len() > 0 {
			out.WriteByte(' ')
		}
		out.Write(value[start:i])
	}
	return out.String()
}
