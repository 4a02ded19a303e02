package mailtext

import (
	"unicode/utf8"

	"github.com/threadpress/threadpress/generator/internal/bidi"
)

// AppendEscaped appends untrusted text as an element's content. Unlike
// html.EscapeString, it makes visible the control characters that HTML forbids,
// and leaves quotation marks alone, which would take five bytes each.
func AppendEscaped(dst []byte, text string) []byte { return appendReplaced(dst, text, &inContent) }

// appendAttribute appends untrusted text as part of an attribute in double quotes.
func appendAttribute(dst []byte, text string) []byte { return appendReplaced(dst, text, &inAttribute) }

// AppendLabel is [AppendEscaped] for a name or a subject. See [bidi.Label].
func AppendLabel(dst []byte, text string) []byte { return AppendEscaped(dst, bidi.Label(text)) }

// Printable makes control characters visible as [AppendLabel] does, and
// escapes nothing. It does not allocate for text that has none.
func Printable(text string) string {
	text = bidi.Label(text)
	for i := range len(text) {
		if controls.replaces(text, i) {
			return string(appendReplaced(nil, text, &controls))
		}
	}
	return text
}

// A byteSet holds the first bytes of the characters that are to be replaced.
type byteSet [256]bool

// c1Lead starts the UTF-8 of U+0080 to U+00BF. Those below U+00A0 are controls.
const c1Lead = 0xc2

func (set *byteSet) replaces(text string, i int) bool {
	return set[text[i]] && (text[i] != c1Lead || i+1 < len(text) && text[i+1] < 0xa0)
}

var controls, inContent, inAttribute = func() (controls, content, attribute byteSet) {
	for c := range byte(' ') {
		controls[c] = c != '\t' && c != '\n' && c != '\f'
	}
	controls[0x7f], controls[c1Lead] = true, true
	content = controls
	content['<'], content['>'], content['&'] = true, true, true
	attribute = content
	attribute['"'] = true
	return controls, content, attribute
}()

func appendReplaced(dst []byte, text string, set *byteSet) []byte {
	done := 0
	for i := 0; i < len(text); i++ {
		if !set.replaces(text, i) {
			continue
		}
		dst = append(dst, text[done:i]...)
		switch c := text[i]; c {
		case '<':
			dst = append(dst, "&lt;"...)
		case '>':
			dst = append(dst, "&gt;"...)
		case '&':
			dst = append(dst, "&amp;"...)
		case '"':
			dst = append(dst, "&quot;"...)
		case 0x7f:
			dst = append(dst, "␡"...)
		case c1Lead:
			dst = append(dst, "\ufffd"...)
			i++
		default:
			dst = utf8.AppendRune(dst, '␀'+rune(c))
		}
		done = i + 1
	}
	return append(dst, text[done:]...)
}
