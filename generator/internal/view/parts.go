package view

import "html/template"

// This file has the data of the templates in templates/parts/, each under its
// file's name. All links in it are ready to use.

// Head is the data of head.html.
type Head struct {
	Title, Description, SiteTitle string
	NoIndex                       bool
	Canonical, Feed               string
	// A page may carry one script and one style sheet, which its policy names by their hashes.
	Script                template.JS
	Style                 template.CSS
	ScriptHash, StyleHash string
}

// Forward is the data of forwarder.html.
type Forward struct {
	Head Head
	To   string
}

// Article is the data of article.html: a message on its thread's page.
type Article struct {
	Anchor                string
	Depth, Order          int
	Absence               string // what stands for a message that is not published
	Author, Date, Subject string
	SameSubject           bool // as its parent
	Permalink             string
	ScriptedPermalink     string // from the site root, where a script must make the link
	Parent                string
	ID                    string // where the permalink does not spell it
	Copies                []Mail
}

// A Mail is one copy of a message, as article.html and message-body.html show it.
type Mail struct {
	Differs           bool // it is one of several copies that really differ
	Number, Of        int
	HasRaw            bool
	From, To, Cc      Addresses
	Subject, Date, ID string
	InReplyTo         Link
	OtherLists        []Link
	Mailto            string
	Panel             template.HTML
	Text              template.HTML
	Attachments       []Attachment
}

// Addresses are a header field's mailboxes, with commas between them. If there
// are many, More of them are in Rest.
type Addresses struct {
	Shown, Rest string
	More        int
}

// An Attachment is a file of a [Mail].
type Attachment struct {
	URL, Name, MediaType, Size string
	IsImage, IsDiff            bool
	Text                       template.HTML // empty if it is not shown
}

// A Comment is the data of comment.html: a reply's words under the lines that they answer.
type Comment struct {
	ID, Author, URL, Date string
	Open                  bool
	Text                  template.HTML
}

// PanelPart is the data of panel.html.
type PanelPart struct {
	Whole               bool // or else one line that leads to Head
	IsCover             bool
	Index, Total, Count int
	Latest              Link
	Missing             []int
	MoreMissing         bool
	Versions            []Link
	Changes             Link // to the comparison with the version of that name
	Head, AllPatches    string
	Score, Patches      template.HTML
	Unfolded            bool
	Apply               template.HTML
}

// ApplyPart is the data of apply.html.
type ApplyPart struct {
	SeriesMbox, ThreadMbox string
	// These are for a shell.
	SeriesURL, B4Mbox, B4Mask ShellURL
	B4Arguments               string
}

// A ShellURL is the data of shell-url.html. With no Base, a script fills in where the site was found.
type ShellURL struct{ Base, Path string }

// Steps is the data of steps.html: the links that lead on from a message.
type Steps struct {
	Next, Previous, Parent string
	CanReply               bool
	Others                 OtherThreads
}

// OtherThreads is the data of other-threads.html.
type OtherThreads struct {
	Month, MonthURL, ListURL string
	IsWayOut                 bool // the key for going out one level follows ListURL
}

// ThreadLinks is the data of thread-links.html: a thread's size, and the other ways to read it.
type ThreadLinks struct {
	Count                         int
	Incomplete, Several           bool
	Flat, Nested, Mbox, Feed, Top string
}
