// Package commits finds what became of every patch: the commit that it became in a
// repository or, failing that, the word of a reply that it was applied.
//
// [Link] goes in these steps:
//
//   - history: walk each repository's branches back to the list's first patch;
//   - candidates: find from records the few patches that each commit may be;
//   - match: compare those by link, author and time, changed lines and title. Each
//     commit takes at most one patch. A wrong match is worse than none;
//   - announce: hear what b4 and patchwork-bot say of the patches that are left;
//   - fit: try the recent series that are still open on the first branch.
//
// Commits and patches are compared as hashes (package trace). The cache keeps those
// by a commit's hash or a mail's key, so an update reads only what is new, and still
// gives what a clean build would. docs/repositories.md has the rules.
package commits

import (
	"iter"
	"maps"
	"slices"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/commits/trace"
	"github.com/threadpress/threadpress/generator/internal/series"
	"github.com/threadpress/threadpress/generator/internal/settings"
	"github.com/threadpress/threadpress/generator/internal/warning"
)

// A State is what became of a patch or a series.
type State string

// Only a series can be PartlyApplied.
const (
	Open          State = "open"
	Superseded    State = "superseded"
	PartlyApplied State = "partly"
	Applied       State = "applied"
)

// An Outcome is how a patch was applied.
type Outcome struct {
	// Commit is nil if only a reply says so. Hash is then what that gives, if anything.
	Commit *Commit
	Hash   string
	// Edited and Reworded say that the commit has other lines, or another title or message.
	Edited, Reworded bool
	// Word is the reply, and Tree where it says that the patch went.
	Word *archive.Message
	Tree string
}

// States are what became of an archive's patches. They do not change once they are made.
type States struct {
	Warnings warning.Set

	set       *series.Set
	outcomes  map[*series.Patch]*Outcome
	histories []*history
	announced map[trace.Abbrev]*series.Patch // by the first 12 digits
	trials    map[*series.Series]Trial
}

func newStates(set *series.Set) *States {
	return &States{set: set, outcomes: map[*series.Patch]*Outcome{}, announced: map[trace.Abbrev]*series.Patch{}, trials: map[*series.Series]Trial{}}
}

// Outcome returns nil for a patch that was not applied.
func (s *States) Outcome(p *series.Patch) *Outcome { return s.outcomes[p] }

// Of returns the state of a patch. A cover letter is applied once all its patches are.
func (s *States) Of(p *series.Patch) State {
	switch {
	case s.outcomes[p] != nil, p == p.Series.Cover && s.OfSeries(p.Series) == Applied:
		return Applied
	case p.Superseded():
		return Superseded
	}
	return Open
}

// CountApplied returns how many of a series' patches were applied.
func (s *States) CountApplied(v *series.Series) (n int) {
	for _, p := range v.Patches {
		if s.outcomes[p] != nil {
			n++
		}
	}
	return n
}

// OfSeries returns the state of a series, as far as the archive has its patches.
func (s *States) OfSeries(v *series.Series) State {
	switch applied := s.CountApplied(v); {
	case applied > 0 && applied == len(v.Patches):
		return Applied
	case applied > 0:
		return PartlyApplied
	case v.Next != nil:
		return Superseded
	}
	return Open
}

// FewestDigits is how many digits of its hash a commit can be looked up by.
const FewestDigits = 12

// A Known commit is one that a hash in mail can lead somewhere for.
type Known struct {
	Hash   string        // whole, or as long as it was announced
	Commit *Commit       // nil if it was only announced
	Patch  *series.Patch // nil if the archive lacks its mail
}

// Named returns the commits that a mail names by their hashes.
func (s *States) Named(c *archive.Copy) (named []Known) {
	if c.Commits == nil {
		return nil
	}
	for _, a := range c.Commits.Named {
		if known := s.find(a); known.Hash != "" && !slices.Contains(named, known) {
			named = append(named, known)
		}
	}
	return named
}

func (s *States) find(a trace.Abbrev) (known Known) {
	for _, h := range s.histories {
		if c := h.find(a); c != nil && (known.Commit == nil || known.Patch == nil && c.Patch != nil) {
			known = Known{c.Hash, c, c.Patch}
		}
	}
	if p := s.announced[a.Cut(FewestDigits)]; p != nil && known.Commit == nil {
		return Known{Hash: s.outcomes[p].Hash, Patch: p}
	}
	return known
}

// Discussed yields each hash that leads to a patch, in no order.
func (s *States) Discussed() iter.Seq2[string, *series.Patch] {
	patches := map[string]*series.Patch{}
	for a, p := range s.announced {
		if s.find(a).Commit == nil {
			patches[s.outcomes[p].Hash] = p
		}
	}
	for _, h := range slices.Backward(s.histories) {
		for _, c := range h.commits {
			if c.Patch != nil {
				patches[c.Hash] = c.Patch
			}
		}
	}
	return maps.All(patches)
}

// Reverted reports whether a patch was applied, and a later commit took it back.
func (s *States) Reverted(p *series.Patch) bool {
	o := s.outcomes[p]
	return o != nil && o.Commit != nil && o.Commit.RevertedBy != nil
}

// Target returns the first wanted repository that is for a patch's list, and its first branch.
func (s *States) Target(p *series.Patch, wanted func(*settings.Repo) bool) (repo *settings.Repo, branch string) {
	for _, h := range s.histories {
		if wanted(h.settings) && isOn(h.settings.Lists, p.Message) {
			return h.settings, h.branch
		}
	}
	return nil, ""
}
