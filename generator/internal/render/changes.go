package render

import (
	"html/template"

	"github.com/threadpress/threadpress/generator/internal/patch"
	"github.com/threadpress/threadpress/generator/internal/render/mailtext"
	"github.com/threadpress/threadpress/generator/internal/review"
	"github.com/threadpress/threadpress/generator/internal/scan"
	"github.com/threadpress/threadpress/generator/internal/view"
)

// statusNames are also the classes that colour them.
var statusNames = [...]string{
	review.Unchanged: "unchanged", review.Changed: "changed", review.Added: "new", review.Dropped: "dropped",
	review.Rebased: "rebased", review.TagsOnly: "tags only",
}

// Changes writes the page that compares two versions of a series.
func (r *Renderer) Changes(c view.Comparison, mail scan.Reader, write Write) error {
	before, err := readPostings(c.Old, mail)
	if err != nil {
		return err
	}
	after, err := readPostings(c.New, mail)
	if err != nil {
		return err
	}
	d := r.newDraft()
	defer d.discard()
	var text mailtext.Text
	diff := func(unified string, ofDiffs bool) template.HTML {
		text.SetUnified(unified, ofDiffs)
		return d.build(func(dst []byte) []byte { return text.Append(dst, nil, nil) })
	}
	page := view.ChangesPage{Old: c.Page.Old, New: c.Page.New, Incomplete: c.Page.Incomplete, TooLarge: c.Page.TooLarge}
	page.Meta = c.Page.Meta
	spelled := [...]string{
		review.Unchanged: r.words.T("unchanged"), review.Changed: r.words.T("changed"), review.Added: r.words.T("new"),
		review.Dropped: r.words.T("dropped"), review.Rebased: r.words.T("rebased"), review.TagsOnly: r.words.T("tags only"),
	}
	for _, found := range review.Compare(before, after) {
		pair := view.Pair{Status: statusNames[found.Status], StatusName: spelled[found.Status], Message: diff(found.Message, false), Patch: diff(found.Patch, true)}
		if found.Old >= 0 {
			pair.Title, pair.Old = c.Old[found.Old].Title, &c.Old[found.Old].Link
		}
		if found.New >= 0 {
			pair.Title, pair.New = c.New[found.New].Title, &c.New[found.New].Link
		}
		page.Pairs = append(page.Pairs, pair)
	}
	return d.storePage(write, &page)
}

func readPostings(patches []view.Posting, mail scan.Reader) ([]review.Posting, error) {
	postings := make([]review.Posting, len(patches))
	for i, p := range patches {
		decoded, err := mail.Message(p.Mail)
		if err != nil {
			return nil, err
		}
		postings[i] = review.Posting{Title: p.Title, Text: decoded.Text}
		for _, a := range decoded.Attachments {
			if len(patch.Parse(a.Text)) > 0 {
				postings[i].Text += "\n" + a.Text
			}
		}
	}
	return postings, nil
}
