package plan

import (
	"slices"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/commits"
	"github.com/threadpress/threadpress/generator/internal/series"
	"github.com/threadpress/threadpress/generator/internal/view"
)

// panelFixes is the most commits that a panel names as fixes.
const panelFixes = 12

// seriesState says what became of a series.
func (p *planner) seriesState(v *series.Series) view.State {
	state := p.States.OfSeries(v)
	switch {
	case state == commits.PartlyApplied:
		return view.State{Name: string(state), Text: p.Words.T("Partly applied: {1} of {2}", p.States.CountApplied(v), len(v.Patches))}
	case state == commits.Applied && !slices.ContainsFunc(v.Patches, func(patch *series.Patch) bool { return !p.States.Reverted(patch) }):
		return p.revertedState()
	}
	return p.plainState(state)
}

// patchState says what became of a patch or, for a cover letter, of its series.
func (p *planner) patchState(patch *series.Patch) view.State {
	switch {
	case patch == patch.Series.Cover && p.States.CountApplied(patch.Series) > 0:
		return p.seriesState(patch.Series)
	case p.States.Reverted(patch):
		return p.revertedState()
	}
	return p.plainState(p.States.Of(patch))
}

func (p *planner) revertedState() view.State {
	return view.State{Name: "reverted", Text: p.Words.T("Applied, then reverted")}
}

func (p *planner) plainState(state commits.State) view.State {
	switch state {
	case commits.Applied:
		return view.State{Name: string(state), Text: p.Words.T("Applied")}
	case commits.Superseded:
		return view.State{Name: string(state), Text: p.Words.T("Superseded")}
	}
	return view.State{Name: string(state), Text: p.Words.T("Open")}
}

// threadState is that of the series which a thread starts with, at the last version
// that was sent in the thread. A version that was applied says more than a later one.
func (p *planner) threadState(t *archive.Thread) view.State {
	first := p.Series.Of(t.First)
	if first == nil {
		return view.State{}
	}
	v := first.Series
	for v.Next != nil && v.Next.Head.Thread == t && p.States.OfSeries(v) != commits.Applied {
		v = v.Next
	}
	return p.seriesState(v)
}

// lastOutcome says where the last of a series' applied patches went. It is zero if there is none.
func (p *planner) lastOutcome(v *series.Series) view.Outcome {
	for _, patch := range slices.Backward(v.Patches) {
		if p.States.Outcome(patch) != nil {
			o := p.outcome(patch)
			return view.Outcome{IsLast: true, Commit: o.Commit, Branch: o.Branch, Tag: o.Tag, Speaker: o.Speaker, Word: o.Word}
		}
	}
	return view.Outcome{}
}

// destination is [planner.lastOutcome] for a row of an index.
func (p *planner) destination(v *series.Series) (d view.Destination) {
	o := p.lastOutcome(v)
	d.Commit = view.Link{Text: o.Commit.Short(), URL: o.Commit.URL}
	for _, name := range [...]string{o.Branch, o.Tag} {
		if name != "" {
			d.Notes = append(d.Notes, name)
		}
	}
	if o.Speaker != "" {
		d.Notes = append(d.Notes, p.Words.T("says {1}", o.Speaker))
	}
	return d
}

// outcome describes how a patch, or a cover letter's series, was applied. It is zero if it was not.
func (p *planner) outcome(patch *series.Patch) (shown view.Outcome) {
	if patch == patch.Series.Cover {
		return p.lastOutcome(patch.Series)
	}
	o := p.States.Outcome(patch)
	if o == nil {
		return shown
	}
	if o.Commit == nil {
		return view.Outcome{Commit: view.Commit{Hash: o.Hash}, Branch: o.Tree, Speaker: p.authorOf(o.Word.Copies[0]), Word: p.target(o.Word)}
	}
	c := o.Commit
	shown = view.Outcome{Commit: p.commit(c, nil), Branch: refName(c.Branch), Tag: refName(c.Tag), Edited: o.Edited, Reworded: o.Reworded}
	if c.RevertedBy != nil {
		shown.RevertedBy = p.commit(c.RevertedBy, c.RevertedBy.Patch)
	}
	for _, fix := range c.FixedBy[:min(len(c.FixedBy), panelFixes)] {
		shown.FixedBy = append(shown.FixedBy, p.commit(fix, fix.Patch))
	}
	return shown
}

func (p *planner) commit(c *commits.Commit, patch *series.Patch) view.Commit {
	shown := view.Commit{Hash: c.Hash, URL: c.Repo.LinkTo(c.Hash)}
	if patch != nil {
		shown.Patch = p.target(patch.Message)
	}
	return shown
}

// namedCommits returns the commits that a mail names, and that lead somewhere.
func (p *planner) namedCommits(c *archive.Copy) (named []view.Commit) {
	for _, known := range p.States.Named(c) {
		shown := view.Commit{Hash: known.Hash}
		if known.Commit != nil {
			shown.URL = known.Commit.Repo.LinkTo(known.Hash)
		}
		if known.Patch != nil && known.Patch.Message != c.Message {
			shown.Patch = p.target(known.Patch.Message)
		}
		if shown != (view.Commit{Hash: known.Hash}) {
			named = append(named, shown)
		}
	}
	return named
}
