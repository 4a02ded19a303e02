package source

import (
	"bufio"
	"errors"
	"io"
	"os"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/threadpress/threadpress/generator/internal/state"
)

// A packedNote has the hash of a compressed file, which is the version of what it unpacks to.
type packedNote struct {
	Version, Sum state.Key
}

func packedKey(name string) state.Key { return noteKey("packed", name) }

// packedSum returns the hash of a file on disk. A file that was only touched or
// copied has the same, and so is not unpacked again.
func (s *scan) packedSum(name string, e extent) (state.Key, error) {
	if note := s.notes().Get(packedKey(name)); note != nil && note.Packed.Version == e.version {
		return note.Packed.Sum, nil
	}
	hash := xxh3.New()
	if _, err := io.Copy(hash, e.reader(s.ctx)); err != nil {
		return state.Key{}, readError(name, err)
	}
	sum := hash.Sum128().Bytes()
	if e.version != (state.Key{}) {
		s.notes().Put(packedKey(name), &Note{Packed: &packedNote{e.version, sum}})
	}
	return sum, nil
}

// A packedMailbox reads as the mbox that an earlier scan found in a compressed
// file. The first read unpacks it.
type packedMailbox struct {
	unpack func() (extent, error)
}

// packedMailbox returns the extent of the mbox that packed is known to hold.
func (s *Store) packedMailbox(packed extent, decode decoder, known *mailboxNote) extent {
	unpack := sync.OnceValues(func() (e extent, err error) {
		file, err := os.Open(packed.path)
		if errors.Is(err, os.ErrNotExist) {
			return e, errChanged
		} else if err != nil {
			return e, err
		}
		defer file.Close()
		packed.r = file
		r, err := decode(bufio.NewReaderSize(packed.reader(s.lifetime), 64<<10))
		if err == nil {
			e, err = s.spool.add(io.LimitReader(r, known.Size))
		}
		if err != nil && s.lifetime.Err() == nil && !errors.As(err, new(spoolError)) {
			err = errChanged // it could be unpacked before
		}
		return e, err
	})
	return extent{r: &packedMailbox{unpack}, path: packed.path, size: known.Size, version: known.Version}
}

func (m *packedMailbox) ReadAt(b []byte, offset int64) (int, error) {
	e, err := m.unpack()
	if err != nil {
		return 0, err
	}
	return io.NewSectionReader(e.r, e.offset, e.size).ReadAt(b, offset)
}
