package review

import (
	"strings"
	"testing"
)

func TestMinorChanges(t *testing.T) {
	const (
		signed = "Signed-off-by: Ada <ada@example.org>\n"
		acked  = signed + "Acked-by: Bo <bo@example.org>\n"
		target = " \tk->target = first + k->rate;\n"
		check  = "+\tif (first < 0) {\n+\t\treturn -EIO;\n+\t}\n"
	)
	for name, c := range map[string]struct {
		edits []string
		want  Status
	}{
		"line numbers":      {[]string{"-10,3 +10,6", "-12,3 +12,6"}, Unchanged},
		"context":           {[]string{"heater_on(", "heater_start("}, Rebased},
		"a hunk's heading":  {[]string{"int ramp_step(", "static int ramp_step("}, Rebased},
		"context and a tag": {[]string{"heater_on(", "heater_start(", signed, acked}, Rebased},
		"a tag":             {[]string{signed, acked}, TagsOnly},
		"a Fixes line":      {[]string{"0123456789ab", "ba9876543210"}, TagsOnly},
		"a From line":       {[]string{"The ramp over", "From: Ada <ada@example.org>\n\nThe ramp over"}, TagsOnly},
		"a tag and a word":  {[]string{signed, acked, "second reading", "third reading"}, Changed},
		"an added line":     {[]string{"now < 0", "now <= 0"}, Changed},
		"lines moved down":  {[]string{check + target, target + check}, Changed},
		"lines moved to another function": {[]string{
			"ramp_start(", "door_open(", "int first = probe_read(k->probe)", "lock_door(k->door)", "k->target = first + k->rate", "k->is_open = true", "heater_on(", "heater_off(",
		}, Changed},
	} {
		after := strings.NewReplacer(c.edits...).Replace(rampPatch)
		if got := Compare([]Posting{{"Wait", rampPatch}}, []Posting{{"Wait", after}})[0].Status; after == rampPatch || got != c.want {
			t.Errorf("%s: got status %d, want %d", name, got, c.want)
		}
	}
}
