package render

import (
	"html/template"

	"github.com/threadpress/threadpress/generator/internal/render/mailtext"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/view"
)

// panel returns where a patch stands in its series and, if whole, the series'
// patches and how to apply them.
func (d *draft) panel(at route.Page, p *view.Panel, whole bool) template.HTML {
	part := &view.PanelPart{
		Whole: whole, IsCover: p.IsCover, Index: p.Patch.Index, Total: p.Total, Count: p.Count,
		Score: d.build(func(dst []byte) []byte { return appendScore(dst, at, &p.Patch) }),
	}
	if p.Latest.Name != "" {
		part.Latest = view.Link{Text: p.Latest.Name, URL: at.LinkTo(p.Latest.Head)}
	}
	if !whole {
		part.Versions, part.Head = []view.Link{{Text: p.Version}}, at.LinkTo(p.Head)
		return d.execute("parts/panel", part)
	}
	part.Missing, part.MoreMissing, part.Unfolded = p.Missing, p.MoreMissing, p.Unfolded
	for _, v := range p.Versions {
		link := view.Link{Text: v.Name}
		if !v.Current {
			link.URL = at.LinkTo(v.Head)
		}
		part.Versions = append(part.Versions, link)
	}
	if p.Previous != "" {
		part.Changes = view.Link{Text: p.Previous, URL: at.Link(p.Head.Permalink + route.Changes)}
	}
	part.Patches = d.build(func(dst []byte) []byte { return appendPatchRows(dst, at, p.Listed, p.Patch.Anchor) })
	if p.Partial {
		part.AllPatches = at.Link(p.Head.ThreadPage)
	}
	if p.Apply.Offered {
		part.Apply = d.apply(at, &p.Apply)
	}
	return d.execute("parts/panel", part)
}

// apply returns the commands that apply a series.
func (d *draft) apply(at route.Page, a *view.Apply) template.HTML {
	part := &view.ApplyPart{
		ThreadMbox: at.Link(a.ThreadMbox), SeriesURL: d.shellURL(a.SeriesMbox),
		B4Arguments: mailtext.Printable(a.B4Arguments), B4Mbox: d.shellURL(a.B4Mbox), B4Mask: d.shellURL(route.All + "/%s"),
	}
	if a.SeriesMbox != "" {
		part.SeriesMbox = at.Link(a.SeriesMbox)
	}
	return d.execute("parts/apply", part)
}
