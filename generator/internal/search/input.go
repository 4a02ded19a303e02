package search

import (
	"context"
	"slices"

	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/scan"
)

// An Input is the messages of one segment, oldest first, as a plain value.
type Input struct {
	Name    string
	Entries []Entry
}

// An Entry is a [Doc] whose mail is not yet read.
type Entry struct {
	Copies                        []scan.Ref
	ID, URL, Page, Anchor, Thread string
	Date                          int64
	Lists                         []string
	IsPatch                       bool
}

// Write is [Build] for an input.
func (in Input) Write(ctx context.Context, mail scan.Reader, write func(path string, data []byte) error) (summary []byte, err error) {
	return Build(ctx, Segment{Name: in.Name, End: len(in.Entries)}, func(i int) (Doc, error) { return in.Entries[i].read(mail) }, write)
}

// read makes one document of all copies, since they share a page and so a result.
func (e Entry) read(mail scan.Reader) (Doc, error) {
	var joined message.Message
	var more []byte
	for i, ref := range e.Copies {
		decoded, err := mail.Message(ref)
		if err != nil {
			return Doc{}, err
		}
		if i == 0 {
			joined = *decoded
			joined.Attachments = slices.Clip(joined.Attachments)
		} else {
			joined.Attachments = append(joined.Attachments, decoded.Attachments...)
			more = append(more, "\n"+decoded.Subject+"\n"+decoded.Text...)
		}
	}
	if isDropped := func(a message.Attachment) bool { return a.Dropped }; slices.ContainsFunc(joined.Attachments, isDropped) {
		joined.Attachments = slices.DeleteFunc(slices.Clone(joined.Attachments), isDropped)
	}
	joined.Text += string(more)
	return Doc{Message: &joined, ID: e.ID, Date: e.Date, URL: e.URL, Page: e.Page, Anchor: e.Anchor, Thread: e.Thread, Lists: e.Lists, IsPatch: e.IsPatch}, nil
}
