// Package budget estimates how large a site would be in each layout, and chooses
// the layouts with which it fits its limits.
//
// It works from the archive's records and the settings alone, before anything is
// rendered, and never from an earlier build. So an update chooses what a clean
// build would. docs/layouts.md has the rules, and docs/performance.md the error.
package budget

import (
	"math"
	"slices"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/host"
	"github.com/threadpress/threadpress/generator/internal/oldlink"
	"github.com/threadpress/threadpress/generator/internal/people"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/series"
	"github.com/threadpress/threadpress/generator/internal/settings"
)

// An amount is how much there is of each thing that a host limits and that adds up.
type amount [4]float64

// The parts of an amount.
const (
	bytes = iota
	files
	entries // files and folders
	widest  // the entries of the folder that has most
)

func amountOf(f host.Footprint) amount {
	return amount{float64(f.Bytes), float64(f.Files), float64(f.Entries), float64(f.Widest)}
}

func (a amount) footprint() host.Footprint {
	return host.Footprint{Bytes: int64(a[bytes]), Files: int64(a[files]), Entries: int64(a[entries]), Widest: int64(a[widest]), WidestFolder: route.All}
}

func (a amount) plus(b amount) amount {
	for i := range a {
		a[i] += b[i]
	}
	return a
}

func (a amount) times(factor float64) amount {
	for i := range a {
		a[i] *= factor
	}
	return a
}

func (a amount) scaled(factors amount) amount {
	for i := range a {
		a[i] *= factors[i]
	}
	return a
}

// within reports whether a keeps to limits, in which zero means none.
func (a amount) within(limits amount) bool {
	for i := range a {
		if limits[i] > 0 && a[i] > limits[i] {
			return false
		}
	}
	return true
}

// The places of the layouts in route.Layouts.
var (
	full    = placeOf(route.Full)
	minimal = placeOf(route.Minimal)
	packed  = placeOf(route.Packed)
)

func placeOf(layout route.Layout) int { return slices.Index(route.Layouts[:], layout) }

// A month is the threads whose last mail is in it.
type month struct {
	name    string
	start   int64 // the date of the earliest of those mails
	threads []*archive.Thread
	cost    [len(route.Layouts)]amount
}

// Overhead is what a site's design adds to it, whatever its mail.
type Overhead struct {
	Bytes, Files int64 // of its static files and the owner's pages
	Page         int64 // the bytes of a message's page that has no message in it
}

// Site is what an estimate is made from.
type Site struct {
	Settings settings.Settings
	Overhead Overhead
	Archive  *archive.Archive
	Series   *series.Set
	People   *people.Directory
	Old      oldlink.Set
}

// An Estimate knows what each month would cost in each layout. If the site has
// no limits it knows only the months.
type Estimate struct {
	settings      settings.Settings
	layouts       [len(route.Layouts)]route.Layout
	months        []month // oldest first
	messages      int
	fixed, search amount
	// correction is what a built site has shown the estimate to be short by, as a factor.
	correction amount
}

// New estimates a site.
func New(site Site) Estimate {
	layouts := route.Layouts
	e := newEstimate(site, layouts)
	// An owner who names minimal is short of files, and b4 has another way.
	if s := site.Settings; s.Layout == route.Minimal && !e.total(e.uniform(minimal)).within(amountOf(s.Limits).times(filled)) {
		layouts[minimal].HeadForwarders = false
		return newEstimate(site, layouts)
	}
	return e
}

func newEstimate(site Site, layouts [len(route.Layouts)]route.Layout) Estimate {
	e := Estimate{settings: site.Settings, layouts: layouts, messages: len(site.Archive.Messages), correction: amount{1, 1, 1, 1}}
	end := int64(math.MinInt64)
	for _, t := range slices.Backward(site.Archive.Threads) {
		if t.Latest >= end {
			end = route.MonthEnd(t.Latest)
			e.months = append(e.months, month{name: route.MonthOf(t.Latest), start: t.Latest})
		}
		last := &e.months[len(e.months)-1]
		last.threads = append(last.threads, t)
	}
	if site.Settings.HasLimits() {
		c := newCosts(site, layouts)
		for i := range e.months {
			e.months[i].cost = c.month(e.months[i].threads)
		}
		// The old links that lead to no thread, and people's pages, follow the layout of the oldest month.
		if len(e.months) > 0 {
			for i, layout := range layouts {
				e.months[0].cost[i] = e.months[0].cost[i].plus(c.oldLinks.cost(nil, layout)).plus(c.personPages(layout))
			}
		}
		e.fixed, e.search = c.fixed(), c.search()
	}
	return e
}

// total is the site with the layout of each month.
func (e Estimate) total(layouts []int) amount {
	sum := e.fixed.plus(e.search)
	for i, layout := range layouts {
		sum = sum.plus(e.months[i].cost[layout])
	}
	return sum.scaled(e.correction)
}

// uniform gives every month one layout.
func (e Estimate) uniform(layout int) []int { return slices.Repeat([]int{layout}, len(e.months)) }

// shortfall returns by what factors a site that was rendered with a schedule is
// larger than its estimate.
func (e Estimate) shortfall(s route.Schedule, measured host.Footprint) (factors amount) {
	layouts := make([]int, len(e.months))
	for i, m := range e.months {
		layouts[i] = slices.Index(e.layouts[:], s.At(m.start))
	}
	for i, expected := range e.total(layouts) {
		factors[i] = amountOf(measured)[i] / max(expected, 1)
	}
	return factors
}

// Corrected returns the estimate, raised wherever a site that was rendered with
// a schedule turned out larger.
func (e Estimate) Corrected(s route.Schedule, measured host.Footprint) Estimate {
	for i, factor := range e.shortfall(s, measured) {
		e.correction[i] *= max(factor, 1)
	}
	return e
}
