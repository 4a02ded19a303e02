package pattern

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// compiler turns a tree into steps. It works from the end, since each step calls the next.
type compiler struct {
	marks    int  // how many of Machine.marks are taken
	backward bool // inside a look-behind, which matches from right to left
}

// compile returns the continuation that matches n and then next.
func (c *compiler) compile(n *node, next *continuation) *continuation {
	switch n.op {
	case opLiteral:
		if c.backward {
			return literalBefore(n.text, next.step())
		}
		return literal(n.text, next)
	case opSet:
		if c.backward {
			return memberBefore(&n.set, next.step())
		}
		return member(&n.set, next)
	case opSequence:
		order := slices.Backward(n.subs)
		if c.backward {
			order = slices.All(n.subs)
		}
		for _, sub := range order {
			next = c.compile(sub, next)
		}
		return next
	case opEither:
		continuations := make([]*continuation, len(n.subs))
		for i, sub := range n.subs {
			continuations[i] = c.compile(sub, next)
		}
		return either(continuations...)
	case opRepeat:
		return c.repeat(n, next)
	case opGroup:
		return c.group(n, next)
	case opBackref:
		return c.backref(n, next.step())
	case opLook:
		return c.look(n, next)
	default:
		return anchored(n.anchor, next)
	}
}

func literal(text string, next *continuation) *continuation {
	run, b := next.step(), text[0]
	if len(text) == 1 {
		return oneBranch(oneByte(b), next.first, func(m *Machine, i int) int {
			if m.byteAt(i) != b {
				return failed
			}
			return run(m, i+1)
		})
	}
	last := len(text) - 1
	return oneBranch(oneByte(b), oneByte(text[1]), func(m *Machine, i int) int {
		if m.byteAt(i+last) != text[last] || m.Text[i:i+last] != text[:last] {
			return failed
		}
		return run(m, i+len(text))
	})
}

func member(set *runeSet, next *continuation) *continuation {
	run := next.step()
	return oneBranch(set.bytes(), next.first.or(set.bytes().and(nonASCII)), func(m *Machine, i int) int {
		if set.ascii.has(m.byteAt(i)) {
			return run(m, i+1)
		}
		if size := set.width(m.Text, i); size > 0 {
			return run(m, i+size)
		}
		return failed
	})
}

func literalBefore(text string, run step) *continuation {
	return oneBranch(anyByte, anyByte, func(m *Machine, i int) int {
		if !strings.HasSuffix(m.Text[:i], text) {
			return failed
		}
		return run(m, i-len(text))
	})
}

func memberBefore(set *runeSet, run step) *continuation {
	return oneBranch(anyByte, anyByte, func(m *Machine, i int) int {
		if size := set.widthBefore(m.Text, i); size > 0 {
			return run(m, i-size)
		}
		return failed
	})
}

// marked returns a continuation that notes its position in a mark and goes on with next.
func marked(mark int, next *continuation) *continuation {
	run := next.step()
	return oneBranch(next.first, next.second, func(m *Machine, i int) int {
		old := m.marks[mark]
		m.marks[mark] = i
		end := run(m, i)
		m.marks[mark] = old
		return end
	})
}

func (c *compiler) newMark() int {
	c.marks++
	return c.marks - 1
}

func (c *compiler) group(n *node, next *continuation) *continuation {
	mark, number, run := c.newMark(), n.group, next.step()
	closing := oneBranch(next.first, next.second, func(m *Machine, i int) int {
		old, from := m.groups[number], m.marks[mark]
		m.groups[number] = Group{min(from, i), max(from, i), true}
		end := run(m, i)
		if end == failed {
			m.groups[number] = old
		}
		return end
	})
	return marked(mark, c.compile(n.subs[0], closing))
}

func (c *compiler) backref(n *node, run step) *continuation {
	number, fold, backward := n.group, n.fold, c.backward
	return oneBranch(anyByte, anyByte, func(m *Machine, i int) int {
		g := m.groups[number]
		want := m.Text[g.Start:g.End]
		to := i + len(want)
		if backward {
			to = i - len(want)
		}
		if !g.matched || to < 0 || to > len(m.Text) || !utf8.RuneStart(m.byteAt(to)) {
			return failed
		}
		if m.spend(1 + len(want)) {
			return givenUp
		}
		if got := m.Text[min(i, to):max(i, to)]; got != want && (!fold || !strings.EqualFold(got, want)) {
			return failed
		}
		return run(m, to)
	})
}
