package budget

import (
	"cmp"
	"slices"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/lookup"
	"github.com/threadpress/threadpress/generator/internal/pack"
	"github.com/threadpress/threadpress/generator/internal/redact"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/search"
)

// costs turn a site's mail into the amounts that its files take.
//
// The factors in this file were fitted, by least squares and one kind of file at
// a time, to six real lists and a generated one. TestEstimatesAreClose fails
// when the markup drifts from them.
type costs struct {
	Site
	page, base float64 // the bytes of an empty page, and of the base URL
	downloads  bool
	layouts    [len(route.Layouts)]route.Layout
	oldLinks   oldLinks
}

func newCosts(site Site, layouts [len(route.Layouts)]route.Layout) costs {
	return costs{
		Site: site, layouts: layouts, page: float64(site.Overhead.Page), base: float64(len(site.Settings.BaseURL)),
		downloads: redact.New(site.Settings.Privacy).Downloads(), oldLinks: oldLinksOf(site.Old),
	}
}

// month returns what a month's threads cost in each layout.
func (c costs) month(threads []*archive.Thread) (cost [len(route.Layouts)]amount) {
	var sideFiles, sideBytes float64
	for _, t := range threads {
		s := sumsOf(t, c.Series, c.Settings.Limits.Largest)
		for i, layout := range c.layouts {
			cost[i] = cost[i].plus(c.common(s, layout)).plus(c.oldLinks.cost(t, layout))
			if layout.Packed {
				cost[i] = cost[i].plus(c.packed(s))
			} else {
				cost[i] = cost[i].plus(c.plain(s, layout))
			}
		}
		sideFiles, sideBytes = sideFiles+s.smallAttachments, sideBytes+s.smallAttached
	}
	packs := float64(min(pack.Count(archive.Bulk(threads)), len(threads)))
	packs += min(packs+sideBytes/pack.SideBytes, sideFiles) + 1 // and the opener
	cost[packed] = cost[packed].plus(amount{bytes: 2000, files: packs, entries: packs + 1})
	return cost
}

// zippedMail is a thread's mail, as a layout compresses it.
func zippedMail(s sums, layout route.Layout) float64 {
	switch {
	case layout.Packed:
		return 0.44*s.zippedOwn + 0.94*s.zippedRest
	case layout.Tight:
		return 0.47*s.zippedOwn + 0.2*s.zippedQuoted + 0.92*s.zippedRest
	}
	return 0.57*s.zippedOwn + 0.2*s.zippedQuoted + 0.96*s.zippedRest
}

// common is what a thread adds to the monthly mail, the indexes and the table of IDs.
func (c costs) common(s sums, layout route.Layout) amount {
	size := c.mailRows(s, layout) + 2*(480+nameBytes*min(s.writers, 3)+390*s.series) + (27+oldIDBytes)*s.rows + s.ids
	if c.downloads {
		size += zippedMail(s, layout)
	}
	if c.base > 0 && layout.MessagePages {
		size += s.messages*(c.base+30) + s.ids // in the sitemap
	}
	return amount{bytes: size}
}

func (c costs) packed(s sums) amount {
	size := 80*s.copies + 0.87*s.zippedOwn + 0.61*s.zippedQuoted + 0.11*s.compared + 0.92*s.zippedPacked + 0.8*s.zippedAttachedText + s.largeAttached
	return amount{bytes: size, files: s.largeAttachments, entries: 2 * s.largeAttachments, widest: s.largeAttachments}
}

