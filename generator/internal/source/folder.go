package source

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/threadpress/threadpress/generator/internal/pipermail"
)

const (
	siteMarker      = ".threadpress" // a file at the top of every built site
	monthlyDownload = "mail.mbox.gz"
	attachmentsName = "attachments"
)

// root scans a folder that the user named. A built site holds each message
// several times over, and altered in series.mbox.gz, so only its monthly
// downloads are read, or failing those its threads'.
func (s *scan) root(dir *node) error {
	if !inBuiltSite(dir.path) {
		return s.folder(dir, fileContext{named: true})
	}
	for _, name := range []string{monthlyDownload, "t.mbox.gz"} {
		clear(s.visited)
		if err := s.folder(dir, fileContext{named: true, only: name}); err != nil || s.found > 0 {
			return err
		}
	}
	clear(s.visited)
	return s.folder(dir, fileContext{named: true})
}

func inBuiltSite(path string) bool {
	for dir, last := realPath(path), ""; dir != last; dir, last = filepath.Dir(dir), dir {
		if IsBuiltSite(dir) {
			return true
		}
	}
	return false
}

// IsBuiltSite reports whether a build has written a site in the folder.
func IsBuiltSite(path string) bool { return isBuiltSite(&node{path: path}) }

func isBuiltSite(dir *node) bool {
	marker := dir.child(siteMarker)
	return marker != nil && marker.mode.IsRegular()
}

func realPath(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	return path
}

// firstVisit keeps links from leading round in a loop, or to one folder twice.
func (s *scan) firstVisit(dir *node) bool {
	if dir.member != nil {
		return true
	}
	id := realPath(dir.path)
	first := !s.visited[id]
	s.visited[id] = true
	return first
}

// folder scans a folder and those within it.
func (s *scan) folder(dir *node, outer fileContext) error {
	p := fileContext{oneMessage: outer.oneMessage, numbered: outer.numbered, only: outer.only, depth: outer.depth, budget: outer.budget}
	if !s.firstVisit(dir) {
		return nil
	}
	if !outer.named && isBuiltSite(dir) {
		if dir.member == nil {
			return nil
		}
		p.only = monthlyDownload // this build's output cannot be inside an archive
	}
	if gitDirOf(dir) != nil {
		return s.epochs([]*node{dir}, p)
	}
	return s.files(dir, p)
}

// files scans a folder that is not public-inbox's.
func (s *scan) files(dir *node, p fileContext) error {
	l, err := dir.list()
	if err != nil {
		return err
	}
	if archive := l.folder("archive"); archive != nil && (l.folder("control") != nil || l.folder("subscribers.d") != nil) {
		p.numbered = true // mlmmj, whose other folders hold mail that was never posted
		return s.folder(archive, p)
	}
	s.noteList(dir, l)
	if l = s.withoutUnpublished(dir, l); isGoogleGroup(dir, l) {
		l = s.onlyTopics(l)
	}
	if isVolume(l) {
		if s.old != nil {
			s.old.volumes = append(s.old.volumes, volume{dir.name, l})
		}
		if p.only == "" {
			s.addVolume(volume{dir.name, l})
		}
		l = slices.DeleteFunc(slices.Clone(l), func(n *node) bool { return pipermail.IsPage(n.name) || slices.Contains(pipermail.Indexes, n.name) })
	}
	p.attachments = pipermailAttachments(l.folder(attachmentsName))
	if s.old != nil {
		s.old.files.addAttachments(p.attachments)
	}
	p.numbered = p.numbered || l.find(".mh_sequences") != nil
	first := len(s.volumes)
	if err := s.entries(l, p); err != nil {
		return err
	}
	return s.finishVolumes(first, p.attachments)
}

