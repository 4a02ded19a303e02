package scan

import (
	"context"
	"path"
	"slices"

	"github.com/threadpress/threadpress/generator/internal/settings"
	"github.com/threadpress/threadpress/generator/internal/source"
	"github.com/threadpress/threadpress/generator/internal/warning"
)

// An OldPage is a page of a list's Pipermail archive.
type OldPage struct {
	Path, Month string
	ID          string // of the message that it showed; "" for an index, or if none matched
}

// OldPages finds the message that each page of the lists' old Pipermail archives showed,
// and what else those held.
func (mail Mail) OldPages(ctx context.Context, lists []settings.List) (byList map[string]OldArchive, warnings warning.Set, err error) {
	byList = map[string]OldArchive{}
	for _, list := range lists {
		if list.OldPipermail == "" {
			continue
		}
		var archive OldArchive
		for _, from := range list.Sources {
			var files source.OldFiles
			found, err := mail.Store.sources.OldPages(ctx, from, &files)
			if err != nil {
				return nil, warnings, err
			}
			files.Folders = slices.DeleteFunc(slices.Clone(files.Folders), func(f source.OldFolder) bool { return mail.Bulk.gone[mail.idByEntry[f.Key]] })
			archive.addFiles(files, mail.idByEntry)
			for _, old := range found {
				page := OldPage{Path: old.Path, Month: old.Month}
				if id, ok := mail.idByEntry[old.Key]; old.Matched && mail.Bulk.gone[id] {
					continue
				} else if old.Matched && ok {
					page.ID = id
				} else if name := path.Base(old.Path); name[0] >= '0' && name[0] <= '9' {
					warnings.AddInFull("an old Pipermail page matches no message, and leads to its month", from, old.Path)
				}
				archive.Pages = append(archive.Pages, page)
			}
		}
		if byList[list.Name] = archive; len(archive.Pages)+len(archive.Volumes) == 0 && len(mail.Bulk.gone) == 0 {
			warnings.Add("old_pipermail finds no pages to forward", list.Name, "give the whole Pipermail folder as a source, with its numbered HTML pages")
		}
	}
	return byList, warnings, nil
}
