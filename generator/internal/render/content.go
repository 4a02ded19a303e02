package render

import (
	"cmp"
	"html/template"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/dustin/go-humanize"

	"github.com/threadpress/threadpress/generator/internal/bidi"
	"github.com/threadpress/threadpress/generator/internal/body"
	"github.com/threadpress/threadpress/generator/internal/language"
	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/patch"
	"github.com/threadpress/threadpress/generator/internal/render/mailtext"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/scan"
	"github.com/threadpress/threadpress/generator/internal/view"
)

// markupRatio is about the most that a page takes for a byte of text.
const markupRatio = 4

// A content is one copy of a message, decoded and highlighted, and ready to
// stand on any page.
type content struct {
	*message.Message
	copy     *view.Copy
	body     *passage
	clipped  bool
	dropped  int // attachments
	notes    []note
	others   []unplacedReply
	files    []attachedFile
	pictures []placement
}

type attachedFile struct {
	view.Attachment
	url  string   // from the site root
	text string   // if it is shown, and is no diff
	diff *passage // if it is one

	knownAs  []string // the names by which the text may refer to it
	embedded bool     // it has a Content-ID
}

// A passage is highlighted text. Most has no link that depends on the page, and
// is written only once.
type passage struct {
	mailtext.Text
	html     []byte
	reusable bool
}

// A contentReader reads the messages of one thread, one at a time.
type contentReader struct {
	thread      *view.Thread
	mail        scan.Reader
	largestFile int64 // that the host takes; 0 for any
	words       *language.Catalogue
	prose       bool // the thread is on a list of talk
	memory      *threadMemory
	reviews     map[int]*rowReview
	passages    []*passage // of the message at hand
}

var sparePassages = sync.Pool{New: func() any { return new(passage) }}

func (r *Renderer) newContentReader(t *view.Thread, mail scan.Reader) *contentReader {
	return &contentReader{
		thread: t, mail: mail, largestFile: r.site.LargestFile, words: r.words, reviews: map[int]*rowReview{},
		prose: r.isTalk(&t.Rows[t.First]), memory: newThreadMemory(t, mail),
	}
}

// close ends the life of the contents that were last read.
func (r *contentReader) close() {
	for _, p := range r.passages {
		sparePassages.Put(p)
	}
	r.passages = r.passages[:0]
}

func (r *contentReader) highlight(text string, files []patch.File, options mailtext.Options) *passage {
	p := sparePassages.Get().(*passage)
	options.Words = r.words
	p.Set(text, files, options)
	p.reusable = false
	r.passages = append(r.passages, p)
	return p
}

// summary returns the first words of a published row.
func (r *contentReader) summary(i int) (string, error) {
	decoded, err := r.mail.Message(r.thread.Rows[i].Copies[0].Mail)
	if err != nil {
		return "", err
	}
	return body.Summary(decoded.Text), nil
}

// read returns the copies of a row. They are good until the next call.
func (r *contentReader) read(i int) ([]content, error) {
	r.close()
	row := &r.thread.Rows[i]
	contents := make([]content, len(row.Copies))
	copies := make([]*message.Message, len(row.Copies))
	for n := range copies {
		var err error
		if copies[n], err = r.mail.Message(row.Copies[n].Mail); err != nil {
			return nil, err
		}
	}
	numbers := message.Number(copies)
	for n, decoded := range copies {
		c := content{Message: decoded, copy: &row.Copies[n]}
		text := decoded.Text
		if most := int(r.largestFile / markupRatio); most > 0 && len(text) > most {
			text, c.clipped = body.Clip(text, most), true
		}
		files, options := patch.Parse(text), mailtext.Options{Anchor: row.Anchor, Mail: decoded, Earlier: r.memory.before(i), Prose: r.prose}
		if n > 0 {
			options.Anchor += "-c" + strconv.Itoa(n+1)
		} else if reviewed, err := r.review(i, text, files); err != nil {
			return nil, err
		} else if reviewed != nil {
			c.notes, c.others, options.QuotedFile = reviewed.notes, reviewed.unplaced, reviewed.quotedFile
		}
		c.body = r.highlight(text, files, options)
		for j, a := range decoded.Attachments {
			if a.Dropped {
				c.dropped++
			} else {
				c.files = append(c.files, r.attach(row, numbers[n][j], a))
			}
		}
		c.placePictures()
		contents[n] = c
	}
	return contents, r.memory.err
}

