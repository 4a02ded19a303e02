package scan

import (
	"cmp"
	"slices"

	"github.com/threadpress/threadpress/generator/internal/settings"
	"github.com/threadpress/threadpress/generator/internal/source"
)

// readWebsites takes each list's address from its Pipermail pages, and warns of
// the mail that is to be published although its page is gone.
func (mail *Mail) readWebsites(lists []settings.List, bySource [][][]item) {
	mail.Addresses = map[string]string{}
	unpaged := map[[16]byte]source.Locator{}
	for _, list := range lists {
		var newest source.Website
		for _, path := range list.Sources {
			site := mail.Store.sources.Website(path)
			if site.Address != "" && cmp.Or(site.Since.Compare(newest.Since), cmp.Compare(site.Address, newest.Address)) > 0 {
				newest = site
			}
			for _, e := range site.Unpaged {
				unpaged[e.Key] = e.Locator
			}
		}
		mail.Addresses[list.Name] = newest.Address
	}
	if len(unpaged) == 0 {
		return
	}
	removed := map[string]bool{}
	for _, f := range mail.Found {
		if f.Removed {
			removed[f.ID] = true
		}
	}
	for _, batch := range slices.Concat(bySource...) {
		for _, it := range batch {
			if at, ok := unpaged[it.entryKey]; ok && !it.entry.LeftOut && !removed[it.entry.Record.ID] {
				delete(unpaged, it.entryKey)
				mail.Warnings.AddInFull("a message has no page in Pipermail's archive, and may have been taken down; to keep it out, add its ID to remove",
					mail.Store.sources.Where(at), "<"+it.entry.Record.ID+">")
			}
		}
	}
}
