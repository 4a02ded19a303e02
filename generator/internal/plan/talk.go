package plan

import (
	"slices"

	"github.com/threadpress/threadpress/generator/internal/archive"
)

// A list is for patches if at least one in patchShare of its messages is one.
const patchShare = 10

// WithMail returns the design with each list that leaves it open set as talk or as patches.
func (d Design) WithMail(mail *archive.Archive) Design {
	type tally struct{ messages, patches int }
	tallies := map[string]*tally{}
	for _, list := range d.Settings.Lists {
		tallies[list.Name] = &tally{}
	}
	for _, m := range mail.Messages {
		c := m.Copies[0]
		for _, name := range c.Lists {
			if tallies[name].messages++; isPatch(c) {
				tallies[name].patches++
			}
		}
	}
	d.Settings.Lists = slices.Clone(d.Settings.Lists)
	for i := range d.Settings.Lists {
		if list := &d.Settings.Lists[i]; list.Text == "auto" {
			list.Prose = tallies[list.Name].patches*patchShare < tallies[list.Name].messages
		}
	}
	return d
}

// isPatch reports whether a mail's subject calls it a patch.
func isPatch(c *archive.Copy) bool { return c.Patch != nil && c.Patch.Tag.IsPatch }
