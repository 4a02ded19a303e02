// Package htmltext makes plain mail text of an HTML part.
//
// Paragraphs, line breaks and preformatted text keep their shape. Quotes get "> ",
// list items a bullet or number, and a link its target in angle brackets. An
// image leaves only its description. A table's columns are aligned, exponents and
// indices get "^" and "_", and struck-out words "~~". Scripts, styles and all markup
// are dropped.
//
// It reads the tokens of x/net/html and builds no tree, so its time and its output
// are linear in the document, however deeply that nests.
//
// The layout is done by hand because the converters break mail. k3a/html2text joins
// the lines of a <pre> and drops the marks of a quote. inbucket/html2text, which
// enmime uses, takes the indent off code and off a diff's context lines, and puts
// a table on one line.
package htmltext

import (
	"bytes"
	"cmp"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Convert returns the text of an HTML document, which must be UTF-8.
func Convert(document string) string { return ConvertWithImages(document, nil) }

// ConvertWithImages is [Convert] for a document whose images are parts of its mail.
// It is given their descriptions by Content-ID, for those that have none in the markup.
func ConvertWithImages(document string, images map[string]string) string {
	c := converter{z: html.NewTokenizer(strings.NewReader(document)), images: images}
	for {
		switch c.z.Next() {
		case html.ErrorToken:
			c.endLink()
			c.endLine()
			return alignColumns(c.out)
		case html.TextToken:
			if !c.hidden {
				c.text(c.z.Text(), c.pre.depth > 0)
			}
		case html.StartTagToken, html.SelfClosingTagToken:
			c.start(c.readTag())
		case html.EndTagToken:
			c.end(c.readTag().name)
		}
	}
}

type converter struct {
	writer
	z      *html.Tokenizer
	images map[string]string

	hidden    bool   // within a script, style or title
	pre       span   // preserves white space
	lists     []int  // for each open list its next number, or 0 for bullets
	tight     bool   // the open paragraph has no margins
	href      string // of the open link
	linkStart int    // where its text starts in out

	struck, script span
	scriptSign     string // "^" for a raised script, "_" for a lowered one
	scriptStart    int    // where its text starts in out
}

// A tag is an element's name and the attributes that matter.
type tag struct {
	name                                atom.Atom
	href, src, alt, start, class, style string
}

func (c *converter) readTag() tag {
	name, more := c.z.TagName()
	t := tag{name: atom.Lookup(name)}
	for more {
		var key, value []byte
		key, value, more = c.z.TagAttr()
		switch string(key) {
		case "href":
			t.href = string(value)
		case "src":
			if id, ok := bytes.CutPrefix(value, []byte("cid:")); ok {
				t.src = string(id)
			}
		case "alt":
			t.alt = string(value)
		case "start":
			t.start = string(value)
		case "class":
			t.class = string(value)
		case "style":
			t.style = strings.ReplaceAll(strings.ToLower(string(value)), " ", "")
		}
	}
	return t
}

func (c *converter) start(t tag) {
	switch t.name {
	case atom.Script, atom.Style, atom.Iframe, atom.Noembed, atom.Noframes:
		c.hidden = true
		return
	case atom.Title, atom.Noscript, atom.Textarea, atom.Xmp, atom.Plaintext:
		c.z.NextIsNotRawText() // or, left open, it would swallow the document
		c.hidden = t.name == atom.Title
		return
	}
	c.hidden = false
	switch t.name {
	case atom.Br:
		if !c.emptyCell {
			c.newline()
		}
		return
	case atom.Img:
		if alt := cmp.Or(strings.TrimSpace(t.alt), c.images[t.src]); alt != "" {
			c.text([]byte("["+alt+"]"), false)
		}
		return
	case atom.Hr:
		c.endLine()
		c.text(bytes.Repeat([]byte("_"), 32), false)
		c.endLine()
		return
	case atom.P:
		// Word makes each line a paragraph without margins.
		c.tight = strings.HasPrefix(t.class, "Mso") || strings.Contains(t.style, "margin:0") || strings.Contains(t.style, "margin-bottom:0")
	case atom.A:
		c.endLink()
		c.href, c.linkStart = t.href, len(c.out)
	case atom.Td, atom.Th:
		c.startCell()
	}
	c.breakAt(t.name)
	c.nest(t)
	c.startMarks(t)
}

// nest notes what an element changes for the text inside it.
func (c *converter) nest(t tag) {
	switch t.name {
	case atom.Blockquote:
		c.quotes++
	case atom.Ul, atom.Ol:
		number := 0
		if t.name == atom.Ol {
			number, _ = strconv.Atoi(t.start)
			number = max(number, 1)
		}
		c.lists = append(c.lists, number)
		c.indent = len(c.lists)
	case atom.Li:
		c.marker = "* "
		if n := len(c.lists); n > 0 && c.lists[n-1] > 0 {
			c.marker = strconv.Itoa(c.lists[n-1]) + ". "
			c.lists[n-1]++
		}
	}
	if c.pre.enter(t.name, t.name == atom.Pre || strings.Contains(t.style, "white-space:pre")) {
		c.skipNewline = t.name == atom.Pre
	}
}

func (c *converter) end(name atom.Atom) {
	c.hidden = false
	c.pre.leave(name)
	c.endMarks(name)
	switch name {
	case atom.A:
		c.endLink()
	case atom.Blockquote:
		c.quotes = max(0, c.quotes-1)
	case atom.Ul, atom.Ol:
		c.lists = c.lists[:max(0, len(c.lists)-1)]
		c.indent, c.marker = len(c.lists), ""
	}
	c.breakAt(name)
}

// breakAt ends the line or paragraph at either edge of a block element.
func (c *converter) breakAt(name atom.Atom) {
	if name == atom.Tr || name == atom.Table {
		c.startRow()
	} else if c.emptyCell && (name == atom.P || name == atom.Div) {
		return
	}
	switch name {
	case atom.P:
		c.endLine()
		c.blank = c.blank || !c.tight && len(c.lists) == 0
	case atom.Ul, atom.Ol, atom.Blockquote, atom.Pre, atom.Table, atom.Dl, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		c.endLine()
		c.blank = c.blank || len(c.lists) == 0
	case atom.Div, atom.Li, atom.Dt, atom.Dd, atom.Address, atom.Article, atom.Aside, atom.Caption, atom.Center,
		atom.Details, atom.Summary, atom.Fieldset, atom.Figure, atom.Figcaption, atom.Footer, atom.Form, atom.Header, atom.Nav, atom.Section:
		c.endLine()
	}
}

// endLink writes the open link's target, unless its text already says as much.
func (c *converter) endLink() {
	href := strings.Join(strings.Fields(c.href), "%20")
	c.href = ""
	scheme, target, _ := strings.Cut(href, ":")
	switch strings.ToLower(scheme) {
	case "http", "https", "ftp", "mailto":
		label := c.out[min(c.linkStart, len(c.out)):]
		if len(label) > 0 && !bytes.Contains(label, []byte(strings.Trim(target, "/"))) {
			c.text([]byte(" <"+href+">"), false)
		}
	}
}
