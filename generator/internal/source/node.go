package source

import (
	"cmp"
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/state"
)

// An extent is the content of a file: a range of a file on disk or of the spool.
type extent struct {
	r            io.ReaderAt
	path         string // of r; "" for the spool
	offset, size int64
	// version is zero, or equal only for equal bytes in a file of this name.
	version state.Key
}

// reader returns the extent's bytes, for as long as ctx lasts.
func (e extent) reader(ctx context.Context) *io.SectionReader {
	return io.NewSectionReader(cancelable{ctx, e.r}, e.offset, e.size)
}

type cancelable struct {
	ctx context.Context
	r   io.ReaderAt
}

func (c cancelable) ReadAt(b []byte, offset int64) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.r.ReadAt(b, offset)
}

// A node is a file or folder, on disk or in an archive.
type node struct {
	name string      // the last element of path
	path string      // for a member, the archive's path and then its own
	mode fs.FileMode // only the type

	*member // nil on disk
}

type member struct {
	parent   *node
	children map[string]*node
	unpack   func() (extent, error)
}

func diskNode(path string) (*node, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	return &node{name: filepath.Base(path), path: path, mode: info.Mode().Type()}, nil
}

// open returns a file's content, which is valid until done is called.
func (n *node) open() (e extent, done func(), err error) {
	if n.member != nil {
		e, err = n.unpack()
		return e, func() {}, err
	}
	f, err := os.Open(n.path)
	if err != nil {
		return e, nil, err
	}
	done = func() { _ = f.Close() }
	info, err := state.StatFile(f)
	if err != nil {
		done()
		return e, nil, err
	}
	e = extent{r: f, path: n.path, size: info.Size}
	if stamp := info.Stamp(); stamp != 0 {
		e.version = state.KeyOf(stamp)
	}
	return e, done, nil
}

// readAll returns a file's content, or false if it has over limit bytes.
func (n *node) readAll(limit int64) ([]byte, bool, error) {
	e, done, err := n.open()
	if err != nil {
		return nil, false, err
	}
	defer done()
	if e.size > limit {
		return nil, false, nil
	}
	b, err := readAt(nil, e.r, e.offset, e.size)
	return b, err == nil, err
}

// child returns a folder's entry of that name without following a link, or nil.
func (n *node) child(name string) *node {
	if n.member != nil {
		return n.children[name]
	}
	path := filepath.Join(n.path, name)
	info, err := os.Lstat(path)
	if err != nil {
		return nil
	}
	return &node{name: name, path: path, mode: info.Mode().Type()}
}

// sibling returns the entry of that name beside n, or nil. The name "." gives the
// folder that n is in. On disk, that is where n really lies.
func (n *node) sibling(name string) *node {
	if n.member == nil {
		found, _ := diskNode(filepath.Join(filepath.Dir(realPath(n.path)), name)) // nil if it is not there
		return found
	}
	if n.parent == nil || name == "." {
		return n.parent
	}
	return n.parent.children[name]
}

// realName is n's name whatever link or "." led to it.
func (n *node) realName() string {
	if n.member != nil {
		return n.name
	}
	return filepath.Base(realPath(n.path))
}

// A listing is a folder's entries in natural order.
type listing []*node

// list follows links. One that leads nowhere keeps the type of a link.
func (n *node) list() (listing, error) {
	var l listing
	if n.member != nil {
		for _, c := range n.children {
			l = append(l, c)
		}
	} else {
		entries, err := os.ReadDir(n.path)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			path := filepath.Join(n.path, entry.Name())
			c := &node{name: filepath.Base(path), path: path, mode: entry.Type()}
			if c.mode&fs.ModeSymlink != 0 {
				if target, err := diskNode(path); err == nil {
					c = target
				}
			}
			l = append(l, c)
		}
	}
	slices.SortFunc(l, func(a, b *node) int { return compareNames(a.name, b.name) })
	return l, nil
}

// entries is list for a look at a layout: what cannot be listed has none.
func (n *node) entries() listing {
	l, _ := n.list()
	return l
}

func (l listing) find(name string) *node {
	i, ok := slices.BinarySearchFunc(l, name, func(n *node, name string) int { return compareNames(n.name, name) })
	if !ok {
		return nil
	}
	return l[i]
}

// folder returns the folder of that name, or nil.
func (l listing) folder(name string) *node {
	if n := l.find(name); n != nil && n.mode.IsDir() {
		return n
	}
	return nil
}

// compareNames orders runs of digits by their length first, so that message 9
// and epoch 9.git come before 10 and 10.git.
func compareNames(a, b string) int {
	for a != "" && b != "" {
		i, j := countDigits(a), countDigits(b)
		if i == 0 || j == 0 {
			i, j = 1, 1
		}
		if c := cmp.Or(cmp.Compare(i, j), strings.Compare(a[:i], b[:j])); c != 0 {
			return c
		}
		a, b = a[i:], b[j:]
	}
	return cmp.Compare(len(a), len(b))
}

// countDigits returns how many digits s starts with.
func countDigits(s string) int {
	n := 0
	for n < len(s) && '0' <= s[n] && s[n] <= '9' {
		n++
	}
	return n
}

func isNumber(s string) bool { return s != "" && countDigits(s) == len(s) }