// plain is the files of a thread that is not packed.
func (c costs) plain(s sums, layout route.Layout) amount {
	var a amount
	add := func(count, size float64) { a[files], a[bytes] = a[files]+count, a[bytes]+size }
	recipients := s.recipients
	if !c.downloads { // there are no addresses, and no way to reply
		recipients *= 0.3
	}
	content, orders := 1.22*s.text+1.1*s.attachedText, min(s.pages, 2) // a long thread has flat pages too
	add(orders*s.pages, orders*(s.pages*(c.page+700)+820*s.messages+content+1.6*recipients+1750*s.patches+2000*s.series))
	add(s.attachments, s.attached)
	add(s.comparisons, s.comparisons*(c.page+1000)+0.38*s.compared)
	if layout.ThreadFeed {
		add(1, 500+(330+2*c.base)*min(s.messages, 50)+3.2*s.ids+0.4*s.subjects)
	}
	if layout.OldPages {
		add(s.guessed, s.guessed*oldPageBytes)
		a[entries] += s.guessed
	}
	folders := min(1+s.heads+s.attachments, s.rows)
	switch {
	case layout.MessagePages:
		folders = s.messages + s.absentTops
		add(folders, folders*(c.page+2400)+content+4.4*recipients+1.1*s.overviews+1.85*s.panels+min(c.base, 2)*s.ids)
	case layout.Forwarders:
		folders = s.messages + s.absentTops
		add(folders, 600*folders+1.7*s.ids+2*s.subjects)
	case layout.HeadForwarders && c.downloads:
		add(s.series, 850*s.series)
	}
	if c.downloads {
		add(1+s.heads, zippedMail(s, layout)+0.61*s.zippedHeads)
		if layout.SeriesMbox {
			add(s.series, 0.58*s.zippedSeries)
		} else {
			add(s.forB4, 0.58*s.zippedForB4)
		}
		if layout.MessagePages {
			add(s.messages, s.download+45*s.copies)
		}
	}
	a[entries], a[widest] = a[files]+folders+orders*s.pages+s.comparisons, folders
	return a
}

// fixed is what the site takes in any layout: its design, and the files of its
// lists and their months.
func (c costs) fixed() amount {
	count, size, folders := float64(c.Overhead.Files)+12, float64(c.Overhead.Bytes)+float64(c.Overhead.Files+6)*c.page+20_000, 12.0
	var people amount
	for _, name := range append(c.Settings.ListNames(), "") {
		list := c.Archive.List(name)
		people = people.plus(c.listPeople(list))
		for _, month := range list.Months {
			pages := 1.0
			if slices.ContainsFunc(month.Messages, func(m *archive.Message) bool { return c.Series.Of(m) != nil }) {
				pages++
			}
			count, folders, size = count+pages, folders+pages, size+pages*(c.page+500)+400
			if name != "" && c.downloads {
				count++
			}
		}
		feeds := 2.0 // with lore's name for it
		for _, old := range c.Old.Feeds {
			if old.List == cmp.Or(name, route.All) {
				feeds++
			}
		}
		for _, m := range list.Messages[max(len(list.Messages)-50, 0):] {
			size += feeds * (600 + 1.3*float64(min(m.Copies[0].Sizes.Text, 1<<20)))
		}
		count, folders, size = count+2+feeds, folders+2, size+3*c.page+1000*float64(min(len(list.Threads), 100))
	}
	rows := 0
	for _, t := range c.Archive.Threads {
		rows += len(t.Rows)
	}
	count += float64(lookup.Shards(lookup.Digits(rows)) + lookup.OldShards(rows+c.Old.Entries()))
	return amount{bytes: size, files: count, entries: count + folders}.plus(people)
}

// search is the search index.
func (c costs) search() (a amount) {
	if !c.Settings.Search {
		return a
	}
	for _, segment := range search.Plan(c.Archive.Dates()) {
		var s sums
		for _, m := range c.Archive.Messages[segment.Start:segment.End] {
			for _, one := range m.Copies {
				s.addText(one)
			}
		}
		size := 33*s.copies + 0.72*s.zippedOwn + 0.45*s.zippedIndexed
		if c.Settings.SearchQuotes {
			size += 0.6 * s.zippedQuoted
		}
		count := float64(search.Files(segment.End-segment.Start, int(size)))
		a = a.plus(amount{bytes: size, files: count, entries: count + 1})
	}
	return a
}
