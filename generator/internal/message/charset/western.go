package charset

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// This file reads two kinds of text that Pipermail's archives have, and that x/text
// and the detectors get wrong: a mixture of UTF-8 and another charset, and Mac Roman.

// mixedWithUTF8 returns a codec that keeps the UTF-8 within the text, which a reply
// or a digest has when it is pasted together from several mails.
func mixedWithUTF8(name string, table *charmap.Charmap) *codec {
	return &codec{name: name, table: table, decode: func(b []byte) []byte {
		out := make([]byte, 0, len(b)+len(b)/8)
		mostlyUTF8 := isDamagedUTF8(b)
		for i := 0; i < len(b); {
			r, size := utf8.DecodeRune(b[i:])
			switch {
			case r < utf8.RuneSelf:
				out = append(out, b[i])
			case size > 1 && (mostlyUTF8 || !isAccidentalUTF8(b, i, r)):
				out = append(out, b[i:i+size]...)
			case b[i] == 0xC2 && i+1 < len(b) && (b[i+1] == ' ' || b[i+1] == '\n'):
				// A relay changed the second byte of a no-break space. No word ends in "Â".
			default:
				out, size = utf8.AppendRune(out, table.DecodeByte(b[i])), 1
			}
			i += size
		}
		return out
	}}
}

// isAccidentalUTF8 reports whether r, at b[i], is rather the last letter of a word
// and the punctuation after it. The bytes of "é\u00a0»" are also a Chinese character.
func isAccidentalUTF8(b []byte, i int, r rune) bool {
	if r <= unicode.MaxLatin1 || 0x2000 <= r && r <= 0x20FF || r == utf8.RuneError {
		return false
	}
	letter := rune(b[i]) // as Latin-1
	if i > 0 && isLower(b[i-1]|0x20) {
		return unicode.IsLower(letter) || !isLower(b[i-1])
	}
	return b[i+1] == 0xA0 && strings.ContainsRune("àáèéÈÉ", letter) // words of one letter
}

// western returns Mac Roman if the accents within words are where Mac OS had them,
// and where windows-1252 has daggers, dashes or nothing. Otherwise it is the latter.
func western(b []byte) *codec {
	lower := func(i int) bool { return i < len(b) && isLower(b[i]) }
	votes := 0
	for i := 1; i < len(b); i++ {
		switch c := b[i]; {
		case !lower(i - 1):
		case c == 0x87, c == 0x88, c == 0x8D, c == 0x8E, c == 0x8F, c == 0x9F, c == 0x97 && lower(i+1) && b[i+1] == 'n' && !lower(i+2):
			votes++
		case c >= 0xDF:
			votes--
		}
	}
	if votes > 0 {
		return lookup("macintosh")
	}
	return windows1252
}

func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
