package plan

import (
	"slices"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/commits"
	"github.com/threadpress/threadpress/generator/internal/job"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/series"
	"github.com/threadpress/threadpress/generator/internal/view"
)

// queueJob returns the job for a list's open series. Each is in one group: what
// stands in its way counts for more than its tags.
func (p *planner) queueJob(list *listIndex) *job.Job {
	at, name := route.Page{URL: list.URL() + route.ListSeries + "open/"}, list.Name
	if name == route.All {
		name = ""
	}
	return pageJob(p.writers, func() view.QueuePage {
		groups := []view.QueueGroup{
			{ID: "tagged", Title: p.Words.T("Has review tags")}, {ID: "waiting", Title: p.Words.T("Waits for review")},
			{ID: "unanswered", Title: p.Words.T("Has an unanswered comment")}, {ID: "nacked", Title: p.Words.T("Has a Nack")},
		}
		tagged, waiting, unanswered, nacked := &groups[0], &groups[1], &groups[2], &groups[3]
		open := p.States.Waiting(name, list.Messages)
		for i, summary := range p.seriesRows(at, open) {
			row, group := p.queueRow(at, open[i], summary), waiting
			switch {
			case row.Nack.URL != "":
				group = nacked
			case row.Unanswered.URL != "":
				group = unanswered
			case row.Reviews > 0:
				group = tagged
			}
			group.Series = append(group.Series, row)
		}
		frame := p.frame(list, at, list.Title+": "+p.Words.T("Open series"))
		frame.Tab = "open"
		return view.QueuePage{
			ListFrame: frame, Days: commits.RecentDays,
			Groups: slices.DeleteFunc(groups, func(g view.QueueGroup) bool { return g.Series == nil }),
		}
	})
}

func (p *planner) queueRow(at route.Page, v *series.Series, summary view.SeriesRow) view.QueueRow {
	row := view.QueueRow{SeriesRow: summary}
	reply := func(m *archive.Message) view.Link {
		return view.Link{Text: p.authorOf(m.Copies[0]), URL: at.LinkTo(p.target(m))}
	}
	for _, patch := range slices.Backward(v.Members()) {
		if nacks := patch.Nacks(); len(nacks) > 0 {
			row.Nack = reply(nacks[0].Source)
		}
	}
	if m := p.unanswered(v); m != nil {
		row.Unanswered = reply(m)
	}
	for earlier := v.Previous; earlier != nil && row.Earlier.URL == ""; earlier = earlier.Previous {
		if p.States.OfSeries(earlier) == commits.Applied {
			row.Earlier = view.Link{Text: p.versionName(earlier), URL: at.LinkTo(p.target(earlier.Head))}
		}
	}
	if trial := p.States.Trial(v); trial.Fit != commits.Untried {
		row.Branch, row.Applies = refName(trial.Branch), trial.Fit == commits.Applies
	}
	return row
}

// unanswered returns the first comment below which a series' author has not written.
// A tag or an announcement is no comment, and settles what its sender said before.
// Nor does what is said of a patch that was applied need an answer.
func (p *planner) unanswered(v *series.Series) *archive.Message {
	author, messages := v.Head.Copies[0].Author, p.Series.WithReplies(v)
	answered, settled := map[*archive.Message]bool{}, map[uint64]int64{}
	for _, m := range messages {
		c := m.Copies[0]
		if p.Series.Of(m) != nil {
			continue
		}
		if c.Patch != nil && len(c.Patch.Gives) > 0 || c.Commits != nil && len(c.Commits.Applied) > 0 {
			settled[c.Author] = max(settled[c.Author], m.Date)
		}
		for above := m; c.Author == author && above != nil && !answered[above]; above = above.Parent {
			answered[above] = true
		}
	}
	var under *series.Patch
	for _, m := range messages {
		if patch := p.Series.Of(m); patch != nil {
			under = patch
		} else if !answered[m] && m.Date > settled[m.Copies[0].Author] && p.States.Outcome(under) == nil {
			return m
		}
	}
	return nil
}
