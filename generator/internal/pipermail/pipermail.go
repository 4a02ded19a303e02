// Package pipermail undoes what Mailman 2's archiver does to mail.
//
// Pipermail publishes each period, a volume, as one text file that is nearly an
// mbox, and as a folder of numbered HTML pages. In the text it spells "@" as
// " at " in the list's language, which [Restore] reverses, and it
// replaces each MIME part but the plain text with a note that points into
// attachments/, which [Reattach] reverses. The page numbers cannot be worked out
// from the mail, so an [Index] matches each page to its message by content. Where
// the text is lost, a [Volume] makes mail of the pages.
//
// HyperKitty, the archiver of Mailman 3, spells "@" as "(a)" in its exports, and
// Restore reverses that too. [ArchiverOf] tells the mail of each from any other.
//
// Mailman translates all of these, so they are known by shape and not by wording.
// The package does no I/O.
package pipermail

import (
	"bytes"

	"github.com/threadpress/threadpress/generator/internal/message/header"
)

// findField returns the range of the first line of a header field's value. name
// ends in a colon. The range is empty if there is no such field.
func findField(msg []byte, name string) (start, end int) {
	for line := range bytes.Lines(msg) {
		text := bytes.TrimRight(line, "\r\n")
		if len(text) == 0 {
			break
		}
		if len(text) >= len(name) && bytes.EqualFold(text[:len(name)], []byte(name)) {
			return start + len(name), start + len(text)
		}
		start += len(line)
	}
	return 0, 0
}

// hasID reports whether a message has a Message-ID. The permalink of one that has
// none is a hash of its text, so that text is only ever mended in the ways that it
// first was.
func hasID(msg []byte) bool { return MessageID(msg) != "" }

// MessageID returns the ID in a message's header, or "".
func MessageID(msg []byte) string {
	s := header.Scan(msg)
	for f, ok := s.Next(); ok; f, ok = s.Next() {
		if f.Kind() == header.MessageID {
			return header.ID(bytes.TrimSpace(f.Value()))
		}
	}
	return ""
}
