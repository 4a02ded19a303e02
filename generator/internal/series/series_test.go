package series

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/zeebo/xxh3"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/patch"
	"github.com/threadpress/threadpress/generator/internal/scan"
)

// A mail is invented. Each is sent a second after the one before, plus wait.
type mail struct {
	id, parent, subject string
	change              string // names the file and the lines that its diff adds
	text                string
	from                string // "mira" if empty
	cites               string
	wait                int64
	removed             bool
}

func copiesOf(mails []mail) []scan.Found {
	var copies []scan.Found
	date := int64(1_600_000_000)
	for _, m := range mails {
		date += 1 + m.wait
		if m.from == "" {
			m.from = "mira"
		}
		r := &scan.Record{ID: m.id, Date: date, Removed: m.removed}
		var references []string
		if m.parent != "" {
			references = []string{m.parent}
		}
		if m.change != "" {
			m.text += fmt.Sprintf("\n---\n--- a/%[1]s.c\n+++ b/%[1]s.c\n@@ -0,0 +1,2 @@\n+prepare_the(%[1]s);\n+adjust_the(%[1]s);\n", m.change)
		}
		if !m.removed {
			r.From = message.Address{Name: m.from, Address: m.from + "@example.org"}
			r.Subject, r.Author, r.Mentions = m.subject, xxh3.HashString(m.from), []uint64{scan.Mention(m.cites)}
			r.Patch = patch.Inspect(&message.Message{Subject: m.subject, From: r.From, References: references, Text: m.text})
		}
		copies = append(copies, scan.Found{Record: r, Kinship: scan.Kinship{References: references}, Time: date})
	}
	return copies
}

func arrange(copies []scan.Found) *Set {
	return Arrange(archive.Arrange(copies, nil, []string{"kiln"}, false, archive.Repairs{}))
}

// describe gives each series as "v2 cover: patches -missing <previous".
func describe(set *Set) string {
	var all []string
	for _, s := range set.All {
		line := fmt.Sprintf("v%d", s.Version)
		if s.Cover != nil {
			line += " " + s.Cover.Message.ID + ":"
		}
		for _, p := range s.Patches {
			line += " " + p.Message.ID
		}
		for _, n := range s.Missing() {
			line += fmt.Sprintf(" -%d", n)
		}
		if s.Previous != nil {
			line += " <" + s.Previous.Head.ID
		}
		all = append(all, line)
	}
	return strings.Join(all, "; ")
}

type seriesCase struct {
	name, want string
	mails      []mail
}

// runCases tries each case in several orders of input.
func runCases(t *testing.T, cases []seriesCase) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			for range 5 {
				copies := copiesOf(c.mails)
				random.Shuffle(len(copies), func(i, j int) { copies[i], copies[j] = copies[j], copies[i] })
				set := arrange(copies)
				checkShape(t, set)
				if got := describe(set); got != c.want {
					t.Fatalf("got  %s\nwant %s", got, c.want)
				}
			}
		})
	}
}

// checkShape holds a set to what pages rely on.
func checkShape(t *testing.T, set *Set) {
	t.Helper()
	seen, members := map[*Series]bool{}, 0
	for _, s := range set.All {
		if s.Previous != nil && (!seen[s.Previous] || s.Previous.Next != s) || s.isStale() && (s.Previous != nil || s.Next.isStale()) {
			t.Fatalf("the chain forks or loops at %s", s.Head.ID)
		}
		last := s
		for n := 0; n < 100 && last.Next != nil; n++ {
			last = last.Next
		}
		if s.Latest() != last.Latest() || s.Latest().Next != nil {
			t.Fatalf("%s does not lead to its latest version", s.Head.ID)
		}
		if seen[s] = true; set.Of(s.Head).Series != s {
			t.Fatalf("%s heads a series that it is not in", s.Head.ID)
		}
		if s.Cover != nil {
			members++
		}
		for i, p := range s.Patches {
			if p.Index < 1 || p.Index > s.Total || i > 0 && p.Index <= s.Patches[i-1].Index || set.Of(p.Message) != p {
				t.Fatalf("%s is out of place under %s", p.Message.ID, s.Head.ID)
			}
			if p.Series == s {
				members++
			}
		}
	}
	if members != len(set.byMessage) {
		t.Fatalf("%d patches, but %d in series", len(set.byMessage), members)
	}
}

