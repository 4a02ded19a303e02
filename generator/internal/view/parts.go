package view

import "html/template"

// This file has the data of the templates in templates/parts/. They run several
// times for every message, and html/template's escapers would add a sixth to a
// build, so text/template runs them and their text is escaped beforehand.
// Therefore no type here has a plain string in it, which a test enforces. All
// links are ready to use.

// HTML is markup, or escaped text.
type HTML = template.HTML

// A PartLink is a [Link] for a part. URL is empty for the page at hand.
type PartLink struct{ Text, URL HTML }

// Head is the data of head.html.
type Head struct {
	Title, Description, SiteTitle HTML
	Language                      HTML
	NoIndex, Packed               bool
	Canonical, Feed               HTML
	// A page may carry one script and one style sheet, which its policy names by their hashes.
	Script                template.JS
	Style                 template.CSS
	ScriptHash, StyleHash HTML
}

// Forward is the data of forwarder.html.
type Forward struct {
	Head         Head
	To           HTML
	AnchorScript HTML // carries an anchor over, if there can be one
}

// OpenerPart is the data of opener.html.
type OpenerPart struct {
	SiteTitle, Root, Month HTML
	Language               HTML
	CustomCSS              bool
	Modules                []HTML // that its script needs, so that all load at once
	Mboxes                 []PartLink
}

// Article is the data of article.html: a message on its thread's page.
type Article struct {
	Anchor                HTML
	Depth, Order          int
	Absence               HTML // what stands for a message that is not published
	Author, Date, Subject HTML
	SameSubject           bool // as its parent
	ThreadsSubject        bool // it has the subject that heads the page
	Talk                  bool // the thread is a conversation
	OtherPage             int  // which page of the other order shows it, in a thread of several
	Permalink             HTML
	ScriptedPermalink     HTML // from the site root, where a script must make the link
	Parent                HTML
	ParentGuessed         bool
	Raw                   HTML // where the message has no page to offer that
	ID                    HTML // where the permalink does not spell it
	Copies                []Mail
}

// An AbsentRun is the data of absent-run.html.
type AbsentRun struct {
	Anchor, Line HTML
	Depth, Order int
}

// A Mail is one copy of a message, as article.html and message-body.html show it.
type Mail struct {
	Differs           bool // it is one of several copies that really differ
	Number, Of        int
	TooLarge          bool // for the host, so no mbox has it
	Clipped           bool // the text is too long for the host, and only its start is shown
	Edited            bool // the owner has taken something out of it
	Dropped           int  // attachments that went with that
	Moved             bool // the owner has set its parent
	HasRaw            bool
	Retitled          bool // Subject is not what the page calls the message
	Author, Time      HTML // for the line that stands for its headers, on its own page in a conversation
	AuthorURL         HTML // of the page that lists their mail
	From, To, Cc      Addresses
	Subject, Date, ID HTML
	InReplyTo         PartLink
	ParentGuessed     bool // InReplyTo is in no header
	OtherLists        []PartLink
	Mailto            HTML
	OnlyAuthor        bool // Mailto lacks the list, whose address is unknown
	Panel             HTML
	Text              HTML
	Attachments       []Attachment
	Unplaced          HTML // the replies to a patch that are no comment in it
}

// Addresses are a header field's mailboxes, with commas between them. If there
// are many, More of them are in Rest.
type Addresses struct {
	Shown, Rest HTML
	More        int
}

// An Attachment is a file of a [Mail].
type Attachment struct {
	URL, Name, MediaType, Size HTML
	Packed                     bool // a script fetches it
	LeftOut                    bool // it is too large for the host
	IsImage, IsDiff            bool
	Placed                     bool // the image is shown within the text
	SaveAs                     HTML // the name that it was sent with, or empty
	Text                       HTML // empty if it is not shown
}

// A Comment is the data of comment.html: a reply's words under the lines that they answer.
type Comment struct {
	ID, Author, URL, Date HTML
	Open                  bool
	Text                  HTML
}

// Unplaced is the data of unplaced.html.
type Unplaced struct {
	Open    bool
	Replies []UnplacedReply
}

// An UnplacedReply is a reply to a patch, all or part of which stands under none of its lines.
type UnplacedReply struct{ Author, URL, Date, Excerpt HTML }

// PanelPart is the data of panel.html.
type PanelPart struct {
	Whole               bool // or else one line that leads to Head
	IsCover             bool
	Index, Total, Count int
	Latest              PartLink
	Kept                bool // Latest still has it
	Missing             []int
	MoreMissing         bool
	Versions            []PartLink
	Changes             PartLink // to the comparison with the version of that name
	Head, AllPatches    HTML
	Outcome, Source     HTML
	Patched             bool
	Score, Patches      HTML
	Unfolded            bool
	Apply               HTML
}

// ApplyPart is the data of apply.html.
type ApplyPart struct {
	Packed                 bool
	HeadMbox               HTML
	SeriesMbox, ThreadMbox HTML
	// These are for a shell.
	SeriesURL, B4Mbox, B4Mask ShellURL
	B4Arguments               HTML
}

// A ShellURL is the data of shell-url.html. With no Base, a script fills in where the site was found.
type ShellURL struct{ Base, Path HTML }

// Steps is the data of steps.html: the links that lead on from a message.
type Steps struct {
	Next, Previous, Parent HTML
	CanReply               bool
	Others                 OtherThreads
}

// OtherThreads is the data of other-threads.html.
type OtherThreads struct {
	Month, MonthURL, ListURL HTML
	IsWayOut                 bool // the key for going out one level follows ListURL
}

// ThreadLinks is the data of thread-links.html: a thread's size, and the other ways to read it.
type ThreadLinks struct {
	Count                         int
	Incomplete, Several           bool
	Flat, Nested, Mbox, Feed, Top HTML
}

// ChartPart is the data of chart.html.
type ChartPart struct {
	Width, Height int
	Bars          []BarPart
}

// A BarPart is a [Bar] for a part.
type BarPart struct {
	PartLink
	BarShape
}
