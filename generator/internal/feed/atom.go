// Package feed writes Atom feeds (RFC 4287, with RFC 4685 threading) and sitemaps.
//
// Whatever text goes in, the XML is well formed: characters that XML forbids
// become U+FFFD. The ID of a feed or an entry depends only on the name or the
// Message-ID, so it survives a move of the site.
package feed

import (
	"bytes"
	"cmp"
	"crypto/sha1" // public-inbox's entry IDs are made with it
	"encoding/hex"
	"encoding/xml"
	"html"
	"strings"
	"time"

	"github.com/threadpress/threadpress/generator/internal/bidi"
)

// A Feed is an Atom feed. Its links, and those of its entries, are written as given.
type Feed struct {
	Name, Site string // what its ID is made from; Site may be empty
	Title      string
	Self, Page string
	Entries    []Entry // newest first, at least one
	// AsPage is set for a feed that hosts will send as HTML. Feed readers go by
	// its content, and it leads a browser on to Page.
	AsPage bool
}

// An Entry is one message.
type Entry struct {
	MessageID, Link   string
	ID                string // if not that of MessageID
	ParentID          string // may be empty
	ParentLink        string // empty if the parent has no page
	Title             string
	Author, Address   string
	Date              int64
	Summary, FullText string // one of the two
}

// These are the elements of RFC 4287, section 4. Those of gorilla/feeds and
// x/tools/blog/atom have no place for in-reply-to.
type (
	atomFeed struct {
		XMLName   xml.Name    `xml:"http://www.w3.org/2005/Atom feed"`
		Threading string      `xml:"xmlns:thr,attr"`
		Refresh   *htmlMeta   `xml:"http://www.w3.org/1999/xhtml meta"` // an extension, as in section 6.4
		ID        string      `xml:"id"`
		Title     string      `xml:"title"`
		Updated   string      `xml:"updated"`
		Links     []atomLink  `xml:"link"`
		Entries   []atomEntry `xml:"entry"`
	}
	atomEntry struct {
		ID        string    `xml:"id"`
		Title     string    `xml:"title"`
		Updated   string    `xml:"updated"`
		Author    string    `xml:"author>name"`
		Address   string    `xml:"author>email,omitempty"`
		Link      atomLink  `xml:"link"`
		InReplyTo *atomLink `xml:"thr:in-reply-to"` // RFC 4685, section 3
		Content   *atomText `xml:"content"`
		Summary   *atomText `xml:"summary"`
	}
	atomLink struct {
		Rel  string `xml:"rel,attr,omitempty"`
		Ref  string `xml:"ref,attr,omitempty"`
		Href string `xml:"href,attr,omitempty"`
	}
	htmlMeta struct {
		Field   string `xml:"http-equiv,attr"`
		Content string `xml:"content,attr"`
	}
	atomText struct {
		Type string `xml:"type,attr,omitempty"`
		Text string `xml:",chardata"`
	}
)

// Append appends the feed as XML.
func (f Feed) Append(dst []byte) []byte {
	feed := atomFeed{
		Threading: "http://purl.org/syndication/thread/1.0",
		ID:        atomID(strings.TrimSuffix(f.Name+" "+f.Site, " ")),
		Title:     f.Title,
		Updated:   atomDate(f.Entries[0].Date),
		Links:     []atomLink{{Rel: "self", Href: f.Self}, {Href: f.Page}},
		Entries:   make([]atomEntry, len(f.Entries)),
	}
	if f.AsPage {
		feed.Refresh = &htmlMeta{"refresh", "0;url=" + f.Page}
	}
	for i, e := range f.Entries {
		feed.Entries[i] = e.element()
	}
	return appendXML(dst, feed)
}

func (e Entry) element() atomEntry {
	entry := atomEntry{ID: cmp.Or(e.ID, atomID(e.MessageID)), Title: e.Title, Updated: atomDate(e.Date), Author: e.Author, Link: atomLink{Href: e.Link}}
	if strings.Contains(e.Address, "@") {
		entry.Address = bidi.Code(e.Address)
	}
	if e.ParentID != "" {
		entry.InReplyTo = &atomLink{Ref: atomID(e.ParentID), Href: e.ParentLink}
	}
	if e.FullText != "" {
		entry.Content = &atomText{Type: "html", Text: `<pre style="white-space:pre-wrap">` + html.EscapeString(e.FullText) + "</pre>"}
	} else {
		entry.Summary = &atomText{Text: e.Summary}
	}
	return entry
}

// atomID returns the Atom ID that public-inbox gives a Message-ID, so that
// subscribers see no duplicates when a list moves here.
func atomID(messageID string) string {
	sum := sha1.Sum([]byte(messageID))
	h := hex.EncodeToString(sum[:16])
	return "urn:uuid:" + h[:8] + "-" + h[8:12] + "-" + h[12:16] + "-" + h[16:20] + "-" + h[20:]
}

func atomDate(date int64) string { return time.Unix(date, 0).UTC().Format(time.RFC3339) }

// appendXML appends a whole XML document.
func appendXML(dst []byte, root any) []byte {
	out := bytes.NewBuffer(append(dst, xml.Header...))
	if err := xml.NewEncoder(out).Encode(root); err != nil {
		panic(err) // Only a fault in a struct's tags can cause this; no text does.
	}
	return append(out.Bytes(), '\n')
}
