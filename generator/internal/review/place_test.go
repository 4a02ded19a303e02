package review

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// All mail in these tests is invented.
const rampPatch = `The ramp overshoots when the probe is cold, because the first reading
is taken before the probe has settled. Bo reported:

> It cracked two of my bowls on the very first firing.

Wait for a second reading.

Fixes: 0123456789ab ("kiln: add a ramp")
Signed-off-by: Ada <ada@example.org>
---
 ramp.c | 9 ++++++++-
 1 file changed, 8 insertions(+), 1 deletion(-)

diff --git a/ramp.c b/ramp.c
index 1111111..2222222 100644
--- a/ramp.c
+++ b/ramp.c
@@ -10,3 +10,6 @@ int ramp_start(struct kiln *k)
 	int first = probe_read(k->probe);
+	if (first < 0) {
+		return -EIO;
+	}
 	k->target = first + k->rate;
 	heater_on(k->heater);
@@ -40,3 +43,7 @@ int ramp_step(struct kiln *k)
 	int now = probe_read(k->probe);
+	if (now < 0) {
+		return -EIO;
+	}
 	k->elapsed++;
-	k->error = k->target - now;
+	k->last_error = clamp(k->target - now, -MAX_STEP, MAX_STEP);
+	return 0;
` + "-- \n2.47.0\n"

func quoted(text string) string {
	return "> " + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n> ") + "\n"
}

// placed gives each comment as "line number in the patch: answer".
func placed(patchText, reply string) (got []string) {
	comments, _ := NewTarget(patchText).Place(reply)
	for _, c := range comments {
		got = append(got, fmt.Sprintf("%d: %s", strings.Count(patchText[:c.At], "\n"), strings.TrimSpace(reply[c.AnswerStart:c.AnswerEnd])))
	}
	return got
}

