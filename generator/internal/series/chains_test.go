package series

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// posted returns a cover letter and its patches. The letters name their mails, and
// each change gives a patch its title and its diff.
func posted(letter, tag, title string, changes ...string) []mail {
	subject := func(n int, title string) string { return fmt.Sprintf("[%s %d/%d] %s", tag, n, len(changes), title) }
	mails := []mail{{id: letter + "0", subject: subject(0, title), wait: day}}
	for i, change := range changes {
		mails = append(mails, mail{id: fmt.Sprint(letter, i+1), parent: letter + "0", subject: subject(i+1, "Adjust the "+change), change: change})
	}
	return mails
}

func allBy(from string, mails []mail) []mail {
	for i := range mails {
		mails[i].from = from
	}
	return mails
}

// alone returns one of the patches of [posted], sent by itself.
func alone(id, tag, change string) mail {
	return mail{id: id, subject: "[" + tag + "] Adjust the " + change, change: change, wait: day}
}

func (m mail) under(parent string) mail { m.parent = parent; return m }

func (m mail) saying(text string) mail { m.text = text; return m }

func TestOnePatchSentAgain(t *testing.T) {
	v1 := posted("a", "PATCH", "Slower ramps", "heat", "cool", "vent")
	then := func(more ...mail) []mail { return slices.Concat(v1, more) }
	const first = "v1 a0: a1 a2 a3; "
	runCases(t, []seriesCase{
		{"in a thread of its own", first + "v2 a1 b a3 <a0", then(alone("b", "PATCH v2", "cool"))},
		{"in reply", first + "v2 a1 b a3 <a0", then(alone("b", "PATCH v2", "cool").under("a2").by("ilse"))},
		{"with its number", first + "v2 a1 b a3 <a0", then(alone("b", "PATCH v2 2/3", "cool"))},
		{"retitled", first + "v2 a1 b a3 <a0", then(mail{id: "b", subject: "[PATCH v2] Spare thick pieces", change: "cool"})},
		{"twice, and another between", first + "v2 a1 b a3 <a0; v2 c b a3 <b; v3 c d a3 <c",
			then(alone("b", "PATCH v2", "cool"), alone("c", "PATCH v2", "heat"), alone("d", "PATCH v3", "cool"))},
		{"before a whole version of that number", first + "v2 a1 b a3 <a0; v2 c0: c1 c2 c3 <b",
			slices.Concat(then(alone("b", "PATCH v2", "cool")), posted("c", "PATCH v2", "Slower ramps", "heat", "cool", "vent"))},
		{"counted apart from its series", "v4 a0: a1 a2; v4 a1 b <a0",
			append(posted("a", "PATCH v4", "Slower ramps", "heat", "cool"), alone("b", "PATCH v2 2/2", "cool").under("a2"))},

		{"split off", first + "v2 b; v2 c0: c1 c2 <a0",
			slices.Concat(then(alone("b", "PATCH v2", "cool")), posted("c", "PATCH v2", "Slower ramps", "heat", "vent"))},
		{"the rest is dropped", "v1 a0: a1 a2; v2 b <a0",
			append(posted("a", "PATCH", "Slower ramps", "heat", "cool"), alone("b", "PATCH v2", "cool").saying("v2: drop the first patch"))},
		{"all that this list got of a version", first + "v2 b -1 -3 <a0", then(alone("b", "PATCH v2 2/3", "cool").under("absent"))},
		{"by a stranger", first + "v2 b", then(alone("b", "PATCH v2", "cool").by("ilse").saying("x").in(2 * year))},
		{"a backport", first + "v2 b", then(alone("b", "PATCH v2 5.4.y", "cool"))},
	})
}

func TestKeptPatchesAreNotSuperseded(t *testing.T) {
	mails := append(posted("a", "PATCH", "Slower ramps", "heat", "cool"), alone("b", "PATCH v2", "cool"))
	for want, mails := range map[string][]mail{
		"a2":         mails,
		"a0 a1 a2 b": slices.Concat(mails, posted("c", "PATCH v3", "Slower ramps", "heat", "cool")),
	} {
		var superseded []string
		for m, p := range arrange(copiesOf(mails)).byMessage {
			if p.Superseded() {
				superseded = append(superseded, m.ID)
			}
		}
		if slices.Sort(superseded); strings.Join(superseded, " ") != want {
			t.Errorf("%s are superseded, want %s", superseded, want)
		}
	}
}

