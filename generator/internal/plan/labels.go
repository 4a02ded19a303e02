package plan

import (
	"cmp"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/bidi"
	"github.com/threadpress/threadpress/generator/internal/body"
	"github.com/threadpress/threadpress/generator/internal/people"
	"github.com/threadpress/threadpress/generator/internal/series"
)

// This file makes subjects and names fit for lists and titles, where none may be endless.

// label clips text to about limit bytes, and keeps it from turning what stands beside it.
func label(text string, limit int) string { return bidi.Label(body.Clip(text, limit)) }

func (p *planner) subjectLabel(subject string) string {
	return label(cmp.Or(subject, p.Words.T("(no subject)")), 1000)
}

func (p *planner) nameLabel(name string) string {
	return label(cmp.Or(name, p.Words.T("(unknown sender)")), 200)
}

func (p *planner) subjectOf(c *archive.Copy) string { return p.subjectLabel(c.Subject) }

// titleOf is [planner.subjectOf] without the tags of the lists that hold the mail.
func (p *planner) titleOf(c *archive.Copy) string { return p.subjectLabel(p.tags.trim(c)) }

// patchTitle is a patch's subject without its tags.
func (p *planner) patchTitle(patch *series.Patch) string {
	c := patch.Message.Copies[0]
	if c.Patch == nil || c.Patch.Tag.Title == "" {
		return p.subjectOf(c)
	}
	return label(c.Patch.Tag.Title, 300)
}

// authorOf is the name that a mail was sent under.
func (p *planner) authorOf(c *archive.Copy) string {
	return p.nameLabel(cmp.Or(c.From.Name, c.From.Address))
}

// nameOf is the name that a person has for all their mail.
func (p *planner) nameOf(person *people.Person) string { return p.nameLabel(person.Name) }

// refName is the name of a branch or a tag.
func refName(name string) string { return label(strings.ToValidUTF8(name, "\ufffd"), 100) }
