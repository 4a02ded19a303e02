package series

import (
	"math/bits"
	"strings"
)

// A confidence says how sure it is that one series is the version before another.
// A version that was skipped may yet be matched, so links over it come last.
type confidence int

const (
	unrelated confidence = iota
	likelyWithGap
	sureWithGap
	likely
	sure
	confidenceLevels
)

const (
	day  = 24 * 60 * 60
	year = 365 * day
)

// evidence is what two series have in common.
type evidence struct {
	author, title, tree bool
	cited               bool // the later answers or links to the earlier
	files               bool // they touch the same file, or one has no patches to tell by
	lines               int  // percentage of changed lines
	patches             int  // percentage of patch titles, of the longer series
	words               int  // percentage of title words, of the longer title
	age                 int64
}

// isBackport reports whether two series are for different trees, one of them a
// stable one. A backport is the same change, but does not supersede it.
func isBackport(old, new *profile) bool {
	sameTree := old.head.Tag.Tree == new.head.Tag.Tree
	return (old.stable || new.stable) && (!sameTree || old.stable != new.stable && new.head.Tag.Tree == "")
}

func evidenceOf(old, new *profile, cited bool) evidence {
	return evidence{
		author:  sameAuthor(old.Head, new.Head),
		title:   old.title == new.title && new.title != 0,
		tree:    old.head.Tag.Tree == new.head.Tag.Tree,
		cited:   cited,
		files:   old.diff.Files&new.diff.Files != 0 || old.diff.Files == 0 || new.diff.Files == 0,
		lines:   old.diff.Likeness(&new.diff),
		patches: 100 * old.sharedTitles(new) / max(len(old.titles), len(new.titles), 1),
		words:   100 * bits.OnesCount64(old.words&new.words) / max(bits.OnesCount64(old.words), bits.OnesCount64(new.words), 1),
		age:     new.Head.Date - old.Head.Date,
	}
}

// linkConfidence says how sure it is that old is the version before new,
// which was sent later.
func linkConfidence(old, new *profile, cited bool) confidence {
	if isBackport(old, new) {
		return unrelated
	}
	e := evidenceOf(old, new, cited)
	sameID := new.head.ChangeID != 0 && new.head.ChangeID == old.head.ChangeID
	if e.age > year && !cited && !sameID {
		return unrelated
	}
	step := new.version - old.version
	level := unrelated
	switch {
	case step > 0 || old.rfc && !new.rfc && (e.author || e.title || sameID):
		if sameID || e.isSure() {
			level = sure
		} else if (cited || step > 0 && (old.rfc || !new.rfc)) && e.isLikely() {
			level = likely
		} else if step == 1 && old.version > 1 && e.isNextInCount(old.Cover != nil && new.Cover != nil) {
			level = likelyWithGap
		}
	case step < 0 && new.head.Tag.Versioned && e.tree && new.Cover != nil && e.isRestart():
		level = likelyWithGap
	case step < 0 && new.head.Tag.Versioned || !e.tree && namesRelease(new.head.Tag.Tree):
	case new.Cover == nil && (new.Total < old.Total || len(new.Patches) < len(old.Patches)): // only a part was sent again
	case sameID || e.isRepost(new.head.Tag.Resend):
		level = sure
	case step == 0 && e.author && e.title && e.age < day && old.Cover != nil && len(old.Patches) < old.Total:
		level = sure // the first try broke off
	}
	if step > 1 && level != unrelated {
		level -= sure - sureWithGap
	}
	return level
}

// isSure reports whether a higher version is plainly the same work.
func (e evidence) isSure() bool {
	if e.title && (e.author || e.cited) && (e.lines > 0 || e.patches > 0 || e.files && e.age < 60*day) {
		return true
	}
	return (e.author || e.cited || e.title) && (e.lines >= 50 || e.patches > 50 && e.files) ||
		e.title && e.patches >= 30 && e.lines > 0
}

// isLikely reports whether a higher version that was much reworked, split or
// retitled is still the same work.
func (e evidence) isLikely() bool {
	if e.cited && e.files && (e.author || e.lines > 0 || e.patches > 0) {
		return e.lines > 0 || e.patches > 0 || e.words >= 30
	}
	// New files share boilerplate, so a few common lines need more to go with them.
	recent := e.files && e.age < 30*day
	return e.author && e.age < 180*day && (e.title || e.patches >= 20 ||
		e.lines >= 25 && (recent || e.words >= 40) || recent && e.words >= 60)
}

// isRepost reports whether a series whose version did not go up is the same
// work. Titles such as "fixes" recur, so the patches must match as well.
func (e evidence) isRepost(resend bool) bool {
	if !e.author {
		return false
	}
	if e.title {
		return e.lines >= 30 || e.files && (resend || e.cited || e.patches > 50 && e.age < 7*day)
	}
	return e.lines >= 50 && (e.patches > 50 || e.cited && e.tree) || e.lines >= 75 && e.words >= 50 && e.age < 30*day
}

// isNextInCount reports whether a v8 that was retitled and reworked, or taken over,
// follows a v7. Few series have that number at one time, so less else is needed.
// A lone patch is often a spin-off, so without two cover letters it takes more.
func (e evidence) isNextInCount(covers bool) bool {
	return e.files && e.age < 60*day && e.patches > 0 && (covers && (e.lines > 0 || e.words >= 20) || e.words >= 50)
}

// isRestart reports whether a lower version is the same work, which was taken up
// again after a pause and counted anew.
func (e evidence) isRestart() bool {
	return e.author && e.title && e.patches > 0 && e.age > 14*day
}

// namesRelease recognises the "5.4" of "[PATCH 5.4]".
func namesRelease(tree string) bool {
	return strings.IndexAny(tree, "0123456789v") == 0 && strings.Contains(tree, ".")
}
