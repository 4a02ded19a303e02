package pipermail

import (
	"bytes"
	"net/mail"
	"slices"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/threadpress/threadpress/generator/internal/message/header"
)

// A fingerprint is what a message and its page have in common. The hashes are of ASCII
// letters and digits alone, which survive changes of charset and of wrapping.
type fingerprint struct {
	opening, body, subject, author uint64
	clock                          string
}

// openingSize is how many letters and digits of a body make its opening.
const openingSize = 120

func newFingerprint(subject, address []byte, clock string, body []byte) fingerprint {
	body = lettersAndDigits(body)
	user, _, _ := strings.Cut(strings.TrimSpace(string(address)), " ")
	user, _, _ = strings.Cut(user, "@")
	return fingerprint{
		opening: xxh3.Hash(body[:min(len(body), openingSize)]),
		body:    xxh3.Hash(body),
		subject: xxh3.Hash(lettersAndDigits(subject)),
		author:  xxh3.Hash(lettersAndDigits([]byte(strings.ToLower(user)))),
		clock:   clock,
	}
}

func lettersAndDigits(text []byte) []byte {
	return slices.DeleteFunc(slices.Clone(text), func(c byte) bool { return !isAlphanumeric(rune(c)) })
}

type candidate struct {
	fingerprint
	arrivalClock string // a page shows this time or the Date, by the list's settings
	volume       string
	month        string
	key          [16]byte
	taken        bool
}

// A lookupKey is a way to look messages up.
type lookupKey struct {
	hash  uint64 // an opening, or an author
	scope string // its volume, or a clock
}

// An Index finds the message that a page shows. The zero value is empty.
type Index struct {
	candidates map[lookupKey][]*candidate
}

// Add records a message as it is stored in the text file of a volume.
func (x *Index) Add(volume string, key [16]byte, stored []byte, arrival time.Time) {
	msg, err := mail.ReadMessage(bytes.NewReader(stored))
	if err != nil {
		msg = &mail.Message{}
	}
	_, body, ok := bytes.Cut(stored, []byte("\n\n"))
	if !ok {
		_, body, _ = bytes.Cut(stored, []byte("\n\r\n"))
	}
	from := msg.Header.Get("From")
	if address, err := mail.ParseAddress(from); err == nil {
		from = address.Address
	}
	c := &candidate{
		fingerprint: newFingerprint([]byte(msg.Header.Get("Subject")), []byte(from), clockOf([]byte(msg.Header.Get("Date"))), body),
		volume:      volume,
		key:         key,
	}
	if !arrival.IsZero() {
		c.arrivalClock, c.month = arrival.Format("04:05"), arrival.Format(monthLayout)
	}
	if date, err := msg.Header.Date(); err == nil && (arrival.IsZero() || date.Sub(arrival).Abs() < 24*time.Hour) {
		c.month = date.UTC().Format(monthLayout)
	}
	x.add(c)
}

// AddPage records the message that was made from a page.
func (x *Index) AddPage(volume string, key [16]byte, page Page, msg []byte) {
	c := &candidate{fingerprint: page.fingerprint, volume: volume, key: key}
	start, end := findField(msg, "Date:")
	if date := header.ParseDate(string(msg[start:end])); !date.IsZero() {
		c.month = date.UTC().Format(monthLayout)
	}
	x.add(c)
}

func (x *Index) add(c *candidate) {
	if x.candidates == nil {
		x.candidates = map[lookupKey][]*candidate{}
	}
	for _, k := range slices.Compact([]lookupKey{{c.opening, c.volume}, {c.author, c.clock}, {c.author, c.arrivalClock}}) {
		x.candidates[k] = append(x.candidates[k], c)
	}
}

// maxCandidates bounds the messages that one lookup offers for one page.
const maxCandidates = 4096

// Match returns the key and month of the message that a page of a volume shows.
// That is the one in the volume whose body starts alike. Where Mailman wrote the
// two bodies differently, it is one with the same author and time.
func (x *Index) Match(volume string, page Page) (key [16]byte, month string, ok bool) {
	shown := page.fingerprint
	var best *candidate
	top := 0
	for _, k := range []lookupKey{{shown.opening, volume}, {shown.author, shown.clock}} {
		all := x.candidates[k]
		for _, c := range all[:min(len(all), maxCandidates)] {
			if score := c.score(shown, volume); score > top {
				best, top = c, score
			}
		}
	}
	if best == nil {
		return key, "", false
	}
	best.taken = true
	return best.key, best.month, true
}

// score rates how well c fits a page, or is 0 if too little agrees. Several pages
// can show one message, so being taken only breaks a tie.
func (c *candidate) score(shown fingerprint, volume string) int {
	opening, subject, author := c.opening == shown.opening, c.subject == shown.subject, c.author == shown.author
	clock := shown.clock != "" && (shown.clock == c.clock || shown.clock == c.arrivalClock)
	inVolume := c.volume == volume
	byBody := opening && (clock || subject && author || author && c.body == shown.body)
	if !byBody && (!author || !clock || !subject && !inVolume) {
		return 0
	}
	score := 0
	for _, agrees := range []bool{opening, clock, author, subject, c.body == shown.body, inVolume, !c.taken} {
		score *= 2
		if agrees {
			score++
		}
	}
	return score
}
