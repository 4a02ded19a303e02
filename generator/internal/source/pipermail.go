package source

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/threadpress/threadpress/generator/internal/pipermail"
)

// isScrubbed reports whether Mailman may have moved parts of a message to attachments/.
func isScrubbed(stored []byte) bool { return bytes.Contains(stored, []byte("/"+attachmentsName+"/")) }

// reattach returns the entry for a message with its scrubbed parts put back from
// dir. The new message is spooled, so its key follows the attachments' content.
func (s *scan) reattach(entry Entry, stored []byte, dir *node) (Entry, error) {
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
	pages   map[*node]pipermail.Page // those that have been read
}

// oldArchive is the result of such a search.
type oldArchive struct {
	pages []OldPage
	files OldFiles
	err   error
}

// A volume is the folder of pages for one period, usually a month.
type volume struct {
	name  string
	files listing
}

// ExpectOldPages makes the next scan of path find what [Store.OldPages] returns. A
// build that keeps no old links pays nothing for them.
func (s *Store) ExpectOldPages(path string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.oldArchives[path] = nil
}

// OldPages returns the numbered pages and the indexes of the Pipermail archive in
// path, or nil if it has none. It scans path, unless a scan has been told to expect
// this. It fills in files, unless that is nil.
func (s *Store) OldPages(ctx context.Context, path string, files *OldFiles) ([]OldPage, error) {
	found := s.oldArchive(path)
	if found == nil {
		if n, err := diskNode(path); err == nil && !n.mode.IsDir() && !n.mode.IsRegular() {
			return nil, nil // a pipe cannot be read twice
		}
		s.ExpectOldPages(path)
		if err := s.Scan(ctx, path, func(Entry) error { return nil }, nil); err != nil && !errors.Is(err, ErrNoMail) {
			return nil, err
		}
		found = cmp.Or(s.oldArchive(path), &oldArchive{})
	}
	if files != nil {
		*files = found.files
	}
	return found.pages, found.err
}

func (s *Store) oldArchive(path string) *oldArchive {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.oldArchives[path]
}

// matchOldPages ends a search, once all the mail has been read.
func (s *scan) matchOldPages() *oldArchive {
	found, done := &oldArchive{files: s.oldFiles()}, map[string]bool{}
	for _, v := range s.old.volumes {
		if done[v.name] {
			continue
		}
		done[v.name] = true
		more, err := s.volumePages(v)
		if err != nil {
			return &oldArchive{err: err}
		}
		found.pages = append(found.pages, more...)
	}
	return found
}

func (s *scan) volumePages(v volume) ([]OldPage, error) {
	var pages []OldPage
	first := "" // the month of the volume's first mail
	for _, n := range v.files {
		if !pipermail.IsPage(n.name) || !n.mode.IsRegular() {
			continue
		}
		read, isRead := s.old.pages[n]
		if !isRead {
			html, _, err := n.readAll(s.limits.message)
			if err = cmp.Or(err, s.ctx.Err()); err != nil {
				return nil, err
			}
			read = pipermail.ReadPage(html)
		}
		page := OldPage{Path: v.name + "/" + n.name}
		page.Key, page.Month, page.Matched = s.old.index.Match(v.name, read)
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
