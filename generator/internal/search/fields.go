package search

import (
	"regexp"
	"strings"
	"time"

	"github.com/threadpress/threadpress/generator/internal/body/quote"
	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/patch"
)

// A field is the part of a message that a word stands in. The numbers are part
// of the file format, and are repeated in static/search/fields.js.
type field uint8

const (
	fieldText    field = iota // the author's own text, with the headers of diffs
	fieldRemoved              // a diff's - lines
	fieldAdded                // a diff's + lines
	fieldSection              // what follows a hunk's @@
	fieldSubject
	fieldFrom
	fieldTo
	fieldCc
	fieldPath       // the files that a diff touches
	fieldAttachment // attachments' names
	fieldContext    // a diff's unchanged lines
	fieldOldBlob    // the blob IDs of a diff's index lines
	fieldNewBlob
	fieldQuote // quotes and history, if the site searches them
	fieldLabel // not words but facts: see labels
)

func (f field) syntax() *syntax {
	if fieldFrom <= f && f <= fieldAttachment {
		return names
	}
	return prose
}

// maxText is how many bytes of a message's own text are indexed, and how many of
// its quotes. It keeps a few huge logs from deciding a segment's memory.
const maxText = 2 << 20

// hiddenAddress is what the privacy gate leaves in place of an address.
const hiddenAddress = "<hidden>"

// A fieldSink takes the text of a message. A phrase may run from one call of
// text into the next, but not across a gap.
type fieldSink interface {
	text(f field, text string)
	gap()
}

// A fieldReader tells a sink what is searchable in one message.
type fieldReader struct {
	sink                fieldSink
	ownLeft, quotedLeft int // of maxText
}

func readFields(d Doc, sink fieldSink) {
	m, r := d.Message, fieldReader{sink: sink, ownLeft: maxText}
	if d.Quotes {
		r.quotedLeft = maxText
	}
	r.value(fieldSubject, m.Subject)
	r.addresses(fieldFrom, m.From)
	r.addresses(fieldTo, m.To...)
	r.addresses(fieldCc, m.Cc...)
	for _, a := range m.Attachments {
		r.value(fieldAttachment, a.Name)
	}
	r.body(m.Text)
	for _, a := range m.Attachments {
		r.body(a.Text)
	}
	for _, text := range d.History {
		r.value(fieldQuote, text)
	}
}

func (r *fieldReader) text(f field, text string) {
	left := &r.ownLeft
	if f == fieldQuote {
		left = &r.quotedLeft
	}
	text = text[:min(len(text), *left)]
	*left -= len(text)
	for {
		before, after, hidden := strings.Cut(text, hiddenAddress)
		r.sink.text(f, before)
		if !hidden {
			return
		}
		r.sink.gap()
		text = after
	}
}

// value reads text that no phrase may run out of.
func (r *fieldReader) value(f field, text string) {
	r.text(f, text)
	r.sink.gap()
}

func (r *fieldReader) addresses(f field, addresses ...message.Address) {
	for _, a := range addresses {
		r.text(f, a.Name)
		r.value(f, a.Address)
	}
}

func (r *fieldReader) body(text string) {
	files := patch.Parse(text)
	for _, file := range files {
		r.value(fieldPath, file.Path())
		if file.OldPath != file.Path() && file.OldPath != "/dev/null" {
			r.value(fieldPath, file.OldPath)
		}
	}
	quotes, done := quote.NewScanner(text), 0
	for _, file := range files {
		for _, hunk := range file.Hunks {
			r.lines(&quotes, text[:hunk.Start], done)
			r.sink.gap()
			r.value(fieldSection, hunk.Section)
			r.hunk(text[hunk.Body:hunk.End])
			done = hunk.End
		}
		if data := strings.Index(text[file.Start:file.End], "\nGIT binary patch\n"); data >= 0 && len(file.Hunks) == 0 {
			r.lines(&quotes, text[:file.Start+data], done)
			r.sink.gap()
			done = file.End
		}
	}
	r.lines(&quotes, text, done)
	r.sink.gap()
}

// lines reads text from start on. It has no hunk there.
func (r *fieldReader) lines(quotes *quote.Scanner, text string, start int) {
	for line := range strings.Lines(text[start:]) {
		depth, content := quotes.Line(start, start+len(line))
		if start += len(line); depth > 0 {
			r.quoted(text[content:start])
		} else {
			r.own(line)
		}
	}
}

// quoted reads another's words. No phrase of the author's runs across them.
func (r *fieldReader) quoted(text string) {
	if r.quotedLeft == 0 {
		r.sink.gap()
	} else {
		r.text(fieldQuote, text)
	}
}

var indexLine = regexp.MustCompile(`^index ([0-9a-f]+)\.\.([0-9a-f]+)\b`)

func (r *fieldReader) own(line string) {
	if strings.HasPrefix(line, "index ") {
		if blobs := indexLine.FindStringSubmatch(line); blobs != nil {
			r.text(fieldText, "index")
			r.text(fieldOldBlob, blobs[1])
			r.text(fieldNewBlob, blobs[2])
			line = line[len(blobs[0]):]
		}
	}
	r.text(fieldText, line)
}

func (r *fieldReader) hunk(text string) {
	for line := range strings.Lines(text) {
		switch line[0] {
		case '-':
			r.text(fieldRemoved, line)
		case '+':
			r.text(fieldAdded, line)
		default:
			r.text(fieldContext, line)
		}
	}
}

// labels calls yield with the facts that queries filter by. They start with
// punctuation, so they sort together and no word can match them.
func labels(d Doc, yield func(string)) {
	yield("!d" + day(d.Date))
	yield("!r" + day(d.received()))
	for _, list := range d.Lists {
		yield("!l" + labelText(list))
	}
	if d.IsPatch {
		yield("!p")
	}
	if len(d.Message.Attachments) > 0 {
		yield("!a")
	}
	if d.ID != "" {
		yield("#" + labelText(d.ID))
	}
}

// maxLabel is how many bytes of a name are kept. No query is longer.
const maxLabel = 1000

// labelText drops a name's spaces and control characters, and its ASCII case.
func labelText(name string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r <= ' ':
			return -1
		case 'A' <= r && r <= 'Z':
			return r + 'a' - 'A'
		}
		return r
	}, name[:min(len(name), maxLabel)])
}

// day spells a time as YYYYMMDD in UTC, held to the years that sort that way.
func day(unix int64) string {
	const lastSecondOf9999 = 253402300799
	return time.Unix(min(max(unix, 0), lastSecondOf9999), 0).UTC().Format("20060102")
}
