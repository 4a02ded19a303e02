package message

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"fmt"
	"mime"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/threadpress/threadpress/generator/internal/message/charset"
	"github.com/threadpress/threadpress/generator/internal/message/header"
	"github.com/threadpress/threadpress/generator/internal/message/htmltext"
)

// An Editor decides what [Rewrite] takes out of a message. It sees only decoded values.
type Editor interface {
	// Text returns what may stay of plain text or HTML.
	Text(text string, isHTML bool) string
	// Refuses reports whether data, which cannot be edited, holds something that must go.
	Refuses(data []byte) bool
	// Drops reports whether an attachment goes as a whole.
	Drops(Attachment) bool
	Mailbox(Address) Address
	// ID returns what stands for a Message-ID, or "" to leave it out.
	ID(string) string
}

// DroppedType is the media type of the empty part that [Rewrite] leaves in the
// place of an attachment, so that the others keep their numbers.
const DroppedType = "application/x-threadpress-dropped"

// Rewrite returns the message in raw as an editor would have it. id is its
// Message-ID, and fallback is as [Options.Charset].
//
// The result keeps only the header fields that a reader or a reply needs, and no
// signature, since one could confirm a guess at what was taken out. Text that
// changes becomes UTF-8, and other parts keep their bytes.
func Rewrite(raw []byte, id, fallback string, editor Editor) []byte {
	w := rewriter{Editor: editor, parser: parser{fallback: fallback}}
	return w.entity(raw, new(content), position{top: true}, id)
}

type rewriter struct {
	Editor
	parser
	// What was found within the parts that could not stay.
	rescued     []Attachment
	rescuedText string
}

// A rewritten is an entity's new body, with the MIME fields that describe it.
type rewritten struct {
	fields, body []byte
	isDropped    bool
}

func (r rewritten) bytes() []byte { return slices.Concat(r.fields, []byte("\n"), r.body) }

// entity rewrites a message or a part. It follows readEntity, and c has what that
// would have read so far, on which the difference between text and a file depends.
func (w *rewriter) entity(raw []byte, c *content, at position, id string) []byte {
	e := w.splitEntity(raw)
	r := w.body(w.newPart(&e, at), c)
	if r.fields == nil {
		return nil
	}
	if at.depth == 0 {
		r = w.withRescued(r, c)
	}
	// The header comes second, since its raw 8-bit text is in the body's charset.
	return append(w.fields(raw, &e, at.top, r.isDropped, id), r.bytes()...)
}

// body returns nothing for a part that leaves no trace.
func (w *rewriter) body(t part, c *content) rewritten {
	switch {
	case (t.isMultipart() || t.isMessage()) && t.depth >= maxDepth:
		return w.unread(t.body)
	case t.isSignature() && !t.top:
		return rewritten{}
	case t.isMessage():
		return w.forwarded(t, c)
	case t.isMultipart():
		for _, body := range [][]byte{t.body, w.undoTransfer(t.entity, true)} {
			if boundary := findBoundary(body, t.params["boundary"]); boundary != "" {
				return w.multipart(t, c, body, boundary)
			}
		}
	case strings.HasSuffix(t.mediaType, "pkcs7-mime") && t.depth < maxDepth:
		if signed := signedContent(w.undoTransfer(t.entity, false)); len(signed) > 0 {
			return joinParts("multipart/mixed", [][]byte{w.entity(header.Normalize(signed), c, t.child(), "")}, "")
		}
	}
	return w.leaf(t, c)
}

// unread leaves out what lies past a limit, which the editor cannot be shown.
func (w *rewriter) unread(data []byte) rewritten {
	w.Refuses(data)
	return dropped(1)
}

