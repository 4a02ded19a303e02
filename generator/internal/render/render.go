// Package render turns the values of package view into HTML.
//
// It knows nothing of the archive: a page is made from its value, the site's
// settings, the theme and the mail that the value names, and from nothing else.
// Markup is in the templates. Go writes it only for a message's text and diffs
// (package mailtext), and for two kinds of row (rows.go).
package render

import (
	"html"
	"html/template"
	"strings"
	"sync"
	"unsafe"

	"github.com/threadpress/threadpress/generator/internal/language"
	"github.com/threadpress/threadpress/generator/internal/render/mailtext"
	"github.com/threadpress/threadpress/generator/internal/view"
)

// A Write stores one file of the site. It does not keep data.
type Write func(path string, data []byte) error

// A Renderer writes the pages of one site. It is safe for concurrent use.
type Renderer struct {
	site      view.Site
	theme     *Theme
	words     *language.Catalogue
	surrounds sync.Map // surroundKey -> surround
}

// New returns a renderer.
func New(site view.Site, theme *Theme) *Renderer {
	return &Renderer{site: site, theme: theme, words: theme.words}
}

// escape returns untrusted text as it may stand in an element or a quoted attribute of a part.
func escape(text string) view.HTML { return view.HTML(html.EscapeString(mailtext.Printable(text))) }

// A draft holds the HTML of a page's parts until the page is written. It keeps
// the first error, so that a page can be put together as one expression.
type draft struct {
	*Renderer
	html []byte
	err  error
}

var spareDrafts = sync.Pool{New: func() any { return new(draft) }}

func (r *Renderer) newDraft() *draft {
	d := spareDrafts.Get().(*draft)
	*d = draft{Renderer: r, html: d.html[:0]}
	return d
}

// discard ends the life of the draft, and of all HTML that it has returned.
func (d *draft) discard() { spareDrafts.Put(d) }

// since returns what was added after start. It is not copied: pages are most of a site's bytes.
func (d *draft) since(start int) template.HTML {
	added := d.html[start:]
	return template.HTML(unsafe.String(unsafe.SliceData(added), len(added)))
}

// lasting returns a copy of some HTML that outlives its draft.
func lasting(html template.HTML) template.HTML { return template.HTML(strings.Clone(string(html))) }

// execute runs a template.
func (d *draft) execute(name string, data any) template.HTML {
	start := len(d.html)
	if d.err == nil {
		d.html, d.err = d.theme.execute(d.html, name, data)
	}
	return d.since(start)
}

// build returns the HTML that add appends.
func (d *draft) build(add func(dst []byte) []byte) template.HTML {
	start := len(d.html)
	d.html = add(d.html)
	return d.since(start)
}

// text returns untrusted text as HTML.
func (d *draft) text(text string) template.HTML {
	return d.build(func(dst []byte) []byte { return mailtext.AppendEscaped(dst, text) })
}

// store runs the template of a whole file, and writes that.
func (d *draft) store(write Write, path, name string, data any) error {
	start := len(d.html)
	if d.execute(name, data); d.err != nil {
		return d.err
	}
	return write(path, d.html[start:])
}
