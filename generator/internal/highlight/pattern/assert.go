package pattern

import "unicode/utf8"

// anchor is a condition on a position.
type anchor uint8

const (
	textStart anchor = iota
	textEnd
	lineStart
	lineEnd
	lastLineEnd // the end of the text, or just before a newline that ends it
	wordEdge
	noWordEdge
)

func (a anchor) holds(text string, i int) bool {
	switch a {
	case textStart:
		return i == 0
	case textEnd:
		return i == len(text)
	case lineStart:
		return i == 0 || text[i-1] == '\n'
	case lineEnd:
		return i == len(text) || text[i] == '\n'
	case lastLineEnd:
		return i == len(text) || text[i:] == "\n"
	default:
		return isWordEdge(text, i) == (a == wordEdge)
	}
}

func isWordEdge(text string, i int) bool {
	if 0 < i && i < len(text) && text[i-1]|text[i] < utf8.RuneSelf {
		return wordRunes.ascii.has(text[i-1]) != wordRunes.ascii.has(text[i])
	}
	return (wordRunes.widthBefore(text, i) > 0) != (wordRunes.width(text, i) > 0)
}

func anchored(a anchor, next *continuation) *continuation {
	first, run := next.first, next.step()
	if a == lineEnd || a == lastLineEnd || a == textEnd {
		first = first.and(oneByte('\n').or(oneByte(endOfText)))
	}
	return oneBranch(first, next.second, func(m *Machine, i int) int {
		if !a.holds(m.Text, i) {
			return failed
		}
		return run(m, i)
	})
}

// look compiles a look-ahead or a look-behind.
func (c *compiler) look(n *node, next *continuation) *continuation {
	outer := c.backward
	c.backward = n.behind
	body := c.compile(n.subs[0], accept)
	c.backward = outer

	first, test, negated, run := next.first, body.step(), n.negated, next.step()
	if !negated {
		first = first.and(body.first)
	}
	look := func(m *Machine, i int) int {
		switch end := test(m, i); {
		case end == givenUp:
			return givenUp
		case (end == failed) != negated:
			return failed
		}
		return run(m, i)
	}
	if !n.contains(opGroup) {
		return oneBranch(first, next.second, look)
	}
	// The body has returned by the time that the rest fails, so cannot undo its own captures.
	return oneBranch(first, next.second, func(m *Machine, i int) int {
		before := m.groups
		end := look(m, i)
		if end == failed {
			m.groups = before
		}
		return end
	})
}
