// Package mailtext writes a message's text and diffs as HTML. It is the only
// place where Go does so: there are millions of elements in a large archive's
// diffs, too many for a template.
//
// The text of the HTML, inserts aside, is exactly the mail's, except that control
// characters are made visible. All mail is escaped, and elements always nest.
// The package knows nothing of the archive or of the page being written: the
// caller supplies the links between messages.
package mailtext

import (
	"github.com/threadpress/threadpress/generator/internal/bidi"
	"github.com/threadpress/threadpress/generator/internal/body"
	"github.com/threadpress/threadpress/generator/internal/patch"
	"github.com/threadpress/threadpress/generator/internal/review"
)

// Options tell [Text.Set] what the text itself does not.
type Options struct {
	Anchor     string // what the IDs of its files start with
	QuotedFile string // the path whose language colours quoted diffs that name no file
}

// An Insert is trusted markup that goes between two lines and is no part of the
// text. At is the offset in the text of the end of the line above it.
type Insert struct {
	At   int
	HTML string
}

// A Text is mail text that has been classified and highlighted, and can then be
// written on any number of pages. The zero value is an empty text, and setting
// another text reuses the memory of the last.
type Text struct {
	body    body.Body
	files   []patch.File
	options Options
	spans   []span         // the syntax, in order
	marks   []review.Range // the changed words, in order

	oldSide, newSide side
}

// Set analyses a text. The files are those that [patch.Parse] finds in it.
func (t *Text) Set(text string, files []patch.File, o Options) {
	t.files, t.options, t.spans, t.marks = files, o, t.spans[:0], t.marks[:0]
	t.body.Set(text, files)
	t.colour()
}

// SetUnified analyses a diff that has no file headers. If it is a diff of
// diffs, the inner one's signs are coloured too.
func (t *Text) SetUnified(text string, ofDiffs bool) {
	t.files, t.options, t.spans, t.marks = nil, Options{}, t.spans[:0], t.marks[:0]
	t.body.SetUnified(text)
	for _, l := range t.body.Lines {
		if inner := body.ChangeKind(text[l.Start+1 : l.End]); ofDiffs && l.Kind.InHunk() && inner != body.Unchanged {
			t.spans = append(t.spans, span{l.Start + 1, l.Start + 2, &signTags[inner]})
		}
	}
	if ofDiffs {
		t.colourNested()
	}
	t.colour()
}

// Append appends the text as HTML, with the inserts, which must be in order. It
// does not change t. The function href gives the unescaped link to the message
// that an ID names, or "" if there is none; it may be nil.
func (t *Text) Append(dst []byte, href func(id string) string, inserts []Insert) []byte {
	w := writer{
		out: dst, text: t.body.Text, anchor: t.options.Anchor, href: href, hasBidi: bidi.Has(t.body.Text),
		files: t.files, stat: t.body.Stat, spans: t.spans, marks: t.marks, inserts: inserts,
	}
	for block := range body.Blocks(t.body.Lines, func(a, b *body.Line) bool { return a.Depth > 0 == (b.Depth > 0) }) {
		if block[0].Depth > 0 {
			w.quote(block)
		} else {
			w.blocks(block)
		}
	}
	return w.out
}
