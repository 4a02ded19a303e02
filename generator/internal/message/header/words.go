package header

import (
	"encoding/base64"
	"encoding/hex"
	"strings"
	"unicode"

	"github.com/threadpress/threadpress/generator/internal/message/charset"
)

// A Decoder reads the values that hold text.
type Decoder struct {
	Declared string // the body's charset, which raw 8-bit text is likely to share
	Fallback string // as for [charset.Decode]
}

// Text decodes an unfolded value, with its RFC 2047 encoded words, into one line.
//
// Neighbouring words in one charset are decoded together, since mailers cut them
// in mid-character. Words are found inside quotes and other words too.
//
// go-message and enmime each got 2% of a thousand real values wrong. They leave
// "=?unknown-8bit?" and unpadded base64 undecoded, lose the accents of Latin-1 that
// is labelled US-ASCII, and break a GBK character that spans two words.
func (d Decoder) Text(s string) string {
	if isPlain(s) {
		return s
	}
	var out strings.Builder
	var pending []byte
	var label string
	var cut string // the end of the last word, if it stops within a group of base64
	flush := func() {
		cut = ""
		if len(pending) > 0 {
			text, _ := charset.Decode(pending, label, d.Fallback)
			out.WriteString(text)
			pending = pending[:0]
		}
	}
	literal := 0 // where the text after the last word starts
	for i := 0; ; {
		next := strings.Index(s[i:], "=?")
		if next < 0 {
			break
		}
		i += next
		w, ok := parseWord(s[i:])
		if !ok {
			i += 2
			continue
		}
		if between := s[literal:i]; literal == 0 || strings.TrimSpace(between) != "" {
			flush()
			out.WriteString(d.raw(between))
		} else if !strings.EqualFold(w.label, label) || strings.HasSuffix(strings.ToLower(label), "utf-7") {
			flush()
		}
		// Four digits make three bytes, so a group that was cut is decoded again, whole.
		if w.base64 && cut != "" && !w.standsAlone() {
			pending, w.payload = pending[:len(pending)-(len(cut)-1)], cut+w.payload
		}
		label, pending, cut = w.label, w.appendTo(pending), w.cutGroup()
		i += w.size
		literal = i
	}
	flush()
	out.WriteString(d.raw(s[literal:]))
	return strings.Join(strings.FieldsFunc(out.String(), func(r rune) bool {
		return r == ' ' || unicode.IsControl(r)
	}), " ")
}

// raw decodes text that was sent with no encoding.
func (d Decoder) raw(s string) string {
	text, _ := charset.Decode([]byte(s), d.Declared, d.Fallback)
	return text
}

// isPlain reports whether s is printable ASCII without encoded words.
func isPlain(s string) bool {
	for i := range len(s) {
		if c := s[i]; c < ' ' || c > '~' || c == '?' && i > 0 && s[i-1] == '=' {
			return false
		}
	}
	return true
}

// A word is an encoded word: =?label?encoding?payload?=
type word struct {
	label, payload string
	base64         bool
	size           int
}

// parseWord reads the encoded word that starts s. Its payload may hold spaces and
// question marks, and one that ends the value may have been cut short.
func parseWord(s string) (w word, ok bool) {
	const maxLabel = 64
	n := strings.IndexByte(s[2:min(len(s), maxLabel)], '?')
	if n < 0 || len(s) < n+5 || s[n+4] != '?' || strings.Contains(s[2:2+n], " ") {
		return w, false
	}
	encoding := s[n+3] | 0x20
	if encoding != 'b' && encoding != 'q' {
		return w, false
	}
	w = word{label: s[2 : 2+n], base64: encoding == 'b'}
	payload, _, closed := strings.Cut(s[n+5:], "?=")
	w.payload, w.size = payload, n+5+len(payload)
	if closed {
		w.size += 2
	}
	return w, true
}

// standsAlone reports whether a base64 word may be whole, with or without padding.
func (w word) standsAlone() bool {
	return len(w.payload)%4 == 0 || len(w.payload)%4 != 1 && !strings.HasSuffix(w.payload, "=")
}

// cutGroup returns the digits after the last whole group of an unpadded base64 word.
func (w word) cutGroup() string {
	isOther := func(r rune) bool { return r > '~' || r != '+' && r != '/' && !isDigit(byte(r)) && !isLetter(byte(r)) }
	if !w.base64 || strings.ContainsFunc(w.payload, isOther) {
		return ""
	}
	return w.payload[len(w.payload)&^3:]
}

func (w word) appendTo(dst []byte) []byte {
	if !w.base64 {
		payload := strings.ReplaceAll(w.payload, "= ", "=") // folded within an escape
		return appendUnescaped(dst, strings.ReplaceAll(payload, "_", " "), '=')
	}
	for run := range strings.SplitSeq(strings.ReplaceAll(w.payload, " ", ""), "=") {
		dst, _ = base64.RawStdEncoding.AppendDecode(dst, []byte(run)) // keep what came before a fault
	}
	return dst
}

// appendUnescaped appends s with each escape and two hex digits made one byte.
func appendUnescaped(dst []byte, s string, escape byte) []byte {
	for i := 0; i < len(s); i++ {
		c := [1]byte{s[i]}
		if s[i] == escape && i+2 < len(s) {
			if _, err := hex.Decode(c[:], []byte(s[i+1:i+3])); err == nil {
				i += 2
			}
		}
		dst = append(dst, c[0])
	}
	return dst
}
