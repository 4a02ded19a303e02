package scan

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/msglink"
	"github.com/threadpress/threadpress/generator/internal/settings"
	"github.com/threadpress/threadpress/generator/internal/source"
)

// FollowLinks returns s with what they lead to in place of the links that do not
// name their message themselves: Pipermail's numbered pages and scrubbed parts, and
// the owner's redirects. Without such a link in remove or an edit it reads nothing.
func FollowLinks(ctx context.Context, s settings.Settings) (settings.Settings, error) {
	s = s.Renaming(func(entry string) string {
		at := "/" + strings.TrimSuffix(msglink.Path(entry), "/")
		for _, r := range s.Redirects {
			if strings.HasSuffix(at, "/"+strings.TrimSuffix(r.From, "/")) {
				return r.To
			}
		}
		return entry
	})
	entries := s.NamedMessages()
	if !slices.ContainsFunc(entries, func(entry string) bool { _, _, ok := msglink.PipermailPage(entry); return ok }) {
		return s, nil
	}
	sources := source.NewStore(s.CacheDir, nil)
	defer sources.Close()
	ids := map[string]string{}
	for _, list := range s.Lists {
		for _, from := range list.Sources {
			wanted := map[string][]string{} // entries by page
			for _, entry := range entries {
				if name, page, ok := msglink.PipermailPage(entry); ok && (name == "" && len(s.Lists) == 1 || wasCalled(list, name)) {
					wanted[page] = append(wanted[page], entry)
				}
			}
			if len(wanted) == 0 || from == "-" {
				continue
			}
			if err := idsOfPages(ctx, sources, from, wanted, ids); err != nil {
				return s, err
			}
		}
	}
	return s.Renaming(func(entry string) string {
		if id, found := ids[entry]; found {
			return "<" + id + ">"
		}
		return entry
	}), nil
}

// wasCalled reports whether a list's Pipermail archive may have had this name.
func wasCalled(list settings.List, name string) bool {
	names := append([]string{list.Name, path.Base(list.OldPipermail)}, list.OldNames...)
	for _, from := range list.Sources {
		names = append(names, filepath.Base(from))
	}
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}

// idsOfPages enters in ids the message that each wanted page of a source shows.
func idsOfPages(ctx context.Context, sources *source.Store, from string, wanted map[string][]string, ids map[string]string) error {
	var files source.OldFiles
	pages, err := sources.OldPages(ctx, from, &files)
	byKey := map[Key][]string{}
	for _, folder := range files.Folders {
		if folder.Key != (Key{}) && wanted[folder.Path] != nil {
			byKey[folder.Key] = append(byKey[folder.Key], wanted[folder.Path]...)
		}
	}
	for _, page := range pages {
		if page.Matched && wanted[page.Path] != nil {
			byKey[page.Key] = append(byKey[page.Key], wanted[page.Path]...)
		}
	}
	if err != nil || len(byKey) == 0 {
		return err
	}
	return sources.Scan(ctx, from, func(e source.Entry) error {
		if byKey[e.Key] == nil {
			return nil
		}
		raw, err := sources.Read(e.Locator, nil)
		for _, entry := range byKey[e.Key] {
			ids[entry] = message.Parse(raw, message.Options{}).ID
		}
		return err
	}, nil)
}
