package plan

import (
	"cmp"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/body"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/view"
)

// links say where messages are.
type links struct{ layout route.Layout }

// layoutOf returns the layout of a thread.
func (l links) layoutOf(*archive.Thread) route.Layout { return l.layout }

// target resolves the links to a message.
func (l links) target(m *archive.Message) route.Target {
	top := m.Thread.Top().Permalink()
	return route.Target{
		Permalink: m.Permalink(), HasPage: m.Published() && l.layoutOf(m.Thread).MessagePages,
		Thread: top, ThreadPage: route.Thread(top, int(m.Page)), Anchor: m.Anchor(),
	}
}

// threadPage is the page of its thread that shows a message.
func threadPage(m *archive.Message) string {
	return route.Thread(m.Thread.Top().Permalink(), int(m.Page))
}

// subjectOf and authorOf are for lists and titles, so they are never empty or endless.
func subjectOf(c *archive.Copy) string { return body.Clip(cmp.Or(c.Subject, view.NoSubject), 1000) }

func authorOf(c *archive.Copy) string {
	return body.Clip(cmp.Or(c.From.Name, c.From.Address, view.UnknownSender), 200)
}
