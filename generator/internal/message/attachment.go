package message

import (
	"bytes"
	"cmp"
	"path"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/message/charset"
	"github.com/threadpress/threadpress/generator/internal/message/header"
)

// attach adds t to c as a file.
func (p *parser) attach(c *content, t part) {
	a := p.file(t, p.undoTransfer(t.entity, false))
	a.Description = p.clip(p.decoder().Text(t.value(header.ContentDescription)), maxName)
	if len(a.Data) == 0 && t.encoding == "base64" && len(bytes.TrimSpace(t.body)) > 0 {
		p.addProblem(undecodablePart, "a part of type %.60s is not the base64 that it claims to be, and is offered as text", a.MediaType)
		p.addFound(p.namedFile("", "text/plain", t.body))
	}
	if len(a.Data) > 0 || a.Name != "" {
		a.ContentID = strings.Clone(strings.Trim(t.value(header.ContentID), "<> "))
		p.describeImage(a)
		c.attachments = append(c.attachments, a)
	}
}

// describeImage notes what to show where HTML has the part with a Content-ID.
func (p *parser) describeImage(a Attachment) {
	const longest = 200 // HTML can repeat it many times
	label := cmp.Or(a.Description, a.Name)
	if a.ContentID == "" || len(label) > longest || p.asWritten {
		return
	}
	if p.images == nil {
		p.images = map[string]string{}
	}
	p.images[a.ContentID] = label
}

// file makes an attachment of data, the content of t.
func (p *parser) file(t part, data []byte) Attachment {
	a := Attachment{Name: t.name, MediaType: t.mediaType, Data: data}
	extension := strings.ToLower(path.Ext(a.Name))
	if a.MediaType == "application/octet-stream" && (extension == ".html" || extension == ".htm") {
		a.MediaType = "text/html"
	}
	if a.MediaType != "text/html" && t.holdsText(a.Data) {
		text, _ := charset.Decode(a.Data, t.params["charset"], p.fallback)
		a.Text = cleanLines(text)
	}
	return a
}

// attachUnread keeps what lies past a limit.
func (p *parser) attachUnread(c *content, data []byte) {
	c.attachments = append(c.attachments, Attachment{MediaType: "message/rfc822", Data: data})
}

// holdsText reports whether data, the content of t, is text. A part that says so
// gets the benefit of the doubt.
func (t part) holdsText(data []byte) bool {
	if !strings.HasPrefix(t.mediaType, "text/") {
		return looksLikeText(data)
	}
	label := strings.ToLower(t.params["charset"])
	return strings.HasPrefix(label, "utf-16") || strings.HasPrefix(label, "utf-32") || binaryShare(data) <= 0.05
}

// looksLikeText reports whether data is text in some charset, by its first bytes.
func looksLikeText(data []byte) bool { return binaryShare(data) <= 0.01 }

// binaryShare measures the control characters that text has no use for. It is about
// 0.1 for compressed data.
func binaryShare(data []byte) float64 {
	if bytes.HasPrefix(data, []byte("%PDF-")) {
		return 1
	}
	head := data[:min(len(data), 8<<10)]
	if charset.HasOrderMark(head) {
		text, _ := charset.Decode(head, "", "")
		head = []byte(text)
	}
	odd := 0
	for _, c := range head {
		switch {
		case c >= ' ', '\a' <= c && c <= 0x0F, c == 0x1B:
		case c == 0:
			odd += 4
		default:
			odd++
		}
	}
	return float64(odd) / float64(max(len(head), 1))
}
