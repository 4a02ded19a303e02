// Package download writes the mail that readers can save: a message, a thread,
// a month, a series for git am, and attachments.
//
// Each kind of file is described by a plain value, and gets its mail from a
// [scan.Reader], and so through the privacy gate. Every mbox is mboxrd.
package download

import (
	"bytes"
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
	// Write stores one file of the site. It does not keep data.
	Write(path string, data []byte) error
	// Read returns a file that was written earlier.
	Read(path string) ([]byte, error)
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

// appendTo appends the entry to an mbox.
func (e Entry) appendTo(dst []byte, mail scan.Reader) ([]byte, error) {
	raw, err := mail.Download(e.Mail)
	if err != nil {
		return dst, err
	}
	if len(e.To) > 0 {
		raw = pipermail.Addressed(raw, e.To)
	}
	if e.ForGitAm {
		decoded, err := mail.Message(e.Mail)
		if err != nil {
			return dst, err
		}
		if e.Tag == "" {
			raw = gitam.Mail(raw, decoded, e.Trailers)
		} else {
			raw = gitam.ForB4(raw, decoded, e.Trailers, e.Tag)
		}
	}
	return mbox.Append(dst, raw, time.Unix(e.Time, 0).UTC()), nil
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

// buffers are reused from file to file.
type buffers struct {
	gzip  [Tight + 1]*gzip.Writer
	file  bytes.Buffer
	entry []byte
}

var spareBuffers = sync.Pool{New: func() any { return new(buffers) }}

// Write writes the file.
func (m Mbox) Write(mail scan.Reader, files Files) error {
	b := spareBuffers.Get().(*buffers)
	defer spareBuffers.Put(b)
	b.file.Reset()
	for _, part := range m.Joined {
		data, err := files.Read(part.Path)
		if err != nil {
			return err
		}
		b.file.Write(data)
	}
	if len(m.Entries) > 0 || len(m.Joined) == 0 {
		if err := b.add(m.Entries, m.Compression, mail); err != nil {
			return err
		}
	}
	return files.Write(m.Path, b.file.Bytes())
}

// add adds entries to the file, as one gzip member if they are compressed.
func (b *buffers) add(entries []Entry, c Compression, mail scan.Reader) (err error) {
	var to io.Writer = &b.file
	if c != None {
		if b.gzip[c] == nil {
			b.gzip[c], _ = gzip.NewWriterLevel(nil, [...]int{Fast: 2, Tight: 5}[c]) // both levels are valid
		}
		b.gzip[c].Reset(&b.file)
		to = b.gzip[c]
	}
	for _, e := range entries {
		if b.entry, err = e.appendTo(b.entry[:0], mail); err != nil {
			return err
		}
		if _, err := to.Write(b.entry); err != nil {
			return err
		}
	}
	if c != None {
		return b.gzip[c].Close()
	}
	return nil
}
