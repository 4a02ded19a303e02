package textfile

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

func encode(t *testing.T, e encoding.Encoding, text string) []byte {
	t.Helper()
	data, err := e.NewEncoder().Bytes([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestEveryEditorGivesTheSameText(t *testing.T) {
	for _, want := range []string{"", "a", strings.Repeat("Töpferei 🏺\n\nkiln\n", 2000)} {
		for _, e := range []encoding.Encoding{
			unicode.UTF8, unicode.UTF8BOM,
			unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		} {
			for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
				got, err := Decode("a.md", encode(t, e, strings.ReplaceAll(want, "\n", lineEnd)))
				if err != nil || string(got) != want {
					t.Errorf("%v with %q: got %.30q, %v; want %.30q", e, lineEnd, got, err, want)
				}
			}
		}
	}
}

func TestOtherEncodingsAreRefusedByLine(t *testing.T) {
	for name, test := range map[string]struct {
		data []byte
		line int
	}{
		"Windows-1252":          {encode(t, charmap.Windows1252, "a\r\nb\r\nTöpferei\r\n"), 3},
		"far into the file":     {[]byte(strings.Repeat("kiln\n", 9000) + "\xf6\n"), 9001},
		"after a mark":          {[]byte("\ufeffa\n\xf6\n"), 2},
		"cut short":             {[]byte("a\n\xc3"), 2},
		"UTF-16 without a mark": {encode(t, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "a\nb\n"), 1},
		"UTF-32":                {encode(t, utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), "a\nb\n"), 1},
	} {
		want := fmt.Sprintf("a.md:%d: this line is not UTF-8; save the file as UTF-8", test.line)
		if _, err := Decode("a.md", test.data); fmt.Sprint(err) != want {
			t.Errorf("%s: got %v, want %s", name, err, want)
		}
	}
}
