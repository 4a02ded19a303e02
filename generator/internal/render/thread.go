package render

import (
	"html/template"
	"slices"

	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/scan"
	"github.com/threadpress/threadpress/generator/internal/view"
)

// listedRows is the longest thread whose every page lists it whole, so that
// each anchor leads somewhere without a script. Past it, site.js looks them up.
const listedRows = 1000

// A threadWriter writes the pages of one thread.
type threadWriter struct {
	*Renderer
	thread   *view.Thread
	contents *contentReader
	overview overview
	write    Write
	// applying has each series' commands, which are the same on the pages of one folder.
	applying map[applyKey]template.HTML
}

// Thread writes a thread's pages, and what its layout has at each permalink.
func (r *Renderer) Thread(t view.Thread, mail scan.Reader, write Write) error {
	w := threadWriter{Renderer: r, thread: &t, contents: r.newContentReader(&t, mail), overview: overview{thread: &t, words: r.words, hideIDs: r.site.HideIDs}, write: write, applying: map[applyKey]template.HTML{}}
	defer w.contents.close()
	for i := range t.NestedPages {
		if err := w.writePage(i+1, false); err != nil {
			return err
		}
	}
	// A style sheet can reorder only what is on one page, so a longer thread has flat pages too.
	for i := range t.FlatPages {
		if err := w.writePage(i+1, true); err != nil {
			return err
		}
	}
	return nil
}

// writePage writes one page of the thread. On the way through the nested pages it
// writes each message's own page too, so that the text is highlighted once.
func (w *threadWriter) writePage(number int, flat bool) error {
	t, top := w.thread, w.thread.Rows[0].Permalink
	pages, folder, otherOrder := t.NestedPages, route.Thread(top, 1), route.FlatThread(top, 1)
	if flat {
		pages, folder, otherOrder = t.FlatPages, otherOrder, folder
	}
	rows, at := pages[number-1], route.Page{URL: route.Paged(folder, number), Thread: top}
	if flat {
		at.Shown = map[string]bool{}
		for _, i := range rows {
			at.Shown[t.Rows[i].Anchor] = true
		}
	}
	d := w.newDraft()
	defer d.discard()
	messages, err := w.articles(d, at, rows, !flat)
	if err != nil {
		return err
	}
	summary, err := w.contents.summary(t.First)
	if err != nil {
		return err
	}
	listed := allRows(t)
	if len(listed) > listedRows {
		if listed = rows; flat {
			listed = nil
		}
	}
	first := &t.Rows[t.First]
	page := view.ThreadPage{
		Messages: messages,
		Overview: d.build(func(dst []byte) []byte { return w.overview.append(dst, at, listed, view.None) }),
		Links:    d.execute("parts/thread-links", w.threadLinks(at, first)),
		Others:   d.execute("parts/other-threads", otherThreads(at, first)),
		Pages:    view.Pager(at, folder, number, len(pages)),
		Flat:     flat,
		Prose:    w.site.List(first.Copies[0].Lists[0]).Prose,
	}
	if page.Meta = w.meta(at, first, summary); len(t.NestedPages) > 1 {
		page.Switch = at.Link(otherOrder)
	}
	return d.storePage(w.write, &page)
}

// articles returns the messages of a thread's page.
func (w *threadWriter) articles(page *draft, at route.Page, rows []int, withPermalinks bool) (template.HTML, error) {
	ranks := make([]int, len(rows))
	for n, i := range rows {
		ranks[n] = w.thread.Rows[i].Rank
	}
	slices.Sort(ranks)
	start := len(page.html)
	for _, i := range rows {
		contents, err := w.contents.read(i)
		if err == nil && withPermalinks {
			err = w.writePermalink(i, contents)
		}
		if err != nil {
			return "", err
		}
		order, _ := slices.BinarySearch(ranks, w.thread.Rows[i].Rank)
		parts := w.newDraft()
		page.execute("parts/article", w.article(parts, at, &w.thread.Rows[i], contents, order))
		err = parts.err
		if parts.discard(); err != nil {
			return "", err
		}
	}
	return page.since(start), nil
}

