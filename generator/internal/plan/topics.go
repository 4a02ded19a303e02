package plan

import (
	"strings"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/view"
)

// markRepeatedSubjects says which rows repeat a subject, less "Re:" and the list's tag.
// A row that is not published has the subject of its parent, or else of the thread.
func markRepeatedSubjects(t *archive.Thread, rows []view.Row) {
	topics := make([]string, len(rows))
	first := topicOf(rows[t.First.Row].Copies[0].Title)
	above, lastTitle := "", ""
	for i := range rows {
		row, parent := &rows[i], first
		if row.Parent != view.None {
			parent = topics[row.Parent]
		}
		if topics[i] = parent; !row.Published() {
			continue
		}
		if title := row.Copies[0].Title; title == lastTitle {
			topics[i] = above
		} else {
			topics[i], lastTitle = topicOf(title), title
		}
		row.SameAsFirst, row.SameAsAbove = topics[i] == first, topics[i] == above
		row.SameAsParent = topics[i] == parent && t.Rows[i] != t.First
		above = topics[i]
	}
}

// topicOf is a title without its reply marks, or the spaces that folding a header moves.
func topicOf(title string) string {
	topic, _ := message.TrimReply(title)
	return "." + strings.ReplaceAll(topic, " ", "") // never empty
}
