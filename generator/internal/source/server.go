package source

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/shell"
)

// A ListFolder holds the mail of one list.
type ListFolder struct {
	Path string
	// Pipermail and GoogleGroup tell the layout, if it is one of those.
	Pipermail, GoogleGroup bool
	// Mbox is the path of Mailman's own mbox of the list, or "".
	Mbox string
	// Private says that Mailman keeps the archive off the web.
	Private bool
}

// ListsIn returns the lists of a server's folder, and the paths of any other mail in
// it. That folder is path, or one below it as Mailman and Google Takeout lay them
// out. Any other path is one list, whether or not it holds mail.
func ListsIn(path string) (lists []ListFolder, other []string, err error) {
	top, err := diskNode(path)
	if err != nil {
		return nil, nil, err
	}
	if groups := googleGroupsIn(top, 0); groups != nil {
		return groups, nil, nil
	}
	if isListFolder(top) {
		return []ListFolder{describeList(top)}, nil, nil
	}
	taken := map[string]bool{}
	for _, dir := range serverFolders(top) {
		for _, n := range dir.entries() {
			name, isMbox := strings.CutSuffix(n.name, mailmanMbox)
			switch {
			case n.name[0] == '.', taken[n.name], n.mode&fs.ModeSymlink != 0:
			case isWholeList(n):
				lists, taken[n.name] = append(lists, describeList(n)), true
			case isMbox && taken[name]: // it is that list's Mbox
			case LooksLikeMail(n.path):
				other, taken[n.name] = append(other, n.path), true
			}
		}
	}
	if lists == nil && other == nil {
		lists = []ListFolder{{Path: path}}
	}
	return lists, other, nil
}

// serverFolders returns the folders at or below top that have a folder for each list.
func serverFolders(top *node) []*node {
	if isMailmanFolder(top.sibling(mailmanPrivate), mailmanPrivate) && (top.realName() == mailmanPublic || top.realName() == mailmanPrivate) {
		top = top.sibling(".")
	}
	for _, below := range []string{".", "archives", "mailman/archives"} {
		var both []*node
		for _, name := range []string{mailmanPrivate, mailmanPublic} {
			if dir, _ := diskNode(filepath.Join(top.path, below, name)); isMailmanFolder(dir, name) { // seldom there
				both = append(both, dir)
			}
		}
		if both != nil {
			return both
		}
	}
	for _, dir := range []*node{top, top.entries().folder("pipermail")} {
		if dir != nil && slices.ContainsFunc(dir.entries(), isWholeList) {
			return []*node{dir}
		}
	}
	return nil
}

// googleGroupsIn looks as deep as Takeout/Groups/DOMAIN/owned groups/ADDRESS.
func googleGroupsIn(dir *node, depth int) (groups []ListFolder) {
	l := dir.entries()
	if isGoogleGroup(dir, l) && topicsOf(l) != nil {
		return []ListFolder{{Path: dir.path, GoogleGroup: true}}
	}
	for _, n := range l {
		if n.mode.IsDir() && depth < 5 && !isPipermailArchive(l) {
			groups = append(groups, googleGroupsIn(n, depth+1)...)
		}
	}
	return groups
}

// isListFolder knows a public-inbox of version 2 by its epochs, and one of version 1 by its lock.
func isListFolder(dir *node) bool {
	epochs, _ := fs.Glob(os.DirFS(dir.path), "git/[0-9]*.git") // the pattern is valid
	return len(epochs) > 0 || dir.child("ssoma.lock") != nil || isPipermailArchive(dir.entries())
}

// isWholeList reports whether n is a list's archive, and not one year of a larger one.
func isWholeList(n *node) bool {
	return n.mode.IsDir() && n.name[0] != '.' && !isVolumeName(n.name) && isListFolder(n)
}

func describeList(dir *node) ListFolder {
	list := ListFolder{Path: dir.path, Pipermail: isPipermailArchive(dir.entries())}
	if parent := dir.sibling("."); parent != nil && parent.realName() == mailmanPrivate {
		list.Private = !isPublic(parent, dir.realName())
	}
	for _, path := range []string{dir.path + mailmanMbox, realPath(dir.path) + mailmanMbox} {
		if n, err := diskNode(path); err == nil && isMailmanMbox(n) {
			path = filepath.Join(path, n.name)
		}
		if list.Mbox == "" && list.Pipermail && LooksLikeMail(path) {
			list.Mbox = path
		}
	}
	return list
}

// noteList records a folder that the scan has come to, if it holds a whole list.
// A fetched one is named after its server, and a list may have had several.
func (s *scan) noteList(dir *node, l listing) {
	if !isVolumeName(dir.name) && !strings.HasPrefix(dir.name, "from-") && (isGoogleGroup(dir, l) || isPipermailArchive(l)) {
		s.lists = append(s.lists, dir)
	}
}

// MergedLists is the kind of warning for several lists that are read as one.
const MergedLists = "several lists are merged into one"

// Merged returns the detail of a [MergedLists] warning if paths are the folders of
// several lists, or else "".
func Merged(paths []string) string {
	var lists []*node
	var private []string
	for _, path := range paths {
		if n, err := diskNode(path); err == nil && isWholeList(n) && !strings.HasPrefix(n.name, "from-") {
			if list := describeList(n); list.Private {
				lists, private = append(lists, n), append(private, n.name)
			} else if list.Pipermail {
				lists = append(lists, n)
			}
		}
	}
	detail := describeMerged(lists)
	if detail != "" && private != nil {
		detail += ". These are private in Mailman, and would be published: " + strings.Join(private, ", ")
	}
	return detail
}

func describeMerged(lists []*node) string {
	var names []string
	for _, n := range lists {
		names = append(names, n.name)
	}
	slices.Sort(names)
	if names = slices.Compact(names); len(names) < 2 {
		return ""
	}
	const shown = 8
	if len(names) > shown {
		names = append(names[:shown], fmt.Sprintf("and %d more", len(names)-shown))
	}
	command := "run threadpress init NEW-FOLDER --from " + shell.Quote(filepath.Dir(lists[0].path))
	if lists[0].member != nil {
		command = "unpack it, and run threadpress init NEW-FOLDER --from FOLDER"
	}
	return strings.Join(names, ", ") + "; to keep them apart, " + command + "; if they are one list, name each folder in its sources"
}
