package series

import "slices"

// This file finds patches that were sent again alone, and whose place in the thread
// does not say so: "[PATCH v2] title" where the title is that of patch 3/5.

const (
	// maxReplacedAge is how long after its series a patch may be sent again alone.
	maxReplacedAge = 90 * day
	// maxWalked bounds how many versions of one chain are looked through.
	maxWalked = 64
)

// isLone reports whether a series is a single mail, and not the only one that this
// list got of several.
func (s *Series) isLone() bool {
	if s.Cover != nil || len(s.Patches) != 1 {
		return false
	}
	if parent := s.Head.Parent; parent != nil {
		return s.Total == 1 || parent.Published()
	}
	return s.Total == 1 || s.Patches[0].Index > 1
}

// partOf returns the one patch of old that p is a later copy of, or nil. It is nil
// too if p stands for all of old, as when a series is squashed.
func (p *profile) partOf(old *profile, cited bool) *Patch {
	if !p.isLone() || len(old.Patches) < 2 || old.Total > maxRerolled || p.Total > 1 && p.Total != old.Total ||
		isBackport(old, p) || p.Head.Date-old.Head.Date > maxReplacedAge || !cited && !sameAuthor(old.Head, p.Head) {
		return nil
	}
	own := p.Patches[0]
	part := old.counterpart(own)
	if part == nil || p.Total > 1 && own.Index != part.Index {
		return nil
	}
	if p.head.Condenses && !old.head.Condenses && !part.facts().Condenses { // or else it is an old changelog
		return nil
	}
	if p.Total > 1 || own.patchAbove == part {
		return part
	}
	takesTitle := old.Cover != nil && old.words == p.words
	takesLines := old.diff.Likeness(&p.diff) > part.facts().Fingerprint.Likeness(&p.diff)+squashMargin
	if takesTitle || takesLines {
		return nil
	}
	return part
}

// squashMargin is by how many points a patch must be more like a whole series
// than like one of its patches, to be taken for all of them.
const squashMargin = 10

// counterpart returns the patch of s that has p's title and touches its files, or
// failing that the only one that changes much the same lines.
func (s *Series) counterpart(p *Patch) *Patch {
	var titled, alike []*Patch
	diff := &p.facts().Fingerprint
	for _, q := range s.Patches {
		other := &q.facts().Fingerprint
		if other.Files&diff.Files == 0 {
			continue
		}
		if q.title == p.title {
			titled = append(titled, q)
		} else if other.Likeness(diff) >= 50 {
			alike = append(alike, q)
		}
	}
	if len(titled) == 0 {
		titled = alike
	}
	if len(titled) != 1 {
		return nil
	}
	return titled[0]
}

// insertReplacement makes a lone patch a reroll of the version that was the latest
// when it was sent. It does not if the series has gone on without that patch, for
// then the patch was split off.
func (x *profileIndex) insertReplacement(p *profile) {
	if p.replaces == nil {
		return
	}
	base, own := p.replaces.Series, p.Patches[0]
	for n := 0; base.Next != nil && x.bySeries[base.Next].order < p.order; n++ {
		if base = base.Next; n == maxWalked {
			return
		}
	}
	old, next := p.replaces, base.Next
	if !slices.Contains(base.Patches, old) {
		old = base.counterpart(own)
	}
	if old == nil || len(base.Patches) < 2 || base.Total > maxRerolled || !p.isNewerThan(old) ||
		p.Total > 1 && (p.Total != base.Total || own.Index != old.Index) ||
		next != nil && (next.IsReroll() || next.counterpart(own) == nil) {
		return
	}
	if p.Next != nil { // a reroll that answers it has been made already
		return
	}
	own.Index = old.Index
	if p.keepRest(base); next != nil {
		join(p.Series, next)
	}
	*p = *newProfile(p.Series, p.order)
}

// isNewerThan reports whether p claims to be a later version of a patch: by a
// higher number or, if that patch was itself sent again alone, by an equal one.
func (p *profile) isNewerThan(old *Patch) bool {
	return p.Version > old.Series.Version || p.Version == old.Series.Version && old.Series.IsReroll()
}
