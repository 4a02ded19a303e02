package view

import (
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/scan"
)

// A Thread is all that a thread's pages are made from, but for its mail's text.
type Thread struct {
	Layout route.Layout
	Rows   []Row // depth first, absent and removed ones too; Rows[0] is the top
	First  int   // the first published row, which names the thread
	Count  int   // of published rows
	// NestedPages has the rows of each page. FlatPages has them by date, for a
	// thread of several pages.
	NestedPages, FlatPages [][]int
	Panels                 []Panel
	Patches                []Patch // that the panels list
}

// HiddenID stands for a Message-ID where those are hidden.
const HiddenID = "<hidden>"

// None stands for a row or panel that is not there.
const None = -1

// A Row is one Message-ID's place in a [Thread].
type Row struct {
	route.Target
	Label           string // its ID in brackets, where IDs are shown
	AuthorURL       string // of the page that lists its author's mail, from the site root, if there is one
	Hashed, Removed bool
	ParentGuessed   bool
	Moved           bool // the owner has set its parent
	Date            int64
	Depth           int
	End             int // the row after the last that is below it
	Rank            int // its place in the thread by date
	Parent, Panel   int // indexes of Rows and Panels, or None
	// Its subject is that of its parent, of the message above, or of the thread, less "Re:".
	SameAsParent, SameAsAbove, SameAsFirst bool
	Copies                                 []Copy // none if it is absent or removed
}

// Published reports whether the message has content to show.
func (r *Row) Published() bool { return len(r.Copies) > 0 }

// Absent reports whether the archive never had the message.
func (r *Row) Absent() bool { return !r.Published() && !r.Removed }

// A Copy is one of the differing mails that share a Message-ID.
type Copy struct {
	Mail            scan.Ref
	Subject, Author string // for lists and titles: never empty or endless
	Title           string // Subject without its list's tag
	Lists           []string
	Edited          bool
	TooLarge        bool           // for the host, so no mbox has it
	Mentioned       []route.Target // where each of Mail.Held leads
	Commits         []Commit       // that its text names
}

// A Panel is where a patch stands in its series.
type Panel struct {
	Patch        Patch
	IsCover      bool
	IsHead       bool
	Head         route.Target
	Total, Count int // of the patches that were sent, and that the archive has
	Missing      []int
	MoreMissing  bool
	Version      string
	Versions     []Version // those near this one, and the latest
	Latest       Version   // zero unless there is a later one
	Kept         bool      // the latest version still has this patch or, of a cover letter, some of its patches
	Previous     string    // the name of the version before, if any
	// Listed has the cover letter, unless that is the patch at hand, and the
	// patches near it. It is empty for a patch that stands alone.
	Listed   []int // indexes of Thread.Patches
	Partial  bool  // Listed leaves patches out
	Unfolded bool
	Apply    Apply
	Outcome  Outcome
	// Source is the address of a {line} of a {path}, in files that are Patched already or not.
	Source  string
	Patched bool
}

// A Version is one posting of a series.
type Version struct {
	Name    string
	Head    route.Target
	Current bool
}

// A Patch is a patch or cover letter, with its size and its reviews.
type Patch struct {
	route.Target
	State          State // zero in a row, unless the patches of its series differ
	Index          int
	Title          string
	HasSize        bool
	Added, Removed int
	Tags           []Tag
	MoreTags       int // that Tags leaves out
}

// A Tag is a verdict on a patch, and the mail that gave it.
type Tag struct {
	Text   string // such as "Acked-by: Mira"
	Source route.Target
	Nack   bool // it rejects the patch
}

// Apply says how a series can be applied. Its URLs are from the site root.
type Apply struct {
	Offered    bool
	Packed     bool   // its files can be saved from a browser, and not fetched
	SeriesMbox string // for git am; empty if there is none
	ThreadMbox string // of the whole thread
	// B4Arguments follow "b4 am".
	B4Arguments string
	B4Mbox      string // what to pipe to b4, if it cannot fetch that itself
}

// A Comparison is all that a [ChangesPage] is made from, but for its mail's text.
type Comparison struct {
	Page     ChangesHeading
	Old, New []Posting // empty if they are too large
}

// A ChangesHeading is the part of a [ChangesPage] that is known without reading mail.
type ChangesHeading struct {
	Meta                 Meta
	Old, New             Link
	Incomplete, TooLarge bool
}

// A Posting is a patch of one side of a [Comparison].
type Posting struct {
	Mail  scan.Ref
	Title string
	Link  Link
}

// A Forwarder is a page that leads on at once, without a script.
type Forwarder struct {
	Path string
	Meta Meta
	To   string // ready to use
	// Folder is the URL of the folder that it is in, if Meta has none.
	Folder string
	// KeepsAnchor passes on the query that the page is opened with, and lets an
	// anchor that names a message or a part of one take the place of To's.
	KeepsAnchor bool
}

// An Opener is the page through which links lead to a month's packed threads.
type Opener struct {
	URL, Month string
	Mboxes     []Link
}
