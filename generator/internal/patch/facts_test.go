package patch

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/threadpress/threadpress/generator/internal/message"
)

func describeTag(t Tag) string {
	if !t.IsPatch {
		return "no"
	}
	return fmt.Sprintf("v%d %d/%d", t.Version, t.Index, t.Total)
}

func TestReadTag(t *testing.T) {
	for subject, want := range map[string]string{
		"[PATCH take 2] t":                     "v2 1/1",
		"[PATCH 1/3, try #2] t":                "v2 1/3",
		"[PATCH rev2] t":                       "v2 1/1",
		"[PATCH v 2 1/3] t":                    "v2 1/3",
		"[PATCH retry 2] t":                    "v1 1/1",
		"[PATCH try 2/3] t":                    "v1 2/3",
		"[PATCH net-next-v2 1/2] t":            "v2 1/2",
		"[PATCH v4l 1/2] t":                    "v1 1/2",
		"[PATCH] (2/7) t":                      "v1 2/7",
		"(PATCH v2) t":                         "v2 1/1",
		"RFC: [PATCH 2/7] t":                   "v1 2/7",
		"RESEND [PATCH v2] t":                  "v2 1/1",
		"Subject: [PATCH v2] t":                "v2 1/1",
		"***SPAM*** [PATCH v2 1/3] t":          "v2 1/3",
		"[PATCH] t":                            "v1 1/1",
		"[PATCHv2 3/7] t":                      "v2 3/7",
		"[PATCH v4,02/11] t":                   "v4 2/11",
		"[kiln-dev] [RFC PATCH next V3 1/2] t": "v3 1/2",
		"[PATCH2/5] t":                         "v1 2/5",
		"[PATCH 4/6 v5] t":                     "v5 4/6",
		"[RESEND][PATCH 5.4 v2 08/10] t":       "v2 8/10",
		"[PATCH v5.10 1/2] t":                  "v1 1/2",
		"[PATCH 5.4/5.10] t":                   "v1 1/1",
		"[PATCH for-6.1/vent v4l2] t":          "v1 1/1",
		"[PATCH 1 of 2] t":                     "v1 1/2",
		"[Patch 2 / 2]: t":                     "v1 2/2",
		"[net,v2,1/2] t":                       "v2 1/2",
		"[RFC/PATCH-v2 (1/3)] t":               "v2 1/3",
		"[PATCH -v3] t":                        "v3 1/1",
		"[PATCHSET v2b 0/4] t":                 "v2 0/4",
		"[RFCv2] t":                            "v2 1/1",
		"[PATCH][next][V2] t":                  "v2 1/1",
		"[PATCH [vent] 1/2] t":                 "v1 1/2",
		"[CFT}[PATCH] t":                       "v1 1/1",
		"PATCH v2] t":                          "v2 1/1",
		"[PATCH v2} t":                         "v2 1/1",
		"[PATCH[ t":                            "v1 1/1",
		"PATCH: t":                             "v1 1/1",
		"[PATCH 1/999999999] t":                "v1 1/999999999",
		"[PATCH 1/99999999999999999999] t":     "v1 1/1",
		"Re: [PATCH 1/2] t":                    "no",
		"[kiln-dev] AW: [PATCH 1/2] t":         "no",
		"[GIT PULL v2] t":                      "no",
		"[dispatch] t":                         "no",
		"[patchwork] t":                        "no",
		"t":                                    "no",
	} {
		if tag := readTag(subject).Tag; describeTag(tag) != want || tag.Title != "t" {
			t.Errorf("%q: got %s %q, want %s", subject, describeTag(tag), tag.Title, want)
		}
	}
	got := readTag("[RFC RESEND net-next] fire at 1/2 power [v2]").Tag
	if want := (Tag{IsPatch: true, Version: 1, Index: 1, Total: 1, Title: "fire at 1/2 power [v2]", RFC: true, Resend: true, Tree: "net-next"}); got != want {
		t.Errorf("got %+v", got)
	}
}

const (
	rampStat  = " ramp.c | 2 +-\n 1 file changed, 1 insertion(+), 1 deletion(-)\n\n"
	rampPatch = "Slower.\n\nSigned-off-by: Mira <mira@example.org>\n---\n" + rampStat + rampDiff
)

