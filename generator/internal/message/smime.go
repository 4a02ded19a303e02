package message

import (
	"bytes"

	"github.com/threadpress/threadpress/generator/internal/message/header"
)

// readOpaqueSigned reads S/MIME mail whose signature wraps the content instead of
// following it. Encrypted mail stays an attachment.
func (p *parser) readOpaqueSigned(c *content, t part) {
	signed := signedContent(p.undoTransfer(t.entity, false))
	if len(signed) == 0 || t.depth >= maxDepth {
		p.attach(c, t)
		return
	}
	e := p.splitEntity(header.Normalize(signed))
	p.readEntity(c, &e, t.child())
}

// signedContent returns the content within a CMS SignedData (RFC 5652), or nil.
// It steps through the elements in order, going into each one that holds others.
//
// encoding/asn1 refuses the indefinite lengths that Outlook writes. smallstep/pkcs7
// gives no content if it dislikes a certificate, as for a negative serial number,
// and takes quadratic time on nested elements: 0.5 s for 80 KB. go-asn1-ber copies
// the content at each level of nesting, so that 100 KB can take 100 MB.
func signedContent(ber []byte) []byte {
	const (
		octetString = 0x04
		constructed = 0x20
		signedData  = "\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x07\x02"
		plainData   = "\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x07\x01"
	)
	head := ber[:min(len(ber), 256)]
	at := bytes.Index(head, []byte(plainData))
	if at < 0 || !bytes.Contains(head[:at], []byte(signedData)) {
		return nil
	}
	var content []byte
	for rest := ber[at+len(plainData):]; len(rest) >= 2; {
		tag, length := rest[0], int(rest[1])
		if rest = rest[2:]; length >= 0x80 {
			size := length - 0x80
			if size > 4 || size > len(rest) {
				break
			}
			length = 0
			for _, b := range rest[:size] {
				length = length<<8 | int(b)
			}
			rest = rest[size:]
		}
		switch {
		case tag == octetString && 0 <= length && length <= len(rest):
			content, rest = append(content, rest[:length]...), rest[length:]
		case len(content) > 0 || tag&constructed == 0:
			return content
		}
	}
	return content
}
