package commits

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/commits/repository"
	"github.com/threadpress/threadpress/generator/internal/commits/trace"
	"github.com/threadpress/threadpress/generator/internal/series"
	"github.com/threadpress/threadpress/generator/internal/settings"
)

// A Commit is one on a repository's branches.
type Commit struct {
	Hash string
	Repo *settings.Repo
	// Branch is the first of the repository's branches that holds it, and Tag the
	// oldest tag that does, if any.
	Branch, Tag string
	// Patch is the mail that it was made from, if the archive has that.
	Patch *series.Patch
	// RevertedBy is nil if the revert was itself reverted. FixedBy is oldest first.
	RevertedBy *Commit
	FixedBy    []*Commit

	trace   *trace.Commit
	diff    *trace.Diff // nil until it is needed
	abbrev  trace.Abbrev
	branch  int       // the index of Branch
	reverts []*Commit // those that say they revert it
}

// A history is the commits on a repository's branches, back to some time.
type history struct {
	*repository.Repository
	settings *settings.Repo
	cache    Cache
	since    int64

	branch, tip string // the first branch, and its commit
	byHash      map[string]*Commit
	commits     []*Commit // by hash
	// cutShort says that a shallow clone ends too soon.
	cutShort bool
}

// skew is how many commits in a row may be too old before a walk believes their
// clocks. It is git's own number.
const skew = 5

// read walks the branches. git is asked only for the commits that the cache lacks,
// and the walk is the same either way, so a rewritten branch leaves nothing behind.
// name makes a branch's or tag's name fit to show.
func (h *history) read(name func(string) string) error {
	h.byHash = map[string]*Commit{}
	branches := h.settings.Branches
	if len(branches) == 0 {
		branches = []string{"HEAD"}
	}
	for i, branch := range branches {
		tip, err := h.Branch(branch)
		if err != nil {
			return err
		}
		if branch == "HEAD" {
			branch = h.Head
		}
		if branch = name(branch); i == 0 {
			h.branch, h.tip = branch, tip
		}
		err = h.walk(tip, func(hash string, t *trace.Commit) bool {
			if h.byHash[hash] != nil {
				return false
			}
			c := &Commit{Hash: hash, Repo: h.settings, Branch: branch, trace: t, abbrev: trace.AbbrevOf(hash), branch: i}
			h.byHash[hash], h.commits = c, append(h.commits, c)
			h.cutShort = h.cutShort || h.Shallow[hash] && len(t.Parents) > 0 && t.Time >= h.since+earlyCommit
			return true
		})
		if err != nil {
			return err
		}
	}
	slices.SortFunc(h.commits, func(a, b *Commit) int { return strings.Compare(a.Hash, b.Hash) })
	h.linkFollowers()
	return h.readTags(name)
}

// walk calls visit for a commit and its ancestors, and goes on from those for which that is true.
func (h *history) walk(tip string, visit func(hash string, t *trace.Commit) bool) error {
	type step struct {
		hash string
		old  int // commits in a row before it
	}
	for stack := []step{{tip, 0}}; len(stack) > 0; {
		at := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		t, err := h.commit(at.hash)
		if err != nil {
			return err
		}
		if at.old++; t.Time >= h.since {
			at.old = 0
		}
		if at.old <= skew && visit(at.hash, t) && !h.Shallow[at.hash] {
			for _, parent := range t.Parents {
				stack = append(stack, step{parent, at.old})
			}
		}
	}
	return nil
}

func (h *history) commit(hash string) (*trace.Commit, error) {
	key := keyOf("commit", hash)
	if entry := h.cache().Get(key); entry != nil {
		return entry.Commit, nil
	}
	object, err := h.Commit(hash)
	if err != nil {
		return nil, err
	}
	t := trace.OfCommit(object)
	h.cache().Put(key, &Entry{Commit: t})
	return t, nil
}

// readTags gives each commit the first tag that holds it. A release may have been
// tagged on a branch of its own, so the walk also leads through other commits.
func (h *history) readTags(name func(string) string) error {
	type tag struct {
		name, hash string
		time       int64
	}
	var tags []tag
	for ref, hash := range h.Refs {
		if short, isTag := strings.CutPrefix(ref, "refs/tags/"); isTag {
			if t, err := h.commit(hash); err == nil && t.Time >= h.since {
				tags = append(tags, tag{name(short), hash, t.Time})
			} else if err != nil && !errors.Is(err, repository.ErrNotCommit) {
				return err
			}
		}
	}
	slices.SortFunc(tags, func(a, b tag) int {
		return cmp.Or(cmp.Compare(a.time, b.time), strings.Compare(a.name, b.name), strings.Compare(a.hash, b.hash))
	})
	own := map[string]string{} // the first tag of each commit that has one
	for _, t := range slices.Backward(tags) {
		own[t.hash] = t.name
	}
	seen := map[string]bool{}
	var paint func(tip string) error
	paint = func(tip string) error {
		var failed error
		err := h.walk(tip, func(hash string, _ *trace.Commit) bool {
			if seen[hash] || failed != nil {
				return false
			}
			if hash != tip && own[hash] != "" { // an earlier tag, whatever its clock says
				failed = paint(hash)
				return false
			}
			if seen[hash] = true; h.byHash[hash] != nil {
				h.byHash[hash].Tag = own[tip]
			}
			return true
		})
		return cmp.Or(failed, err)
	}
	for _, t := range tags {
		if err := paint(t.hash); err != nil {
			return err
		}
	}
	return nil
}

// find returns the one commit whose hash starts so, or nil.
func (h *history) find(a trace.Abbrev) *Commit {
	i, _ := slices.BinarySearchFunc(h.commits, a.Least(), func(c *Commit, a trace.Abbrev) int { return cmp.Compare(c.abbrev, a) })
	starts := func(i int) bool { return i < len(h.commits) && a.Starts(h.commits[i].abbrev) }
	if starts(i) && !starts(i+1) {
		return h.commits[i]
	}
	return nil
}

// linkFollowers tells each commit of those that fix or revert it.
func (h *history) linkFollowers() {
	for _, c := range slices.SortedFunc(slices.Values(h.commits), byTime) {
		for _, a := range c.trace.Reverts {
			if reverted := h.find(a); reverted != nil && reverted != c {
				reverted.reverts = append(reverted.reverts, c)
			}
		}
		for _, a := range c.trace.Fixes {
			if fixed := h.find(a); fixed != nil && fixed != c && !slices.Contains(fixed.FixedBy, c) && !slices.Contains(fixed.reverts, c) {
				fixed.FixedBy = append(fixed.FixedBy, c)
			}
		}
	}
	for _, c := range h.commits {
		c.RevertedBy = c.standingRevert(deepestRevert)
	}
}

// deepestRevert bounds reverts of reverts, which short hashes could make a loop of.
const deepestRevert = 6

func (c *Commit) standingRevert(depth int) *Commit {
	if n := len(c.reverts); n > 0 && depth > 0 && c.reverts[n-1].standingRevert(depth-1) == nil {
		return c.reverts[n-1]
	}
	return nil
}

func byTime(a, b *Commit) int {
	return cmp.Or(cmp.Compare(a.trace.Time, b.trace.Time), strings.Compare(a.Hash, b.Hash))
}
