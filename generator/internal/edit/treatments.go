package edit

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/redact"
	"github.com/threadpress/threadpress/generator/internal/scan"
)

// findPeople gives each entry of anonymise the names that were sent with its address.
func (e *stage) findPeople(ctx context.Context, cache scan.Cache) error {
	if len(e.settings.Privacy.Anonymise) == 0 {
		return nil
	}
	senders, err := e.mail.Senders(ctx, e.all, cache, e.settings.Jobs)
	e.authors = map[string][]int{}
	for n, entry := range e.settings.Privacy.Anonymise {
		person, _ := redact.ParsePerson(entry) // it has been checked
		for i, sender := range senders {
			if !person.Has(sender.Address) {
				continue
			}
			if id := e.all[i].ID; !slices.Contains(e.authors[id], n) {
				e.authors[id] = append(e.authors[id], n)
			}
			if sender.Name != "" && !slices.Contains(person.Names, sender.Name) {
				person.Names = append(person.Names, sender.Name)
			}
		}
		slices.Sort(person.Names)
		e.people = append(e.people, person)
	}
	return err
}

// reach returns, by ID, the edits whose message is that one or shares a thread with it.
func (e *stage) reach(arrangements []*archive.Archive) (map[string][]int, error) {
	own := map[string][]int{}
	for i, id := range e.targets {
		own[id] = append(own[id], i)
	}
	return e.spreadFully(own, arrangements)
}

// spread gives each message the numbers that any in its thread has.
func spread(own map[string][]int, arrangements []*archive.Archive) map[string][]int {
	all := map[string][]int{}
	maps.Copy(all, own)
	for _, a := range arrangements {
		for _, t := range a.Threads {
			var numbers []int
			for _, m := range t.Rows {
				numbers = union(numbers, own[m.ID])
			}
			for i := 0; i < len(t.Rows) && len(numbers) > 0; i++ {
				all[t.Rows[i].ID] = union(all[t.Rows[i].ID], numbers)
			}
		}
	}
	return all
}

func union(a, b []int) []int {
	if len(b) == 0 {
		return a
	}
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

// treatments returns what is asked of each of e.all, or nil for nothing. Removed
// mail is tried too if an edit names it, so that what matches there gets no warning.
func (e *stage) treatments(sent *archive.Archive, reach, inThread map[string][]int) []*redact.Treatment {
	filesBefore := e.filesBefore(sent)
	treatments := make([]*redact.Treatment, len(e.all))
	for i, f := range e.all {
		t := redact.Treatment{ID: f.ID, People: e.people, InThread: inThread[f.ID]}
		for _, n := range reach[f.ID] {
			edit := e.settings.Privacy.Edits[n]
			if t.Phrases = append(t.Phrases, edit.Redact...); e.targets[n] == f.ID {
				t.Drop, t.FilesBefore = append(t.Drop, edit.Drop...), filesBefore[f.Digest]
			}
		}
		slices.Sort(t.Phrases)
		slices.Sort(t.Drop)
		t.Phrases, t.Drop = slices.Compact(t.Phrases), slices.Compact(t.Drop)
		if len(t.Phrases)+len(t.Drop) > 0 || len(t.People) > 0 && !f.Removed {
			treatments[i] = &t
		}
	}
	return treatments
}

// filesBefore has, by digest, how many attachments come before those of a copy of an edit's message.
func (e *stage) filesBefore(a *archive.Archive) map[[16]byte]int {
	before := map[[16]byte]int{}
	for _, m := range a.Messages {
		if len(m.Copies) > 1 && slices.Contains(e.targets, m.ID) {
			count := 0
			for _, c := range m.Copies {
				before[c.Digest], count = count, count+len(c.Attachments)-int(c.FoundFiles)
			}
		}
	}
	return before
}

// A hit is a phrase or a file's name of one edit.
type hit struct {
	edit   int
	isFile bool
	entry  string
}

// warnOfUnmatched warns of each phrase, file and person that changed no mail.
func (e *stage) warnOfUnmatched(reach map[string][]int, treatments []*redact.Treatment, outcomes []redact.Outcome) {
	hits, people := map[hit]bool{}, map[int]bool{}
	for i, outcome := range outcomes {
		id := e.all[i].ID
		for _, n := range reach[id] {
			for _, phrase := range outcome.Phrases {
				hits[hit{n, false, treatments[i].Phrases[phrase]}] = true
			}
			for _, file := range outcome.Drop {
				if e.targets[n] == id {
					hits[hit{n, true, treatments[i].Drop[file]}] = true
				}
			}
		}
		for _, n := range slices.Concat(outcome.People, e.authors[id]) {
			people[n] = true
		}
	}
	for n, edit := range e.settings.Privacy.Edits {
		for i, phrase := range edit.Redact {
			if e.targets[n] != "" && !hits[hit{n, false, phrase}] {
				e.warn(unmatched, n, "phrase %d of redact is nowhere in that message's thread; copy it from the page", i+1)
			}
		}
		for i, name := range edit.Drop {
			if e.targets[n] != "" && !hits[hit{n, true, name}] {
				e.warn(unmatched, n, "name %d of drop is not that of an attachment of that message; copy it from the page", i+1)
			}
		}
	}
	for n := range e.people {
		if !people[n] {
			e.warnings.AddInFull(unmatched, "anonymise", fmt.Sprintf("address %d is in no mail; check its spelling", n+1))
		}
	}
}
