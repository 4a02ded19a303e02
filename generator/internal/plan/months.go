package plan

import (
	"slices"
	"strconv"
	"time"

	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/view"
)

// The chart's scale in SVG units. It is stretched to the width of its box.
const (
	barWidth    = 10
	chartHeight = 100
	leastBars   = 24
	longestGap  = 12 // empty months shown in a row, lest one absurd date squeeze the rest
)

type monthCount struct {
	name  string
	count int
}

// parseMonth reads a name that [route.MonthOf] made.
func parseMonth(name string) (year int, month time.Month) {
	year, _ = strconv.Atoi(name[:len(name)-3])
	number, _ := strconv.Atoi(name[len(name)-2:])
	return year, time.Month(number)
}

func (p *planner) monthTitle(name string) string { return p.Words.Month(parseMonth(name)) }

// span spells the time from the first of some months to the last.
func (p *planner) span(months []monthCount) string {
	switch len(months) {
	case 0:
		return ""
	case 1:
		return p.monthTitle(months[0].name)
	}
	return p.Words.T("{1} to {2}", p.monthTitle(months[0].name), p.monthTitle(months[len(months)-1].name))
}

func (l *listIndex) monthCounts() []monthCount {
	counts := make([]monthCount, len(l.Months))
	for i, month := range l.Months {
		counts[i] = monthCount{month.Name, len(month.Messages)}
	}
	return counts
}

// monthColumns returns the place of each month in a chart.
func monthColumns(months []monthCount) []int {
	columns, last := make([]int, len(months)), 0
	for i, m := range months {
		year, month := parseMonth(m.name)
		if i > 0 {
			columns[i] = columns[i-1] + min(year*12+int(month)-last, longestGap+1)
		}
		last = year*12 + int(month)
	}
	return columns
}

// chart lays out the messages a month, with each bar a link to its month's index in folder.
func (p *planner) chart(at route.Page, folder string, months []monthCount) view.Chart {
	most := 0
	for _, m := range months {
		most = max(most, m.count)
	}
	c := view.Chart{Height: chartHeight}
	columns, column := monthColumns(months), 0
	for i, m := range months {
		column = columns[i]
		left, height := column*barWidth, max(m.count*chartHeight/most, 3)
		c.Bars = append(c.Bars, view.Bar{
			Month:    view.Link{Text: p.monthTitle(m.name), URL: at.Link(folder + m.name + "/")},
			BarShape: view.BarShape{Count: m.count, Left: left, ColumnWidth: barWidth, X: left + 1, Y: chartHeight - height, Width: barWidth - 2, Height: height},
		})
	}
	c.Width = max(column+1, leastBars) * barWidth
	return c
}

// years lays out months as a calendar, newest year first.
func (p *planner) years(at route.Page, folder string, months []monthCount) []view.Year {
	var all []view.Year
	for _, m := range slices.Backward(months) {
		year, month := parseMonth(m.name)
		if len(all) == 0 || all[len(all)-1].Year != year {
			y := view.Year{Year: year}
			for i := range y.Months {
				y.Months[i].Name = p.Words.ShortMonth(time.Month(i + 1))
			}
			all = append(all, y)
		}
		cell := &all[len(all)-1].Months[month-1]
		cell.URL, cell.Count = at.Link(folder+m.name+"/"), m.count
	}
	return all
}
