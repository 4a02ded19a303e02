package plan

import (
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/message"
)

// A list writes its tag on all mail, which no author's tag comes near. So its threads are
// taken tagBatch at a time, oldest first, and a tag is the list's once it is on nine tenths
// of a batch. New mail leaves the full batches as they are, and so takes no tag away.
const (
	tagBatch      = 40
	fewestTagged  = 3
	fewestTaggers = 2
)

// listTags has the tags that each list puts in its subjects, as [message.TagName] spells them.
type listTags map[string][]string

func newListTags(lists []*listIndex) listTags {
	tags := listTags{}
	for _, list := range lists {
		mailbox, _, _ := strings.Cut(list.Address, "@")
		found := []string{message.TagName(list.Name), message.TagName(mailbox)}
		var starts []*archive.Copy
		for _, m := range list.Messages {
			if m == m.Thread.First {
				starts = append(starts, m.Copies[max(0, slices.IndexFunc(m.Copies, func(c *archive.Copy) bool { return slices.Contains(c.Lists, list.Name) }))])
			}
		}
		for batch := range slices.Chunk(starts, tagBatch) {
			if len(batch) == tagBatch || len(batch) == len(starts) {
				found = append(found, commonTags(batch)...)
			}
		}
		slices.Sort(found)
		tags[list.Name] = slices.Compact(found)
	}
	return tags
}

// commonTags returns the tags that nearly all of some mails have, unless one author wrote those.
func commonTags(mails []*archive.Copy) (common []string) {
	authors := map[string][]uint64{}
	for _, c := range mails {
		for _, tag := range message.SubjectTags(c.Subject) {
			authors[tag] = append(authors[tag], c.Author)
		}
	}
	for tag, wrote := range authors {
		slices.Sort(wrote)
		if len(wrote) >= max(len(mails)*9/10, fewestTagged) && len(slices.Compact(wrote)) >= fewestTaggers {
			common = append(common, tag)
		}
	}
	return common
}

// trim returns a mail's subject without the tags of the lists that hold it.
func (tags listTags) trim(c *archive.Copy) string {
	subject := c.Subject
	for _, list := range c.Lists {
		subject = message.TrimListTag(subject, tags[list])
	}
	return subject
}
