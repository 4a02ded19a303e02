// Package output is the only package that writes or deletes in the site.
//
// A build first stages every file that is new or differs, in a folder inside
// the site, and changes nothing that a reader sees. [Site.Commit] then deletes
// the stale files and renames the staged ones into place. So a failed build
// leaves the old site whole, and no file is ever half written under its name.
//
// The site's [Record] lists the files that builds wrote; no others are touched.
// While a commit runs, the record lists both the old files and the new, which
// lets the next build finish the work of one that was killed.
package output

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gofrs/flock"

	"github.com/threadpress/threadpress/generator/internal/state"
)

const (
	recordName  = ".threadpress"
	lockName    = ".threadpress-lock"
	stagingName = ".threadpress-tmp"
)

// A Site is an output folder that this build has locked.
type Site struct {
	// Previous is what the last build recorded. It is empty for a new site.
	Previous Record

	dir     string
	created bool // the folder did not exist
	lock    *flock.Flock
	owned   map[string]int32 // where each path is in Previous
	present map[string]bool  // names at the top of the folder, in lower case
	// unrecorded is set once a file turns out to be a build's, though the record lacks it.
	unrecorded atomic.Bool
	recovering bool         // the record was lost, so any file may be one that a build wrote
	spills     atomic.Int64 // of streams

	mu     sync.Mutex
	files  [][]File
	moves  map[string]string // where each file, or new top folder, is staged
	staged int
}

// Open locks the folder, making it if need be. The caller must call Close.
// With force, a site whose record is damaged is taken over as it stands.
func Open(dir string, force bool) (*Site, error) {
	s := &Site{dir: filepath.Clean(dir), present: map[string]bool{}, moves: map[string]string{}}
	_, err := os.Stat(dir)
	s.created = errors.Is(err, fs.ErrNotExist)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, explain(err)
	}
	if err := s.acquire(); err != nil {
		return nil, err
	}
	if err := s.prepare(force); err != nil {
		s.Close(false)
		return nil, err
	}
	return s, nil
}

// acquire takes a lock that the system drops when the process dies.
func (s *Site) acquire() error {
	s.lock = flock.New(s.path(lockName))
	locked, err := s.lock.TryLock()
	if err != nil {
		return explain(err)
	}
	if locked {
		// A build that ended just now may have removed the file that we locked.
		held, _ := s.lock.Stat()
		if named, err := os.Stat(s.lock.Path()); err == nil && os.SameFile(held, named) {
			return nil
		}
		_ = s.lock.Unlock()
	}
	return fmt.Errorf("another build is writing to %s; wait for it to end, or choose another folder with --output", s.dir)
}

func (s *Site) prepare(force bool) (err error) {
	if s.Previous, err = readRecord(s.path(recordName)); force && errors.Is(err, errDamaged) {
		s.Previous.paths, err = s.generatedFiles()
		s.recovering = true
	}
	if err != nil {
		return err
	}
	s.owned = make(map[string]int32, len(s.Previous.paths))
	for i, p := range s.Previous.paths {
		s.owned[p] = int32(i)
	}
	entries, err := os.ReadDir(s.dir)
	for _, entry := range entries {
		s.present[strings.ToLower(entry.Name())] = true
	}
	return explain(err)
}

// Close gives up the lock. It clears away what was staged and not committed
// unless hurried, since that can take seconds; the next build then does it.
func (s *Site) Close(hurried bool) {
	if !hurried {
		_ = os.RemoveAll(s.path(stagingName))
	}
	// Unix must remove the file while it is locked, and Windows afterwards.
	err := os.Remove(s.lock.Path())
	_ = s.lock.Unlock()
	if err != nil {
		_ = os.Remove(s.lock.Path())
	}
	if s.created {
		_ = os.Remove(s.dir) // only if it is still empty
	}
}

func (s *Site) path(name string) string {
	return s.dir + string(filepath.Separator) + filepath.FromSlash(name)
}

// RecordKey returns a hash of the site's record as it is on disk.
func (s *Site) RecordKey() state.Key {
	data, _ := os.ReadFile(s.path(recordName)) // a new site has none
	return state.KeyOf(data)
}

