package source

import (
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

func isBareRepository(dir *node) bool {
	return dir.child("HEAD") != nil && dir.child("objects") != nil && (dir.child("refs") != nil || dir.child("packed-refs") != nil)
}

// gitDirOf returns the git folder of a repository that may be public-inbox's, or
// nil. A checkout of other files is a folder like any other.
func gitDirOf(dir *node) *node {
	if isBareRepository(dir) {
		return dir
	}
	gitDir := dir.child(".git")
	if gitDir == nil || gitDir.member != nil && !isBareRepository(gitDir) {
		return nil
	}
	entries, _ := dir.list() // if it cannot be listed, the walk reports that
	if len(entries) == 1 || slices.ContainsFunc(entries, func(n *node) bool {
		version := inboxVersion(n.name, n.mode.IsDir())
		if version == 1 {
			inner, _ := n.list()
			return len(inner) > 0 && isV1Path(n.name+"/"+inner[0].name)
		}
		return version == 2
	}) {
		return gitDir
	}
	return nil
}

// inboxVersion returns the version of public-inbox that puts such an entry at the
// top of its tree, or 0. In v2 each commit holds one message, as "m" if it is
// added and "d" if it is deleted. In v1 the tree holds all, by a hash of the ID.
func inboxVersion(name string, isDir bool) int {
	switch {
	case !isDir && (name == "m" || name == "d"):
		return 2
	case isDir && len(name) == 2 && isHex(name):
		return 1
	}
	return 0
}

// isV1Path reports whether path is a SHA-1 with a slash after its first byte.
func isV1Path(path string) bool {
	return len(path) == 41 && path[2] == '/' && isHex(path[:2]) && isHex(path[3:])
}

func isHex(s string) bool { return strings.Trim(s, "0123456789abcdef") == "" }

// A change adds a message to an inbox, or deletes one.
type change struct {
	id      string
	deletes bool
}

// epochs yields the mail of repositories that lie side by side, oldest first, so
// that a deletion reaches back to the earlier ones. A checkout that proves not to
// be public-inbox's is scanned as a folder.
func (s *scan) epochs(dirs []*node, p fileContext) error {
	repos := make([]*repository, len(dirs))
	changes := make([][]change, len(dirs))
	for i, dir := range dirs {
		gitDir := gitDirOf(dir)
		repos[i] = &repository{name: dir.path, dir: gitDir.path, bare: gitDir == dir, copied: dir.member != nil}
		var err error
		if repos[i].copied {
			repos[i].dir, err = s.copyRepository(gitDir)
			defer os.RemoveAll(repos[i].dir)
			if err != nil {
				return fmt.Errorf("%s: %w", dir.path, err)
			}
		}
		changes[i], err = s.history(repos[i])
		if err == nil && changes[i] == nil && !repos[i].bare {
			err = s.files(dir, p)
		}
		if err != nil {
			return err
		}
	}
	settled := map[string]bool{} // a blob's last change is the one that counts
	for i := len(repos) - 1; i >= 0; i-- {
		for _, c := range changes[i] {
			if !settled[c.id] && !c.deletes {
				repos[i].blobs = append(repos[i].blobs, blob{id: c.id})
			}
			settled[c.id] = true
		}
		slices.Reverse(repos[i].blobs)
	}
	for _, r := range repos {
		if err := s.repository(r); err != nil {
			return err
		}
	}
	return nil
}

// history returns the changes in r, newest first. It reads no blob.
func (s *scan) history(r *repository) ([]change, error) {
	tip, version, err := s.tip(r)
	if err != nil || version == 0 {
		return nil, err
	}
	var changes []change
	add := func(id string, deletes bool) {
		if binary, err := hex.DecodeString(id); err == nil && len(binary) >= len(Entry{}.Key) {
			changes = append(changes, change{string(binary), deletes})
		}
	}
	if version == 1 {
		err = r.lines(s.ctx, nil, func(f []string) { // mode, type, ID, path
			if len(f) == 4 && isV1Path(f[3]) {
				add(f[2], false)
			}
		}, "ls-tree", "-r", tip)
		return changes, err
	}

	if _, err := os.Stat(filepath.Join(r.dir, "shallow")); err == nil {
		s.warn(Warning{"shallow clone", r.name, "it lacks the older mail; run git fetch --unshallow"})
	}
	args := []string{"log", "--raw", "--root", "--no-abbrev", "--no-renames", "--no-color", "--no-show-signature", "--format="}
	if s.sniffing {
		args = append(args, "--max-count=1000")
	}
	err = r.lines(s.ctx, nil, func(f []string) { // two modes, two IDs, status, path
		if len(f) == 6 && f[4] != "D" && inboxVersion(f[5], false) == 2 {
			add(f[3], f[5] == "d")
		}
	}, append(args, tip, "--")...)
	return changes, err
}

// tip returns r's newest commit and its version of public-inbox, or 0. The mail
// is on master, which a mirror's HEAD does not always name.
func (s *scan) tip(r *repository) (commit string, version int, err error) {
	err = r.lines(s.ctx, strings.NewReader("refs/heads/master\nHEAD\n"), func(f []string) {
		if commit == "" && len(f) == 3 && f[1] == "commit" {
			commit = f[0]
		}
	}, "cat-file", "--batch-check")
	if err != nil || commit == "" {
		return "", 0, err
	}
	err = r.lines(s.ctx, nil, func(f []string) {
		if len(f) == 4 {
			version = max(version, inboxVersion(f[3], f[1] == "tree"))
		}
	}, "ls-tree", commit)
	if err == nil && version == 0 && r.bare {
		s.warn(Warning{"git repository not read", r.name, "it is not public-inbox's; check its files out to read them"})
	}
	return commit, version, err
}

// repository yields those of r's blobs that are present.
func (s *scan) repository(r *repository) error {
	if len(r.blobs) == 0 {
		return nil
	}
	if err := s.readBlobSizes(r); err != nil {
		return err
	}
	if r.copied {
		if err := s.spoolBlobs(r); err != nil {
			return err
		}
	}
	origin := s.register(origin{name: r.name, git: r}, false)
	for i := range r.blobs {
		switch id, size := r.blobs[i].id, r.blobs[i].size; {
		case size < 0:
			s.warn(Warning{"missing git blob", r.where(id), "a message is left out; fetch the repository again, without a filter"})
		case size == 0: // emptied by public-inbox-purge
		case size > s.limits.message:
			s.warn(s.tooLarge(size, r.where(id)))
		default:
			if err := s.emit(Entry{Key: [16]byte([]byte(id)), Locator: Locator{origin: origin, offset: int64(i), size: uint32(size)}}); err != nil {
				return err
			}
		}
	}
	return nil
}

// readBlobSizes sets the size of each of r's blobs: -1 for one that is missing.
func (s *scan) readBlobSizes(r *repository) error {
	byID := make(map[string]*blob, len(r.blobs))
	for i := range r.blobs {
		b := &r.blobs[i]
		byID[b.id], b.size = b, -1
	}
	args := []string{"cat-file", "--batch-check=%(objectname) %(objectsize)", "--buffer"}
	var ids string
	if isPartialClone(r.dir) {
		args = append(args, "--batch-all-objects", "--unordered") // some versions of git die if asked for a filtered blob
	} else {
		ids = idLines(r.blobs)
	}
	return r.lines(s.ctx, strings.NewReader(ids), func(f []string) {
		id, _ := hex.DecodeString(f[0]) // what is no ID is not in the map
		if size, err := strconv.ParseInt(f[len(f)-1], 10, 64); err == nil && byID[string(id)] != nil {
			byID[string(id)].size = size
		}
	}, args...)
}

func isPartialClone(gitDir string) bool {
	packs, _ := os.ReadDir(filepath.Join(gitDir, "objects", "pack")) // absent if it has no packs
	return slices.ContainsFunc(packs, func(e fs.DirEntry) bool { return strings.HasSuffix(e.Name(), ".promisor") })
}
