package commits

import (
	"cmp"
	"context"
	"slices"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/commits/trace"
	"github.com/threadpress/threadpress/generator/internal/series"
)

// A Fit says whether a series applies to a branch.
type Fit int

// A series is Untried if it is incomplete or binary, or if the branch has none of
// the files that it changes, as when a list serves several trees.
const (
	Untried Fit = iota
	Conflicts
	Applies
)

// A Trial is how what is left of a series fits the first branch of a repository.
type Trial struct {
	Fit    Fit
	Branch string
}

// Trial returns the best of a waiting series' trials.
func (s *States) Trial(v *series.Series) Trial { return s.trials[v] }

// RecentDays is how long a series waits after its thread's last mail.
const RecentDays = 90

// Waiting returns, newest first, a list's recent series that are neither applied nor
// superseded. messages are the list's, and list is its name or "" for all.
func (s *States) Waiting(list string, messages []*archive.Message) (waiting []*series.Series) {
	if len(messages) == 0 {
		return nil
	}
	since := messages[len(messages)-1].Date - RecentDays*day
	for _, v := range slices.Backward(s.set.All) {
		if v.Next != nil || v.Head.Thread.Latest < since || len(v.Patches) == 0 || list != "" && !v.Head.In(list) || s.OfSeries(v) == Applied {
			continue
		}
		if slices.ContainsFunc(s.set.WithReplies(v), func(m *archive.Message) bool { return m.Date >= since }) {
			waiting = append(waiting, v)
		}
	}
	return waiting
}

func (s *States) tryOpenSeries(ctx context.Context, in Input, h *history) error {
	files := map[string][]uint64{}
	for _, list := range in.Settings.ListNames() {
		if len(h.settings.Lists) > 0 && !slices.Contains(h.settings.Lists, list) {
			continue
		}
		messages := slices.DeleteFunc(slices.Clone(in.Archive.Messages), func(m *archive.Message) bool { return !m.In(list) })
		for _, v := range s.Waiting(list, messages) {
			if len(v.Patches) < v.Total {
				continue
			}
			left := slices.DeleteFunc(slices.Clone(v.Patches), func(p *series.Patch) bool { return s.outcomes[p] != nil && s.outcomes[p].Commit != nil })
			parts := []string{"fit", h.tip}
			for _, p := range left {
				parts = append(parts, string(p.Message.Copies[0].Key[:]))
			}
			key := keyOf(parts...)
			entry := in.Cache().Get(key)
			if entry == nil {
				fit, err := (&checkout{history: h, committed: files, changed: map[string][]uint64{}}).try(ctx, in, left)
				if err != nil {
					return err
				}
				entry = &Entry{Fit: fit}
				in.Cache().Put(key, entry)
			}
			if entry.Fit > s.trials[v].Fit {
				s.trials[v] = Trial{entry.Fit, h.branch}
			}
		}
	}
	return nil
}

// A checkout is the files of a branch as some patches leave them, in memory. git
// apply would need an index of the whole tree, and a process for each series.
type checkout struct {
	*history
	// Both have nil for a file that does not exist.
	committed, changed map[string][]uint64
}

func (c *checkout) file(path string) ([]uint64, error) {
	if lines, known := c.changed[path]; known {
		return lines, nil
	}
	if _, known := c.committed[path]; !known {
		text, found, err := c.File(c.tip, path)
		if c.committed[path] = nil; err != nil || !found {
			return nil, err
		}
		c.committed[path] = trace.LinesOf(text)
	}
	return c.committed[path], nil
}

func (c *checkout) try(ctx context.Context, in Input, patches []*series.Patch) (Fit, error) {
	fit, present, absent := Applies, 0, 0
	for _, p := range patches {
		edits, err := in.Mail.FileEdits(p.Message.Copies[0].Key)
		if err = cmp.Or(ctx.Err(), err); err != nil || len(edits) == 0 {
			return Untried, err
		}
		for i := range edits {
			e := &edits[i]
			applied, err := c.apply(e)
			switch {
			case err != nil:
				return Untried, err
			case !applied:
				fit = Conflicts
			case e.Binary && fit == Applies:
				fit = Untried
			}
			if _, asked := c.committed[e.OldPath]; c.committed[e.OldPath] != nil {
				present++
			} else if asked && !applied {
				absent++
			}
		}
	}
	if absent > present {
		return Untried, nil
	}
	return fit, nil
}

func (c *checkout) apply(e *trace.Edit) (ok bool, err error) {
	lines := []uint64{}
	if e.OldPath != "" {
		if lines, err = c.file(e.OldPath); lines == nil {
			return false, err
		}
	}
	if e.NewPath != "" && e.NewPath != e.OldPath {
		if inTheWay, err := c.file(e.NewPath); err != nil || inTheWay != nil {
			return false, err
		}
	}
	if lines, ok = e.Apply(lines); !ok || e.NewPath == "" && len(lines) > 0 && !e.Binary {
		return false, nil
	}
	if !e.Copies {
		c.changed[e.OldPath] = nil
	}
	c.changed[e.NewPath] = lines
	return true, nil
}
