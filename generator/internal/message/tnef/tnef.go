// Package tnef reads the text and the files in a winmail.dat (MS-OXTNEF).
//
// It trusts no length or count: each is held against the bytes that are left, and the
// files that it returns are slices of its input. Checksums are not checked, since
// mail gateways get them wrong.
package tnef

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/message/charset"
)

// A Message is what a stream holds. Any of its three bodies may be empty.
type Message struct {
	Text        string
	HTML        []byte
	HTMLCharset string
	RTF         []byte
	Files       []File
	Damaged     bool // some of the stream could not be read
}

// A File is an attachment. An attached message is a stream of its own.
type File struct {
	Name, MediaType, ContentID string
	Data                       []byte
}

const signature = "\x78\x9f\x3e\x22"

// Is reports whether data starts as a stream does.
func Is(data []byte) bool { return bytes.HasPrefix(data, []byte(signature)) }

// The attributes that are read, without the types in their upper halves (section 2.1.3.2).
const (
	attBody           = 0x800C
	attAttachData     = 0x800F
	attAttachTitle    = 0x8010
	attAttachRendData = 0x9002 // the first of each attachment
	attMsgProps       = 0x9003
	attAttachment     = 0x9005
	attOemCodepage    = 0x9007
)

// Read decodes a stream, or as much of it as is sound, up to so many files.
func Read(data []byte, maxFiles int) Message {
	const attachmentLevel, emptyAttribute = 2, 11
	var m Message
	r := reader{rest: data}
	r.take(len(signature) + 2)
	for len(r.rest) >= emptyAttribute && !r.failed {
		level, id := r.take(1)[0], r.uint32()&0xFFFF
		value := r.take(r.uint32())
		if r.failed {
			break
		}
		r.take(min(2, len(r.rest))) // the checksum
		if id == attAttachRendData || level == attachmentLevel && len(m.Files) == 0 {
			if r.failed = len(m.Files) == maxFiles; r.failed {
				break
			}
			m.Files = append(m.Files, File{})
		}
		if level == attachmentLevel {
			m.readFile(&m.Files[len(m.Files)-1], id, reader{rest: value, charset: r.charset})
			continue
		}
		switch attribute := (reader{rest: value, charset: r.charset}); id {
		case attOemCodepage:
			r.charset = charset.CodePage(attribute.uint32())
		case attBody:
			m.Text = r.text(typeString8, value)
		case attMsgProps:
			m.readBodies(attribute)
		}
	}
	m.Damaged = m.Damaged || r.failed
	return m
}

func (m *Message) readBodies(r reader) {
	for p := range r.properties {
		switch p.id {
		case pidBody:
			m.Text = r.text(p.kind, p.value)
		case pidHTML:
			if m.HTML = p.value; p.kind == typeString {
				m.HTML, m.HTMLCharset = []byte(r.text(p.kind, p.value)), "utf-8"
			}
		case pidInternetCodepage:
			m.HTMLCharset = cmp.Or(m.HTMLCharset, charset.CodePage((&reader{rest: p.value}).uint32()))
		case pidRTFCompressed:
			var ok bool
			m.RTF, ok = decompress(p.value)
			m.Damaged = m.Damaged || !ok
		}
	}
	m.Damaged = m.Damaged || r.failed
}

func (m *Message) readFile(f *File, id int, r reader) {
	const interfaceID = 16 // bytes before an object
	switch id {
	case attAttachData:
		f.Data = r.rest
	case attAttachTitle: // cut to eight letters and three
		f.Name = cmp.Or(f.Name, r.text(typeString8, r.rest))
	case attAttachment:
		for p := range r.properties {
			switch p.id {
			case pidAttachLongFilename:
				f.Name = cmp.Or(r.text(p.kind, p.value), f.Name)
			case pidDisplayName:
				f.Name = cmp.Or(f.Name, r.text(p.kind, p.value))
			case pidAttachMimeTag:
				f.MediaType = r.text(p.kind, p.value)
			case pidAttachContentID:
				f.ContentID = r.text(p.kind, p.value)
			case pidAttachData:
				if f.Data = p.value; p.kind == typeObject {
					f.Data = p.value[min(interfaceID, len(p.value)):]
				}
			}
		}
		m.Damaged = m.Damaged || r.failed
	}
}

// A reader takes values from the front of some bytes. After one that is not all
// there it has failed, and gives only empty values.
type reader struct {
	rest    []byte
	charset string // of strings that are not Unicode
	failed  bool
}

func (r *reader) take(n int) []byte {
	if r.failed = r.failed || n < 0 || n > len(r.rest); r.failed {
		return nil
	}
	taken := r.rest[:n:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *reader) uint32() int {
	if b := r.take(4); !r.failed {
		return int(binary.LittleEndian.Uint32(b))
	}
	return 0
}

// text decodes a string, which ends in NUL.
func (r *reader) text(kind int, value []byte) string {
	label := r.charset
	if kind == typeString {
		label = "utf-16le"
	}
	text, _, _ := strings.Cut(charset.DecodeAs(value, label), "\x00")
	return text
}
