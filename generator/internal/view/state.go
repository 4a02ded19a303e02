package view

import "github.com/threadpress/threadpress/generator/internal/route"

// A State is what became of a patch or a series. It is zero for other mail.
type State struct {
	Name string // "applied", "partly", "reverted", "superseded" or "open"
	Text string // in the site's language
}

// An Outcome is how one patch was applied.
type Outcome struct {
	IsLast           bool // it stands for a series, of whose applied patches it is the last
	Commit           Commit
	Branch, Tag      string
	Edited, Reworded bool
	RevertedBy       Commit
	FixedBy          []Commit
	// Speaker wrote the reply at Word, if only that says so. Branch is then its word too.
	Speaker string
	Word    route.Target
}

// A Commit is one that a page names. Any of its fields may be zero.
type Commit struct {
	Hash  string
	URL   string       // outside the site
	Patch route.Target // that it was made from
}

// shownDigits is how much of a hash a page shows, as in a Fixes line.
const shownDigits = 12

// Short returns the hash as a page shows it.
func (c *Commit) Short() string { return c.Hash[:min(len(c.Hash), shownDigits)] }

// A Destination is where a series went, for an index. It is zero if none of it was applied.
type Destination struct {
	Commit Link     // its last; the URL is outside the site
	Notes  []string // its branch, its first tag and whose word it is, as far as they are known
}

// OutcomePart is the data of outcome.html. The commits are links where they can be.
type OutcomePart struct {
	IsLast              bool
	Commit, Branch, Tag HTML
	Edited, Reworded    bool
	RevertedBy, FixedBy HTML
	Speaker             PartLink
}

// QueuePage is a list's recent series that are neither applied nor superseded.
type QueuePage struct {
	ListFrame
	Days   int // for which a series counts as recent
	Groups []QueueGroup
}

// Template names the page's template.
func (QueuePage) Template() string { return "queue.html" }

// A QueueGroup is the series that wait for the same thing. It is never empty.
type QueueGroup struct {
	ID, Title string
	Series    []QueueRow
}

// A QueueRow is a series that waits.
type QueueRow struct {
	SeriesRow
	// Nack and Unanswered lead to the first such reply, and have its author's name.
	Nack, Unanswered Link
	// Earlier leads to an earlier version of which something was applied.
	Earlier Link
	// Branch is what it was tried on, if it could be.
	Branch  string
	Applies bool
}
