// Package digest takes a list's digest apart into the posts that it bundles.
//
// A digest is either MIME's multipart/digest (RFC 2046, section 5.1.5), whose
// posts are whole, or the plain text of RFC 1153, whose posts have lost most of
// their headers and often their attachments. [Split] reads both, and an [Outline]
// tells which copies are of one post, even with no ID. The package does no I/O.
package digest

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/message/header"
)

// A Form is the way that a post was stored.
type Form uint8

// The forms, from the one that keeps most of a post to the one that keeps least.
const (
	Alone Form = iota // in no digest
	MIME
	Plain
)

// A Digest is what one holds.
type Digest struct {
	Form  Form
	Posts []Post
	// Rest names what is in no post, and is not the list's usual text around them:
	// each paragraph by its start, and each file by its name or type.
	Rest []string
}

// A Post is a message that can stand on its own.
type Post struct {
	Raw []byte
	// Arrival is the digest's date if the post has none, and otherwise zero.
	Arrival time.Time
}

var (
	// A reply's or a forward's mark is a word and a colon in every language.
	markedSubject = regexp.MustCompile(`^(\[[^]]*\] *)*(\[?\pL{1,4}(\[\d+\])? ?[:：])|(?i)\(fwd\)$`)
	listRobot     = regexp.MustCompile(`(?i)(-request|-owner|-digest|-help|listserv|majordomo)@|\bowner-`)
)

// Is reports whether raw is a digest.
func Is(raw []byte) bool {
	_, ok := Split(raw)
	return ok
}

// Split returns the posts of a digest, or false if raw is some other message, such
// as one that answers or forwards a digest. The result may share memory with raw.
func Split(raw []byte) (d Digest, ok bool) {
	raw = header.Normalize(raw)
	head := readHead(raw)
	subject := head.text(header.Subject)
	if _, isReply := message.TrimReply(subject); isReply || head.has(header.InReplyTo) || head.has(header.References) {
		return d, false
	}
	byRobot, named := listRobot.MatchString(head.text(header.From)), strings.Contains(strings.ToLower(subject), "digest")
	if !byRobot && (markedSubject.MatchString(subject) || !named && !bytes.Contains(raw, []byte("/digest")) && !bytes.Contains(raw, []byte("\n***"))) {
		return d, false
	}

	leaves := message.Leaves(raw)
	var posts, around [][]byte
	signedOff := false
	isPost := func(l message.Leaf) bool {
		return l.Parent == "multipart/digest" && strings.HasPrefix(l.MediaType, "message/")
	}
	if slices.ContainsFunc(leaves, isPost) {
		d.Form = MIME
	}
	for _, l := range leaves {
		switch {
		case isPost(l):
			// LISTSERV sends the table of contents as a message of the digest's own.
			post := header.Normalize(l.Data)
			if inner := readHead(post); len(posts) == 0 && inner.text(header.Subject) == subject && inner.text(header.From) == head.text(header.From) {
				around = append(around, inner.body)
			} else {
				posts = append(posts, post)
			}
		case l.MediaType != "text/plain" || l.Name != "":
			d.Rest = append(d.Rest, strings.TrimSpace(l.MediaType+" "+l.Name))
		case d.Form == Alone:
			plain, ok := splitPlain(header.Normalize(l.Data), subject, l.Charset)
			if !ok || !byRobot && !named && !plain.signedOff {
				return Digest{}, false
			}
			d.Form, posts, around, signedOff = Plain, plain.posts, plain.around, plain.signedOff
		default:
			around = append(around, l.Data)
		}
	}
	d.Rest = append(d.Rest, notes(around, subject)...)
	// People paste digests too, and their mailers bundle what they forward. So one
	// that has other text must show that it comes from a list.
	fromList := byRobot || signedOff || d.Form == MIME && named && strings.ContainsAny(subject, "0123456789")
	if len(posts) == 0 || len(d.Rest) > 0 && !fromList {
		return Digest{}, false
	}
	list, date := head.listFields(), head.date()
	for _, post := range posts {
		d.Posts = append(d.Posts, standAlone(post, list, date))
	}
	return d, true
}

// A head is a message's header, split into fields.
type head struct {
	fields []header.Field
	body   []byte
}

func readHead(raw []byte) (h head) {
	s := header.Scan(raw)
	for f, ok := s.Next(); ok; f, ok = s.Next() {
		h.fields = append(h.fields, f)
	}
	h.body = s.Body()
	return h
}

// value returns that of the first field of a kind, on one line, or "".
func (h head) value(kind header.Kind) string {
	for _, f := range h.fields {
		if f.Kind() == kind {
			return header.Unfold(f.Value())
		}
	}
	return ""
}

func (h head) has(kind header.Kind) bool    { return h.value(kind) != "" }
func (h head) text(kind header.Kind) string { return header.Decoder{}.Text(h.value(kind)) }
func (h head) date() time.Time              { return header.ParseDate(h.value(header.Date)) }

// listFields returns the first of each field that names the list.
func (h head) listFields() (fields []header.Field) {
	const longest = 1000 // RFC 5322's line; a longer field, once for each post, could fill the disk
	for _, kind := range []header.Kind{header.ListID, header.ListPost, header.MailingList} {
		if i := slices.IndexFunc(h.fields, func(f header.Field) bool { return f.Kind() == kind && len(f.Raw) <= longest }); i >= 0 {
			fields = append(fields, h.fields[i])
		}
	}
	return fields
}

// standAlone gives a post what only its digest says: its list, and a date if it has none.
func standAlone(raw []byte, list []header.Field, date time.Time) (post Post) {
	own := readHead(raw)
	for _, f := range list {
		if kind := f.Kind(); !own.has(kind) || kind == header.ListID && own.value(kind) != header.Unfold(f.Value()) {
			post.Raw = append(post.Raw, f.Raw...)
		}
	}
	for _, f := range own.fields {
		post.Raw = append(append(post.Raw, bytes.TrimRight(f.Raw, "\n")...), '\n')
	}
	post.Raw = append(append(post.Raw, '\n'), own.body...)
	if own.date().IsZero() {
		post.Arrival = date
	}
	return post
}
