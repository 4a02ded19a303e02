package scan

import (
	"slices"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/threadpress/threadpress/generator/internal/commits/trace"
	"github.com/threadpress/threadpress/generator/internal/link"
	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/patch"
	"github.com/threadpress/threadpress/generator/internal/pipermail"
	"github.com/threadpress/threadpress/generator/internal/redact"
	"github.com/threadpress/threadpress/generator/internal/state"
)

// A Key identifies a mail's bytes, and all else that decides how they are read.
type Key = state.Key

// A Record is what is kept of one mail, after the privacy gate. A removed mail
// keeps only ID, Date, Digest, Archiver and Clues.
type Record struct {
	ID          string
	Subject     string
	Topic       uint64 // hash of the subject, less "Re:"
	Gist        message.Gist
	From        message.Address
	Author      uint64   // hash of the sender's address in lower case; it survives hiding
	Date        int64    // Unix seconds; 0 when the mail gives no usable date
	Arrival     int64    // likewise
	Digest      [16]byte // equal in copies that do not really differ
	Size        int      // bytes of text that a page shows
	Attachments []int    // the bytes of each
	FoundFiles  uint16   // how many of them are numbered after those of every copy
	Mentions    []uint64 // the [Mention] of each thing in the text that may be a Message-ID
	Sizes       Sizes
	Patch       *patch.Facts
	Commits     *trace.Notes
	SharedFrom  bool // many authors send under its sender's address
	Removed     bool
	Sifted      bool               // it is removed from its list by its date or its subject
	Forbidden   bool               // it is Sifted, and the gate removes it from every list too
	Archiver    pipermail.Archiver // that wrote this copy, if any
	Edits       Edits
	Clues       *Clues
	Senders     *redact.Senders // for its Ref; nil if hiding needs none
}

// Edits counts the entries of the configuration that changed a mail: the phrases
// that were blanked in it, the attachments that were dropped, the people who were
// made anonymous, and whether its parent was set.
type Edits struct{ Phrases, Files, People, Parents uint16 }

// Mention is the short form in which a record keeps a possible Message-ID.
func Mention(id string) uint64 { return xxh3.HashString(id) }

// AuthorOf is the Author of a record whose mail has this sender.
func AuthorOf(from message.Address) uint64 {
	if from.Address == "" {
		return xxh3.HashString(from.Name)
	}
	return xxh3.HashString(strings.ToLower(from.Address))
}

// maxMentions is how many possible Message-IDs are kept of one text.
const maxMentions = 256

// Kinship is what a mail says of its place in a thread.
type Kinship struct {
	References  []string // oldest first; the last is the parent
	FormerIDs   []string
	ThreadIndex string
}

// An Entry is all that a scan learns from one mail's bytes, and what the cache keeps.
type Entry struct {
	// Record is apart from the rest, so that only it need stay in memory.
	Record *Record
	Kinship
	Problems []message.Problem
	Removers []string        // the entries and patterns of the configuration that match it
	Personal bool            // its list wrote something in it for one subscriber
	LeftOut  bool            // it lacks its list's List-Id, and Record has only its ID
	Outcome  *redact.Outcome // of the treatment that changed it
	Best     []int           // alone in an entry that keeps the result of comparing copies
}

// newEntry reduces a message to what may be kept of it. Nothing in the result
// shares memory with the message.
func newEntry(m *message.Message, gate *redact.Gate, recent *interner) *Entry {
	record := &Record{ID: recent.keep(m.ID), Date: secondsOf(m.Date), Digest: m.Digest()}
	entry := &Entry{Record: record, Kinship: Kinship{References: make([]string, len(m.References)), ThreadIndex: m.ThreadIndex}}
	for _, id := range m.FormerIDs {
		entry.FormerIDs = append(entry.FormerIDs, recent.keep(id))
	}
	for i, id := range m.References {
		entry.References[i] = recent.keep(id)
	}
	record.Removed, entry.Removers = gate.Removes(m)
	if record.Clues = cluesOf(m, gate, record.Removed); record.Removed {
		return entry
	}
	for _, p := range m.Problems {
		p.Detail = strings.Clone(p.Detail)
		entry.Problems = append(entry.Problems, p)
	}
	record.Arrival = secondsOf(m.Arrival)
	record.Mentions, record.Commits = mentions(m.Text), trace.NotesOf(m)
	record.Author, record.SharedFrom = AuthorOf(m.From), m.HasSharedFrom()
	record.Size = len(m.Text)
	for _, a := range m.Attachments {
		record.Size += len(a.Text)
		record.Attachments = append(record.Attachments, len(a.Data))
		if a.Found {
			record.FoundFiles++
		}
	}
	if record.Patch = patch.Inspect(m); record.Patch != nil {
		record.Patch.Hide(gate.Text)
	}
	shown := message.Message{Subject: m.Subject, From: m.From}
	gate.Hide(&shown, nil)
	record.Subject = recent.keep(shown.Subject)
	topic, _ := message.TrimReply(shown.Subject)
	record.Topic, record.Gist = xxh3.HashString(topic), message.GistOf(m.Subject)
	record.From = message.Address{Name: recent.keep(shown.From.Name), Address: recent.keep(shown.From.Address)}
	return entry
}

// An interner lets records share the strings that mail repeats soon after: a
// sender, a subject, the IDs of a thread. It is for one goroutine.
type interner [1 << 14]string

// keep returns a copy of s that shares no memory with it.
func (in *interner) keep(s string) string {
	slot := &in[xxh3.HashString(s)%uint64(len(in))]
	if *slot != s {
		*slot = strings.Clone(s)
	}
	return *slot
}

func mentions(text string) []uint64 {
	var buffer [maxMentions]uint64
	found := buffer[:0]
	for span := range link.Find(text) {
		if mention := Mention(span.ID); span.ID != "" && !slices.Contains(found, mention) {
			if found = append(found, mention); len(found) == maxMentions {
				break
			}
		}
	}
	return append([]uint64(nil), found...)
}

// timeOf and secondsOf convert between a time and a record's, where 0 means none.
func timeOf(seconds int64) time.Time {
	if seconds == 0 {
		return time.Time{}
	}
	return time.Unix(seconds, 0).UTC()
}

func secondsOf(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.Unix()
}
