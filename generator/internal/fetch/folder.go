package fetch

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/threadpress/threadpress/generator/internal/fetch/fetched"
)

// The work folder lies in the list's, so that files can be renamed from one to
// the other. Builds pass over it for its dot, and git for its .gitignore.
const (
	workName      = ".fetch-work"
	stagedName    = "staged"    // files that may yet be dropped
	committedName = "committed" // files that must be moved into place
	scratchName   = "scratch"   // downloads
	partialName   = "partial"   // downloads that the next run can go on with
)

// A folder is a list's folder, locked.
//
// New files are written under staged/. Renaming that to committed/ is the
// commit. Its files are then moved into place, the record last, and a run that
// finds committed/ finishes that first. An empty file stands for a deletion.
type folder struct {
	dir    string
	lock   *flock.Flock
	record fetched.Record
}

func openFolder(dir string) (*folder, error) {
	// A newer release's folder is refused before anything in it is touched.
	if _, err := fetched.ReadRecord(dir); err != nil {
		return nil, err
	}
	f := &folder{dir: dir}
	if err := os.MkdirAll(f.work(), 0o777); err != nil {
		return nil, diskError(err)
	}
	f.lock = flock.New(f.work("lock"))
	locked, err := f.lock.TryLock()
	if err != nil {
		return nil, diskError(err)
	}
	// A fetch that ended just now may have removed the file that we locked.
	held, _ := f.lock.Stat()
	if named, err := os.Stat(f.lock.Path()); !locked || err != nil || !os.SameFile(held, named) {
		_ = f.lock.Unlock()
		return nil, fmt.Errorf("another fetch is writing to %s; wait for it to end", dir)
	}
	if err = diskError(cmp.Or(os.WriteFile(f.work(".gitignore"), []byte("*\n"), 0o666), f.finishCommit())); err == nil {
		f.record, err = fetched.ReadRecord(dir)
	}
	if err != nil {
		_ = f.lock.Unlock()
		return nil, err
	}
	return f, nil
}

func (f *folder) work(names ...string) string {
	return filepath.Join(f.dir, workName, filepath.Join(names...))
}

// close drops what was not committed, and the folder itself if it holds nothing.
func (f *folder) close() {
	_ = os.RemoveAll(f.work(stagedName))
	_ = os.RemoveAll(f.work(scratchName))
	partial, _ := os.ReadDir(f.work(partialName))
	if _, err := os.Stat(f.work(committedName)); errors.Is(err, fs.ErrNotExist) && len(partial) == 0 {
		_ = os.RemoveAll(f.work())
	}
	_ = f.lock.Unlock()
	// Remove spares a folder that holds anything, but not a link to one.
	if info, err := os.Lstat(f.dir); err == nil && info.IsDir() {
		_ = os.Remove(f.dir)
	}
}

// begin clears away what an earlier transfer left.
func (f *folder) begin() error {
	return diskError(cmp.Or(f.finishCommit(), os.RemoveAll(f.work(stagedName)), os.RemoveAll(f.work(scratchName)), os.Mkdir(f.work(scratchName), 0o777)))
}

// staged returns where the next version of a file is written.
func (f *folder) staged(name string) string { return f.work(stagedName, name) }

// current returns the path of a file's newest version, staged or stored.
func (f *folder) current(name string) string {
	if _, err := os.Stat(f.staged(name)); err == nil {
		return f.staged(name)
	}
	return filepath.Join(f.dir, name)
}

// stage writes the next version of a file, unless it is the same. No data deletes the file.
func (f *folder) stage(name string, data []byte) error {
	if !filepath.IsLocal(name) {
		return fmt.Errorf("%q is not a name inside %s", name, f.dir)
	}
	if old, err := os.ReadFile(f.current(name)); (err == nil || errors.Is(err, fs.ErrNotExist)) && bytes.Equal(old, data) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(f.staged(name)), 0o777); err != nil {
		return diskError(err)
	}
	file, err := os.Create(f.staged(name))
	if err != nil {
		return diskError(err)
	}
	_, err = file.Write(data)
	// Unlike a site, fetched mail cannot always be made again after a power cut.
	return diskError(cmp.Or(err, file.Sync(), file.Close()))
}

// commit stores the staged files and r.
func (f *folder) commit(r fetched.Record) error {
	text, err := r.Encode()
	if err != nil {
		return err
	}
	if err := f.stage(fetched.RecordName, text); err != nil {
		return err
	}
	if err := os.Rename(f.work(stagedName), f.work(committedName)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return diskError(err)
	}
	f.record = r
	return diskError(f.finishCommit())
}

// finishCommit moves the committed files into place. It can be run again after a kill.
func (f *folder) finishCommit() error {
	committed := f.work(committedName)
	var names []string
	err := fs.WalkDir(os.DirFS(committed), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && name != fetched.RecordName {
			names = append(names, name)
		}
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	for _, name := range append(names, fetched.RecordName) {
		from, to := filepath.Join(committed, name), filepath.Join(f.dir, name)
		info, err := os.Stat(from)
		if err == nil && info.Size() == 0 {
			err = os.Remove(to)
		} else if err == nil {
			err = cmp.Or(os.MkdirAll(filepath.Dir(to), 0o777), os.Rename(from, to))
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return os.RemoveAll(committed)
}

// diskError adds the next step to an error of the file system.
func diskError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot store the mail: %w; check that the folder can be written and has room", err)
}
