// Package oldlink lists the addresses that a site's lists had before, and where
// each now leads: those of Pipermail and HyperKitty, of a list's old names, and
// the owner's redirects. docs/urls.md has the table.
//
// The list does not depend on the layouts, so the estimate of a site's size and
// its plan both start from it.
package oldlink

import (
	"context"
	"path"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/scan"
	"github.com/threadpress/threadpress/generator/internal/settings"
	"github.com/threadpress/threadpress/generator/internal/warning"
)

// A Link leads from an old path to a URL.
type Link struct {
	From string // from the site root, not percent-encoded
	To   string // a URL from the site root, or an absolute one
	// Message is the one that To lies under, if any.
	Message *archive.Message
	// InThread leads to the message's place in its thread, even if it has a page.
	InThread bool
	Form     Form
	// KeepsAnchor makes its page pass on the anchor and the query that it is opened with.
	KeepsAnchor bool
	// Implied is set if no setting names From, which then gives way to another file in silence.
	Implied bool
	// Owners is set for an entry of [redirects].
	Owners bool
}

// A Form says what the site has for a link.
type Form int

// The forms. An entry is a line of the table that 404.html reads.
const (
	Entry      Form = iota // no page can stand at its path, or it is not worth a file
	EntryPage              // and a page that leads on, where the layout has such pages
	EntryFixed             // and a page in every layout
	Page                   // like EntryPage, but the script can work it out with no entry
)

// HasEntry reports whether the link is in the table.
func (l Link) HasEntry() bool { return l.Form != Page }

// HasPage reports whether the link has a page, given the layout of its message's
// thread or else the site's smallest.
func (l Link) HasPage(layout route.Layout) bool {
	return l.Form == EntryFixed || l.Form != Entry && layout.OldPages
}

// IsExternal reports whether the link leads out of the site.
func (l Link) IsExternal() bool {
	return strings.HasPrefix(l.To, "http://") || strings.HasPrefix(l.To, "https://")
}

// A Feed is an old address of a list's feed. Feed readers follow no script and
// no page, so it is a copy.
type Feed struct {
	From string
	List string // or route.All
	Name string // the list's name as subscribers have it in the feed's ID
	// HyperKitty is the list's old path, if this is that archiver's feed.
	HyperKitty string
}

// FileAt returns the file with which a host answers for a path. A last name
// with no extension is taken for a folder, to which hosts add the slash.
func FileAt(from string) string {
	if strings.HasSuffix(from, "/") || path.Ext(from) == "" {
		return path.Join(from, route.Index)
	}
	return from
}

// A Set is the old links of a site. No two have one path.
type Set struct {
	Links    []Link
	Feeds    []Feed
	Renamed  map[string]string // a list's name by each of its old ones
	Warnings warning.Set
}

// Entries counts the links that are in the table.
func (s Set) Entries() (count int) {
	for _, link := range s.Links {
		if link.HasEntry() {
			count++
		}
	}
	return count
}

// Site is what old links are gathered from.
type Site struct {
	Settings  settings.Settings
	Archive   *archive.Archive
	Pipermail map[string]scan.OldArchive // by list
	Mail      *scan.Store
}

type gatherer struct {
	Site
	Set
	claimed map[string]int // by key, the index in Links
}

// Gather returns a site's old links. It reads the mail that has attachments, but
// only of lists that were on Pipermail or HyperKitty.
func Gather(ctx context.Context, site Site) (Set, error) {
	g := &gatherer{Site: site, claimed: map[string]int{}}
	g.addRedirects()
	for _, list := range site.Settings.Lists {
		if list.OldPipermail == "" && list.OldHyperKitty == "" && len(list.OldNames) == 0 {
			continue
		}
		l := oldList{List: list, listMail: site.Archive.List(list.Name), url: route.URL(list.Name) + "/"}
		g.addOldNames(l)
		if list.OldPipermail == "" && list.OldHyperKitty == "" {
			continue
		}
		var err error
		if l.attached, err = g.attachedFiles(ctx, l.Messages); err != nil {
			return Set{}, err
		}
		if list.OldPipermail != "" {
			g.addPipermail(l)
		}
		if list.OldHyperKitty != "" {
			g.addHyperKitty(l)
		}
	}
	return g.Set, ctx.Err()
}

// Key is the one spelling of a path: hosts answer for a folder with or without
// its slash or its index.html.
func Key(from string) string {
	return strings.TrimSuffix(strings.TrimSuffix(from, "/"+route.Index), "/")
}

// add keeps the first link from each path. The owner's come first, and are meant to win.
func (g *gatherer) add(link Link) {
	i, taken := g.claimed[Key(link.From)]
	if !taken {
		g.claimed[Key(link.From)] = len(g.Links)
		g.Links = append(g.Links, link)
	} else if first := g.Links[i]; first.To != link.To && !first.Owners && !link.Implied {
		g.Warnings.Add("two lists have the same old link, which leads to the first", link.From, "give each list old_ paths of its own")
	}
}

// addFeed adds a feed, unless the owner has sent its path elsewhere.
func (g *gatherer) addFeed(f Feed) {
	if _, taken := g.claimed[Key(f.From)]; !taken {
		g.add(Link{From: f.From, To: route.URL(f.List) + "/" + route.ListFeed})
		g.Feeds = append(g.Feeds, f)
	}
}
