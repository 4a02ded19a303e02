package render

import (
	"html/template"

	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/view"
)

// panel returns where a patch stands in its series and, if whole, the series'
// patches and how to apply them.
func (w *threadWriter) panel(d *draft, at route.Page, p *view.Panel, whole bool) template.HTML {
	part := &view.PanelPart{
		Whole: whole, IsCover: p.IsCover, Index: p.Patch.Index, Total: p.Total, Count: p.Count,
		Score: d.build(func(dst []byte) []byte { return w.appendScore(dst, at, &p.Patch) }),
	}
	part.Outcome, part.Source, part.Patched = d.outcome(at, &p.Outcome), escape(p.Source), p.Patched
	if p.Latest.Name != "" {
		part.Latest = view.PartLink{Text: escape(p.Latest.Name), URL: escape(at.LinkTo(p.Latest.Head))}
		part.Kept = p.Kept
	}
	if !whole {
		part.Versions, part.Head = []view.PartLink{{Text: escape(p.Version)}}, escape(at.LinkTo(p.Head))
		return d.execute("parts/panel", part)
	}
	part.Missing, part.MoreMissing, part.Unfolded = p.Missing, p.MoreMissing, p.Unfolded
	for _, v := range p.Versions {
		link := view.PartLink{Text: escape(v.Name)}
		if !v.Current {
			link.URL = escape(at.LinkTo(v.Head))
		}
		part.Versions = append(part.Versions, link)
	}
	if p.Previous != "" {
		part.Changes = view.PartLink{Text: escape(p.Previous), URL: escape(at.LinkUnder(p.Head, p.Head.Permalink+route.Changes))}
	}
	part.Patches = d.build(func(dst []byte) []byte { return w.appendPatchRows(dst, at, w.thread.Patches, p.Listed, p.Patch.Anchor) })
	if p.Partial {
		part.AllPatches = escape(at.LinkUnder(p.Head, p.Head.ThreadPage))
	}
	if p.Apply.Offered {
		key := applyKey{p.Head.Anchor, at.Link(p.Apply.ThreadMbox), at.Link(p.Head.Permalink)}
		if w.applying[key] == "" {
			w.applying[key] = lasting(d.apply(at, p.Head, &p.Apply))
		}
		part.Apply = w.applying[key]
	}
	return d.execute("parts/panel", part)
}

// An applyKey is a series, and the ways to its files from the page at hand.
type applyKey struct{ head, toThread, toHead string }

// apply returns the commands that apply a series.
func (d *draft) apply(at route.Page, head route.Target, a *view.Apply) template.HTML {
	part := &view.ApplyPart{
		Packed: a.Packed, HeadMbox: escape(at.LinkUnder(head, a.B4Mbox)),
		ThreadMbox: escape(at.LinkUnder(head, a.ThreadMbox)), SeriesURL: d.shellURL(a.SeriesMbox),
		B4Arguments: escape(a.B4Arguments), B4Mbox: d.shellURL(a.B4Mbox), B4Mask: d.shellURL(route.All + "/%s"),
	}
	if a.SeriesMbox != "" {
		part.SeriesMbox = escape(at.LinkUnder(head, a.SeriesMbox))
	}
	return d.execute("parts/apply", part)
}
