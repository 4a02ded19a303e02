package scan

import (
	"context"
	"path"

	"github.com/threadpress/threadpress/generator/internal/settings"
	"github.com/threadpress/threadpress/generator/internal/warning"
)

// An OldPage is a page of a list's Pipermail archive.
type OldPage struct {
	List, Path, Month string
	ID                string // of the message that it showed; "" for an index, or if none matched
}

// OldPages finds the message that each page of the lists' old Pipermail archives showed.
func (mail Mail) OldPages(ctx context.Context, lists []settings.List) (pages []OldPage, warnings warning.Set, err error) {
	for _, list := range lists {
		if list.OldPipermail == "" {
			continue
		}
		before := len(pages)
		for _, source := range list.Sources {
			found, err := mail.Store.sources.OldPages(ctx, source)
			if err != nil {
				return nil, warnings, err
			}
			for _, old := range found {
				page := OldPage{List: list.Name, Path: old.Path, Month: old.Month}
				if id, ok := mail.idByEntry[old.Key]; old.Matched && ok {
					page.ID = id
				} else if name := path.Base(old.Path); name[0] >= '0' && name[0] <= '9' {
					warnings.AddInFull("an old Pipermail page matches no message, and leads to its month", source, old.Path)
				}
				pages = append(pages, page)
			}
		}
		if len(pages) == before {
			warnings.Add("old_pipermail finds no pages to forward", list.Name, "give the whole Pipermail folder as a source, with its numbered HTML pages")
		}
	}
	return pages, warnings, nil
}
