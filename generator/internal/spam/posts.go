package spam

import (
	"bytes"
	"slices"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/scan"
	"github.com/threadpress/threadpress/generator/internal/settings"
	"github.com/threadpress/threadpress/generator/internal/spam/trait"
)

// A post is one mail of one list.
type post struct {
	message *archive.Message // nil if the owner removed it
	key     scan.Key
	standing
	trait.Set
	assessment
}

// A standing is what the threads say of a post.
type standing struct {
	teacher   bool // it is surely real, and is not judged
	answered  bool // by someone else
	member    bool // its sender has answered someone, or was answered, elsewhere
	hasParent bool // held or not, and perhaps guessed
	removed   bool // by the owner
}

// However large a list is, only so much of the mail that needs no verdict is read.
const (
	maxTeachers         = 5000
	maxTeachersBySender = 50
	maxRemoved          = 3000
)

// gather returns the posts of each list, with their standing but not yet their traits.
func gather(s settings.Settings, mail scan.Mail, a *archive.Archive) [][]*post {
	type sender struct {
		list   int
		author uint64
	}
	indexOf := map[string]int{}
	for i, list := range s.Lists {
		indexOf[list.Name] = i
	}
	// The order of hashes is a fair sample, and the same for any order of the mail.
	messages := slices.SortedFunc(slices.Values(a.Messages), func(x, y *archive.Message) int { return bytes.Compare(x.Hash[:], y.Hash[:]) })
	exchanges := countExchanges(messages)
	byList, teachers, taught := make([][]*post, len(s.Lists)), make([]int, len(s.Lists)), map[sender]int{}
	for _, m := range messages {
		answered := isAnswered(m)
		for _, c := range m.Copies {
			at := standing{teacher: isSurelyReal(m, c), answered: answered, hasParent: m.Parent != nil}
			at.member = exchanges[c.Author] > 1 || exchanges[c.Author] == 1 && !answered
			for _, name := range c.Lists {
				list := indexOf[name]
				if who := (sender{list, c.Author}); at.teacher {
					if teachers[list] == maxTeachers || taught[who] == maxTeachersBySender {
						continue
					}
					teachers[list]++
					taught[who]++
				}
				byList[list] = append(byList[list], &post{message: m, key: c.Key, standing: at})
			}
		}
	}
	for list, removed := range removedPosts(s, mail) {
		byList[list] = append(byList[list], removed...)
	}
	return byList
}

// isSurelyReal reports whether a copy of m is a patch, or answers another person's mail.
func isSurelyReal(m *archive.Message, c *archive.Copy) bool {
	return c.Patch != nil && c.Patch.Added+c.Patch.Removed > 0 || answers(m, c)
}

// answers leaves out guesses, which go by the subject, and spammers share subjects.
func answers(m *archive.Message, c *archive.Copy) bool {
	parent := m.Parent
	return parent != nil && !m.ParentGuessed && (parent.Removed || parent.Published() && parent.Copies[0].Author != c.Author)
}

func isAnswered(m *archive.Message) bool {
	return slices.ContainsFunc(m.Children, func(child *archive.Message) bool { return child.Published() && answers(child, child.Copies[0]) })
}

// countExchanges counts, by author, the messages that are surely real or were answered.
func countExchanges(messages []*archive.Message) map[uint64]int {
	counts := map[uint64]int{}
	for _, m := range messages {
		if c := m.Copies[0]; isSurelyReal(m, c) || isAnswered(m) {
			counts[c.Author]++
		}
	}
	return counts
}

// removedPosts returns, by list, the mail that the owner may have removed as spam:
// it was named, and not left out by its date, and was in no conversation.
func removedPosts(s settings.Settings, mail scan.Mail) [][]*post {
	named := map[string]bool{}
	for _, id := range mail.Removed {
		named[id] = true
	}
	all := mail.All()
	for _, f := range all {
		for _, id := range f.References {
			delete(named, id)
		}
	}
	type sample struct {
		scan.Found
		hash [16]byte
	}
	var samples []sample
	for _, f := range all {
		if f.Removed && named[f.ID] && len(f.References) == 0 && (s.Privacy.Bulk == nil || s.Privacy.Bulk[f.List].Spans(f.Date)) {
			samples = append(samples, sample{f, route.Hash(f.ID)})
		}
	}
	slices.SortFunc(samples, func(x, y sample) int {
		return bytes.Compare(append(x.hash[:], x.Key[:]...), append(y.hash[:], y.Key[:]...))
	})
	byList := make([][]*post, len(s.Lists))
	for _, f := range samples {
		if len(byList[f.List]) < maxRemoved {
			byList[f.List] = append(byList[f.List], &post{key: f.Key, standing: standing{removed: true}})
		}
	}
	return byList
}
