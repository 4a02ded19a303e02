package output

import (
	"io/fs"
	"os"
	"strconv"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/threadpress/threadpress/generator/internal/state"
)

// A content is what a file is to hold.
type content interface {
	size() int64
	sum() uint64
	// create makes the file, which must not exist yet.
	create(file string) (modTime int64, err error)
}

type inMemory []byte

func (m inMemory) size() int64                       { return int64(len(m)) }
func (m inMemory) sum() uint64                       { return xxh3.Hash(m) }
func (m inMemory) create(file string) (int64, error) { return create(file, m) }

// spillBytes is the most of a stream that is held in memory.
const spillBytes = 1 << 20

var spareChunks = sync.Pool{New: func() any { return new([spillBytes]byte) }}

// A Stream takes a file's bytes a few at a time. Most files are small and cost
// no more than [Batch.Write]; the others spill into the staging folder.
type Stream struct {
	batch   *Batch
	chunk   *[spillBytes]byte
	held    int // bytes of chunk
	spill   *os.File
	hash    *xxh3.Hasher // of what was spilled
	written int64
}

// Stream starts a file. The caller must call Discard, after Store if it wants the file.
func (b *Batch) Stream() *Stream {
	return &Stream{batch: b, chunk: spareChunks.Get().(*[spillBytes]byte)}
}

func (s *Stream) Write(data []byte) (n int, err error) {
	for n < len(data) && err == nil {
		copied := copy(s.chunk[s.held:], data[n:])
		if n, s.held = n+copied, s.held+copied; s.held == spillBytes {
			err = s.flush()
		}
	}
	s.written += int64(n)
	return n, err
}

func (s *Stream) flush() (err error) {
	if site := s.batch.site; s.spill == nil {
		s.hash = xxh3.New()
		name := stagingName + "/spill-" + strconv.FormatInt(site.spills.Add(1), 10)
		if s.spill, err = os.OpenFile(site.path(name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666); err != nil {
			return explain(err)
		}
	}
	_, _ = s.hash.Write(s.chunk[:s.held]) // it cannot fail
	_, err = s.spill.Write(s.chunk[:s.held])
	s.held = 0
	return explain(err)
}

// Size returns how many bytes have been written.
func (s *Stream) Size() int64 { return s.written }

// Store stages the bytes as a file, unless the site has it already.
func (s *Stream) Store(name string) error {
	if s.spill == nil {
		return s.batch.Write(name, s.chunk[:s.held])
	}
	if err := s.flush(); err != nil {
		return err
	}
	if err := s.spill.Close(); err != nil {
		return explain(err)
	}
	return s.batch.stage(name, onDisk{s.spill.Name(), s.written, s.hash.Sum64()})
}

// Discard ends the life of the stream.
func (s *Stream) Discard() {
	spareChunks.Put(s.chunk)
	if s.spill != nil {
		// Either may have been done by Store, and the staging folder goes in the end.
		_ = s.spill.Close()
		_ = os.Remove(s.spill.Name())
	}
}

type onDisk struct {
	path  string
	bytes int64
	hash  uint64
}

func (d onDisk) size() int64 { return d.bytes }
func (d onDisk) sum() uint64 { return d.hash }

func (d onDisk) create(file string) (modTime int64, err error) {
	if _, err := os.Lstat(file); err == nil {
		return 0, fs.ErrExist
	}
	if err := os.Rename(d.path, file); err != nil {
		return 0, err
	}
	found, err := state.StatPath(file)
	return found.ModTime, err
}
