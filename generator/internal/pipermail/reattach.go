package pipermail

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"
)

const (
	plainType   = "text/plain"
	htmlType    = "text/html"
	messageType = "message/rfc822"
)

// Reattach returns msg as a MIME message with its scrubbed parts put back, or
// nil if none can be. load returns the file at a path under attachments/; the
// note for a file that it lacks stays in the text. No charset is declared, since
// Pipermail records none.
func Reattach(msg []byte, load func(path []string) ([]byte, bool)) []byte {
	head, body, _ := bytes.Cut(msg, []byte("\n\n"))
	if _, end := findField(msg, "Content-Type:"); end > 0 {
		return nil // not from Pipermail's text, which keeps no MIME fields
	}
	var text, markup []byte
	var regular, irregular [][]byte
	lines, identified := splitLines(string(body)), hasID(msg)
	copied := 0
	for _, n := range findNotes(lines) {
		files := &regular
		if n.irregular {
			if files = &irregular; !identified {
				continue
			}
		}
		data, ok := load(n.path)
		if !ok {
			continue
		}
		text = appendText(text, lines[copied:n.start])
		copied = n.end
		switch {
		case n.name != "":
			*files = append(*files, encodedPart(n.mediaType, n.name, data))
		case n.mediaType == htmlType:
			markup = append(markup, unescapeHTML(data)...)
		case n.mediaType == messageType:
			*files = append(*files, rawPart(messageType, withoutEnvelope(data)))
		default:
			text = appendText(text, []string{string(data)})
		}
	}
	if copied == 0 {
		return nil
	}
	text = appendText(text, lines[copied:])

	content := rawPart(plainType, text)
	if len(bytes.TrimSpace(text)) == 0 && markup != nil {
		content = encodedPart(htmlType, "", markup)
	} else if markup != nil {
		content = multipart("alternative", content, encodedPart(htmlType, "", markup))
	}
	if files := slices.Concat(regular, irregular); len(files) > 0 {
		content = multipart("mixed", append([][]byte{content}, files...)...)
	}
	return slices.Concat(head, []byte("\nMIME-Version: 1.0\n"), content)
}

// appendText adds a run of text. A divider at its start followed a note, and
// becomes a blank line.
func appendText(text []byte, lines []string) []byte {
	for i, line := range lines {
		if i == 0 && len(lines) > 1 && isDivider(line) {
			if len(text) == 0 {
				continue
			}
			line = "\n"
		}
		text = append(text, line...)
	}
	if len(text) > 0 && text[len(text)-1] != '\n' {
		text = append(text, '\n')
	}
	return text
}

// escapedLayout undoes how Mailman keeps the layout of escaped HTML.
var escapedLayout = strings.NewReplacer("<br>\n", "\n", "&nbsp;", " ")

// unescapeHTML returns the markup that was sent. By default Mailman stores it
// escaped inside <tt>, so that a browser shows the source.
func unescapeHTML(data []byte) []byte {
	inner, escaped := strings.CutPrefix(string(bytes.TrimSpace(data)), "<tt>\n")
	if inner, closed := strings.CutSuffix(inner, "</tt>"); escaped && closed {
		return []byte(html.UnescapeString(escapedLayout.Replace(inner)))
	}
	return data
}

func withoutEnvelope(msg []byte) []byte {
	if bytes.HasPrefix(msg, []byte("From ")) {
		_, msg, _ = bytes.Cut(msg, []byte("\n"))
	}
	return msg
}

func rawPart(mediaType string, data []byte) []byte {
	return append([]byte("Content-Type: "+mediaType+"\nContent-Transfer-Encoding: 8bit\n\n"), data...)
}

var quoted = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\r", " ")

// encodedPart returns a part in base64: an attachment, if it has a name. The name
// keeps its bytes, whose charset is not known.
func encodedPart(mediaType, name string, data []byte) []byte {
	const perLine = 57
	part := []byte("Content-Type: " + mediaType + "\nContent-Transfer-Encoding: base64\n")
	if name != "" {
		part = append(part, `Content-Disposition: attachment; filename="`+quoted.Replace(name)+"\"\n"...)
	}
	part = slices.Grow(append(part, '\n'), len(data)*7/5)
	for line := range slices.Chunk(data, perLine) {
		part = append(base64.StdEncoding.AppendEncode(part, line), '\n')
	}
	return part
}

// multipart joins parts under a boundary that is their hash: the same on every
// run, and not found in any of them.
func multipart(subtype string, parts ...[]byte) []byte {
	boundary := fmt.Sprintf("=_%016x", xxh3.Hash(slices.Concat(parts...)))
	out := []byte("Content-Type: multipart/" + subtype + `; boundary="` + boundary + "\"\n")
	for _, part := range parts {
		out = append(append(out, "\n--"+boundary+"\n"...), part...)
	}
	return append(out, "\n--"+boundary+"--\n"...)
}
