// Package charset turns the text of mail, rightly labelled or not, into UTF-8.
//
// x/text has the names and the tables, and chardet judges text that has no usable
// label. The result is always valid UTF-8, and depends on the arguments alone.
package charset

import (
	"bytes"
	"unicode/utf8"
)

// A Result tells how text was read.
type Result struct {
	Charset string // the charset used; "" for ASCII and UTF-8
	Guessed bool   // neither the label nor the fallback named it
	Lossy   bool   // some bytes meant nothing in it, and became U+FFFD
}

// Known reports whether label names a charset that can be decoded.
func Known(label string) bool { return lookup(label) != nil }

// HasOrderMark reports whether b starts with a UTF-16 byte order mark.
func HasOrderMark(b []byte) bool {
	return bytes.HasPrefix(b, []byte("\xff\xfe")) || bytes.HasPrefix(b, []byte("\xfe\xff"))
}

// Decode returns b as UTF-8. label is the charset that b declares and fallback
// the one to assume when that is of no use; either may be empty.
func Decode(b []byte, label, fallback string) (string, Result) {
	if HasOrderMark(b) {
		return utf16ByMark.read(b)
	}
	b = bytes.TrimPrefix(b, []byte("\xef\xbb\xbf"))
	declared := lookup(label)
	if utf8.Valid(b) {
		return decodeValid(b, declared)
	}
	if declared == nil || declared == utf8Codec {
		return decodeUnlabelled(b, lookup(fallback))
	}
	text, result := declared.read(b)
	// Mailers stamp ISO-8859-1 on anything, and nearly every byte is valid in it.
	if result.Lossy || declared == windows1252 {
		if c := detect(b); c != nil && c.name != declared.name {
			return guess(c, b)
		}
	}
	return text, result
}

// decodeUnlabelled reads bytes that are not UTF-8 and have no label that helps.
func decodeUnlabelled(b []byte, fallback *codec) (string, Result) {
	switch {
	case fallback == nil, !fallback.eightBit():
	case !isDamagedUTF8(b):
		return fallback.read(b)
	case fallback.table != nil:
		return mixedWithUTF8(fallback.name, fallback.table).read(b)
	}
	if c := detect(b); c != nil {
		return guess(c, b)
	}
	return guess(western(b), b)
}

// guess reads b in a charset that nothing named.
func guess(c *codec, b []byte) (string, Result) {
	text, result := c.read(b)
	result.Guessed = true
	return text, result
}

// decodeValid reads bytes that are valid UTF-8. They seldom are by chance, so they
// are read as such, unless they fit a declared charset of several bytes a character.
func decodeValid(b []byte, declared *codec) (string, Result) {
	if bytes.IndexByte(b, 0x1B) >= 0 && (bytes.Contains(b, []byte("\x1b$B")) || bytes.Contains(b, []byte("\x1b$@"))) {
		declared = lookup("iso-2022-jp") // by its own escape sequence
	}
	if declared == nil || declared == utf8Codec || declared.table != nil || declared.isUTF16() && bytes.IndexByte(b, 0) < 0 {
		return string(b), Result{}
	}
	// A few CJK characters can pass for two-byte UTF-8, but hardly for longer.
	text, result := declared.read(b)
	if bytes.ContainsFunc(b, func(r rune) bool { return r > 0x7FF || r >= utf8.RuneSelf && result.Lossy }) {
		return string(b), Result{}
	}
	return text, result
}
