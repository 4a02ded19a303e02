package budget

import (
	"slices"

	"github.com/threadpress/threadpress/generator/internal/route"
)

// Shares of a limit.
const (
	// filled is what auto aims at. The rest is the margin for the estimate's error.
	filled = 0.94
	// hopeless is the estimate past which a site is not worth rendering.
	hopeless = 1.15
	// Room for the newest months is set aside in steps of leastStep or more, and
	// up to reserve beforehand.
	leastStep, reserve = 0.02, 0.05
	// ample is so much room that ordinary new mail will not use it up.
	ample = 0.15
)

// stepGrowth is by how much the room for the newest months grows, once that is over leastStep.
const stepGrowth = 0.2

// smallSite is a number of messages that take a few seconds to render.
const smallSite = 10_000

// recentMonths are the first to get the full layout.
const recentMonths = 3

// Choose gives every month its layout. It fails if the site clearly cannot fit.
func (e Estimate) Choose() (route.Schedule, error) {
	limits, named := amountOf(e.settings.Limits), e.settings.Layout
	var layouts []int
	if named == route.Auto {
		layouts, named = e.richest(limits), route.Full
	} else {
		layouts = e.uniform(placeOf(named))
	}
	if size := e.total(layouts); e.isHopeless(size) {
		return nil, e.refusal(size.footprint(), "by an estimate ", filled)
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

// isHopeless reports whether a site of this estimate is sure not to fit.
func (e Estimate) isHopeless(size amount) bool {
	limits := amountOf(e.settings.Limits).times(hopeless)
	// Mail that repeats itself compresses far better than is estimated, and a small site is soon measured.
	if e.messages < smallSite {
		limits[bytes] *= 2
	}
	// How many words differ is not known, so the index may be half its estimate.
	return !size.plus(e.search.times(-0.5)).within(limits)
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
		// What a boundary leaves over changes with every mail. It pays for a richer
		// layout only if it is ample, or is of a limit that the layout takes no more of.
		if start > 0 {
			richer := slices.Concat(layouts[:start], slices.Repeat([]int{layout}, end-start), layouts[end:])
			now, then, more := e.total(layouts), e.total(richer), spare
			for i := range more {
				if then[i] > now[i] {
					more[i] += ample * limits[i]
				}
			}
			improve(layouts[start:end], layout, more)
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
			room := 0.0
			for room < expected {
				room += max(leastStep*limit, stepGrowth*room)
			}
			spare[i] = room - now[i]
		}
	}
	return spare
}
