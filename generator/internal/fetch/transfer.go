package fetch

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/threadpress/threadpress/generator/internal/fetch/fetched"
	"github.com/threadpress/threadpress/generator/internal/mbox"
	"github.com/threadpress/threadpress/generator/internal/message/header"
	"github.com/threadpress/threadpress/generator/internal/settings"
)

// A transfer is one run of a protocol on one URL. It is for one goroutine at a time.
type transfer struct {
	remote
	list settings.ListToFetch
	// leftOut counts the messages that are not the list's.
	leftOut int

	folder         *folder
	origin         fetched.Origin
	mail           mboxes
	added, deleted int
	stored         Outcome // as of the last commit
}

func newTransfer(f *folder, l settings.ListToFetch, u *url.URL, o Options) *transfer {
	t := &transfer{
		remote: remote{url: u, listName: l.Name, Options: o},
		list:   l, folder: f, origin: f.record.OriginOf(u),
		stored: Outcome{List: l.Name, URL: u.String()},
	}
	t.origin.Remembered = t.origin.Remembered || len(l.Given) > 0
	t.mail = mboxes{folder: f, dir: t.origin.Folder, fileBytes: o.FileBytes}
	return t
}

// resume fills state with what the last commit stored. On a first run it leaves state as it is.
func (t *transfer) resume(state any) error {
	if t.origin.State == nil {
		return nil
	}
	if err := json.Unmarshal(t.origin.State, state); err != nil {
		return fmt.Errorf("its state in %s/%s is damaged: %v; restore that file, or delete it and fetch again, which keeps the mail", t.folder.dir, fetched.RecordName, err)
	}
	return nil
}

// add stages a message, with any line ends, unless it is empty or already held.
// arrival may be zero.
func (t *transfer) add(raw []byte, arrival time.Time) error {
	message := mbox.Canonical(slices.Clone(raw), false)
	if len(message) == 0 {
		return nil
	}
	isNew, err := t.mail.add(message, arrival)
	if isNew {
		t.added++
	}
	return err
}

// commit stores the staged mail and state, both or neither.
func (t *transfer) commit(state any) (err error) {
	if t.origin.State, err = json.Marshal(state); err != nil {
		return err
	}
	if err := t.mail.stage(); err != nil {
		return err
	}
	if err := t.folder.commit(t.folder.record.With(t.origin)); err != nil {
		return err
	}
	t.stored.Added, t.stored.Deleted, t.stored.LeftOut = t.added, t.deleted, t.leftOut
	return nil
}

// progress says how far the transfer has come. total is 0 while it is unknown.
func (t *transfer) progress(done, total int) {
	t.Progress.Report("fetching "+t.list.Name, done, total)
}

// progressOf is progress for a protocol that counts something other than messages.
func (t *transfer) progressOf(things string, done, total int) {
	t.Progress.Report("fetching "+t.list.Name+" ("+things+")", done, total)
}

// warn tells the owner of something that does not stop the transfer. kind is a
// short fixed phrase to group by.
func (t *transfer) warn(kind string, parts ...string) {
	t.stored.Warnings.Add(kind, append([]string{t.list.Name}, parts...)...)
}

// errTooLarge is wrapped by the error for a reply that passes its limit.
var errTooLarge = errors.New("the reply is too large")

// readMessage reads r to its end, and no further than the limit for a message.
func (t *transfer) readMessage(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, t.MessageBytes+1))
	if int64(len(data)) > t.MessageBytes {
		return nil, tooLarge(t.MessageBytes)
	}
	return data, err
}

func tooLarge(limit int64) error {
	return fmt.Errorf("%w: it passes the limit of %s; check the address, or get that mail by other means and add it as a source", errTooLarge, humanize.IBytes(uint64(limit)))
}

// fits reports whether a message that the server lists with this size can be
// stored, and warns if not. One such message must not hold up all that follow.
func (t *transfer) fits(size int64, name string) bool {
	if size > t.MessageBytes {
		t.warn("a message is too large to fetch, and was passed over", t.url.String(), name, tooLarge(t.MessageBytes).Error())
	}
	return size <= t.MessageBytes
}

// errNotMail is for a reply that stands where a message should.
var errNotMail = errors.New("the server sent something else in place of a message; fetch again later, or tell the server's owner")

// hasMailHeader reports whether raw starts with a header that has a field of mail.
func hasMailHeader(raw []byte) bool {
	s := header.Scan(header.Normalize(raw))
	for f, ok := s.Next(); ok; f, ok = s.Next() {
		if f.Kind() != header.Other && f.Kind() != header.ContentType {
			return true
		}
	}
	return false
}
