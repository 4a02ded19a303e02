package route

import "cmp"

// A Target is all that a link to a message needs. Its URLs are from the site root.
type Target struct {
	Permalink  string
	HasPage    bool   // the permalink is a page that shows the message
	Thread     string // the permalink of its thread's top
	ThreadPage string // the nested page of that thread that shows it
	Anchor     string
	Opener     string // if its thread is packed, the [Opener] of that
}

// InThread is the URL of the message on its thread's page.
func (t Target) InThread() string { return t.ThreadPage + "#" + t.Anchor }

// A Page is where links are made from.
type Page struct {
	URL    string // its folder, from the site root
	Thread string // if it is a page of a thread, the permalink of that thread's top
	// Shown has the anchors of a flat page's messages. A nested page needs none.
	Shown map[string]bool
}

// Shows reports whether the message stands on this page of its thread.
func (p Page) Shows(t Target) bool { return p.URL == t.ThreadPage || p.Shown[t.Anchor] }

// Link returns the link to a URL that is given from the site root.
func (p Page) Link(url string) string { return Relative(p.URL, url) }

// LinkUnder is [Page.Link] for a URL that lies under a message of t's thread. A
// packed thread has no files, so a link from outside it leads through its opener.
func (p Page) LinkUnder(t Target, url string) string {
	if t.Opener != "" && p.Thread != t.Thread {
		return p.Link(t.Opener) + "?" + url
	}
	return p.Link(url)
}

// LinkTo returns the best link to a message: within the thread on a thread's
// page, and else to its own page where it has one.
func (p Page) LinkTo(t Target) string { return p.LinkToPart(t, "") }

// LinkToPart is [Page.LinkTo] for the element with an ID within the message.
func (p Page) LinkToPart(t Target, id string) string {
	var buffer [256]byte
	return string(p.AppendLink(buffer[:0], t, id))
}

// AppendLink appends [Page.LinkToPart], or [Page.LinkTo] if id is empty.
func (p Page) AppendLink(dst []byte, t Target, id string) []byte {
	if p.Thread != t.Thread && t.Opener != "" {
		return append(dst, p.LinkUnder(t, t.ThreadPage+cmp.Or(id, t.Anchor))...)
	}
	if p.Thread != t.Thread && t.HasPage {
		if dst = AppendRelative(dst, p.URL, t.Permalink); id == "" {
			return dst
		}
	} else if !p.Shows(t) {
		dst = AppendRelative(dst, p.URL, t.ThreadPage)
	}
	if id == "" {
		id = t.Anchor
	}
	return append(append(dst, '#'), id...)
}
