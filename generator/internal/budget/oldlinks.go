package budget

import (
	"path"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/oldlink"
	"github.com/threadpress/threadpress/generator/internal/route"
)

// The bytes of an old link's page and of its entry, less their URLs; and of the
// entry by which lore and HyperKitty name a message.
const oldPageBytes, oldEntryBytes, oldIDBytes = 400, 18, 30

// oldLinks are what the old links to each thread cost. Those to none are under nil.
type oldLinks map[*archive.Thread]oldCost

type oldCost struct {
	always amount
	pages  amount // more, in a layout that has pages for old links
}

func oldLinksOf(set oldlink.Set) oldLinks {
	all := oldLinks{}
	for _, link := range set.Links {
		var t *archive.Thread
		if link.Message != nil {
			t = link.Message.Thread
		}
		cost := all[t]
		if link.HasEntry() {
			cost.always[bytes] += float64(oldEntryBytes + len(link.To))
		}
		page := amount{bytes: float64(oldPageBytes + 2*len(link.To)), files: 1, entries: 1}
		if path.Base(oldlink.FileAt(link.From)) == route.Index {
			page[entries]++
		}
		if link.HasPage(route.Packed) {
			cost.always = cost.always.plus(page)
		} else if link.HasPage(route.Full) {
			cost.pages = cost.pages.plus(page)
		}
		all[t] = cost
	}
	return all
}

func (all oldLinks) cost(t *archive.Thread, layout route.Layout) amount {
	if layout.OldPages {
		return all[t].always.plus(all[t].pages)
	}
	return all[t].always
}
