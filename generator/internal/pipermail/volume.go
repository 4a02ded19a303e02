package pipermail

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/threadpress/threadpress/generator/internal/message/header"
)

// madeIDSuffix ends the ID of a page that does not give its message's.
const madeIDSuffix = ".page@threadpress.invalid"

// IsMadeID reports whether id was made for a page, and so names no mail elsewhere.
func IsMadeID(id string) bool { return strings.HasSuffix(id, madeIDSuffix) }

// A Volume makes mail again from the pages of one period. All its pages are given
// to Add in order, and then each to Mail.
type Volume struct {
	name    string
	threads map[string]threadEntry
	pages   map[string]pageFacts
	// linksToParents says that reply links name the parent, as in old versions.
	linksToParents bool
}

// pageFacts are what other pages need to know of one.
type pageFacts struct {
	madeID, linkedID string
	mayBeOwn         bool // linkedID is written as a message's own is
	isReplySubject   bool // so is the subject in that link
	subject          string
	runStart         string // the first of the pages in a row that have its subject
}

// NewVolume returns the volume of that name. threadIndex is its thread.html, or nil.
func NewVolume(name string, threadIndex []byte) *Volume {
	return &Volume{name: name, threads: readThreads(threadIndex), pages: map[string]pageFacts{}}
}

// Add records a page, and reports whether it is that of a message.
func (v *Volume) Add(name string, page []byte) bool {
	a, ok := readArticle(page)
	if !ok {
		return false
	}
	// Permalinks are built on this hash, so what goes into it must never change. It
	// leaves out the notes, which differ each time that an archive is rebuilt.
	opening, _, _ := strings.Cut(string(pageText(a.markup)), "/attachments/")
	sum := sha256.Sum256(lettersAndDigits([]byte(a.address + a.date + a.subject + opening)))
	linked := oneLine(a.reply.Get("In-Reply-To"))
	facts := pageFacts{
		madeID: fmt.Sprintf("%x%s", sum[:16], madeIDSuffix), linkedID: strings.Trim(linked, "<>"), subject: a.subject, runStart: name,
		mayBeOwn: strings.HasPrefix(linked, "<"), isReplySubject: strings.HasPrefix(a.reply.Get("Subject"), "Re:"),
	}
	if before, known := v.pages[a.previous]; known && before.subject == a.subject {
		facts.runStart = before.runStart
	}
	v.pages[name] = facts
	v.linksToParents = v.linksToParents || a.reply.Has("In-Reply-To") && linked == ""
	return true
}

// ids returns the ID of a page's message, and that of its parent if its link gives that instead.
func (v *Volume) ids(name string) (own, parent string) {
	facts := v.pages[name]
	if parent = facts.linkedID; facts.mayBeOwn && (facts.isReplySubject || !v.linksToParents) {
		own, parent = parent, ""
	}
	if own = cmp.Or(own, v.threads[name].id, facts.madeID); own == parent {
		parent = ""
	}
	return own, parent
}

// parentOf returns the ID of the message that the pages put a page's under, or "".
func (v *Volume) parentOf(name string) string {
	_, linked := v.ids(name)
	entry, indexed := v.threads[name]
	above := entry.parent
	if !indexed {
		above = v.pages[name].runStart
	}
	if _, held := v.pages[above]; !held || above == name {
		return linked
	}
	id, _ := v.ids(above)
	if !IsMadeID(id) {
		return cmp.Or(linked, id)
	}
	return id
}

// Mail returns the message of a page that was added, as the volume's text would have it.
func (v *Volume) Mail(name string, page []byte) []byte {
	a, _ := readArticle(page)
	// The heading has its addresses obscured, and the link does not.
	if linked := oneLine(a.reply.Get("Subject")); strings.Contains(linked, "@") {
		a.subject = strings.TrimPrefix(linked, "Re: ")
	}
	msg := fmt.Appendf(nil, pageField+"%s\nFrom: %s (%s)\nDate: %s\nSubject: %s\n", name, a.address, a.name, v.dateOf(a.date, v.threads[name].time), a.subject)
	if parent := v.parentOf(name); parent != "" {
		msg = fmt.Appendf(msg, "In-Reply-To: <%s>\n", parent)
	}
	id, _ := v.ids(name)
	return fmt.Appendf(msg, "Message-ID: <%s>\n\n%s\n", id, a.text())
}

var (
	clockInDate = regexp.MustCompile(`\d\d?:\d\d:\d\d(?: [A-Z]{2,5}\b| [+-]\d+\b)?`)
	dayInDate   = regexp.MustCompile(`(?:^|\D)(\d\d?)(?:\D|$)`)
)

// dateOf returns a Date field for a page's date, which is in the server's zone and
// the list's language. seconds is the same moment if the index gives it, or else 0.
func (v *Volume) dateOf(shown string, seconds int64) string {
	date := header.ParseDate(shown)
	if start, isMonthly := VolumeStart(v.name); date.IsZero() && !start.IsZero() {
		// The month's name is in an unknown language.
		clock := clockInDate.FindString(shown)
		date = start
		if days := dayInDate.FindAllStringSubmatch(strings.Replace(shown, clock, "", 1), -1); isMonthly && days != nil {
			day, _ := strconv.Atoi(days[len(days)-1][1]) // it is digits
			date = cmp.Or(header.ParseDate(fmt.Sprint(day, start.Format(" Jan 2006 "), clock)), start)
		}
	}
	if seconds != 0 {
		// A zone's name can have several meanings.
		_, named := date.Zone()
		offset := date.Unix() + int64(named) - seconds
		if offset%900 != 0 || offset < -12*3600 || offset > 14*3600 {
			offset = 0
		}
		date = time.Unix(seconds, 0).In(time.FixedZone("", int(offset)))
	}
	if date.IsZero() {
		return shown
	}
	return date.Format(time.RFC1123Z)
}
