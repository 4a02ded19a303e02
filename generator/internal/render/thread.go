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
	w := threadWriter{Renderer: r, thread: &t, contents: r.newContentReader(&t, mail), write: write, applying: map[applyKey]template.HTML{}}
	defer w.contents.close()
	w.overview = overview{thread: &t, words: r.words, hideIDs: r.site.HideIDs, talk: r.isTalk(&t.Rows[t.First]), flatPage: pageNumbers(&t, t.FlatPages)}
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

// pageNumbers returns which of some pages shows each row, from 1. It is nil if there are none.
func pageNumbers(t *view.Thread, pages [][]int) []int {
	if len(pages) == 0 {
		return nil
	}
	numbers := make([]int, len(t.Rows))
	for n, rows := range pages {
		for _, i := range rows {
			numbers[i] = n + 1
		}
	}
	return numbers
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
		Links:    d.execute("parts/thread-links", w.threadLinks(at, t.First)),
		Others:   d.execute("parts/other-threads", otherThreads(at, first)),
		Pages:    view.Pager(at, folder, number, len(pages)),
		Flat:     flat,
		Prose:    w.isTalk(first),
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
	otherPage := w.overview.flatPage
	if at.Shown != nil {
		otherPage = pageNumbers(w.thread, w.thread.NestedPages)
	}
	runEnd := 0
	for n, i := range rows {
		contents, err := w.contents.read(i)
		if err == nil && withPermalinks {
			err = w.writePermalink(i, contents)
		}
		if err != nil {
			return "", err
		}
		if n < runEnd {
			continue
		}
		row := &w.thread.Rows[i]
		order, _ := slices.BinarySearch(ranks, row.Rank)
		if run := absentRun(w.thread, rows[n:]); run != nil {
			line := w.overview.appendRun(nil, run, func(*view.Row) bool { return true })
			page.execute("parts/absent-run", &view.AbsentRun{Anchor: escape(row.Anchor), Depth: indent(row), Order: order, Line: view.HTML(line)})
			runEnd = n + len(run)
			continue
		}
		parts := w.newDraft()
		article := w.article(parts, at, row, contents, order)
		if otherPage != nil {
			article.OtherPage = otherPage[i]
		}
		page.execute("parts/article", article)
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
	a.Author, a.Subject = escape(row.Copies[0].Author), escape(row.Copies[0].Title)
	a.ThreadsSubject, a.Talk = row.SameAsFirst, w.overview.talk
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
		a.Parent, a.ParentGuessed = escape(at.LinkTo(w.overview.target(at, row.Parent))), row.ParentGuessed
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
		mail.Subject, mail.Retitled = escape(c.copy.Subject), c.copy.Subject != row.Copies[0].Title
		if r := newReply(&w.site, c); r != nil {
			mail.Mailto, mail.OnlyAuthor = escape(r.mailto()), r.onlyAuthor
		}
		a.Copies = append(a.Copies, mail)
	}
	return a
}

// isTalk reports whether a message's list is set as a conversation.
func (r *Renderer) isTalk(row *view.Row) bool { return r.site.List(row.Copies[0].Lists[0]).Prose }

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
	if row.AuthorURL != "" && i == 0 { // another copy may be someone else's
		mail.AuthorURL = escape(at.Link(row.AuthorURL))
	}
	if row.Panel != view.None && i == 0 {
		panel := &w.thread.Panels[row.Panel]
		mail.Panel = w.panel(d, at, panel, panel.IsHead || at.Thread == "")
	}
	return mail
}

func (w *threadWriter) threadLinks(at route.Page, i int) *view.ThreadLinks {
	t, row := w.thread, &w.thread.Rows[i]
	top := row.Thread
	links := &view.ThreadLinks{Count: t.Count, Incomplete: t.Count < len(t.Rows), Several: len(t.Rows) > 1, Top: escape(at.LinkTo(t.Rows[t.First].Target))}
	if at.Thread == "" {
		links.Flat, links.Nested = escape(at.Link(route.Thread(top, 1)+"#flat")), escape(at.Link(row.InThread()))
		if len(t.FlatPages) > 0 {
			links.Flat = escape(at.Link(route.FlatThread(top, w.overview.flatPage[i]) + "#" + row.Anchor))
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
	meta := view.Meta{URL: at.URL, Title: c.Title, List: c.Lists[0], Description: c.Author, Packed: w.thread.Layout.Packed}
	if summary != "" {
		meta.Description += ": " + summary
	}
	if w.thread.Layout.ThreadFeed {
		meta.Feed = row.Thread + route.ThreadFeed
	}
	return meta
}
