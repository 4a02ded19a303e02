package scan

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/pipermail"
	"github.com/threadpress/threadpress/generator/internal/redact"
	"github.com/threadpress/threadpress/generator/internal/source"
)

// A Ref names a mail for a [Reader]. It is a plain value, and equal Refs read
// as equal messages.
type Ref struct {
	Key Key
	// Held has those of the mail's Mentions that name a published message.
	// Hiding addresses must not take them for addresses.
	Held []uint64
	// Senders is what hiding needs to know of the archive's senders.
	Senders redact.Senders
}

// A Reader reads mail again, as it may be published. It is for one goroutine.
type Reader interface {
	Message(Ref) (*message.Message, error)
	// Download returns the mail's bytes, with the headers that may be published.
	Download(Ref) ([]byte, error)
}

// A Store is the one way from a source's bytes to the site, and leads through
// the privacy gate. It cannot read a mail that the gate removed. It is safe for
// concurrent use.
type Store struct {
	sources   *source.Store
	gate      *redact.Gate
	measures  bool           // records get their Sizes
	charsets  []string       // by list
	listIDs   []string       // likewise
	sieves    []redact.Sieve // likewise
	locations map[Key]location
	allowance *semaphore.Weighted // of large mail in hand
}

// A location is where a mail lies, and what decoding it needs to know.
type location struct {
	source.Locator
	arrival   int64
	list      int32
	personal  bool       // its list may have written something in it for one subscriber
	treatment *treatment // nil unless an edit changes the mail
}

// Reader returns a reader that fails once ctx is done. It is for those who are
// done with a mail at once: it counts as in hand only while it is decoded.
func (s *Store) Reader(ctx context.Context) Reader { return reader{store: s, ctx: ctx} }

// Read gives a reader to one job. The largest mail that it reads counts as in
// hand until use returns, and use must have no other reader.
func (s *Store) Read(ctx context.Context, use func(Reader) error) error {
	claim := s.newClaim()
	defer claim.release()
	return use(reader{s, ctx, &claim})
}

// ReadKeeping is [Store.Read] for a job that asks for each mail several times.
// It must not change what it is given.
func (s *Store) ReadKeeping(ctx context.Context, use func(Reader) error) error {
	claim := s.newClaim()
	defer claim.release()
	return use(&keepingReader{reader: reader{s, ctx, &claim}, kept: map[Key]keptMail{}})
}

type readBuffer [256 << 10]byte

// Each message is read several times, and a buffer that is still in the
// processor's cache is the cheapest place for it.
var readBuffers = sync.Pool{New: func() any { return new(readBuffer) }}

// read returns a mail's bytes less what was written for one subscriber, and whether there was any.
func (s *Store) read(at location, buffer []byte) (raw []byte, personal bool, err error) {
	if raw, err = s.sources.Read(at.Locator, buffer); err != nil || !at.personal {
		return raw, false, err
	}
	if impersonal := redact.Impersonal(raw); impersonal != nil {
		return impersonal, true, nil
	}
	return raw, false, nil
}

// An origin says how a copy came to be what it is.
type origin struct {
	archiver pipermail.Archiver
	personal bool
}

// parse decodes a mail as it was sent, and makes its download if asked.
func (s *Store) parse(at location, withDownload bool) (m *message.Message, download []byte, err error) {
	m, download, _, err = s.parseCopy(at, withDownload)
	return m, download, err
}

// parseCopy is parse that also tells the copy's origin.
func (s *Store) parseCopy(at location, withDownload bool) (m *message.Message, download []byte, by origin, err error) {
	buffer := readBuffers.Get().(*readBuffer)
	defer readBuffers.Put(buffer)
	raw, personal, err := s.read(at, buffer[:0])
	if err != nil {
		return nil, nil, by, err
	}
	by = origin{pipermail.ArchiverOf(raw), personal}
	if at.treatment != nil {
		edited := s.download(at, raw)
		if withDownload {
			download = edited
		}
		return s.parseEdited(at, edited), download, by, nil
	}
	m = message.Parse(raw, message.Options{Charset: s.charsets[at.list], Arrival: timeOf(at.arrival)})
	if withDownload {
		download = s.gate.Download(raw)
	}
	if len(raw) < len(buffer) {
		for i, a := range m.Attachments { // only these can share memory with raw
			m.Attachments[i].Data = bytes.Clone(a.Data)
		}
	}
	return m, download, by, nil
}

type reader struct {
	store *Store
	ctx   context.Context
	claim *claim // nil if each read makes its own
}

var errWithheld = errors.New("the privacy settings withhold a mail that the build asked for; please report this as a bug")

func (r reader) locate(ref Ref) (location, error) {
	at, ok := r.store.locations[ref.Key]
	if !ok {
		return at, errWithheld
	}
	return at, r.ctx.Err()
}

// admit is locate that waits until there is room for the mail. If the reader has no claim, it uses brief.
func (r reader) admit(ref Ref, brief *claim) (location, error) {
	at, err := r.locate(ref)
	if err != nil {
		return at, err
	}
	return at, cmp.Or(r.claim, brief).cover(r.ctx, at)
}

func (r reader) Message(ref Ref) (*message.Message, error) {
	m, _, err := r.read(ref, false)
	return m, err
}

func (r reader) read(ref Ref, withDownload bool) (m *message.Message, download []byte, err error) {
	brief := r.store.newClaim()
	defer brief.release()
	at, err := r.admit(ref, &brief)
	if err != nil {
		return nil, nil, err
	}
	if m, download, err = r.store.parse(at, withDownload); err == nil {
		r.store.hide(m, ref)
	}
	return m, download, err
}

func (r reader) Download(ref Ref) ([]byte, error) {
	if !r.store.gate.Downloads() {
		return nil, errWithheld
	}
	brief := r.store.newClaim()
	defer brief.release()
	at, err := r.admit(ref, &brief)
	if err != nil {
		return nil, err
	}
	buffer := readBuffers.Get().(*readBuffer)
	defer readBuffers.Put(buffer)
	raw, _, err := r.store.read(at, buffer[:0])
	if err != nil {
		return nil, err
	}
	return r.store.download(at, raw), nil
}

// keptBytes bounds the mail that a keepingReader holds. What does not fit is read again.
const keptBytes = 8 << 20

type keepingReader struct {
	reader
	kept  map[Key]keptMail
	bytes int
}

type keptMail struct {
	message  *message.Message
	download []byte // nil where the site offers none
}

func (r *keepingReader) Message(ref Ref) (*message.Message, error) {
	if kept, ok := r.kept[ref.Key]; ok {
		return kept.message, r.ctx.Err()
	}
	m, download, err := r.read(ref, r.store.gate.Downloads() && r.bytes+int(r.store.locations[ref.Key].Size()) < keptBytes)
	if err != nil {
		return nil, err
	}
	size := len(download) + len(m.Text)
	for _, a := range m.Attachments {
		size += len(a.Data) + len(a.Text)
	}
	if r.bytes+size <= keptBytes {
		r.kept[ref.Key] = keptMail{m, download}
		r.bytes += size
	}
	return m, nil
}

func (r *keepingReader) Download(ref Ref) ([]byte, error) {
	if download := r.kept[ref.Key].download; download != nil {
		return download, r.ctx.Err()
	}
	return r.reader.Download(ref)
}
