package commits

import (
	"cmp"
	"slices"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/commits/trace"
	"github.com/threadpress/threadpress/generator/internal/scan"
	"github.com/threadpress/threadpress/generator/internal/series"
)

// A posting is a patch that may have become a commit.
type posting struct {
	*series.Patch
	order int // among the postings, which are oldest first
	title trace.Title
	trace *trace.Patch // nil until it is needed
}

func (p *posting) mail() *archive.Copy { return p.Message.Copies[0] }

// An index finds the few patches that a commit is worth comparing with. It is made
// from records alone, so that no other mail is read.
type index struct {
	all     []*posting
	byID    map[uint64][]*posting // a cover letter's ID leads to its patches
	byTime  map[int64][]*posting
	byTitle map[uint64][]*posting
	// byPerson has the hashes of both addresses and names.
	byPerson map[uint64][]*posting
}

// newIndex takes the patches of the lists that are named, or of all if none is.
func newIndex(a *archive.Archive, set *series.Set, lists []string) *index {
	x := &index{byID: map[uint64][]*posting{}, byTime: map[int64][]*posting{}, byTitle: map[uint64][]*posting{}, byPerson: map[uint64][]*posting{}}
	for _, m := range a.Messages {
		patch := set.Of(m)
		if patch == nil || patch == patch.Series.Cover || m.Copies[0].Patch == nil || !isOn(lists, m) {
			continue
		}
		c := m.Copies[0]
		p := &posting{Patch: patch, order: len(x.all), title: titleOf(patch)}
		x.all = append(x.all, p)
		ids := append([]string{m.ID}, m.FormerIDs...)
		if cover := patch.Series.Cover; cover != nil {
			ids = append(ids, cover.Message.ID)
		}
		for _, id := range ids {
			x.byID[scan.Mention(id)] = append(x.byID[scan.Mention(id)], p)
		}
		x.byTime[c.Date] = append(x.byTime[c.Date], p)
		x.byTitle[p.title.Whole] = append(x.byTitle[p.title.Whole], p)
		for _, person := range [...]uint64{c.Author, trace.PersonOf(c.From.Name, "").Name} {
			if person != 0 {
				x.byPerson[person] = append(x.byPerson[person], p)
			}
		}
	}
	return x
}

func isOn(lists []string, m *archive.Message) bool {
	return len(lists) == 0 || slices.ContainsFunc(lists, m.In)
}

func titleOf(p *series.Patch) trace.Title {
	if facts := p.Message.Copies[0].Patch; facts != nil {
		return trace.TitleOf(facts.Tag.Title)
	}
	return trace.Title{}
}

const (
	day = 24 * 60 * 60
	// earlyCommit is how long before its mail a commit may have been made, and
	// lateCommit how long after, if no link or time ties the two together.
	earlyCommit, lateCommit = 30 * day, 730 * day
	// lateRewording is lateCommit for a patch that has another title.
	lateRewording = 180 * day
	// mostAlike bounds each kind of candidate, for a list on which thousands share a title.
	mostAlike = 200
)

// named returns the patches that a commit links to, or has the time or the title of.
func (x *index) named(c *trace.Commit) (found []*posting) {
	for _, id := range c.Links {
		found = append(found, x.byID[id]...)
	}
	sameTime := x.byTime[c.Label.Time]
	return slices.Concat(found, sameTime[:min(len(sameTime), mostAlike)], newestWithin(x.byTitle[c.Label.Title.Whole], c.Time, lateCommit))
}

// byAuthor returns the patches that a commit's author sent at about its time.
func (x *index) byAuthor(c *trace.Commit) []*posting {
	return slices.Concat(within(x.byPerson[c.Label.Author.Address], c.Time, lateRewording), within(x.byPerson[c.Label.Author.Name], c.Time, lateRewording))
}

// within returns those of some postings that a commit of that time may be made from.
func within(postings []*posting, time, late int64) []*posting {
	from := func(date int64) int {
		i, _ := slices.BinarySearchFunc(postings, date, func(p *posting, date int64) int { return cmp.Compare(p.Message.Date, date) })
		return i
	}
	return postings[from(time-late):from(time+earlyCommit)]
}

// newestWithin is [within], less the oldest if there are too many.
func newestWithin(postings []*posting, time, late int64) []*posting {
	postings = within(postings, time, late)
	return postings[max(len(postings)-mostAlike, 0):]
}

// candidates returns, oldest first, the patches to compare with a commit whose diff is known.
func (x *index) candidates(c *Commit) []*posting {
	found := x.named(c.trace)
	for _, p := range x.byAuthor(c.trace) {
		sketch := &p.mail().Patch.Fingerprint
		if *sketch == c.diff.Sketch || sketch.Files&c.diff.Sketch.Files != 0 && sketch.Likeness(&c.diff.Sketch) >= 20 {
			found = append(found, p)
		}
	}
	slices.SortFunc(found, func(a, b *posting) int { return a.order - b.order })
	return slices.Compact(found)
}
