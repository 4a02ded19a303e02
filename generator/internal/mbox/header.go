package mbox

import (
	"bytes"
	"strconv"
)

// fields is a set of the header fields that tell mail from other text.
type fields uint8

const (
	hasFrom fields = 1 << iota
	hasDate
	hasSubject
	hasID
	hasRecipient
	hasTrace // added in delivery, so seldom pasted into a body
	hasOther
)

var knownFields = map[string]fields{
	"from": hasFrom, "date": hasDate, "subject": hasSubject, "message-id": hasID,
	"to": hasRecipient, "cc": hasRecipient, "newsgroups": hasRecipient,
	"received": hasTrace, "return-path": hasTrace, "delivered-to": hasTrace,
	"x-mozilla-status": hasTrace, "x-gmail-labels": hasTrace,
	"mime-version": hasOther, "content-type": hasOther, "in-reply-to": hasOther,
	"references": hasOther, "sender": hasOther, "reply-to": hasOther,
}

// several reports whether f has two fields or more.
func (f fields) several() bool { return f&(f-1) != 0 }

// likeMail reports whether f is enough to take a file for a message.
func (f fields) likeMail() bool { return f.several() && f&(hasFrom|hasID|hasTrace) != 0 }

// whole reports whether f is as much as a complete message has.
func (f fields) whole() bool {
	return f&hasFrom != 0 && (f&hasID != 0 || f&hasDate != 0 && f&hasSubject != 0)
}

// cutLine returns the first line of b without its line end, and the rest.
func cutLine(b []byte) (line, rest []byte) {
	i := bytes.IndexByte(b, '\n')
	if i < 0 {
		return b, nil
	}
	line, rest = b[:i], b[i+1:]
	for len(line) > 0 && line[len(line)-1] == '\r' {
		line = line[:len(line)-1]
	}
	return line, rest
}

// fieldName returns the name of the field that line starts, or nil. It is
// stricter than RFC 5322, so that a line of a diff or a quote is no field.
func fieldName(line []byte) []byte {
	for i, c := range line {
		switch {
		case 'a' <= c|0x20 && c|0x20 <= 'z':
		case i == 0:
			return nil
		case '0' <= c && c <= '9', c == '-', c == '_', c == '.':
		case c == ':', c == ' ' && bytes.HasPrefix(bytes.TrimLeft(line[i:], " "), []byte(":")):
			return line[:i]
		default:
			return nil
		}
	}
	return nil
}

// scanHeader returns the known fields of the header at the start of b, and how far
// it read. It stops as soon as they are whole.
func scanHeader(b []byte) (found fields, n int) {
	const maxMalformed = 4
	b = b[:min(len(b), Lookahead)]
	rest := b
	for malformed := 0; len(rest) > 0 && malformed < maxMalformed && !found.whole(); {
		first := len(rest) == len(b)
		var line []byte
		line, rest = cutLine(rest)
		name := fieldName(line)
		if len(line) == 0 || first && name == nil {
			break
		}
		var lower [16]byte
		switch {
		case name == nil && line[0] != ' ' && line[0] != '\t':
			malformed++
		case name != nil && len(name) <= len(lower):
			for i, c := range name {
				lower[i] = c | 0x20
			}
			found |= knownFields[string(lower[:len(name)])]
		}
	}
	return found, len(b) - len(rest)
}

// framing is what a header says of the way that its message is stored.
type framing struct {
	body    int   // offset of the body
	length  int64 // Content-Length, or -1
	deleted bool
}

func readFraming(b []byte) framing {
	const expunged = 0x0008 // Thunderbird's flag
	f := framing{length: -1}
	for rest := b; len(rest) > 0; {
		var line []byte
		if line, rest = cutLine(rest); len(line) == 0 {
			f.body = len(b) - len(rest)
			return f
		}
		if line[0] == 'F' && isEnvelopeLine(line) {
			break // this header was cut off
		}
		if value, ok := fieldValue(line, lengthField); ok {
			if n, err := strconv.ParseUint(string(value), 10, 48); err == nil {
				f.length = int64(n)
			}
		} else if value, ok := fieldValue(line, "X-Mozilla-Status:"); ok {
			flags, err := strconv.ParseUint(string(value), 16, 16)
			f.deleted = err == nil && flags&expunged != 0
		}
	}
	f.length = -1
	return f
}

const lengthField = "Content-Length:"

// fieldValue returns what follows name, which ends in a colon, in line.
func fieldValue(line []byte, name string) ([]byte, bool) {
	n := len(name)
	if len(line) < n || line[n-1] != ':' || !bytes.EqualFold(line[:n], []byte(name)) {
		return nil, false
	}
	return bytes.TrimSpace(line[n:]), true
}

// dropLength removes Content-Length from the header of b, in place.
func dropLength(b []byte) []byte {
	kept, copied := 0, 0
	for rest := b; len(rest) > 0; {
		line, next := cutLine(rest)
		if len(line) == 0 {
			break
		}
		if _, ok := fieldValue(line, lengthField); ok {
			kept += copy(b[kept:], b[copied:len(b)-len(rest)])
			copied = len(b) - len(next)
		}
		rest = next
	}
	if copied == 0 {
		return b
	}
	return b[:kept+copy(b[kept:], b[copied:])]
}