// after returns a first version of three mails, and then more.
func after(more ...mail) []mail {
	return append([]mail{
		{id: "a0", subject: "[PATCH 0/2] Slower ramps"},
		{id: "a1", parent: "a0", subject: "[PATCH 1/2] Slow the heating", change: "heat"},
		{id: "a2", parent: "a0", subject: "[PATCH 2/2] Slow the cooling", change: "cool"},
	}, more...)
}

// sent returns a patch whose title and diff are both made from its ID.
func sent(id, parent, tag string) mail {
	return mail{id: id, parent: parent, subject: tag + " " + id, change: id}
}

func (m mail) by(from string) mail { m.from = from; return m }

func (m mail) in(seconds int64) mail { m.wait = seconds; return m }

func TestGrouping(t *testing.T) {
	runCases(t, []seriesCase{
		{"shallow", "v1 a0: a1 a2", after()},
		{"deep", "v3 a b c", []mail{sent("a", "", "[PATCH v3 1/3]"), sent("b", "a", "[PATCH v3 2/3]"), sent("c", "b", "[PATCH v3 3/3]")}},
		{"deep and out of order", "v1 a b c", []mail{sent("c", "", "[PATCH 3/3]"), sent("a", "c", "[PATCH 1/3]"), sent("b", "a", "[PATCH 2/3]")}},
		{"absent cover, two authors", "v1 a b", []mail{sent("b", "x", "[PATCH 2/2]"), sent("a", "x", "[PATCH 1/2]").by("ilse")}},
		{"incomplete", "v1 b -1 -3", []mail{sent("b", "x", "[PATCH 2/3]")}},
		{"removed patch", "v1 a -2", []mail{sent("a", "", "[PATCH 1/2]"), {id: "b", parent: "a", removed: true}}},
		{"afterthought", "v1 a0: a1 a2 b", after(sent("b", "a2", "[PATCH 3/2]").in(day))},
		{"lone patch in the discussion", "v1 a0: a1 a2; v1 b", after(sent("b", "a0", "[PATCH]"))},
		{"two to a thread", "v1 a0: a1 a2; v1 b c", after(sent("b", "a0", "[PATCH 1/2]"), sent("c", "a0", "[PATCH 2/2]"))},
		{"version on the cover alone", "v3 a: b", []mail{{id: "a", subject: "[PATCH v3 0/1] t"}, sent("b", "a", "[PATCH]")}},
		{"cover miscounts", "v1 a: b c", []mail{{id: "a", subject: "[PATCH 0/5] t"}, sent("b", "a", "[PATCH 1/2]"), sent("c", "a", "[PATCH 2/2]")}},
		{"two sent in one go", "v1 a: c d; v1 x: b", []mail{
			{id: "a", subject: "[PATCH 0/2] t"}, {id: "x", parent: "a", subject: "[PATCH 0/1] u"},
			sent("b", "a", "[PATCH 1/1]"), sent("c", "a", "[PATCH 1/2]"), sent("d", "a", "[PATCH 2/2]"),
		}},
		{"cover with no number", "v2 a: b -2", []mail{{id: "a", subject: "[PATCHSET v2] t"}, sent("b", "a", "[PATCH 1/2]")}},
		{"no cover after all", "", []mail{{id: "a", subject: "[RFC] An idea"}, {id: "b", subject: "[0/3] photos"}}},
		{"unthreaded", "v1 a b", []mail{sent("a", "", "[PATCH 1/2]"), sent("b", "", "[PATCH 2/2]").in(300)}},
		{"unthreaded, far apart", "v1 a -2; v1 b -1", []mail{sent("a", "", "[PATCH 1/2]"), sent("b", "", "[PATCH 2/2]").in(day)}},
		{"unthreaded, two authors", "v1 a -2; v1 b -1", []mail{sent("a", "", "[PATCH 1/2]"), sent("b", "", "[PATCH 2/2]").by("ilse")}},
		{"unthreaded, ambiguous", "v1 a -2; v1 b -2; v1 c -1", []mail{sent("a", "", "[PATCH 1/2]"), sent("b", "", "[PATCH 1/2]"), sent("c", "", "[PATCH 2/2]")}},
		{"under two absent covers", "v1 a -2; v1 b -1", []mail{sent("a", "x", "[PATCH 1/2]"), sent("b", "y", "[PATCH 2/2]")}},
		{"rerolls", "v1 a0: a1 a2; v2 a1 b <a0; v3 c b <b", after(sent("b", "a2", "[PATCH v2 2/2]"), sent("c", "a1", "[PATCH v3 1/2]").by("ilse"))},
	})
}