func TestPlace(t *testing.T) {
	const first, now = "> +\tif (first < 0) {\n", "> +\tif (now < 0) {\n"
	const closing = "> +\t\treturn -EIO;\n> +\t}\n"
	unsigned, _, _ := strings.Cut(rampPatch, "-- \n2")
	commit, _, _ := strings.Cut(rampPatch, "---\n")
	for name, c := range map[string]struct {
		reply string
		want  []string
	}{
		"two answers": {
			"On Monday, Ada wrote:\n" + first + "\nCan it be?\n\n[...]\n" + now + ">\n\nDitto\n\n-- \nBo\n",
			[]string{"20: Can it be?", "27: Ditto"},
		},
		"commit message":          {"> Wait for a second reading.\n\nHow long?\n", []string{"6: How long?"}},
		"part of a line":          {"> when the probe is cold, because\nOr wet.\n", []string{"1: Or wet."}},
		"rewrapped":               {"> The ramp overshoots when the probe is cold, because the\n> first reading > is taken before the probe has settled.\nSince when?\n", []string{"2: Since when?"}},
		"wrapped without a mark":  {"> +\tk->last_error = clamp(k->target - now,\n-MAX_STEP, MAX_STEP);\n\nToo wide.\n", []string{"32: Too wide."}},
		"mangled spaces":          {">+\u00a0\u00a0 if (now <\u00a00) {\nNever true.\n", []string{"27: Never true."}},
		"bar":                     {"| +\tif (now < 0) {\n\nNever true.\n", []string{"27: Never true."}},
		"initials":                {"  AL> +\tif (now < 0) {\n\nNever true.\n", []string{"27: Never true."}},
		"indented":                {"Ada wrote:\n  >  \theater_on(k->heater);\n\nToo soon.\n", []string{"24: Too soon."}},
		"listing in the answer":   {now + "The compiler says:\n > 41\tif (now < 0) {\n", []string{"27: The compiler says:\n > 41\tif (now < 0) {"}},
		"brace by its run":        {now + closing + "No braces.\n", []string{"29: No braces."}},
		"brace by order":          {now + "Hm, why?\n" + closing + "No braces.\n", []string{"27: Hm, why?", "29: No braces."}},
		"order across a snip":     {">  \tk->target = first + k->rate;\n> [...]\n" + closing + "No braces.\n", []string{"29: No braces."}},
		"order across a cut":      {">  \tk->target = first + k->rate;\n" + closing + "No braces.\n", []string{"29: No braces."}},
		"repeated lines":          {closing + "No braces.\n", nil},
		"lone brace":              {"> +\t}\nNo braces.\n", nil},
		"another version":         {"> +\tif (now <= 0) {\n" + closing + "No braces.\n", nil},
		"proposed change":         {"> +\tsettle(k->probe);\n>  \tk->target = first + k->rate;\n>  \theater_on(k->heater);\nThat works.\n", nil},
		"the patch quotes":        {"> > It cracked two of my bowls on the very first firing.\n> [...]\n" + now + "Never true.\n", []string{"27: Never true."}},
		"deeper":                  {"Bo wrote:\n> Ada wrote:\n>" + now + ">\n> Never true.\n\nIt is when unplugged.\n", []string{"27: It is when unplugged."}},
		"deeper, repeating code":  {">" + now + "> Move it below this:\n> \theater_on(k->heater);\n\nWill do.\n", []string{"27: Will do."}},
		"deeper, under a tag":     {">" + now + "> Acked-by: Bo <bo@example.org>\n\nI will send it on.\n", nil},
		"attribution":             {first + "\nOn Mon, 2 Mar 2026 at 10:00, Ada\n<ada@example.org> wrote:\n" + now + "<snip>\n" + closing, nil},
		"sign-off":                {now + "\nNever true.\n\nThanks,\nbo k\n", []string{"27: Never true."}},
		"only a name":             {now + "\n-Bo.\n", nil},
		"only thanks":             {first + "\nThanks, Ada!\n" + now, nil},
		"only a tag":              {now + "\nFeel free to add:\n\nReviewed-by: Bo <bo@example.org>\n", nil},
		"comment and tag":         {now + "\nNever true.\n\nWith that gone,\nReviewed-by: Bo <bo@example.org>\n", []string{"27: Never true."}},
		"applied":                 {"> Wait for a second reading.\n\nApplied, thanks!\n\n[1/1] kiln: wait\n", nil},
		"footer":                  {now + "\n" + strings.Repeat("_", 47) + "\nKiln mailing list\nkiln@example.org\nhttps://example.org/mailman/listinfo/kiln\n", nil},
		"remark after a cut":      {first + "[...]\n\nPlease rebase.\n", nil},
		"remark under it all":     {quoted(rampPatch) + "\nWe should do this in hardware.\n", []string{"33: We should do this in hardware."}},
		"remark under the diff":   {quoted(unsigned) + "\nWe should do this in hardware.\n", []string{"33: We should do this in hardware."}},
		"remark under the tags":   {quoted(commit) + "\nWe should do this in hardware.\n", nil},
		"about the tags":          {quoted(commit) + "\nThe Fixes line is wrong.\n", []string{"9: The Fixes line is wrong."}},
		"naming the last lines":   {quoted(unsigned) + "\nMAX_STEP is too small.\n", []string{"33: MAX_STEP is too small."}},
		"trimmed to the end":      {"> +\treturn 0;\n\nMake it void.\n", []string{"33: Make it void."}},
		"reminder under it all":   {quoted(rampPatch) + "\nAny comments on this?\n", nil},
		"approval with a doubt":   {now + "\nLooks good, but is it ever true?\n", []string{"27: Looks good, but is it ever true?"}},
		"comment above a tag":     {now + "\nUse a tab here, not spaces. With that fixed:\nAcked-by: Bo <bo@example.org>\n", []string{"27: Use a tab here, not spaces. With that fixed:"}},
		"wrapped before an arrow": {">  \tk->target = first + k-\n> >rate;\n>  \theater_on(k->heater);\n> @@ -40,3 +43,7 @@ int ramp_step(struct\n> kiln *k)\n\nToo soon.\n", []string{"25: Too soon."}},
		"code between dashes":     {first + "\nTry:\n--\nsettle(k)\n--\nOr not.\n" + now + "Same.\n", []string{"20: Try:\n--\nsettle(k)\n--\nOr not.", "27: Same."}},
		"code below dashes":       {first + "\nTry:\n--\nsettle(k);\n", []string{"20: Try:\n--\nsettle(k);"}},
		"answers below dashes":    {first + "\nCan it be?\n--\nSee below.\n" + now + "Same.\n", []string{"20: Can it be?\n--\nSee below.", "27: Same."}},
		"signature with no space": {now + "\nNever true.\n\n--\nBo Lind\nKilns and more, since 1999\n", []string{"27: Never true."}},
		"top post":                {"Never true.\n\n" + now, nil},
	} {
		if got := placed(rampPatch, c.reply); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestPlaceGivesTheQuoteOfThePatch(t *testing.T) {
	const quote = ">>  \tint now = probe_read(k->probe);\n>> +\tif (now < 0) {\n"
	reply := "> Ada wrote:\n" + quote + ">\n> Never true.\n\nIt is.\n"
	comments, _ := NewTarget(rampPatch).Place(reply)
	if len(comments) != 1 || reply[comments[0].QuoteStart:comments[0].QuoteEnd] != quote {
		t.Errorf("got %+v", comments)
	}
}

func TestPlaceGivesTheFirstAnswerThatItMissed(t *testing.T) {
	const placeable = "> +\tif (first < 0) {\nCan it be?\n"
	for reply, want := range map[string]string{
		placeable + "> a line of another patch\nWrong.\n> and one more\nWrong too.\n": "Wrong.\n",
		placeable + "> +\treturn 0;\n\nOtherwise looks good.\n":                       "",
	} {
		if comments, missed := NewTarget(rampPatch).Place(reply); len(comments) != 1 || reply[missed.Start:missed.End] != want {
			t.Errorf("%q: %d comments, and %q missed", reply, len(comments), reply[missed.Start:missed.End])
		}
	}
}

func TestPlaceStopsAtItsBudget(t *testing.T) {
	const last = "and the only line of its kind\n"
	patchText := strings.Repeat("one line over and over\n", 50_000) + last
	reply := strings.Repeat("> a line that is not there\nWhy not?\n", 50_000) + "> " + last + "Found it?\n"
	if got := placed(patchText, reply); got != nil {
		t.Errorf("got %q, so every quote was searched for", got)
	}
}

func FuzzPlace(f *testing.F) {
	f.Add(rampPatch, "> +\tif (now < 0) {\n[...]\n>> Wait for a second reading.\n> Why?\n\nBecause.\n")
	f.Add(rampPatch, quoted(rampPatch)+"MAX_STEP here")
	f.Add("one line of prose, no more", "> one line of prose,\nno more\nIs it so?")
	f.Fuzz(func(t *testing.T, patchText, reply string) {
		end := 0
		comments, missed := NewTarget(patchText).Place(reply)
		if missed.Start > missed.End || missed.End > len(reply) {
			t.Fatalf("%+v is not in the reply", missed)
		}
		for _, c := range comments {
			if !slices.IsSorted([]int{end, c.QuoteStart, c.QuoteEnd - 1, c.AnswerStart - 1, c.AnswerEnd - 2, len(reply) - 2}) {
				t.Fatalf("%+v is out of order", c)
			}
			if c.At < 1 || c.At < len(patchText) && patchText[c.At-1] != '\n' {
				t.Fatalf("%+v is not at a line's end", c)
			}
			end = c.AnswerEnd
		}
	})
}
