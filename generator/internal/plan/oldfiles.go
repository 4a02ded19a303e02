package plan

import (
	"path"
	"slices"

	"github.com/threadpress/threadpress/generator/internal/feed"
	"github.com/threadpress/threadpress/generator/internal/job"
	"github.com/threadpress/threadpress/generator/internal/oldlink"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/view"
	"github.com/threadpress/threadpress/generator/internal/warning"
)

// Paths are those of an output folder, once the rest of its site is staged.
type Paths interface {
	// Claim takes a path for a new file, unless another file is in its way.
	Claim(path string) bool
	Has(path string) bool
}

const inTheWay = "an old link is left out, since another file has its path; change the redirect, old name or old_ path"

// OldFileJobs returns the jobs for the pages and feeds at old addresses. They are
// planned last, since each gives way to any other file.
func (p Plan) OldFileJobs(paths Paths) (jobs []*job.Job, warnings warning.Set) {
	for _, old := range p.Old.Feeds {
		if !paths.Claim(oldlink.FileAt(old.From)) {
			warnings.Add(inTheWay, old.From)
			continue
		}
		jobs = append(jobs, job.New(feedEntries, func() feed.File { return p.oldFeed(old) }, p.writeFeed))
	}
	for _, link := range p.Old.Links {
		file, hasPage := oldlink.FileAt(link.From), link.HasPage(p.layoutOfOld(link))
		switch {
		case hasPage && paths.Claim(file):
			jobs = append(jobs, job.New(0, func() view.Forwarder { return p.oldPage(link) }, p.writeForwarder))
		case link.Implied, link.Form == oldlink.Entry && !link.Owners:
		case hasPage || paths.Has(file):
			warnings.Add(inTheWay, link.From)
		}
	}
	p.checkRedirects(paths, &warnings)
	return jobs, warnings
}

// layoutOfOld returns the layout that decides whether an old link gets a file.
func (p *planner) layoutOfOld(link oldlink.Link) route.Layout {
	if link.Message == nil {
		return p.Layouts.Smallest()
	}
	return p.layoutOf(link.Message.Thread)
}

// folderOf returns the URL of the folder that a file is in.
func folderOf(file string) string {
	folder, _ := path.Split(file)
	return route.URL(folder)
}

func (p *planner) oldPage(link oldlink.Link) view.Forwarder {
	file := oldlink.FileAt(link.From)
	at := route.Page{URL: folderOf(file)}
	page := view.Forwarder{Path: file, Meta: view.Meta{Title: p.Words.T("This page has moved")}, To: link.To, Folder: at.URL, KeepsAnchor: link.KeepsAnchor}
	switch {
	case link.Message != nil && link.To == link.Message.Permalink():
		to := p.target(link.Message)
		to.HasPage = to.HasPage && !link.InThread
		page.To = at.LinkTo(to)
	case link.Owners && !link.IsExternal():
		page.To = at.Link("") + link.To // it may be a bare query or anchor
	case !link.IsExternal():
		page.To = at.Link(link.To)
	}
	return page
}

// hyperKittyEntries is how many messages HyperKitty has in its feed. Any more would be new to its readers.
const hyperKittyEntries = 30

func (p *planner) oldFeed(old oldlink.Feed) feed.File {
	list := p.lists[slices.IndexFunc(p.lists, func(l *listIndex) bool { return l.Name == old.List })]
	file := oldlink.FileAt(old.From)
	folder := folderOf(file)
	f := p.listFeed(list, folder)
	f.Path, f.Feed.Name, f.Feed.Self = file, "list "+old.Name, p.absolute(folder, list.URL()+route.ListFeed)
	f.Feed.AsPage = path.Ext(file) == ".html"
	if old.HyperKitty == "" {
		return f
	}
	count := min(len(f.Mails), hyperKittyEntries)
	f.Mails, f.Feed.Entries = f.Mails[:count], f.Feed.Entries[:count]
	// HyperKitty's ID for an entry is its URL, which holds the list's address.
	if p.Settings.BaseURL != "" && p.Settings.Downloads {
		for i, e := range f.Feed.Entries {
			f.Feed.Entries[i].ID = p.Settings.BaseURL + old.HyperKitty + "/message/" + route.HyperKitty(e.MessageID) + "/"
		}
	}
	return f
}

// checkRedirects warns of the owner's links that lead to no message, file or other old link.
func (p *planner) checkRedirects(paths Paths, warnings *warning.Set) {
	var old map[string]bool
	for _, link := range p.Old.Links {
		if !link.Owners || link.Message != nil || link.IsExternal() {
			continue
		}
		to := oldlink.PathOf(link.To)
		if paths.Has(to) || paths.Has(path.Join(to, route.Index)) {
			continue
		}
		if old == nil {
			old = map[string]bool{}
			for _, other := range p.Old.Links {
				old[oldlink.Key(other.From)] = true
			}
		}
		if !old[oldlink.Key(to)] {
			warnings.Add(oldlink.MissingTarget, link.From, link.To)
		}
	}
}
