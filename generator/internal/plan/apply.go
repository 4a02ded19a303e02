package plan

import (
	"strconv"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/series"
	"github.com/threadpress/threadpress/generator/internal/shell"
	"github.com/threadpress/threadpress/generator/internal/view"
)

// apply says how a series can be applied, with git am or with b4.
func (p *planner) apply(v *series.Series) view.Apply {
	if !p.Settings.Downloads || len(v.Patches) == 0 {
		return view.Apply{}
	}
	head, layout := p.target(v.Head).Permalink, p.layoutOf(v.Head.Thread)
	apply := view.Apply{Offered: true, Packed: layout.Packed, ThreadMbox: route.TopOf(v.Head.Thread.URL) + route.ThreadMbox}
	misleads := p.Series.MisleadsB4(v)
	if layout.SeriesMbox || misleads {
		apply.SeriesMbox = head + route.SeriesMbox
	}
	if misleads { // so b4 gets the patches that were made ready for git am
		apply.B4Mbox, apply.B4Arguments = apply.SeriesMbox, "-t"
		return apply
	}
	apply.B4Arguments = "-t " // b4 0.12 takes tags from the cover letter only if asked
	if v.B4Version() == v.Version {
		apply.B4Arguments += "-v " + strconv.Itoa(v.Version) + " "
	}
	// b4 builds the address from the ID. Under a sub-path, before 0.15, it needs
	// a redirect that not every host gives. Since 0.15 it needs the permalink.
	hasPermalink := layout.HasPermalinks() || layout.HeadForwarders
	atRoot := p.Settings.BaseURL != "" && p.Settings.BasePath() == "/"
	if id := v.Head.ID; !hasPermalink || !atRoot || v.Head.Hashed || strings.Contains(id, "/") || id[0] == '-' {
		apply.B4Mbox = head + route.ThreadMbox
		apply.B4Arguments += "-- "
	}
	apply.B4Arguments += shell.Quote(v.Head.PublicID())
	return apply
}
