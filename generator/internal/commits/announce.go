package commits

import (
	"slices"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/commits/trace"
	"github.com/threadpress/threadpress/generator/internal/series"
)

// A work is one patch in all the versions of its series.
type work struct {
	last  *series.Series
	title uint64
}

func workOf(p *series.Patch) work { return work{p.Series.Latest(), titleOf(p).Whole} }

// hearAnnouncements takes the word of replies for the patches that no repository
// speaks for. Maintainers drop a version and apply the next, so the last word stands.
func (s *States) hearAnnouncements(a *archive.Archive) {
	type posted struct {
		work
		in *series.Series
	}
	settled, versions := map[work]bool{}, map[posted]bool{}
	settle := func(p *series.Patch) {
		w := workOf(p)
		settled[w], versions[posted{w, p.Series}] = true, true
	}
	for p := range s.outcomes {
		settle(p)
	}
	for _, m := range slices.Backward(a.Messages) {
		notes := m.Copies[0].Commits
		if notes == nil || len(notes.Applied) == 0 || s.set.Of(m) != nil {
			continue
		}
		answered := s.answeredBy(m)
		for _, said := range notes.Applied {
			p := announcedPatch(answered, said)
			if p == nil || s.outcomes[p] != nil {
				continue
			}
			if w := workOf(p); settled[w] && !versions[posted{w, p.Series}] {
				continue
			}
			// A commit that a repository has is that of the patch that it was matched with.
			known := s.find(trace.AbbrevOf(said.Hash))
			if said.Hash != "" && known.Commit != nil && known.Patch != nil {
				continue
			}
			settle(p)
			s.outcomes[p] = &Outcome{Hash: said.Hash, Word: m, Tree: notes.Tree}
			if len(said.Hash) >= FewestDigits && known.Patch == nil {
				s.announced[trace.AbbrevOf(said.Hash[:FewestDigits])] = p
			}
		}
	}
}

// answeredBy returns the patches of the series that a reply is below. If the mail
// that it answers is absent, as a cover letter may be, those are its siblings' series.
func (s *States) answeredBy(reply *archive.Message) []*series.Patch {
	for m := reply.Parent; m != nil; m = m.Parent {
		if p := s.set.Of(m); p != nil {
			return p.Series.Patches
		}
		for _, child := range m.Children {
			if p := s.set.Of(child); p != nil && !m.Published() {
				return p.Series.Patches
			}
		}
	}
	return nil
}

// announcedPatch goes by the title, or by the number if the title was only touched up.
func announcedPatch(patches []*series.Patch, said trace.Announcement) (found *series.Patch) {
	best := 0
	for _, p := range patches {
		title, numbered, score := titleOf(p), p.Index == max(said.Index, 1), 0
		if title.Is(said.Title) {
			score = 2
		}
		if numbered && title.Likeness(said.Title) >= 50 {
			score++
		}
		if score > best {
			found, best = p, score
		}
	}
	return found
}
