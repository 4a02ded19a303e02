package mbox

import (
	"bytes"
	"regexp"
)

var (
	boundaryParameter = regexp.MustCompile(`(?i)boundary="?([^"\s;]+)`)
	introducesMail    = regexp.MustCompile(`(?i)forward|original|message/rfc822|wrote:|` + gitDate)
	digestNumber      = []byte("Message: ") // how Mailman starts each post
)

// LaterHeaders counts the headers in b that seem to start further messages, as
// in a file whose format is not known. line is that of the first, counted from 0.
//
// Mail often holds other mail, so a header does not count if it is in a MIME part,
// opens the body, is announced as forwarded, is from a pasted patch or digest, or
// lacks a Message-ID where the first header has one.
func LaterHeaders(b []byte) (count, line int) {
	body := readFraming(b).body
	if !bytes.Contains(b[body:], []byte("\nFrom:")) {
		return 0, 0
	}
	needsID := hasIDField(b[:body])
	if m := boundaryParameter.FindSubmatch(b[:body]); m != nil {
		end := bytes.Index(b[body:], []byte("\n--"+string(m[1])+"--"))
		if end < 0 {
			return 0, 0
		}
		body += end
	}
	var before []byte // the last line that is not blank
	for rest := b[body:]; len(rest) > 0; {
		n := fieldsSize(rest)
		if n == 0 {
			var text []byte
			if text, rest = cutLine(rest); len(text) > 0 {
				before = text
			}
			continue
		}
		found, _ := scanHeader(rest[:n])
		inDigest := bytes.HasPrefix(rest, digestNumber) && !bytes.HasPrefix(b, digestNumber)
		if found.whole() && before != nil && !introducesMail.Match(before) && !inDigest && (!needsID || hasIDField(rest[:n])) {
			if count++; count == 1 {
				line = bytes.Count(b[:len(b)-len(rest)], newline)
			}
		}
		before, rest = rest[:n], rest[n:]
	}
	return count, line
}

// fieldsSize returns the length of the run of header fields at the start of b.
func fieldsSize(b []byte) int {
	rest := b
	for len(rest) > 0 {
		line, next := cutLine(rest)
		if folded := len(rest) < len(b) && len(line) > 0 && isSpace(line[0]); !folded && fieldName(line) == nil {
			break
		}
		rest = next
	}
	return len(b) - len(rest)
}

func hasIDField(header []byte) bool {
	for line := range bytes.Lines(header) {
		if _, ok := fieldValue(line, "Message-ID:"); ok {
			return true
		}
	}
	return false
}
