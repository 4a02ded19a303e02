package plan

import (
	"cmp"
	"slices"

	"github.com/threadpress/threadpress/generator/internal/people"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/view"
)

// rankedPlaces is how many people a ranking names.
const rankedPlaces = 5

// A share is what one person wrote in some time.
type share struct {
	person *people.Person
	people.Counts
}

func (p *planner) statsPage(list *listIndex, history people.History, writers []people.Writer) view.StatsPage {
	at := route.Page{URL: list.URL() + route.ListStats}
	page := view.StatsPage{ListFrame: p.frame(list, at, list.Title+": "+p.Words.T("Statistics")), CSV: at.Link(list.URL() + route.StatsCSV)}
	if p.Settings.People {
		page.PeopleCSV = at.Link(list.URL() + route.PeopleCSV)
	}
	if !page.HasMail {
		return page
	}
	all, byYear, newcomers := make([]share, len(writers)), map[int][]share{}, map[int]int{}
	for i, w := range writers {
		all[i] = share{w.Person, w.Counts}
		newcomers[w.Years[0].Year]++
		for _, y := range w.Years {
			byYear[y.Year] = append(byYear[y.Year], share{w.Person, y.Counts})
		}
	}
	page.Total = view.StatsYear{Counts: view.Counts(history.Counts), People: len(all), Newcomers: len(all), Rankings: p.rankings(at, all)}
	for _, y := range slices.Backward(history.Years) {
		page.Years = append(page.Years, view.StatsYear{
			Year: y.Year, Counts: view.Counts(y.Counts), People: len(byYear[y.Year]), Newcomers: newcomers[y.Year], Rankings: p.rankings(at, byYear[y.Year]),
		})
	}
	months, axis := list.monthCounts(), newYearAxis(history.Years)
	page.Activity, page.Span = p.chart(at, list.URL(), months), p.span(months)
	page.Charts = slices.DeleteFunc([]view.YearChart{
		axis.chart(p.Words.T("Messages"), page.Years, func(y view.StatsYear) int { return y.Messages }),
		axis.chart(p.Words.T("Threads"), page.Years, func(y view.StatsYear) int { return y.Threads }),
		axis.chart(p.Words.T("People"), page.Years, func(y view.StatsYear) int { return y.People }),
		axis.chart(p.Words.T("Newcomers"), page.Years, func(y view.StatsYear) int { return y.Newcomers }),
		axis.chart(p.Words.T("Patches"), page.Years, func(y view.StatsYear) int { return y.Patches }),
		axis.chart(p.Words.T("Reviews"), page.Years, func(y view.StatsYear) int { return y.Reviews }),
	}, func(c view.YearChart) bool { return c.Columns == nil })
	return page
}

// rankings names those who did most of each thing that anyone did.
func (p *planner) rankings(at route.Page, shares []share) (all []view.Ranking) {
	if !p.Settings.People {
		return nil
	}
	rank := func(title string, countOf func(share) int) {
		ranked := slices.DeleteFunc(slices.Clone(shares), func(s share) bool { return countOf(s) == 0 })
		slices.SortStableFunc(ranked, func(a, b share) int { return cmp.Compare(countOf(b), countOf(a)) })
		ranking := view.Ranking{Title: title}
		for _, s := range ranked[:min(len(ranked), rankedPlaces)] {
			ranking.Places = append(ranking.Places, view.Place{Author: p.author(at, s.person), Count: countOf(s), Percent: 100 * countOf(s) / countOf(ranked[0])})
		}
		if len(ranked) > 0 {
			all = append(all, ranking)
		}
	}
	rank(p.Words.T("Most messages"), func(s share) int { return s.Messages })
	rank(p.Words.T("Most threads started"), func(s share) int { return s.Threads })
	rank(p.Words.T("Most patches"), func(s share) int { return s.Patches })
	rank(p.Words.T("Most reviews"), func(s share) int { return s.Reviews })
	return all
}