func (w *rewriter) multipart(t part, c *content, body []byte, boundary string) rewritten {
	var parts [][]byte
	var epilogue string
	var inAlternatives []Attachment
	for s := range sections(body, boundary) {
		data := body[s.start:s.end]
		if w.parts++; w.parts > maxParts {
			parts = append(parts, w.unread(body[s.start:]).bytes())
			break
		}
		switch {
		case !s.isPart:
			text, _ := charset.Decode(data, "", w.fallback)
			if text = w.Text(text, false); isWorthShowing(data) {
				epilogue += "\n" + text
			}
		case t.mediaType == "multipart/alternative":
			var alternative content
			parts = append(parts, w.entity(data, &alternative, t.child(), ""))
			c.textParts, inAlternatives = append(c.textParts, alternative.textParts...), append(inAlternatives, alternative.attachments...)
		default:
			parts = append(parts, w.entity(data, c, t.child(), ""))
		}
	}
	c.attachments = append(c.attachments, inAlternatives...)
	mediaType := "multipart/mixed"
	if t.mediaType == "multipart/alternative" || t.mediaType == "multipart/related" || t.mediaType == "multipart/digest" {
		mediaType = t.mediaType
	}
	return joinParts(mediaType, parts, epilogue)
}

// joinParts makes a multipart. Its boundary is the hash of its parts, and so is in none of them.
func joinParts(mediaType string, parts [][]byte, epilogue string) (r rewritten) {
	if parts = slices.DeleteFunc(parts, func(part []byte) bool { return part == nil }); len(parts) == 0 {
		parts = [][]byte{[]byte("Content-Type: text/plain\n\n")}
	}
	boundary := fmt.Sprintf("=_%016x", xxh3.Hash(append(bytes.Join(parts, nil), epilogue...)))
	for _, part := range parts {
		r.body = fmt.Appendf(r.body, "--%s\n%s\n", boundary, part)
	}
	r.body = fmt.Appendf(r.body, "--%s--%s\n", boundary, strings.TrimRight(epilogue, "\n"))
	r.fields = fmt.Appendf(nil, "Content-Type: %s; boundary=\"%s\"\nContent-Transfer-Encoding: 8bit\n", mediaType, boundary)
	return r
}

// dropped stands for so many attachments.
func dropped(count int) rewritten {
	r := rewritten{fields: []byte("Content-Type: " + DroppedType + "\nContent-Disposition: attachment; filename=removed\n")}
	if count > 1 {
		r = joinParts("multipart/mixed", slices.Repeat([][]byte{r.bytes()}, count), "")
	}
	r.isDropped = true
	return r
}

func (w *rewriter) forwarded(t part, c *content) rewritten {
	raw := w.undoTransfer(t.entity, false)
	if t.attached && t.name != "" && w.Drops(Attachment{Name: t.name, MediaType: "message/rfc822", Data: raw}) {
		before := len(c.attachments)
		w.readForwarded(c, t)
		return dropped(len(c.attachments) - before)
	}
	var inner content
	body := w.entity(header.Normalize(raw), &inner, position{depth: t.depth + 1, top: true, forwarded: true}, "")
	c.textParts = append(c.textParts, textPart{}) // its heading
	return rewritten{fields: w.mimeFields(t, "message/rfc822", "", "8bit"), body: body}
}

func (w *rewriter) leaf(t part, c *content) rewritten {
	texts, files, found := len(c.textParts), len(c.attachments), len(w.found)
	w.readEntity(c, t.entity, t.position)
	if len(c.textParts) > texts {
		return w.text(t, c.textParts[texts].data, false)
	}
	added := slices.Concat(c.attachments[files:], w.found[found:])
	if len(added) == 0 {
		return rewritten{fields: w.mimeFields(t, t.mediaType, "", "")}
	}
	file := added[0]
	if file.Description != "" {
		w.Refuses([]byte(file.Description)) // the field is not kept, but the editor must learn of it
	}
	if t.isMultipart() { // with no boundary
		t.mediaType = "application/octet-stream"
	}
	// Outlook's winmail.dat and the RTF of old mailers repeat the text in a form of their own.
	repeatsText := strings.HasSuffix(t.mediaType, "ms-tnef") || t.name == "" && strings.HasSuffix(t.mediaType, "/rtf")
	switch {
	case slices.ContainsFunc(added, w.Drops):
		return t.leftOut()
	case w.refusesWithin(file):
	case t.encoding == "base64" && len(w.found) > found && w.Refuses(t.body): // it may be shown undecoded
	case !repeatsText && (file.Text != "" || file.MediaType == "text/html"):
		return w.text(t, file.Data, true)
	case !w.Refuses(file.Data) && !repeatsText:
		return w.unchanged(t)
	}
	w.rescue(file)
	return t.leftOut()
}

