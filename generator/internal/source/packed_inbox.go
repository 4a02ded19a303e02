package source

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// copyRepository writes a git folder that lies in an archive to a temporary one,
// where git can read it. The caller removes that, even after an error.
func (s *scan) copyRepository(gitDir *node) (string, error) {
	tmp, err := os.MkdirTemp("", "threadpress-")
	if err == nil {
		err = os.Mkdir(filepath.Join(tmp, "refs"), 0o700)
	}
	if err != nil {
		return tmp, spoolError{err}
	}
	return tmp, s.copyGitFiles(gitDir, tmp, "")
}

func (s *scan) copyGitFiles(dir *node, root, prefix string) error {
	l, err := dir.list()
	for i := 0; err == nil && i < len(l); i++ {
		if n, path := l[i], prefix+l[i].name; n.mode.IsDir() {
			err = s.copyGitFiles(n, root, path+"/")
		} else if n.mode.IsRegular() && holdsHistory(path) {
			err = s.copyFile(n, filepath.Join(root, filepath.FromSlash(path)))
		}
	}
	return err
}

// holdsHistory reports whether a path in a git folder is an object or leads to
// the newest commit. Settings, hooks and alternates are not copied, so an archive
// can neither configure git nor point it at other files.
func holdsHistory(path string) bool {
	switch path {
	case "HEAD", "packed-refs", "shallow", "refs/heads/master", "refs/heads/main":
		return true
	}
	if name, ok := strings.CutPrefix(path, "objects/pack/pack-"); ok {
		id, suffix, _ := strings.Cut(name, ".")
		return isHex(id) && (suffix == "pack" || suffix == "idx" || suffix == "promisor")
	}
	name, ok := strings.CutPrefix(path, "objects/")
	return ok && isV1Path(name) // a loose object is named in the same way
}

func (s *scan) copyFile(n *node, path string) error {
	e, done, err := n.open()
	if err != nil {
		return err
	}
	defer done()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return spoolError{err}
	}
	f, err := os.Create(path)
	if err != nil {
		return spoolError{err}
	}
	_, err = io.Copy(spoolWriter{f}, e.reader(s.ctx))
	if closeErr := f.Close(); err == nil && closeErr != nil {
		err = spoolError{closeErr}
	}
	return err
}

// spoolBlobs reads all the mail of r, so that its temporary folder can go.
func (s *scan) spoolBlobs(r *repository) error {
	defer r.close()
	for i := range r.blobs {
		if err := s.ctx.Err(); err != nil {
			return err
		}
		if size := r.blobs[i].size; size > 0 && size <= s.limits.message {
			if err := r.fetch(i, &s.blobs); err != nil {
				return fmt.Errorf("%s: %w", r.name, err)
			}
		}
	}
	return nil
}
