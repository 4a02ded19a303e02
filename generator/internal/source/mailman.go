package source

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/pipermail"
)

// Mailman 2 keeps every list's archive in archives/private/LIST, with the mail as it
// was sent in LIST.mbox beside it. It links to the public ones from archives/public.
const (
	mailmanPrivate = "private"
	mailmanPublic  = "public"
	mailmanMbox    = ".mbox"
)

func isVolumeName(name string) bool {
	start, _ := pipermail.VolumeStart(name)
	return !start.IsZero()
}

// isVolumeText reports whether name is that of a Pipermail volume's text. Tools that
// copy an archive often rename it to .mbox, but "2019.mbox" could be any mail.
func isVolumeText(name string) bool {
	name = strings.TrimSuffix(name, ".gz")
	if volume, ok := strings.CutSuffix(name, mailmanMbox); ok {
		return isVolumeName(volume) && !isNumber(volume)
	}
	volume, ok := strings.CutSuffix(name, ".txt")
	return ok && isVolumeName(volume)
}

// isPipermailArchive reports whether l has a volume's text, or at least its pages.
func isPipermailArchive(l listing) bool {
	return slices.ContainsFunc(l, func(n *node) bool {
		if !n.mode.IsDir() {
			return isVolumeText(n.name)
		}
		return isVolumeName(n.name) && isVolume(n.entries())
	})
}

// isMailmanMbox reports whether n is a folder LIST.mbox that holds a file of its own name.
func isMailmanMbox(n *node) bool {
	return n.mode.IsDir() && strings.HasSuffix(n.name, mailmanMbox) && n.child(n.name) != nil
}

// isMailmanFolder reports whether dir is Mailman's private/ or public/, as name says.
func isMailmanFolder(dir *node, name string) bool {
	return dir != nil && dir.realName() == name &&
		slices.ContainsFunc(dir.entries(), func(n *node) bool { return isMailmanMbox(n) || n.mode.IsDir() && isPipermailArchive(n.entries()) })
}

// isPublic reports whether Mailman links to a list in its private folder. The link
// counts also when it is broken, as it is in a copy made on another machine.
func isPublic(private *node, list string) bool {
	public := private.sibling(mailmanPublic)
	return public != nil && public.child(list) != nil
}

// withoutUnpublished returns a folder's entries, less those that Mailman kept off the web.
func (s *scan) withoutUnpublished(dir *node, l listing) listing {
	if archives := l.folder("archives"); archives != nil && l.folder("lists") != nil && isMailmanFolder(archives.child(mailmanPrivate), mailmanPrivate) {
		return listing{archives} // the other folders have held mail, and every list's next digest
	}
	if dir.realName() == mailmanPublic && isMailmanFolder(dir.sibling(mailmanPrivate), mailmanPrivate) {
		return slices.DeleteFunc(slices.Clone(l), func(n *node) bool { return strings.HasSuffix(n.name, mailmanMbox) })
	}
	if !isMailmanFolder(dir, mailmanPrivate) {
		return l
	}
	return slices.DeleteFunc(slices.Clone(l), func(n *node) bool {
		list, isMbox := strings.CutSuffix(n.name, mailmanMbox)
		switch public := isPublic(dir, list); {
		case public && !isMbox:
			return false
		case public:
			s.warn(Warning{"Mailman's own mbox not read", n.path, "it can hold mail that was taken off the web; name it as a source to publish it"})
		case n.name[0] != '.' && (!isMbox || l.find(list) == nil):
			s.warn(Warning{"private list not read", n.path, filepath.Join(mailmanPublic, list) + " does not link to it; name it as a source to publish it"})
		}
		return true
	})
}
