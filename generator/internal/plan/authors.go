package plan

import (
	"unicode"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/people"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/view"
)

// personURL is where a person's mail is listed, from the site root, or "" if nowhere.
func (p *planner) personURL(person *people.Person) string {
	if person == nil || !p.Settings.People {
		return ""
	}
	digits := p.People.SharedDigits(p.Layouts.Smallest())
	url := route.Person(person.PageKey(digits))
	if digits > 0 {
		url += "#" + route.PersonAnchor(person.Key)
	}
	return url
}

// author names a person on a page.
func (p *planner) author(at route.Page, person *people.Person) view.Author {
	a := pictured(p.nameOf(person))
	a.Domain = label(person.Domain, 60)
	if url := p.personURL(person); url != "" {
		a.URL = at.Link(url)
	}
	return a
}

// writerOf is [planner.author] for whoever wrote a published message.
func (p *planner) writerOf(at route.Page, m *archive.Message) view.Author {
	if person := p.People.Of(m); person != nil {
		return p.author(at, person)
	}
	return pictured(p.authorOf(m.Copies[0]))
}

// pictured gives a name its letter and colour. They come from the name alone, so they tell nothing of an address.
// static/page/authors.js does the same in a thread.
func pictured(name string) view.Author {
	const hues = 12
	hash := 0
	for _, r := range name {
		hash = (hash*31 + int(r)) % 65521
	}
	a := view.Author{Name: name, Initial: "?", Hue: hash % hues * 360 / hues}
	for _, r := range name {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			a.Initial = string(unicode.ToUpper(r))
			break
		}
	}
	return a
}
