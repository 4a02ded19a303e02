// Package scan finds the mail of every source with [Split], and keeps a small
// [Record] of each with [Decode].
//
// It is the privacy boundary: no later stage can reach a source. Records are
// made after the gate, and mail is read again only through a [Reader], which
// applies the gate itself. The result does not depend on the number of workers
// or on the cache.
package scan

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/threadpress/threadpress/generator/internal/progress"
	"github.com/threadpress/threadpress/generator/internal/redact"
	"github.com/threadpress/threadpress/generator/internal/settings"
	"github.com/threadpress/threadpress/generator/internal/state"
	"github.com/threadpress/threadpress/generator/internal/warning"
)

// Mail is what the sources hold.
type Mail struct {
	// Found is in the order of the sources.
	Found []Found
	// Removed has the IDs that the configuration removes.
	Removed []string
	// LeftOut is the mail that lacks its list's List-Id. None of it is in Found.
	LeftOut LeftOut
	// Bulk is the removed mail that leaves no sign unless it is answered.
	Bulk Bulk
	// Replaced has the IDs of digests that became their posts, and of posts that
	// gave way to a better copy.
	Replaced []string
	// Merged has, for the ID of a post or a page that gave way, that of the better copy.
	Merged map[string]string
	// Addresses has, by the name of each list, the address that its Pipermail pages give, or "".
	Addresses map[string]string
	Warnings  warning.Set
	// Store reads the mail again, until the Raw mail is closed.
	Store *Store

	roster    roster              // empty unless addresses are hidden
	listed    map[string]bool     // the IDs that remove_file names
	idByEntry map[[16]byte]string // by source.Entry.Key, for lists with old Pipermail links
	withheld  map[Key]location    // of removed mail, which Store cannot read
}

// A Found is one mail in one source.
type Found struct {
	*Record
	Key Key
	Kinship
	List   int32 // index of the list whose source holds it
	Time   int64 // Date or, when the mail has none, its neighbour's
	Lesser bool  // it is a damaged form of another copy, whose Digest it has taken
}

// A Cache waits for the entries that earlier scans made.
type Cache func() *state.Table[Entry]

// entrySettings are the settings that every entry depends on.
type entrySettings struct {
	privacy  redact.Policy
	measures bool
}

// LoadCache starts to read a site's cache of entries.
func LoadCache(s settings.Settings) Cache {
	return state.Load[Entry](filepath.Join(s.SiteCacheDir, "records"), entrySettings{s.Privacy.WithoutEdits(), s.HasLimits()}, nil)
}

// NoCache returns a cache that starts empty.
func NoCache() Cache { return state.Empty[Entry]() }

// Decode makes a record of each mail that the cache does not know. Beside an error,
// the result has only the warnings so far.
func Decode(ctx context.Context, s settings.Settings, raw *Raw, cache Cache, report progress.Func) (Mail, error) {
	mail := Mail{Store: raw.store, Replaced: raw.replaced}
	batches := slices.Concat(raw.bySource...)
	queue, total := make(chan []item, len(batches)), 0
	for _, batch := range batches {
		queue <- batch
		total += len(batch)
	}
	close(queue)
	group, reading := errgroup.WithContext(ctx)
	advance := report.Counter("reading", total)
	for range s.Jobs {
		group.Go(func() error {
			recent := new(interner)
			for batch := range queue {
				if err := mail.Store.decode(reading, batch, cache(), recent); err != nil {
					return err
				}
				advance(len(batch))
			}
			return nil
		})
	}
	err := group.Wait()
	if err == nil {
		err = mail.collect(s, raw.bySource)
	}
	if err == nil {
		err = mail.matchCopies(ctx, cache(), s.Jobs)
	}
	if err == nil {
		mail.readWebsites(s.Lists, raw.bySource)
		mail.leaveOutBulk(s)
		err = mail.applySenders(ctx)
	}
	raw.bySource = nil // the records are all that need stay in memory
	if err != nil {
		return Mail{Warnings: mail.Warnings}, err
	}
	return mail, nil
}

