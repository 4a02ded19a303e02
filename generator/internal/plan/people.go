package plan

import (
	"slices"
	"strconv"

	"github.com/threadpress/threadpress/generator/internal/download"
	"github.com/threadpress/threadpress/generator/internal/job"
	"github.com/threadpress/threadpress/generator/internal/people"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/view"
)

// peopleJobs returns the jobs for each list's people and statistics, and for each person's mail.
func (p *planner) peopleJobs() (jobs []*job.Job) {
	for _, list := range p.lists {
		jobs = append(jobs, job.New(len(list.Messages)/100, func() peopleFiles { return p.peopleFiles(list) }, p.writePeople))
	}
	return append(jobs, p.personJobs()...)
}

func (p *planner) peopleFiles(list *listIndex) peopleFiles {
	history, writers := people.HistoryOf(list.Messages, p.Series), p.People.Writers(list.Messages, p.Series)
	files := peopleFiles{Stats: p.statsPage(list, history, writers)}
	files.Tables = []job.File{{Path: list.Name + "/" + route.StatsCSV, Data: yearsCSV(files.Stats.Years)}}
	if p.Settings.People {
		files.People = p.peoplePages(list, newYearAxis(history.Years), writers)
		files.Tables = append(files.Tables, job.File{Path: list.Name + "/" + route.PeopleCSV, Data: p.writersCSV(writers)})
	}
	return files
}

func (p *planner) peoplePages(list *listIndex, axis yearAxis, writers []people.Writer) []view.PeoplePage {
	folder := list.URL() + route.ListPeople
	pages := make([]view.PeoplePage, max((len(writers)+people.PartRows-1)/people.PartRows, 1))
	for i := range pages {
		at := route.Page{URL: route.Paged(folder, i+1)}
		page := view.PeoplePage{
			ListFrame: p.frame(list, at, list.Title+": "+p.Words.T("People")), Count: len(writers),
			Pages: view.Pager(at, folder, i+1, len(pages)), CSV: at.Link(list.URL() + route.PeopleCSV),
		}
		for _, w := range writers[i*people.PartRows : min((i+1)*people.PartRows, len(writers))] {
			row := view.PersonRow{Author: p.author(at, w.Person), Counts: view.Counts(w.Counts)}
			row.Span = yearSpan(w.Years[0].Year, w.Years[len(w.Years)-1].Year)
			if len(axis) > 1 {
				row.Activity = axis.sparkline(w.Years)
			}
			page.People = append(page.People, row)
		}
		pages[i] = page
	}
	return pages
}

func yearSpan(first, last int) string {
	if first == last {
		return strconv.Itoa(first)
	}
	return strconv.Itoa(first) + "–" + strconv.Itoa(last)
}

// The tables are for programs too, so their headings are the same in every language.

func yearsCSV(years []view.StatsYear) []byte {
	rows := [][]string{{"year", "messages", "threads", "patches", "reviews", "people", "newcomers"}}
	for _, y := range slices.Backward(years) {
		rows = append(rows, numerals(y.Year, y.Messages, y.Threads, y.Patches, y.Reviews, y.People, y.Newcomers))
	}
	return download.CSV(rows)
}

func (p *planner) writersCSV(writers []people.Writer) []byte {
	rows := [][]string{{"year", "name", "messages", "threads", "patches", "reviews", "person"}}
	for _, w := range writers {
		name, key := download.TextCell(p.nameOf(w.Person)), route.PersonAnchor(w.Person.Key)
		for _, y := range w.Years {
			rows = append(rows, append(slices.Insert(numerals(y.Year, y.Messages, y.Threads, y.Patches, y.Reviews), 1, name), key))
		}
	}
	return download.CSV(rows)
}

func numerals(numbers ...int) []string {
	cells := make([]string, len(numbers), len(numbers)+2)
	for i, n := range numbers {
		cells[i] = strconv.Itoa(n)
	}
	return cells
}
