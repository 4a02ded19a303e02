// Package gitam rewrites a patch's mail so that git am makes the right commit of
// it: by the real author, and with the trailers that its reviewers gave.
//
// A diff keeps the bytes that were sent wherever the mail still has them, and a
// body that needs no change is not touched. Package message does all the parsing.
package gitam

import (
	"bytes"
	"encoding/base64"
	"net/mail"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/message/header"
)

// Mail returns a patch's mail, ready for git am, with trailers added at the end of
// its commit message. m is raw as parsed, and neither is changed. Trailers that the
// commit message already has are left out.
//
// DKIM signatures are dropped: they are a third of a compressed patch, git am does
// not read them, and an added trailer breaks them. The From field is replaced if it
// does not give the real author, as when a list rewrites it for DMARC. With
// trailers, or with what git cannot read (an inline PGP signature, a list's wrapper,
// a packed patch), the body becomes one part, whose commit message is UTF-8 and whose
// diff keeps its bytes.
func Mail(raw []byte, m *message.Message, trailers []string) []byte {
	return rewrite(raw, m, trailers, hasPackedPatch(m))
}

func rewrite(raw []byte, m *message.Message, trailers []string, onePart bool) []byte {
	signed, isSigned := signedText(m.Text)
	newBody := onePart || len(trailers) > 0 || isSigned || m.Wrapped
	newFrom := m.From.Address != "" && !isFrom(raw, m.From)

	out := make([]byte, 0, len(raw)+256)
	if newFrom {
		out = append(out, "From: "+(*mail.Address)(&m.From).String()+"\n"...)
	}
	fields := header.Scan(raw)
	for f, ok := fields.Next(); ok; f, ok = fields.Next() {
		if !isOutdated(f, newFrom, newBody) {
			out = append(append(out, bytes.TrimSuffix(f.Raw, []byte("\n"))...), '\n')
		}
	}
	if !newBody {
		return append(append(out, '\n'), fields.Body()...)
	}
	if isSigned {
		// The diff as sent is dash-escaped, so the decoded one must do.
		raw, m = nil, &message.Message{Text: signed, Attachments: m.Attachments}
	}
	commit, rest := commitAndRest(raw, m)
	return appendBody(out, addTrailers(commit, trailers)+rest)
}

// isOutdated reports whether a field is dropped from a mail whose From field or
// body may be replaced.
func isOutdated(f header.Field, newFrom, newBody bool) bool {
	switch name := strings.ToLower(string(f.Name())); {
	case name == "dkim-signature":
		return true
	case name == "from":
		return newFrom
	case strings.HasPrefix(name, "x-developer-"): // patatt signs the author and the body
		return newFrom || newBody
	case name == "mime-version", name == "lines", strings.HasPrefix(name, "content-"):
		return newBody
	}
	return false
}

// isFrom reports whether git will read author's address in a mail's From field.
func isFrom(raw []byte, author message.Address) bool {
	fields := header.Scan(raw)
	for f, ok := fields.Next(); ok; f, ok = fields.Next() {
		if f.Kind() != header.From {
			continue
		}
		value, address := strings.ToLower(string(f.Value())), strings.ToLower(author.Address)
		if strings.Contains(value, " via ") && !strings.Contains(author.Name, " via ") {
			return false
		}
		if strings.Contains(value, "<") {
			address = "<" + address + ">"
		}
		return strings.Contains(value, address)
	}
	return false
}

// signedText returns what stands within the armour of an inline PGP signature.
func signedText(text string) (signed string, ok bool) {
	if !strings.HasPrefix(strings.TrimLeft(text, "\n"), "-----BEGIN PGP SIGNED MESSAGE-----\n") {
		return "", false
	}
	_, signed, _ = strings.Cut(strings.TrimLeft(text, "\n"), "\n\n")
	signed, _, ok = strings.Cut(signed, "-----BEGIN PGP SIGNATURE-----")
	return signed, ok
}

// appendBody appends the MIME fields and the body to a header. Text that would
// not come through an mbox and git am as it is goes in base64.
func appendBody(out []byte, text string) []byte {
	out = append(out, "MIME-Version: 1.0\nContent-Type: text/plain; charset=UTF-8\nContent-Transfer-Encoding: "...)
	plain := utf8.ValidString(text) && !strings.Contains(text, "\r") && !strings.Contains(text, "\x00")
	for line := range strings.Lines(text) {
		plain = plain && !strings.HasPrefix(strings.TrimLeft(line, ">"), "From ")
	}
	if plain {
		return append(append(out, "8bit\n\n"...), text...)
	}
	out = append(out, "base64\n\n"...)
	for chunk := range slices.Chunk([]byte(text), 57) {
		out = append(base64.StdEncoding.AppendEncode(out, chunk), '\n')
	}
	return out
}
