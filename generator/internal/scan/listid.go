package scan

import (
	"github.com/threadpress/threadpress/generator/internal/message/header"
	"github.com/threadpress/threadpress/generator/internal/settings"
)

// LeftOut describes the mail that list_id keeps out. Unlike removed mail, it
// never was the list's, so the site shows no sign of it.
type LeftOut struct {
	// Count is the number of distinct messages that no list took.
	Count int
	// OnPurpose has the IDs left out of the lists that still have mail. A list_id
	// that matches nothing is more likely misspelt than meant.
	OnPurpose []string
}

// filter returns entry, or what is kept of it if its mail lacks the list's List-Id.
func (s *Store) filter(at location, entry *Entry) (*Entry, error) {
	id := s.listIDs[at.list]
	if id == "" {
		return entry, nil
	}
	buffer := readBuffers.Get().(*readBuffer)
	defer readBuffers.Put(buffer)
	raw, err := s.sources.Read(at.Locator, buffer[:0])
	if err != nil || header.HasListID(raw, id) {
		return entry, err
	}
	return &Entry{Record: &Record{ID: entry.Record.ID}, Removers: entry.Removers, LeftOut: true}, nil
}

// noteLeftOut fills in mail.LeftOut once mail.Found is complete, and warns of
// each source of which nothing is left. bySource follows the lists' sources.
func (mail *Mail) noteLeftOut(lists []settings.List, bySource [][][]item) {
	inNoList := map[string]bool{}
	for _, list := range lists {
		var leftOut []string
		keptOfList := 0
		for _, source := range list.Sources {
			kept, before := 0, len(leftOut)
			for _, batch := range bySource[0] {
				for _, it := range batch {
					if it.entry.LeftOut {
						leftOut = append(leftOut, it.entry.Record.ID)
						inNoList[it.entry.Record.ID] = true
					} else {
						kept++
					}
				}
			}
			if kept == 0 && len(leftOut) > before {
				mail.Warnings.Add("list_id leaves out all the mail of a source", source, "no message has the List-Id <"+list.ListID+">; check its spelling, and that this source keeps that field")
			}
			keptOfList, bySource = keptOfList+kept, bySource[1:]
		}
		if keptOfList > 0 {
			mail.LeftOut.OnPurpose = append(mail.LeftOut.OnPurpose, leftOut...)
		}
	}
	for _, found := range mail.Found {
		delete(inNoList, found.ID)
	}
	mail.LeftOut.Count = len(inNoList)
}
