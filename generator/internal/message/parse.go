package message

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/threadpress/threadpress/generator/internal/message/charset"
	"github.com/threadpress/threadpress/generator/internal/message/header"
)

// Limits on one message, far above those of real mail. docs/messages.md lists them.
const (
	maxValue      = 256 << 10 // bytes of one header field
	maxSubject    = 4096      // bytes
	maxName       = 1024      // bytes of a person's name, an address or a file name
	maxAddresses  = 5000      // in each of To, Cc and Reply-To
	maxReferences = 500
	maxDepth      = 40 // of multiparts and forwarded messages
	maxParts      = 2000
	maxCompared   = 8       // plain parts that are compared with their HTML
	maxUnzipped   = 8 << 20 // bytes of all compressed patches
	maxRatio      = 100     // of a patch to its compressed size
)

// The kinds of [Problem].
const (
	headerTooLarge    = "header past a limit"
	idTooLong         = "Message-ID too long"
	tooManyReferences = "too many References"
	tooDeep           = "MIME parts nested too deeply"
	tooManyParts      = "too many MIME parts"
	noBoundary        = "multipart without its boundary"
	damagedBase64     = "damaged base64"
	undecodablePart   = "part that cannot be decoded"
	damagedFile       = "damaged attachment"
	tooLargeToUnpack  = "compressed patch too large to show"
	undeclaredBase64  = "undeclared base64"
	unknownEncoding   = "unknown transfer encoding"
	guessedCharset    = "charset guessed"
	invalidText       = "bytes invalid in their charset"
	unusableDate      = "unusable date"
)

// Parse decodes the message in raw, which it does not change. It never fails: what
// cannot be read as it was meant is kept as text or as an attachment.
func Parse(raw []byte, o Options) *Message {
	p := parser{fallback: o.Charset, asWritten: o.AsWritten}
	e, formerID := p.splitMessage(header.Normalize(raw))

	var c content
	p.readEntity(&c, &e, position{top: true})
	post := p.unwrap(&c, &e)
	m := &Message{Text: p.joinText(c.textParts), Attachments: c.attachments}

	// The header comes second, since its raw 8-bit text is in the body's charset.
	p.readEnvelope(m, &e)
	m.ReplyTo, m.FollowupTo = p.addresses(e.fields[header.ReplyTo]), p.addresses(e.fields[header.FollowupTo])
	m.ListAddress = listAddress(&e)
	author := p.author(m, &e)
	m.From, m.Relayed = author, author != m.From
	if m.ID = header.ID(e.fields[header.MessageID]); m.ID == "" {
		m.ID = hashID(&e)
		if value := e.fields[header.MessageID]; len(value) > header.MaxID {
			p.addProblem(idTooLong, "it has %d bytes, so the message has an ID made from its content", len(value))
		}
	}
	if formerID != "" {
		m.FormerIDs = append(m.FormerIDs, formerID)
	}
	if former := header.ID(e.fields[header.OriginalMessageID]); former != "" && former != m.ID {
		m.FormerIDs = append(m.FormerIDs, former)
	}
	m.References, m.ThreadIndex = p.references(m, &e), threadIndex(&e)
	p.readDates(m, &e, o.Arrival)
	m.NoArchive = e.noArchive || startsWithNoArchive(m.Text)
	if post != nil {
		p.adopt(m, post)
	}
	p.unpack(m)
	m.Problems = p.problems
	return m
}

// KnownCharset reports whether name is fit for [Options.Charset].
func KnownCharset(name string) bool { return charset.Known(name) }

// A parser holds what the parts of one message share.
type parser struct {
	fallback        string // Options.Charset
	asWritten       bool   // Options.AsWritten
	charset         string // of the first text that needed or declared one
	parts, compared int
	unzipped        int // bytes
	found           []Attachment
	images          map[string]string // descriptions, by Content-ID
	problems        []Problem
}

// addProblem records a problem, once for each kind.
func (p *parser) addProblem(kind, format string, args ...any) {
	for _, problem := range p.problems {
		if problem.Kind == kind {
			return
		}
	}
	p.problems = append(p.problems, Problem{kind, fmt.Sprintf(format, args...)})
}

// An entity is a message or one of its parts, split but not decoded.
type entity struct {
	fields    [header.Kinds][]byte // the first value of each kind; all of To and Cc
	encoding  string               // the transfer encoding, in lower case
	arrival   time.Time
	noArchive bool
	body      []byte
	raw       []byte // all of it; only for a forwarded message
}

// splitMessage is splitEntity for the whole message. If a stray blank line cut its
// header short, formerID is the one that is made of the message as it stands.
func (p *parser) splitMessage(raw []byte) (e entity, formerID string) {
	e = p.splitEntity(raw)
	if e.body = e.withoutPassword(); len(e.fields[header.MessageID]) > 0 {
		return e, ""
	}
	if joined, ok := header.Rejoin(raw); ok {
		formerID = hashID(&e)
		e = p.splitEntity(joined)
		e.body = e.withoutPassword()
	}
	return e, formerID
}

