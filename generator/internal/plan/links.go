package plan

import (
	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/route"
)

// links say where messages are.
type links struct {
	layouts route.Schedule
	// A thread's files link to each of its rows many times, so those are resolved beforehand.
	thread *archive.Thread
	rows   []route.Target
}

// layoutOf returns the layout of a thread.
func (l *links) layoutOf(t *archive.Thread) route.Layout { return l.layouts.At(t.Latest) }

// within returns links that are quick for the messages of one thread.
func (l links) within(t *archive.Thread) links {
	rows := make([]route.Target, len(t.Rows))
	for i, m := range t.Rows {
		rows[i] = l.target(m)
	}
	l.thread, l.rows = t, rows
	return l
}

// target resolves the links to a message.
func (l *links) target(m *archive.Message) route.Target {
	t := m.Thread
	if t == l.thread {
		return l.rows[m.Row]
	}
	return route.Target{
		Permalink: m.Permalink(), HasPage: m.Published() && l.layoutOf(t).MessagePages,
		Thread: route.TopOf(t.URL), ThreadPage: t.PageOf(m), Anchor: m.Anchor(), Opener: l.openerOf(t),
	}
}

// openerOf returns the opener of a thread, or "" if it is not packed.
func (l *links) openerOf(t *archive.Thread) string {
	if !l.layoutOf(t).Packed {
		return ""
	}
	return route.Opener(route.MonthOf(t.Latest))
}
