package search

import (
	"encoding/binary"
	"math"
	"unicode/utf8"
)

// shardsPerPositions is how many shards share one file of positions.
const shardsPerPositions = 3

// shardSize is the size before compression at which a shard is closed. A word
// costs a reader one shard from each segment; for a given number of files that
// sum is least when shards grow with the square root of their segment.
func shardSize(docs int) int {
	return max(6<<10, int(280*math.Sqrt(float64(docs))))
}

// Files estimates how many files a segment has, given how many bytes they take.
func Files(docs, bytes int) int {
	const filesPerShardSize = 1.6 // with the positions, and since shards are measured before compression
	return int(filesPerShardSize*float64(bytes)/float64(shardSize(docs))) + docs/rowsPerFile + 3
}

// A shardWriter cuts a sorted dictionary into files.
type shardWriter struct {
	files  *fileSet
	size   int
	bounds []string // bounds[i] is above every word of shard i, and above none of the next

	last string // the word before
	// The open shard, in sections that compress best apart.
	words, sizes, gaps, counts []byte
	// Its positions: the first in each document, and the steps to the rest.
	firsts, steps []byte
	// The sections of the open file of positions.
	positions [][]byte
}

func (w *shardWriter) add(e entry) {
	shared := sharedPrefix(w.last, e.word)
	if e.word != w.last && len(w.words)+len(w.sizes)+len(w.gaps)+len(w.counts) >= w.size {
		w.closeShard(len(w.bounds)%shardsPerPositions == shardsPerPositions-1)
		end := shared + 1
		for end < len(e.word) && !utf8.RuneStart(e.word[end]) {
			end++
		}
		w.bounds = append(w.bounds, e.word[:end])
		shared = 0
	}
	w.last = e.word

	docs, previous := 0, -1
	for i := 0; i < len(e.docs); docs++ {
		doc, first := int(e.docs[i]), i
		w.gaps = appendNumber(w.gaps, doc-previous-1)
		previous = doc
		i++
		if e.positions == nil {
			continue
		}
		w.firsts = appendNumber(w.firsts, int(e.positions[first]))
		for ; i < len(e.docs) && int(e.docs[i]) == doc; i++ {
			w.steps = appendNumber(w.steps, int(e.positions[i]-e.positions[i-1]))
		}
		w.counts = appendNumber(w.counts, i-first)
	}
	w.words = append(append(w.words, e.word[shared:]...), byte(e.kind))
	w.sizes = appendNumber(appendNumber(w.sizes, shared), docs)
}

// closeShard writes the open shard, and its file of positions if that is full.
func (w *shardWriter) closeShard(positionsToo bool) {
	shard := len(w.bounds)
	w.files.add(termsFile, shard, w.words, w.sizes, w.gaps, w.counts)
	w.words, w.sizes, w.gaps, w.counts = w.words[:0], w.sizes[:0], w.gaps[:0], w.counts[:0]
	w.positions = append(w.positions, w.firsts, w.steps)
	w.firsts, w.steps = nil, nil
	if positionsToo {
		w.files.add(positionsFile, shard/shardsPerPositions, w.positions...)
		w.positions = nil
	}
}

func appendNumber(dst []byte, n int) []byte {
	return binary.AppendUvarint(dst, uint64(n))
}

func sharedPrefix(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}
