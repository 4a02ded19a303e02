package view

import "html/template"

// An Author is a person as an index names them.
type Author struct {
	Name    string
	URL     string // of all their mail; empty if the site has no such page for them
	Domain  string // tells them from a namesake
	Initial string // the letter that stands for their picture
	Hue     int    // of that picture, in degrees
}

// Counts are of messages: all, those that start a thread, patches, and those that give a review tag.
type Counts struct{ Messages, Threads, Patches, Reviews int }

// A Sparkline is a row of bars with no scale, as an SVG path that is 20 units high.
type Sparkline struct {
	Width int
	Path  string
}

// PeoplePage is one page of those who wrote to a list.
type PeoplePage struct {
	ListFrame
	Count  int // on all pages
	People []PersonRow
	Pages  []Link
	CSV    string
}

// A PersonRow is a person in an index.
type PersonRow struct {
	Author
	Counts
	Span     string // their first and last year
	Activity Sparkline
}

// StatsPage is a list year by year.
type StatsPage struct {
	ListFrame
	Total          StatsYear
	Years          []StatsYear // newest first
	Charts         []YearChart
	Span           string
	Activity       Chart
	Chart          template.HTML // Activity, as package render draws it
	CSV, PeopleCSV string
}

// A StatsYear is what was written in one year, or in all.
type StatsYear struct {
	Year int
	Counts
	People, Newcomers int
	Rankings          []Ranking // none if the site names no people
}

// A Ranking is those who did most of something.
type Ranking struct {
	Title  string
	Places []Place
}

// A Place is one person in a [Ranking].
type Place struct {
	Author
	Count   int
	Percent int // of the first place's Count
}

// A YearChart shows one count year by year, in SVG units.
type YearChart struct {
	Title       string
	Description string // all its values, for those who cannot see it
	Columns     []YearColumn
}

// A YearColumn is one year of a [YearChart].
type YearColumn struct {
	Year, Count                 int
	X, Y, Width, Height, Middle int
	ShowsYear, ShowsCount       bool // there is room for them
	IsBreak                     bool // it stands for many years with no mail
}

// PersonPage is the page of one person, or of several who share one, or one part of a person's mail.
type PersonPage struct {
	Frame
	Profiles     []Profile
	IsShared     bool
	Everyone     string // the link to the people of all lists
	Older, Newer string // the neighbours of a part
}

// A Profile is a person and their mail. On the page of a part it has only Author and Mail.
type Profile struct {
	Author
	Counts
	Anchor    string
	Namesakes []Link      // who may be the same person at other addresses
	Years     []StatsYear // newest first, with only Year and Counts
	Mail      []MailRow   // newest first
	Parts     []Link      // that hold all their mail, if Mail does not
}

// A MailRow is a message in an index. For a packed thread it stands for all that one person wrote there.
type MailRow struct {
	URL, Subject, Date string
	List               string // if the site has several
	Count              int
}

func (PeoplePage) Template() string { return "people.html" }
func (StatsPage) Template() string  { return "stats.html" }
func (PersonPage) Template() string { return "person.html" }
