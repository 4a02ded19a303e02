package plan

import (
	"bytes"
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/job"
	"github.com/threadpress/threadpress/generator/internal/lookup"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/scan"
	"github.com/threadpress/threadpress/generator/internal/view"
)

// An oldLink leads from a path of the old server to a message, or else to a URL.
type oldLink struct {
	path     string
	message  *archive.Message
	inThread bool // to the message's place in its thread, even if it has a page
	url      string
}

// A tableRow is a message or an old link in the lookup table.
type tableRow struct {
	hash    [16]byte
	message *archive.Message
	old     *oldLink
}

// forwardJobs returns the jobs for the table that 404.html and search look
// messages up in, and for the old server's links.
func (p *planner) forwardJobs(packCounts map[string]int) (jobs []*job.Job) {
	var table []tableRow
	for _, t := range p.Archive.Threads {
		for _, m := range t.Rows {
			table = append(table, tableRow{hash: m.Hash, message: m})
		}
	}
	for _, old := range append(p.pipermailLinks(), p.hyperKittyLinks()...) {
		if !p.layoutOfOld(old).OldPages {
			table = append(table, tableRow{hash: lookup.OldPath(old.path), old: &old})
			continue
		}
		jobs = append(jobs, job.New(0, func() view.Forwarder {
			at := route.Page{URL: route.URL(old.path[:strings.LastIndexByte(old.path, '/')+1])}
			return view.Forwarder{Path: old.path, Meta: view.Meta{Title: view.MovedTitle}, To: p.destination(at, old)}
		}, p.writeForwarder))
	}
	digits := lookup.Digits(len(table))
	shards := make([][]tableRow, lookup.Shards(digits))
	for _, row := range table {
		i := lookup.ShardOf(row.hash, digits)
		shards[i] = append(shards[i], row)
	}
	for i, rows := range shards {
		jobs = append(jobs, job.New(0, func() lookup.Shard { return lookup.Shard{Number: i, Digits: digits, Entries: p.tableEntries(rows)} }, writeShard))
	}
	return append(jobs, job.ForFile(lookup.SitePath, lookup.Site{Digits: digits, Downloads: p.Settings.Downloads, Packs: packCounts}.JSON()))
}

func (p *planner) tableEntries(rows []tableRow) []lookup.Entry {
	entries := make([]lookup.Entry, len(rows))
	for i, row := range rows {
		m := row.message
		if m == nil {
			entries[i] = lookup.Entry{Hash: row.hash, Kind: lookup.Old, URL: p.destination(route.Page{}, *row.old)}
			continue
		}
		entries[i] = lookup.Entry{Hash: row.hash, Kind: lookup.Plain, URL: m.Thread.PageOf(m)}
		if p.layoutOf(m.Thread).Packed {
			entries[i].PackedIn = route.MonthOf(m.Thread.Latest)
		}
		switch {
		case !m.Published():
			entries[i].Kind = lookup.Absent
		case !p.layoutOf(m.Thread).MessagePages:
			entries[i].Kind = lookup.NoPage
		case m.Hashed:
			entries[i].Kind = lookup.Hashed
		}
	}
	slices.SortFunc(entries, func(a, b lookup.Entry) int { return bytes.Compare(a.Hash[:], b.Hash[:]) })
	return entries
}

// layoutOfOld returns the layout that decides whether an old link gets a file.
func (p *planner) layoutOfOld(old oldLink) route.Layout {
	if old.message == nil {
		return p.Layouts.Smallest()
	}
	return p.layoutOf(old.message.Thread)
}

func (p *planner) destination(from route.Page, old oldLink) string {
	if old.message != nil {
		to := p.target(old.message)
		to.HasPage = to.HasPage && !old.inThread
		return from.LinkTo(to)
	}
	return from.Link(old.url)
}

func (p *planner) pipermailLinks() (links []oldLink) {
	for _, list := range p.lists[1:] {
		if list.OldPipermail == "" {
			continue
		}
		links = append(links, p.frontLink(list.List, list.OldPipermail)...)
		months := map[string]bool{}
		for _, month := range list.Months {
			months[month.Name] = true
		}
		seen := map[string]bool{}
		for _, page := range p.OldPages {
			if page.List != list.Name || seen[page.Path] {
				continue
			}
			seen[page.Path] = true
			link := oldLink{path: list.OldPipermail + "/" + page.Path, message: p.Archive.Mentioned(scan.Mention(page.ID)), url: list.URL()}
			if months[page.Month] {
				link.url += page.Month + "/"
			}
			links = append(links, link)
		}
	}
	return links
}

func (p *planner) hyperKittyLinks() (links []oldLink) {
	for _, list := range p.lists[1:] {
		if list.OldHyperKitty == "" {
			continue
		}
		if list.OldHyperKitty != list.OldPipermail {
			links = append(links, p.frontLink(list.List, list.OldHyperKitty)...)
		}
		for _, m := range list.Messages {
			name := route.HyperKitty(m.ID) + "/" + route.Index
			links = append(links, oldLink{path: list.OldHyperKitty + "/message/" + name, message: m})
			// HyperKitty starts a thread at any message whose parent it has not seen yet.
			if m.Parent == nil || !m.Parent.In(list.Name) || m.Parent.Date > m.Date {
				links = append(links, oldLink{path: list.OldHyperKitty + "/thread/" + name, message: m, inThread: true})
			}
		}
	}
	return links
}

// frontLink leads from a list's old front page to its new one, unless they are the same.
func (p *planner) frontLink(list view.List, old string) []oldLink {
	if p.Settings.List(old) != nil {
		return nil
	}
	return []oldLink{{path: old + "/" + route.Index, url: list.URL()}}
}
