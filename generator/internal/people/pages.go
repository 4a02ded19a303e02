package people

import (
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/route"
)

// How a person's mail is cut into pages. The parts are counted from the oldest, so
// new mail changes only the last.
const (
	NewestRows = 100 // on a person's page; those who have more also have parts
	PartRows   = 500
)

// Parts returns how many parts hold this many rows of one person.
func Parts(rows int) int {
	if rows <= NewestRows {
		return 0
	}
	return (rows + PartRows - 1) / PartRows
}

// SharedDigits returns how many digits of their keys the people on one page share,
// in a site whose oldest threads have this layout. It is 0 if each has a page.
func (d *Directory) SharedDigits(smallest route.Layout) int {
	const mostOnPage = 128 // on average
	if smallest.PersonPages() {
		return 0
	}
	digits := 1
	for len(d.All) > mostOnPage<<(4*digits) {
		digits++
	}
	return digits
}

// A Page is the people who share one.
type Page struct {
	Key    string // theirs, or the start of all of theirs
	People []*Person
}

// Pages groups the people by so many [Directory.SharedDigits].
func (d *Directory) Pages(digits int) (pages []Page) {
	sorted := slices.SortedStableFunc(slices.Values(d.All), func(a, b *Person) int { return strings.Compare(a.Key, b.Key) })
	for _, p := range sorted {
		if key := p.PageKey(digits); len(pages) == 0 || pages[len(pages)-1].Key != key {
			pages = append(pages, Page{Key: key})
		}
		last := &pages[len(pages)-1]
		last.People = append(last.People, p)
	}
	return pages
}

// PageKey is the Key of the person's [Page].
func (p *Person) PageKey(digits int) string {
	if digits == 0 {
		return p.Key
	}
	return p.Key[:digits]
}
