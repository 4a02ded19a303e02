package guess

import (
	"cmp"
	"slices"

	"github.com/threadpress/threadpress/generator/internal/scan"
)

const (
	none = -1
	day  = 24 * 60 * 60

	// A parent is among so many mails before its reply, and no older than this.
	mailsBefore, longestWait = 64, 366 * day
	// A wrong clock or zone can put it after its reply.
	mailsAfter, clockError = 8, day
)

// A topic is a run of one list's mail with one subject, oldest first. It is a plain
// value, and all that the choice of parents depends on.
type topic struct {
	Letters int // in the subject
	Mails   []topicMail
}

type topicMail struct {
	ID          string
	Key         scan.Key
	Author      uint64
	Date        int64
	IsReply     bool // and false where its prefix may have been lost
	WantsParent bool
}

// topicsOf returns the mail around each reply that has no parent yet.
func topicsOf(mails []candidate, parents map[string]string) (topics []topic) {
	mails = slices.Clone(mails)
	slices.SortStableFunc(mails, func(a, b candidate) int { return cmp.Compare(a.Gist.Hash, b.Gist.Hash) })
	for len(mails) > 0 {
		var all []topicMail
		gist := mails[0].Gist
		for ; len(mails) > 0 && mails[0].Gist.Hash == gist.Hash; mails = mails[1:] {
			m := mails[0]
			all = append(all, topicMail{
				ID: m.ID, Key: m.Key, Author: m.Author, Date: m.Date, IsReply: m.Gist.IsReply || len(m.References) > 0,
				WantsParent: m.unplaced && m.mayBeReply && parents[m.ID] == "",
			})
		}
		runStart, runEnd := 0, 0
		for i, m := range all {
			first, end := around(all, i)
			if !m.WantsParent || end-first == 1 {
				continue
			}
			if first >= runEnd {
				runStart, topics = first, append(topics, topic{Letters: int(gist.Letters)})
			}
			runEnd = max(runEnd, end)
			topics[len(topics)-1].Mails = all[runStart:runEnd]
		}
	}
	return topics
}

// around returns the range of the mails that could be the parent of mails[i], and that itself.
func around(mails []topicMail, i int) (first, end int) {
	for first = i; first > max(i-mailsBefore, 0) && mails[i].Date-mails[first-1].Date <= longestWait; {
		first--
	}
	for end = i + 1; end < min(i+1+mailsAfter, len(mails)) && mails[end].Date-mails[i].Date <= clockError; {
		end++
	}
	return first, end
}
