package guard

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/output"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/scan"
	"github.com/threadpress/threadpress/generator/internal/settings"
)

// A stock is what one build does with each message. Every slice is sorted by hash.
type stock struct {
	lists     []output.RecordedList
	published []uint64
	removed   []uint64 // by the configuration
	withheld  []uint64 // by that or by their own headers, in some copy
	excused   []uint64 // not published under this ID, for a reason that is known
	edited    []output.Edited
}

func takeStock(s settings.Settings, mail scan.Mail, a *archive.Archive) (now stock) {
	byList := map[string][]uint64{}
	for _, m := range a.Messages {
		hash := shortHash(m.Hash)
		now.published = append(now.published, hash)
		now.excused = appendHashes(now.excused, m.FormerIDs...)
		edited := output.Edited{Hash: hash}
		for _, c := range m.Copies {
			for _, name := range c.Lists {
				byList[name] = append(byList[name], hash)
			}
			for kind, count := range [...]uint16{c.Edits.Phrases, c.Edits.Files, c.Edits.People, c.Edits.Parents} {
				edited.Counts[kind] = max(edited.Counts[kind], count)
			}
		}
		if edited != (output.Edited{Hash: hash}) {
			now.edited = append(now.edited, edited)
		}
	}
	for _, name := range s.ListNames() {
		now.lists = append(now.lists, output.RecordedList{Name: name, Published: sorted(byList[name])})
	}
	for _, c := range mail.Found {
		if c.Removed {
			now.withheld = appendHashes(now.withheld, c.ID)
		}
	}
	now.published, now.withheld, now.removed = sorted(now.published), sorted(now.withheld), sorted(appendHashes(nil, mail.Removed...))
	now.excused = sorted(appendHashes(slices.Concat(now.excused, now.withheld, now.removed, s.Deleted), slices.Concat(mail.LeftOut.OnPurpose, mail.Replaced)...))
	slices.SortFunc(now.edited, byHash)
	return now
}

// record returns what the site is to remember. A removal or an edit is forgotten
// only once its message is shown without it, and not while a source lacks that.
func (now stock) record(previous output.Record, s settings.Settings) output.Record {
	r := output.Record{
		Addresses: s.Privacy.Addresses, Lists: now.lists,
		Removed: sorted(append(slices.DeleteFunc(slices.Clone(previous.Removed), now.shows), now.removed...)),
		Edited:  append(slices.DeleteFunc(slices.Clone(previous.Edited), func(e output.Edited) bool { return has(now.published, e.Hash) }), now.edited...),
	}
	slices.SortFunc(r.Edited, byHash)
	r.Moderated = moderates(s) && len(r.Removed)+len(r.Edited) > 0
	return r
}

// shows reports whether every copy of a message is published.
func (now stock) shows(hash uint64) bool { return has(now.published, hash) && !has(now.withheld, hash) }

// undoes reports whether a message is published with fewer changes of some kind than before.
func (now stock) undoes(before output.Edited) bool {
	var counts [len(before.Counts)]uint16
	if i, found := slices.BinarySearchFunc(now.edited, before, byHash); found {
		counts = now.edited[i].Counts
	}
	for kind, count := range counts {
		if count < before.Counts[kind] {
			return has(now.published, before.Hash)
		}
	}
	return false
}

func byHash(a, b output.Edited) int { return cmp.Compare(a.Hash, b.Hash) }

// shortHash names a message in the site's record, by the same 48 bits as its anchor.
func shortHash(hash [16]byte) uint64 { return binary.BigEndian.Uint64(hash[:]) >> 16 }

func appendHashes(hashes []uint64, ids ...string) []uint64 {
	for _, id := range ids {
		hashes = append(hashes, shortHash(route.Hash(id)))
	}
	return hashes
}

func sorted(hashes []uint64) []uint64 {
	slices.Sort(hashes)
	return slices.Compact(hashes)
}

func has(sorted []uint64, hash uint64) bool {
	_, found := slices.BinarySearch(sorted, hash)
	return found
}
