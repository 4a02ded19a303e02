package render

import (
	"github.com/threadpress/threadpress/generator/internal/bidi"
	"github.com/threadpress/threadpress/generator/internal/body"
	"github.com/threadpress/threadpress/generator/internal/render/mailtext"
	"github.com/threadpress/threadpress/generator/internal/scan"
	"github.com/threadpress/threadpress/generator/internal/view"
)

// ThreadIndex writes a page that lists threads. firsts has the first mail of each row.
func (r *Renderer) ThreadIndex(page view.ThreadIndex, firsts []scan.Ref, mail scan.Reader, write Write) error {
	rows := page.ThreadRows()
	for i, ref := range firsts {
		m, err := mail.Message(ref)
		if err != nil {
			return err
		}
		rows[i].Summary = bidi.Label(mailtext.Printable(body.Opening(m.Text)))
	}
	return r.Page(page, write)
}
