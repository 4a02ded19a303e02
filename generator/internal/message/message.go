// Package message turns the bytes of an RFC 5322 message into what a reader
// sees: decoded headers, one text, and attachments.
//
// It is the only MIME parser in the program. [Parse] never fails and never changes
// its input. It reads what twenty years of mailers really wrote rather than what
// the RFCs allow, does so in time linear in its input, and notes in
// [Message.Problems] where it had to guess or to leave something out. Equal input
// gives an equal Message. docs/messages.md has the rules and the limits.
//
// The steps are to split the header into fields (package header), walk the MIME
// tree (body.go), undo the transfer encoding (transfer.go) and the charset
// (package charset), and make plain text of flowed (flowed.go) and HTML (package
// htmltext) parts. Last, files are found within the text and within other files
// (found.go). Each step that is done by hand names the library that was tried
// and the mail that it gets wrong.
package message

import "time"

// An Address is one mailbox. Either field may be empty.
type Address struct{ Name, Address string }

// An Attachment is a part that is offered as a file instead of being read as
// the message's text.
type Attachment struct {
	Name      string // as sent; "" when it has none
	MediaType string // in lower case, without parameters
	Data      []byte // the file; may share memory with the raw message
	Text      string // Data decoded, if it is text by type or content and not HTML
	Dropped   bool   // an edit took it out: it is empty, and only keeps the others' numbers

	Description string // its Content-Description, or ""
	ContentID   string // by which the text may refer to it, or ""; never shown
	// Found marks a file that was not sent as one: it lay in the text or in another
	// file, or was an alternative to the text. Those come last; see [Number].
	Found bool
}

// A Problem is a loss or a guess that an operator should hear of.
type Problem struct {
	Kind   string // a short fixed phrase to group by
	Detail string
}

// A Message is a decoded mail. All its text is valid UTF-8.
type Message struct {
	ID, Subject     string
	From            Address // the real author, if a list rewrote the field
	To, Cc, ReplyTo []Address
	FollowupTo      []Address // Mail-Followup-To: everyone that the author wants a public reply to reach

	// Date is in the sender's zone. Arrival stands in for one that is missing,
	// before 1971 or over a day later than it. It is zero if neither is usable.
	Date time.Time
	// Arrival is the time of the newest Received field, else [Options.Arrival].
	Arrival time.Time

	// References lists the ancestors, oldest first, without repeats or the
	// message's own ID. The last is the direct parent.
	References []string
	// FormerIDs are other IDs under which replies and links may know the message.
	FormerIDs []string
	// ThreadIndex is Outlook's place for the message in its conversation, or "": 22
	// bytes, and five more for each reply (MS-OXOMSG 2.2.1.3). It is not text.
	ThreadIndex string

	ListAddress string // where to post to the list that carried it, or ""
	Relayed     bool   // the From field is not the author's, for the list rewrote it
	Wrapped     bool   // the list sent it within a mail of its own, to pass DMARC
	NoArchive   bool   // the sender asked that it be kept out of archives

	Text        string // with LF line ends
	Attachments []Attachment
	Problems    []Problem

	invitation string // the start of Text that describes a calendar, and that no author wrote
}

// Options tell [Parse] what the message itself may not.
type Options struct {
	Charset string    // of text that declares none and is not UTF-8; "" guesses
	Arrival time.Time // from the mbox separator; may be zero
	// AsWritten keeps out of the text what only files say: an invitation's time, an
	// image's name, the body in a winmail.dat. An archiver may have renamed or lost those.
	AsWritten bool
}
