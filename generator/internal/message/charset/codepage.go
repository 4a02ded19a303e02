package charset

import (
	"cmp"
	"strconv"
	"strings"
)

// codePages are those whose label is not "cp" and their number.
var codePages = map[int]string{
	1200: "utf-16le", 10000: "macintosh", 10007: "x-mac-cyrillic", 20866: "koi8-r", 21866: "koi8-u",
	51932: "euc-jp", 51949: "euc-kr", 54936: "gb18030",
}

// CodePage returns the label of a Windows code page, or "" if that is not known.
func CodePage(number int) string {
	label := cmp.Or(codePages[number], "cp"+strconv.Itoa(number))
	if part := number - 28590; 0 < part && part <= 16 {
		label = "iso-8859-" + strconv.Itoa(part)
	}
	if !Known(label) {
		return ""
	}
	return label
}

// DecodeAs is [Decode] for text whose label is beyond doubt, and that may be too
// short for a guess. An unknown label stands for windows-1252.
func DecodeAs(b []byte, label string) string {
	c := cmp.Or(lookup(label), windows1252)
	if c == utf8Codec {
		return strings.ToValidUTF8(string(b), "\uFFFD")
	}
	text, _ := c.read(b)
	return text
}
