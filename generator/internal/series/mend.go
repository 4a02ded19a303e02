package series

import (
	"cmp"
	"slices"
)

// mend joins two chains that a sure match says are one work, though its place had
// been taken. That happens when a version is sent twice, or when one version has
// only a part of the work. The versions are put in the order of their dates, and
// each must be able to follow the one before; otherwise the series was split.
func (x *profileIndex) mend(m match) {
	if m.confidence != sure && m.confidence != sureWithGap || m.old.Next != nil && m.new.Previous != nil {
		return
	}
	earlier, later := x.chain(m.old), x.chain(m.new)
	if earlier == nil || later == nil || earlier[0] == later[0] {
		return
	}
	all := append(earlier, later...)
	slices.SortFunc(all, func(a, b *profile) int { return cmp.Compare(a.order, b.order) })
	for i, p := range all[1:] {
		if p.Previous != all[i].Series && !canFollow(all[i], p) {
			return
		}
	}
	for i, p := range all[1:] {
		join(all[i].Series, p.Series)
	}
}

// chain returns all the versions of p, oldest first, or nil if they are too many.
func (x *profileIndex) chain(p *profile) (versions []*profile) {
	first := p.Series
	for n := 0; first.Previous != nil; n++ {
		if first = first.Previous; n == maxWalked {
			return nil
		}
	}
	for s := first; s != nil; s = s.Next {
		if versions = append(versions, x.bySeries[s]); len(versions) > maxWalked {
			return nil
		}
	}
	return versions
}

// canFollow reports whether new may come straight after old, given that both are
// known to be of one work.
func canFollow(old, new *profile) bool {
	if isBackport(old, new) || new.IsReroll() || new.partOf(old, false) != nil {
		return false
	}
	if linkConfidence(old, new, false) != unrelated {
		return true
	}
	e := evidenceOf(old, new, false)
	if new.version < old.version || e.age > year || !e.tree && namesRelease(new.head.Tag.Tree) {
		return false
	}
	return e.title && (e.author || new.version > old.version) || e.author && 2*old.sharedTitles(new) > len(old.titles)
}
