package series

import (
	"slices"
)

// maxRerolled is the longest series whose patches a reroll takes over. Each
// reroll has a list of its own, so that is what bounds their cost.
const maxRerolled = 100

// completeRerolls finds patches that were sent again without the rest of their
// series, as "[PATCH v2 3/5]" in reply to 3/5. Like b4, it makes them a whole
// new version by keeping the other patches.
func (set *Set) completeRerolls() {
	original := map[*Series]*Series{} // of each reroll
	latest := map[*Series]*Series{}   // reroll of each original
	done := map[*Series]bool{}
	for _, s := range set.All {
		done[s] = true
		first := s.rerollOf()
		if first == nil || !done[first] {
			continue
		}
		if original[first] != nil {
			first = original[first]
		}
		base := first
		if latest[first] != nil {
			base = latest[first]
		}
		s.keepRest(base)
		original[s], latest[first] = first, s
	}
}

// keepRest makes s the version after base, with those of base's patches that it
// does not replace.
func (s *Series) keepRest(base *Series) {
	own := s.Patches
	s.Patches = slices.Clone(own)
	for _, p := range base.Patches {
		if _, replaced := slices.BinarySearchFunc(own, p, byIndex); !replaced {
			s.Patches = append(s.Patches, p)
		}
	}
	slices.SortFunc(s.Patches, byIndex)
	s.Title, s.Namesake = base.Title, base.Namesake
	s.Total, s.Version = base.Total, max(s.Version, base.Version)
	join(base, s)
}

// IsReroll reports whether s keeps patches that were sent with an earlier version.
func (s *Series) IsReroll() bool {
	return slices.ContainsFunc(s.Patches, func(p *Patch) bool { return p.Series != s })
}

// Has reports whether p is one of the series' patches, sent with it or kept.
func (s *Series) Has(p *Patch) bool {
	at, found := slices.BinarySearchFunc(s.Patches, p, byIndex)
	return found && s.Patches[at] == p
}

// rerollOf returns the series of which s replaces some patches, or nil. Each
// must answer the patch of its own number, or have that patch's title.
func (s *Series) rerollOf() *Series {
	if s.Cover != nil || len(s.Patches) >= s.Total || s.Total > maxRerolled || s.Patches[0].patchAbove == nil {
		return nil
	}
	old := s.Patches[0].patchAbove.Series
	if old == nil || old == s || old.Total != s.Total || old.Version >= s.Version && !sameAuthor(old.Head, s.Head) {
		return nil
	}
	// Some count the versions of one patch apart from those of its series.
	if old.Version > s.Version && (s.Version == 1 || s.Patches[0].patchAbove.Index != s.Patches[0].Index) {
		return nil
	}
	for _, p := range s.Patches {
		at, found := slices.BinarySearchFunc(old.Patches, p, byIndex)
		answers := p.patchAbove != nil && p.patchAbove.Index == p.Index
		if !found || !answers && (len(s.Patches) > 1 || old.Patches[at].tag().Title != p.tag().Title) {
			return nil
		}
	}
	return old
}
