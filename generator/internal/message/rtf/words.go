package rtf

import (
	"html"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/message/charset"
)

// characters are the control words that stand for text.
var characters = map[string]string{
	"par": "\n", "line": "\n", "sect": "\n", "page": "\n", "tab": "\t", "emdash": "—", "endash": "–", "emspace": " ", "enspace": " ",
	"bullet": "•", "lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”", "nestcell": "  ", "nestrow": "\n",
}

// fontCodePages are the code pages of the values of \fcharset.
var fontCodePages = map[int]int{
	0: 1252, 77: 10000, 128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258,
	177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250,
}

// word acts on a control word. Its number is 1 if it has none.
func (c *converter) word(word string, number int) {
	if c.to == ignored {
		return
	}
	if text, ok := characters[word]; ok {
		c.write(text)
		return
	}
	switch word {
	case "colortbl", "stylesheet", "info", "pict", "objdata", "header", "footer", "listtable", "revtbl":
		c.to = ignored
	case "fonttbl":
		c.to = fontTable
	case "htmltag":
		if c.to = ignored; c.fromHTML {
			c.to = markup
		}
	case "fldinst":
		c.to, c.code = fieldCode, ""
	case "fldrslt":
		if _, target, ok := strings.Cut(c.code, `HYPERLINK "`); ok {
			target, _, _ = strings.Cut(target, `"`)
			c.tag(`<a href="` + html.EscapeString(target) + `">`)
			c.isLink, c.code = true, ""
		}
	case "fromhtml":
		c.fromHTML = true
	case "ansicpg":
		c.charset = charset.CodePage(number)
	case "mac":
		c.charset = "macintosh"
	case "f", "deff":
		c.font = number
	case "fcharset":
		if page, ok := fontCodePages[number]; ok {
			c.fonts[c.font] = charset.CodePage(page)
		}
	case "uc":
		c.fallbacks = number
	default:
		c.style(word, number != 0)
	}
}

func (c *converter) style(word string, on bool) {
	switch word {
	case "htmlrtf", "v", "deleted":
		c.hidden = on
	case "strike", "striked":
		c.struck = on
	case "super":
		c.script = "sup"
	case "sub":
		c.script = "sub"
	case "nosupersub":
		c.script = ""
	case "plain":
		c.struck, c.script, c.hidden = false, "", c.hidden && c.fromHTML
	case "intbl":
		if !c.inRow {
			c.tag("<tr><td>")
		}
		c.inRow = true
	case "cell":
		c.tag("<td>")
	case "row":
		c.tag("</tr>")
		c.inRow = false
	}
}
