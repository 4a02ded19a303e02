package search

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/threadpress/threadpress/generator/internal/message"
)

// A sample is an invented message beside the words that it was made from. The
// brute-force scan reads those, and so shares no code with the index.
type sample struct {
	Doc
	runs [][]placedWord // a phrase stays within one
}

type placedWord struct{ place, word string }

// places says where each prefix looks.
var places = map[string][]string{
	"":   {"subject", "from", "text", "context", "removed", "added", "section", "path", "name"},
	"s:": {"subject"}, "f:": {"from"}, "t:": {"to"}, "c:": {"cc"}, "tc:": {"to", "cc"}, "a:": {"from", "to", "cc"},
	"b:": {"text", "context", "removed", "added", "section"}, "nq:": {"text", "context", "removed", "added", "section"},
	"n:": {"name"}, "dfn:": {"path"}, "dfhh:": {"section"}, "dfa:": {"removed"}, "dfb:": {"added"},
	"dfctx:": {"context"},
}

type inventor struct {
	*rand.Rand
	samples []*sample
}

func pick[T any](r *inventor, from ...T) T { return from[r.IntN(len(from))] }

// word returns common words often and rare ones seldom.
func (r *inventor) word() string {
	syllables := []string{"ka", "lo", "mi", "ne", "su", "7", "жи", "ωρ", "𐐨"}
	var word string
	for n := r.IntN(1 << r.IntN(12)); word == "" || n > 0; n /= len(syllables) {
		word += syllables[n%len(syllables)]
	}
	if r.IntN(6) == 0 {
		return word + "_" + r.word()
	}
	return word
}

// write adds up to most words to the last run of s and returns them as text.
func (r *inventor) write(s *sample, place string, most int) string {
	var words []string
	for range 1 + r.IntN(most) {
		word := r.word()
		s.note(place, word)
		words = append(words, pick(r, word, word, strings.ToUpper(word), strings.ReplaceAll(word, "e", "é")))
	}
	return strings.Join(words, pick(r, " ", ", ", " * "))
}

func (s *sample) note(place string, words ...string) {
	for _, word := range words {
		s.runs[len(s.runs)-1] = append(s.runs[len(s.runs)-1], placedWord{place, word})
	}
}

func (s *sample) gap() *sample {
	s.runs = append(s.runs, nil)
	return s
}

func (r *inventor) sample(number int, date time.Time) *sample {
	m := new(message.Message)
	s := &sample{Doc: newDoc(number, date, m)}
	m.Subject = r.write(s.gap(), "subject", 5)
	m.From.Name = r.write(s.gap(), "from", 2)
	m.To = []message.Address{{Name: r.write(s.gap(), "to", 2)}, {Name: r.write(s.gap(), "to", 2)}}
	m.Cc = []message.Address{{Name: r.write(s.gap(), "cc", 2)}}
	m.Text = r.write(s.gap(), "text", 20) + "\n> " + r.write(s.gap(), "quote", 9) + "\n" +
		r.write(s.gap(), "text", 9) + "\n" + r.write(s, "text", 9) + "\n"
	if s.IsPatch = r.IntN(3) == 0; s.IsPatch {
		path := r.word()
		s.note("text", "a", path, "b", path)
		s.gap().note("path", path)
		m.Text += fmt.Sprintf("--- a/%s\n+++ b/%s\n@@ -1,2 +1,2 @@ %s\n %s\n-%s\n+%s\n", path, path,
			r.write(s.gap(), "section", 3), r.write(s.gap(), "context", 4), r.write(s, "removed", 4), r.write(s, "added", 4))
	}
	if r.IntN(9) == 0 {
		m.Attachments = []message.Attachment{{Name: r.write(s.gap(), "name", 1), Text: r.write(s.gap(), "text", 9)}}
	}
	s.Lists = pick(r, []string{"kiln"}, []string{"kiln"}, []string{"kiln", "glaze"})
	return s
}

// has reports whether words follow each other somewhere in the places.
func (s *sample) has(where []string, words ...func(string) bool) bool {
	for _, run := range s.runs {
		for start := range len(run) - len(words) + 1 {
			if slices.EqualFunc(run[start:start+len(words)], words, func(w placedWord, is func(string) bool) bool {
				return is(w.word) && slices.Contains(where, w.place)
			}) {
				return true
			}
		}
	}
	return false
}