// article describes a message as a thread's page shows it.
func (w *threadWriter) article(d *draft, at route.Page, row *view.Row, contents []content, order int) *view.Article {
	a := &view.Article{Anchor: escape(row.Anchor), Depth: indent(row), Order: order}
	if !row.Published() {
		a.Absence = escape(w.overview.absence(row))
		return a
	}
	a.Author, a.Subject = escape(row.Copies[0].Author), escape(row.Copies[0].Subject)
	a.Date, a.SameSubject = escape(view.Minute(row.Date)), row.SameAsParent
	switch {
	case w.thread.Layout.HasPermalinks():
		a.Permalink = escape(at.Link(row.Permalink))
	case w.site.Offline: // no 404.html leads on from a permalink
		a.Permalink = escape(at.LinkTo(row.Target))
	case w.site.BaseURL != "":
		a.Permalink = escape(w.site.BaseURL + row.Permalink)
	default: // it takes a script to follow this permalink, so a script also makes the link
		a.Permalink, a.ScriptedPermalink = escape(at.LinkTo(row.Target)), escape(row.Permalink)
	}
	if row.Parent != view.None {
		a.Parent, a.ParentGuessed = escape(at.LinkTo(w.thread.Rows[row.Parent].Target)), row.ParentGuessed
	}
	if w.thread.Layout.Packed && w.site.Downloads {
		a.Raw = escape(at.Link(row.Permalink + route.Raw))
	}
	if row.Hashed && !w.site.HideIDs {
		a.ID = escape(row.Label)
	}
	for i := range contents {
		c := &contents[i]
		mail := w.mail(d, at, row, contents, i)
		// Recipients go by name alone. The reply link has their addresses, which
		// would otherwise be a tenth of the page.
		mail.From.Shown, mail.To.Shown, mail.Cc.Shown = mailboxes(c.From), names(c.To), names(c.Cc)
		mail.Subject = escape(c.copy.Subject)
		if r := newReply(&w.site, c); r != nil {
			mail.Mailto, mail.OnlyAuthor = escape(r.mailto()), r.onlyAuthor
		}
		a.Copies = append(a.Copies, mail)
	}
	return a
}

// mail describes what every page shows of one copy of a message.
func (w *threadWriter) mail(d *draft, at route.Page, row *view.Row, contents []content, i int) view.Mail {
	c := &contents[i]
	mail := view.Mail{
		Differs: len(contents) > 1, Number: i + 1, Of: len(contents), Clipped: c.clipped, TooLarge: c.copy.TooLarge,
		Edited: c.copy.Edited, Dropped: c.dropped, Moved: row.Moved,
		Text: c.text(d, at), Attachments: c.attachments(d, at),
	}
	mail.Unplaced = d.unplaced(at, c.others)
	for _, name := range c.copy.Lists[1:] {
		mail.OtherLists = append(mail.OtherLists, view.PartLink{Text: escape(name), URL: escape(at.Link(route.URL(name + "/")))})
	}
	if row.Panel != view.None && i == 0 {
		panel := &w.thread.Panels[row.Panel]
		mail.Panel = w.panel(d, at, panel, panel.IsHead || at.Thread == "")
	}
	return mail
}

func (w *threadWriter) threadLinks(at route.Page, row *view.Row) *view.ThreadLinks {
	t, top := w.thread, row.Thread
	links := &view.ThreadLinks{Count: t.Count, Incomplete: t.Count < len(t.Rows), Several: len(t.Rows) > 1, Top: escape(at.LinkTo(t.Rows[t.First].Target))}
	if at.Thread == "" {
		links.Flat, links.Nested = escape(at.Link(route.Thread(top, 1)+"#flat")), escape(at.Link(row.InThread()))
		if len(t.FlatPages) > 0 {
			links.Flat = escape(at.Link(route.FlatThread(top, 1)))
		}
	}
	if w.site.Downloads {
		links.Mbox = escape(at.Link(top + route.ThreadMbox))
	}
	if t.Layout.ThreadFeed {
		links.Feed = escape(at.Link(top + route.ThreadFeed))
	}
	return links
}

// otherThreads links to the index of a message's month, and to the newest threads.
func otherThreads(at route.Page, row *view.Row) view.OtherThreads {
	list, month := row.Copies[0].Lists[0], route.MonthOf(row.Date)
	return view.OtherThreads{
		Month: escape(month), MonthURL: escape(at.Link(route.URL(route.Month(list, month)))),
		ListURL: escape(at.Link(route.URL(list + "/"))), IsWayOut: at.Thread != "",
	}
}

// meta describes a page that is about a published message.
func (w *threadWriter) meta(at route.Page, row *view.Row, summary string) view.Meta {
	c := &row.Copies[0]
	meta := view.Meta{URL: at.URL, Title: c.Subject, List: c.Lists[0], Description: c.Author, Packed: w.thread.Layout.Packed}
	if summary != "" {
		meta.Description += ": " + summary
	}
	if w.thread.Layout.ThreadFeed {
		meta.Feed = row.Thread + route.ThreadFeed
	}
	return meta
}
