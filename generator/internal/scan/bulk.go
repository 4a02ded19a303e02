package scan

import (
	"fmt"
	"slices"

	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/redact"
	"github.com/threadpress/threadpress/generator/internal/settings"
)

// Bulk describes the mail that since, until, remove_subjects and remove_file leave
// out. It is removed mail, and its IDs are in [Mail.Removed]. But Found has only
// what leads to published mail, so that the rest leaves no sign in the site.
type Bulk struct {
	// Count is the number of messages that no list publishes, and Answered that of
	// those which keep a place in a thread.
	Count, Answered int
	// Copies has all that was left out, in Found or not.
	Copies []Found

	gone map[string]bool // the IDs that are not in Found
}

// sift returns entry, or what is kept of it if its list's rule leaves m out.
func sift(entry *Entry, m *message.Message, sieve redact.Sieve) *Entry {
	caught, patterns := sieve.Catches(m)
	if !caught {
		return entry
	}
	record := entry.Record.withheld()
	record.Sifted, record.Forbidden = true, entry.Record.Removed
	return &Entry{Record: record, Kinship: entry.Kinship, Removers: append(entry.Removers, patterns...)}
}

// withheld returns what a removed mail keeps of r.
func (r *Record) withheld() *Record {
	return &Record{ID: r.ID, Date: r.Date, Digest: r.Digest, Archiver: r.Archiver, Clues: r.Clues, Removed: true}
}

// warnOfUnmatched warns of each removal that is not among matched.
func (mail *Mail) warnOfUnmatched(s settings.Settings, matched map[string]bool) {
	entries := slices.Concat(s.Privacy.Remove, s.Privacy.RemoveFrom)
	for _, rule := range s.Privacy.Bulk {
		entries = append(entries, rule.Subjects...)
	}
	for _, entry := range entries {
		if matched[entry] {
			continue
		}
		matched[entry] = true // several lists may have it from the defaults
		where := ""
		if line := s.RemoveFile.Lines[entry]; line > 0 {
			where = fmt.Sprintf("%s:%d", s.RemoveFile.Path, line)
		}
		mail.Warnings.Add("a removal matches no message", where, fmt.Sprintf("%q; check its spelling against `threadpress messages`", entry))
	}
}

// leaveOutBulk fills in mail.Bulk and takes that mail from Found, once Found is complete.
func (mail *Mail) leaveOutBulk(s settings.Settings) {
	if s.Privacy.Bulk == nil && len(mail.listed) == 0 {
		return
	}
	mail.settleCopies()
	mail.warnOfEmptiedLists(s)
	ids := map[string]bool{}
	for _, f := range mail.Found {
		if f.Removed && (f.Sifted || mail.listed[f.ID]) {
			ids[f.ID], mail.Bulk.Copies = true, append(mail.Bulk.Copies, f)
			mail.Removed = append(mail.Removed, f.ID)
		}
	}
	for _, f := range mail.Found {
		if !f.Removed {
			delete(ids, f.ID) // another mail has the same ID
		}
	}
	mail.Bulk.Count = len(ids)
	for id := range mail.leadsToPublished() {
		delete(ids, id)
	}
	mail.Bulk.Answered, mail.Bulk.gone = mail.Bulk.Count-len(ids), ids
	mail.Found = slices.DeleteFunc(mail.Found, func(f Found) bool { return ids[f.ID] })
}

// settleCopies makes a list's rule hold for all its copies of a mail, however their
// subjects were tagged, and for no other list's.
func (mail *Mail) settleCopies() {
	// Copies with one ID are the same mail if they share a date or a digest.
	type sameMail struct {
		id     string
		date   int64
		digest [16]byte
	}
	type inList struct {
		sameMail
		list int32
	}
	names := func(f Found) []sameMail {
		if f.Date == 0 {
			return []sameMail{{id: f.ID, digest: f.Digest}}
		}
		return []sameMail{{id: f.ID, digest: f.Digest}, {id: f.ID, date: f.Date}}
	}
	ids, sifted, kept := map[string]bool{}, map[inList]bool{}, map[sameMail]bool{}
	for _, f := range mail.Found {
		if f.Sifted {
			ids[f.ID] = true
			for _, name := range names(f) {
				sifted[inList{name, f.List}] = true
			}
		}
	}
	for i, f := range mail.Found {
		switch {
		case f.Removed || !ids[f.ID]:
		case slices.ContainsFunc(names(f), func(name sameMail) bool { return sifted[inList{name, f.List}] }):
			mail.Found[i].Record = f.withheld()
			mail.Found[i].Sifted = true
			mail.withheld[f.Key] = mail.Store.locations[f.Key]
		default:
			for _, name := range names(f) {
				kept[name] = true
			}
		}
	}
	// A removed copy would take the other lists' with it.
	mail.Found = slices.DeleteFunc(mail.Found, func(f Found) bool {
		elsewhere := f.Sifted && !f.Forbidden && slices.ContainsFunc(names(f), func(name sameMail) bool { return kept[name] })
		if elsewhere {
			mail.LeftOut.OnPurpose = append(mail.LeftOut.OnPurpose, f.ID)
		}
		return elsewhere
	})
}

func (mail *Mail) warnOfEmptiedLists(s settings.Settings) {
	sifts, keeps := make([]bool, len(s.Lists)), make([]bool, len(s.Lists))
	for _, f := range mail.Found {
		sifts[f.List], keeps[f.List] = sifts[f.List] || f.Sifted, keeps[f.List] || !f.Sifted
	}
	for i, list := range s.Lists {
		if sifts[i] && !keeps[i] {
			mail.Warnings.Add("all the mail of a list is left out", list.Name, "check its since, until and remove_subjects")
		}
	}
}

// leadsToPublished returns the IDs of published mail and of the removed mail above it.
func (mail *Mail) leadsToPublished() map[string]bool {
	leads, byID := map[string]bool{}, make(map[string]*Found, len(mail.Found))
	var below []*Found
	for i := range mail.Found {
		f := &mail.Found[i]
		if have := byID[f.ID]; have == nil || slices.Compare(f.References, have.References) > 0 {
			byID[f.ID] = f
		}
		if !f.Removed {
			leads[f.ID], below = true, append(below, f)
		}
	}
	for _, f := range mail.Found {
		for _, former := range f.FormerIDs {
			if have := byID[former]; have == nil || have.ID != former && f.ID < have.ID {
				byID[former] = byID[f.ID]
			}
		}
	}
	for i := 0; i < len(below); i++ {
		// Above the nearest ancestor that is held, its own word counts.
		for _, id := range slices.Backward(below[i].References) {
			if above := byID[id]; above != nil {
				if !leads[above.ID] {
					leads[above.ID], below = true, append(below, above)
				}
				break
			}
		}
	}
	return leads
}
