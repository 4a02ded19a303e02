package source

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"sync"
)

// maxMemberDepth bounds the folders in a member's name. Deeper ones are kept as
// part of the file's own name.
const maxMemberDepth = 64

func archiveRoot(path string) *node {
	return &node{path: path, mode: fs.ModeDir, member: &member{children: map[string]*node{}}}
}

// insert adds a member to an archive's tree, or a folder if unpack is nil. Its name
// is only a label: nothing is ever written under it.
func (n *node) insert(name string, unpack func() (extent, error)) *node {
	parts := strings.SplitN(strings.ReplaceAll(name, `\`, "/"), "/", maxMemberDepth)
	for i, part := range parts {
		if part == "" || part == "." || part == ".." {
			continue
		}
		isFile := i == len(parts)-1 && unpack != nil
		c := n.children[part]
		if c != nil && (isFile || !c.mode.IsDir()) { // an archive can hold a name twice
			part, c = fmt.Sprintf("%s (%d)", part, len(n.children)), nil
		}
		if c == nil {
			c = archiveRoot(n.path + "/" + part)
			c.name, c.parent = part, n
			n.children[part] = c
		}
		if isFile {
			c.mode, c.member = 0, &member{unpack: unpack}
		}
		n = c
	}
	return n
}

// insertLink adds a link, which is never followed. That it is there can tell something.
func (n *node) insertLink(name string) {
	if link := n.insert(name, func() (extent, error) { return extent{r: strings.NewReader("")}, nil }); !link.mode.IsDir() {
		link.mode = fs.ModeSymlink
	}
}

// zip scans a zip archive as a folder. A member is unpacked when first opened.
func (s *scan) zip(name string, e extent, p fileContext) error {
	r, err := zip.NewReader(e.reader(s.ctx), e.size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return unpackError(name, "zip", err)
	}
	root := archiveRoot(name)
	for _, f := range r.File {
		const encrypted = 0x1
		switch {
		case f.Mode().IsDir():
			root.insert(f.Name, nil)
		case f.Mode()&fs.ModeSymlink != 0:
			root.insertLink(f.Name)
		case f.Flags&encrypted != 0:
			s.warn(Warning{notRead, name + "/" + f.Name, "it is encrypted; unpack the archive first"})
		case f.Mode().IsRegular():
			root.insert(f.Name, sync.OnceValues(func() (extent, error) {
				e, err := s.inflate(f, p.budget)
				if err != nil {
					err = unpackError(name+"/"+f.Name, "zip", err)
				}
				return e, err
			}))
		}
	}
	return s.folder(root, fileContext{depth: p.depth, budget: p.budget})
}

func (s *scan) inflate(f *zip.File, budget *int64) (extent, error) {
	r, err := f.Open()
	if err != nil {
		return extent{}, err
	}
	defer r.Close()
	return s.spoolUnpacked(r, func() int64 { return int64(f.CompressedSize64) }, budget)
}

// tar scans a tar archive as a folder. Its members are read where they lie.
func (s *scan) tar(name string, e extent, p fileContext) error {
	data := e.reader(s.ctx)
	r := tar.NewReader(data)
	root := archiveRoot(name)
	for end := int64(0); ; {
		h, err := r.Next()
		at := position(data)
		if errors.Is(err, io.EOF) && at < end+tarBlock {
			err = io.ErrUnexpectedEOF // cut between members: the closing blocks are missing
		}
		if errors.Is(err, io.EOF) {
			return s.folder(root, fileContext{depth: p.depth, budget: p.budget})
		} else if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return unpackError(name, "tar", err)
		}
		end = at
		switch {
		case h.Typeflag == tar.TypeDir:
			root.insert(h.Name, nil)
		case h.Typeflag == tar.TypeSymlink:
			root.insertLink(h.Name)
		case h.Typeflag == tar.TypeGNUSparse || h.PAXRecords["GNU.sparse.major"] != "" || h.PAXRecords["GNU.sparse.size"] != "":
			s.warn(Warning{notRead, name + "/" + h.Name, "it is a sparse file; unpack the archive first"})
		case h.Typeflag == tar.TypeReg:
			member := extent{r: e.r, path: e.path, offset: e.offset + at, size: h.Size}
			root.insert(h.Name, func() (extent, error) { return member, nil })
			end += h.Size
		}
	}
}

const tarBlock = 512

// isOldTar recognises the format from before POSIX, which has no magic number,
// by the checksum of its first header.
func isOldTar(head []byte) bool {
	const endOfName = 99
	if len(head) < tarBlock || head[endOfName] != 0 {
		return false
	}
	_, err := tar.NewReader(bytes.NewReader(head[:tarBlock])).Next()
	return err == nil || errors.Is(err, tar.ErrInsecurePath)
}
