package pattern

import "sync"

// Choice is a list of patterns, of which the first that matches wins. Goroutines may share it.
type Choice struct {
	patterns []*Pattern

	prepared  sync.Once // on first use, since most states of a lexer are never entered
	automaton *automaton
	index     *index
}

// NewChoice returns the choice among patterns.
func NewChoice(patterns []*Pattern) *Choice { return &Choice{patterns: patterns} }

func (c *Choice) prepare() {
	var branches []branch
	for k, p := range c.patterns {
		for _, w := range p.branches {
			w.pattern = int32(k)
			branches = append(branches, w)
		}
	}
	c.automaton, c.index = newAutomaton(c.patterns), newIndex(branches)
}

// Match returns the index of the first pattern that matches m.Text at the offset given, and
// where its match ends. The index is -1 if none matches or if the match was given up.
func (c *Choice) Match(m *Machine, at int) (which, end int) {
	c.prepared.Do(c.prepare)
	v, end := c.automaton.run(m, at)
	if v < 0 {
		return c.backtrack(m, at, int32(-v-1))
	}
	return int(v - 1), end
}

// backtrack is Match among the patterns that start with the one at index from.
func (c *Choice) backtrack(m *Machine, at int, from int32) (which, end int) {
	clear(m.Groups())
	m.captured = 0
	w, end := c.index.match(m, at, from)
	if end < 0 {
		if end == givenUp {
			m.captured = maxGroups // any of them may need clearing
		}
		return -1, at
	}
	m.captured = c.patterns[w.pattern].Groups
	return int(w.pattern), end
}
