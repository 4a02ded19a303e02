package budget

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/threadpress/threadpress/generator/internal/host"
	"github.com/threadpress/threadpress/generator/internal/route"
)

// Check fails if a site that was rendered with a schedule is over its limits, and
// says what would fit.
func (e Estimate) Check(s route.Schedule, size host.Footprint) error {
	size.Files, size.Entries = size.Files+1, size.Entries+1 // the site's record
	if size.Excess(e.settings.Limits) == "" {
		return nil
	}
	// What was measured is a better guide than the estimate, whichever way they differ.
	e.correction = e.correction.scaled(e.shortfall(s, size))
	return e.refusal(size, "", 1)
}

// refusal says that a site is too large. A remedy must fit in this share of the limits.
func (e Estimate) refusal(size host.Footprint, how string, share float64) error {
	s := e.settings
	name, limits := s.Host, host.Named(s.Host).Limits
	if size.Excess(limits) == "" {
		if name, limits = "max_bytes", (host.Footprint{Bytes: s.Limits.Bytes}); size.Excess(limits) == "" {
			name, limits = "max_files", s.Limits
		}
	}
	if s.Layout == route.Auto {
		how = "even when packed, " + how
	}
	return fmt.Errorf("the site does not fit %s: %s%s; %s", name, how, size.Excess(limits), e.remedy(share))
}

// remedy names the least change of settings with which the site would fit.
func (e Estimate) remedy(share float64) string {
	s, room := e.settings, amountOf(e.settings.Limits).times(share)
	for i := placeOf(s.Layout) + 1; s.Layout != route.Auto && i < len(route.Layouts); i++ {
		if e.total(e.uniform(i)).within(room) {
			return fmt.Sprintf(`it would fit with layout = %q (--layout %[1]s), or with "auto", which gives newer mail a richer one`, route.Layouts[i].Name)
		}
	}
	least, unsearched := e.total(e.uniform(packed)), e
	if unsearched.search = (amount{}); s.Search && unsearched.total(e.uniform(packed)).within(room) {
		if s.Layout != route.Auto && s.Layout != route.Packed {
			return `it would fit with layout = "auto" (--layout auto) and search = false`
		}
		return "it would fit with search = false"
	}
	least = least.times(1 / filled)
	needs := fmt.Sprintf("no layout would fit, since the smallest needs room for about %s in %s files",
		humanize.Bytes(uint64(least[bytes])), humanize.Comma(int64(least[files])))
	var others []string
	for _, h := range host.All {
		if h.Name != s.Host && least.within(amountOf(h.Limits)) {
			others = append(others, fmt.Sprintf("host = %q", h.Name))
		}
	}
	if s.Limits != host.Named(s.Host).Limits {
		return needs + "; raise the limit, or split the mail over several sites"
	}
	if len(others) == 0 {
		return needs + "; split the mail over several sites, or leave out host and use a server of your own"
	}
	return needs + "; it would fit with " + strings.Join(others, " or ")
}
