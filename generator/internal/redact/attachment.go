package redact

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/message/charset"
	"github.com/threadpress/threadpress/generator/internal/message/tnef"
)

func (g *Gate) hideAttachment(a *message.Attachment, isKnownID func(string) bool) {
	// Put back the extension, which would pass for the end of a domain.
	if name := g.hideText(a.Name, isKnownID); name != a.Name {
		if dot := strings.LastIndexByte(a.Name, '.'); dot > 0 && strings.HasSuffix(name, hidden) && !isPublic(a.Name) {
			name += a.Name[dot:]
		}
		a.Name = name
	}
	a.Description = g.hideText(a.Description, isKnownID)
	text := a.Text
	switch {
	case a.MediaType == "message/rfc822" || strings.HasSuffix(strings.ToLower(a.Name), ".eml") && text != "":
		// Mail keeps addresses under encodings of its own, so only its text is given.
		m := message.Parse(a.Data, message.Options{})
		text, a.Data = m.Heading()+"\n"+m.Text, nil
	case strings.Contains(a.MediaType, "vcard") || a.MediaType == "text/calendar" || strings.HasPrefix(text, "BEGIN:V"):
		text = unfoldCard.Replace(text)
	case text == "" && (strings.HasPrefix(a.MediaType, "text/") || !tnef.Is(a.Data) && isDamagedText(a.Data)):
		text, _ = charset.Decode(a.Data, wideCharset(a.Data), "")
	}
	// A file that had an address becomes UTF-8; any other keeps its bytes.
	if clean := g.hideLong(text, isKnownID); clean != text || a.Data == nil {
		a.Data = []byte(clean)
		if a.Text != "" {
			a.Text = clean
		}
	}
	if g.isHiddenWithin(*a, isKnownID) {
		*a = message.Attachment{Dropped: true, Found: a.Found}
	}
}

// isHiddenWithin reports whether a file still packs an address, as a winmail.dat or a
// compressed patch can. What it packs is offered beside it, so it can go.
func (g *Gate) isHiddenWithin(a message.Attachment, isKnownID func(string) bool) bool {
	text, files := message.Within(a, "")
	texts := []string{text}
	if tnef.Is(a.Data) { // it names its sender and recipients too
		texts = append(texts, strings.ReplaceAll(string(a.Data), "\x00", ""))
	}
	for _, file := range files {
		texts = append(texts, file.Name, file.Text)
	}
	return slices.ContainsFunc(texts, func(text string) bool { return text != "" && g.hideText(text, isKnownID) != text })
}

// unfoldCard joins the lines of a vCard or calendar, which break anywhere.
var unfoldCard = strings.NewReplacer("\n ", "", "\n\t", "", "=\n", "", "=40", "@")

// isDamagedText reports whether a file that was not taken for text is text all the
// same: a log with the NULs that a crash leaves, or with the noise of a serial line,
// or UTF-16 with no byte order mark. Hiding would break a tar file or a PDF.
func isDamagedText(data []byte) bool {
	const tarMagicAt = 257
	if bytes.HasPrefix(data, []byte("%PDF-")) || len(data) > tarMagicAt && bytes.HasPrefix(data[tarMagicAt:], []byte("ustar")) {
		return false
	}
	plain, odd, high := 0, 0, 0
	for _, c := range data {
		switch {
		case c == 0:
		case c >= utf8.RuneSelf:
			plain, high = plain+1, high+1
		case c >= ' ' || '\a' <= c && c <= 0x0F || c == 0x1B:
			plain++
		default:
			odd++
		}
	}
	// Compressed data has one such control in twelve bytes. A bitmap may have none, but has no lines.
	const longestLine = 2000
	return odd*50 < plain && (high*4 < plain || utf8.Valid(data)) && plain < longestLine*(1+bytes.Count(data, []byte("\n")))
}

// wideCharset names the UTF-16 in which data starts with ASCII, or returns "".
func wideCharset(data []byte) string {
	switch {
	case len(data) < 8:
	case data[0] != 0 && data[2] != 0 && data[1]|data[3]|data[5]|data[7] == 0:
		return "utf-16le"
	case data[1] != 0 && data[3] != 0 && data[0]|data[2]|data[4]|data[6] == 0:
		return "utf-16be"
	}
	return ""
}
