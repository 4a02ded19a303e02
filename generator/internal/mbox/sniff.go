package mbox

import "bytes"

// Kind is what a file seems to be.
type Kind int

// The kinds, from the least like mail to the most.
const (
	NotMail  Kind = iota
	Fragment      // starts with a mail header field, but with too few to be sure
	Headless      // an mbox or a batch whose start is missing or damaged
	Message       // one message with no separator
	Mailbox       // starts with a separator, or with a batch's delimiter
)

// Sniff judges a file by head, its first [Lookahead] bytes. The mail starts at
// offset start, after any blank lines.
func Sniff(head []byte) (kind Kind, start int) {
	b := bytes.TrimLeft(head, " \t\r\n")
	start = len(head) - len(b)
	if opensMailbox(b) || IsBatch(b) {
		return Mailbox, start
	}
	if len(b) == 0 || b[0] == '<' {
		return NotMail, start
	}
	if batchFormatOf(b) != noBatch {
		return Headless, start
	}
	found, _ := scanHeader(b)
	_, second := cutLine(b)
	foundLater, _ := scanHeader(second)
	switch {
	case found.likeMail():
		// One separator can be a pasted mail, and any number an attached mbox.
		if hasSeparators(b, 2) && !hasBoundary(b) {
			return Headless, start
		}
		return Message, start
	case bytes.IndexByte(b[:min(len(b), 512)], 0) >= 0:
		return NotMail, start
	case foundLater.whole(), hasSeparators(b, 1):
		return Headless, start
	case found != 0:
		return Fragment, start
	}
	return NotMail, start
}

// hasBoundary reports whether the message in b has MIME parts.
func hasBoundary(b []byte) bool {
	return bytes.Contains(bytes.ToLower(b[:readFraming(b).body]), []byte("boundary="))
}

// hasSeparators reports whether b holds at least n.
func hasSeparators(b []byte, n int) bool {
	for at := 0; n > 0; n-- {
		if at, _ = new(separatorFinder).find(b, at+1, len(b)); at < 0 {
			return false
		}
	}
	return true
}

// opensMailbox reports whether b starts with a separator, given that one is
// expected there.
func opensMailbox(b []byte) bool {
	if !isEnvelopeLine(b) {
		return false
	}
	s, ok := readSeparator(b)
	if !ok {
		return false
	}
	found, _ := headerAfter(b[s.size:])
	return s.escapesAll() || found.several() || s.dated && (found != 0 || fieldName(b[s.size:]) != nil)
}
