package pipermail

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/message/header"
)

// An Archiver is a program that writes mail anew, with less than was sent.
type Archiver uint8

// The archivers of Mailman 3 and Mailman 2. Each here loses more than the one before.
const (
	NoArchiver Archiver = iota
	HyperKitty
	Pipermail
	PipermailPage // the mail was made again from a page
)

// IsPipermail reports whether the mail is from Pipermail's text or from its pages.
func (a Archiver) IsPipermail() bool { return a >= Pipermail }

// pageField starts the header of mail that was made from a page.
const pageField = "X-Pipermail-Page: "

// fieldLetters abbreviates the fields that either archiver writes.
var fieldLetters = [header.Kinds]byte{
	header.From: 'F', header.To: 'T', header.Subject: 'S', header.Date: 'D', header.MessageID: 'M', header.InReplyTo: 'I',
	header.References: 'R', header.ContentType: 'c', header.ContentTransferEncoding: 'e',
}

// Each archiver writes its few fields in a fixed order. Pipermail's MIME fields are
// those that Reattach adds, and its To is the one that a download gains.
var (
	pipermailFields  = regexp.MustCompile(`^T?F[DSIRM]+(vce?)?$`)
	hyperKittyFields = regexp.MustCompile(`^(FTS?DMI?v?c[ev]*|cvFTS?DMI?)$`)
	pipermailFrom    = regexp.MustCompile(`^[^<>(]+ \(.*\)$`)
	pythonBoundary   = regexp.MustCompile(`boundary="(={15}\d+==)"`)
)

// ArchiverOf tells from its header which archiver wrote a message. Mail that was
// delivered is known by its first few fields, so it costs nearly nothing.
func ArchiverOf(msg []byte) Archiver {
	if bytes.HasPrefix(msg, []byte(pageField)) {
		return PipermailPage
	}
	var letters [12]byte
	var from, contentType []byte
	n := 0
	s := header.Scan(msg)
	for f, ok := s.Next(); ok; f, ok = s.Next() {
		letter := fieldLetters[f.Kind()]
		switch {
		case letter == 'F':
			from = f.Value()
		case letter == 'c':
			contentType = f.Value()
		case letter == 0 && bytes.EqualFold(f.Name(), []byte("MIME-Version")):
			letter = 'v'
		}
		if letter == 0 || n == len(letters) {
			return NoArchiver
		}
		letters[n], n = letter, n+1
	}
	switch fields := letters[:n]; {
	case pipermailFields.Match(fields) && pipermailFrom.MatchString(header.Unfold(from)):
		return Pipermail
	case hyperKittyFields.Match(fields) && (pythonBoundary.Match(contentType) || bytes.HasSuffix(bytes.TrimSpace(contentType), []byte(`text/plain; charset="utf-8"`))):
		return HyperKitty
	}
	return NoArchiver
}

// Addressed returns a message from Pipermail with a To field, unless it has been given one before.
func Addressed(msg []byte, to []string) []byte {
	if _, end := findField(msg, "To:"); end > 0 {
		return msg
	}
	return append([]byte("To: "+strings.Join(to, ", ")+"\n"), msg...)
}
