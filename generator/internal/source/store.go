// Package source finds the mail in files, folders, archives and git
// repositories, and reads any message of them again on demand.
//
// [Store.Scan] tells formats apart by their bytes and folders by their layout.
// It yields a small [Entry] for each message and keeps none of its text.
// [Store.Read] turns the entry's [Locator] back into the message, which has the
// same bytes whichever form it was stored in.
//
// A plain file is read where it lies, up to the size that it had when it was
// opened. Whatever cannot be read at an offset (compressed data, a pipe, a git
// blob) is copied to a spool, a temporary file that has no name.
//
// With [Store.Remember], an mbox is split in stretches of a few megabytes, each
// kept with the hashes of the bytes that the splitter read for it. A later scan
// splits only the stretches whose bytes differ, and reads none of a file whose
// [state.Stamp] is the same. A compressed mbox that has not changed is unpacked
// only if one of its messages is read.
//
// A source is never changed, and the order of its entries depends only on its
// content. Mail that is left out gets a [Warning].
//
// docs/sources.md describes each format and the limits.
package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/threadpress/threadpress/generator/internal/mbox"
	"github.com/threadpress/threadpress/generator/internal/pipermail"
	"github.com/threadpress/threadpress/generator/internal/state"
)

// ErrNoMail is wrapped by the error for a source that holds no message.
var ErrNoMail = errors.New("no mail found")

// An Entry is one message of a source.
type Entry struct {
	Key     [16]byte // equal keys mean equal bytes from Read, in any run
	Locator Locator
	Arrival time.Time // from the mbox separator; zero when absent or a dummy
}

// A Warning tells of mail that may have been left out.
type Warning struct {
	Kind   string // a short fixed phrase to group by
	Where  string // file:line
	Detail string
}

// A Locator says where a message lies. It is valid only for the Store that made it.
type Locator struct {
	offset  int64  // in the file or the spool; for a blob, its index
	sum     uint64 // of the stored bytes
	origin  uint32
	size    uint32
	line    uint32
	storage storage
}

// Size returns how many bytes the message is stored in.
func (l Locator) Size() int64 { return int64(l.size) }

// storage is the set of steps that turn stored bytes into a message.
type storage uint8

const (
	escaped  storage = 1 << iota // mbox escapes
	obscured                     // Pipermail's "user at host"
	spooled
)

// origin is a file or repository that holds mail.
type origin struct {
	name   string         // for people
	path   string         // on disk; an archive's, for its members
	file   *os.File       // path, if it is kept open
	git    *repository    // or nil
	packed *packedMailbox // or nil
}

// limits bound the cost of a source.
type limits struct {
	message   int64 // bytes in one message
	ratio     int64 // of unpacked bytes to packed ones
	allowance int64 // bytes that may be unpacked whatever the ratio
	stretch   int64 // bytes of an mbox that are remembered as one
	nesting   int   // archives and compression within each other
}

var defaultLimits = limits{message: 256 << 20, ratio: 250, allowance: 256 << 20, stretch: 4 << 20, nesting: 8}

// maxKeptOpen is how many mboxes stay open between reads. Other files are
// opened for each Read.
const maxKeptOpen = 64

// A Store scans sources and reads their messages. Its methods may be called
// concurrently.
type Store struct {
	limits   limits
	notes    Cache
	lifetime context.Context
	spool    spool // unpacked files
	blobs    spool // git blobs: apart, so that Read never waits for a file to be unpacked

	stdin     io.Reader
	stdinOnce sync.Once
	stdinData extent
	stdinErr  error

	mu       sync.RWMutex
	origins  []origin
	keptOpen int
	websites map[string]Website // by source
	// oldArchives is by source too, and has nil for one that is yet to be scanned.
	oldArchives map[string]*oldArchive
}

// NewStore returns a Store that reads "-" from stdin. Its spool is made in
// spoolDir when first needed, or in the system's temporary folder if that fails.
func NewStore(spoolDir string, stdin io.Reader) *Store {
	return &Store{
		limits: defaultLimits, notes: state.Empty[Note](), lifetime: context.Background(),
		spool: spool{dir: spoolDir}, blobs: spool{dir: spoolDir}, stdin: stdin,
		websites: map[string]Website{}, oldArchives: map[string]*oldArchive{},
	}
}

// register records o and returns its number. If keepOpen, it tries to hold the
// file open.
func (s *Store) register(o origin, keepOpen bool) uint32 {
	s.mu.Lock()
	defer s.mu.Unlock()
	if keepOpen && s.keptOpen < maxKeptOpen {
		if f, err := os.Open(o.path); err == nil {
			o.file = f
			s.keptOpen++
		}
	}
	s.origins = append(s.origins, o)
	return uint32(len(s.origins) - 1)
}

func (s *Store) origin(l Locator) origin {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.origins[l.origin]
}

// Read returns the message at l in buffer, if that has room, in the form that
// [mbox.Canonical] describes. It fails if the bytes have changed since Scan.
func (s *Store) Read(l Locator, buffer []byte) ([]byte, error) {
	b, err := s.stored(l, buffer)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.Where(l), err)
	}
	return l.storage.decode(b), nil
}

var errChanged = errors.New("the file changed during the build; build again")

func (s *Store) stored(l Locator, buffer []byte) ([]byte, error) {
	o := s.origin(l)
	if o.git != nil {
		return o.git.read(int(l.offset), &s.blobs)
	}
	var r io.ReaderAt = o.file
	if l.storage&spooled != 0 {
		r = &s.spool
	} else if o.packed != nil {
		r = o.packed
	} else if o.file == nil {
		f, err := os.Open(o.path)
		if errors.Is(err, os.ErrNotExist) {
			return nil, errChanged
		} else if err != nil {
			return nil, err
		}
		defer f.Close()
		r = f
	}
	b, err := readAt(buffer, r, l.offset, int64(l.size))
	if errors.Is(err, io.EOF) || err == nil && l.storage.hash(b).Lo != l.sum {
		return nil, errChanged
	}
	return b, err
}

// readAt reads size bytes, with room for a last newline, into buffer if that is large enough.
func readAt(buffer []byte, r io.ReaderAt, offset, size int64) ([]byte, error) {
	b := slices.Grow(buffer[:0], int(size)+1)[:size]
	if n, err := r.ReadAt(b, offset); n < len(b) {
		return nil, err
	}
	return b, nil
}

// hash identifies the message that stored bytes of this form decode to.
func (f storage) hash(stored []byte) xxh3.Uint128 {
	h := xxh3.Hash128(stored)
	h.Hi ^= uint64(f &^ spooled)
	return h
}

// decode overwrites stored.
func (f storage) decode(stored []byte) []byte {
	return pipermail.Restore(mbox.Canonical(stored, f&escaped != 0), f&obscured != 0)
}

// Where names the place of a message as "file:line", or "repository:blob".
func (s *Store) Where(l Locator) string {
	o := s.origin(l)
	if o.git != nil {
		return o.git.where(o.git.blobs[l.offset].id)
	}
	return where(o.name, int(l.line))
}

func where(name string, line int) string { return name + ":" + strconv.Itoa(line) }

// Close releases the files, processes and spool. No Locator is valid after it.
func (s *Store) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	errs := []error{s.spool.close(), s.blobs.close()}
	for i, o := range s.origins {
		if o.file != nil {
			errs = append(errs, o.file.Close())
			s.origins[i].file = nil
		}
		if o.git != nil {
			o.git.close()
		}
	}
	return errors.Join(errs...)
}
