package archive

import "slices"

// Repairs are what an owner has said of the messages, against their headers.
type Repairs struct {
	Moves []Move
	// Alias returns what the site must call an ID, or "" if the ID may be shown. It may be nil.
	Alias func(id string) string
}

// A Move gives a message another parent, or none. Both IDs are in the archive.
type Move struct{ ID, Parent string }

// PublicID is the message's ID as the site may spell it.
func (m *Message) PublicID() string {
	if m.Alias != "" {
		return m.Alias
	}
	return m.ID
}

// nameAliases gives the messages their aliases. Replies and links may use those too.
func (r Repairs) nameAliases(held []holding) {
	for i, h := range held {
		if h.Alias = r.aliasOf(h.ID); h.Alias != "" {
			held[i].formerIDs = append(h.formerIDs, h.Alias)
		}
	}
}

func (r Repairs) aliasOf(id string) string {
	if r.Alias == nil {
		return ""
	}
	return r.Alias(id)
}

// move makes the moves once headers and guesses have made the trees, and notes in
// a.Loops each that would put a message below itself. Their order matters only then.
func (a *Archive) move(moves []Move) {
	moves = slices.Clone(moves)
	for {
		before := make([]*Message, len(moves))
		for i, move := range moves {
			before[i] = a.byID[move.ID].Parent
			a.byID[move.ID].Parent = nil
		}
		loop := slices.IndexFunc(moves, func(move Move) bool {
			m, parent := a.byID[move.ID], a.byID[move.Parent]
			for above := parent; above != nil; above = above.Parent {
				if above == m {
					return true
				}
			}
			m.Parent = parent
			return false
		})
		if loop < 0 {
			for i, move := range moves {
				a.byID[move.ID].leave(before[i])
			}
			for _, m := range before {
				m.prune()
			}
			return
		}
		// The message keeps its old parent, which may make a loop of another move.
		for i, move := range moves {
			a.byID[move.ID].Parent = before[i]
		}
		a.Loops, moves = append(a.Loops, moves[loop]), slices.Delete(moves, loop, loop+1)
	}
}

// leave takes m from the children of its old parent to those of the one that it has now.
func (m *Message) leave(old *Message) {
	if old != nil {
		old.Children = slices.DeleteFunc(old.Children, func(child *Message) bool { return child == m })
	}
	if m.Moved, m.ParentGuessed = true, false; m.Parent != nil {
		m.Parent.Children = append(m.Parent.Children, m)
	}
}

// prune takes away the absent messages, from m upwards, that no longer lead to any other.
func (m *Message) prune() {
	for m != nil && !m.held() && len(m.Children) == 0 {
		above := m.Parent
		m.Parent = nil
		m.leave(above)
		m = above
	}
}
