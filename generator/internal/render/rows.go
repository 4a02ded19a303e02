package render

import (
	"strconv"
	"time"

	"github.com/threadpress/threadpress/generator/internal/body"
	"github.com/threadpress/threadpress/generator/internal/render/mailtext"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/view"
)

// This file writes the rows of a thread's overview and of a series' panel. Every
// message's page repeats those of its neighbours, so they number many times the
// messages, and a template takes too long over them: see BenchmarkRows.

func appendAll(dst []byte, html ...string) []byte {
	for _, s := range html {
		dst = append(dst, s...)
	}
	return dst
}

// appendLink appends a link to a message. attributes is empty or ends in a space.
func appendLink(dst []byte, at route.Page, attributes string, to route.Target, text string) []byte {
	dst = at.AppendLink(appendAll(dst, "<a ", attributes, `href="`), to, "")
	return append(mailtext.AppendLabel(append(dst, `">`...), text), "</a>"...)
}

// isElsewhere reports whether this is a page of a row's thread, and another one shows the row.
func isElsewhere(at route.Page, row *view.Row) bool { return at.Thread != "" && !at.Shows(row.Target) }

// openRow appends the start tag of an overview's row, and leaves it open for more attributes.
func openRow(dst []byte, at route.Page, row *view.Row) []byte {
	if dst = append(dst, "<li"...); row.Depth > 0 {
		dst = appendAll(dst, " style=--d:", strconv.Itoa(indent(row)))
	}
	if isElsewhere(at, row) {
		// The anchor works from every page of the thread: here it leads on.
		dst = appendAll(dst, ` id="`, row.Anchor, `"`)
	}
	return dst
}

func (o *overview) appendRow(dst []byte, at route.Page, i int, withSubject, current bool) []byte {
	row := &o.thread.Rows[i]
	switch dst = openRow(dst, at, row); {
	case !row.Published():
		return append(mailtext.AppendLabel(append(dst, " class=no>"...), o.absence(row)), "</li>"...)
	case current:
		dst = appendAll(dst, ` aria-current=true><a href="#`, row.Anchor)
	default:
		dst = at.AppendLink(append(dst, `><a href="`...), o.target(at, i), "")
	}
	dst = time.Unix(row.Date, 0).UTC().AppendFormat(append(dst, `"><time>`...), view.MinuteLayout)
	dst = append(mailtext.AppendLabel(append(dst, "</time> <b>"...), row.Copies[0].Author), "</b>"...)
	if withSubject {
		dst = mailtext.AppendLabel(append(dst, ' '), body.Clip(row.Copies[0].Title, 200))
	}
	if current {
		dst = appendAll(dst, " <small>", string(escape(o.words.T("[this message]"))), "</small>")
	}
	return append(dst, "</a></li>"...)
}

func (o *overview) appendGapRow(dst []byte, at route.Page, first *view.Row, rows int) []byte {
	return appendAll(dst, `<li class=gap><a href="`, at.Link(first.InThread()), `">`, string(escape(o.words.T("… {1} more", rows))), "</a></li>")
}

func (r *Renderer) appendPatchRows(dst []byte, at route.Page, patches []view.Patch, listed []int, currentAnchor string) []byte {
	for _, i := range listed {
		p := &patches[i]
		if dst = appendAll(dst, "<li value=", strconv.Itoa(p.Index)); p.Anchor == currentAnchor {
			dst = append(dst, " aria-current=true"...)
		}
		dst = append(r.appendScore(appendLink(append(dst, '>'), at, "", p.Target, p.Title), at, p), "</li>"...)
	}
	return dst
}

// appendScore appends a patch's size and review tags, each linked to the mail that gave it.
func (r *Renderer) appendScore(dst []byte, at route.Page, p *view.Patch) []byte {
	if p.State.Name != "" {
		dst = appendState(dst, p.State)
	}
	if p.HasSize {
		dst = appendAll(dst, " <span class=sz><b class=ga>+", strconv.Itoa(p.Added), "</b> <b class=gr>−", strconv.Itoa(p.Removed), "</b></span>")
	}
	for _, tag := range p.Tags {
		class := "class=tg "
		if tag.Nack {
			class = `class="tg nack" `
		}
		dst = appendLink(append(dst, ' '), at, class, tag.Source, tag.Text)
	}
	if p.MoreTags > 0 {
		dst = appendAll(dst, " ", string(escape(r.words.T("and {1} more", p.MoreTags))))
	}
	return dst
}
