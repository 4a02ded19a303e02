package body

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A look is what one line seems to be, apart from its neighbours.
type look uint8

const (
	looksUnsure  look = iota // a name, a link, a few words
	looksProse               // a sentence, or part of one
	looksCode                // source, a command or a log
	looksAligned             // a table or a drawing, whose columns matter
)

func isCode(line string) bool { return lookOf(line) >= looksCode }

// A census counts the kinds of field in a line.
type census struct {
	plain   int // words of a language
	odd     int // paths, calls, operators, options
	numbers int
	gaps    int // runs of white space that line something up
}

// lookOf judges a trimmed line.
func lookOf(line string) look {
	const enough = 600 // bytes
	if line == "" || isRule(line) || isPicture(line) || isAside(line) {
		return looksUnsure
	}
	whole := line
	line = line[bulletLength(line):]
	c := takeCensus(line[:min(len(line), enough)])
	all := c.plain + c.odd + c.numbers
	isSentence := c.plain >= 4 && c.plain*10 >= all*6
	switch {
	case isDrawn(line), c.gaps >= 2 && (!isSentence || c.gaps*3 > all), c.gaps == 1 && !isSentence && c.plain < all:
		return looksAligned
	case startsAsCode(whole):
		return looksCode
	case isSentence && (c.plain >= 9 || !endsAsCode(line) && !strings.Contains(line, "<-")):
		return looksProse
	case endsAsCode(line), c.odd > 0 && c.odd+c.numbers >= c.plain, c.numbers >= 3 && c.numbers > 2*c.plain, strings.Contains(line, "<-"), strings.Contains(line, " = "):
		return looksCode
	}
	return looksUnsure
}

// isAside reports whether a line is some words in brackets, as a picture's description is.
func isAside(line string) bool {
	return line[0] == '[' && line[len(line)-1] == ']' && strings.Contains(line, " ") && isWords(line[1:len(line)-1])
}

func takeCensus(line string) (c census) {
	for i := 1; i+1 < len(line); i++ {
		afterText := line[i-1] != ' ' && line[i-1] != '\t'
		wide := line[i] == '\t' || line[i] == ' ' && line[i+1] == ' ' && (strings.IndexByte(".?!,:", line[i-1]) < 0 || strings.HasPrefix(line[i:], "    "))
		if afterText && wide {
			c.gaps++
		}
	}
	for field := range strings.FieldsSeq(line) {
		if strings.Contains(field, "://") && !strings.ContainsAny(field, `"'`) || strings.Contains(field, "mailto:") {
			continue
		}
		bare := strings.TrimRight(strings.TrimLeft(field, `("'*¿¡“‘«_`), `)"'*.,:;?!”’»…_`)
		letters, wide, digits, signs := 0, 0, 0, 0
		for _, r := range bare {
			switch {
			case isWide(r):
				wide++
			case unicode.IsLetter(r) || unicode.IsMark(r):
				letters++
			case unicode.IsDigit(r):
				digits++
			case r < utf8.RuneSelf && !strings.ContainsRune("'-?.,:@&", r):
				signs++
			}
		}
		switch {
		case wide > 0:
			c.plain += (wide + 1) / 2
		case bare == "" || bare == "-" || bare == "--" || bare == "&" || bare[0] == '<' && strings.Contains(bare, "@"):
		case letters == 0 && digits > 0 && !strings.ContainsAny(bare, "[]=("):
			c.numbers++
		case signs > 1, signs == 1 && (bare[0] == '/' || !strings.Contains(bare, "/")), bare[0] == '-' && letters > 0, strings.Contains(bare, "::"), strings.HasPrefix(bare, "0x"):
			c.odd++
		case digits == 0 && !strings.ContainsAny(bare, ".@"):
			c.plain++
		}
	}
	return c
}

// isDrawn reports whether a line has the strokes of a box, an arrow or a compiler's pointer.
func isDrawn(line string) bool {
	return line[0] == '|' || line[0] == '^' && strings.Trim(line, "^~ ") == "" || strings.Contains(line, "+--") || strings.Contains(line, "--+") ||
		strings.Count(line, " | ") >= 2 && !isLink(line) && strings.Contains(line, "  ") || strings.ContainsFunc(line, func(r rune) bool { return '─' <= r && r <= '▟' })
}

var codeStarts = []string{
	"$ ", "#", "//", "/*", "*/", "% ", ">>> ", "R> ", "./", "sudo ", "Traceback (", `File "`, "Error in ", "Error en ", "Caused by: ", "Exception in ",
	"import ", "def ", "<?", "</",
}

// startsAsCode reports whether a line starts as a command, a comment or a line of a log does.
func startsAsCode(line string) bool {
	for _, start := range codeStarts {
		if rest, ok := strings.CutPrefix(line, start); ok {
			switch start {
			case "import ", "def ": // these can start a sentence too
				return strings.Count(rest, " ") < 3 && !strings.HasSuffix(rest, ".")
			case "#": // "#12" names a bug
				return rest == "" || !unicode.IsDigit(rune(rest[0]))
			}
			return true
		}
	}
	first, rest, _ := strings.Cut(line, " ")
	if tag, after, ok := strings.Cut(line[:min(len(line), 120)], "]"); ok && line[0] == '[' {
		tag = strings.TrimSpace(tag[1:])
		if strings.Trim(tag, "0123456789") == "" { // R's output, unless it is a footnote
			return !strings.Contains(after, "://") && takeCensus(after).plain < 3 || strings.HasPrefix(after, ` "`)
		}
		return len(tag) >= 4 && tag == strings.ToUpper(tag) && !strings.HasPrefix(tag, "PATCH") && tag[0] != '.' && tag[0] < utf8.RuneSelf
	}
	isPrompt := strings.Contains(first, "@") && strings.Contains(first, ":") && strings.ContainsAny(first, "$#")
	isPlace := strings.HasSuffix(first, ":") && strings.Count(first, ":") >= 2 && !isLink(first) // file.c:12:
	isFrame := first == "at" && strings.HasSuffix(rest, ")") && strings.Contains(rest, "(") && strings.Count(rest, " ") <= 1
	return isPrompt || isPlace || isFrame || isLogged(line)
}

func endsAsCode(line string) bool {
	switch line[len(line)-1] {
	case '{', '}', '\\':
		return true
	case ';':
		return strings.ContainsAny(line, "(=_*[") || strings.Count(line, " ") < 2
	}
	return false
}

// bulletLength returns the bytes of a list item's mark and the space after it, or 0.
func bulletLength(line string) int {
	end := strings.IndexAny(line[:min(len(line), 6)], " \t\u00a0")
	if end <= 0 {
		return 0
	}
	mark := line[:end]
	number := strings.TrimRight(strings.TrimPrefix(mark, "("), ".)-")
	isNumbered := number != mark && number != "" && (strings.Trim(number, "0123456789") == "" && len(number) <= 2 || len(number) == 1 && unicode.IsLetter(rune(number[0])))
	if !isNumbered && mark != "-" && mark != "*" && mark != "•" && mark != "·" && mark != "–" {
		return 0
	}
	return len(line) - len(strings.TrimLeft(line[end:], " \t\u00a0"))
}

// isLogged reports whether a line starts with a label in capitals, as "ERROR: " is.
func isLogged(line string) bool {
	label, _, ok := strings.Cut(line[:min(len(line), 12)], ": ")
	return ok && len(label) >= 3 && label != "NOTE" && label != "NOTA" && label != "EDIT" && label != "BTW" && label != "FYI" &&
		!strings.ContainsFunc(label, func(r rune) bool { return r < 'A' || r > 'Z' })
}
