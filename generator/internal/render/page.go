package render

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"html/template"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/bidi"
	"github.com/threadpress/threadpress/generator/internal/body"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/view"
)

// Page writes a page that needs no mail. It fills in the fields of page that are left to it.
func (r *Renderer) Page(page view.Page, write Write) error {
	d := r.newDraft()
	defer d.discard()
	switch p := page.(type) {
	case *view.ListPage:
		p.Chart = d.execute("parts/chart", chartPart(p.Activity))
	case *view.StatsPage:
		p.Chart = d.execute("parts/chart", chartPart(p.Activity))
	case *view.ListsPage:
		p.Base = d.execute("parts/shell-url", r.shellURL(""))
	}
	return d.storePage(write, page)
}

func chartPart(c view.Chart) *view.ChartPart {
	part := &view.ChartPart{Width: c.Width, Height: c.Height}
	for _, bar := range c.Bars {
		part.Bars = append(part.Bars, view.BarPart{PartLink: view.PartLink{Text: escape(bar.Month.Text), URL: escape(bar.Month.URL)}, BarShape: bar.BarShape})
	}
	return part
}

// storePage fills in a page's frame, and writes the page.
func (d *draft) storePage(write Write, page view.Page) error {
	f := page.PageFrame()
	at := route.Page{URL: f.Meta.URL}
	f.Site, f.Root, f.Title = d.site, at.Link(""), bidi.Label(f.Meta.Title)
	around := d.surround(surroundKey{f.Root, f.Meta.List})

	head := d.newHead(f.Meta)
	if head.SiteTitle = escape(d.site.Title); d.site.BaseURL != "" {
		head.Canonical = escape(d.site.BaseURL + at.URL)
	}
	if f.Meta.Feed != "" {
		head.Feed = escape(at.Link(f.Meta.Feed))
	}
	start := len(d.html)
	d.execute("parts/head", &head)
	d.html = append(d.html, around.assets...)
	f.Head, f.Header, f.Footer = d.since(start), around.header, around.footer
	return d.store(write, route.Path(at.URL)+route.Index, page.Template(), page)
}

// A surround is what stands around the content on all pages of one list and depth.
type surround struct{ assets, header, footer template.HTML }

type surroundKey struct{ root, list string }

func (d *draft) surround(key surroundKey) surround {
	if known, ok := d.surrounds.Load(key); ok {
		return known.(surround)
	}
	data := view.Surround{Site: d.site, Root: key.root, List: d.site.List(key.list)}
	part := func(name string) template.HTML { return lasting(d.execute(name, &data)) }
	s := surround{part("assets.html"), part("header.html"), part("footer.html")}
	if d.err == nil {
		d.surrounds.Store(key, s)
	}
	return s
}

// unfoldSlashes is for the pages of IDs with a slash. A host may serve one for a
// link that has %2F, where relative links would point a level too high.
const unfoldSlashes = `if(/%2f/i.test(location.pathname))location.replace(location.pathname.replace(/%2f/gi,"/")+location.search+location.hash)`

func (r *Renderer) newHead(m view.Meta) view.Head {
	head := view.Head{Title: escape(body.Clip(m.Title, 200)), Description: escape(m.Description), Packed: m.Packed}
	head.Language, head.NoIndex = view.HTML(r.site.Language), m.NoIndex || r.site.NoIndex
	if at := strings.IndexByte(m.URL, '@'); !m.Packed && at > 0 && strings.Count(m.URL[:at], "/") > 1 {
		head.Script, head.ScriptHash = unfoldSlashes, policyHash(unfoldSlashes)
	}
	return head
}

// policyHash names an inline script or style in a Content-Security-Policy.
func policyHash(code string) view.HTML {
	sum := sha256.Sum256([]byte(code))
	return escape("sha256-" + base64.StdEncoding.EncodeToString(sum[:]))
}

// Forwarder writes a page that leads on at once.
func (r *Renderer) Forwarder(f view.Forwarder, write Write) error {
	d := r.newDraft()
	defer d.discard()
	page := &view.Forward{Head: r.newHead(f.Meta), To: escape(f.To)}
	if f.KeepsAnchor {
		page.AnchorScript = escape(route.Relative(cmp.Or(f.Meta.URL, f.Folder), "static/anchor.js"))
	}
	return d.store(write, f.Path, "parts/forwarder", page)
}

// openerModules are what static/packed/opener.js imports, however indirectly.
var openerModules = []string{"arrive.js", "resolve.js", "forms.js", "gzip.js", "locate.js", "sha256.js", "translate.js", "packed/pack.js", "packed/show.js"}

// Opener writes the page through which links lead to a month's packed threads.
func (r *Renderer) Opener(o view.Opener, write Write) error {
	root := route.Relative(o.URL, "")
	page := &view.OpenerPart{SiteTitle: escape(r.site.Title), Root: escape(root), Month: escape(o.Month), CustomCSS: r.site.CustomCSS}
	page.Language = escape(r.site.Language)
	for _, name := range openerModules {
		page.Modules = append(page.Modules, escape(root+"static/"+name))
	}
	for _, link := range o.Mboxes {
		page.Mboxes = append(page.Mboxes, view.PartLink{Text: escape(link.Text), URL: escape(link.URL)})
	}
	d := r.newDraft()
	defer d.discard()
	return d.store(write, o.URL+route.Index, "parts/opener", page)
}

// NotFound is what 404.html is made from. That is served at any depth, so it
// carries its style, and the script that finds the site's root.
type NotFound struct {
	Script, Style string
	Packed        bool
}

// NotFound writes 404.html.
func (r *Renderer) NotFound(in NotFound, write Write) error {
	// Browsers hash what they have parsed, which has no CR.
	script, style := strings.ReplaceAll(in.Script, "\r\n", "\n"), strings.ReplaceAll(in.Style, "\r\n", "\n")
	head := view.Head{
		Title:  escape(r.words.T("Page not found")),
		Script: template.JS(script), ScriptHash: policyHash(script), // the theme's own files
		Style: template.CSS(style), StyleHash: policyHash(style),
	}
	d := r.newDraft()
	defer d.discard()
	return d.store(write, "404.html", "404.html", &view.NotFound{Site: r.site, BasePath: r.site.BasePath(), Packed: in.Packed, Head: d.execute("parts/not-found-head", &head)})
}

// shellURL is a URL from the site root, in the absolute form that a command needs.
func (r *Renderer) shellURL(url string) view.ShellURL {
	return view.ShellURL{Base: escape(strings.ReplaceAll(r.site.BaseURL, "'", "%27")), Path: escape(url)}
}