// splitEntity separates the body of raw from the fields that decoding needs.
func (p *parser) splitEntity(raw []byte) (e entity) {
	s := header.Scan(raw)
	var joined [header.Kinds]bool
	for f, ok := s.Next(); ok; f, ok = s.Next() {
		kind, value := f.Kind(), f.Value()
		if kind == header.Other {
			continue
		}
		if value = bytes.TrimSpace(value); len(value) > maxValue && kind != header.References {
			p.addProblem(headerTooLarge, "only the first %d KiB of %.40s were read", maxValue>>10, f.Name())
			value = value[:maxValue]
		}
		switch have := e.fields[kind]; {
		case kind == header.Received:
			if e.arrival.IsZero() {
				e.arrival = usableTime(header.ParseDate(string(value[bytes.LastIndexByte(value, ';')+1:])))
			}
		case kind == header.NoArchive:
			e.noArchive = e.noArchive || meansYes(header.Unfold(value))
		case kind == header.Archive:
			e.noArchive = e.noArchive || header.Token(header.Unfold(value)) == "no"
		case len(have) == 0:
			e.fields[kind] = value
		case kind == header.To || kind == header.Cc:
			if !joined[kind] {
				have, joined[kind] = bytes.Clone(have), true
			}
			e.fields[kind] = append(append(have, ';'), value...)
		}
	}
	if s.Overflowed() {
		p.addProblem(headerTooLarge, "only the first %d fields were read", header.MaxFields)
	}
	e.encoding, e.body = header.Token(e.value(header.ContentTransferEncoding)), s.Body()
	return e
}

// value returns a field's value on one line, or "".
func (e *entity) value(kind header.Kind) string { return header.Unfold(e.fields[kind]) }

func (p *parser) decoder() header.Decoder {
	return header.Decoder{Declared: p.charset, Fallback: p.fallback}
}

// readEnvelope reads the fields that are shown of a forwarded message too.
func (p *parser) readEnvelope(m *Message, e *entity) {
	m.Subject = p.clip(p.decoder().Text(e.value(header.Subject)), maxSubject)
	m.From = p.mailbox(e.fields[header.From])
	m.To = p.addresses(e.fields[header.To])
	m.Cc = p.addresses(e.fields[header.Cc])
}

func (p *parser) addresses(value []byte) []Address {
	if len(value) == 0 {
		return nil
	}
	list := make([]Address, 0, min(bytes.Count(value, []byte("@")), maxAddresses))
	for name, address := range p.decoder().Addresses(header.Unfold(value)) {
		if len(list) == maxAddresses {
			p.addProblem(headerTooLarge, "only the first %d addresses of a field were read", maxAddresses)
			break
		}
		list = append(list, Address{p.clip(name, maxName), p.clip(address, maxName)})
	}
	return list
}

// mailbox returns the first address in value.
func (p *parser) mailbox(value []byte) Address {
	if list := p.addresses(value); len(list) > 0 {
		return list[0]
	}
	return Address{}
}

// clip cuts a value that indexes and other messages' pages would repeat.
func (p *parser) clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	p.addProblem(headerTooLarge, "a subject or name was cut from %d bytes to %d", len(s), limit)
	for !utf8.RuneStart(s[limit]) {
		limit--
	}
	return s[:limit] + "…"
}

func (p *parser) readDates(m *Message, e *entity, separator time.Time) {
	if m.Arrival = e.arrival.UTC(); m.Arrival.IsZero() {
		m.Arrival = usableTime(separator).UTC()
	}
	value := e.value(header.Date)
	m.Date = usableTime(header.ParseDate(value))
	if m.Date.IsZero() || !m.Arrival.IsZero() && m.Date.Sub(m.Arrival) > 24*time.Hour {
		m.Date = m.Arrival
	}
	if m.Date.IsZero() && value != "" {
		p.addProblem(unusableDate, "Date is %.60q and there is no arrival time", value)
	}
}

// usableTime returns t, or zero if it came from a clock that was never set.
func usableTime(t time.Time) time.Time {
	if t.UTC().Year() < 1971 {
		return time.Time{}
	}
	return t
}

// startsWithNoArchive reports whether text opens with the field, as Usenet custom
// allows for those whose mailers cannot add one.
func startsWithNoArchive(text string) bool {
	const field = "x-no-archive:"
	text = strings.TrimLeft(text, "\n")
	if len(text) < len(field) || !strings.EqualFold(text[:len(field)], field) {
		return false
	}
	value, _, _ := strings.Cut(text[len(field):], "\n")
	return len(strings.Fields(value)) <= 1 && meansYes(value) // more words are prose about the field
}

// meansYes reads the value of X-No-Archive. Like Mailman, it takes the field
// itself for the request, but it lets a plain "no" take that back.
func meansYes(value string) bool {
	return !slices.Contains([]string{"no", "n", "false", "0", "off", "non", "nein"}, strings.Trim(header.Token(value), `."!`))
}
