package feed

import (
	"slices"

	"github.com/threadpress/threadpress/generator/internal/body"
	"github.com/threadpress/threadpress/generator/internal/scan"
)

// maxFullText bounds the text of one entry.
const maxFullText = 1 << 20

// A File is a feed whose entries still lack their text.
type File struct {
	Path     string
	Copy     string // a second path for the same bytes, if any
	Feed     Feed
	Mails    []scan.Ref // one for each entry
	FullText bool       // or else summaries
}

// Write reads the entries' mail and writes the feed.
func (f File) Write(mail scan.Reader, write func(path string, data []byte) error) error {
	feed := f.Feed
	feed.Entries = slices.Clone(feed.Entries)
	for i, ref := range f.Mails {
		decoded, err := mail.Message(ref)
		if err != nil {
			return err
		}
		if f.FullText {
			feed.Entries[i].FullText = body.Clip(decoded.Text, maxFullText)
		} else {
			feed.Entries[i].Summary = body.Summary(decoded.Text)
		}
	}
	data := feed.Append(make([]byte, 0, 1024*(1+len(f.Mails))))
	if err := write(f.Path, data); err != nil || f.Copy == "" {
		return err
	}
	return write(f.Copy, data)
}
