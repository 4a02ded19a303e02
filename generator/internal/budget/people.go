package budget

import (
	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/people"
	"github.com/threadpress/threadpress/generator/internal/route"
)

// The bytes of the markup about people, less the IDs and subjects in it.
const (
	mailRowBytes   = 110 // a message on its author's page
	profileBytes   = 800
	personRowBytes = 390 // on a list's page of people, and in its CSV
	statsBytes     = 3500
	statsYearBytes = 2500
	nameBytes      = 60 // a link to a person
)

// mailRows is what a thread adds to the pages of its people, with its links to those.
func (c costs) mailRows(s sums, layout route.Layout) float64 {
	switch {
	case !c.Settings.People:
		return 0
	case layout.Packed:
		return s.writers * (mailRowBytes + 60 + s.ids/s.rows + s.subjects/s.copies)
	}
	return s.messages * (mailRowBytes + nameBytes + s.ids/s.rows + s.subjects/s.copies)
}

// personPages is the pages of people, less their rows, in a site whose oldest threads have this layout.
func (c costs) personPages(smallest route.Layout) amount {
	if !c.Settings.People {
		return amount{}
	}
	pages := len(c.People.Pages(c.People.SharedDigits(smallest)))
	size := float64(len(c.People.All)) * profileBytes
	for _, person := range c.People.All {
		if parts := people.Parts(len(person.Messages)); parts > 0 {
			// Their own page repeats the newest rows.
			pages, size = pages+parts, size+people.NewestRows*2*mailRowBytes
		}
	}
	return amount{bytes: size + float64(pages)*c.page, files: float64(pages), entries: 2 * float64(pages)}
}

// listPeople is a list's pages of people and statistics, and their CSV.
func (c costs) listPeople(list *archive.List) amount {
	years := float64(len(people.HistoryOf(list.Messages, c.Series).Years))
	a := amount{bytes: c.page + statsBytes + years*statsYearBytes + 190*float64(len(list.Months)), files: 2, entries: 3}
	if c.Settings.People {
		count := c.People.Count(list.Messages)
		pages := float64(count/people.PartRows + 1)
		a = a.plus(amount{bytes: pages*(c.page+700) + float64(count)*personRowBytes, files: pages + 1, entries: 2*pages + 1})
	}
	return a
}
