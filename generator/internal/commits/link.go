package commits

import (
	"context"
	"slices"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/commits/repository"
	"github.com/threadpress/threadpress/generator/internal/commits/trace"
	"github.com/threadpress/threadpress/generator/internal/parallel"
	"github.com/threadpress/threadpress/generator/internal/patch"
	"github.com/threadpress/threadpress/generator/internal/redact"
	"github.com/threadpress/threadpress/generator/internal/scan"
	"github.com/threadpress/threadpress/generator/internal/series"
	"github.com/threadpress/threadpress/generator/internal/settings"
)

// Input is what states are found from.
type Input struct {
	Settings settings.Settings
	Repos    Repositories
	Mail     scan.Mail
	Archive  *archive.Archive
	Series   *series.Set
	Cache    Cache
}

// Link finds what became of every patch.
func Link(ctx context.Context, in Input) (*States, error) {
	s := newStates(in.Series)
	for i, repo := range in.Repos {
		if err := s.linkRepo(ctx, in, repo, &in.Settings.Repos[i]); err != nil {
			return s, err
		}
	}
	s.hearAnnouncements(in.Archive)
	for _, h := range s.histories {
		if err := s.tryOpenSeries(ctx, in, h); err != nil {
			return s, err
		}
	}
	return s, nil
}

func (s *States) linkRepo(ctx context.Context, in Input, repo *repository.Repository, config *settings.Repo) error {
	patches := newIndex(in.Archive, in.Series, config.Lists)
	if len(patches.all) == 0 {
		return nil
	}
	h := &history{Repository: repo, settings: config, cache: in.Cache, since: patches.all[0].Message.Date - earlyCommit}
	if err := h.read(nameGate(in.Settings.Privacy).Text); err != nil {
		return err
	}
	if s.histories = append(s.histories, h); h.cutShort {
		s.Warnings.AddInFull("a repository is shallow", config.Path,
			"its history ends after the list's first patch, so older patches may be shown as open; run git fetch --unshallow in it")
	}
	matches, err := h.match(ctx, in, patches)
	s.accept(matches)
	return err
}

// nameGate returns the gate for the names of branches and tags, which are all the
// text that is taken from a repository. It hides addresses if the site withholds any.
func nameGate(policy redact.Policy) *redact.Gate {
	if len(policy.Anonymise)+len(policy.RemoveFrom) > 0 {
		policy.Addresses = "hide"
	}
	return redact.New(policy)
}

// match returns the best match of each commit that has one.
func (h *history) match(ctx context.Context, in Input, patches *index) (matches []match, err error) {
	suspects := slices.DeleteFunc(slices.Clone(h.commits), func(c *Commit) bool {
		return !h.hasOwnDiff(c) || len(patches.named(c.trace)) == 0 && len(patches.byAuthor(c.trace)) == 0
	})
	slices.SortFunc(suspects, byTime) // neighbours share most of their objects, which git keeps unpacked
	if err := h.readDiffs(ctx, suspects, in.Settings.Jobs); err != nil {
		return nil, err
	}
	candidates := make([][]*posting, len(suspects))
	var unread []*posting
	for i, c := range suspects {
		candidates[i] = patches.candidates(c)
		for _, p := range candidates[i] {
			if p.trace == nil {
				p.trace, unread = new(trace.Patch), append(unread, p)
			}
		}
	}
	if err := readPatches(ctx, in, unread); err != nil {
		return nil, err
	}
	withheld := withheldMail(in.Mail)
	for i, c := range suspects {
		origin := c.trace.Origin
		lacksOrigin := origin != 0 && patches.byID[origin] == nil && in.Archive.Mentioned(origin) == nil
		if m, found := bestMatch(c, candidates[i], lacksOrigin || withheld.isNamedBy(c.trace)); found {
			matches = append(matches, m)
		}
	}
	return matches, nil
}

// hasOwnDiff reports whether git can tell what a commit changed. That is not so for a
// merge, and git takes the first commits of a shallow clone to add every file.
func (h *history) hasOwnDiff(c *Commit) bool {
	parents := len(c.trace.Parents)
	return parents == 0 || parents == 1 && !h.Shallow[c.Hash]
}

// batchCommits is the fewest commits that are worth a git process of their own.
const batchCommits = 500

func (h *history) readDiffs(ctx context.Context, commits []*Commit, workers int) error {
	var unread []*Commit
	for _, c := range commits {
		if entry := h.cache().Get(keyOf("diff", c.Hash)); entry != nil {
			c.diff = entry.Diff
		} else {
			unread = append(unread, c)
		}
	}
	batches := slices.Collect(slices.Chunk(unread, max(len(unread)/workers+1, batchCommits)))
	err := parallel.Each(ctx, workers, len(batches), func(ctx context.Context, n int) error {
		hashes := make([]string, len(batches[n]))
		for i, c := range batches[n] {
			hashes[i] = c.Hash
		}
		return h.Diffs(ctx, hashes, func(i int, text string) { batches[n][i].diff = new(trace.DiffOf(text, patch.Parse(text))) })
	})
	if err != nil {
		return err
	}
	for _, c := range unread {
		h.cache().Put(keyOf("diff", c.Hash), &Entry{Diff: c.diff})
	}
	return nil
}

func readPatches(ctx context.Context, in Input, patches []*posting) error {
	return parallel.Each(ctx, in.Settings.Jobs, len(patches), func(_ context.Context, i int) (err error) {
		p := patches[i]
		key := keyOf("patch", string(p.mail().Key[:]))
		if entry := in.Cache().Get(key); entry != nil {
			p.trace = entry.Patch
		} else if *p.trace, err = in.Mail.Trace(p.mail().Key); err == nil {
			in.Cache().Put(key, &Entry{Patch: p.trace})
		}
		return err
	})
}

// withheld has the dates and IDs of removed mail. A commit that was made from that
// must not go to another version for want of it.
type withheld struct {
	dates map[int64]bool
	ids   map[uint64]bool
}

func withheldMail(mail scan.Mail) withheld {
	w := withheld{map[int64]bool{}, map[uint64]bool{}}
	for _, found := range [...][]scan.Found{mail.Found, mail.Bulk.Copies} {
		for i := range found {
			if f := &found[i]; f.Removed {
				w.dates[f.Date], w.ids[scan.Mention(f.ID)] = true, true
			}
		}
	}
	return w
}

func (w withheld) isNamedBy(c *trace.Commit) bool {
	return w.dates[c.Label.Time] || slices.ContainsFunc(c.Links, func(id uint64) bool { return w.ids[id] })
}

// accept gives each patch the best of the commits that claim it. The others get no
// second choice, which would be another version. They lead to the patch if they are
// copies, as on a second branch.
func (s *States) accept(matches []match) {
	bestFirst(matches)
	for _, m := range matches {
		if first := s.outcomes[m.patch.Patch]; first == nil {
			s.outcomes[m.patch.Patch] = &Outcome{Commit: m.commit, Hash: m.commit.Hash, Edited: !m.sameDiff, Reworded: !m.sameTitle || !m.sameLog}
		} else if !m.commit.diff.Is(first.Commit.diff) || !m.commit.trace.Label.Title.Is(first.Commit.trace.Label.Title) {
			continue
		}
		m.commit.Patch = m.patch.Patch
	}
}