func TestWhatIsAPatch(t *testing.T) {
	for _, c := range []struct{ subject, text, attached, want string }{
		{"[PATCH] t", rampDiff, "", "v1 1/1"},
		{"[RFC] t", rampDiff, "", "v1 1/1"},
		{"[PATCH] t", "Attached.\n", rampPatch, "v1 1/1"},
		{"t", rampPatch, "", "v1 1/1"},
		{"[PATCH 2/3] an empty commit", "Nothing.\n", "", "v1 2/3"},
		{"[PATCH v2 0/3] t", "Three.\n", "", "v2 0/3"},
		{"[PATCH v2 0/3] t", "Interdiff:\n" + rampDiff, "", "v2 0/3"},
		{"[PATCHSET v2] t", rampStat, "", "v2 0/0"},
		{"[PATCH 0/3] t", "> Three.\n\nGood.\n", "", "no"},
		{"Re: [PATCH] t", rampPatch, "", "no"},
		{"Fwd: [PATCH] t", rampPatch, "", "no"},
		{"[GIT PULL] t", rampPatch, "", "no"},
		{"[2/3] photos", "Pots.\n", "", "no"},
		{"It cracks", "I tried this:\n" + rampDiff, "", "no"},
		{"It cracks", "See the file.\n", rampPatch, "no"},
		{"Applied to the stable tree", "A note.\n\nSubject: t\n\n" + rampPatch, "", "no"},
	} {
		m := &message.Message{Subject: c.subject, Text: c.text, References: []string{"p@example.org"}, Attachments: []message.Attachment{{Text: c.attached}}}
		got := "no"
		if f := Inspect(m); f != nil {
			got = describeTag(f.Tag)
		}
		if got != c.want {
			t.Errorf("%q with %q: got %s, want %s", c.subject, c.text, got, c.want)
		}
	}
}

func reply(text string) *message.Message {
	return &message.Message{
		Subject: "Re: [PATCH] t", Text: text, References: []string{"p@example.org"},
		From: message.Address{Name: "Reyes, Ines", Address: "ines@example.org"},
	}
}