// leftOut is what stands for a file that cannot stay.
func (t part) leftOut() rewritten {
	// chooseAlternative gives no number to these.
	if t.parent == "multipart/alternative" && t.name == "" && strings.HasPrefix(t.mediaType, "text/") {
		return rewritten{}
	}
	return dropped(1)
}

func (w *rewriter) unchanged(t part) rewritten {
	return rewritten{fields: w.mimeFields(t, t.mediaType, t.params["charset"], t.encoding), body: t.body}
}

func (w *rewriter) text(t part, data []byte, isFile bool) rewritten {
	label, name := t.params["charset"], strings.ToLower(t.name)
	isHTML := t.mediaType == "text/html" || strings.HasSuffix(name, ".html") || strings.HasSuffix(name, ".htm")
	if isHTML && label == "" {
		label = metaCharset(data)
	}
	text, result := charset.Decode(data, label, w.fallback)
	if !isFile {
		w.charset = cmp.Or(w.charset, result.Charset, label)
	}
	edited := text
	if !isFile && !isHTML {
		edited = w.withoutQuotedUuencoded(w.withoutUuencoded(text))
	}
	edited = w.Text(edited, isHTML)
	if isHTML {
		// Markup can hide words from the editor that a reader is shown.
		if shown := htmltext.Convert(edited); w.Refuses([]byte(shown)) {
			if shown = w.Text(shown, false); isFile {
				return t.leftOut()
			}
			t.mediaType, edited = "text/plain", shown
		}
	}
	if edited == text {
		return w.unchanged(t)
	}
	encoding, body := encodeText(edited)
	return rewritten{fields: w.mimeFields(t, t.mediaType, "utf-8", encoding), body: body}
}

// encodeText uses base64 only for text that mail cannot carry as it is (RFC 2045 section 2.8).
func encodeText(text string) (encoding string, body []byte) {
	const longestLine = 998
	plain := !strings.ContainsAny(text, "\r\x00")
	for line := range strings.Lines(text) {
		plain = plain && len(line) <= longestLine
	}
	if plain {
		return "8bit", []byte(text)
	}
	return "base64", encodeBase64([]byte(text))
}

func encodeBase64(data []byte) (body []byte) {
	for chunk := range slices.Chunk(data, 57) {
		body = append(base64.StdEncoding.AppendEncode(body, chunk), '\n')
	}
	return body
}

// mimeFields describes a leaf anew, with only the parameters that reading it needs.
func (w *rewriter) mimeFields(t part, mediaType, label, encoding string) (fields []byte) {
	if strings.HasPrefix(mediaType, "multipart/") { // with no boundary
		mediaType = "text/plain"
	}
	params := map[string]string{"charset": label, "format": t.params["format"], "delsp": t.params["delsp"], "method": t.params["method"]}
	for key, value := range params {
		if value == "" {
			delete(params, key)
		}
	}
	contentType := mime.FormatMediaType(mediaType, params)
	if contentType == "" {
		contentType = "application/octet-stream"
	}
	fields = appendFolded(fields, "Content-Type", contentType)
	if encoding != "" {
		fields = appendFolded(fields, "Content-Transfer-Encoding", encoding)
	}
	disposition := "inline"
	if t.attached {
		disposition = "attachment"
	}
	if t.name != "" {
		return appendFolded(fields, "Content-Disposition", mime.FormatMediaType(disposition, map[string]string{"filename": w.Text(t.name, false)}))
	} else if t.attached {
		return appendFolded(fields, "Content-Disposition", disposition)
	}
	return fields
}
