// Package rtf makes HTML of a message's body in Rich Text Format, for package htmltext.
//
// Where Outlook made the RTF of HTML (MS-OXRTFEX), that HTML is given back. Of any other
// it keeps the text, lines, tables, links, and the styles that change a meaning. Time
// and output are linear in the input.
//
// It is done by hand because lu4p/cat, the converter that was tried, joins all
// paragraphs, reads every code page as Latin-1, drops \u characters, and of Outlook's
// HTML gives the font's name and loses words.
package rtf

import (
	"bytes"
	"encoding/hex"
	"html"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/threadpress/threadpress/generator/internal/message/charset"
)

// Is reports whether data starts as RTF does.
func Is(data []byte) bool { return bytes.HasPrefix(data, []byte(`{\rtf`)) }

// maxDepth is how many groups within one another keep their own state.
const maxDepth = 256

// A destination is what the text of a group is for.
type destination uint8

const (
	body destination = iota
	markup
	fieldCode
	fontTable
	ignored
)

// A group holds the state that a closing brace restores.
type group struct {
	to        destination
	font      int
	fallbacks int  // how many characters follow \u for readers without Unicode
	hidden    bool // by \v, or by \htmlrtf
	struck    bool
	script    string // "sup", "sub" or ""
	isLink    bool   // the group itself began a link
}

type converter struct {
	group
	outer    []group
	tooDeep  int
	fromHTML bool
	charset  string         // of the document
	fonts    map[int]string // the charsets of those that have their own
	skip     int            // characters left of a fallback
	inRow    bool

	bytes []byte   // text that is not yet decoded
	units []uint16 // likewise
	code  string   // of the last field
	out   strings.Builder
}

// ToHTML converts a document, as much of it as there is.
func ToHTML(data []byte) string {
	c := converter{group: group{fallbacks: 1}, fonts: map[int]string{}}
	for len(data) > 0 {
		next := data[0]
		switch data = data[1:]; next {
		case '{':
			c.open()
		case '}':
			c.close()
		case '\\':
			data = c.control(data)
		case '\r', '\n', 0:
		default:
			c.addByte(next)
		}
	}
	c.flush()
	if c.fromHTML {
		return c.out.String()
	}
	return `<div style="white-space:pre">` + c.out.String()
}

func (c *converter) open() {
	c.flush()
	if len(c.outer) == maxDepth {
		c.tooDeep++
		return
	}
	c.outer = append(c.outer, c.group)
	c.isLink, c.skip = false, 0
}

func (c *converter) close() {
	c.flush()
	if c.isLink {
		c.tag("</a>")
	}
	if c.skip = 0; c.tooDeep > 0 {
		c.tooDeep--
	} else if last := len(c.outer) - 1; last >= 0 {
		c.group, c.outer = c.outer[last], c.outer[:last]
	}
}

// control reads what follows a backslash, and returns the rest.
func (c *converter) control(data []byte) []byte {
	span := func(from int, low, high byte) int {
		for from < len(data) && low <= data[from]|0x20 && data[from]|0x20 <= high && data[from] > ' ' {
			from++
		}
		return from
	}
	letters := span(0, 'a', 'z')
	if letters == 0 {
		return c.symbol(data)
	}
	end := letters
	if end < len(data) && data[end] == '-' {
		end++
	}
	end = span(end, '0', '9')
	word, number := string(data[:letters]), 1
	if end > letters {
		number, _ = strconv.Atoi(string(data[letters:end]))
	}
	data = bytes.TrimPrefix(data[end:], []byte(" "))
	switch word {
	case "bin":
		return data[min(max(number, 0), len(data)):]
	case "u":
		c.addUnit(uint16(number))
		c.skip = c.fallbacks
	default:
		c.flush()
		c.word(word, number)
	}
	return data
}

func (c *converter) symbol(data []byte) []byte {
	if len(data) == 0 {
		return nil
	}
	switch next := data[0]; next {
	case '\'':
		var b [1]byte
		if n, _ := hex.Decode(b[:], data[1:min(3, len(data))]); n == 1 {
			c.addByte(b[0])
			return data[3:]
		}
	case '*': // the group may be skipped by a reader that does not know it
		if rest := bytes.TrimLeft(data[1:], " \r\n"); !bytes.HasPrefix(rest, []byte(`\htmltag`)) && !bytes.HasPrefix(rest, []byte(`\fldinst`)) {
			c.flush()
			c.to = ignored
		}
	case '\\', '{', '}':
		c.addByte(next)
	case '~':
		c.addByte(' ')
	case '_':
		c.addByte('-')
	case '\r', '\n':
		c.addByte('\n')
	}
	return data[1:]
}

func (c *converter) addByte(b byte) {
	if c.skip > 0 {
		c.skip--
		return
	}
	if len(c.units) > 0 {
		c.flush()
	}
	if c.to < fontTable {
		c.bytes = append(c.bytes, b)
	}
}

func (c *converter) addUnit(unit uint16) {
	if len(c.bytes) > 0 {
		c.flush()
	}
	c.units = append(c.units, unit)
}

// flush writes the text that was read in the present state.
func (c *converter) flush() {
	if len(c.bytes) > 0 {
		label, ok := c.fonts[c.font]
		if !ok || c.to == markup {
			label = c.charset
		}
		c.write(charset.DecodeAs(c.bytes, label))
	} else if len(c.units) > 0 {
		c.write(string(utf16.Decode(c.units)))
	}
	c.bytes, c.units = c.bytes[:0], c.units[:0]
}

func (c *converter) write(text string) {
	const longestCode = 4096
	switch {
	case c.to == markup:
		c.out.WriteString(text)
	case c.to == fieldCode && len(c.code)+len(text) <= longestCode:
		c.code += text
	case c.to == body && !c.hidden:
		if text = html.EscapeString(text); c.script != "" && !c.fromHTML {
			text = "<" + c.script + ">" + text + "</" + c.script + ">"
		}
		if c.struck && !c.fromHTML {
			text = "<s>" + text + "</s>"
		}
		c.out.WriteString(text)
	}
}

// tag writes markup, unless the document has its own.
func (c *converter) tag(tag string) {
	if c.to == body && !c.fromHTML {
		c.out.WriteString(tag)
	}
}
