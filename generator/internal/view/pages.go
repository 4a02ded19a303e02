package view

import "html/template"

// Meta says where a page is, and describes it to browsers, crawlers and chat previews.
type Meta struct {
	URL                string // its folder, from the site root
	Title, Description string
	List               string // that the page belongs to, if any
	Feed               string // from the site root
	NoIndex            bool
	Packed             bool // a script shows it, and gives it its pictures
}

// A Frame is what every page's template gets. Its maker sets Meta, and package
// render fills in the rest.
type Frame struct {
	Meta                 Meta
	Site                 Site
	Root, Title          string
	Head, Header, Footer template.HTML
}

// PageFrame returns f, so that whatever embeds a Frame has half of [Page].
func (f *Frame) PageFrame() *Frame { return f }

// A Page is the data of a template that layout.html wraps.
type Page interface {
	Template() string
	PageFrame() *Frame
}

// Surround is the data of assets.html, header.html and footer.html.
type Surround struct {
	Site Site
	Root string
	List *List // nil on a page that belongs to no list
}

// NotFound is the data of 404.html.
type NotFound struct {
	Site     Site
	BasePath string
	Packed   bool // some threads are shown only by its script
	Head     template.HTML
}

// MessagePage is a message's own page.
type MessagePage struct {
	Frame
	Prose                                            bool // its list is talk
	Anchor, Subject, Message, Steps, Links, Overview template.HTML
	CanReply                                         bool
	OnlyAuthor                                       bool // a reply does not reach the list, whose address is unknown
	NoID                                             bool // the mail's own ID is unknown or withheld, so a reply cannot name it
	Command, Mailto                                  template.HTML
}

// ThreadPage is one page of a thread.
type ThreadPage struct {
	Frame
	Prose                             bool // its list is talk
	Messages, Links, Overview, Others template.HTML
	Pages                             []Link
	Flat                              bool
	Switch                            string // the link to the other order, if that has pages of its own
}

// AbsentPage stands at the permalink of a removed message, or of an absent top.
type AbsentPage struct {
	Frame
	Removed bool
	Thread  string
}

// ChangesPage compares two versions of a series.
type ChangesPage struct {
	Frame
	Old, New             Link
	Incomplete, TooLarge bool
	Pairs                []Pair
}

// A Pair is what became of one patch from one version to the next.
type Pair struct {
	Status, Title  string
	StatusName     string // Status, in the site's language
	Old, New       *Link  // nil on the side that lacks the patch
	Message, Patch template.HTML
}

// ListFrame is what all of a list's indexes get.
type ListFrame struct {
	Frame
	List               List
	ListURL            string
	HasMail, HasSeries bool
	Tab                string // the page's folder in the list's, such as "people"; empty for the newest threads
}

// ListPage is a list's newest threads.
type ListPage struct {
	ListFrame
	Description string
	Threads     []ThreadRow
	Years       []Year
	Span        string
	Activity    Chart
	Chart       template.HTML // Activity, as package render draws it
}

// MonthPage is one page of the threads that had mail in a month.
type MonthPage struct {
	ListFrame
	Month, Older, Newer string
	Count               int
	Threads             []ThreadRow
	Pages, Mboxes       []Link
}

// SeriesPage is one page of a list's patch series.
type SeriesPage struct {
	ListFrame
	Series []SeriesRow
	Pages  []Link
	Years  []Year
}

// A ThreadRow is a thread in an index.
type ThreadRow struct {
	State                 State // of the series that it starts with
	URL, Subject, Starter string
	Replies, Participants int
	Latest                string   // its last mail
	Seconds               int64    // the same, in Unix time
	Date                  string   // that the index is sorted by
	Summary               string   // its first words, which package render reads
	People                []Author // the first few, from its starter on
	MorePeople            int
	List                  string // in an index of several lists
	IsTalk                bool   // its index has room for pictures
}

// A SeriesRow is a series in an index.
type SeriesRow struct {
	State                                   State
	Went                                    Destination
	URL, Title, Version, Author, AuthorURL  string
	Patches, Total, Added, Removed, Reviews int
	Date                                    string
}

// A Year is a row of the calendar of months.
type Year struct {
	Year   int
	Months [12]Month
}

// A Month is a cell of the calendar. URL is empty if it has nothing in it.
type Month struct {
	Name, URL string
	Count     int
}

// A Chart shows the messages of each month, in SVG units.
type Chart struct {
	Width, Height int
	Bars          []Bar
}

// A Bar is one month of a [Chart].
type Bar struct {
	Month Link
	BarShape
}

// A BarShape is how much a [Bar] stands for, and where it is drawn.
type BarShape struct {
	Count               int
	Left, ColumnWidth   int // of its link
	X, Y, Width, Height int
}

// ListsPage is about every list: the front page, or the mirroring instructions.
type ListsPage struct {
	Frame
	IsMirror bool
	Lists    []ListRow
	Cards    []ListRow     // those that the front page shows at length
	Base     template.HTML // the site's address for a shell, which package render writes
}

// A ListRow is a list and how much mail it has.
type ListRow struct {
	List
	Messages, Threads int
	Latest            string
	Months            []string
	Mail              []Link // each file of its monthly mail, from the site root
	Source            string // the argument that builds it from a mirror of its mail
	// Only the front page has the rest.
	People   int
	Span     string
	Activity Sparkline
	Newest   []ThreadRow
}

// OwnerPage is one of the owner's Markdown pages.
type OwnerPage struct {
	Frame
	Content template.HTML
}

// SearchPage carries the manifest of the index, for its script.
type SearchPage struct {
	Frame
	Index string
}

// OfflinePage stands for search in a copy that is read from a disk.
type OfflinePage struct{ Frame }

// HelpPage needs nothing but the site's settings.
type HelpPage struct{ Frame }

// Template names the file that shows each kind of page.

func (MessagePage) Template() string { return "message.html" }
func (ThreadPage) Template() string  { return "thread.html" }
func (AbsentPage) Template() string  { return "absent.html" }
func (ChangesPage) Template() string { return "changes.html" }
func (ListPage) Template() string    { return "list.html" }
func (MonthPage) Template() string   { return "month.html" }
func (SeriesPage) Template() string  { return "series.html" }
func (OwnerPage) Template() string   { return "page.html" }
func (SearchPage) Template() string  { return "search.html" }
func (OfflinePage) Template() string { return "offline.html" }
func (HelpPage) Template() string    { return "help.html" }

func (p ListsPage) Template() string {
	if p.IsMirror {
		return "mirror.html"
	}
	return "front.html"
}
