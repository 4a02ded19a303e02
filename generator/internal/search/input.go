package search

import (
	"context"
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/body"
	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/scan"
)

// An Input is the messages of one segment, oldest first, as a plain value.
type Input struct {
	Name    string
	Entries []Entry
	Quotes  bool // as in [Doc]
}

// An Entry is a [Doc] whose mail is not yet read.
type Entry struct {
	Copies                        []scan.Ref
	Parent                        []scan.Ref // the mail that it answers, if the archive has that
	ID, URL, Page, Anchor, Thread string
	Title                         string
	Date                          int64
	Lists                         []string
	IsPatch                       bool
}

// Write is [Build] for an input.
func (in Input) Write(ctx context.Context, mail scan.Reader, write func(path string, data []byte) error) (summary []byte, err error) {
	return Build(ctx, Segment{Name: in.Name, End: len(in.Entries)}, func(i int) (Doc, error) {
		d, err := in.Entries[i].read(mail)
		d.Quotes = in.Quotes
		return d, err
	}, write)
}

// read makes one document of all copies, since they share a page and so a result.
func (e Entry) read(mail scan.Reader) (Doc, error) {
	d := Doc{Title: e.Title, ID: e.ID, Date: e.Date, URL: e.URL, Page: e.Page, Anchor: e.Anchor, Thread: e.Thread, Lists: e.Lists, IsPatch: e.IsPatch}
	var joined message.Message
	var more []byte
	for i, ref := range e.Copies {
		decoded, err := mail.Message(ref)
		if err != nil {
			return Doc{}, err
		}
		own, history, err := e.splitHistory(decoded, mail)
		if err != nil {
			return Doc{}, err
		}
		if d.History = append(d.History, history...); i == 0 {
			joined = *decoded
			joined.Text, joined.Attachments = own, slices.Clip(joined.Attachments)
		} else {
			joined.Attachments = append(joined.Attachments, decoded.Attachments...)
			more = append(more, "\n"+decoded.Subject+"\n"+own...)
		}
	}
	if isDropped := func(a message.Attachment) bool { return a.Dropped }; slices.ContainsFunc(joined.Attachments, isDropped) {
		joined.Attachments = slices.DeleteFunc(slices.Clone(joined.Attachments), isDropped)
	}
	joined.Text += string(more)
	d.Message = &joined
	return d, nil
}

// splitHistory takes out of a mail's text what it repeats with no quote marks, and
// leaves an empty quote in the place of each part.
//
// Only the parent is compared, since a reply has its history from there. The whole
// thread would make one late mail rebuild every segment that the thread reaches.
func (e Entry) splitHistory(m *message.Message, mail scan.Reader) (own string, history []string, err error) {
	spans := body.History(m, body.Earlier{Turn: 1, Thread: func() *body.Thread {
		earlier := new(body.Thread)
		for _, ref := range e.Parent {
			var parent *message.Message
			if parent, err = mail.Message(ref); err != nil {
				break
			}
			earlier.Add(parent.Text, "", 0)
		}
		return earlier
	}})
	var kept []string
	done := 0
	for _, span := range spans {
		kept, history, done = append(kept, m.Text[done:span.Start]), append(history, m.Text[span.Start:span.End]), span.End
	}
	return strings.Join(append(kept, m.Text[done:]), ">\n"), history, err
}