func TestVersions(t *testing.T) {
	first := mail{id: "a", subject: "[PATCH] Slow the heating", change: "heat"}
	then := func(subject, change string) mail { return mail{id: "b", subject: subject, change: change, wait: day} }
	runCases(t, []seriesCase{
		{"same title", "v1 a; v2 b <a", []mail{first, then("[PATCH v2] slow the heating.", "heat")}},
		{"reworded", "v1 a; v2 b <a", []mail{first, then("[PATCH v2] Spare thick pieces", "heat")}},
		{"resend", "v1 a; v1 b <a", []mail{first, then("[PATCH RESEND] Slow the heating", "heat")}},
		{"taken over", "v1 a; v2 b <a", []mail{first, then("[PATCH v2] Slow the heating", "heat").by("ilse")}},
		{"out of RFC", "v3 a; v1 b <a", []mail{{id: "a", subject: "[RFC v3] Heat", change: "heat"}, then("[PATCH v1] Slow the heating", "heat")}},
		{"cover dropped", "v1 a0: a1 a2; v2 b <a0", after(then("[PATCH v2] Slower ramps", "cool"))},
		{"change-id", "v1 a; v2 b <a", []mail{
			{id: "a", subject: "[PATCH] Heat", change: "heat", text: "change-id: 4\n"},
			{id: "b", subject: "[PATCH v2] Vent", change: "vent", text: "change-id: 4\n", from: "ilse", wait: 2 * year},
		}},
		{"link", "v1 a0: a1 a2; v2 b: -1 <a0", after(mail{id: "b", subject: "[PATCH v2 0/1] Gentler ramps", cites: "a1", wait: 2 * year})},
		{"split: the surer claim wins", "v1 a0: a1 a2; v2 b; v2 c: -1 <a0", after(
			mail{id: "b", subject: "[PATCH v2] Slow the cooling", change: "vent"}, mail{id: "c", subject: "[PATCH v2 0/1] Slower ramps"})},
		{"version in the title", "v1 a0: a1 a2; v2 b: -1 <a0", after(mail{id: "b", subject: "[PATCH 0/1] Slower ramps (v2)", wait: 9 * day})},
		{"first try broke off", "v1 x: -1 -2; v1 a0: a1 a2 <x", append([]mail{{id: "x", subject: "[PATCH 0/2] Slower ramps"}}, after()...)},
		{"chain", "v1 a; v1 b <a; v3 c <b", []mail{first, then(first.subject, "heat"), {id: "c", subject: "[PATCH v3] Slow the heating", change: "heat"}}},

		{"other work", "v1 a; v2 b", []mail{first, then("[PATCH v2] Open the vent", "vent")}},
		{"link to other work", "v1 a; v2 b", []mail{first, {id: "b", subject: "[PATCH v2] Open a vent", change: "vent", cites: "a"}}},
		{"another's answer to an RFC", "v1 a; v1 b", []mail{{id: "a", subject: "[RFC] Heat", change: "heat"}, {id: "b", parent: "a", subject: "[PATCH] Wait", change: "heat", from: "ilse"}}},
		{"one patch of several", "v1 a0: a1 a2; v1 b", after(mail{id: "b", parent: "a0", subject: "[PATCH] Slow the cooling", change: "cool"})},
		{"same prefix", "v1 a; v2 b", []mail{{id: "a", subject: "[PATCH] kiln: vent: relay: open", change: "vent"}, {id: "b", subject: "[PATCH v2] kiln: vent: relay: close", text: "--- vent.c\n+++ vent.c\n@@ -1 +0,0 @@\n-x\n"}}},
		{"title that recurs", "v1 a; v1 b", []mail{first, then(first.subject, "vent")}},
		{"same fix by another", "v1 a; v1 b", []mail{first, then(first.subject, "heat").by("ilse")}},
		{"years later", "v1 a; v2 b", []mail{first, then("[PATCH v2] Slow the heating", "heat").in(2 * year)}},
		{"lower version", "v3 a; v2 b", []mail{{id: "a", subject: "[PATCH v3] Heat", change: "heat"}, then("[PATCH v2] Heat", "heat")}},
		{"for another release", "v1 a; v1 b", []mail{first, then("[PATCH 5.4] Slow the heating", "heat")}},
		{"backport", "v1 a; v1 b", []mail{first, {id: "b", subject: first.subject, change: "heat", text: "commit 1a2b3c4d upstream.\n"}}},
	})
}

