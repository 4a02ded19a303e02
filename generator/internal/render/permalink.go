package render

import (
	"cmp"
	"time"

	"github.com/threadpress/threadpress/generator/internal/body"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/view"
)

// writePermalink writes the page that the layout has at a message's permalink, if any.
func (w *threadWriter) writePermalink(i int, contents []content) error {
	row, layout := &w.thread.Rows[i], w.thread.Layout
	forB4 := layout.HeadForwarders && row.Panel != view.None && w.thread.Panels[row.Panel].IsHead && w.site.Downloads
	if !layout.HasPermalinks() && !forB4 {
		return nil
	}
	// An absent top names its thread, so it alone of the absent messages has a page.
	if row.Absent() && row.Parent != view.None {
		return nil
	}
	at := route.Page{URL: row.Permalink}
	meta := view.Meta{URL: at.URL, Title: w.words.T("Message not in this archive"), NoIndex: true}
	if row.Published() {
		meta = w.meta(at, row, body.Summary(contents[0].Text))
	} else if row.Removed {
		meta.Title = w.words.T("Message removed")
	}
	if !layout.MessagePages {
		return w.Forwarder(view.Forwarder{Path: route.Path(at.URL) + route.Index, Meta: meta, To: at.LinkTo(row.Target), KeepsAnchor: row.Published()}, w.write)
	}
	if !row.Published() {
		return w.Page(&view.AbsentPage{Frame: view.Frame{Meta: meta}, Removed: row.Removed, Thread: at.LinkTo(row.Target)}, w.write)
	}
	d := w.newDraft()
	defer d.discard()
	page := w.messagePage(d, at, i, contents)
	page.Meta, page.Prose = meta, w.isTalk(row)
	return d.storePage(w.write, page)
}

func (w *threadWriter) messagePage(d *draft, at route.Page, i int, contents []content) *view.MessagePage {
	t, row := w.thread, &w.thread.Rows[i]
	mails := make([]view.Mail, len(contents))
	for n := range contents {
		mails[n] = w.mail(d, at, row, contents, n)
		w.addFields(&mails[n], at, row, &contents[n])
	}
	reply := newReply(&w.site, &contents[0])
	steps := &view.Steps{
		Next: neighbourLink(t, at, i, +1), Previous: neighbourLink(t, at, i, -1), Parent: mails[0].InReplyTo.URL,
		CanReply: reply != nil, Others: otherThreads(at, row),
	}
	page := &view.MessagePage{
		Anchor:   d.text(row.Anchor),
		Subject:  d.text(row.Copies[0].Title),
		Message:  d.execute("parts/message-body", mails),
		Steps:    d.execute("parts/steps", steps),
		Links:    d.execute("parts/thread-links", w.threadLinks(at, i)),
		Overview: d.build(func(dst []byte) []byte { return w.overview.append(dst, at, rowsAround(t, i), i) }),
	}
	if reply != nil {
		page.OnlyAuthor, page.NoID = reply.onlyAuthor, reply.id == ""
		page.CanReply, page.Command, page.Mailto = true, d.text(reply.command()), d.execute("parts/mailto", escape(reply.mailto()))
	}
	return page
}

// addFields gives a mail its whole header.
func (w *threadWriter) addFields(mail *view.Mail, at route.Page, row *view.Row, c *content) {
	mail.From.Shown, mail.To, mail.Cc = mailboxes(c.From), foldedMailboxes(c.To), foldedMailboxes(c.Cc)
	mail.Subject = escape(cmp.Or(c.Subject, c.copy.Subject))
	mail.Retitled = mail.Subject != escape(row.Copies[0].Title)
	if w.isTalk(row) {
		mail.Author, mail.Time = escape(c.copy.Author), escape(view.Minute(row.Date))
	}
	date := c.Date
	if date.IsZero() {
		date = time.Unix(row.Date, 0).UTC()
	}
	mail.Date = escape(date.Format(time.RFC1123Z))
	if !w.site.HideIDs {
		mail.ID, mail.HasRaw = escape(row.Label), w.site.Downloads
	}
	if row.Parent != view.None {
		parent := &w.thread.Rows[row.Parent]
		mail.InReplyTo = view.PartLink{Text: escape(parent.Label), URL: escape(at.LinkTo(parent.Target))}
		mail.ParentGuessed = row.ParentGuessed
	}
}

// neighbourLink links to the next published message in one direction of the overview, if any.
func neighbourLink(t *view.Thread, at route.Page, from, direction int) view.HTML {
	for i := from + direction; i >= 0 && i < len(t.Rows); i += direction {
		if t.Rows[i].Published() {
			return escape(at.LinkTo(t.Rows[i].Target))
		}
	}
	return ""
}
