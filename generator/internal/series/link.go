package series

import (
	"cmp"
	"slices"

	"github.com/threadpress/threadpress/generator/internal/archive"
)

// How many earlier series are looked at: the latest by the same author, and the
// latest under each of the first few titles and links.
const (
	maxByAuthor = 40
	maxByKey    = 6
	maxKeys     = 24
)

// maxMatches is how many matches of each confidence a series keeps, in case the
// first goes to a surer claim.
const maxMatches = 3

// A match is an earlier series that may be the version before a later one.
type match struct {
	old, new   *profile
	confidence confidence
	rank       int // 0 for the latest old of this confidence that new matches
}

// link sets Previous and Next. Where two series claim one predecessor, as when
// a series is split, the surer claim wins.
func (set *Set) link(a *archive.Archive) {
	index := profileIndex{
		bySeries: make(map[*Series]*profile, len(set.All)),
		byAuthor: map[uint64][]*profile{},
		byKey:    make(map[uint64][]*profile, len(set.byMessage)),
	}
	var matches []match
	var candidates []*profile
	for order, s := range set.All {
		p := newProfile(s, order)
		if s.Previous == nil {
			cited := set.cited(a, s)
			candidates = index.candidates(candidates[:0], p, cited)
			var ranks [confidenceLevels]int
			for _, old := range candidates {
				if g := linkConfidence(old, p, slices.Contains(cited, old.Series)); g != unrelated && ranks[g] < maxMatches {
					matches = append(matches, match{old, p, g, ranks[g]})
					ranks[g]++
				}
			}
		}
		index.add(p)
	}
	slices.SortStableFunc(matches, func(x, y match) int {
		return cmp.Or(cmp.Compare(y.confidence, x.confidence), cmp.Compare(x.rank, y.rank))
	})
	for _, m := range matches {
		if m.old.Next == nil && m.new.Previous == nil {
			m.old.Next, m.new.Previous = m.new.Series, m.old.Series
		}
	}
}

// cited returns the series that s was sent in reply to, or that its head links to.
func (set *Set) cited(a *archive.Archive, s *Series) []*Series {
	var cited []*Series
	if above := set.Of(s.Head).patchAbove; above != nil && above.Series != nil {
		cited = append(cited, above.Series)
	}
	for _, mention := range s.Head.Copies[0].Mentions {
		if m := a.Mentioned(mention); m != nil && len(cited) < maxKeys {
			if p := set.Of(m); p != nil {
				cited = append(cited, p.Series)
			} else if p := set.Of(m.Thread.First); p != nil { // a link into the discussion
				cited = append(cited, p.Series)
			}
		}
	}
	return cited
}

// A profileIndex holds the series seen so far, each list oldest first.
type profileIndex struct {
	bySeries map[*Series]*profile
	byAuthor map[uint64][]*profile
	byKey    map[uint64][]*profile
}

func (x *profileIndex) add(p *profile) {
	x.bySeries[p.Series] = p
	x.byAuthor[p.author()] = append(x.byAuthor[p.author()], p)
	for _, key := range p.keys() {
		x.byKey[key] = append(x.byKey[key], p)
	}
}

// candidates appends the series worth comparing with p, latest first.
func (x *profileIndex) candidates(found []*profile, p *profile, cited []*Series) []*profile {
	found = append(found, lastOf(x.byAuthor[p.author()], maxByAuthor)...)
	for _, key := range p.keys() {
		found = append(found, lastOf(x.byKey[key], maxByKey)...)
	}
	for _, s := range cited {
		if old := x.bySeries[s]; old != nil {
			found = append(found, old)
		}
	}
	slices.SortFunc(found, func(a, b *profile) int { return b.order - a.order })
	return slices.Compact(found)
}

func lastOf(list []*profile, n int) []*profile { return list[max(0, len(list)-n):] }
