package render

import (
	"html/template"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/render/mailtext"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/view"
)

// outcome returns how a patch was applied, or nothing.
func (d *draft) outcome(at route.Page, o *view.Outcome) template.HTML {
	if o.Commit.Hash == "" && o.Speaker == "" {
		return ""
	}
	commits := func(all ...view.Commit) template.HTML {
		return d.build(func(dst []byte) []byte {
			for i := range all {
				if i > 0 {
					dst = append(dst, ", "...)
				}
				dst = d.appendCommit(dst, at, &all[i])
			}
			return dst
		})
	}
	part := &view.OutcomePart{
		Commit: commits(o.Commit), Branch: escape(o.Branch), Tag: escape(o.Tag), Edited: o.Edited, Reworded: o.Reworded,
		RevertedBy: commits(o.RevertedBy), FixedBy: commits(o.FixedBy...), IsLast: o.IsLast,
	}
	if o.Speaker != "" {
		part.Speaker = view.PartLink{Text: escape(o.Speaker), URL: escape(at.LinkTo(o.Word))}
	}
	return d.execute("parts/outcome", part)
}

func (r *Renderer) appendCommit(dst []byte, at route.Page, c *view.Commit) []byte {
	if c.Hash == "" {
		return dst
	}
	dst = mailtext.AppendCommit(append(dst, "<code>"...), c.Short(), c.URL, linkToPatch(at, c), r.words)
	return append(dst, "</code>"...)
}

func linkToPatch(at route.Page, c *view.Commit) string {
	if c.Patch.Anchor == "" {
		return ""
	}
	return at.LinkTo(c.Patch)
}

// linkToCommit returns where a hash in a mail's text leads, in the form of [mailtext.CommitLinks].
func linkToCommit(at route.Page, known []view.Commit, hash string) string {
	for i := range known {
		if c := &known[i]; strings.HasPrefix(c.Hash, hash) || strings.HasPrefix(hash, c.Hash) {
			return mailtext.CommitLinks(c.URL, linkToPatch(at, c))
		}
	}
	return ""
}

// appendState appends the label of a state.
func appendState(dst []byte, s view.State) []byte {
	return append(mailtext.AppendLabel(appendAll(dst, ` <span class="state `, s.Name, `">`), s.Text), "</span>"...)
}
