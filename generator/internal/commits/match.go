package commits

import (
	"cmp"
	"slices"

	"github.com/threadpress/threadpress/generator/internal/scan"
)

// A match is a commit and a patch, with what the two have in common.
type match struct {
	commit *Commit
	patch  *posting

	linked, sameTime, sameAuthor bool
	sameTitle, sameLog, sameDiff bool
	words, lines                 int // the percentages that they share
}

func compare(c *Commit, p *posting) match {
	ours, theirs := &c.trace.Label, &p.trace.Label
	m := match{
		commit: c, patch: p,
		sameTime:   ours.Time == theirs.Time || ours.Time == p.mail().Date,
		sameAuthor: ours.Author.Is(theirs.Author) || ours.Author.Address == p.mail().Author,
		sameTitle:  ours.Title.Is(theirs.Title) || ours.Title.Is(p.title), sameLog: ours.Log == theirs.Log, sameDiff: c.diff.Is(&p.trace.Diff),
		words: ours.Title.Likeness(theirs.Title), lines: c.diff.Likeness(&p.trace.Diff),
	}
	for _, id := range append([]string{p.Message.ID}, p.Message.FormerIDs...) {
		m.linked = m.linked || slices.Contains(c.trace.Links, scan.Mention(id))
	}
	if m.sameDiff {
		m.lines = 100
	}
	return m
}

// linksToSeries reports whether the commit links to the patch's cover letter.
func (m *match) linksToSeries() bool {
	cover := m.patch.Series.Cover
	return cover != nil && slices.Contains(m.commit.trace.Links, scan.Mention(cover.Message.ID))
}

// isTied reports whether the commit itself points at this very mail. A link alone
// does not do: a fix may link to the patch that it fixes, or to one that it replaces.
func (m *match) isTied() bool {
	sameFile := m.commit.diff.SharesFile(&m.patch.trace.Diff)
	switch {
	case m.linked && (m.sameTime || m.sameTitle || m.commit.trace.Origin == scan.Mention(m.patch.Message.ID)):
		return true
	case m.linked && m.sameAuthor && m.lines >= 30, (m.linked || m.linksToSeries()) && m.lines >= 80:
		return true
	case m.sameTime && m.sameTitle:
		return m.sameAuthor || sameFile
	}
	return m.sameTime && m.sameAuthor && (m.lines >= 10 || sameFile && m.words >= 40)
}

// isAlike reports whether the two are too much alike to be separate work. It takes
// two of author, title and lines: titles recur, and two people may write one fix.
func (m *match) isAlike() bool {
	delay := m.delay()
	switch {
	case delay < -earlyCommit || delay > lateCommit || delay < 0 && m.patch.mail().Patch.Backport:
		return false
	case !m.commit.diff.SharesFile(&m.patch.trace.Diff):
		return false
	case m.sameTitle && m.sameAuthor:
		return m.lines >= 10
	case m.sameTitle:
		return m.lines >= 50
	}
	return m.sameAuthor && (m.lines >= 70 || m.lines >= 30 && m.words >= 50)
}

// delay is the time from the mail to the commit.
func (m *match) delay() int64 { return m.commit.trace.Time - m.patch.Message.Date }

// score orders the matches that pass. What ties a commit to one mail outweighs any
// likeness, since the versions of a patch are all alike.
func (m *match) score() int {
	score := m.lines + m.words/3
	for _, part := range [...]struct {
		holds  bool
		points int
	}{
		{m.linked, 800}, {m.sameTime, 400}, {m.linksToSeries(), 200},
		{m.sameDiff, 50}, {m.sameTitle, 30}, {m.sameAuthor, 30}, {m.sameLog, 10},
	} {
		if part.holds {
			score += part.points
		}
	}
	return score
}

// distance tells apart versions that are equally alike. Some people post what they
// have just committed, but more commit what was posted.
func (m *match) distance() int64 { return max(m.delay(), -8*m.delay()) }

// bestMatch returns the one patch that a commit was made from. elsewhere says that
// the commit points at mail which is not published, so that likeness will not do.
func bestMatch(c *Commit, candidates []*posting, elsewhere bool) (best match, found bool) {
	for _, p := range candidates {
		m := compare(c, p)
		if !m.isTied() && (elsewhere || !m.isAlike()) {
			continue
		}
		if !found || cmp.Or(cmp.Compare(m.score(), best.score()), cmp.Compare(best.distance(), m.distance())) >= 0 {
			best, found = m, true
		}
	}
	return best, found
}

// bestFirst orders the commits that claim patches. Of those that make the same
// change, one that still stands comes first, and then that on the first branch.
func bestFirst(matches []match) {
	rank := func(m *match) int {
		rank := m.commit.branch
		if m.commit.RevertedBy != nil {
			rank += 1 << 16
		}
		return rank
	}
	slices.SortFunc(matches, func(a, b match) int {
		return cmp.Or(a.patch.order-b.patch.order, b.score()-a.score(), byTime(a.commit, b.commit))
	})
	for rest := matches; len(rest) > 0; {
		n := 1
		for ; n < len(rest) && rest[n].patch == rest[0].patch; n++ {
			if rest[n].commit.diff.Is(rest[0].commit.diff) && rank(&rest[n]) < rank(&rest[0]) {
				rest[0], rest[n] = rest[n], rest[0]
			}
		}
		rest = rest[n:]
	}
}
