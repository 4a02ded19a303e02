package oldlink

import (
	"context"
	"slices"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/parallel"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/scan"
	"github.com/threadpress/threadpress/generator/internal/settings"
)

// An oldList is a list that had other addresses, with its mail.
type oldList struct {
	settings.List
	*listMail
	url      string
	attached map[*archive.Message][]scan.AttachedFile
}

// listMail lets an oldList embed two types that are both called List.
type listMail = archive.List

// findMonth returns the place of a month among those with mail, or of the next one.
func (l oldList) findMonth(name string) (i int, found bool) {
	return slices.BinarySearchFunc(l.Months, name, func(m archive.Month, name string) int { return route.CompareMonths(m.Name, name) })
}

// monthURL returns the URL of a month, or of the list if that month has no mail.
func (l oldList) monthURL(name string) string {
	if _, found := l.findMonth(name); found {
		return l.url + name + "/"
	}
	return l.url
}

func (g *gatherer) attachedFiles(ctx context.Context, messages []*archive.Message) (map[*archive.Message][]scan.AttachedFile, error) {
	files := make([][]scan.AttachedFile, len(messages))
	err := parallel.Each(ctx, g.Settings.Jobs, len(messages), func(ctx context.Context, i int) (err error) {
		var copies []scan.Ref
		for _, c := range messages[i].Copies {
			if len(c.Attachments) > 0 {
				copies = append(copies, g.Archive.Ref(c))
			}
		}
		files[i], err = g.Mail.AttachedFiles(ctx, copies)
		return err
	})
	byMessage := map[*archive.Message][]scan.AttachedFile{}
	for i, m := range messages {
		if len(files[i]) > 0 {
			byMessage[m] = files[i]
		}
	}
	return byMessage, err
}

// addFront leads from a list's old front page to its new one, unless they are the same.
func (g *gatherer) addFront(l oldList, old string) {
	if !slices.Contains(g.Settings.ListNames(), old) {
		g.add(Link{From: old + "/", To: l.url, Form: EntryPage})
	}
}

// addOldNames adds the pages that most links lead to. 404.html gives the new name to any other path.
func (g *gatherer) addOldNames(l oldList) {
	for _, old := range l.OldNames {
		if g.Renamed == nil {
			g.Renamed = map[string]string{}
		}
		g.Renamed[old] = l.Name
		g.add(Link{From: old + "/", To: l.url, Form: EntryFixed, KeepsAnchor: true})
		g.add(Link{From: old + "/" + route.ListSeries, To: l.url + route.ListSeries, Form: Page})
		for _, month := range l.Months {
			g.add(Link{From: route.Month(old, month.Name), To: l.monthURL(month.Name), Form: Page})
		}
		for _, name := range []string{route.ListFeed, route.LoreFeed} {
			if len(l.Messages) > 0 {
				g.addFeed(Feed{From: old + "/" + name, List: l.Name, Name: old})
			}
		}
	}
}
