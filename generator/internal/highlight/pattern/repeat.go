package pattern

import "unicode/utf8"

func (c *compiler) repeat(n *node, next *continuation) *continuation {
	body := n.subs[0]
	if set, ok := body.asSet(); ok && !c.backward && n.max == unbounded && n.min <= 1 {
		return scan(&set, n.min, n.lazy, next)
	}
	// Counted rounds are written out.
	rest := next
	if n.max == unbounded {
		rest = c.loop(body, n.lazy, next)
	} else {
		for range n.max - n.min {
			rest = optional(c.compile(body, rest), next, n.lazy)
		}
	}
	for range n.min {
		rest = c.compile(body, rest)
	}
	return rest
}

// optional chooses between one more round and going on.
func optional(round, next *continuation, lazy bool) *continuation {
	if lazy {
		return either(next, round)
	}
	return either(round, next)
}

// loop matches body any number of times. Each round is a level of recursion.
func (c *compiler) loop(body *node, lazy bool, next *continuation) *continuation {
	first, mayBeEmpty := body.starts()
	if c.backward {
		first = anyByte
	}
	var choose step
	again := oneBranch(first.or(next.first), anyByte, func(m *Machine, i int) int {
		if m.depth >= maxDepth {
			m.Steps = -1
			return givenUp
		}
		m.depth++
		end := choose(m, i)
		m.depth--
		return end
	})
	var round *continuation
	if mayBeEmpty {
		// A round that matched nothing is the last.
		mark, leave, repeat := c.newMark(), next.step(), again.step()
		round = marked(mark, c.compile(body, oneBranch(again.first, anyByte, func(m *Machine, i int) int {
			if m.marks[mark] == i {
				return leave(m, i)
			}
			return repeat(m, i)
		})))
	} else {
		round = c.compile(body, again)
	}
	entry := optional(round, next, lazy)
	choose = entry.step()
	return entry
}

// scanner matches a run of characters of one set, as `*` or `+` does, without recursion.
type scanner struct {
	ascii   [256]bool // the set again, in the form that is fastest to test
	set     *runeSet
	least   int // 0 or 1
	follows byteSet
	next    step
}

func scan(set *runeSet, least int, lazy bool, next *continuation) *continuation {
	s := &scanner{set: set, least: least, follows: next.first, next: next.step()}
	for b := range set.ascii.members {
		s.ascii[b] = true
	}
	first, second := set.bytes(), set.bytes().or(next.first)
	if least == 0 {
		first, second = second, second.or(next.second)
	}
	if lazy {
		return oneBranch(first, second, s.shortestFirst)
	}
	return oneBranch(first, second, s.longestFirst(set.ascii.and(next.first) != byteSet{}))
}

// longestFirst returns a step that takes the whole run and then gives it back bit by bit.
// If what follows cannot start with an ASCII member, a run of those need not be given back.
func (s *scanner) longestFirst(overlaps bool) step {
	return func(m *Machine, start int) int {
		text, i, giveBack := m.Text, start, overlaps
		for {
			for uint(i) < uint(len(text)) && s.ascii[text[i]] {
				i++
			}
			if i >= len(text) || text[i] < utf8.RuneSelf {
				break
			}
			size := s.set.width(text, i)
			if size == 0 {
				break
			}
			i, giveBack = i+size, true
		}
		if m.spend(i - start) {
			return givenUp
		}
		for shortest := start + s.least; i >= shortest; i-- {
			if b := m.byteAt(i); s.follows.has(b) && (utf8.RuneStart(b) || i == start) {
				if end := s.next(m, i); end != failed {
					return end
				}
			}
			if !giveBack {
				break
			}
		}
		return failed
	}
}

// shortestFirst takes one more character each time that what follows fails.
func (s *scanner) shortestFirst(m *Machine, start int) int {
	for i := start; !m.spend(1); {
		b := m.byteAt(i)
		if s.follows.has(b) && i >= start+s.least {
			if end := s.next(m, i); end != failed {
				return end
			}
		}
		if s.ascii[b] {
			i++
		} else if size := s.set.width(m.Text, i); size > 0 {
			i += size
		} else {
			return failed
		}
	}
	return givenUp
}
