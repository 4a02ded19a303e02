package search

import (
	"cmp"
	"slices"
	"strings"
)

// An inverter collects a segment's words, and then lists them by word.
//
// It keeps the text as one number a word and sorts those once at the end. That
// takes one map look-up a word and no allocation but for new terms.
type inverter struct {
	splitter splitter
	ids      [fieldLabel + 1]map[string]uint32
	terms    []term   // by ID; ID 0 is the gap
	stream   []uint32 // the IDs of every document's words
	ends     []int    // where each document ends in stream
}

// A term is a word in a field.
type term struct {
	word  string
	field field
	count uint32
}

// newInverter makes room for that many documents of a busy patch list.
func newInverter(docs int) *inverter {
	v := &inverter{terms: make([]term, 1, 24*docs), stream: make([]uint32, 0, 400*docs)}
	for f := range v.ids {
		v.ids[f] = map[string]uint32{}
	}
	return v
}

func (v *inverter) add(d Doc) {
	readFields(d, v)
	labels(d, func(label string) { v.word(fieldLabel, []byte(label)) })
	v.ends = append(v.ends, len(v.stream))
}

func (v *inverter) text(f field, text string) {
	v.splitter.split(text, f.syntax(), func(word []byte) { v.word(f, word) })
}

func (v *inverter) gap() {
	if n := len(v.stream); n > 0 && v.stream[n-1] != 0 {
		v.stream = append(v.stream, 0)
	}
}

func (v *inverter) word(f field, word []byte) {
	id, ok := v.ids[f][string(word)]
	if !ok {
		id = uint32(len(v.terms))
		v.terms = append(v.terms, term{word: string(word), field: f})
		v.ids[f][v.terms[id].word] = id
	}
	v.terms[id].count++
	v.stream = append(v.stream, id)
}

// An entry is one line of the dictionary: a word, where it stands, and the
// documents that have it there.
type entry struct {
	word      string
	kind      entryKind
	docs      []uint16 // ascending; with positions, once for each occurrence
	positions []uint32 // in words from the start of the document; nil unless kind.hasPositions
}

// An entryKind is a field, doubled, plus one for the tail of a longer word.
type entryKind uint8

func (k entryKind) hasPositions() bool { return k&1 == 0 && field(k>>1) != fieldLabel }

// A key is a term, or one of its tails, under the word that it sorts by.
type key struct {
	head uint64 // the word's first bytes, which settle most comparisons
	word string
	id   uint32
	kind entryKind
}

// entries calls yield with the dictionary in order. It uses the inverter up.
func (v *inverter) entries(yield func(entry)) {
	clear(v.ids[:])
	starts, docs, positions := v.occurrences()
	var merged []uint16
	for keys := v.sortedKeys(); len(keys) > 0; {
		k, n := keys[0], 1
		for n < len(keys) && keys[n].kind == k.kind && keys[n].word == k.word {
			n++
		}
		e := entry{word: k.word, kind: k.kind}
		if k.kind.hasPositions() {
			e.docs, e.positions = docs[starts[k.id]:starts[k.id+1]], positions[starts[k.id]:starts[k.id+1]]
		} else {
			merged = merged[:0]
			for _, k := range keys[:n] {
				for _, doc := range docs[starts[k.id]:starts[k.id+1]] {
					if len(merged) == 0 || merged[len(merged)-1] != doc {
						merged = append(merged, doc)
					}
				}
			}
			slices.Sort(merged)
			e.docs = slices.Compact(merged)
		}
		yield(e)
		keys = keys[n:]
	}
}

// occurrences sorts the stream by term: those of term id are at
// [starts[id], starts[id+1]) in docs and positions.
func (v *inverter) occurrences() (starts []uint32, docs []uint16, positions []uint32) {
	// While it fills, starts[id+1] is the next free place for id.
	starts = make([]uint32, len(v.terms)+1)
	total := uint32(0)
	for id, t := range v.terms {
		starts[id+1] = total
		total += t.count
	}
	docs, positions = make([]uint16, total), make([]uint32, total)
	start := 0
	for doc, end := range v.ends {
		for position, id := range v.stream[start:end] {
			if id != 0 {
				at := starts[id+1]
				starts[id+1]++
				docs[at], positions[at] = uint16(doc), uint32(position)
			}
		}
		start = end
	}
	v.stream = nil
	return starts, docs, positions
}

func (v *inverter) sortedKeys() []key {
	keys := make([]key, 0, 3*len(v.terms))
	add := func(word string, id int, k entryKind) {
		var head uint64
		for i := range min(8, len(word)) {
			head |= uint64(word[i]) << (56 - 8*i)
		}
		keys = append(keys, key{head: head, word: word, id: uint32(id), kind: k})
	}
	for id := 1; id < len(v.terms); id++ {
		t := v.terms[id]
		add(t.word, id, entryKind(t.field<<1))
		if t.field != fieldLabel {
			t.field.syntax().tails(t.word, func(tail string) { add(tail, id, entryKind(t.field<<1|1)) })
		}
	}
	slices.SortFunc(keys, func(a, b key) int {
		if a.head != b.head {
			return cmp.Compare(a.head, b.head)
		}
		return cmp.Or(strings.Compare(a.word, b.word), cmp.Compare(a.kind, b.kind))
	})
	return keys
}
