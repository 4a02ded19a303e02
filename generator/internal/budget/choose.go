package budget

import (
	"math"
	"slices"

	"github.com/threadpress/threadpress/generator/internal/route"
)

// Shares of a limit.
const (
	// filled is what auto aims at. The rest is the margin for the estimate's error.
	filled = 0.94
	// hopeless is the estimate past which a site is not worth rendering.
	hopeless = 1.15
	// Room for the newest months is set aside in steps, and up to reserve beforehand.
	step, reserve = 0.02, 0.05
)

// recentMonths are the first to get the full layout.
const recentMonths = 3

// Choose gives every month its layout. It fails if the site clearly cannot fit.
func (e Estimate) Choose() (route.Schedule, error) {
	limits, named := amountOf(e.settings.Limits), e.settings.Layout
	var layouts []int
	if named == route.Auto {
		layouts, named = e.richest(limits), route.Full
	} else {
		layouts = e.uniform(slices.Index(route.Layouts[:], named))
	}
	if size := e.total(layouts); !size.within(limits.times(hopeless)) {
		return nil, e.refusal(size.footprint(), "by an estimate ")
	}
	if len(layouts) == 0 {
		return route.Schedule{{Layout: named}}, nil
	}
	var schedule route.Schedule
	for i, m := range e.months {
		if i == 0 || layouts[i] != layouts[i-1] {
			schedule = append(schedule, route.Period{Layout: e.layouts[layouts[i]], First: m.name, Start: m.start})
		}
		period := &schedule[len(schedule)-1]
		period.Last, period.Threads = m.name, period.Threads+len(m.threads)
	}
	return schedule, nil
}

// richest returns the layouts of auto: the recent months full, then as many
// as fit with a plain page, then compact and full with what is left.
func (e Estimate) richest(limits amount) []int {
	room := limits.times(filled)
	if all := e.uniform(full); e.total(all).within(room) {
		return all
	}
	layouts := e.uniform(packed)
	// improve gives months a layout if the site then still fits with some room to spare.
	improve := func(months []int, layout int, spare amount) bool {
		before := slices.Clone(months)
		for i := range months {
			months[i] = layout
		}
		fits := e.total(layouts).plus(spare).within(room)
		if !fits {
			copy(months, before)
		}
		return fits
	}
	end := len(layouts)
	for end > max(len(layouts)-recentMonths, 0) && improve(layouts[end-1:end], full, amount{}) {
		end--
	}
	spare, start := e.spare(end, limits), 0
	for layout := minimal; layout >= full; layout-- {
		// What one boundary leaves over changes with every mail. It goes to a further
		// boundary only if it pays for all, as when that limit does not count the cost.
		if start > 0 {
			improve(layouts[start:end], layout, spare)
			continue
		}
		for start = end; start > 0 && improve(layouts[start-1:start], layout, spare); {
			start--
		}
	}
	return layouts
}

// spare returns the room to set aside for the full months from first on to grow
// into. With it they seem to change only now and then, and so do the boundaries
// before them.
func (e Estimate) spare(first int, limits amount) (spare amount) {
	var now, before amount // those months, and as many that end one earlier
	for i := first; i < len(e.months); i++ {
		now, before = now.plus(e.months[i].cost[full]), before.plus(e.months[max(i-1, 0)].cost[full])
	}
	for i, limit := range limits {
		if limit > 0 {
			expected := min(max(before[i], now[i]), now[i]+reserve*limit)
			spare[i] = math.Ceil(expected/(step*limit))*step*limit - now[i]
		}
	}
	return spare
}
