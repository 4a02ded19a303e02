package plan

import (
	"slices"
	"strconv"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/archive"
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
	if layout.SeriesMbox {
		apply.SeriesMbox = head + route.SeriesMbox
	}
	if !p.b4FindsSeries(v) {
		return apply
	}
	apply.B4Arguments = "-t " // b4 0.12 takes tags from the cover letter only if asked
	if patchesSayVersion(v) {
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

// patchesSayVersion is false when only the cover letter has it. b4 may then take the patches for v1.
func patchesSayVersion(v *series.Series) bool {
	return slices.ContainsFunc(v.Patches, func(p *series.Patch) bool { return p.Message.Copies[0].Patch.Tag.Version == v.Version })
}

// b4FindsSeries reports whether the mail at a series' head gives b4 that series.
// It has only a version number to tell it from others in the same file.
func (p *planner) b4FindsSeries(v *series.Series) bool {
	thread := v.Head.Thread
	if v.Head != thread.Top() {
		return true
	}
	if slices.ContainsFunc(v.Patches, func(patch *series.Patch) bool { return patch.Message.Thread != thread }) {
		return false
	}
	versioned := patchesSayVersion(v)
	return !slices.ContainsFunc(thread.Rows, func(m *archive.Message) bool {
		other := p.Series.Of(m)
		return other != nil && other.Series != v && (other.Series.Version == v.Version || !versioned || m.Copies[0].Patch.Tag.Version == v.Version)
	})
}
