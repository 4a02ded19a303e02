// Package mailtext writes a message's text and diffs as HTML. It is the only
// place where Go does so: there are millions of elements in a large archive's
// diffs, too many for a template.
//
// The text of the HTML, inserts and pictures aside, is exactly the mail's, except that control
// characters are made visible. All mail is escaped, and elements always nest.
// The package knows nothing of the archive or of the page being written: the
// caller supplies the links between messages.
package mailtext

import (
	"cmp"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/bidi"
	"github.com/threadpress/threadpress/generator/internal/body"
	"github.com/threadpress/threadpress/generator/internal/language"
	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/patch"
	"github.com/threadpress/threadpress/generator/internal/review"
)

var english = language.English()

// Options tell [Text.Set] what the text itself does not.
type Options struct {
	Anchor     string              // what the IDs of its files start with
	QuotedFile string              // the path whose language colours quoted diffs that name no file
	Words      *language.Catalogue // for labels; nil is English

	// The rest are for a mail's own text, and are zero for an attachment's.
	Mail    *message.Message
	Earlier body.Earlier
	Prose   bool // set prose as prose, and fold footers
}

// A Picture is trusted markup that is shown in place of a range of the text.
type Picture struct {
	Start, End int
	HTML       string
}

// A Placeholder is a place in the text where a picture may have been.
type Placeholder struct {
	body.Placeholder
	IsOwn bool // it is not in a quote or in history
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
	folds   []fold         // in order

	oldSide, newSide side
}

// Set analyses a text. The files are those that [patch.Parse] finds in it.
func (t *Text) Set(text string, files []patch.File, o Options) {
	t.reset(files, o)
	t.body.Set(text, files)
	if o.Mail != nil {
		if o.Prose && o.Earlier.Thread != nil {
			t.body.MarkSharedFooter(o.Earlier.Thread())
		}
		if t.body.MarkHistory(o.Mail, o.Earlier, o.Prose); o.Prose {
			t.body.Typeset()
		}
		t.findFolds()
	}
	t.options.Mail, t.options.Earlier = nil, body.Earlier{} // a Text is kept for reuse, and must not keep those
	t.colour()
}

func (t *Text) reset(files []patch.File, o Options) {
	t.files, t.options = files, o
	t.spans, t.marks, t.folds = t.spans[:0], t.marks[:0], t.folds[:0]
}

// Placeholders returns those outside diffs, in order. Without all, it returns them
// only if some name a picture by its ID.
func (t *Text) Placeholders(all bool) (found []Placeholder) {
	const most = 1000
	if !all && !strings.Contains(t.body.Text, "[cid:") {
		return nil
	}
	for _, l := range t.body.Lines {
		if l.Kind >= body.Diffstat {
			continue
		}
		for p := range body.Placeholders(t.body.Text[l.Content:l.End]) {
			p.Start, p.End = p.Start+l.Content, p.End+l.Content
			if found = append(found, Placeholder{p, l.Origin == body.Own}); len(found) == most {
				return found
			}
		}
	}
	return found
}

// SetUnified analyses a diff that has no file headers. If it is a diff of
// diffs, the inner one's signs are coloured too.
func (t *Text) SetUnified(text string, ofDiffs bool) {
	t.reset(nil, Options{})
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

// Append appends the text as HTML, with the inserts and pictures, which must be in
// order. It does not change t. The function href gives the unescaped link to the message
// that an ID names, or "" if there is none; it may be nil.
func (t *Text) Append(dst []byte, href func(id string) string, inserts []Insert, pictures ...Picture) []byte {
	w := writer{
		out: dst, text: t.body.Text, anchor: t.options.Anchor, href: href, hasBidi: bidi.Has(t.body.Text),
		files: t.files, stat: t.body.Stat, spans: t.spans, marks: t.marks, inserts: inserts, pictures: pictures,
		words: cmp.Or(t.options.Words, english), isProse: t.options.Prose, limits: t.limits(),
	}
	done := 0
	for _, f := range t.folds {
		w.lines(t.body.Lines[done:f.from], true)
		w.fold(f, t.body.Lines[f.from:f.to])
		done = f.to
	}
	w.lines(t.body.Lines[done:], true)
	return w.out
}
