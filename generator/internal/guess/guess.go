// Package guess finds the parents of replies that have no reply headers, as old
// mailers and some web forms sent them.
//
// Outlook's Thread-Index is believed first. Otherwise the mail must have a reply
// prefix, and its parent is among the mail of its list with the same subject: the
// one whose words it quotes, or else the last before it. A wrong join is worse
// than none, so in doubt a reply stays on its own. Where Pipermail has taken the
// prefixes away, mail needs other proof of being a reply. The result does not depend
// on the order of the mail, and only mail whose subject has such a reply is read.
package guess

import (
	"bytes"
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/parallel"
	"github.com/threadpress/threadpress/generator/internal/pipermail"
	"github.com/threadpress/threadpress/generator/internal/scan"
	"github.com/threadpress/threadpress/generator/internal/settings"
	"github.com/threadpress/threadpress/generator/internal/state"
)

// Choices has the index of each parent in a [topic], or none.
type Choices struct{ Parents []int }

// A Cache waits for the choices of earlier builds.
type Cache func() *state.Table[Choices]

// LoadCache starts to read a site's cache of choices.
func LoadCache(s settings.Settings) Cache {
	return state.Load[Choices](filepath.Join(s.SiteCacheDir, "guesses"), s.Privacy.WithoutEdits(), nil)
}

// NoCache returns a cache that starts empty.
func NoCache() Cache { return state.Empty[Choices]() }

// Parents maps the ID of each reply that has no reply headers to that of its
// likely parent. The map may hold a loop.
func Parents(ctx context.Context, s settings.Settings, mail scan.Mail, cache Cache) (map[string]string, error) {
	parents, ancestors := map[string]string{}, map[string]string{}
	var topics []topic
	for _, mails := range candidates(s.Lists, mail.Found) {
		followIndexes(mails, parents, ancestors)
		topics = append(topics, topicsOf(mails, parents)...)
	}
	choices := make([]*Choices, len(topics))
	err := parallel.Each(ctx, s.Jobs, len(topics), func(ctx context.Context, i int) (err error) {
		key := state.KeyOf(topics[i])
		if choices[i] = cache().Get(key); choices[i] == nil {
			if choices[i], err = topics[i].choose(mail.Store.Reader(ctx)); err == nil {
				cache().Put(key, choices[i])
			}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	for i, t := range topics {
		for child, parent := range choices[i].Parents {
			if id := t.Mails[child].ID; parent != none && parents[id] == "" {
				parents[id] = t.Mails[parent].ID
			}
		}
	}
	for id, ancestor := range ancestors {
		parents[id] = cmp.Or(parents[id], ancestor)
	}
	return parents, nil
}

// A candidate is one message of a list, as a parent or as a reply that wants one.
type candidate struct {
	*scan.Found
	unplaced   bool // no copy of it has reply headers
	mayBeReply bool // by its subject
}

// mayBeReply returns a test of whether a subject has a reply prefix, or may have lost
// one. Pipermail takes it from "Re: [tag]" but not from "[tag] Re:", and lists write
// either. So it goes by whether most of the list's replies in that year have kept theirs.
func mayBeReply(found []scan.Found) func(*scan.Found) bool {
	periodOf := func(f *scan.Found) [2]int64 { return [2]int64{int64(f.List), f.Date / (365 * day)} }
	moreKept := map[[2]int64]int{}
	for i := range found {
		switch f := &found[i]; {
		case !f.Archiver.IsPipermail() || f.Removed:
		case f.Gist.IsReply:
			moreKept[periodOf(f)]++
		case len(f.References) > 0:
			moreKept[periodOf(f)]--
		}
	}
	return func(f *scan.Found) bool {
		return f.Gist.IsReply || f.Archiver.IsPipermail() && (len(f.References) > 0 || moreKept[periodOf(f)] <= 0)
	}
}

func isPage(f *scan.Found) bool { return f.Archiver == pipermail.PipermailPage }

// placement returns a test of whether a copy's references settle its parent. Those of
// a page do not if a better copy is held, for that one makes the tree. Nor do they
// if they name no mail, since the parent may be a page that does not give its own ID.
func placement(found []scan.Found) func(*scan.Found) bool {
	var onlyPages map[string]bool // by the ID of all mail
	if slices.ContainsFunc(found, func(f scan.Found) bool { return isPage(&f) }) {
		onlyPages = make(map[string]bool, len(found))
		for i := range found {
			f := &found[i]
			for _, id := range append([]string{f.ID}, f.FormerIDs...) {
				only, seen := onlyPages[id]
				onlyPages[id] = isPage(f) && (only || !seen)
			}
		}
	}
	return func(f *scan.Found) bool {
		if len(f.References) == 0 || !isPage(f) {
			return len(f.References) > 0
		}
		_, held := onlyPages[f.References[len(f.References)-1]]
		return onlyPages[f.ID] && (held || !pipermail.IsMadeID(f.ID))
	}
}

// candidates returns, list by list and oldest first, the dated messages that share
// a subject or Outlook's conversation with a reply that has no headers.
func candidates(lists []settings.List, found []scan.Found) [][]candidate {
	unplaced, subjects, conversations := map[string]bool{}, map[uint64]bool{}, map[string]bool{}
	isPlaced, isReply := placement(found), mayBeReply(found)
	for i := range found {
		f := &found[i]
		if !isPlaced(f) && !f.Removed && !lists[f.List].HeadersOnly && (isReply(f) || len(f.ThreadIndex) > indexStart) {
			unplaced[f.ID], subjects[f.Gist.Hash] = true, true
			if f.ThreadIndex != "" {
				conversations[f.ThreadIndex[:indexStart]] = true
			}
		}
	}
	if len(unplaced) == 0 {
		return nil
	}
	byList := make([][]candidate, len(lists))
	for i := range found {
		f := &found[i]
		if isPlaced(f) {
			delete(unplaced, f.ID)
		}
		if !f.Removed && f.Date != 0 && !lists[f.List].HeadersOnly && (subjects[f.Gist.Hash] || f.ThreadIndex != "" && conversations[f.ThreadIndex[:indexStart]]) {
			byList[f.List] = append(byList[f.List], candidate{Found: f, mayBeReply: isReply(f)})
		}
	}
	for list, mails := range byList {
		// Of a message's copies, an archiver's has lost the prefix and the index.
		slices.SortFunc(mails, func(a, b candidate) int {
			return cmp.Or(strings.Compare(a.ID, b.ID), cmp.Compare(a.Archiver, b.Archiver), cmp.Compare(len(b.ThreadIndex), len(a.ThreadIndex)), cmp.Compare(len(b.Subject), len(a.Subject)), bytes.Compare(a.Key[:], b.Key[:]))
		})
		mails = slices.CompactFunc(mails, func(a, b candidate) bool { return a.ID == b.ID })
		for i := range mails {
			mails[i].unplaced = unplaced[mails[i].ID]
		}
		slices.SortStableFunc(mails, func(a, b candidate) int { return cmp.Compare(a.Date, b.Date) })
		byList[list] = mails
	}
	return byList
}
