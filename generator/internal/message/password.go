package message

import (
	"bytes"
	"mime/quotedprintable"
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/message/header"
)

const passwordMask = "[removed]"

// HidePassword masks a moderator's password in a message's undecoded body, given
// the values of its Content-Type and Content-Transfer-Encoding. Mailman and
// Majordomo accept "Approved: password" as the first line of the text, and do not
// always take it out. Any other body is returned as it is.
func HidePassword(contentType, encoding, body []byte) []byte {
	return newEntity(contentType, encoding, body).withoutPassword()
}

// newEntity makes an entity of an undecoded body and the values of the two fields that describe it.
func newEntity(contentType, encoding, body []byte) *entity {
	e := &entity{encoding: header.Token(header.Unfold(encoding)), body: body}
	e.fields[header.ContentType] = contentType
	return e
}

func (e *entity) withoutPassword() []byte {
	label, password := findPassword(firstText(e))
	if password == nil {
		return e.body
	}
	// It is in the HTML alternative too, perhaps after a no-break space or a tag.
	return rewriteText(e, 0, func(text []byte) []byte {
		_, rest, _ := bytes.Cut(text, label)
		gap, rest, found := bytes.Cut(rest, password)
		if !found || len(gap) > 100 {
			return text
		}
		return slices.Concat(text[:len(text)-len(rest)-len(password)], []byte(passwordMask), rest)
	})
}

// boundary returns the boundary of a multipart, or "" for any other entity.
func (e *entity) boundary() string {
	if !hasPrefixFold(bytes.TrimSpace(e.fields[header.ContentType]), "multipart/") {
		return ""
	}
	return findBoundary(e.body, header.ParseParams(e.value(header.ContentType))["boundary"])
}

// firstText returns the start of e's first part, without its transfer encoding.
func firstText(e *entity) []byte {
	var p parser
	first := *e
	for range maxDepth {
		boundary := first.boundary()
		if boundary == "" {
			break
		}
		body := first.body
		first = entity{}
		for s := range sections(body, boundary) {
			if s.isPart {
				first = p.splitEntity(body[s.start:s.end])
				break
			}
		}
	}
	first.body = first.body[:min(len(first.body), 308)] // four lines of base64
	return p.undoTransfer(&first, true)
}

// findPassword returns the label and the one word of a first line that gives one.
func findPassword(text []byte) (label, password []byte) {
	if text = bytes.TrimLeft(text, " \t\r\n"); !hasPrefixFold(text, "approve") && !hasPrefixFold(text, "x-approve") {
		return nil, nil
	}
	line, _, _ := bytes.Cut(text, []byte("\n"))
	name, value, _ := bytes.Cut(line, []byte(":"))
	words := bytes.Fields(value)
	if word := strings.TrimPrefix(strings.ToLower(string(name)), "x-"); word != "approve" && word != "approved" ||
		len(words) != 1 || string(words[0]) == passwordMask {
		return nil, nil
	}
	return line[:len(name)+1], words[0]
}

// rewriteText returns e's body with each text part passed through change. Parts
// that it leaves alone keep their bytes.
func rewriteText(e *entity, depth int, change func([]byte) []byte) []byte {
	var p parser
	if boundary := e.boundary(); boundary != "" && depth < maxDepth {
		var out []byte
		done := 0
		for s := range sections(e.body, boundary) {
			child := p.splitEntity(e.body[s.start:s.end])
			out = append(append(out, e.body[done:s.end-len(child.body)]...), rewriteText(&child, depth+1, change)...)
			done = s.end
		}
		return append(out, e.body[done:]...)
	}
	if mediaType := header.Token(e.value(header.ContentType)); mediaType != "" && !strings.HasPrefix(mediaType, "text") {
		return e.body
	}
	text := p.undoTransfer(e, true)
	changed := change(text)
	if bytes.Equal(changed, text) {
		return e.body
	}
	var out bytes.Buffer
	switch e.encoding {
	case "base64":
		return encodeBase64(changed)
	case "quoted-printable":
		w := quotedprintable.NewWriter(&out)
		_, _ = w.Write(changed) // a Buffer never fails
		_ = w.Close()
		return bytes.ReplaceAll(out.Bytes(), []byte("\r\n"), []byte("\n"))
	}
	return changed
}
