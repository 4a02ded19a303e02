package pattern

// step matches the rest of a pattern at i. It returns where the match ends, failed or givenUp.
type step func(m *Machine, i int) int

const (
	failed  = -1 // the caller should try its next option
	givenUp = -2 // the budget is spent: passed up like a match, so that nothing more is tried
)

// branch is one way to match the rest of a pattern. It may be run on any text, but is sure to
// fail unless the next two bytes are in first and second.
type branch struct {
	first, second byteSet
	run           step
	pattern       int32 // its index in a Choice
}

// continuation is the rest of a pattern: the branches that may match it, best first.
type continuation struct {
	branches      []branch
	first, second byteSet // of all the branches
	joined        step
}

// accept is the end of a pattern.
var accept = oneBranch(anyByte, anyByte, func(_ *Machine, i int) int { return i })

func oneBranch(first, second byteSet, run step) *continuation {
	return &continuation{[]branch{{first: first, second: second, run: run}}, first, second, run}
}

// either returns the branches of all the continuations, in order.
func either(continuations ...*continuation) *continuation {
	all := &continuation{}
	for _, t := range continuations {
		all.branches = append(all.branches, t.branches...)
		all.first, all.second = all.first.or(t.first), all.second.or(t.second)
	}
	return all
}

// step returns a step that tries each branch in turn.
func (t *continuation) step() step {
	const fewBranches = 6 // for which an index is not worth its memory
	switch {
	case t.joined != nil:
	case len(t.branches) <= fewBranches:
		branches := t.branches
		t.joined = func(m *Machine, i int) int {
			if m.spend(1) {
				return givenUp
			}
			b := m.byteAt(i)
			for k := range branches {
				if w := &branches[k]; w.first.has(b) {
					if end := w.run(m, i); end != failed {
						return end
					}
				}
			}
			return failed
		}
	default:
		x := newIndex(t.branches)
		t.joined = func(m *Machine, i int) int {
			_, end := x.match(m, i, 0)
			return end
		}
	}
	return t.joined
}

// index lists branches by their first byte.
type index [256][]*branch

func newIndex(branches []branch) *index {
	x := new(index)
	for k := range branches {
		for b := range branches[k].first.members {
			x[b] = append(x[b], &branches[k])
		}
	}
	return x
}

// match returns the first branch that does not fail at i, and its result. It skips the branches
// of patterns before from.
func (x *index) match(m *Machine, i int, from int32) (*branch, int) {
	second := m.byteAt(i + 1)
	for _, w := range x[m.byteAt(i)] {
		if w.pattern < from || !w.second.has(second) {
			continue
		}
		if m.spend(1) {
			return w, givenUp
		}
		if end := w.run(m, i); end != failed {
			return w, end
		}
	}
	return nil, failed
}
