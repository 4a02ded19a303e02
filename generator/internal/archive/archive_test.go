package archive

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/threadpress/threadpress/generator/internal/patch"
	"github.com/threadpress/threadpress/generator/internal/scan"
)

// mail is an invented copy. Its date is its place in the list that arrange gets.
func mail(id string, references ...string) *scan.Found {
	return &scan.Found{Record: &scan.Record{ID: id}, Kinship: scan.Kinship{References: references}}
}

func arrange(copies ...*scan.Found) *Archive {
	found := make([]scan.Found, len(copies))
	for i, c := range copies {
		if c.Date == 0 {
			c.Date = int64(i + 1)
		}
		c.Time = c.Date
		found[i] = *c
	}
	return Arrange(found, nil, []string{"kiln"}, false, Repairs{})
}

// draw spells the threads with a dot for each level, and absent messages in brackets.
func draw(a *Archive) string {
	var rows []string
	for _, t := range a.Threads {
		for _, m := range t.Rows {
			id := m.ID
			if !m.Published() {
				id = "[" + id + "]"
			}
			rows = append(rows, strings.Repeat(".", int(m.Depth))+id)
		}
	}
	return strings.Join(rows, " ")
}

func find(a *Archive, id string) *Message {
	for _, t := range a.Threads {
		if i := slices.IndexFunc(t.Rows, func(m *Message) bool { return m.ID == id }); i >= 0 {
			return t.Rows[i]
		}
	}
	return nil
}

func numbered(c *scan.Found, index int) *scan.Found {
	c.Patch = &patch.Facts{Tag: patch.Tag{IsPatch: true, Version: 1, Index: index, Total: 3}}
	return c
}

func TestThreads(t *testing.T) {
	const gmane = "a-T0ken@public.gmane.org"
	removed := mail("b", "a")
	removed.Removed = true
	for want, copies := range map[string][]*scan.Found{
		"[a] .[b] ..c .d":            {mail("c", "a", "b"), mail("d", "a")},
		"b .c a":                     {mail("a"), mail("b"), mail("c", "a", "b")}, // b's own word is that it has no parent
		"[x] .[b] ..c ..d":           {mail("c", "x", "b"), mail("d", "y", "b")},
		"b .a":                       {mail("a", "b"), mail("b", "a")},
		"a .[b] ..c":                 {mail("a"), removed, mail("c", "b")},
		"0 .1 .r .2 .3":              {mail("0"), numbered(mail("3", "0"), 3), mail("r", "0"), numbered(mail("1", "0"), 1), numbered(mail("2", "0"), 2)},
		"a@x .b":                     {mail("a@x"), mail("b", "a@x", gmane)},
		"[a@x] .b .c":                {mail("b", "a@x", gmane), mail("c", gmane)},
		gmane + " .b":                {mail(gmane), mail("b", "a@x")},
		"[" + gmane + "] .b a@y a@x": {mail("a@x"), mail("a@y"), mail("b", gmane)}, // it could be either
	} {
		if got := draw(arrange(copies...)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestLaterSpellingOfAnIDIsHashed(t *testing.T) {
	a := arrange(mail("r@x", "AB@x"), mail("aB@x"), mail("Ab@x"))
	for id, hashed := range map[string]bool{"aB@x": false, "Ab@x": true, "AB@x": true} {
		if find(a, id).Hashed != hashed {
			t.Errorf("%s lives at %s", id, find(a, id).Folder())
		}
	}
}

func TestUndatedMailTakesItsParentsDate(t *testing.T) {
	parent, reply, lone := mail("a"), mail("b", "a"), mail("c")
	parent.Date, parent.Time, reply.Time, lone.Time = 100, 100, 7, 7
	if a := Arrange([]scan.Found{*parent, *reply, *lone}, nil, []string{"kiln"}, false, Repairs{}); find(a, "b").Date != 100 || find(a, "c").Date != 7 {
		t.Errorf("the dates are %d and %d, want 100 and 7", find(a, "b").Date, find(a, "c").Date)
	}
}

// TestRandomReferences gives mail any references at all: loops, gaps and contradictions.
func TestRandomReferences(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		var copies []*scan.Found
		for range 30 {
			c := mail(fmt.Sprint(random.IntN(40)))
			for _, id := range random.Perm(50)[:random.IntN(4)] {
				c.References = append(c.References, fmt.Sprint(id))
			}
			c.Date, c.Digest[0], c.Key[0] = 1+random.Int64N(10), byte(random.IntN(2)), byte(len(copies))
			copies = append(copies, c)
		}
		want := draw(arrange(copies...))
		rows := strings.Fields(strings.ReplaceAll(want, ".", ""))
		for _, c := range copies {
			if first := slices.Index(rows, c.ID); first < 0 || slices.Contains(rows[first+1:], c.ID) {
				t.Fatalf("seed %d: %s is not in the trees once: %s", seed, c.ID, want)
			}
		}
		random.Shuffle(len(copies), func(i, j int) { copies[i], copies[j] = copies[j], copies[i] })
		if got := draw(arrange(copies...)); got != want {
			t.Fatalf("seed %d: shuffling changes\n%s\nto\n%s", seed, want, got)
		}
	}
}

func TestDeepChain(t *testing.T) {
	var copies []*scan.Found
	for i := range 20_000 {
		copies = append(copies, mail(fmt.Sprint(i+1), fmt.Sprint(i)))
	}
	if last := find(arrange(copies...), "20000"); last.Depth != 20_000 || last.Page != 101 {
		t.Errorf("the last is at depth %d, on page %d", last.Depth, last.Page)
	}
}
