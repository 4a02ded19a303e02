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
// a series is split, the surer claim wins. Whole versions are linked first, so
// that a patch which was sent again alone never takes the place of one.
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
		if host := index.hostOf(p); host != nil {
			s.Next, index.bySeries[s] = host, p
			if s.Version == host.Version {
				s.Repeat = RepeatByClock
			}
			continue
		}
		if s.Previous == nil {
			cited := set.cited(a, s)
			candidates = index.candidates(candidates[:0], p, cited)
			matches = p.appendMatches(matches, candidates, cited)
		}
		index.add(p)
	}
	slices.SortStableFunc(matches, func(x, y match) int {
		return cmp.Or(cmp.Compare(y.confidence, x.confidence), cmp.Compare(x.handedOver(), y.handedOver()), cmp.Compare(x.rank, y.rank))
	})
	for _, m := range matches {
		if m.old.replaces == nil && m.new.replaces == nil {
			m.linkIfFree()
		}
	}
	for _, s := range set.All {
		index.insertReplacement(index.bySeries[s])
	}
	for _, m := range matches {
		m.linkIfFree()
	}
	for _, m := range matches {
		index.mend(m)
	}
}

// hostOf returns the series whose patches p only repeats, or nil. Files that an
// earlier git format-patch left in a folder are sent with it, under its cover letter.
func (x *profileIndex) hostOf(p *profile) *Series {
	if p.Cover != nil || p.Previous != nil || p.Next != nil {
		return nil
	}
	above := p.Patches[0].patchAbove
	if above == nil || above.Index != 0 || p.Head.Parent != above.Message || x.bySeries[above.Series] == nil {
		return nil
	}
	host := x.bySeries[above.Series]
	e := evidenceOf(host, p, true)
	if !e.author || e.age > maxStaleDelay || p.Version > host.Version || len(host.Patches) < host.Total ||
		2*p.sharedTitles(host) <= len(p.titles) && e.lines < 50 {
		return nil
	}
	return host.Series
}

// maxStaleDelay is how many seconds after a cover letter git may still be sending.
const maxStaleDelay = 60

func (s *Series) isStale() bool { return s.Next != nil && s.Next.Previous != s }

// findLatest lets each series know the end of its chain.
func (set *Set) findLatest() {
	for _, last := range set.All {
		for s := last.Previous; last.Next == nil && s != nil; s = s.Previous {
			s.latest = last
		}
	}
	for _, s := range set.All {
		if s.isStale() {
			s.latest = s.Next.Latest()
		}
	}
}

// appendMatches compares p with earlier series, which come latest first. If the
// first that it has to do with holds a patch that p replaces, it notes that.
func (p *profile) appendMatches(matches []match, candidates []*profile, cited []*Series) []match {
	var ranks [confidenceLevels]int
	first := true
	for _, old := range candidates {
		isCited := slices.Contains(cited, old.Series)
		if part := p.partOf(old, isCited); part != nil {
			if first {
				p.replaces, first = part, false
			}
		} else if level := linkConfidence(old, p, isCited); level != unrelated && ranks[level] < maxMatches {
			if first && old.replaces != nil && p.isLone() {
				p.replaces = old.Patches[0]
			}
			matches, first = append(matches, match{old, p, level, ranks[level]}), false
			ranks[level]++
		}
	}
	return matches
}

// handedOver is 1 if the two have different authors. Several people may send the
// same fix, and then each one's v2 follows their own v1.
func (m match) handedOver() int {
	if m.old.version == 1 && !sameAuthor(m.old.Head, m.new.Head) {
		return 1
	}
	return 0
}

func (m match) linkIfFree() {
	if m.old.Next == nil && m.new.Previous == nil {
		join(m.old.Series, m.new.Series)
	}
}

func join(earlier, later *Series) { earlier.Next, later.Previous = later, earlier }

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
		if old := x.bySeries[s]; old != nil && !old.isStale() {
			found = append(found, old)
		}
	}
	slices.SortFunc(found, func(a, b *profile) int { return b.order - a.order })
	return slices.Compact(found)
}

func lastOf(list []*profile, n int) []*profile { return list[max(0, len(list)-n):] }
