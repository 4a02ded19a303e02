// Package spam names the messages that look like spam, for an owner to read. It
// removes nothing, and no build depends on it.
//
// Each list is its own teacher. Its replies and patches show what real mail is like
// (posts.go). Strangers' mail that is foreign to those and reads like a sales pitch,
// or that a filter marked or the owner removed, gives the first examples of spam, and
// the words of both kinds then sort the rest (judge.go). Dates, recipients, the order
// of the mail, the list's tag and footer and Pipermail's notes play no part.
// docs/spam.md says how well it works.
package spam

import (
	"context"
	"slices"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/parallel"
	"github.com/threadpress/threadpress/generator/internal/scan"
	"github.com/threadpress/threadpress/generator/internal/settings"
)

// A Suspect is a published message that looks like spam.
type Suspect struct {
	*archive.Message
	Reason string
}

// Find returns the suspects, oldest first. An ID removes all its copies from every
// list, so a message is one only if each copy looks like spam in each of its lists.
func Find(ctx context.Context, s settings.Settings, mail scan.Mail, a *archive.Archive) ([]Suspect, error) {
	reasons, cleared := map[*archive.Message]string{}, map[*archive.Message]bool{}
	for _, posts := range gather(s, mail, a) {
		err := parallel.Each(ctx, s.Jobs, len(posts), func(_ context.Context, i int) (err error) {
			posts[i].Set, err = mail.Traits(posts[i].key)
			return err
		})
		if err != nil {
			return nil, err
		}
		judge(posts)
		for _, p := range posts {
			if p.verdict == isSpam {
				reasons[p.message] = p.reason()
			} else {
				cleared[p.message] = true
			}
			*p = post{} // let go of its words before the next list is read
		}
	}
	var suspects []Suspect
	for _, m := range a.Messages {
		if reasons[m] != "" && !cleared[m] && !slices.ContainsFunc(m.Copies, func(c *archive.Copy) bool { return isSurelyReal(m, c) }) {
			suspects = append(suspects, Suspect{m, reasons[m]})
		}
	}
	return suspects, nil
}