func TestTrailers(t *testing.T) {
	gives := func(id, parent, name, from string) mail {
		return mail{id: id, parent: parent, subject: "Re: t", from: from, text: name + ": " + from + " <" + from + "@example.org>\n"}
	}
	mails := after(
		gives("deep", "gone", "Tested-by", "ilse"),
		mail{id: "gone", parent: "a1", removed: true},
		gives("all", "a0", "Acked-by", "tobin"),
		gives("again", "a1", "Acked-by", "tobin"),
		sent("b", "a1", "[PATCH]"),
		gives("other", "b", "Reviewed-by", "ines"),
	)
	mails[2].text = "Acked-by: T. Varga <tobin@example.org>\n"
	got := map[string][]string{}
	for m, p := range arrange(copiesOf(mails)).byMessage {
		got[m.ID] = slices.Clone(p.Carried)
		for _, trailer := range p.Trailers {
			got[m.ID] = append(got[m.ID], trailer.Source.ID)
		}
	}
	const want = "map[a0:[all] a1:[deep all] a2:[Acked-by: T. Varga <tobin@example.org>] b:[other]]"
	if fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

// oddShapes are inputs on which a careless search would take quadratic time.
var oddShapes = map[string]struct {
	mail   func(i, n int) mail
	series func(n int) int
}{
	"wide":       {func(i, n int) mail { return sent(fmt.Sprint(i), "0", fmt.Sprintf("[PATCH %d/%d]", i, n)) }, func(int) int { return 1 }},
	"deep":       {func(i, n int) mail { return sent(fmt.Sprint(i), fmt.Sprint(i-1), fmt.Sprintf("[PATCH %d/%d]", i, n)) }, func(int) int { return 1 }},
	"unthreaded": {func(i, n int) mail { return sent(fmt.Sprint(i), "", fmt.Sprintf("[PATCH %d/%d]", i, n)) }, func(int) int { return 1 }},
	"robot": {func(i, _ int) mail {
		return mail{id: fmt.Sprint(i), subject: "[PATCH 1/999999999] Update", change: "list"}
	}, func(n int) int { return n }},
	"rerolls": {func(i, _ int) mail { return sent(fmt.Sprint(i), fmt.Sprint(i-1), fmt.Sprintf("[PATCH v%d 1/9]", i)) }, func(n int) int { return n }},
}

func oddCopies(n int, nth func(i, n int) mail) []scan.Found {
	mails := make([]mail, n)
	for i := range mails {
		mails[i] = nth(i, n)
	}
	return copiesOf(mails)
}

func TestOddShapes(t *testing.T) {
	const n = 5000
	for name, shape := range oddShapes {
		set := arrange(oddCopies(n, shape.mail))
		checkShape(t, set)
		if len(set.All) != shape.series(n) || len(set.All[0].Missing()) > maxMissing {
			t.Errorf("%s: %d series, the first lacking %d patches", name, len(set.All), len(set.All[0].Missing()))
		}
	}
}

func BenchmarkOddShapes(b *testing.B) {
	for name, shape := range oddShapes {
		b.Run(name, func(b *testing.B) {
			a := archive.Arrange(oddCopies(50_000, shape.mail), nil, []string{"kiln"}, false, archive.Repairs{})
			for b.Loop() {
				Arrange(a)
			}
		})
	}
}

func TestRandomMailKeepsItsShapeInAnyOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	for range 500 {
		mails := make([]mail, 25)
		for i := range mails {
			tag := pick("[PATCH", "[RFC", "[PATCH v2", "[v3") + pick("", " 0/2", " 1/2", " 2/2", " 3/2", " 1/3", " 0/0", " 1/0")
			mails[i] = mail{
				id: fmt.Sprint(i), parent: pick("", fmt.Sprint(random.IntN(30)), fmt.Sprint(i-1)), cites: fmt.Sprint(random.IntN(30)),
				subject: tag + pick("] Heat", "] Cool"), change: pick("heat", "cool", "cool", ""), from: pick("mira", "mira", "ilse"),
				wait: []int64{-1, 0, -60, day}[random.IntN(4)], removed: random.IntN(20) == 0,
			}
		}
		set, copies := arrange(copiesOf(mails)), copiesOf(mails)
		checkShape(t, set)
		slices.Reverse(copies)
		if a, b := describe(set), describe(arrange(copies)); a != b {
			t.Fatalf("in order: %s\nreversed: %s", a, b)
		}
	}
}
