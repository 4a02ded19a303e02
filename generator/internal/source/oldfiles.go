package source

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/threadpress/threadpress/generator/internal/pipermail"
)

// OldFiles are what a Pipermail archive had on the web beside its pages.
type OldFiles struct {
	Volumes []string    // the names of those that have text, such as "2011-October"
	Folders []OldFolder // by path
}

// An OldFolder is where Mailman put the parts that it scrubbed from one message.
type OldFolder struct {
	Path  string   // "attachments/20111018/a6b941d3"
	Key   [16]byte // of the first Entry with a note that names it; zero if none has
	Files []OldFile
}

// An OldFile is one scrubbed part.
type OldFile struct {
	Name string
	Sum  uint64 // the XXH3 of its bytes
}

// oldFileSearch is what a scan gathers for OldFiles.
type oldFileSearch struct {
	volumes     []string
	noted       map[string][16]byte // by folder
	attachments []*node
}

// addMail records a message as it is stored in the text file of a volume.
func (o *oldFileSearch) addMail(volume string, key [16]byte, stored []byte) {
	if len(o.volumes) == 0 || o.volumes[len(o.volumes)-1] != volume {
		if month, _ := pipermail.VolumeMonth(volume); month != "" {
			o.volumes = append(o.volumes, volume)
		}
	}
	if !bytes.Contains(stored, []byte(attachmentsName+"/")) {
		return
	}
	if o.noted == nil {
		o.noted = map[string][16]byte{}
	}
	for _, file := range pipermail.AttachmentPaths(stored) {
		if _, named := o.noted[path.Dir(file)]; !named {
			o.noted[path.Dir(file)] = key
		}
	}
}

// addAttachments records Mailman's attachments/. It takes nil for none.
func (o *oldFileSearch) addAttachments(dir *node) {
	if dir != nil {
		o.attachments = append(o.attachments, dir)
	}
}

// oldFiles returns every folder that a note names or that is there. Either can
// lack the other: copies are made without large files, and each time that Mailman
// rebuilds an archive it stores the parts again under new names.
func (s *scan) oldFiles() OldFiles {
	found, folders := s.old.files, map[string]OldFolder{}
	for name, key := range found.noted {
		folders[name] = OldFolder{Path: name, Key: key}
	}
	for _, top := range found.attachments {
		for _, day := range foldersIn(top) {
			for _, dir := range foldersIn(day) {
				name := path.Join(attachmentsName, day.name, dir.name)
				folders[name] = OldFolder{Path: name, Key: found.noted[name], Files: s.oldFilesIn(dir)}
			}
		}
	}
	byPath := func(a, b OldFolder) int { return cmp.Compare(a.Path, b.Path) }
	return OldFiles{Volumes: found.volumes, Folders: slices.SortedFunc(maps.Values(folders), byPath)}
}

// foldersIn takes a folder that cannot be listed for an empty one. Its links
// still lead to the messages whose notes name it.
func foldersIn(dir *node) listing {
	l, _ := dir.list()
	return slices.DeleteFunc(slices.Clone(l), func(n *node) bool { return !n.mode.IsDir() })
}

// oldFilesIn leaves out what cannot be read, whose links then lead to their message.
func (s *scan) oldFilesIn(dir *node) (files []OldFile) {
	l, _ := dir.list()
	for _, n := range l {
		if !n.mode.IsRegular() || s.ctx.Err() != nil {
			continue
		}
		if data, whole, err := n.readAll(s.limits.message); whole && err == nil {
			files = append(files, OldFile{n.name, xxh3.Hash(data)})
		}
	}
	return files
}
