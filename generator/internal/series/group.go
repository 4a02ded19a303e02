package series

import (
	"cmp"
	"slices"

	"github.com/threadpress/threadpress/generator/internal/archive"
)

// maxSendingPause is the longest pause, in seconds, between mails that are sent in one go.
const maxSendingPause = 20 * 60

// A partialSeries is a series while its mails are being gathered.
type partialSeries struct {
	members    []*Patch // the first is the one that opened it; none once it is merged
	taken      map[int]bool
	version    int
	versioned  bool
	total      int   // as the subjects have it; 0 while only a cover letter with no number is known
	miscounted bool  // no patch under its cover letter has that letter's total
	latest     int64 // date of the newest member
}

func (d *partialSeries) first() *archive.Message { return d.members[0].Message }

func (d *partialSeries) add(p *Patch) {
	tag := p.tag()
	if len(d.members) == 0 || !d.versioned && tag.Versioned {
		d.version, d.versioned = tag.Version, tag.Versioned
	}
	if len(d.members) == 0 || d.onlyCover() {
		d.total = tag.Total
	}
	if len(d.members) == 1 { // most stay at one member, and need no map
		d.taken = map[int]bool{d.members[0].Index: true}
	}
	if d.taken != nil {
		d.taken[p.Index] = true
	}
	d.members = append(d.members, p)
	d.latest = max(d.latest, p.Message.Date)
}

func (d *partialSeries) has(index int) bool { return d.members[0].Index == index || d.taken[index] }

func (d *partialSeries) onlyCover() bool { return len(d.members) == 1 && d.has(0) }

// group fills the set with series that know their patches.
func (set *Set) group(a *archive.Archive) {
	var partials []*partialSeries
	for _, t := range a.Threads {
		partials = set.gather(partials, t)
	}
	pieces := slices.DeleteFunc(slices.Clone(partials), func(d *partialSeries) bool {
		return !d.members[0].tag().Numbered || len(d.members) > d.total
	})
	slices.SortFunc(pieces, func(x, y *partialSeries) int { return archive.ByDate(x.first(), y.first()) })
	mergeSiblings(pieces)
	mergeInThreads(pieces)
	mergeUnthreaded(pieces)
	mergeBatches(pieces)
	for _, d := range partials {
		if d.members == nil {
			continue
		}
		if d.onlyCover() && d.members[0].facts().Tentative {
			delete(set.byMessage, d.first())
		} else {
			set.All = append(set.All, d.finish())
		}
	}
}

// gather appends the partial series that threading makes of one thread's patches.
func (set *Set) gather(partials []*partialSeries, t *archive.Thread) []*partialSeries {
	type ancestor struct {
		patch  *Patch
		series *partialSeries
	}
	var nearest []ancestor // for each depth, the nearest patch at or above it
	for _, m := range t.Rows {
		var here ancestor
		if nearest = nearest[:m.Depth]; m.Depth > 0 {
			here = nearest[m.Depth-1]
		}
		if f := factsOf(m); f != nil && f.Tag.IsPatch {
			p := &Patch{Message: m, Index: f.Tag.Index, Carried: f.Carried, patchAbove: here.patch}
			p.title, _ = hashTitle(f.Tag.Title)
			if p.patchAbove == nil || !here.series.accepts(p) {
				here.series = &partialSeries{miscounted: p.Index == 0 && !hasReplyOfTotal(m, f.Tag.Total)}
				partials = append(partials, here.series)
			}
			here.series.add(p)
			here.patch, set.byMessage[m] = p, p
		}
		nearest = append(nearest, here)
	}
	return partials
}

func hasReplyOfTotal(m *archive.Message, total int) bool {
	return slices.ContainsFunc(m.Children, func(child *archive.Message) bool {
		f := factsOf(child)
		return f != nil && f.Tag.Index > 0 && f.Tag.Total == total
	})
}

// accepts reports whether p belongs with the mail that it was sent under. Senders
// edit cover letters by hand, so among mails sent in one go the tags may disagree.
func (d *partialSeries) accepts(p *Patch) bool {
	tag, above := p.tag(), p.patchAbove.Message
	direct := p.Message.Parent == above
	if p.Index <= p.patchAbove.Index && p.Index <= tag.Total || d.has(p.Index) || !direct && !sameAuthor(p.Message, above) {
		return false
	}
	if tag.Total == d.total && (tag.Version == d.version || direct && !tag.Versioned) {
		return true
	}
	together := direct && p.patchAbove.Index == 0 && sameAuthor(p.Message, above) && abs(p.Message.Date-above.Date) <= maxSendingPause
	return together && (tag.Total == d.total || d.miscounted && d.onlyCover() && (tag.Numbered || d.total == 0))
}

func (d *partialSeries) finish() *Series {
	slices.SortFunc(d.members, byIndex)
	head, last := d.members[0], d.members[len(d.members)-1]
	s := &Series{
		Head: head.Message, Patches: d.members, Title: head.tag().Title, Namesake: head,
		Version: d.version, Total: max(d.total, last.Index), // "6/5" is an afterthought
	}
	if head.Index == 0 {
		s.Cover, s.Patches = head, d.members[1:]
	}
	for _, p := range d.members {
		p.Series = s
	}
	return s
}

func byIndex(a, b *Patch) int { return cmp.Compare(a.Index, b.Index) }

func abs(n int64) int64 { return max(n, -n) }
