package review

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func marked(text string, ranges []Range) string {
	var out strings.Builder
	at := 0
	for _, r := range ranges {
		out.WriteString(text[at:r.Start] + "«" + text[r.Start:r.End] + "»")
		at = r.End
	}
	return out.String() + text[at:]
}

var unmark = strings.NewReplacer("«", "", "»", "")

func TestChangedWords(t *testing.T) {
	for name, c := range map[string]struct{ removed, added string }{
		"one word":           {"-\tramp = «slow_rate»(kiln);\n", "+\tramp = «fast_rate»(kiln);\n"},
		"one long word":      {"-\treturn «KILN_TOO_HOT_TO_OPEN»;\n", "+\treturn «0»;\n"},
		"neighbours join":    {"-heat(kiln«, 3, true»);\n", "+heat(kiln);\n"},
		"at the line's edge": {"-«int» cone = peak«;»", "+«long» cone = peak«,»"},
		"unlike":             {"-\tmutex_lock(&kiln->lock);\n", "+\treturn -EBUSY;\n"},
		"only indented":      {"-heat(kiln);\n", "+\theat(kiln);\n"},
		"more added": {
			"-\tif (kiln->temp > «limit»)\n",
			"+\tint peak = read_peak(probe);\n+\n+\tif (kiln->temp > «peak»)\n+\t\tgoto vent;\n",
		},
		"more removed": {
			"-\tlog_state(kiln);\n-\tset_rate(kiln, «10», ramp);\n-\twait_idle();\n-\tset_hold(kiln, «hours»);\n",
			"+\tset_rate(kiln, «20», ramp);\n+\tset_hold(kiln, «minutes»);\n",
		},
		"no newline at end": {"-cone = «6»\n\\ No newline at end of file\n", "+cone = «7»\n"},
		"accents":           {"-la «température» du four\n", "+la «tempête» du four\n"},
		"no spaces":         {"-窑的温度太«高»了\n", "+窑的温度太«低»了\n"},
		"nothing added":     {"-heat(kiln);\n", ""},
	} {
		removed, added := unmark.Replace(c.removed), unmark.Replace(c.added)
		inRemoved, inAdded := ChangedWords(removed, added)
		if got := marked(removed, inRemoved) + marked(added, inAdded); got != c.removed+c.added {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, c.removed+c.added)
		}
	}
}

func TestChangedWordsInHugeRuns(t *testing.T) {
	const lines = 50_000
	removed, added := strings.Repeat("-set(kiln, 1);\n", lines), strings.Repeat("+set(kiln, 2);\n", lines)
	if _, got := ChangedWords(removed, added); len(got) != lines {
		t.Errorf("runs of one length: %d ranges, want %d", len(got), lines)
	}
	if _, got := ChangedWords(removed, added+added); len(got) != 0 {
		t.Errorf("runs too long to pair: %d ranges, want none", len(got))
	}
}

func FuzzChangedWords(f *testing.F) {
	f.Add("-a = b(c);\n-窑 é\n", "+a = d(c);\n+窑 è\n\n")
	f.Fuzz(func(t *testing.T, removed, added string) {
		check := func(text string, ranges []Range) {
			end := 0
			for _, r := range ranges {
				if r.Start <= end-1 || r.Start == 0 || r.End <= r.Start || strings.Contains(text[r.Start-1:r.End], "\n") {
					t.Fatalf("bad range %v in %q", r, text)
				}
				if utf8.ValidString(text) && text[strings.LastIndexByte(text[:r.Start], '\n')+1] < utf8.RuneSelf && !utf8.ValidString(text[r.Start:r.End]) {
					t.Fatalf("range %v cuts a character of %q", r, text)
				}
				end = r.End
			}
		}
		inRemoved, inAdded := ChangedWords(removed, added)
		check(removed, inRemoved)
		check(added, inAdded)
	})
}
