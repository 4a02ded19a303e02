package pattern

import (
	"encoding/binary"
	"unicode/utf8"
)

// automaton tries all the patterns of a choice at once, with one look-up for each byte. That
// settles most tokens, at about twice the speed of backtracking. It leaves to backtracking
// what needs groups, look-around or backreferences, and any text that is not ASCII.
//
// It is made whole and up to a fixed size, not as text is met, so that the steps which a
// text takes do not depend on the texts before it.
type automaton struct {
	column [256]uint8 // by byte; those that no pattern tells apart share one
	start  [256]state // by the byte before
	first  state      // at the start of the text
	table  []transition
}

// state is the offset of a row in the table, or one of the constants.
type state uint16

const (
	finished  state = iota // the last verdict stands
	undecided              // no verdict holds
	firstRow
)

// The columns that do not belong to ASCII bytes.
const (
	nonASCIIColumn = iota
	endColumn
)

// maxTable bounds the time that making an automaton takes. States past it are undecided.
const maxTable = 1 << 15

type transition struct {
	verdict verdict // on the text before the byte, or 0
	next    state
}

// run returns the verdict on the text at an offset, or 0 if nothing matches, and the end of the match.
func (a *automaton) run(m *Machine, at int) (v verdict, end int) {
	text, table, s, i := m.Text, a.table, a.first, at
	if at > 0 {
		s = a.start[text[at-1]]
	}
	for ; s >= firstRow; i++ {
		column := endColumn
		if uint(i) < uint(len(text)) {
			column = int(a.column[text[i]])
		}
		t := table[int(s)+column]
		if s = t.next; t.verdict != 0 {
			v, end = t.verdict, i
		}
	}
	m.Steps -= i - at
	if s == undecided {
		return -1, at
	}
	return v, end
}

// Anchors tell only a few kinds of neighbour apart. Each has a stand-in; "" is the edge of the text.
var neighbours = [...]string{"", "\n", "a", " "}

func neighbour(b byte) int {
	switch {
	case b == '\n':
		return 1
	case wordRunes.ascii.has(b):
		return 2
	default:
		return 3
	}
}

// position is what a state stands for: the live threads, best first, and the neighbour before.
type position struct {
	threads []*thread
	before  int
}

// builder makes an automaton, breadth first.
type builder struct {
	automaton
	examples []byte // a byte for each column
	states   map[string]state
	queue    []position
	key      []byte
	search   int
}

func newAutomaton(patterns []*Pattern) *automaton {
	t := threadBuilder{sets: map[byteSet]*byteSet{}}
	var threads []*thread
	for i, p := range patterns {
		threads = append(threads, t.pattern(p, verdict(i+1)))
	}
	b := builder{automaton: automaton{table: make([]transition, firstRow)}, states: map[string]state{}}
	b.findColumns(t.sets)
	b.first = b.state(threads, 0)
	for c := range b.start {
		b.start[c] = undecided
		if c < utf8.RuneSelf {
			b.start[c] = b.state(threads, neighbour(byte(c)))
		}
	}
	for ; len(b.queue) > 0; b.queue = b.queue[1:] {
		b.addRow(b.queue[0])
	}
	return new(b.automaton)
}

// findColumns gives one column to the bytes that are in the same sets.
func (b *builder) findColumns(sets map[byteSet]*byteSet) {
	var memberships [utf8.RuneSelf][]byte
	n := uint32(0)
	for set := range sets {
		n++
		for c := range set.members {
			if c < utf8.RuneSelf {
				memberships[c] = binary.LittleEndian.AppendUint32(memberships[c], n)
			}
		}
	}
	b.examples = make([]byte, endColumn+1)
	columns := map[string]uint8{}
	for c, membership := range memberships {
		key := string(membership) + string(rune(neighbour(byte(c))))
		if columns[key] == 0 {
			columns[key] = uint8(len(b.examples))
			b.examples = append(b.examples, byte(c))
		}
		b.column[c] = columns[key]
	}
}

// state returns the state for a position, and queues it if it is new.
func (b *builder) state(threads []*thread, before int) state {
	if len(threads) == 0 {
		return finished
	}
	b.key = append(b.key[:0], byte(before))
	for _, th := range threads {
		b.key = binary.LittleEndian.AppendUint32(b.key, th.id)
	}
	if s, ok := b.states[string(b.key)]; ok {
		return s
	}
	offset := int(firstRow) + len(b.states)*len(b.examples)
	if offset >= maxTable {
		return undecided
	}
	b.states[string(b.key)] = state(offset)
	b.queue = append(b.queue, position{append([]*thread(nil), threads...), before})
	return state(offset)
}

func (b *builder) addRow(p position) {
	var outcomes [len(neighbours)]outcome
	for after := range outcomes {
		b.search++
		before := neighbours[p.before]
		outcomes[after] = outcome{text: before + neighbours[after], at: len(before), search: b.search}
		outcomes[after].follow(p.threads)
	}
	b.table = append(b.table, []transition{nonASCIIColumn: {next: undecided}, endColumn: {outcomes[0].verdict, finished}}...)
	var next []*thread
	for _, c := range b.examples[endColumn+1:] {
		o := &outcomes[neighbour(c)]
		next = next[:0]
		for _, th := range o.reading {
			if th.reads.has(c) {
				next = append(next, th.next[0])
			}
		}
		b.table = append(b.table, transition{o.verdict, b.state(next, neighbour(c))})
	}
}

// outcome is where threads get to without reading, between two neighbours.
type outcome struct {
	text       string
	at, search int
	reading    []*thread
	verdict    verdict // ends the search, since backtracking would not get to worse threads
}

func (o *outcome) follow(threads []*thread) {
	for _, th := range threads {
		if o.verdict != 0 || th.seen == o.search {
			continue
		}
		th.seen, o.verdict = o.search, th.verdict
		if th.reads != nil {
			o.reading = append(o.reading, th)
		} else if th.anchor == nil || th.anchor.holds(o.text, o.at) {
			o.follow(th.next)
		}
	}
}
