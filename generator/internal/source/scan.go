package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/threadpress/threadpress/generator/internal/mbox"
	"github.com/threadpress/threadpress/generator/internal/pipermail"
)

// A scan is one pass over one source.
type scan struct {
	*Store
	ctx   context.Context
	yield func(Entry) error
	warn  func(Warning)

	found    int
	lists    []*node         // the folders of whole lists
	visited  map[string]bool // folders, by their real paths
	head     []byte          // the start of the file in hand
	window   []byte          // for checking a stretch
	splitter mbox.Splitter

	sniffing bool           // only asking whether there is mail, so unpack little
	old      *oldPageSearch // set if old pages are expected

	volumes []*pagedVolume // of the Pipermail archives that are being read
	website Website
}

// A fileContext is what a file's surroundings say about it.
type fileContext struct {
	named       bool              // the user named this very file
	oneMessage  bool              // each file here is one message, as in a Maildir
	numbered    bool              // so is each file here that has a number for its name, as in MH
	only        string            // in a built site, the name of the files to read
	attachments *node             // Pipermail's attachments/
	seen        map[[16]byte]bool // the messages in other packings of this file
	volume      string            // the file's name, less its suffixes
	depth       int               // of packing
	budget      *int64            // bytes that the outermost file may yet unpack to
}

// Scan calls yield for each message in path, which is a file, a folder, or "-"
// for standard input. The order depends only on the source's content. It stops
// at the first error from yield, and returns that. warn may be nil.
func (s *Store) Scan(ctx context.Context, path string, yield func(Entry) error, warn func(Warning)) error {
	scan := s.newScan(ctx, yield, warn)
	s.mu.RLock()
	old, expected := s.oldArchives[path]
	s.mu.RUnlock()
	if expected && old == nil {
		scan.old = &oldPageSearch{pages: map[*node]pipermail.Page{}}
	}
	err := scan.run(path)
	if err == nil && scan.old != nil {
		old = scan.matchOldPages()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if expected {
		s.oldArchives[path] = old
	}
	s.websites[path] = scan.website
	return err
}

func (s *Store) newScan(ctx context.Context, yield func(Entry) error, warn func(Warning)) *scan {
	if warn == nil {
		warn = func(Warning) {}
	}
	return &scan{
		Store: s, ctx: ctx, yield: yield, warn: warn,
		visited:  map[string]bool{},
		head:     make([]byte, mbox.Lookahead),
		splitter: mbox.Splitter{MaxSize: s.limits.message},
	}
}

const stdinName = "standard input"

func (s *scan) run(path string) error {
	err := s.source(path)
	if s.ctx.Err() != nil {
		return s.ctx.Err()
	}
	if detail := describeMerged(s.lists); detail != "" {
		s.warn(Warning{MergedLists, path, detail})
	}
	if err == nil && s.found == 0 {
		if path == "-" {
			path = stdinName
		}
		return fmt.Errorf("%s: %w; give an mbox, a message, a folder or archive of them, or a public-inbox repository", path, ErrNoMail)
	}
	return err
}

func (s *scan) source(path string) error {
	if path == "-" {
		if s.stdin == nil {
			return nil
		}
		s.stdinOnce.Do(func() {
			s.stdinData, s.stdinErr = s.spoolStream(func() (io.ReadCloser, error) { return io.NopCloser(s.stdin), nil })
		})
		if s.stdinErr != nil {
			return fmt.Errorf("%s: %w", stdinName, s.stdinErr)
		}
		return s.content(stdinName, s.stdinData, fileContext{named: true})
	}

	n, err := diskNode(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s: %w; check the path", path, fs.ErrNotExist)
	case err != nil:
		return err
	case n.mode.IsDir():
		if err := s.root(n); err != nil {
			return err
		}
		return s.finishVolumes(0, nil) // the folder may itself be one
	case n.mode.IsRegular():
		beside, _ := diskNode(filepath.Join(filepath.Dir(path), attachmentsName)) // seldom there
		return s.file(n, fileContext{named: true, attachments: pipermailAttachments(beside)})
	case s.sniffing:
		return nil
	}
	// A named pipe, as from the shell's <(command).
	e, err := s.spoolStream(func() (io.ReadCloser, error) { return os.Open(path) })
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return s.content(path, e, fileContext{named: true})
}

// spoolStream spools a stream. Opening or reading it may block for ever, so that is
// left to a goroutine which a canceled scan does not wait for.
func (s *scan) spoolStream(open func() (io.ReadCloser, error)) (extent, error) {
	pr, pw := io.Pipe()
	defer pr.Close()
	defer context.AfterFunc(s.ctx, func() { pw.CloseWithError(s.ctx.Err()) })()
	go func() {
		r, err := open()
		if err == nil {
			defer r.Close()
			_, err = io.Copy(pw, r)
		}
		pw.CloseWithError(err)
	}()
	return s.spool.add(pr)
}

// emit hands one entry to the caller.
func (s *scan) emit(e Entry) error {
	if err := s.ctx.Err(); err != nil {
		return err
	}
	s.found++
	return s.yield(e)
}

// LooksLikeMail reports whether the file or folder at path holds mail. It stops
// at the first message, and unpacks only the start of a compressed file. A source
// that cannot be read counts as mail, so that its Scan gets to say what is wrong.
func LooksLikeMail(path string) bool {
	store := NewStore("", nil)
	defer store.Close()
	n, err := diskNode(path)
	if err != nil || n.mode.IsDir() && n.child(siteMarker) != nil {
		return false
	}
	s := store.newScan(context.Background(), func(Entry) error { return fs.SkipAll }, nil)
	s.sniffing = true
	return !errors.Is(s.run(path), ErrNoMail)
}
