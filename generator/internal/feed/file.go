package feed

import (
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/bidi"
	"github.com/threadpress/threadpress/generator/internal/body"
	"github.com/threadpress/threadpress/generator/internal/patch"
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
		if f.FullText && strings.TrimSpace(decoded.Text) != "" {
			feed.Entries[i].FullText = withControlsShown(body.Clip(decoded.Text, maxFullText))
		} else {
			feed.Entries[i].Summary = bidi.Label(summary(decoded, feed.Entries[i].Title))
		}
	}
	data := feed.Append(make([]byte, 0, 1024*(1+len(f.Mails))))
	if err := write(f.Path, data); err != nil || f.Copy == "" {
		return err
	}
	return write(f.Copy, data)
}

// withControlsShown shows the bidirectional controls that a page would.
func withControlsShown(text string) string {
	if !bidi.Has(text) {
		return text
	}
	var b body.Body
	b.Set(text, patch.Parse(text))
	var out strings.Builder
	for _, l := range b.Lines {
		if line := text[l.Start:l.End]; l.Kind.InDiff() || l.Kind == body.Diffstat {
			out.WriteString(bidi.Code(line))
		} else {
			out.WriteString(bidi.Prose(line))
		}
	}
	return out.String()
}
