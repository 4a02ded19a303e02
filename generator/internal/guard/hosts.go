package guard

import (
	"fmt"
	"slices"

	"github.com/threadpress/threadpress/generator/internal/host"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/settings"
)

// Hosts returns the names of the hosts that a site fits. It fails if the site's own is not among them.
func Hosts(s settings.Settings, size host.Footprint) (fits []string, err error) {
	for _, h := range host.All {
		if excess := size.Excess(h.Limits); excess == "" {
			fits = append(fits, h.Name)
		} else if h.Name == s.Host {
			err = fmt.Errorf("the site does not fit %s: %s; %s", h.Name, excess, remedy(s.Layout))
		}
	}
	return fits, err
}

func remedy(layout route.Layout) string {
	if smaller := route.Layouts[slices.Index(route.Layouts, layout)+1:]; len(smaller) > 0 {
		return fmt.Sprintf("try layout = %q (--layout %[1]s)", smaller[0].Name)
	}
	return "set search = false, split the mail over several sites, or use a server of your own"
}