func (r *contentReader) attach(row *view.Row, number int, a message.Attachment) attachedFile {
	name := route.Attachment(number, a.FileName(), a.MediaType, a.Data, a.Text != "")
	file := attachedFile{url: row.Permalink + name, Attachment: view.Attachment{
		Name:      escape(bidi.Code(cmp.Or(a.Name, a.Description, name))),
		MediaType: escape(a.MediaType), Size: escape(humanize.Bytes(uint64(len(a.Data)))), IsImage: route.IsImage(name),
	}}
	file.SaveAs, file.embedded = escape(savedName(a.FileName())), a.ContentID != ""
	file.knownAs = slices.DeleteFunc([]string{a.ContentID, a.Name, a.Description}, func(name string) bool { return name == "" })
	file.Packed = r.thread.Layout.Packed
	if r.largestFile > 0 && int64(len(a.Data)) > r.largestFile {
		file.LeftOut, file.IsImage = true, false
	}
	if file.IsImage || len(a.Text) > scan.ShownDiff {
		return file
	}
	if diffs := patch.Parse(a.Text); len(diffs) > 0 {
		file.IsDiff, file.diff = true, r.highlight(a.Text, diffs, mailtext.Options{Anchor: row.Anchor + "-a" + strconv.Itoa(number)})
	} else if len(a.Text) <= scan.ShownText {
		file.text = a.Text
	}
	return file
}

// savedName returns what a file that was sent with a name is saved as. Browsers
// replace whatever else their system forbids.
func savedName(name string) string {
	return strings.TrimLeft(bidi.Code(name[strings.LastIndexAny(name, `/\`)+1:]), ". ")
}

// text returns the copy's text as it stands on one page.
func (c *content) text(d *draft, at route.Page) template.HTML {
	inserts := make([]mailtext.Insert, len(c.notes))
	for i, n := range c.notes {
		inserts[i] = mailtext.Insert{At: n.at, HTML: string(d.note(at, n))}
	}
	return c.passage(d, at, c.body, inserts, c.picturesOn(d, at))
}

// attachments returns the copy's attachments as they stand on one page.
func (c *content) attachments(d *draft, at route.Page) []view.Attachment {
	var all []view.Attachment
	for _, file := range c.files {
		a := file.Attachment
		if a.URL = escape(at.Link(file.url)); file.diff != nil {
			a.Text = c.passage(d, at, file.diff, nil, nil)
		} else {
			a.Text = d.build(func(dst []byte) []byte {
				return mailtext.AppendLinked(dst, file.text, func(id string) string { return c.linkToID(at, id) }, d.words)
			})
		}
		all = append(all, a)
	}
	return all
}

func (c *content) passage(d *draft, at route.Page, p *passage, inserts []mailtext.Insert, pictures []mailtext.Picture) template.HTML {
	if !p.reusable {
		p.reusable = len(inserts)+len(pictures) == 0
		p.html = p.Append(p.html[:0], func(id string) string {
			link := c.linkToID(at, id)
			p.reusable = p.reusable && link == ""
			return link
		}, inserts, pictures...)
	}
	return d.build(func(dst []byte) []byte { return append(dst, p.html...) })
}

// linkToID returns the link to the message that an ID in the text names, or
// those of the commit that a hash names, or "".
func (c *content) linkToID(at route.Page, id string) string {
	if i := slices.Index(c.copy.Mail.Held, scan.Mention(id)); i >= 0 {
		return at.LinkTo(c.copy.Mentioned[i])
	}
	if !strings.Contains(id, "@") {
		return linkToCommit(at, c.copy.Commits, id)
	}
	return ""
}
