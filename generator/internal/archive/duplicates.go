package archive

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/scan"
)

// A holding is a message that some source holds, and the copy whose headers
// place it in its tree. That copy may be a removed one.
type holding struct {
	*Message
	lead      *Copy
	formerIDs []string // that its copies claim
}

// fold makes one message of each ID's copies. They come back oldest first.
func (a *Archive) fold(copies []Copy, lists []string) []holding {
	held := make([]holding, 0, len(copies))
	for i := range copies {
		c := &copies[i]
		m := a.byID[c.ID]
		if m == nil {
			m = &Message{ID: c.ID, Hash: route.Hash(c.ID)}
			a.byID[c.ID] = m
			held = append(held, holding{Message: m})
		}
		m.Copies, c.Message = append(m.Copies, c), m
	}
	for i := range held {
		h := &held[i]
		slices.SortFunc(h.Copies, compareCopies)
		h.lead, h.formerIDs = slices.MinFunc(h.Copies, compareAge), formerIDsOf(h.Copies)
		h.Copies = a.distinct(h.Copies, lists)
		if h.Published() {
			h.lead = h.Copies[0]
		} else {
			h.Removed = true
			a.Removed++
		}
		h.Date = h.lead.Date
	}
	sortByDate(held)
	return held
}

// distinct keeps the best of each run of equal copies. If one of a run was
// removed all are, since only a header can have set them apart. So are those
// with its date: they are the same mail, as a list or a gateway altered it.
func (a *Archive) distinct(copies []*Copy, lists []string) []*Copy {
	var removedDates map[int64]bool
	for _, c := range copies {
		if c.Removed && c.Date != 0 {
			if removedDates == nil {
				removedDates = map[int64]bool{}
			}
			removedDates[c.Date] = true
		}
	}
	kept := copies[:0]
	for len(copies) > 0 {
		n := 1
		for n < len(copies) && copies[n].Digest == copies[0].Digest {
			n++
		}
		run := copies[:n]
		copies = copies[n:]
		if slices.ContainsFunc(run, func(c *Copy) bool { return c.Removed || removedDates[c.Date] }) {
			continue
		}
		a.Duplicates += n - 1
		run[0].Lists = listsOf(run, lists)
		kept = append(kept, run[0])
	}
	slices.SortFunc(kept, compareAge)
	return kept
}

func listsOf(run []*Copy, lists []string) []string {
	if len(run) == 1 {
		return slices.Clip(lists[run[0].found.List:][:1])
	}
	var names []string
	for i, name := range lists {
		if slices.ContainsFunc(run, func(c *Copy) bool { return int(c.found.List) == i }) {
			names = append(names, name)
		}
	}
	return names
}

// compareCopies groups equal copies, with the one that an archiver or a list has
// changed least (no footer, no subject tag) first.
func compareCopies(a, b *Copy) int {
	return cmp.Or(
		bytes.Compare(a.Digest[:], b.Digest[:]),
		cmp.Compare(a.damage(), b.damage()),
		cmp.Compare(a.Size, b.Size),
		cmp.Compare(len(a.Subject), len(b.Subject)),
		cmp.Compare(len(b.found.References), len(a.found.References)),
		cmp.Compare(a.Arrival, b.Arrival),
		bytes.Compare(a.Key[:], b.Key[:]),
	)
}

// damage ranks equal copies by what they have lost.
func (c *Copy) damage() int {
	if c.found.Lesser {
		return math.MaxInt
	}
	return int(c.Archiver)
}

func compareAge(a, b *Copy) int {
	return cmp.Or(cmp.Compare(a.Date, b.Date), compareCopies(a, b))
}

// ByDate orders messages oldest first, with the ID to settle ties.
func ByDate(a, b *Message) int {
	if a.Date != b.Date {
		return cmp.Compare(a.Date, b.Date)
	}
	return strings.Compare(a.ID, b.ID)
}

func sortByDate(held []holding) {
	slices.SortFunc(held, func(a, b holding) int { return ByDate(a.Message, b.Message) })
}

// place decides which IDs live under their hash. Of IDs that differ only in
// case the oldest keeps its spelling, and a held one wins over an absent one.
func (a *Archive) place(held []holding, absent []*Message, hideIDs bool) {
	taken := make(map[uint64]struct{}, len(a.byID))
	claim := func(m *Message) {
		defer m.locate()
		if m.Hashed = hideIDs || m.Alias != "" || !route.Plain(m.ID); m.Hashed {
			return
		}
		key := scan.Mention(strings.ToLower(m.ID))
		_, m.Hashed = taken[key]
		taken[key] = struct{}{}
	}
	for _, h := range held {
		claim(h.Message)
	}
	for _, m := range absent {
		claim(m)
	}
}
