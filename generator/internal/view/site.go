// Package view has the typed data of each template, and the plain values that
// pages are made from. It does no work.
//
// A field that a template can see is released: docs/theming.md lists it, and it
// is never renamed or taken away. Text from mail is a string, which templates
// escape; only what is HTML already has the type template.HTML.
package view

import (
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/threadpress/threadpress/generator/internal/route"
)

// Site is what every page may depend on. Templates get it as .Site.
type Site struct {
	Title, Description   string
	BaseURL              string // empty, or ending in a slash
	Layout, Host         string
	Lists                []List
	Pages                []NavigationPage
	Search               bool
	Downloads            bool // false when addresses are hidden: no raw mail, no replying
	ThreadFeeds          bool // every thread has a feed
	Mixed                bool // older threads may have a smaller layout than newer ones
	HideIDs              bool
	CustomCSS            bool
	Language             string // a tag, such as "es"
	Logo                 string // its URL from the site root, if there is one
	People, SearchQuotes bool
	NoIndex, Offline     bool
	LargestFile          int64 // the bytes that the host takes in one file; 0 for any
}

// List returns the list of that name, or nil.
func (s Site) List(name string) *List {
	if i := slices.IndexFunc(s.Lists, func(l List) bool { return l.Name == name }); i >= 0 {
		return &s.Lists[i]
	}
	return nil
}

// BasePath is the path of the site's root on its host, as far as it is known.
func (s Site) BasePath() string {
	if base, err := url.Parse(s.BaseURL); err == nil && base.Path != "" {
		return base.EscapedPath()
	}
	return "/"
}

// A List is one mailing list's settings.
type List struct {
	Name, Title, Description, Address string
	Closed                            bool
	OldPipermail, OldHyperKitty       string
	Text                              string // as the owner set it
	Prose                             bool   // it is talk, and not patches
}

// URL is the list's folder, from the site root.
func (l List) URL() string { return route.URL(l.Name) + "/" }

// A NavigationPage is one of the owner's Markdown pages, as every page links to it.
type NavigationPage struct{ Name, URL, Title string }

// A Link is ready to use. URL is empty for the page at hand.
type Link struct{ Text, URL string }

// Pager returns links to the first, last and nearby pages of something paged, or nil for one page.
func Pager(from route.Page, folder string, number, pages int) []Link {
	if pages <= 1 {
		return nil
	}
	var links []Link
	for n := 1; n <= pages; n++ {
		switch distance := max(n-number, number-n); {
		case distance == 0:
			links = append(links, Link{Text: strconv.Itoa(n)})
		case distance <= 4 || n == 1 || n == pages:
			links = append(links, Link{strconv.Itoa(n), from.Link(route.Paged(folder, n))})
		case distance == 5:
			links = append(links, Link{Text: "…"})
		}
	}
	return links
}

// MinuteLayout is how pages spell a time, which is in UTC.
const MinuteLayout = "2006-01-02 15:04"

// Minute spells a date in Unix seconds.
func Minute(date int64) string { return time.Unix(date, 0).UTC().Format(MinuteLayout) }
