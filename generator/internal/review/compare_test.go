package review

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/threadpress/threadpress/generator/internal/testenv"
)

// summary writes pairs as the first columns of git range-diff.
func summary(pairs []Pair) (rows []string) {
	number := func(i int) string { return strings.Replace(fmt.Sprint(i+1, ":"), "0:", "-:", 1) }
	for _, p := range pairs {
		rows = append(rows, number(p.Old)+" "+"=!><"[p.Status:p.Status+1]+" "+number(p.New))
	}
	return rows
}

func code(name string, lines int) (text string) {
	for i := range lines {
		text += fmt.Sprintf("\t%s_step(kiln, %d);\n", name, i)
	}
	return text
}

func postings(r testenv.Repo, revisions string) (postings []Posting) {
	for _, mail := range strings.Split(r.Git("format-patch", "--stdout", "-k", revisions), "\nSubject: ")[1:] {
		title, text, _ := strings.Cut(mail, "\n\n")
		postings = append(postings, Posting{title, text})
	}
	return postings
}

func TestCompareAgreesWithGit(t *testing.T) {
	r := testenv.NewRepo(t)
	base := "int fire(void)\n{\n" + code("base", 20)
	r.Commit("Start", "fire.c", base)
	r.Git("tag", "base1")
	r.Commit("Cool at the end", "fire.c", base+code("cool", 5))
	r.Commit("Add a ramp", "ramp.c", code("ramp", 20))
	r.Commit("Add a buzzer", "buzzer.c", code("buzzer", 20))
	r.Commit("Add a vent", "vent.c", code("vent", 20))
	r.Commit("Add a probe", "probe.c", code("probe", 20))
	r.Commit("Add a timer\n\nIt counts hours.", "timer.c", code("timer", 20))
	r.Git("tag", "v1")

	r.Git("checkout", "-q", "base1")
	base = "// Shifts every line.\n\n" + base
	r.Commit("Explain", "fire.c", base)
	r.Git("tag", "base2")
	r.Commit("Cool at the end", "fire.c", base+code("cool", 5))
	r.Commit("Add a ramp", "ramp.c", code("ramp", 21))
	r.Commit("Read the thermocouple", "probe.c", code("probe", 19))
	r.Commit("Add a vent", "vent.c", code("vent", 20))
	r.Commit("Add a door", "door.c", code("door", 20))
	r.Commit("Add a timer\n\nIt counts minutes.", "timer.c", code("timer", 20))

	var byGit []string
	for row := range strings.Lines(r.Git("range-diff", "--no-patch", "--no-color", "base1..v1", "base2..HEAD")) {
		f := strings.Fields(row)
		byGit = append(byGit, f[0]+" "+f[2]+" "+f[3])
	}
	want := []string{"1: = 1:", "2: ! 2:", "3: < -:", "5: ! 3:", "4: = 4:", "-: > 5:", "6: ! 6:"}
	if got := summary(Compare(postings(r, "base1..v1"), postings(r, "base2..HEAD"))); !slices.Equal(got, want) || !slices.Equal(got, byGit) {
		t.Errorf("got %q\ngit %q\nwant %q", got, byGit, want)
	}
}

