package source

import (
	"path/filepath"
	"slices"
	"strings"
)

// Google Takeout gives each group a folder that is named by its address. That holds
// topics.mbox, tables of its settings and members, and any mail that awaits a
// moderator. Every name but the folder's is in the language of the account.
const groupTopics = "topics.mbox"

func isGoogleGroup(dir *node, l listing) bool {
	return strings.Contains(dir.name, "@") &&
		slices.ContainsFunc(l, func(n *node) bool { return strings.HasSuffix(n.name, ".csv") }) &&
		(l.find(groupTopics) != nil || strings.HasSuffix(dir.name, "@googlegroups.com") || strings.Contains(filepath.ToSlash(dir.path), "Takeout/"))
}

// topicsOf returns the mbox of a group's published mail, or nil. Where its name does
// not tell, that is the largest.
func topicsOf(l listing) (topics *node) {
	if n := l.find(groupTopics); n != nil {
		return n
	}
	var largest int64
	for _, n := range l {
		if !n.mode.IsRegular() || !strings.HasSuffix(n.name, ".mbox") || strings.Contains(strings.ToLower(n.name), "pending") {
			continue
		}
		e, done, err := n.open()
		if err != nil {
			return n // its scan says what is wrong
		}
		if done(); e.size > largest {
			topics, largest = n, e.size
		}
	}
	return topics
}

// onlyTopics returns the entries of a group's folder that are to be read.
func (s *scan) onlyTopics(l listing) listing {
	topics := topicsOf(l)
	return slices.DeleteFunc(slices.Clone(l), func(n *node) bool {
		if n != topics && n.name[0] != '.' && !strings.HasSuffix(n.name, ".csv") {
			s.warn(Warning{"part of a Google group not read", n.path, "it may be mail that no moderator approved; name it as a source to publish it"})
		}
		return n != topics
	})
}
