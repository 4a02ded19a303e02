package rtf

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/threadpress/threadpress/generator/internal/message/htmltext"
)

var documents = map[string]struct{ in, want string }{
	"lines":      {`{\fonttbl{\f0 Arial;}}{\*\generator X;}{\info{\author M}}a <b>\par` + "\r\n" + `\tab c\line  d\{\}\\`, "a <b>\n\tc\n d{}\\\n"},
	"code page":  {`\ansicpg1251 \'ef\'e5\'f7\'fc`, "печь\n"},
	"font's own": {`\ansicpg1252{\fonttbl{\f1\fcharset128 M;}}\'e9{\f1\'97\'71}\'e9`, "é窯é\n"},
	"Unicode":    {`\u8364?\uc2\u31407\'97\'71\uc0\u-10179\u-8923 a`, "€窯🔥a\n"},
	"styles":     {`10{\super 3} \strike 40\strike0  30{\v hidden}`, "10^3 ~~40~~ 30\n"},
	"link":       {`{\field{\*\fldinst{HYPERLINK "https://example.org/"}}{\fldrslt{plan}}}.`, "plan <https://example.org/>.\n"},
	"table":      {`\intbl six\cell 1222\cell\row\intbl seven\cell 1240\cell\row a`, "six    1222\nseven  1240\na\n"},
	"picture":    {`a{\pict\bin2 }}ffd8}b`, "ab\n"},
	"from HTML":  {`\fromhtml1{\*\htmltag64 <blockquote>}\htmlrtf {\b\htmlrtf0 a <\htmlrtf\par}\htmlrtf0{\*\htmltag84 &amp;}`, "> a <&\n"},
	"deep":       {strings.Repeat("{", 999) + `a\'`, "a\n"},
}

func TestToHTML(t *testing.T) {
	for name, c := range documents {
		if got := htmltext.Convert(ToHTML([]byte(`{\rtf1 ` + c.in + "}"))); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func FuzzToHTML(f *testing.F) {
	for _, c := range documents {
		f.Add([]byte(c.in))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if html := ToHTML(data); !utf8.ValidString(html) || len(html) > 30*len(data)+30 {
			t.Errorf("invalid or too long: %q", html)
		}
	})
}
