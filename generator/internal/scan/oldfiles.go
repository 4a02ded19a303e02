package scan

import (
	"context"

	"github.com/zeebo/xxh3"

	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/source"
)

// An OldArchive is what a list's Pipermail archive had on the web.
type OldArchive struct {
	Pages   []OldPage
	Volumes []string // the names of those that have text
	Folders []OldFolder
}

// An OldFolder has the parts that Mailman scrubbed from one message.
type OldFolder struct {
	Path  string
	ID    string // of a message whose note names it, if any
	Files []source.OldFile
}

func (old *OldArchive) addFiles(found source.OldFiles, idByEntry map[[16]byte]string) {
	old.Volumes = append(old.Volumes, found.Volumes...)
	for _, folder := range found.Folders {
		old.Folders = append(old.Folders, OldFolder{Path: folder.Path, ID: idByEntry[folder.Key], Files: folder.Files})
	}
}

// An AttachedFile is what it takes to know an attachment in an old link.
type AttachedFile struct {
	Name string // as it may be shown
	File string // in its message's folder
	Sum  uint64 // the XXH3 of its bytes as they were sent; never for publishing
}

// AttachedFiles describes the attachments of a message's copies.
func (s *Store) AttachedFiles(ctx context.Context, copies []Ref) (files []AttachedFile, err error) {
	messages, sums := make([]*message.Message, len(copies)), make([][]uint64, len(copies))
	for n, ref := range copies {
		at, err := reader{store: s, ctx: ctx}.locate(ref)
		if err != nil {
			return nil, err
		}
		m, _, err := s.parse(at, false)
		if err != nil {
			return nil, err
		}
		for _, a := range m.Attachments {
			sums[n] = append(sums[n], xxh3.Hash(a.Data))
		}
		s.hide(m, ref)
		messages[n] = m
	}
	for n, numbers := range message.Number(messages) {
		for i, a := range messages[n].Attachments {
			if !a.Dropped {
				files = append(files, AttachedFile{Name: a.Name, File: route.Attachment(numbers[i], a.FileName(), a.MediaType, a.Data, a.Text != ""), Sum: sums[n][i]})
			}
		}
	}
	return files, nil
}
