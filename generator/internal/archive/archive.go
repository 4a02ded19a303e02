// Package archive arranges the records of a scan into messages, threads and
// lists. It works on metadata alone and does no I/O.
//
// Copies of one Message-ID become one [Message]. References and In-Reply-To
// make the trees, and a reply with neither takes the parent that package guess
// found. An ID that is referred to but not held
// keeps its place in its tree, as does a removed message. The result does not
// depend on the order of the copies, but for mail that has no date of any kind.
package archive

import (
	"encoding/hex"

	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/scan"
)

// A Copy is one mail, as one or more lists hold it.
type Copy struct {
	*scan.Record
	Key     scan.Key
	Lists   []string // names of all lists that hold it
	Message *Message // that it is a copy of
	// Time is Date or, when the mail has none, its parent's or else its neighbour's.
	Time int64

	found *scan.Found // only while arranging
}

// A Message is one Message-ID's place in a tree.
type Message struct {
	ID string
	// Alias stands for an ID that holds the address of someone who is anonymous.
	Alias string
	// FormerIDs are what it was called before a server replaced its ID.
	FormerIDs []string
	// Copies really differ from each other, and come oldest first. There are
	// none when the message is absent or removed.
	Copies        []*Copy
	Parent        *Message
	Children      []*Message // by date; patches of one series by number
	Thread        *Thread
	Date          int64    // Unix seconds; for an absent message, that of its first reply
	Hash          [16]byte // the start of the ID's SHA-256
	Index         int32    // in Archive.Messages, if it is published
	Depth         int32
	Row           int32 // index in Thread.Rows
	Page          int32 // which of the thread's pages shows it, from 1
	Removed       bool
	ParentGuessed bool
	Moved         bool // the owner has set its parent
	Hashed        bool // lives at id/HASH/

	folder, permalink, anchor string   // every link asks for these
	group                     *Message // union-find link while the trees are built
}

// Published reports whether the message has content to show.
func (m *Message) Published() bool { return len(m.Copies) > 0 }

// Folder is the path of the message's permalink, not percent-encoded.
func (m *Message) Folder() string { return m.folder }

// Permalink is the message's address, from the site root.
func (m *Message) Permalink() string { return m.permalink }

// Anchor is the message's fragment on its thread's pages.
func (m *Message) Anchor() string { return m.anchor }

// locate spells the message's addresses, once it is known whether it is Hashed.
func (m *Message) locate() {
	if m.Hashed {
		m.folder = route.HashedFolder(m.Hash)
	} else {
		m.folder = route.PlainFolder(m.ID)
	}
	m.permalink, m.anchor = route.URL(m.folder), "m-"+hex.EncodeToString(m.Hash[:6])
}

// A Thread is one tree with at least one published message.
type Thread struct {
	Rows   []*Message // depth first, absent and removed ones too; Rows[0] is the top
	First  *Message   // the first published row, which names the thread
	Count  int        // published messages
	Latest int64      // date of the newest of them
	Pages  int32
	URL    string // of its first page, from the site root
}

// Top is the message at the top of the tree, present or not.
func (t *Thread) Top() *Message { return t.Rows[0] }

// PageOf is the URL of the page of its thread that shows a message.
func (t *Thread) PageOf(m *Message) string { return route.Paged(t.URL, int(m.Page)) }

// An Archive is all the mail, arranged.
type Archive struct {
	Messages []*Message // the published ones, oldest first
	Threads  []*Thread  // latest activity first
	// Duplicates counts copies that were folded into another, and Removed the
	// IDs with nothing left to publish.
	Duplicates, Removed int
	// Loops are the moves that were not made.
	Loops []Move

	byID      map[string]*Message // only while arranging
	byMention map[uint64]*Message
}

// Dates returns the date of each of Messages.
func (a *Archive) Dates() []int64 {
	dates := make([]int64, len(a.Messages))
	for i, m := range a.Messages {
		dates[i] = m.Date
	}
	return dates
}

// Mentioned returns the published message that a [scan.Mention] stands for, or nil.
func (a *Archive) Mentioned(mention uint64) *Message { return a.byMention[mention] }

// Ref names a copy for a [scan.Reader].
func (a *Archive) Ref(c *Copy) scan.Ref {
	ref := scan.Ref{Key: c.Key}
	if c.Senders != nil {
		ref.Senders = *c.Senders
	}
	for _, mention := range c.Mentions {
		if a.byMention[mention] != nil {
			ref.Held = append(ref.Held, mention)
		}
	}
	return ref
}

// Arrange builds the archive. lists names the lists that Found.List indexes.
// With hideIDs every message lives under its hash. guesses maps the IDs of replies
// to those of their likely parents, all of which are in found.
func Arrange(found []scan.Found, guesses map[string]string, lists []string, hideIDs bool, repairs Repairs) *Archive {
	copies := make([]Copy, len(found))
	for i := range found {
		f := &found[i]
		copies[i] = Copy{Record: f.Record, Key: f.Key, Time: f.Time, found: f}
	}
	a := &Archive{
		byID:      make(map[string]*Message, len(copies)),
		byMention: make(map[uint64]*Message, len(copies)),
	}
	held := a.fold(copies, lists)
	repairs.nameAliases(held)
	absent := a.link(held, guesses)
	for _, m := range absent {
		m.Alias = repairs.aliasOf(m.ID)
	}
	a.move(repairs.Moves)
	inheritDates(held)
	sortByDate(held)
	for _, h := range held {
		if h.Published() {
			h.Index, a.Messages = int32(len(a.Messages)), append(a.Messages, h.Message)
			a.byMention[scan.Mention(h.ID)] = h.Message
		}
	}
	a.place(held, absent, hideIDs)
	a.gatherThreads(held, absent)
	a.byID = nil
	for i := range copies {
		copies[i].found = nil
	}
	return a
}

// Bulk returns how many mails some threads have, and the bytes of their text.
func Bulk(threads []*Thread) (mails, textBytes int) {
	for _, t := range threads {
		for _, m := range t.Rows {
			for _, c := range m.Copies {
				mails, textBytes = mails+1, textBytes+c.Size
			}
		}
	}
	return mails, textBytes
}
