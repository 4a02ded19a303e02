package charset

import (
	"bytes"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
)

// A codec decodes one charset.
type codec struct {
	name   string
	decode func([]byte) []byte
	table  *charmap.Charmap // if each byte is one character
}

var (
	utf8Codec   = &codec{name: "utf-8"} // never decodes: invalid text counts as unlabelled
	windows1252 = mixedWithUTF8("windows-1252", charmap.Windows1252)
	utf16ByMark = &codec{name: "utf-16", decode: decoder(unicode.UTF16(unicode.BigEndian, unicode.ExpectBOM))}
)

func (c *codec) read(b []byte) (string, Result) {
	text := strings.ToValidUTF8(string(c.decode(b)), "\uFFFD")
	lossy := strings.Count(text, "\uFFFD") > bytes.Count(b, []byte("\uFFFD")) // a reply may quote one
	return text, Result{Charset: c.name, Lossy: lossy}
}

func (c *codec) isUTF16() bool { return strings.HasPrefix(c.name, "utf-16") }

// eightBit reports whether the charset may be that of unlabelled text which is not
// UTF-8. Such text has bytes above 127, and no byte order mark.
func (c *codec) eightBit() bool {
	return !strings.HasPrefix(c.name, "utf-") && !strings.HasPrefix(c.name, "iso-2022-")
}

// lookup returns the codec for a label, or nil.
//
// It asks the two indexes that go-message asks, but the browsers' first, since
// that names the supersets that mailers mean. go-message reads the quotes and the
// euro sign of windows-1252 as control characters if the label is ISO-8859-1.
func lookup(label string) *codec {
	if strings.EqualFold(label, "utf-8") { // as most are
		return utf8Codec
	}
	// After the name may come a comment, a year, or an RFC 2231 language.
	label = strings.TrimLeft(label, "\"' \t")
	if i := strings.IndexAny(label, " \t\"';,(*:"); i >= 0 {
		label = label[:i]
	}
	label = strings.ToLower(label)
	if c := lookupExact(label); c != nil {
		return c
	}
	return lookupExact(standardName(label))
}

func lookupExact(label string) *codec {
	switch label {
	case "":
		return nil
	case "us-ascii", "ascii", "ansi_x3.4-1968": // mailers say ASCII when they do not know
		return utf8Codec
	case "utf-7", "unicode-1-1-utf-7":
		return &codec{name: "utf-7", decode: decodeUTF7}
	case "iso-2022-kr":
		return &codec{name: label, decode: decodeISO2022KR}
	}
	e, _ := htmlindex.Get(label)
	name, _ := htmlindex.Name(e)
	if e == nil || e == encoding.Replacement {
		e, _ = ianaindex.IANA.Encoding(label)
		name = label
	}
	switch {
	case e == nil, e == charmap.XUserDefined:
		return nil
	case name == utf8Codec.name:
		return utf8Codec
	case name == windows1252.name:
		return windows1252
	case name == "gbk": // which in x/text lacks the four-byte characters
		return lookup("gb18030")
	}
	table, _ := e.(*charmap.Charmap)
	return &codec{name, decoder(e), table}
}

func decoder(e encoding.Encoding) func([]byte) []byte {
	return func(b []byte) []byte {
		out, err := e.NewDecoder().Bytes(b)
		if err != nil {
			return b
		}
		return out
	}
}
