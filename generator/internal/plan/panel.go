package plan

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/body"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/series"
	"github.com/threadpress/threadpress/generator/internal/view"
)

// Bounds that keep the panels of a series from growing with its square.
const (
	panelPatches  = 40  // around the patch at hand
	headPatches   = 500 // at the head of the series
	panelVersions = 12  // on either side
	rowTags       = 8   // on each patch but the one at hand
	unfoldedPanel = 6
)

// threadPanels describe where the patches of one thread stand in their series.
// Those have much in common.
type threadPanels struct {
	*planner
	threadLayout route.Layout
	bySeries     map[*series.Series]*view.Panel
	// patches are those that the panels list, and listed has the index of each.
	patches []view.Patch
	listed  map[*series.Patch]int
}

func (p *planner) threadPanels(layout route.Layout) *threadPanels {
	return &threadPanels{planner: p, threadLayout: layout, bySeries: map[*series.Series]*view.Panel{}, listed: map[*series.Patch]int{}}
}

func (p *threadPanels) of(patch *series.Patch) view.Panel {
	v := patch.Series
	if p.bySeries[v] == nil {
		p.bySeries[v] = new(p.seriesPanel(v))
	}
	panel := *p.bySeries[v]
	panel.Kept = v.Next != nil && !patch.Superseded()
	panel.Patch, panel.IsCover, panel.IsHead = p.patch(patch, math.MaxInt), patch == v.Cover, patch.Message == v.Head
	panel.Patch.State, panel.Outcome = p.patchState(patch), p.outcome(patch)
	panel.Source, panel.Patched = p.source(patch)
	if !panel.IsHead && !p.threadLayout.MessagePages { // only its first line is ever shown
		panel.Versions, panel.Missing, panel.Apply = nil, nil, view.Apply{}
	} else if len(v.Patches) > 1 || len(v.Patches) == 1 && v.Cover != nil {
		p.list(&panel, patch)
	}
	return panel
}

// seriesPanel describes what the panels of all of a series' patches have in common.
func (p *planner) seriesPanel(v *series.Series) view.Panel {
	missing := v.Missing()
	missing = missing[:min(len(missing), panelPatches)]
	panel := view.Panel{
		Head: p.target(v.Head), Total: v.Total, Count: len(v.Patches), Version: p.versionName(v),
		Missing: missing, MoreMissing: v.Total-len(v.Patches) > len(missing), Apply: p.apply(v),
	}
	version := func(other *series.Series) view.Version {
		return view.Version{Name: p.versionName(other), Head: p.target(other.Head), Current: other == v}
	}
	if v.Previous != nil {
		panel.Previous = p.versionName(v.Previous)
	}
	if v.Next != nil {
		panel.Latest = version(v.Latest())
	}
	other := v
	for n := 0; n < panelVersions && other.Previous != nil; n++ {
		other = other.Previous
	}
	for ; other != nil && len(panel.Versions) <= 2*panelVersions; other = other.Next {
		panel.Versions = append(panel.Versions, version(other))
	}
	if other != nil {
		panel.Versions = append(panel.Versions, panel.Latest)
	}
	return panel
}

// list gives a panel its rows.
func (p *threadPanels) list(panel *view.Panel, current *series.Patch) {
	v := current.Series
	shown := v.Patches[:min(len(v.Patches), headPatches)]
	if !panel.IsHead {
		i, _ := slices.BinarySearchFunc(v.Patches, current.Index, func(q *series.Patch, index int) int { return q.Index - index })
		first := max(min(i-panelPatches/2, len(v.Patches)-panelPatches), 0)
		shown = v.Patches[first:min(first+panelPatches, len(v.Patches))]
	}
	panel.Partial, panel.Unfolded = len(shown) < len(v.Patches), panel.IsHead || len(shown) <= unfoldedPanel
	panel.Listed = make([]int, 0, len(shown)+1)
	if v.Cover != nil && !panel.IsCover {
		panel.Listed = append(panel.Listed, p.indexOf(v.Cover))
	}
	for _, patch := range shown {
		panel.Listed = append(panel.Listed, p.indexOf(patch))
	}
}

// indexOf returns where a patch is among those that are listed, and adds it if need be.
func (p *threadPanels) indexOf(patch *series.Patch) int {
	i, known := p.listed[patch]
	if known {
		return i
	}
	p.listed[patch] = len(p.patches)
	if patch == patch.Series.Cover {
		p.patches = append(p.patches, view.Patch{Target: p.target(patch.Message), Title: p.patchTitle(patch)})
	} else {
		row := p.patch(patch, rowTags)
		if state := p.patchState(patch); state != p.seriesState(patch.Series) && p.States.Outcome(patch) != nil {
			row.State = state
		}
		p.patches = append(p.patches, row)
	}
	return len(p.patches) - 1
}

// patch describes a patch with at most so many of its tags.
func (p *planner) patch(patch *series.Patch, mostTags int) view.Patch {
	shown := view.Patch{Target: p.target(patch.Message), Index: patch.Index, Title: p.patchTitle(patch)}
	if facts := patch.Message.Copies[0].Patch; facts != nil && patch != patch.Series.Cover {
		shown.HasSize, shown.Added, shown.Removed = true, facts.Added, facts.Removed
	}
	verdicts := patch.Verdicts()
	for _, t := range verdicts[:min(len(verdicts), mostTags)] {
		tag, person, _ := strings.Cut(t.Line, ":")
		if name, _, _ := strings.Cut(person, " <"); strings.TrimSpace(name) != "" {
			person = name
		}
		shown.Tags = append(shown.Tags, view.Tag{Text: tag + ":" + body.Clip(person, 80), Source: p.target(t.Source), Nack: t.IsNack()})
	}
	shown.MoreTags = len(verdicts) - len(shown.Tags)
	return shown
}

// versionName tells a version from the others of its chain.
func (p *planner) versionName(v *series.Series) string {
	name := "v" + strconv.Itoa(v.Version)
	if isRFC(v) {
		name = "RFC " + name
	}
	if v.Repeat == series.NoRepeat {
		return name
	}
	sent := view.Minute(v.Head.Date)
	if v.Repeat == series.RepeatByDay {
		sent, _, _ = strings.Cut(sent, " ")
	}
	return p.Words.T("{1} (resent {2})", name, sent)
}

func isRFC(v *series.Series) bool {
	facts := v.Head.Copies[0].Patch
	return facts != nil && facts.Tag.RFC
}
