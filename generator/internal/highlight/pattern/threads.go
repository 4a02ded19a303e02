package pattern

import "unicode/utf8"

// thread is a state of the nondeterministic automaton from which an automaton is made.
// It reads a byte, or gives a verdict, or goes on without reading.
type thread struct {
	reads   *byteSet
	verdict verdict
	anchor  *anchor   // must hold for it to go on
	next    []*thread // best first
	id      uint32
	seen    int // in which search it was last met
}

// verdict names a pattern, counting from 1, before which none matches. If it is positive, that
// pattern does. If it is negative, only backtracking can tell, or can find the groups.
type verdict int16

// threadBuilder makes the threads of patterns.
type threadBuilder struct {
	count  uint32
	sets   map[byteSet]*byteSet // every set that is read
	unsure *thread              // hands the current pattern over to backtracking
}

func (t *threadBuilder) add(th thread) *thread {
	t.count++
	th.id = t.count
	return &th
}

// pattern returns the first thread of p, which is the nth pattern.
func (t *threadBuilder) pattern(p *Pattern, n verdict) *thread {
	t.unsure = t.add(thread{verdict: -n})
	if p.Groups > 0 {
		return t.node(p.tree, t.unsure)
	}
	return t.node(p.tree, t.add(thread{verdict: n}))
}

func (t *threadBuilder) reading(set byteSet, next *thread) *thread {
	if t.sets[set] == nil {
		t.sets[set] = new(set)
	}
	return t.add(thread{reads: t.sets[set], next: []*thread{next}})
}

// node returns a thread that matches n and then next, as far as the text is ASCII.
func (t *threadBuilder) node(n *node, next *thread) *thread {
	switch n.op {
	case opLiteral:
		for i := len(n.text) - 1; i >= 0; i-- {
			next = t.reading(oneByte(min(n.text[i], utf8.RuneSelf)), next)
		}
		return next
	case opSet:
		return t.reading(n.set.ascii, next)
	case opSequence, opGroup:
		for i := len(n.subs) - 1; i >= 0; i-- {
			next = t.node(n.subs[i], next)
		}
		return next
	case opEither:
		fork := t.add(thread{})
		for _, sub := range n.subs {
			fork.next = append(fork.next, t.node(sub, next))
		}
		return fork
	case opRepeat:
		return t.repeat(n, next)
	case opAnchor:
		if n.anchor != lastLineEnd {
			return t.add(thread{anchor: &n.anchor, next: []*thread{next}})
		}
	case opLook:
		if !n.behind && !n.negated {
			return t.node(n.subs[0], t.unsure)
		}
	}
	return t.unsure
}

func (t *threadBuilder) repeat(n *node, next *thread) *thread {
	body, rest := n.subs[0], next
	options := func(round *thread) []*thread {
		if n.lazy {
			return []*thread{next, round}
		}
		return []*thread{round, next}
	}
	if n.max != unbounded {
		for range n.max - n.min {
			rest = t.add(thread{next: options(t.node(body, rest))})
		}
	} else if _, mayBeEmpty := body.starts(); mayBeEmpty {
		rest = t.unsure
	} else {
		rest = t.add(thread{})
		rest.next = options(t.node(body, rest))
	}
	for range n.min {
		rest = t.node(body, rest)
	}
	return rest
}
