package view

import "github.com/threadpress/threadpress/generator/internal/route"

// A State is what became of a patch or a series. It is zero for other mail.
type State struct {
	Name string // "applied", "partly", "reverted", "superseded" or "open"
	Text string // in the site's language
}

// An Outcome is how one patch was applied.
type Outcome struct {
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

// OutcomePart is the data of outcome.html. The commits are links where they can be.
type OutcomePart struct {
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