// A parseInput is all that a decoded mail depends on.
type parseInput struct {
	bytes   Key
	arrival int64
	charset string
	listID  string
	rule    redact.BulkRule
}

func (s *Store) decode(ctx context.Context, batch []item, cache *state.Table[Entry], recent *interner) error {
	claim := s.newClaim()
	defer claim.release()
	for i := range batch {
		it := &batch[i]
		it.key = state.KeyOf(parseInput{it.entryKey, it.arrival, s.charsets[it.list], s.listIDs[it.list], s.sieves[it.list].BulkRule})
		if it.entry = cache.Get(it.key); it.entry != nil {
			continue
		}
		if err := claim.cover(ctx, it.location); err != nil {
			return err
		}
		m, download, origin, err := s.parseCopy(it.location, s.measures)
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return err
		}
		if it.entry, err = s.filter(it.location, sift(newEntry(m, s.gate, recent), m, s.sieves[it.list])); err != nil {
			return err
		}
		it.entry.Record.Archiver, it.entry.Personal = origin.archiver, origin.personal
		if s.measures && !it.entry.LeftOut && !it.entry.Record.Removed {
			it.entry.Record.Sizes = measure(m, download)
		}
		cache.Put(it.key, it.entry)
	}
	return nil
}

// collect gathers the items in the order of the sources, with their warnings.
func (mail *Mail) collect(s settings.Settings, bySource [][][]item) error {
	most := 0
	for _, batches := range bySource {
		most += len(batches) * batchSize
	}
	mail.Found, mail.idByEntry = make([]Found, 0, most), map[[16]byte]string{}
	mail.Store.locations, mail.withheld = make(map[Key]location, most), map[Key]location{}
	matched := map[string]bool{}
	mail.listed, mail.Merged = map[string]bool{}, map[string]string{}
	var added []item // only if a digest was taken apart
	for _, batches := range bySource {
		first := len(mail.Found)
		for _, batch := range batches {
			for _, it := range batch {
				for _, remover := range it.entry.Removers {
					if matched[remover] = true; s.RemoveFile.Lines[remover] > 0 {
						mail.listed[it.entry.Record.ID] = true
					}
				}
				if it.entry.LeftOut {
					continue
				}
				if mail.add(it); len(mail.Replaced) > 0 {
					added = append(added, it)
				}
				if s.Lists[it.list].OldPipermail != "" {
					mail.idByEntry[it.entryKey] = it.entry.Record.ID
				}
			}
		}
		dateByNeighbours(mail.Found[first:])
	}
	mail.noteLeftOut(s.Lists, bySource)
	mail.warnOfUnmatched(s, matched)
	return mail.matchPosts(added)
}

func (mail *Mail) add(it item) {
	record := it.entry.Record
	mail.Found = append(mail.Found, Found{Record: record, Key: it.key, Kinship: it.entry.Kinship, List: it.list, Time: record.Date})
	if !record.Removed {
		mail.Store.locations[it.key] = location{Locator: it.Locator, arrival: record.Arrival, list: it.list, personal: it.entry.Personal}
	} else {
		mail.withheld[it.key] = it.location
	}
	if len(it.entry.Removers) > 0 && (!record.Sifted || record.Forbidden) {
		mail.Removed = append(mail.Removed, record.ID)
	}
	for _, p := range it.entry.Problems {
		mail.Warnings.Add(p.Kind, mail.Store.sources.Where(it.Locator), "<"+record.ID+">", p.Detail)
	}
}

// dateByNeighbours gives each undated mail the date of the one before it, or else after.
func dateByNeighbours(found []Found) {
	dated := slices.IndexFunc(found, func(f Found) bool { return f.Time != 0 })
	if dated < 0 {
		return
	}
	last := found[dated].Time
	for i := range found {
		found[i].Time = cmp.Or(found[i].Time, last)
		last = found[i].Time
	}
}
