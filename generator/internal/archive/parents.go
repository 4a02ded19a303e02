package archive

import (
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/route"
)

// link gives every message its parent, and returns the absent messages that it
// had to make up. A held message's own word on its parent comes first; then the
// References of replies, oldest first, fill the gaps above absent ones.
func (a *Archive) link(held []holding) (absent []*Message) {
	real := gmaneAliases(held, a.byID)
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

// gmaneLocal reads an ID that Gmane rewrote from local@host to
// local-TOKEN@public.gmane.org, taking it for an address to hide.
func gmaneLocal(id string) (local string, ok bool) {
	rest, ok := strings.CutSuffix(id, "@public.gmane.org")
	if !ok {
		rest, ok = strings.CutSuffix(id, "@public.gmane.io")
	}
	dash := strings.LastIndexByte(rest, '-')
	if !ok || dash <= 0 {
		return "", false
	}
	return rest[:dash], true
}

// gmaneAliases maps the spellings of an ID that no source holds to the one
// that names the message. Where two hosts used the same local part, only a
// reply that gives both spellings in a row settles it.
func gmaneAliases(held []holding, byID map[string]*Message) map[string]string {
	eachID := func(visit func(id string)) {
		for _, h := range held {
			visit(h.ID)
			for _, id := range h.lead.found.References {
				visit(id)
			}
		}
	}
	rewritten := map[string]string{}   // Gmane's ID -> local part
	originals := map[string][]string{} // local part -> up to two other IDs with it
	eachID(func(id string) {
		if local, ok := gmaneLocal(id); ok {
			rewritten[id], originals[local] = local, nil
		}
	})
	if len(rewritten) == 0 {
		return nil
	}
	eachID(func(id string) {
		local := localPart(id)
		ids, wanted := originals[local]
		if wanted && rewritten[id] == "" && len(ids) < 2 && !slices.Contains(ids, id) {
			originals[local] = append(ids, id)
		}
	})
	aliases := map[string]string{}
	for _, h := range held {
		refs := h.lead.found.References
		for i := 1; i < len(refs); i++ {
			if local := rewritten[refs[i]]; local != "" && local == localPart(refs[i-1]) && aliases[refs[i]] == "" && byID[refs[i]] == nil {
				aliases[refs[i]] = refs[i-1]
			}
		}
	}
	for id, local := range rewritten {
		ids := originals[local]
		switch {
		case len(ids) != 1:
		case byID[id] == nil:
			aliases[id] = ids[0]
		case byID[ids[0]] == nil && (aliases[ids[0]] == "" || id < aliases[ids[0]]):
			aliases[ids[0]] = id // only Gmane's copy is held
		}
	}
	return aliases
}

func localPart(id string) string {
	return id[:max(strings.LastIndexByte(id, '@'), 0)]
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
