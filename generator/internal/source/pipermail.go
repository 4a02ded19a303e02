package source

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"github.com/threadpress/threadpress/generator/internal/pipermail"
)

// reattach returns the entry for a message with its scrubbed parts put back from
// dir. The new message is spooled, so its key follows the attachments' content.
func (s *scan) reattach(entry Entry, stored []byte, dir *node) (Entry, error) {
	if !bytes.Contains(stored, []byte("/"+attachmentsName+"/")) {
		return entry, nil
	}
	l := entry.Locator
	bytesLeft := (s.limits.message - int64(len(stored))) * 7 / 10 // base64 takes the rest
	var failed error
	whole := pipermail.Reattach(l.storage.decode(slices.Clone(stored)), func(path []string) ([]byte, bool) {
		n := dir
		for _, name := range path {
			if !n.mode.IsDir() {
				return nil, false
			}
			if n = n.child(name); n == nil {
				return nil, false
			}
		}
		if !n.mode.IsRegular() {
			return nil, false
		}
		data, ok, err := n.readAll(bytesLeft)
		if err != nil {
			failed = err
		} else if !ok {
			s.warn(Warning{"attachment too large", s.Where(l), n.path + " is not put back"})
		}
		bytesLeft -= int64(len(data))
		return data, ok
	})
	if whole == nil || failed != nil {
		return entry, failed
	}
	e, err := s.spool.add(bytes.NewReader(whole))
	return locate(e, l.origin, 0, int(l.line), 0, whole), err
}

// An OldPage is a page of a Pipermail archive that old links may point to.
type OldPage struct {
	Path    string   // "2011-October/000513.html"
	Month   string   // "2011-10"; "" if neither its folder's name nor any mail tells
	Key     [16]byte // of the Entry that it shows, if Matched
	Matched bool     // false for an index, and for a page whose message was not found
}

// oldPageSearch is what a scan gathers for OldPages.
type oldPageSearch struct {
	index   pipermail.Index
	volumes []volume
	files   oldFileSearch
}

// A volume is the folder of pages for one period, usually a month.
type volume struct {
	name  string
	files listing
}

// OldPages returns the numbered pages and the indexes of the Pipermail archive
// in path, or nil if it has none. It scans path again, so that a build which
// keeps no old links pays nothing for them. It fills in files, unless that is nil.
func (s *Store) OldPages(ctx context.Context, path string, files *OldFiles) ([]OldPage, error) {
	if n, err := diskNode(path); err == nil && !n.mode.IsDir() && !n.mode.IsRegular() {
		return nil, nil // a pipe cannot be read twice
	}
	scan := s.newScan(ctx, func(Entry) error { return nil }, nil)
	scan.old = &oldPageSearch{}
	if err := scan.source(path); err != nil {
		return nil, err
	}
	if files != nil {
		*files = scan.oldFiles()
	}
	var pages []OldPage
	done := map[string]bool{}
	for _, v := range scan.old.volumes {
		if done[v.name] {
			continue
		}
		done[v.name] = true
		more, err := scan.volumePages(v)
		if err != nil {
			return nil, err
		}
		pages = append(pages, more...)
	}
	return pages, nil
}

func (s *scan) volumePages(v volume) ([]OldPage, error) {
	var pages []OldPage
	first := "" // the month of the volume's first mail
	for _, n := range v.files {
		if !pipermail.IsPage(n.name) || !n.mode.IsRegular() {
			continue
		}
		html, _, err := n.readAll(s.limits.message)
		if err == nil {
			err = s.ctx.Err()
		}
		if err != nil {
			return nil, err
		}
		page := OldPage{Path: v.name + "/" + n.name}
		page.Key, page.Month, page.Matched = s.old.index.Match(v.name, html)
		pages = append(pages, page)
		first = cmp.Or(first, page.Month)
	}

	// In a longer volume, a page that was not matched is taken to be of the same
	// month as the one before it.
	named, isMonthly := pipermail.VolumeMonth(v.name)
	if first == "" || isMonthly {
		first = named
	}
	month := first
	for i := range pages {
		if !isMonthly {
			month = cmp.Or(pages[i].Month, month)
		}
		pages[i].Month = month
	}
	for _, name := range pipermail.Indexes {
		pages = append(pages, OldPage{Path: v.name + "/" + name, Month: first})
	}
	return pages, nil
}
