package plan

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/people"
	"github.com/threadpress/threadpress/generator/internal/view"
)

// sparkline draws counts as bars, each scaled to the largest.
func sparkline(counts []int) view.Sparkline {
	const height, step = 20, 4
	var path []byte
	most := slices.Max(counts)
	for i, count := range counts {
		if count > 0 {
			path = fmt.Appendf(path, "M%d %dv-%d", i*step+step/2, height, max(count*height/most, 1))
		}
	}
	return view.Sparkline{Width: len(counts) * step, Path: string(path)}
}

// monthsSparkline draws a list's whole life, with several months to a bar if need be.
func monthsSparkline(months []monthCount) view.Sparkline {
	const fewestBars, mostBars = 6, 48
	columns := monthColumns(months)
	span := columns[len(columns)-1] + 1
	each := (span + mostBars - 1) / mostBars
	counts := make([]int, max((span+each-1)/each, fewestBars))
	for i, m := range months {
		counts[len(counts)-1-(span-1-columns[i])/each] += m.count
	}
	return sparkline(counts)
}

// A yearAxis is the years that a chart has a column for, oldest first.
type yearAxis []int

// newYearAxis has the years with mail and the quiet ones between. The last of a
// long run of those stands for all, lest one absurd date squeeze the rest.
func newYearAxis(years []people.Year) (axis yearAxis) {
	const longestGap = 10
	for i, y := range years {
		if i > 0 {
			quiet := years[i-1].Year + 1
			if y.Year-quiet > longestGap {
				quiet = y.Year - 1
			}
			for ; quiet < y.Year; quiet++ {
				axis = append(axis, quiet)
			}
		}
		axis = append(axis, y.Year)
	}
	return axis
}

// sparkline draws the messages of some of the axis's years.
func (axis yearAxis) sparkline(years []people.Year) view.Sparkline {
	counts := make([]int, len(axis))
	for _, y := range years {
		column, _ := slices.BinarySearch(axis, y.Year)
		counts[column] = y.Messages
	}
	return sparkline(counts)
}

// The plot of a chart of years, within the 320 by 140 units that stats.html gives it.
const (
	plotWidth, plotTop, plotBottom = 300, 16, 122
	plotLeft                       = 10
	digitWidth                     = 7
	widestColumn                   = 100
)

// chart draws one count of some of the axis's years. It has no columns if all are 0.
func (axis yearAxis) chart(title string, years []view.StatsYear, countOf func(view.StatsYear) int) view.YearChart {
	counts := make([]int, len(axis))
	for _, y := range years {
		column, _ := slices.BinarySearch(axis, y.Year)
		counts[column] = countOf(y)
	}
	most := slices.Max(counts)
	if most == 0 {
		return view.YearChart{}
	}
	span := min(plotWidth, widestColumn*len(axis))
	step := max(span/len(axis), 1)
	yearsApart, countsFit := 5*digitWidth/step+1, len(strconv.Itoa(most))*digitWidth+2 <= step
	c, values := view.YearChart{Title: title}, make([]string, 0, len(axis))
	for i, year := range axis {
		column := view.YearColumn{
			Year: year, Count: counts[i], Width: max(step*4/5, 1), Middle: plotLeft + (2*i+1)*span/(2*len(axis)),
			ShowsYear: (len(axis)-1-i)%yearsApart == 0, ShowsCount: countsFit || i == slices.Index(counts, most),
		}
		if counts[i] > 0 {
			column.Height = max(counts[i]*(plotBottom-plotTop)/most, 1)
		}
		column.X, column.Y = column.Middle-column.Width/2, plotBottom-column.Height
		if column.IsBreak = i > 0 && year > axis[i-1]+1; !column.IsBreak {
			values = append(values, fmt.Sprintf("%d: %d", year, counts[i]))
		}
		c.Columns = append(c.Columns, column)
	}
	c.Description = strings.Join(values, "; ")
	return c
}
