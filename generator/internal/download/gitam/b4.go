package gitam

import (
	"bytes"
	"mime"

	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/message/header"
	"github.com/threadpress/threadpress/generator/internal/patch"
)

// ForB4 is like [Mail], but b4 too makes the right commit of its result. b4 puts a
// series together by its subjects, so tag replaces the tags that were sent. It reads
// only one part of a mail, so an attached patch moves into the body.
func ForB4(raw []byte, m *message.Message, trailers []string, tag string) []byte {
	raw = rewrite(raw, m, trailers, len(m.Attachments) > 0)
	out := make([]byte, 0, len(raw)+len(tag))
	out = append(out, "Subject: "+tag+" "+mime.QEncoding.Encode("UTF-8", patch.Title(m.Subject))+"\n"...)
	fields := header.Scan(raw)
	for f, ok := fields.Next(); ok; f, ok = fields.Next() {
		name := bytes.ToLower(f.Name())
		if string(name) != "subject" && !bytes.HasPrefix(name, []byte("x-developer-")) { // patatt signs the subject
			out = append(out, f.Raw...)
		}
	}
	return append(append(out, '\n'), fields.Body()...)
}
