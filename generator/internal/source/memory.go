package source

import (
	"context"
	"io"
	"math"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/threadpress/threadpress/generator/internal/mbox"
	"github.com/threadpress/threadpress/generator/internal/state"
)

// A Note is what the cache keeps about a source. It has no text of any mail.
// Which of its fields is set depends on the type of its key.
type Note struct {
	Stretch *stretch     // by stretchKey
	Mailbox *mailboxNote // by mailboxKey
	Packed  *packedNote  // by packedKey
	Alone   bool         // by aloneKey
}

// A Cache waits for the notes of earlier scans.
type Cache func() *state.Table[Note]

// Remember has the store use and add to the notes of earlier scans. What those
// spare it from unpacking is unpacked when it is read, for as long as ctx lasts.
// It is for before any other call.
func (s *Store) Remember(ctx context.Context, notes Cache) { s.lifetime, s.notes = ctx, notes }

// noteKey keeps apart the keys of different kinds of note.
func noteKey[Key any](kind string, key Key) state.Key {
	return state.KeyOf(struct {
		kind string
		key  Key
	}{kind, key})
}

func stretchKey(name string, from mbox.Mark) state.Key {
	return noteKey("stretch "+name, from)
}

// mailboxKey has all that decides, beside its bytes, whether a file is read as an mbox.
func mailboxKey(name string, p fileContext) state.Key {
	return noteKey("mailbox "+name, [...]bool{p.named, p.oneMessage})
}

// A stretch is what the splitter made of a few megabytes of an mbox, and all that
// it looked at to do so. It holds for any file that would show it the same.
type stretch struct {
	Reads               []read
	LeastSize, MostSize int64 // of the file
	Pieces              []piece
	Next                mbox.Mark
}

// A read is a range of a file, and the hash of its bytes.
type read struct {
	Offset, Size int64
	Sum          xxh3.Uint128
}

// A piece is a message of an mbox, or a warning in its place.
type piece struct {
	Warning    *Warning
	Offset     int64
	Size, Line uint32
	Hi, Lo     uint64 // of its hash; gob is slow with arrays
	Storage    storage
	Arrival    int64
	Scrubbed   bool // it may name files in Pipermail's attachments/
}

func (m piece) entry(e extent, origin uint32) Entry {
	entry := entryAt(e, origin, m.Offset, m.Size, m.Line, m.Storage, xxh3.Uint128{Hi: m.Hi, Lo: m.Lo})
	entry.Arrival = time.Unix(m.Arrival, 0).UTC()
	return entry
}

// A mailboxNote spares the reading of an mbox that has not changed at all.
type mailboxNote struct {
	Version state.Key // of its extent
	Size    int64
	Seen    []state.Key // the key of each stretch's Reads
}

// A recorder notes all that is read through it.
type recorder struct {
	r     io.ReaderAt
	reads []read
}

func (r *recorder) ReadAt(b []byte, offset int64) (int, error) {
	n, err := r.r.ReadAt(b, offset)
	r.reads = append(r.reads, read{offset, int64(n), xxh3.Hash128(b[:n])})
	return n, err
}

// pieces yields the pieces of an mbox, and splits only the stretches that have
// changed. With a piece comes its data, if that is at hand.
func (s *scan) pieces(name string, e extent, p fileContext, yield func(m piece, data []byte) error) error {
	notes, now := s.notes(), mailboxNote{Version: e.version, Size: e.size}
	var vouched []state.Key
	if before := notes.Get(mailboxKey(name, p)); before != nil && before.Mailbox.Version == e.version {
		vouched = before.Mailbox.Seen
	}
	for at := (mbox.Mark{}); at.Offset < e.size; {
		note := notes.Get(stretchKey(name, at))
		if note != nil && s.holds(note.Stretch, e, vouched[min(len(now.Seen), len(vouched)):]) {
			for _, m := range note.Stretch.Pieces {
				if err := yield(m, nil); err != nil {
					return err
				}
			}
		} else {
			fresh, err := s.split(name, e, at, yield)
			if err != nil {
				return err
			}
			note = &Note{Stretch: fresh}
			notes.Put(stretchKey(name, at), note)
		}
		at, now.Seen = note.Stretch.Next, append(now.Seen, state.KeyOf(note.Stretch.Reads))
	}
	if e.version != (state.Key{}) && !slices.Equal(now.Seen, vouched) {
		notes.Put(mailboxKey(name, p), &Note{Mailbox: &now})
	}
	return nil
}

// holds reports whether a stretch is true of e. It reads e unless the first of vouched says so.
func (s *scan) holds(known *stretch, e extent, vouched []state.Key) bool {
	if e.size < known.LeastSize || e.size > known.MostSize {
		return false
	}
	if len(vouched) > 0 && vouched[0] == state.KeyOf(known.Reads) {
		return true
	}
	r := e.reader(s.ctx)
	for _, was := range known.Reads {
		var err error
		if s.window, err = readAt(s.window, r, was.Offset, was.Size); err != nil || xxh3.Hash128(s.window) != was.Sum {
			return false
		}
	}
	return true
}

// split yields the pieces of the stretch that starts at a mark, and returns it.
func (s *scan) split(name string, e extent, from mbox.Mark, yield func(piece, []byte) error) (*stretch, error) {
	fresh, file := &stretch{MostSize: math.MaxInt64}, &recorder{r: e.reader(s.ctx)}
	var stopped error
	stop, err := s.splitter.SplitFrom(file, e.size, from, from.Offset+s.limits.stretch, func(span mbox.Span) error {
		for _, m := range s.piecesOf(name, span) {
			fresh.Pieces = append(fresh.Pieces, m)
			if stopped = yield(m, span.Data); stopped != nil {
				break
			}
		}
		return stopped
	})
	if err != nil && stopped == nil {
		err = readError(name, err)
	}
	fresh.Reads, fresh.Next = file.reads, stop.Mark
	if stop.Missed > 0 {
		fresh.MostSize = stop.Missed - 1
	}
	for _, r := range file.reads {
		fresh.LeastSize = max(fresh.LeastSize, r.Offset+r.Size+1)
	}
	if fresh.LeastSize > e.size { // the splitter saw where the file ends
		fresh.LeastSize, fresh.MostSize = e.size, e.size
	}
	return fresh, err
}
