// Package download writes the mail that readers can save: a message, a thread,
// a month, a series for git am, and attachments.
//
// Each kind of file is described by a plain value, and gets its mail from a
// [scan.Reader], and so through the privacy gate. Every mbox is mboxrd.
package download

import (
	"io"
	"sync"
	"time"

	"github.com/klauspost/compress/gzip"

	"github.com/threadpress/threadpress/generator/internal/download/gitam"
	"github.com/threadpress/threadpress/generator/internal/mbox"
	"github.com/threadpress/threadpress/generator/internal/pipermail"
	"github.com/threadpress/threadpress/generator/internal/scan"
)

// Files is where downloads go.
type Files interface {
	// Stream stores as one file of the site what fill writes.
	Stream(path string, fill func(io.Writer) error) error
	// Copy writes to w a file that was stored earlier.
	Copy(w io.Writer, path string) error
}

// An Entry is one mail of an mbox.
type Entry struct {
	Mail scan.Ref
	Time int64 // for its separator
	// To are the lists that a reply must reach, for a mail from Pipermail, which keeps no recipients.
	To []string
	// ForGitAm makes the mail ready to apply, with Trailers added, and for b4 too if
	// it has a Tag to put in its subject.
	ForGitAm bool
	Tag      string
	Trailers []string
	// Month is the folder of the monthly mail that has it, for [Mbox.Excerpts].
	Month string
}

// write adds the entry to an mbox.
func (e Entry) write(w io.Writer, mail scan.Reader) error {
	raw, err := mail.Download(e.Mail)
	if err != nil {
		return err
	}
	if len(e.To) > 0 {
		raw = pipermail.Addressed(raw, e.To)
	}
	if e.ForGitAm {
		decoded, err := mail.Message(e.Mail)
		if err != nil {
			return err
		}
		if e.Tag == "" {
			raw = gitam.Mail(raw, decoded, e.Trailers)
		} else {
			raw = gitam.ForB4(raw, decoded, e.Trailers, e.Tag)
		}
	}
	return mbox.Write(w, raw, time.Unix(e.Time, 0).UTC())
}

// A Compression says how an mbox is stored.
type Compression uint8

// The compressions. Gzip is the largest cost of a build, so the site that is not
// short of room takes the fast one.
const (
	None Compression = iota
	Fast
	Tight
)

// An Mbox is a file of mail.
type Mbox struct {
	Path        string
	Compression Compression
	// Joined are gzipped mboxes that are written already, and come before Entries.
	// Gzip files can be joined, so their mail is not compressed twice.
	Joined  []Mbox
	Entries []Entry
}

var spareGzips [Tight + 1]sync.Pool

// Write writes the file, with one mail in hand at a time.
func (m Mbox) Write(mail scan.Reader, files Files) error {
	return files.Stream(m.Path, func(w io.Writer) error {
		for _, part := range m.Joined {
			if err := files.Copy(w, part.Path); err != nil {
				return err
			}
		}
		switch {
		case m.Compression == None:
			return m.writeEntries(w, mail)
		case len(m.Entries) == 0 && len(m.Joined) > 0:
			return nil
		}
		zip, ok := spareGzips[m.Compression].Get().(*gzip.Writer)
		if !ok {
			zip, _ = gzip.NewWriterLevel(nil, [...]int{Fast: 2, Tight: 5}[m.Compression]) // both levels are valid
		}
		defer spareGzips[m.Compression].Put(zip)
		zip.Reset(w)
		if err := m.writeEntries(zip, mail); err != nil {
			return err
		}
		return zip.Close()
	})
}

func (m Mbox) writeEntries(w io.Writer, mail scan.Reader) error {
	for _, e := range m.Entries {
		if err := e.write(w, mail); err != nil {
			return err
		}
	}
	return nil
}
