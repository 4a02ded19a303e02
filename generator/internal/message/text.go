package message

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/message/charset"
	"github.com/threadpress/threadpress/generator/internal/message/header"
	"github.com/threadpress/threadpress/generator/internal/message/htmltext"
	"github.com/threadpress/threadpress/generator/internal/message/rtf"
)

// A textPart is one MIME part's share of the text. It is decoded only if it is chosen.
type textPart struct {
	data          []byte
	charset       string
	markup        string // the media type, unless the text is plain
	flowed, delSp bool
	encloses      *entity // the unnamed message that this is the heading of
}

func (p *parser) readText(c *content, t part) {
	data := p.undoTransfer(t.entity, true)
	if (t.encoding == "base64" || t.isMultipart()) && !t.holdsText(data) {
		p.attach(c, t) // a file that its mailer took for text
		return
	}
	if t.mediaType == "text/calendar" || t.mediaType == "text/rtf" && rtf.Is(data) {
		p.addFound(p.file(t, data))
		return
	}
	text := textPart{
		data:    data,
		charset: t.params["charset"],
		flowed:  t.isFlowed(),
		delSp:   strings.EqualFold(t.params["delsp"], "yes"),
	}
	switch t.mediaType {
	case "text/html", "text/enriched", "text/richtext":
		text.markup = t.mediaType
	}
	c.textParts = append(c.textParts, text)
}

// joinText decodes the parts and puts a blank line between them. The text ends in one
// line end, so that it is the same however the message was stored.
func (p *parser) joinText(textParts []textPart) string {
	var texts []string
	for _, t := range textParts {
		text := p.decode(t)
		if len(strings.TrimSpace(text)) == 0 {
			continue
		}
		if end := len(strings.TrimRight(text, "\n")); end < len(text) {
			text = text[:end+1]
		} else {
			text += "\n"
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, "\n")
}

func (p *parser) decode(t textPart) string {
	if t.markup == "text/rtf" {
		return cleanLines(htmltext.ConvertWithImages(cleanLines(rtf.ToHTML(t.data)), p.images))
	}
	if t.markup == "text/html" && t.charset == "" {
		t.charset = metaCharset(t.data)
	}
	text, result := charset.Decode(t.data, t.charset, p.fallback)
	p.charset = cmp.Or(p.charset, result.Charset, t.charset)
	switch {
	case result.Guessed:
		p.addProblem(guessedCharset, "read as %s; set the list's charset if that is wrong", result.Charset)
	case result.Lossy:
		p.addProblem(invalidText, "some are not %s, and show as U+FFFD", result.Charset)
	}
	text = cleanLines(text)
	switch {
	case t.markup == "text/html":
		return cleanLines(htmltext.ConvertWithImages(text, p.images))
	case t.markup != "":
		return htmltext.Convert(enrichedToHTML.Replace(text))
	}
	text = p.cutUuencoded(text, p.addFound)
	if t.flowed {
		text = unflow(text, t.delSp)
	}
	return undoDashEscapes(text)
}

// undoDashEscapes takes off the "- " that an inline PGP signature puts before each
// line that starts with a dash (RFC 4880 section 7.1), and that breaks a diff.
func undoDashEscapes(text string) string {
	if !strings.HasPrefix(strings.TrimLeft(text, "\n"), "-----BEGIN PGP SIGNED MESSAGE-----\n") {
		return text
	}
	end := strings.Index(text, "\n-----BEGIN PGP SIGNATURE-----")
	if end < 0 {
		return text
	}
	return strings.ReplaceAll(text[:end], "\n- ", "\n") + text[end:]
}

// enrichedToHTML rewrites RFC 1896 text, which Eudora and early Apple Mail sent.
var enrichedToHTML = strings.NewReplacer(
	"<<", "&lt;", "&", "&amp;", "\n\n\n", "<br><br>", "\n\n", "<br>",
	"<param>", "<style>", "</param>", "</style>", "<excerpt>", "<blockquote>", "</excerpt>", "</blockquote>",
	"<nofill>", "<pre>", "</nofill>", "</pre>")

// metaCharset returns the charset that an HTML document names for itself, or "".
func metaCharset(document []byte) string {
	_, rest, _ := bytes.Cut(bytes.ToLower(document[:min(len(document), 2048)]), []byte("charset="))
	label, _, _ := bytes.Cut(rest, []byte(">"))
	return header.Token(strings.TrimSuffix(string(label), "/"))
}

var lineCleaner = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n", "\x00", "\uFFFD")

// cleanLines makes every line end LF, and NUL, which no page can hold, U+FFFD.
func cleanLines(text string) string {
	if strings.IndexByte(text, '\r') < 0 && strings.IndexByte(text, 0) < 0 {
		return text
	}
	return lineCleaner.Replace(text)
}
