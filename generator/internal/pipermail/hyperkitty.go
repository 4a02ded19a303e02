package pipermail

import (
	"bytes"
	"encoding/base64"
	"io"
	"mime/quotedprintable"
	"regexp"
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/message/header"
)

// hyperKittyAt is how HyperKitty's export spells an "@" that stands between two words.
const hyperKittyAt = "(a)"

// restoreExport puts the "@" back in a message that HyperKitty exported. Its text is
// the only part or the first, and the attachments after it are as they were sent.
func restoreExport(msg []byte) []byte {
	if start, end := findField(msg, "To:"); end > 0 { // old versions obscure it
		if local, _, domain, ok := splitObscured(strings.TrimSpace(string(msg[start:end]))); ok {
			msg = slices.Concat(msg[:start], []byte(" "+local+"@"+domain), msg[end:])
		}
	}
	head, _, _ := bytes.Cut(msg, []byte("\n\n"))
	start, end := 0, len(msg)
	boundary := pythonBoundary.FindSubmatch(head)
	if boundary != nil {
		line := []byte("\n--" + string(boundary[1]))
		_, rest, _ := bytes.Cut(msg, append(line, '\n'))
		part, _, _ := bytes.Cut(rest, line)
		start = len(msg) - len(rest)
		end = start + len(part)
	}
	fields, body, ok := bytes.Cut(msg[start:end], []byte("\n\n"))
	from, to := findField(fields, "Content-Transfer-Encoding:")
	encoding := header.Token(string(fields[from:to]))
	text, err := decodeTransfer(body, encoding)
	// A script can write the header of a single part too, so that needs an address as proof.
	if !ok || err != nil || !strings.Contains(text, hyperKittyAt) || unobscured.MatchString(text) || boundary == nil && !exportedAddress.MatchString(text) {
		return msg
	}
	restored := spelling(hyperKittyAt).restore(text)
	if restored == text {
		return msg
	}
	if to > 0 {
		fields = slices.Concat(fields[:from], []byte(" 8bit"), fields[to:])
	}
	return slices.Concat(msg[:start], fields, []byte("\n\n"+restored), msg[end:])
}

var (
	// unobscured matches an "@" that HyperKitty would not have left.
	unobscured      = regexp.MustCompile(`(?:^|[\s<])[\w.+-]+@[\w.+-]`)
	exportedAddress = regexp.MustCompile(`<[\w.+-]+\(a\)[\w-]+\.[\w.-]+>`)
)

// decodeTransfer can be strict, since Python's mail library wrote the part.
func decodeTransfer(body []byte, encoding string) (string, error) {
	var r io.Reader = bytes.NewReader(body)
	switch encoding {
	case "base64":
		r = base64.NewDecoder(base64.StdEncoding, r)
	case "quoted-printable":
		r = quotedprintable.NewReader(r)
	}
	text, err := io.ReadAll(r)
	return string(text), err
}
