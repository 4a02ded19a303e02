package redact

import (
	"encoding/hex"
	"html"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Words are looked for by their letters and digits alone, in lower case and without
// accents, since quoting changes all that stands between them.

// A reading is one way to take the letters from a text.
type reading uint8

const (
	literally reading = iota
	unescaped         // entities, %40 and =40 stand for characters, and the "Mira>" of quotes is passed over
	untagged          // <tags> are passed over too
)

// readingsOf returns the readings that may give text other letters than those before them.
func readingsOf(text string) []reading {
	all := append(make([]reading, 0, 3), literally)
	differs := strings.ContainsAny(text, `%=&\`)
	for line := range strings.Lines(text) {
		if differs = differs || quoteLabel(line) > 0; differs {
			all = append(all, unescaped)
			break
		}
	}
	if strings.Contains(text, "<") {
		all = append(all, untagged)
	}
	return all
}

// A gap is what stands before a letter.
type gap uint8

const (
	spaced gap = 1 << iota // white space or punctuation
	broken                 // a line end or a tag, which may also fall within a word
	atSign                 // "@", or what addresses have in its place
)

// A place is where one byte of letters came from.
type place struct {
	start, end int32
	before     gap
}

// letters are those of a text, in one reading.
type letters struct {
	text    string
	reading reading
	folded  []byte
	places  []place // nil until [letters.placed]
}

// asciiLetters has each ASCII letter or digit in lower case, and 0 for any other byte.
var asciiLetters = func() (table [256]byte) {
	for _, c := range "abcdefghijklmnopqrstuvwxyz0123456789" {
		table[c], table[unicode.ToUpper(c)] = byte(c), byte(c)
	}
	return table
}()

func readLetters(text string, how reading) letters {
	l := letters{text: text, reading: how, folded: make([]byte, 0, len(text))}
	l.read()
	return l
}

// placed returns l with its places, which take longer to find than its letters.
func (l *letters) placed() *letters {
	if l.places == nil {
		l.places, l.folded = make([]place, 0, len(l.folded)), l.folded[:0]
		l.read()
	}
	return l
}

func (l *letters) read() {
	text, how, withPlaces := l.text, l.reading, l.places != nil
	before, tagEnd := spaced, 0
	var size int
	for i := 0; i < len(text); i += size {
		if c := asciiLetters[text[i]]; c != 0 {
			if l.folded = append(l.folded, c); withPlaces {
				l.places = append(l.places, place{int32(i), int32(i + 1), before})
			}
			before, size = 0, 1
			continue
		}
		r := rune(text[i])
		switch size = 1; {
		case r >= utf8.RuneSelf:
			r, size = utf8.DecodeRuneInString(text[i:])
		case how == literally:
		case r == '%' || r == '=' || r == '&' || r == '\\':
			r, size = unescape(text[i:])
		case r == '\n':
			size += quoteLabel(text[i+1:])
		case how == untagged && r == '<' && tagEnd >= 0 && i+1 < len(text) && text[i+1] > ' ':
			if tagEnd = strings.IndexByte(text[i:], '>'); tagEnd >= 0 {
				r, size = '\n', tagEnd+1
			}
		}
		from := len(l.folded)
		switch {
		case r < utf8.RuneSelf && asciiLetters[r] != 0:
			l.folded = append(l.folded, asciiLetters[r])
		case r == '\n' || r == '\r':
			before |= broken
		case r == '@' || r == '=' || r == '_' || r == '#' || r == '＠' || r == '\u00a0':
			before |= spaced | atSign
		case r < utf8.RuneSelf:
			before |= spaced
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			l.folded = appendFolded(l.folded, r)
		case !unicode.In(r, unicode.M, unicode.Cf):
			before |= spaced
		case before == 0 && withPlaces && unicode.IsMark(r): // it goes with its letter
			l.places[len(l.places)-1].end = int32(i + size)
		}
		for ; from < len(l.folded); from++ {
			if withPlaces {
				l.places = append(l.places, place{int32(i), int32(i + size), before})
			}
			before = 0
		}
	}
}

func appendFolded(dst []byte, r rune) []byte {
	for _, r := range norm.NFKD.String(string(r)) {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			dst = utf8.AppendRune(dst, unicode.ToLower(unicode.ToUpper(r)))
		}
	}
	return dst
}

// quoteLabel returns the length of the "  Mira>" that starts a line, as some
// mailers mark a quote, or 0.
func quoteLabel(line string) int {
	const longest = 40
	head := line[:min(len(line), longest)]
	name := strings.TrimLeft(head, " \t>")
	if rest := strings.TrimLeftFunc(name, unicode.IsLetter); len(rest) < len(name) && strings.HasPrefix(rest, ">") {
		return len(head) - len(rest) + 1
	}
	return 0
}

// unescape reads the character that starts s, which may be an escape.
func unescape(s string) (r rune, size int) {
	switch s[0] {
	case '\\': // in a vCard or a calendar
		if strings.HasPrefix(s, `\n`) {
			return ' ', 2
		}
	case '&':
		const longest = 32
		if end := strings.IndexByte(s[:min(len(s), longest)], ';'); end > 0 {
			if text := html.UnescapeString(s[:end+1]); utf8.RuneCountInString(text) == 1 {
				r, _ = utf8.DecodeRuneInString(text)
				return r, end + 1
			}
		}
	default:
		var buffer [utf8.UTFMax]byte
		data, first := buffer[:0], 0
		for !utf8.FullRune(data) {
			c, n := escapedByte(s[size:], s[0])
			if n == 0 {
				break
			}
			if data, size = append(data, c), size+n; first == 0 {
				first = n
			}
		}
		if r, _ = utf8.DecodeRune(data); r != utf8.RuneError {
			return r, size
		} else if first > 0 {
			return rune(data[0]), first // Latin-1
		}
	}
	return rune(s[0]), 1
}

// escapedByte reads "=40", or "%40" however often it was escaped again. size is 0 for anything else.
func escapedByte(s string, mark byte) (c byte, size int) {
	if len(s) < 3 || s[0] != mark {
		return 0, 0
	}
	var decoded [1]byte
	for size = 1; size+2 <= len(s) && (size == 1 || mark == '%' && decoded[0] == '%'); size += 2 {
		var next [1]byte
		if _, err := hex.Decode(next[:], []byte(s[size:size+2])); err != nil {
			break
		}
		decoded = next
	}
	if size == 1 {
		return 0, 0
	}
	return decoded[0], size
}
