package output

import (
	"io"
	"os"
	"sync"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/threadpress/threadpress/generator/internal/state"
)

// A File is one file of the site, as a build wrote it.
type File struct {
	Path string
	Size int64
	Sum  uint64 // the XXH3 of its bytes
	// Either of these shows, without reading the file, that it still has those bytes.
	// Written is the time that it got from this very write; a time that it was found
	// with may be that of every version. Stamp is from when it was last read.
	Written int64
	Stamp   state.Stamp
}

func newFile(name string, data content) File {
	return File{Path: name, Size: data.size(), Sum: data.sum()}
}

// writtenAt returns f with the time of its write, unless that is too coarse to tell two writes apart.
func (f File) writtenAt(modTime int64) File {
	if modTime%int64(time.Second) != 0 {
		f.Written = modTime
	}
	return f
}

// Check tells whether files that an earlier build wrote are all still as it left
// them. It reads those whose times have changed, as when a site is restored from
// a copy, and stamps them anew. It is safe for concurrent use.
func (s *Site) Check(files []File) state.Verdict {
	verdict := state.Good
	for i := range files {
		f := &files[i]
		place, ok := s.owned[f.Path]
		if !ok {
			return state.Bad
		}
		f.Path = s.Previous.paths[place] // so that each is in memory once
		now, err := state.StatPath(s.path(f.Path))
		if err != nil || now.Size != f.Size {
			return state.Bad
		}
		if f.Written != 0 && f.Written == now.ModTime {
			continue
		}
		stamp := now.Stamp()
		if stamp.Matches(f.Stamp) {
			continue
		}
		if !s.holds(*f) {
			return state.Bad
		}
		if stamp != 0 {
			f.Stamp, verdict = stamp, state.Renewed
		}
	}
	return verdict
}

type summer struct {
	hash   xxh3.Hasher
	buffer [64 << 10]byte
}

var spareSummers = sync.Pool{New: func() any { return new(summer) }}

// holds reads the file at f's path, and reports whether it has f's bytes.
func (s *Site) holds(f File) bool {
	file, err := os.Open(s.path(f.Path))
	if err != nil {
		return false
	}
	defer file.Close()
	sum := spareSummers.Get().(*summer)
	defer spareSummers.Put(sum)
	sum.hash.Reset()
	_, err = io.CopyBuffer(&sum.hash, struct{ io.Reader }{file}, sum.buffer[:]) // an os.File would bring its own buffer
	return err == nil && sum.hash.Sum64() == f.Sum
}
