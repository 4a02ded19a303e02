package redact

import (
	"bytes"

	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/message/header"
)

// A fieldClass says when a header field may be published.
type fieldClass uint8

const (
	optional  fieldClass = iota // if a signature covers it, or with all headers
	essential                   // always
	signature                   // always, with the fields that it covers
	delivery                    // never: it names the subscriber whose copy this is
	private                     // never
)

// classify returns the class of the field with the given lower-case name.
func classify(name []byte) fieldClass {
	switch header.KindOf(name) {
	case header.Other, header.Received, header.ThreadIndex:
	default:
		return essential // message.Parse reads it
	}
	switch string(name) {
	case "dkim-signature", "x-developer-signature":
		return signature
	case "mime-version", "content-language", "content-location",
		"sender", "mail-reply-to", "newsgroups", "followup-to", "archived-at",
		"x-developer-key", "x-change-id", "x-patchwork-hint":
		return essential
	case "delivered-to", "x-delivered-to", "x-original-to", "x-original-delivered-to", "envelope-to", "x-envelope-to",
		"x-apparently-to", "apparently-to", "x-forwarded-to", "x-forwarded-for", "x-resolved-to", "x-rcpt-to",
		"x-real-to", "x-loop-to", "original-recipient", "x-original-recipient", "x-mdaemon-deliver-to", "x-mdrcpt-to":
		return delivery
	case "approved", "approve", "x-approved", "x-approve", "urgent", "x-urgent", "x-list-password", "x-password",
		"bcc", "resent-bcc", "x-bcc", "dcc", "fcc", "gcc",
		"return-path", "x-return-path", "errors-to", "x-envelope-from", "delivery-date", "x-from-line",
		"status", "x-status", "x-keywords", "x-label", "x-uid", "x-uidl", "x-imap", "x-imapbase", "x-tuid",
		"x-account-key", "x-identity-key", "x-gm-msgid", "x-gm-labels", "x-gmail-labels", "x-gmail-received",
		"content-length", "lines": // these two go stale as mail is escaped and converted
		return private
	}
	for _, family := range []string{"x-mozilla-", "x-evolution", "x-kmail-", "x-vm-", "x-gnus-", "x-sieve", "x-gm-thr"} {
		if bytes.HasPrefix(name, []byte(family)) {
			return private
		}
	}
	// Gmane and other gateways keep a field under a longer name.
	for _, prefix := range []string{"x-", "original-", "orig-", "old-", "resent-", "gmane-"} {
		if rest, renamed := bytes.CutPrefix(name, []byte(prefix)); renamed {
			if class := classify(rest); class == private || class == delivery {
				return class
			}
		}
	}
	for _, ending := range []string{"-approved", "-password", "-passwd"} {
		if bytes.HasSuffix(name, []byte(ending)) {
			return private
		}
	}
	return optional
}

// Download returns raw with only the header fields that may be published. The body
// is unchanged, but for a list password in its first line, and the header of a post
// that the list wrapped. Given the arrival time, [message.Parse] reads the result as
// it reads raw, but for Thread-Index.
func (g *Gate) Download(raw []byte) []byte {
	download := g.filter(raw)
	if bytes.Contains(download, []byte("/rfc822")) {
		if post := message.WrappedPost(download); len(post) > 0 {
			return bytes.Replace(download, post, g.filter(post), 1)
		}
	}
	return download
}

// filter is Download for the outermost header.
func (g *Gate) filter(raw []byte) []byte {
	type field struct {
		header.Field
		fieldClass fieldClass
	}
	raw, _ = header.Rejoin(header.Normalize(raw))
	fields := make([]field, 0, 96)
	signed := make(nameSet, 0, 64)
	var contentType, encoding []byte
	var key header.NameBuffer
	oneClick := false
	s := header.Scan(raw)
	for f, ok := s.Next(); ok; f, ok = s.Next() {
		name := key.Lower(f.Name())
		c := classify(name)
		fields = append(fields, field{f, c})
		switch {
		case c == signature:
			signed = appendSigned(signed, f.Value())
		case string(name) == "content-type" && len(contentType) == 0:
			contentType = bytes.TrimSpace(f.Value())
		case string(name) == "content-transfer-encoding" && len(encoding) == 0:
			encoding = bytes.TrimSpace(f.Value())
		case string(name) == "list-unsubscribe-post":
			oneClick = true
		}
	}

	head := make([]byte, 0, 4<<10)
	subscriber := subscriber{raw: raw}
	for _, f := range fields {
		switch {
		case f.fieldClass == essential && bytes.EqualFold(f.Name(), []byte("Sender")):
			head = appendField(head, maskSender(f.Field))
		case f.fieldClass == essential || f.fieldClass == signature:
			head = appendField(head, f.Raw)
		case f.fieldClass != optional:
		case oneClick && bytes.EqualFold(f.Name(), []byte("List-Unsubscribe")):
			// With that link anyone could end the subscriber's subscription.
		case g.allHeaders || signed.has(f.Name()):
			head = appendField(head, subscriber.mask(f.Field))
		}
	}
	if len(head) == 0 { // or the body could pass for the header
		head = append(head, "MIME-Version: 1.0\n"...)
	}
	return bytes.Join([][]byte{head, message.HidePassword(contentType, encoding, s.Body())}, []byte("\n"))
}

// A nameSet holds field names in any case.
type nameSet [][]byte

func (s nameSet) has(name []byte) bool {
	for _, n := range s {
		if len(n) == len(name) && bytes.EqualFold(n, name) {
			return true
		}
	}
	return false
}

// appendSigned appends the field names in a signature's h= tag.
func appendSigned(names nameSet, value []byte) nameSet {
	const limit = 500
	var tag, name []byte
	for len(value) > 0 {
		tag, value, _ = bytes.Cut(value, []byte(";"))
		key, list, _ := bytes.Cut(tag, []byte("="))
		if string(bytes.TrimSpace(key)) != "h" {
			continue
		}
		for len(list) > 0 && len(names) < limit {
			name, list, _ = bytes.Cut(list, []byte(":"))
			// Some signers fold the list in the middle of a name.
			if name = bytes.TrimSpace(name); bytes.IndexByte(name, '\n') >= 0 {
				name = bytes.Join(bytes.Fields(name), nil)
			}
			names = append(names, name)
		}
		break
	}
	return names
}

// appendField appends a field's lines, indenting any that had lost its indent: it
// would start the body once the fields after it were gone.
func appendField(dst, raw []byte) []byte {
	start := len(dst)
	for line := range bytes.Lines(raw) {
		if len(dst) > start && line[0] != ' ' && line[0] != '\t' {
			dst = append(dst, ' ')
		}
		for len(line) > 0 && (line[len(line)-1] == '\n' || line[len(line)-1] == '\r') {
			line = line[:len(line)-1]
		}
		dst = append(append(dst, line...), '\n')
	}
	return dst
}
