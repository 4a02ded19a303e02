package archive

import (
	"slices"

	"github.com/threadpress/threadpress/generator/internal/route"
)

// link gives every message its parent, and returns the absent messages that it
// had to make up. A held message's own word on its parent comes first; then the
// References of replies, oldest first, fill the gaps above absent ones. Guesses
// come last.
func (a *Archive) link(held []holding, guesses map[string]string) (absent []*Message) {
	real := gmaneAliases(held, a.byID)
	a.claimFormerIDs(held, real)
	get := func(id string) *Message {
		if to, ok := real[id]; ok {
			id = to
		}
		m := a.byID[id]
		if m == nil {
			m = &Message{ID: id, Hash: route.Hash(id)}
			a.byID[id] = m
			absent = append(absent, m)
		}
		return m
	}
	for _, h := range held {
		if guesses[h.ID] != "" {
			continue // any reference that it has leads nowhere
		}
		// The nearest reference that makes no loop. It is the last one, unless
		// that is Gmane's respelling of the message itself.
		for _, id := range slices.Backward(h.lead.found.References) {
			if parent := get(id); parent != h.Message {
				adopt(parent, h.Message)
				break
			}
		}
	}
	for _, h := range held {
		child := h.Parent
		refs := h.lead.found.References
		for i := len(refs) - 2; i >= 0 && child != nil && !child.held(); i-- {
			if child.Parent != nil && child.Parent.ID != refs[i] && child.Parent.ID != real[refs[i]] {
				break // an older reply knew better
			}
			parent := get(refs[i])
			if parent == child {
				continue
			}
			if child.Parent == nil {
				adopt(parent, child)
			}
			child = child.Parent
		}
	}
	for _, h := range held {
		if id, guessed := guesses[h.ID]; guessed && h.Parent == nil {
			adopt(a.byID[id], h.Message)
			h.ParentGuessed = h.Parent != nil
		}
	}
	return absent
}

func (m *Message) held() bool { return m.Removed || m.Published() }

// adopt puts child, which has no parent yet, under parent, unless that would
// close a loop.
func adopt(parent, child *Message) {
	above, below := parent.tree(), child.tree()
	if above == below {
		return
	}
	below.group = above
	child.Parent = parent
	parent.Children = append(parent.Children, child)
}

// tree returns a message that stands for m's whole tree. Walking up the parents
// would cost the square of a long chain.
func (m *Message) tree() *Message {
	for m.group != nil {
		if m.group.group != nil {
			m.group = m.group.group
		}
		m = m.group
	}
	return m
}

// inheritDates dates the mail that has no date of its own: by its parent, else
// by its neighbour in the source.
func inheritDates(held []holding) {
	var dates []int64 // set afterwards, so that one guess does not feed another
	for _, h := range held {
		if h.Date != 0 {
			break
		}
		if h.Parent != nil && h.Parent.Date != 0 {
			h.lead.Time = h.Parent.Date
		}
		dates = append(dates, h.lead.Time)
	}
	for i, date := range dates {
		held[i].Date = date
	}
}