func TestCompareText(t *testing.T) {
	for name, c := range map[string]struct {
		edits          []string
		message, patch string
	}{
		"rebased":         {edits: []string{"-40,3 +43,7", "-90,3 +93,7", "1111111..", "3333333..", "| 9 ", "|  9 ", "2.47.0", "2.48.1"}},
		"with a note":     {edits: []string{"\n---\n", "\n---\nv2: no change\n\n"}},
		"without its ---": {edits: []string{"\n---\n", "\n\n"}},
		"acked": {
			edits:   []string{"Ada <ada@example.org>\n", "Ada <ada@example.org>\nAcked-by: Bo\n"},
			message: "@@ Commit message\n \n Fixes: 0123456789ab (\"kiln: add a ramp\")\n Signed-off-by: Ada <ada@example.org>\n+Acked-by: Bo\n",
		},
		"reworked": {
			edits: []string{"+\treturn 0;", "+\treturn now;"},
			patch: "@@ ramp.c: int ramp_step(struct kiln *k)\n  \tk->elapsed++;\n -\tk->error = k->target - now;\n" +
				" +\tk->last_error = clamp(k->target - now, -MAX_STEP, MAX_STEP);\n-+\treturn 0;\n++\treturn now;\n",
		},
		"new mode": {
			edits: []string{"index 1", "old mode 100644\nnew mode 100755\nindex 1"},
			patch: "@@ ramp.c\n  ## ramp.c ##\n+ old mode 100644\n+ new mode 100755\n @@ int ramp_start(struct kiln *k)\n" +
				"  \tint first = probe_read(k->probe);\n +\tif (first < 0) {\n",
		},
	} {
		want := Pair{Message: c.message, Patch: c.patch}
		if c.message+c.patch != "" {
			want.Status = Changed
		}
		if name == "acked" {
			want.Status = TagsOnly
		}
		got := Compare([]Posting{{"Wait", rampPatch}}, []Posting{{"Wait", strings.NewReplacer(c.edits...).Replace(rampPatch)}})
		if !slices.Equal(got, []Pair{want}) {
			t.Errorf("%s:\ngot  %#v\nwant %#v", name, got, want)
		}
	}
}

func newFile(title, name, text string) Posting {
	return Posting{title, fmt.Sprintf("---\n--- /dev/null\n+++ b/%s\n@@ -0,0 +1,%d @@\n+%s\n",
		name, strings.Count(text, "\n"), strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n+"))}
}

func TestCompareRepeatedTitles(t *testing.T) {
	ramp, vent := newFile("Tidy", "ramp.c", code("ramp", 9)), newFile("Tidy", "vent.c", code("vent", 9))
	if got := summary(Compare([]Posting{ramp, vent}, []Posting{vent, ramp})); !slices.Equal(got, []string{"2: = 1:", "1: = 2:"}) {
		t.Errorf("got %q", got)
	}
}

func TestCompareHugeSeries(t *testing.T) {
	same := slices.Repeat([]Posting{newFile("Tidy", "ramp.c", code("ramp", 3))}, 10_000)
	for i, p := range Compare(same, same) {
		if p != (Pair{Old: i, New: i}) {
			t.Fatalf("pair %d is %+v", i, p)
		}
	}
	a, b := newFile("Table", "t.c", strings.Repeat("0\n0\n1\n", 10_000)), newFile("Table", "t.c", strings.Repeat("1\n1\n0\n", 10_000))
	diff := Compare([]Posting{a}, []Posting{b})[0].Patch
	if gone, come := strings.Count(diff, "\n-+0")-strings.Count(diff, "\n++0"), strings.Count(diff, "\n++1")-strings.Count(diff, "\n-+1"); gone != 10_000 || come != 10_000 {
		t.Errorf("%d zeros went and %d ones came, want 10000 of each", gone, come)
	}
}

func FuzzCompare(f *testing.F) {
	f.Add(rampPatch+"\f"+rampPatch[200:], strings.ReplaceAll(rampPatch, "now", "then")+"\fnew")
	f.Fuzz(func(t *testing.T, older, newer string) {
		postings := func(text string) (all []Posting) {
			for part := range strings.SplitSeq(text, "\f") {
				all = append(all, Posting{part[:min(len(part), 3)], part})
			}
			return all
		}
		before, after := postings(older), postings(newer)
		olds, news := map[int]bool{}, 0
		for _, p := range Compare(before, after) {
			if olds[p.Old] || p.New >= 0 && p.New != news {
				t.Fatalf("%+v is repeated or out of order", p)
			}
			if p.Old >= 0 {
				olds[p.Old] = true
			}
			if p.New >= 0 {
				news++
			}
			for line := range strings.Lines(p.Message + p.Patch) {
				if !strings.Contains(" +-", line[:1]) && !strings.HasPrefix(line, "@@") {
					t.Fatalf("bad line %q", line)
				}
			}
		}
		if len(olds) != len(before) || news != len(after) {
			t.Fatal("a patch is missing")
		}
	})
}
