package scan

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"github.com/threadpress/threadpress/generator/internal/pipermail"
)

// A moment is a time as far as a page tells it, whose zone may have been misread.
type moment struct{ day, inQuarterHour int64 }

func momentOf(seconds int64) moment { return moment{seconds / 86400, seconds % 900} }

// identifyPages gives the mail of each page that did not tell its ID the ID of the
// same mail in another source.
func (m matcher) identifyPages(ctx context.Context) error {
	if !slices.ContainsFunc(m.Found, func(f Found) bool { return pipermail.IsMadeID(f.ID) }) {
		return nil
	}
	sent := map[moment][]int{}
	for i, f := range m.Found {
		if !pipermail.IsMadeID(f.ID) {
			sent[momentOf(f.Date)] = append(sent[momentOf(f.Date)], i)
		}
	}
	ids := map[string]string{}
	for i, f := range m.Found {
		if !pipermail.IsMadeID(f.ID) {
			continue
		}
		at := momentOf(f.Date)
		near := slices.Concat(sent[at], sent[moment{at.day - 1, at.inQuarterHour}], sent[moment{at.day + 1, at.inQuarterHour}])
		slices.SortFunc(near, func(a, b int) int {
			x, y := &m.Found[a], &m.Found[b]
			return cmp.Or(cmp.Compare(max(x.Date-f.Date, f.Date-x.Date), max(y.Date-f.Date, f.Date-y.Date)), bytes.Compare(x.Key[:], y.Key[:]))
		})
		for _, other := range near[:min(len(near), maxRivals)] {
			best, err := m.bestOf([]int{other, i})
			if err = cmp.Or(ctx.Err(), err); err != nil {
				return err
			}
			if best[0] == best[1] {
				ids[f.ID] = m.Found[other].ID
				break
			}
		}
	}
	m.rename(ids)
	return nil
}

// identifyRenamed gives a mail its former ID again, if an archiver has the same mail
// under that. Mailman archives a post before it wraps it for DMARC, under a new ID.
func (m matcher) identifyRenamed(ctx context.Context) error {
	archived := map[string]int{}
	for i, f := range m.Found {
		if f.Archiver == pipermail.NoArchiver {
			continue
		}
		if at, seen := archived[f.ID]; !seen || bytes.Compare(f.Key[:], m.Found[at].Key[:]) < 0 {
			archived[f.ID] = i
		}
	}
	ids := map[string]string{}
	for i, f := range m.Found {
		for _, former := range f.FormerIDs {
			other, held := archived[former]
			if _, isArchived := archived[f.ID]; !held || isArchived {
				continue
			}
			best, err := m.bestOf([]int{other, i})
			if err = cmp.Or(ctx.Err(), err); err != nil {
				return err
			}
			if best[0] == best[1] {
				ids[f.ID] = max(ids[f.ID], former)
			}
		}
	}
	if len(ids) > 0 {
		m.rename(ids)
	}
	return nil
}

// rename changes IDs wherever the scan has them.
func (mail *Mail) rename(ids map[string]string) {
	renamed := func(id string) string { return cmp.Or(ids[id], id) }
	for i := range mail.Found {
		f := &mail.Found[i]
		if id, ok := ids[f.ID]; ok {
			mail.Replaced, mail.Merged[f.ID] = append(mail.Replaced, f.ID), id
			f.FormerIDs = append(slices.Clip(f.FormerIDs), f.ID)
			record := *f.Record // the cache has the one that was there
			record.ID = id
			f.Record = &record
		}
		if len(f.References) == 1 && ids[f.References[0]] != "" { // a page gives no more
			f.References = []string{renamed(f.References[0])}
		}
	}
	for i, id := range mail.Removed {
		mail.Removed[i] = renamed(id)
	}
	for key, id := range mail.idByEntry {
		mail.idByEntry[key] = renamed(id)
	}
}
