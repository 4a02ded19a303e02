package message

import (
	"bytes"
	"mime"
	"net/mail"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/threadpress/threadpress/generator/internal/message/header"
)

// fields returns what stays of the header of raw, but for the fields that describe
// its body. id is "" for all but the outermost message.
func (w *rewriter) fields(raw []byte, e *entity, isMessage, isDropped bool, id string) (out []byte) {
	var newAuthor []Address
	var references []string
	if isMessage {
		// A list may have moved the author out of From.
		m := Message{ID: header.ID(e.fields[header.MessageID])}
		w.readEnvelope(&m, e)
		m.ReplyTo, m.ListAddress = w.addresses(e.fields[header.ReplyTo]), listAddress(e)
		if author := w.author(&m, e); w.Mailbox(author) != author {
			newAuthor = []Address{w.Mailbox(author)}
		}
		out, references = appendFolded(out, "From", formatMailboxes(newAuthor)), w.references(&m, e)
	}
	if id != "" {
		out = appendFolded(out, "Message-ID", w.formatIDs([]string{id}))
	}
	var key header.NameBuffer
	s := header.Scan(raw)
	for f, ok := s.Next(); ok; f, ok = s.Next() {
		name, value := string(key.Lower(f.Name())), header.Unfold(f.Value())
		switch kind := f.Kind(); kind {
		case header.From, header.OriginalFrom, header.OriginalSender:
			if newAuthor == nil {
				out = w.appendMailboxes(out, f)
			}
		case header.To, header.Cc, header.ReplyTo, header.FollowupTo:
			out = w.appendMailboxes(out, f)
		case header.InReplyTo: // old mailers put the parent's author in brackets too
			out = w.appendIDs(out, f, references[max(0, len(references)-1):])
		case header.MessageID, header.References, header.OriginalMessageID:
			if kind != header.MessageID || id == "" {
				out = w.appendIDs(out, f, slices.Collect(header.IDs(f.Value())))
			}
		case header.Subject:
			text := w.Text(w.decoder().Text(value), false)
			out = appendFolded(out, "Subject", mime.QEncoding.Encode("utf-8", text))
		case header.Date:
			out = appendFolded(out, "Date", value)
		default:
			if isDropped && strings.HasPrefix(name, "content-") {
				continue // it may name the file
			}
			// The editor sees each field, since what it finds there decides whether the mail is edited at all.
			if text := w.decoder().Text(value); w.Text(text, false) == text && isKept(name, kind) {
				out = appendFolded(out, string(f.Name()), value)
			}
		}
	}
	if isMessage {
		out = append(out, "MIME-Version: 1.0\n"...)
	}
	return out
}

// isKept reports whether a field stays if the editor finds nothing in it.
func isKept(name string, kind header.Kind) bool {
	switch kind {
	case header.ListID, header.ListPost, header.MailingList, header.Archive, header.NoArchive:
		return true
	}
	return slices.Contains([]string{"content-id", "content-description", "content-language", "content-location", "newsgroups", "followup-to", "x-change-id"}, name)
}

func (w *rewriter) appendMailboxes(out []byte, f header.Field) []byte {
	value := header.Unfold(f.Value())
	sent := w.addresses(f.Value())
	edited := make([]Address, len(sent))
	for i, a := range sent {
		edited[i] = w.Mailbox(a)
	}
	// Comments and the names of groups are in no mailbox.
	if slices.Equal(sent, edited) && !w.Refuses([]byte(w.decoder().Text(value))) && isASCII(value) {
		return appendFolded(out, string(f.Name()), value)
	}
	return appendFolded(out, string(f.Name()), formatMailboxes(edited))
}

func formatMailboxes(list []Address) string {
	formatted := make([]string, len(list))
	for i, a := range list {
		formatted[i] = (*mail.Address)(&a).String()
		if !strings.Contains(a.Address, "@") { // net/mail would put one in
			formatted[i] = strings.TrimSpace(formatted[i][:strings.LastIndex(formatted[i], "<@")+1] + a.Address + ">")
			formatted[i] = strings.TrimSuffix(formatted[i], " <>")
		}
	}
	return strings.Join(formatted, ", ")
}

// appendIDs keeps a field's IDs, and not the words that old mailers put around them.
func (w *rewriter) appendIDs(out []byte, f header.Field, ids []string) []byte {
	words := header.Unfold(f.Value())
	for _, id := range ids[:min(len(ids), maxReferences)] {
		words = strings.Replace(words, id, "", 1)
	}
	w.Text(w.decoder().Text(words), false)
	return appendFolded(out, string(f.Name()), w.formatIDs(ids))
}

func (w *rewriter) formatIDs(ids []string) string {
	var formatted []string
	for _, id := range ids {
		if id = w.ID(id); id != "" {
			formatted = append(formatted, "<"+id+">")
		}
	}
	return strings.Join(formatted, " ")
}

// appendFolded appends a field, unless its value is empty, in lines of the
// length that RFC 5322 section 2.1.1 asks for.
func appendFolded(out []byte, name, value string) []byte {
	const width = 78
	if value == "" {
		return out
	}
	out = append(append(out, name...), ':')
	line, first := bytes.LastIndexByte(out, '\n')+1, true
	for word := range strings.SplitSeq(value, " ") {
		if !first && word != "" && len(out)-line+1+len(word) > width {
			out = append(out, '\n')
			line = len(out)
		}
		out, first = append(append(out, ' '), word...), false
	}
	return append(out, '\n')
}

func isASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf })
}
