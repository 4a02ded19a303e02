package message

import (
	"bytes"
	"cmp"
	"compress/bzip2"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/threadpress/threadpress/generator/internal/message/calendar"
	"github.com/threadpress/threadpress/generator/internal/message/header"
	"github.com/threadpress/threadpress/generator/internal/message/rtf"
	"github.com/threadpress/threadpress/generator/internal/message/tnef"
)

// Number returns the number of each attachment of each copy of a message, as it is
// in the file's URL. Found files come after the others of all copies, so that
// finding more of them moves no link.
func Number(copies []*Message) [][]int {
	numbers, last := make([][]int, len(copies)), 0
	for _, found := range []bool{false, true} {
		for i, m := range copies {
			for _, a := range m.Attachments {
				if a.Found == found {
					last++
					numbers[i] = append(numbers[i], last)
				}
			}
		}
	}
	return numbers
}

// FileName returns the name to make the file's URL of. An invitation that has none
// gets one that calendar programs open.
func (a Attachment) FileName() string {
	if a.Found && a.Name == "" && a.MediaType == "text/calendar" {
		return "invite.ics"
	}
	return a.Name
}

func (p *parser) addFound(a Attachment) {
	a.Found = true
	p.found = append(p.found, a)
}

// mediaTypes are fixed here because mime.TypeByExtension reads the machine's own table.
var mediaTypes = map[string]string{
	".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".gif": "image/gif", ".pdf": "application/pdf",
	".txt": "text/plain", ".patch": "text/x-patch", ".diff": "text/x-patch", ".ics": "text/calendar",
}

// namedFile makes an attachment of a file that was no MIME part.
func (p *parser) namedFile(name, mediaType string, data []byte) Attachment {
	t := part{name: p.clip(header.Unfold([]byte(name)), maxName), mediaType: header.Token(mediaType)}
	if !strings.Contains(t.mediaType, "/") || strings.ContainsFunc(t.mediaType, isNotToken) || len(t.mediaType) > maxName {
		t.mediaType = cmp.Or(mediaTypes[strings.ToLower(path.Ext(t.name))], "application/octet-stream")
	}
	return p.file(t, data)
}

// unpack adds to m the files within its files, and what only its files say: its
// text, if it has none, and the time and place of an invitation.
func (p *parser) unpack(m *Message) {
	if len(m.Attachments)+len(p.found) == 0 {
		return
	}
	var bodies []textPart
	for _, a := range slices.Concat(m.Attachments, p.found) {
		switch {
		case tnef.Is(a.Data):
			bodies = append(bodies, p.readTNEF(a.Data, 0)...)
		case rtf.Is(a.Data) && (a.Name == "" || a.Name == "rtf-body.rtf"): // as readpst names it
			bodies = append(bodies, textPart{data: a.Data, markup: "text/rtf"})
		default:
			p.unzipPatch(a)
		}
	}
	isBlank := func() bool { return strings.TrimSpace(m.Text[:Footer(m.Text)]) == "" }
	lead := func(text string) {
		if p.asWritten {
			return
		}
		if text != "" && m.Text != "" {
			text += "\n"
		}
		m.Text = text + m.Text
	}
	if len(bodies) > 0 && isBlank() {
		lead(p.joinText(bodies))
	}
	sent := m.Attachments
	for _, a := range p.found {
		// Google sends an invitation both with a name and without.
		isSame := func(b Attachment) bool { return strings.TrimSpace(a.Text) == strings.TrimSpace(b.Text) }
		if a.MediaType != "text/calendar" || a.Text == "" || !slices.ContainsFunc(sent, isSame) {
			m.Attachments = append(m.Attachments, a)
		}
	}
	for _, a := range slices.Concat(p.found, sent) {
		if strings.HasPrefix(a.Text, "BEGIN:VCALENDAR") && (a.Name == "" || isBlank()) {
			written := m.Text
			lead(cleanLines(calendar.Describe(a.Text, isBlank())))
			m.invitation = strings.TrimSuffix(m.Text, written)
			break
		}
	}
}

// Within returns the text and the files that [Parse] finds in a file. fallback is as [Options.Charset].
func Within(file Attachment, fallback string) (text string, files []Attachment) {
	p, m := parser{fallback: fallback}, Message{Attachments: []Attachment{file}}
	p.unpack(&m)
	return m.Text, m.Attachments[1:]
}

// readTNEF finds the files in a winmail.dat, and returns the best of its bodies.
func (p *parser) readTNEF(data []byte, depth int) []textPart {
	m := tnef.Read(data, max(0, maxParts-len(p.found)))
	if m.Damaged {
		p.addProblem(damagedFile, "some of a winmail.dat could not be read; it is offered as it was sent")
	}
	for _, f := range m.Files {
		switch a := p.namedFile(f.Name, f.MediaType, f.Data); {
		case len(f.Data) == 0:
		case tnef.Is(f.Data) && depth < maxDepth: // an attached message
			if text := p.joinText(p.readTNEF(f.Data, depth+1)); text != "" {
				p.addFound(p.namedFile(cmp.Or(f.Name, "message")+".txt", "", []byte(text)))
			}
		default:
			a.ContentID = strings.Trim(f.ContentID, "<> ")
			p.addFound(a)
			p.describeImage(a)
			p.unzipPatch(a)
		}
	}
	switch {
	case strings.TrimSpace(m.Text) != "":
		return []textPart{{data: []byte(m.Text), charset: "utf-8"}}
	case len(m.HTML) > 0:
		return []textPart{{data: m.HTML, charset: m.HTMLCharset, markup: "text/html"}}
	case len(m.RTF) > 0:
		return []textPart{{data: m.RTF, markup: "text/rtf"}}
	}
	return nil
}

// unzipPatch finds the patch in a compressed file whose name says that it is one.
// Logs and configurations are large, and are left packed.
func (p *parser) unzipPatch(a Attachment) {
	extension := path.Ext(a.Name)
	name := strings.TrimSuffix(a.Name, extension)
	if extension = strings.ToLower(extension); extension != ".gz" && extension != ".bz2" || !containsAny(name, "patch", "diff") || containsAny(name, ".tar") {
		return
	}
	if len(a.Data) == 0 || a.Text != "" {
		return // a scanner has emptied it, or a mailer has unpacked it
	}
	var packed io.Reader = bytes.NewReader(a.Data)
	var err error
	if extension == ".bz2" {
		packed = bzip2.NewReader(packed)
	} else {
		packed, err = gzip.NewReader(packed)
	}
	var data []byte
	limit := min(maxUnzipped-p.unzipped, maxRatio*len(a.Data))
	if err == nil && limit > 0 {
		data, err = io.ReadAll(io.LimitReader(packed, int64(limit)))
		p.unzipped += len(data)
	}
	switch {
	case err != nil:
		p.addProblem(damagedFile, "%.60q could not be unpacked; it is offered as it was sent", a.Name)
	case len(data) >= limit:
		p.addProblem(tooLargeToUnpack, "%.60q is offered as it was sent", a.Name)
	case len(data) > 0 && looksLikeText(data):
		p.addFound(p.namedFile(name, "text/x-patch", data))
	}
}
