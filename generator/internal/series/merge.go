package series

import (
	"math"
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/archive"
)

// A mergeKey is what the pieces of one series have in common. Each way of merging
// fills in the fields that it goes by.
type mergeKey struct {
	version, total int
	parent         *archive.Message
	thread         *archive.Thread
	author         uint64
	release        string
}

// mergeSiblings joins patches sent together under a cover letter that is
// absent. They may have different authors.
func mergeSiblings(pieces []*partialSeries) {
	mergeInOrder(pieces, maxSendingPause, func(d *partialSeries) (mergeKey, bool) {
		return mergeKey{parent: d.first().Parent}, d.first().Parent != nil
	})
}

// mergeInThreads joins one author's pieces within a thread, however late.
func mergeInThreads(pieces []*partialSeries) {
	mergeInOrder(pieces, math.MaxInt64, func(d *partialSeries) (mergeKey, bool) {
		return mergeKey{thread: d.first().Thread, author: d.first().Copies[0].Author}, true
	})
}

// mergeInOrder merges each piece into the last with its key, unless that has one
// of its numbers already: then it is the start of a resend.
func mergeInOrder(pieces []*partialSeries, maxPause int64, keyOf func(*partialSeries) (mergeKey, bool)) {
	for _, alike := range groupByKey(pieces, keyOf) {
		open := alike[0]
		for _, d := range alike[1:] {
			clashes := slices.ContainsFunc(d.members, func(p *Patch) bool { return open.has(p.Index) })
			if clashes || d.first().Date-open.latest > maxPause {
				open = d
			} else {
				open.absorb(d)
			}
		}
	}
}

// mergeUnthreaded joins pieces that one author sent in one go with no
// threading. If any number comes twice, it cannot tell which belongs where, and
// leaves them all apart.
func mergeUnthreaded(pieces []*partialSeries) {
	keyOf := func(d *partialSeries) (mergeKey, bool) {
		k := mergeKey{author: d.first().Copies[0].Author}
		if tree := d.members[0].tag().Tree; strings.ContainsAny(tree, "0123456789") {
			k.release = tree
		}
		return k, true
	}
	for _, alike := range groupByKey(pieces, keyOf) {
		for len(alike) > 0 {
			n := 1
			for n < len(alike) && alike[n].first().Date-alike[n-1].latest <= maxSendingPause {
				n++
			}
			if n > 1 && fitTogether(alike[:n]) {
				for _, d := range alike[1:n] {
					alike[0].absorb(d)
				}
			}
			alike = alike[n:]
		}
	}
}

// maxBatchPause is the longest pause, in seconds, before the rest of a series.
const maxBatchPause = day

// mergeBatches joins the rest of a series to a first batch that broke off, as when
// a server limits how much mail it takes. The rest starts a thread of its own, and
// must go on at the very next number or bring all that is missing.
func mergeBatches(pieces []*partialSeries) {
	type batchKey struct {
		author uint64
		total  int
	}
	latest := map[batchKey]*partialSeries{}
	for _, d := range pieces {
		if d.members == nil {
			continue
		}
		key := batchKey{d.first().Copies[0].Author, d.total}
		if open := latest[key]; open != nil && open.goesOnWith(d) {
			open.absorb(d)
		} else if open != nil && d.first().Date-open.latest <= maxSendingPause && !d.has(0) && !open.has(0) {
			latest[key] = nil // two were sent together, and the rest could be of either
		} else {
			latest[key] = d
		}
	}
}

func (d *partialSeries) goesOnWith(rest *partialSeries) bool {
	tag := rest.members[0].tag()
	if rest.first().Parent != nil || rest.first().Date-d.latest > maxBatchPause || rest.has(0) ||
		rest.versioned && rest.version != d.version || tag.Tree != "" && tag.Tree != d.members[0].tag().Tree ||
		slices.ContainsFunc(rest.members, func(p *Patch) bool { return d.has(p.Index) }) {
		return false
	}
	patches := len(d.members)
	if d.has(0) {
		patches--
	}
	next := slices.MinFunc(rest.members, byIndex).Index
	return patches+len(rest.members) == d.total || rest.version == d.version && next == patches+1 && d.has(patches)
}

// fitTogether also requires that at most one piece answers another mail. Two
// that do are parts of different series, each under its own cover letter.
func fitTogether(pieces []*partialSeries) bool {
	taken, replies := map[int]bool{}, 0
	for _, d := range pieces {
		if d.first().Parent != nil {
			replies++
		}
		for _, p := range d.members {
			if taken[p.Index] {
				return false
			}
			taken[p.Index] = true
		}
	}
	return replies <= 1
}

// groupByKey keeps the order of the pieces under each key. No piece has two
// keys, so the order in which the map is read does not matter.
func groupByKey(pieces []*partialSeries, keyOf func(*partialSeries) (mergeKey, bool)) map[mergeKey][]*partialSeries {
	groups := map[mergeKey][]*partialSeries{}
	for _, d := range pieces {
		if d.members == nil {
			continue
		}
		if k, ok := keyOf(d); ok {
			k.version, k.total = d.version, d.total
			groups[k] = append(groups[k], d)
		}
	}
	return groups
}

func (d *partialSeries) absorb(other *partialSeries) {
	for _, p := range other.members {
		d.add(p)
	}
	*other = partialSeries{}
}