func TestTrailersGiven(t *testing.T) {
	const ines = "Reviewed-by: Ines Reyes <ines@example.org>"
	check := func(text string, want ...string) {
		t.Helper()
		var got []string
		if f := Inspect(reply(text + "\n")); f != nil {
			for _, given := range f.Gives {
				got = append(got, given.Line)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
	for _, line := range []string{
		ines, ines + " # for the docs", "Tested-by: ines@example.org",
		"Acked-by: Ines Reyes (Kilns) <reyes@work.example.org>",
		"Acked-by: I <INES+kiln@mail.example.org>",
		`Fixes: 1a2b3c4d ("vent: bug #4")`, "Closes: https://example.org/4",
	} {
		check("Good.\n\n"+line+"\n\nInes", line)
	}
	check("  Reviewed-by:\u00a0Ines  Reyes\n<ines@example.org>", ines)
	check("Reviewed-by: Ines Reyes <ines@example.org<mailto:ines@example.org>>", ines)
	check("Fixes: 1a2b3c4d (\"vent: open\nlater\")", `Fixes: 1a2b3c4d ("vent: open later")`)
	check(ines+"\nSigned-off-by: Ines Reyes <ines@example.org>\n"+rampDiff, ines)
	for _, text := range []string{
		"> " + ines, "-- \n" + ines, "Add my " + ines, "Reviewed-by: Ines Reyes",
		"Reviewed-by: Tobin Varga <tobin@example.org>", "Cc: ines@example.org", "Fixes: the door", "Link: see above",
	} {
		check(text)
	}
}

func TestFactsOfAPatch(t *testing.T) {
	const ines = "Reviewed-by: Ines Reyes <ines@example.org>"
	f := Inspect(&message.Message{Subject: "[PATCH] ask ines@example.org", Text: "[ Upstream commit 1a2b3c4d ]\n\n" + ines +
		"\n---\nAcked-by: Not Yet <no@example.org>\n" + rampDiff + "\nchange-id: 2020-ramp-1a2b\n"})
	given := Inspect(reply("reviewed-by: Reyes <Ines@example.org>\n"))
	if f.Added != 1 || f.Removed != 1 || !f.Backport || f.ChangeID == 0 ||
		!slices.Equal(f.Carried, []string{ines}) || !slices.Equal(f.Has, []uint64{given.Gives[0].Key}) {
		t.Errorf("got %+v", f)
	}
	for _, facts := range []*Facts{f, given} {
		facts.Hide(strings.NewReplacer("@example.org", "").Replace)
		if shown := fmt.Sprint(facts); strings.Contains(shown, "@") {
			t.Errorf("an address is left in %s", shown)
		}
	}
}

func TestLikeness(t *testing.T) {
	adding := func(from, to int, indent string) *Fingerprint {
		text := rampHeader + fmt.Sprintf("@@ -%d,0 +1,%d @@\n", len(indent), to-from)
		for i := from; i < to; i++ {
			text += fmt.Sprintf("+%sfire_shelf(%d);\n", indent, i)
		}
		return &Inspect(&message.Message{Subject: "[PATCH] t", Text: text}).Fingerprint
	}
	whole, halves := adding(0, 100, ""), adding(0, 50, "\t")
	halves.Merge(adding(50, 100, "  "))
	same, most, none := whole.Likeness(halves), whole.Likeness(adding(10, 110, "")), whole.Likeness(adding(100, 200, ""))
	if same != 100 || most < 50 || most == 100 || none != 0 {
		t.Errorf("likeness is %d for the same lines, %d for most and %d for none", same, most, none)
	}
}

func FuzzInspect(f *testing.F) {
	f.Add("[RFC PATCHv2 1 of 3] t", rampPatch)
	f.Add("Re: t", "Acked-by: I\n<ines@example.org<mailto:i>> # x\nFixes: 1a2b3c4d (\"a\nb\")\n")
	f.Fuzz(func(t *testing.T, subject, text string) {
		m := reply(text)
		m.Subject = subject
		facts := Inspect(m)
		if facts == nil {
			return
		}
		if facts.Tag.IsPatch == (len(facts.Gives) > 0) || facts.Tag.Index < 0 || facts.Tag.Total < 0 {
			t.Fatalf("got %+v", facts)
		}
		for _, given := range facts.Gives {
			if strings.ContainsAny(given.Line, "\r\n") {
				t.Fatalf("trailer %q is not one line", given.Line)
			}
		}
	})
}

func TestTrailersBelowOutlooksMark(t *testing.T) {
	found := findTrailers("-----Original Message-----\nLink: https://example.org/1\n\nAcked-by: Ines <ines@example.org>.\n")
	if len(found) != 1 || found[0].String() != "Acked-by: Ines <ines@example.org>" {
		t.Errorf("got %v", found)
	}
}

func TestOwnDiffs(t *testing.T) {
	const diff, history = "--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+b\n", "\nVon: Mira\nGesendet: Montag\n\n"
	for _, c := range []struct {
		subject, text string
		want          int
	}{
		{"AW: [PATCH] a", history + diff, 0},
		{"AW: [PATCH] a", diff + history + diff, 1},
		{"[PATCH] a", history + diff, 1},
		{"AW: Crash", "Von: Mira\nGesendet: Montag\nBetreff: Re: Crash\n\nHello,\n>Try it.\nOr this:\n" + diff, 1},
		{"AW: Crash", "Von: Mira\nGesendet: Montag\nBetreff: Re: Crash\n\n" + diff, 0},
		{"AW: Crash", "Von: Mira\nGesendet: Montag\nBetreff: Crash\n\n" + diff, 1},
	} {
		if got := len(Own(&message.Message{Subject: c.subject, Text: c.text})); got != c.want {
			t.Errorf("%q, %q: %d diffs, want %d", c.subject, c.text, got, c.want)
		}
	}
	if f := Inspect(&message.Message{Subject: "[PATCH] a", References: []string{"p"}, Text: history + diff}); f != nil {
		t.Errorf("a reply with no Re: is a patch: %+v", f)
	}
}
