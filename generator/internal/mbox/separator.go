package mbox

import "bytes"

const (
	// Lookahead is how much of a header is read to judge whether it is one.
	Lookahead = 64 << 10
	// lookbehind is how much of a line is read before a separator in mid-line.
	lookbehind = 128
	// maxSeparator is RFC 5322's limit on the length of a line.
	maxSeparator = 1000
)

// separator is a line that starts a message.
type separator struct {
	envelope
	size int // from "From" to the message's header
}

// A separatorFinder tells separators from body text.
type separatorFinder struct {
	current   envelope // of the message that is being read
	inPatches bool     // git format-patch wrote the file
}

// find returns the first separator that starts in b[from:to], or -1. The rest of
// b is its context.
func (r *separatorFinder) find(b []byte, from, to int) (int, separator) {
	scannedTo := 0 // no mid-line separator lies before this, which keeps the cost linear
	for from < to {
		i := bytes.Index(b[from:min(to+len(fromWord)-1, len(b))], fromWord)
		if i < 0 {
			break
		}
		at := from + i
		from = at + len(fromWord)
		if !isEnvelopeLine(b[at:min(at+maxSeparator, len(b))]) {
			continue
		}
		if at == 0 || b[at-1] == '\n' || r.current.sender != sealedSender && followsBOM(b[:at]) {
			if s, ok := r.atLineStart(b[:at], b[at:]); ok {
				return at, s
			}
		} else if at >= scannedTo && r.current.sender != sealedSender && mayBeCutOff(b[:at]) {
			s, n, ok := r.midLine(b[at:])
			if ok {
				return at, s
			}
			scannedTo = at + n
		}
	}
	return -1, separator{}
}

// followsBOM reports whether before ends in a line that holds only a byte order
// mark, as where two files were joined.
func followsBOM(before []byte) bool {
	rest, ok := bytes.CutSuffix(before, bom)
	return ok && (len(rest) == 0 || rest[len(rest)-1] == '\n')
}

func (r *separatorFinder) atLineStart(before, b []byte) (separator, bool) {
	s, ok := readSeparator(b)
	switch {
	case !ok:
		return s, false
	case r.current.escapesAll() && s.escapesAll():
		return s, true
	case r.current.sender == sealedSender && b[len(fromWord)] != ' ', !s.dated && !s.bare():
		return s, false
	}
	found, afterBlankLine := headerAfter(b[s.size:])
	switch {
	case s.git && !r.inPatches && !r.current.git && found&hasTrace == 0:
		ok = false // a patch that was pasted whole
	case !s.dated, afterBlankLine:
		ok = found.whole()
	default:
		blankBefore := bytes.HasSuffix(before, []byte("\n\n")) || bytes.HasSuffix(before, []byte("\n\r\n"))
		ok = found.several() || found != 0 && blankBefore && !s.trailingWords
	}
	return s, ok
}

// midLine judges a From in mid-line, where a write was cut off and the next
// message appended. n is how far it read.
func (r *separatorFinder) midLine(b []byte) (s separator, n int, ok bool) {
	line, _ := cutLine(b[:min(len(b), maxSeparator)])
	if later := bytes.LastIndex(line, []byte("From ")); later > 0 {
		return s, later, false
	}
	s, ok = readSeparator(b)
	if !ok || !s.dated || s.git && !r.inPatches {
		return s, len(line), false
	}
	found, n := scanHeader(b[s.size:])
	return s, s.size + n, found.whole()
}

// mayBeCutOff reports whether the last line of before could be the remains of
// a message. An escape, a quote, an indent and a field that records an envelope
// (X-Mailbox-Line, X-From-Line) are not.
func mayBeCutOff(before []byte) bool {
	before = before[max(0, len(before)-lookbehind):]
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	line = bytes.TrimRight(line, "> \t")
	name := fieldName(line)
	return len(line) > 0 && (name == nil || len(name)+1 < len(line))
}

// readSeparator parses the From line at the start of b.
func readSeparator(b []byte) (separator, bool) {
	end := bytes.IndexByte(b[:min(len(b), maxSeparator)], '\n')
	if end < 0 {
		return separator{}, false
	}
	return separator{envelope: parseEnvelope(b[:end]), size: end + 1}, true
}

// headerAfter surveys the header that follows a separator. Delivery agents can
// leave more envelope lines before it, and editors a blank line.
func headerAfter(b []byte) (found fields, afterBlankLine bool) {
	b = b[:min(len(b), Lookahead)]
	for range 2 {
		if isEnvelopeLine(bytes.TrimPrefix(b, []byte(">"))) {
			_, b = cutLine(b)
		}
	}
	n := blankLineSize(b)
	found, _ = scanHeader(b[n:])
	return found, n > 0
}

// blankLineSize returns the length of the blank line at the start of b, or 0.
func blankLineSize(b []byte) int {
	switch {
	case bytes.HasPrefix(b, newline):
		return 1
	case bytes.HasPrefix(b, []byte("\r\n")):
		return 2
	}
	return 0
}
