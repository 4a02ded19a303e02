package plan

import (
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/job"
	"github.com/threadpress/threadpress/generator/internal/people"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/scan"
	"github.com/threadpress/threadpress/generator/internal/view"
)

// namedInRow is how many of a thread's people its row names.
const namedInRow = 3

// threadIndexJob is the job for a page that lists threads. input returns them in the order of its rows.
func threadIndexJob[Data any, Page interface {
	*Data
	view.ThreadIndex
}](p *planner, input func() (Data, []*archive.Thread)) *job.Job {
	return job.New(newestRows/4, func() threadIndex[Data] {
		page, threads := input()
		in := threadIndex[Data]{page, make([]scan.Ref, len(threads))}
		for i, t := range threads {
			in.Mails[i] = p.Archive.Ref(t.First.Copies[0])
		}
		return in
	}, threadIndexWriter[Data, Page](p.writers))
}

// threadRows describes threads as an index of a list shows them.
func (p *planner) threadRows(at route.Page, list *listIndex, threads []*archive.Thread) []view.ThreadRow {
	// Those whom an edit has blanked are no person, and are told apart only by their addresses.
	type participant struct {
		person  *people.Person
		address uint64
	}
	rows, seen := make([]view.ThreadRow, len(threads)), map[participant]bool{}
	for i, t := range threads {
		first := t.First.Copies[0]
		row := view.ThreadRow{
			URL: at.LinkUnder(route.Target{Thread: route.TopOf(t.URL), Opener: p.openerOf(t)}, t.URL), Subject: p.titleOf(first), Starter: p.authorOf(first),
			Replies: t.Count - 1, Latest: view.Minute(t.Latest), Seconds: t.Latest, IsTalk: list.Prose, State: p.threadState(t),
		}
		if row.Date = row.Latest; list.Name == route.All {
			row.List = p.listsOf(t.First)
		}
		clear(seen)
		for _, m := range t.Rows {
			if !m.Published() {
				continue
			}
			who := participant{person: p.People.Of(m)}
			if who.person == nil {
				who.address = m.Copies[0].Author
			}
			if !seen[who] && len(row.People) < namedInRow {
				// Within one thread, namesakes are surely one person.
				author := p.writerOf(at, m)
				if slices.ContainsFunc(row.People, func(a view.Author) bool { return a.Name == author.Name }) && who.person != nil {
					continue
				}
				row.People = append(row.People, author)
			}
			seen[who] = true
		}
		row.Participants, row.MorePeople = len(seen), len(seen)-len(row.People)
		rows[i] = row
	}
	return rows
}

// listsOf names the lists that hold a message, if the site has several.
func (p *planner) listsOf(m *archive.Message) string {
	if len(p.Settings.Lists) == 1 {
		return ""
	}
	return strings.Join(m.Copies[0].Lists, ", ")
}

// monthRowsOf is [planner.threadRows] with the date that a month sorts by: each thread's last mail in it.
func (p *planner) monthRowsOf(at route.Page, list *listIndex, month archive.Month, threads []*archive.Thread) []view.ThreadRow {
	last := map[*archive.Thread]int64{}
	for _, m := range month.Messages {
		last[m.Thread] = m.Date
	}
	rows := p.threadRows(at, list, threads)
	for i, t := range threads {
		rows[i].Date = view.Minute(last[t])
	}
	return rows
}