// Keep makes files part of this build's site.
func (s *Site) Keep(files []File) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.files = append(s.files, files)
}

// Copy writes to w a file that this build has kept or written.
func (s *Site) Copy(w io.Writer, name string) error {
	top, _, _ := strings.Cut(name, "/")
	s.mu.Lock()
	if staged, ok := s.moves[top]; ok {
		name = staged + name[len(top):]
	} else if staged, ok := s.moves[name]; ok {
		name = staged
	}
	s.mu.Unlock()
	f, err := os.Open(s.path(name))
	if err != nil {
		return explain(err)
	}
	defer f.Close()
	chunk := spareChunks.Get().(*[spillBytes]byte)
	defer spareChunks.Put(chunk)
	_, err = io.CopyBuffer(w, struct{ io.Reader }{f}, chunk[:]) // a bare File would bring a buffer of its own
	return err
}

// A Batch writes the files of one job. It is for one goroutine.
type Batch struct {
	site    *Site
	files   []File
	lastDir string
}

// Batch starts a batch. [Site.Begin] must have been called.
func (s *Site) Batch() *Batch { return &Batch{site: s} }

// Done makes the batch's files part of the site, and returns them.
func (b *Batch) Done() []File {
	files := slices.Clone(b.files) // without the room that append left
	b.site.Keep(files)
	return files
}

// Write stages a file, unless the site has it already.
func (b *Batch) Write(name string, data []byte) error { return b.stage(name, inMemory(data)) }

func (b *Batch) stage(name string, data content) error {
	s := b.site
	top, _, _ := strings.Cut(name, "/")
	if !s.present[strings.ToLower(top)] {
		return b.writeUnderNewTop(top, name, data)
	}
	if found, err := state.StatPath(s.path(name)); err == nil {
		if f := newFile(name, data); found.Size == f.Size {
			if f.Stamp = found.Stamp(); s.holds(f) {
				if _, owned := s.owned[name]; !owned && f.Size > 0 {
					s.unrecorded.Store(true)
				}
				b.files = append(b.files, f)
				return nil
			}
		}
		if !s.recovering && !s.owns(name) {
			return fmt.Errorf("%s is in the way, and threadpress did not write it; move it, or choose another folder with --output", s.path(name))
		}
	}
	s.mu.Lock()
	s.staged++
	staged := stagingName + "/" + strconv.Itoa(s.staged)
	s.moves[name] = staged
	s.mu.Unlock()
	return b.create(staged, name, data)
}

// writeUnderNewTop stages a file whose top folder the site lacks. One rename
// will move that whole folder, so a first build pays for none a file.
func (b *Batch) writeUnderNewTop(top, name string, data content) error {
	s := b.site
	const tree = stagingName + "/tree/"
	s.mu.Lock()
	s.staged++
	if s.moves[top] == "" {
		s.moves[top] = tree + top
	}
	s.mu.Unlock()
	if dir := path.Dir(name); dir != b.lastDir {
		if err := makeDir(s.path(tree + dir)); err != nil {
			return explain(err)
		}
		b.lastDir = dir
	}
	return b.create(tree+name, name, data)
}

func (b *Batch) create(staged, name string, data content) error {
	modTime, err := data.create(b.site.path(staged))
	if errors.Is(err, fs.ErrExist) {
		return clash(name)
	}
	b.files = append(b.files, newFile(name, data).writtenAt(modTime))
	return explain(err)
}

// owns reports whether a build wrote the file, perhaps in another spelling on
// a file system that ignores case.
func (s *Site) owns(name string) bool {
	if _, ok := s.owned[name]; ok {
		return true
	}
	for _, p := range s.Previous.paths {
		if strings.EqualFold(p, name) {
			a, _ := os.Lstat(s.path(p))
			b, _ := os.Lstat(s.path(name))
			return os.SameFile(a, b)
		}
	}
	return false
}

// makeDir is os.MkdirAll for the usual case, in one system call instead of three.
func makeDir(dir string) error {
	err := os.Mkdir(dir, 0o777)
	if err == nil || errors.Is(err, fs.ErrExist) {
		return nil
	}
	return os.MkdirAll(dir, 0o777)
}
