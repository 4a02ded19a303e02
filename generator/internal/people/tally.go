package people

import (
	"cmp"
	"slices"
	"time"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/patch"
	"github.com/threadpress/threadpress/generator/internal/series"
)

// Counts are of messages: all, those that come first in a thread, those that are
// patches, and those that give a review tag.
type Counts struct{ Messages, Threads, Patches, Reviews int }

func (c *Counts) add(more Counts) {
	c.Messages += more.Messages
	c.Threads += more.Threads
	c.Patches += more.Patches
	c.Reviews += more.Reviews
}

// A Year is the counts of one year, in UTC.
type Year struct {
	Year int
	Counts
}

// A History is the counts of some mail, in all and year by year.
type History struct {
	Counts
	Years []Year // those with mail, oldest first
}

// add counts a message that is no older than those before it.
func (h *History) add(m *archive.Message, set *series.Set) {
	one := Counts{Messages: 1}
	if m == m.Thread.First {
		one.Threads = 1
	}
	if p := set.Of(m); p != nil && p != p.Series.Cover {
		one.Patches = 1
	}
	if facts := m.Copies[0].Patch; facts != nil && slices.ContainsFunc(facts.Gives, func(t patch.Trailer) bool { return patch.IsReview(t.Line) }) {
		one.Reviews = 1
	}
	if year := time.Unix(m.Date, 0).UTC().Year(); len(h.Years) == 0 || h.Years[len(h.Years)-1].Year != year {
		h.Years = append(h.Years, Year{Year: year})
	}
	h.Counts.add(one)
	h.Years[len(h.Years)-1].add(one)
}

// HistoryOf counts messages, which are oldest first.
func HistoryOf(messages []*archive.Message, set *series.Set) (h History) {
	for _, m := range messages {
		h.add(m, set)
	}
	return h
}

// A Writer is a person with their share of some mail.
type Writer struct {
	Person *Person
	History
}

// Writers returns the authors of messages, which are oldest first. Those who wrote
// most come first, and then those who wrote first.
func (d *Directory) Writers(messages []*archive.Message, set *series.Set) []Writer {
	var writers []Writer
	places := map[*Person]int{}
	for _, m := range messages {
		p := d.Of(m)
		if p == nil {
			continue
		}
		place, ok := places[p]
		if !ok {
			place = len(writers)
			places[p], writers = place, append(writers, Writer{Person: p})
		}
		writers[place].add(m, set)
	}
	slices.SortStableFunc(writers, func(a, b Writer) int { return cmp.Compare(b.Messages, a.Messages) })
	return writers
}

// Count returns how many people wrote some messages.
func (d *Directory) Count(messages []*archive.Message) int {
	seen := map[*Person]bool{}
	for _, m := range messages {
		seen[d.Of(m)] = true
	}
	delete(seen, nil)
	return len(seen)
}
