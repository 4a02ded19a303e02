package archive

import (
	"slices"

	"github.com/threadpress/threadpress/generator/internal/route"
)

// A List is one list's share of the archive.
type List struct {
	Messages []*Message // oldest first
	Threads  []*Thread  // latest activity first
	Months   []Month    // those with mail, oldest first
}

// A Month is a list's mail of one month, in UTC.
type Month struct {
	Name     string // such as 2024-03
	Messages []*Message
}

// List returns the mail of the named list, or all mail if the name is empty.
func (a *Archive) List(list string) *List {
	v := &List{Messages: a.Messages, Threads: a.Threads}
	if list != "" {
		outside := func(m *Message) bool { return !m.In(list) }
		v.Messages = slices.DeleteFunc(slices.Clone(a.Messages), outside)
		v.Threads = slices.DeleteFunc(slices.Clone(a.Threads), func(t *Thread) bool {
			return !slices.ContainsFunc(t.Rows, func(m *Message) bool { return m.In(list) })
		})
	}
	for rest := v.Messages; len(rest) > 0; {
		end, n := route.MonthEnd(rest[0].Date), 1
		for n < len(rest) && rest[n].Date < end {
			n++
		}
		v.Months = append(v.Months, Month{route.MonthOf(rest[0].Date), rest[:n]})
		rest = rest[n:]
	}
	return v
}

// In reports whether the named list holds a copy of the message.
func (m *Message) In(list string) bool {
	for _, c := range m.Copies {
		if slices.Contains(c.Lists, list) {
			return true
		}
	}
	return false
}

// Threads returns the threads that had mail in the month, the last to have any first.
func (m Month) Threads() []*Thread {
	var threads []*Thread
	seen := map[*Thread]bool{}
	for _, message := range slices.Backward(m.Messages) {
		if !seen[message.Thread] {
			seen[message.Thread] = true
			threads = append(threads, message.Thread)
		}
	}
	return threads
}