func TestBatches(t *testing.T) {
	const pause = 25 * 60
	start := []mail{{id: "a", subject: "[PATCH v3 0/4] t"}, sent("b", "a", "[PATCH v3 1/4]"), sent("c", "a", "[PATCH v3 2/4]")}
	then := func(more ...mail) []mail { return slices.Concat(start, more) }
	const apart = "v3 a: b c -3 -4; "
	runCases(t, []seriesCase{
		{"two", "v3 a: b c d e", then(sent("d", "", "[PATCH v3 3/4]").in(pause), sent("e", "d", "[PATCH v3 4/4]"))},
		{"three", "v3 a: b c d e", then(sent("d", "", "[PATCH v3 3/4]").in(pause), sent("e", "", "[PATCH v3 4/4]").in(pause))},
		{"the rest has no version", "v3 a: b c d e", then(sent("d", "", "[PATCH 3/4]").in(pause), sent("e", "d", "[PATCH 4/4]"))},
		{"a gap", apart + "v3 e -1 -2 -3", then(sent("e", "", "[PATCH v3 4/4]").in(pause))},
		{"another version", apart + "v4 d e -1 -2", then(sent("d", "", "[PATCH v4 3/4]").in(pause), sent("e", "d", "[PATCH v4 4/4]"))},
		{"under another cover letter", apart + "v3 d -1 -2 -4", then(sent("d", "absent", "[PATCH v3 3/4]").in(pause))},
	})
}

func TestChainsLeadToTheLatest(t *testing.T) {
	const title = "Slower ramps"
	stale := []mail{alone("x", "PATCH v2 1/2", "cool").under("b0").in(0), alone("y", "PATCH v2 2/2", "vent").under("b0").in(0)}
	restart := posted("b", "PATCH v2", title, "heat", "cool")
	restart[0].wait = 60 * day
	cases := []seriesCase{
		{"stale files under the cover letter", "v1 a0: a1 a2; v2 b0: b1 b2 b3 <a0; v2 x y; v3 c0: c1 c2 <b0", slices.Concat(
			posted("a", "PATCH", title, "heat", "cool"), posted("b", "PATCH v2", title, "heat", "cool", "vent"), stale,
			posted("c", "PATCH v3", title, "cool", "vent"))},
		{"one half, by another, and then the other half", "v1 a0: a1 a2 a3 a4; v2 b0: b1 b2 <a0; v3 c0: c1 c2 <b0", slices.Concat(
			posted("a", "PATCH", title, "heat", "cool", "vent", "door"), allBy("ilse", posted("b", "PATCH v2", title, "heat", "cool")),
			posted("c", "PATCH v3", title, "vent", "door"))},
		{"taken over and retitled", "v7 a0: a1 a2 a3 a4; v8 b0: b1 b2 b3 b4 <a0", slices.Concat(
			posted("a", "PATCH v7", title, "heat", "cool", "vent", "door"), allBy("ilse", posted("b", "PATCH v8", "Ramps by cone", "heat", "cone", "lid", "fan")))},
		{"counted anew", "v9 a0: a1 a2; v2 b0: b1 b2 <a0", slices.Concat(posted("a", "PATCH v9", title, "heat", "cool"), restart)},
	}
	runCases(t, cases)
	for _, c := range cases {
		all := arrange(copiesOf(c.mails)).All
		for _, s := range all {
			if s.Latest() != all[len(all)-1] {
				t.Errorf("%s: %s leads to %s", c.name, s.Head.ID, s.Latest().Head.ID)
			}
		}
	}
	runCases(t, []seriesCase{
		{"split under two titles", "v1 a0: a1 a2 a3 a4; v2 b0: b1 b2 <a0; v2 c0: c1 c2", slices.Concat(
			posted("a", "PATCH", title, "heat", "cool", "vent", "door"), posted("b", "PATCH v2", title, "heat", "cool"),
			posted("c", "PATCH v2", "Fresh air", "vent", "door"))},
		{"the same fix by two", "v1 a; v1 b; v2 c <a", []mail{alone("a", "PATCH", "heat"), alone("b", "PATCH", "heat").by("ilse"), alone("c", "PATCH v2", "heat")}},
	})
}

func TestVersionsFromTitles(t *testing.T) {
	// Each cover letter is sent a day after the last, or at once if it starts with "+".
	for want, covers := range map[string][]string{
		"1 2 3 3/1 3/2 4": {"Ramps", "Ramps v2", "Ramps (V3)", "Ramps v3", "+Ramps v3", "Ramps v4"},
		"5 6":             {"Ramps v5", "Ramps v6"},
		"1":               {"Support cone v2"},
		"1 1/1":           {"Support cone v2", "Support cone v2"},
		"1 3":             {"Support cone v2", "v3:Support cone v2"},
	} {
		var mails []mail
		for i, cover := range covers {
			tag := "PATCH"
			if version, title, found := strings.Cut(cover, ":"); found {
				tag, cover = tag+" "+version, title
			}
			next := posted(string(rune('a'+i)), tag, strings.TrimPrefix(cover, "+"), "heat", "cool")
			if cover[0] == '+' {
				next[0].wait = 0
			}
			mails = append(mails, next...)
		}
		var got []string
		for s := arrange(copiesOf(mails)).All[0]; s != nil; s = s.Next {
			got = append(got, strings.TrimSuffix(fmt.Sprintf("%d/%d", s.Version, s.Repeat), "/0"))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: versions and repeats are %s, want %s", covers, got, want)
		}
	}
}
