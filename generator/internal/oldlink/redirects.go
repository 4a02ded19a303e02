package oldlink

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/settings"
)

// addRedirects adds the owner's own links.
func (g *gatherer) addRedirects() {
	if len(g.Settings.Redirects) == 0 {
		return
	}
	next, messages := map[string]string{}, g.messagesByName()
	for _, r := range g.Settings.Redirects {
		next[Key(r.From)] = r.To
	}
	for _, r := range g.Settings.Redirects {
		link := Link{From: r.From, To: r.To, Form: EntryFixed, KeepsAnchor: true, Owners: true}
		if isCircular(r, next) {
			g.Warnings.Add("a redirect leads round in a circle, and is left out", r.From, "point it at a page of the site")
			continue
		}
		if !link.IsExternal() {
			if list, isFeed := strings.CutSuffix(PathOf(r.To), "/"+route.ListFeed); isFeed && g.hasFeed(list) {
				g.addFeed(Feed{From: r.From, List: list, Name: list})
				continue
			}
			if m, rest := messages.under(r.To); m != nil {
				// There may be one for each page of an old archive, so they follow the layout.
				link.Message, link.To, link.Form = m, m.Permalink()+rest, EntryPage
			} else if g.Settings.Privacy.HidesIDs() && strings.Contains(PathOf(r.To), "@") {
				g.Warnings.Add(MissingTarget, r.From, "it is left out, since it may name a Message-ID")
				continue
			}
		}
		// A host sends any other file with a type that is not a page's.
		if !slices.Contains([]string{".html", ".htm"}, strings.ToLower(path.Ext(FileAt(r.From)))) {
			link.Form = Entry
		}
		g.add(link)
	}
}

// MissingTarget is the kind of warning for a redirect that leads nowhere.
const MissingTarget = "a redirect leads to nothing in the site; check its spelling in [redirects]"

// PathOf returns the path that a URL from the site root names.
func PathOf(to string) string {
	to, _, _ = strings.Cut(to, "#")
	to, _, _ = strings.Cut(to, "?")
	if decoded, err := url.PathUnescape(to); err == nil {
		return decoded
	}
	return to
}

// mostHops is about how many redirects a browser follows.
const mostHops = 20

func isCircular(r settings.Redirect, next map[string]string) bool {
	for range mostHops {
		var leadsOn bool
		if r.To, leadsOn = next[Key(PathOf(r.To))]; !leadsOn {
			return false
		}
	}
	return true
}

func (g *gatherer) hasFeed(list string) bool {
	return slices.ContainsFunc(g.Archive.Messages, func(m *archive.Message) bool { return list == route.All || m.In(list) })
}

// messageNames has each row of each thread by its ID and by its hashed folder.
type messageNames map[string]*archive.Message

func (g *gatherer) messagesByName() messageNames {
	names := messageNames{}
	for _, t := range g.Archive.Threads {
		for _, m := range t.Rows {
			names[m.ID], names[path.Base(route.HashedFolder(m.Hash))] = m, m
		}
	}
	return names
}

// under returns the message that a URL lies under, and the rest of the URL. As
// for 404.html, any first folder will do.
func (names messageNames) under(to string) (m *archive.Message, rest string) {
	_, to, _ = strings.Cut(to, "/")
	for end := range len(to) + 1 {
		if end == len(to) || strings.IndexByte("/?#", to[end]) >= 0 {
			if m = names[PathOf(to[:end])]; m != nil {
				return m, strings.TrimPrefix(to[end:], "/")
			}
		}
	}
	return nil, ""
}
