package scan

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/digest"
	"github.com/threadpress/threadpress/generator/internal/pipermail"
)

// A twin is a mail that may be one post with another, where one of them is from a digest.
type twin struct {
	item
	found   *Found
	outline digest.Outline
	best    *twin                  // the copy that stands for it, or nil
	taken   [digest.Plain + 1]bool // it stands for a post of that form in its group
}

// hasID reports whether the mail has a Message-ID of its own.
func (t *twin) hasID() bool { return !strings.HasSuffix(t.found.ID, "@threadpress.invalid") }

func (t *twin) root() *twin {
	for t.best != nil {
		t = t.best
	}
	return t
}

// maxTwins bounds the better copies that one post is compared with.
const maxTwins = 256

// matchPosts puts the best copy of each digest's post in the place of that post,
// so that the two are one message. items are those of mail.Found.
func (mail *Mail) matchPosts(items []item) error {
	ids, minutes := map[string]bool{}, map[int64]bool{}
	for i, it := range items {
		if it.form != digest.Alone {
			ids[mail.Found[i].ID], minutes[mail.Found[i].Date/60] = true, true
		}
	}
	var twins []*twin
	for i, it := range items {
		if f := &mail.Found[i]; ids[f.ID] || minutes[f.Date/60] {
			twins = append(twins, &twin{item: it, found: f})
		}
	}
	slices.SortFunc(twins, compareTwins)

	// Only mail that shares an ID or a minute is read again, a group at a time.
	byID, byMinute := map[string][]*twin{}, map[int64][]*twin{}
	for _, t := range twins {
		byID[t.found.ID] = append(byID[t.found.ID], t)
	}
	for _, group := range byID {
		if err := mail.Store.matchGroup(group, sameID); err != nil {
			return err
		}
	}
	for _, t := range twins {
		if t.best == nil {
			byMinute[t.found.Date/60] = append(byMinute[t.found.Date/60], t)
		}
	}
	for _, group := range byMinute {
		if err := mail.Store.matchGroup(group, sameText, similarText); err != nil {
			return err
		}
	}
	for _, t := range twins {
		// A MIME digest keeps more of a post than an archiver does.
		if root := t.root(); t.form == digest.MIME && t.hasID() && root.form == digest.Alone && root.found.Archiver != pipermail.NoArchiver {
			root.best, t.best = t, nil
		}
	}
	for _, t := range twins {
		if t.best != nil {
			mail.replace(t, t.root())
		}
	}
	return nil
}

// compareTwins puts better copies first, whatever the order of the mail.
func compareTwins(a, b *twin) int {
	lacksID := func(t *twin) int {
		if t.hasID() {
			return 0
		}
		return 1
	}
	return cmp.Or(cmp.Compare(a.form, b.form), cmp.Compare(lacksID(a), lacksID(b)), bytes.Compare(a.key[:], b.key[:]))
}

// matchGroup finds each post of a sorted group a better copy, by each test in turn.
func (s *Store) matchGroup(group []*twin, tests ...func(post, better *twin) bool) error {
	if len(group) < 2 || group[len(group)-1].form == digest.Alone {
		return nil
	}
	for _, t := range group {
		m, _, err := s.parse(t.location, false)
		if err != nil {
			return err
		}
		t.outline = digest.OutlineOf(m)
	}
	for _, same := range tests {
		for i, post := range group {
			if post.form == digest.Alone || post.best != nil {
				continue
			}
			for _, better := range group[:min(i, maxTwins)] {
				if better.best == nil && same(post, better) {
					post.best, better.taken[post.form] = better, true
					break
				}
			}
		}
	}
	for _, t := range group {
		t.outline = digest.Outline{} // it holds the text
		clear(t.taken[:])
	}
	return nil
}

// sameID guards against a mailer that gives two mails one ID. Copies of one form
// have suffered alike, so those are left to be compared as any mail is.
func sameID(post, better *twin) bool {
	return post.found.Digest == better.found.Digest || post.form != better.form &&
		(post.found.Date/60 == better.found.Date/60 || post.outline.Resembles(better.outline))
}

func sameText(post, better *twin) bool {
	return (!post.hasID() || !better.hasID()) && post.outline.Equals(better.outline)
}

// similarText lets a copy stand for only one post of each form.
func similarText(post, better *twin) bool {
	return (!post.hasID() || !better.hasID()) && better.form != post.form && !better.taken[post.form] && post.outline.Resembles(better.outline)
}

// replace makes a post a copy of best. If the post was removed, the copy is a
// removed one, which takes the whole message with it.
func (mail *Mail) replace(post, best *twin) {
	own, list := post.found.Record, post.found.List
	*post.found = *best.found
	post.found.List = list
	mail.Replaced, mail.Merged[own.ID] = append(mail.Replaced, own.ID), best.found.ID
	if own.ID != best.found.ID {
		post.found.FormerIDs = append(slices.Clip(post.found.FormerIDs), own.ID)
	}
	if _, isLinked := mail.idByEntry[post.entryKey]; isLinked {
		mail.idByEntry[post.entryKey] = best.found.ID
	}
	if own.Removed {
		post.found.Record = best.found.withheld()
		post.found.Sifted, post.found.Forbidden = own.Sifted, own.Forbidden
		mail.listed[best.found.ID] = mail.listed[best.found.ID] || mail.listed[own.ID]
		if len(post.entry.Removers) > 0 {
			mail.Removed = append(mail.Removed, best.found.ID)
		}
	}
}