// query returns a random query and what it means.
func (r *inventor) query(depth int) (string, func(*sample) bool) {
	if depth == 0 || r.IntN(4) == 0 {
		return pick(r, r.term, r.term, r.filter)()
	}
	a, isA := r.query(depth - 1)
	b, isB := r.query(depth - 1)
	switch r.IntN(4) {
	case 0:
		return "(" + a + pick(r, " ", " AND ") + b + ")", func(s *sample) bool { return isA(s) && isB(s) }
	case 1:
		return "(" + a + pick(r, " -", " NOT ") + b + ")", func(s *sample) bool { return isA(s) && !isB(s) }
	case 2:
		return "(NOT " + a + " " + b + " OR " + a + " -" + b + ")", func(s *sample) bool { return isA(s) != isB(s) }
	}
	return "(" + a + " OR " + b + ")", func(s *sample) bool { return isA(s) || isB(s) }
}

// term takes its words from a message, and mostly looks where they stood.
func (r *inventor) term() (string, func(*sample) bool) {
	run := pick(r, pick(r, r.samples...).runs...)
	run = run[r.IntN(len(run)):]
	prefix := ""
	for range 4 {
		prefix = pick(r, "", "", "s:", "f:", "t:", "c:", "tc:", "a:", "b:", "nq:", "n:", "dfn:", "dfhh:", "dfa:", "dfb:", "dfctx:")
		if slices.Contains(places[prefix], run[0].place) {
			break
		}
	}
	text := run[0].word
	var words []func(string) bool
	switch form := r.IntN(4); {
	case form == 0:
		stem := string([]rune(text)[:1+r.IntN(len([]rune(text)))])
		text, words = stem+"*", append(words, func(w string) bool { return strings.Contains("_"+w, "_"+stem) })
	case form == 1 || len(run) == 1:
		part := pick(r, append(strings.Split(text, "_"), text)...)
		text, words = part, append(words, func(w string) bool { return strings.Contains("_"+w+"_", "_"+part+"_") })
	default:
		text = `"`
		for _, next := range run[:min(len(run), 2+r.IntN(3))] {
			text, words = text+next.word+" ", append(words, func(w string) bool { return w == next.word })
		}
		text += `"`
	}
	return prefix + text, func(s *sample) bool { return s.has(places[prefix], words...) }
}

func (r *inventor) filter() (string, func(*sample) bool) {
	one := pick(r, r.samples...)
	switch r.IntN(6) {
	case 0:
		return "is:patch", func(s *sample) bool { return s.IsPatch }
	case 1:
		return "has:attachment", func(s *sample) bool { return len(s.Message.Attachments) > 0 }
	case 2:
		list := pick(r, "kiln", "glaze", "none")
		return "l:" + list, func(s *sample) bool { return slices.Contains(s.Lists, list) }
	case 3:
		return "m:" + one.ID, func(s *sample) bool { return s == one }
	}
	layout := pick(r, "2006", "2006-01", time.DateOnly, time.DateOnly)
	spell := func(date int64) string { return time.Unix(date, 0).UTC().Format(layout) }
	first, last := spell(one.Date), spell(one.Date+r.Int64N(1<<r.IntN(25)))
	return "d:" + first + ".." + last, func(s *sample) bool { return first <= spell(s.Date) && spell(s.Date) <= last }
}

func invent(n int) (*inventor, []Doc) {
	r := &inventor{Rand: rand.New(rand.NewPCG(5, 5))}
	var docs []Doc
	date := time.Date(2023, 6, 1, 0, 0, 0, 0, time.UTC)
	for i := range n {
		date = date.Add(time.Duration(r.IntN(12)) * time.Hour)
		r.samples = append(r.samples, r.sample(i, date))
		docs = append(docs, r.samples[i].Doc)
	}
	return r, docs
}

func TestRandomQueriesFindWhatAScanFinds(t *testing.T) {
	t.Parallel()
	r, docs := invent(1200)
	// Enough segments for the manifest to chain, and one of many shards.
	var plan []Segment
	for start := 0; start < 160; start += 5 {
		plan = append(plan, Segment{Start: start, End: start + 5})
	}
	plan = append(plan, Segment{Start: 160, End: len(docs)})

	var work task
	var wants [][]string
	partial := 0
	for range 500 {
		query, matches := r.query(r.IntN(3))
		var want []string
		for _, s := range slices.Backward(r.samples) {
			if matches(s) {
				want = append(want, s.URL)
			}
		}
		if 0 < len(want) && len(want) < len(docs) {
			partial++
		}
		work.Queries, wants = append(work.Queries, query), append(wants, want)
	}
	if partial < 350 {
		t.Errorf("only %d queries tell messages apart", partial)
	}
	for i, got := range ask(t, docs, plan, work) {
		if !slices.Equal(got.URLs, wants[i]) || got.Error != "" {
			t.Errorf("%s: got %d results %s, want %d", work.Queries[i], len(got.URLs), got.Error, len(wants[i]))
		}
	}
}