// entries scans what a folder holds.
func (s *scan) entries(l listing, p fileContext) error {
	cur, fresh := l.folder("cur"), l.folder("new")
	var epochs []*node
	seen := map[string]map[[16]byte]bool{}
	for _, n := range l {
		err := s.ctx.Err()
		inner := p
		switch {
		case err != nil:
		case n.name[0] == '.' && !isMaildir(n):
		case n.name[0] == '.' && isPrivateFolder(n.name):
			s.warn(Warning{"Maildir subfolder not read", n.path, "name it as a source to publish it"})
		case n == p.attachments, isStoreInternal(n, l):
		case n.mode.IsDir() && gitDirOf(n) != nil:
			if !isBuiltSite(n) && s.firstVisit(n) {
				epochs = append(epochs, n)
			}
		case n.mode.IsDir():
			inner.oneMessage = cur != nil && fresh != nil && (n == cur || n == fresh)
			inner.numbered = false
			err = s.folder(n, inner)
		case n.mode&fs.ModeSymlink != 0:
			if n.member == nil {
				s.warn(Warning{"broken link", n.path, "it leads to no file"})
			}
		case n.mode.IsRegular() && (p.only == "" || n.name == p.only):
			// Pipermail keeps each month twice, and the .gz can be a day behind.
			if plain, packed := strings.CutSuffix(n.name, ".gz"); packed {
				inner.seen = seen[plain]
				delete(seen, plain)
			} else if l.find(plain+".gz") != nil {
				inner.seen = map[[16]byte]bool{}
				seen[plain] = inner.seen
			}
			inner.oneMessage = p.oneMessage || p.numbered && isNumber(n.name) || strings.Contains(n.name, ":2,")
			err = s.file(n, inner)
		}
		if err != nil {
			return err
		}
	}
	return s.epochs(epochs, fileContext{only: p.only, depth: p.depth, budget: p.budget})
}

func isMaildir(n *node) bool { return n.mode.IsDir() && n.child("cur") != nil }

// privateFolders are what mail programs call the folders of mail that no list
// delivered, or that its owner threw away.
var privateFolders = []string{
	"sent", "draft", "drafts", "trash", "junk", "spam", "deleted", "outbox", "templates", "bin", "unsent", "expunged",
	"gesendet", "gesendete", "papierkorb", "corbeille", "brouillons", "enviados", "papelera", "borradores",
}

// isPrivateFolder judges a Maildir++ name, such as ".INBOX.Sent Items".
func isPrivateFolder(name string) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(privateFolders, word) })
}

// isStoreInternal reports whether n is a part of some mail store that can look like
// mail, but holds none to publish.
func isStoreInternal(n *node, siblings listing) bool {
	if !n.mode.IsDir() {
		// MH renames a removed message to ",12" or "#12".
		return (n.name[0] == ',' || n.name[0] == '#') && isNumber(n.name[1:])
	}
	switch n.name {
	case "tmp": // a Maildir's unfinished deliveries
		return siblings.folder("cur") != nil || siblings.folder("new") != nil
	case "Attachments": // Apple Mail's
		return siblings.folder("Messages") != nil
	}
	return n.name == "__MACOSX" // resource forks in a zip
}

// isVolume reports whether l is the pages of one period of a Pipermail archive.
func isVolume(l listing) bool {
	return slices.ContainsFunc(l, func(n *node) bool { return pipermail.IsPage(n.name) })
}

// pipermailAttachments returns dir if it is laid out as Mailman's attachments/,
// with a folder for each day, or else nil.
func pipermailAttachments(dir *node) *node {
	if dir == nil || !dir.mode.IsDir() {
		return nil
	}
	l, _ := dir.list() // if it cannot be listed, the walk reports that
	if slices.ContainsFunc(l, func(n *node) bool { return n.mode.IsDir() && len(n.name) == 8 && isNumber(n.name) }) {
		return dir
	}
	return nil
}

// file scans one file.
func (s *scan) file(n *node, p fileContext) error {
	e, done, err := n.open()
	if errors.Is(err, fs.ErrNotExist) && !p.named {
		s.warn(Warning{"file vanished", n.path, "it was moved or removed during the build"})
		return nil
	} else if err != nil {
		return err
	}
	defer done()
	p.volume, _, _ = strings.Cut(n.name, ".")
	return s.content(n.path, e, p)
}
