package header

import (
	"iter"
	"strings"
)

// Addresses yields the name and address of each mailbox in an unfolded value.
// Either may be empty. Groups are flattened, and their names dropped.
func (d Decoder) Addresses(value string) iter.Seq2[string, string] {
	return func(yield func(name, address string) bool) {
		// Some mailers encode the whole value, address and all.
		if strings.HasPrefix(value, "=?") && strings.HasSuffix(value, "?=") {
			value = d.Text(value)
		}
		for l := (lexer{s: value, semicolon: strings.LastIndexByte(value, ';')}); l.pos < len(value); {
			name, address, ok := l.nextSimple()
			if !ok {
				name, address = d.mailbox(l.nextMailbox())
			}
			if (name != "" || address != "") && !yield(name, address) {
				return
			}
		}
	}
}

// simpleBytes need no unquoting or decoding.
var simpleBytes = byteSet(func(c rune) bool { return ' ' < c && c <= '~' && !strings.ContainsRune(`"'(),:;<=>@\`, c) })

// nextSimple reads a mailbox if it is plainly "local@domain" or "Name <local@domain>",
// as nearly all are. It gives what the general way would, several times faster.
func (l *lexer) nextSimple() (name, address string, ok bool) {
	s := strings.TrimLeft(l.s[l.pos:], " ")
	skip := func(i int, spaces bool) int {
		for i < len(s) && (simpleBytes[s[i]] || spaces && s[i] == ' ') {
			i++
		}
		return i
	}
	is := func(i int, c byte) bool { return i < len(s) && s[i] == c }
	start := 0
	if open := skip(0, true); is(open, '<') {
		name, start = strings.TrimRight(s[:open], " "), open+1
	}
	at := skip(start, false)
	end := skip(at+1, false)
	next := end + min(start, 1)
	if at == start || !is(at, '@') || start > 0 && !is(end, '>') || next < len(s) && s[next] != ',' {
		return "", "", false
	}
	l.pos = len(l.s) - len(s) + next + 1
	return name, s[start:end], true
}

// A lexer steps over an address list, taking quoted strings, comments and encoded
// words whole. A quote or parenthesis that is never closed is a plain character.
type lexer struct {
	s         string
	pos       int
	semicolon int     // the offset of the last
	unclosed  [3]bool // of quotes, comments and angle brackets: do not search again
}

// next returns the next token: one of those wholes, an <address>, or a byte.
func (l *lexer) next() string {
	rest, size := l.s[l.pos:], 1
	switch rest[0] {
	case '"':
		size = l.closed(rest, 0, 0, '"')
	case '(':
		size = l.closed(rest, 1, '(', ')')
	case '<':
		size = l.closed(rest, 2, '<', '>')
	case '=':
		// A real word is short, and the bound keeps the search linear.
		if head := rest[:min(len(rest), 256)]; strings.HasPrefix(head, "=?") {
			if w, ok := parseWord(head); ok && strings.HasSuffix(head[:w.size], "?=") {
				size = w.size
			}
		}
	}
	l.pos += size
	return rest[:size]
}

// closed returns the length of the bracketed token that starts s, or 1.
func (l *lexer) closed(s string, kind int, opener, closer byte) int {
	for i, depth := 1, 1; i < len(s) && !l.unclosed[kind]; i++ {
		switch s[i] {
		case '\\':
			i++
		case opener:
			depth++
		case closer:
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	l.unclosed[kind] = true
	return 1
}

// nextMailbox returns the text of the next mailbox, and its <address> if it has
// one, as the three pieces before, within and after the brackets.
func (l *lexer) nextMailbox() (before, angle, after string) {
	start, end := l.pos, len(l.s)
	group := start // just past a group's name
	angleStart, angleEnd := -1, -1
	hasAddress := false
	for l.pos < end {
		at := l.pos
		switch token := l.next(); token[0] {
		case '<':
			if len(token) > 1 && (angleStart < 0 || !strings.Contains(l.s[angleStart:angleEnd], "@")) {
				angleStart, angleEnd, hasAddress = at, l.pos, true
			} else if len(token) > 1 && strings.Contains(token, "@") {
				end, l.pos = angleEnd, angleEnd // the comma is missing
			}
		case '@':
			hasAddress = true
		case ':':
			if !hasAddress && !strings.HasSuffix(l.s[:at], "[mailto") {
				group = l.pos
			}
		case ',', ';':
			// A comma before any address is part of a name: Okonedo, Mira <...>.
			if hasAddress || token == ";" {
				end = at
			} else if at == start || at == start+1 && l.s[start] == ' ' {
				start = l.pos
			}
		}
	}
	// Without a semicolon to end a group, the colon is part of a name.
	if angleStart < 0 || l.semicolon >= end {
		start = max(start, group)
	}
	if angleStart < 0 {
		return l.s[start:end], "", ""
	}
	return l.s[start:angleStart], l.s[angleStart:angleEnd], l.s[angleEnd:end]
}

func (d Decoder) mailbox(before, angle, after string) (name, address string) {
	if name, rest, ok := strings.Cut(before, "[mailto:"); ok && angle == "" { // Outlook
		before = name
		angle, after, _ = strings.Cut(rest, "]")
	} else if angle == "" {
		before, angle, after = splitBare(before)
	}
	address = strings.Trim(withoutComments(angle), "<> '")
	if strings.HasPrefix(address, "@") { // an RFC 822 route
		address = address[strings.IndexByte(address, ':')+1:]
	}
	address = strings.TrimPrefix(address, "mailto:")
	if strings.Contains(address, " ") && !strings.Contains(address, `"`) {
		if !strings.Contains(address, "@") {
			address = strings.Replace(address, " at ", "@", 1)
		}
		address = strings.ReplaceAll(strings.ReplaceAll(address, " @", "@"), "@ ", "@")
	}

	name = strings.TrimSpace(before)
	if after = strings.TrimSpace(after); after != "" && (name == "" || !isRelayNote(after)) {
		name = strings.TrimSpace(name + " " + after)
	}
	if strings.ContainsAny(name, `"(\`) {
		name = unquote(name)
	}
	name = d.Text(name)
	for _, quote := range []string{`"`, "'"} {
		if len(name) > 2 && strings.HasPrefix(name, quote) && strings.Index(name[1:], quote) == len(name)-2 {
			name = name[1 : len(name)-1]
		}
	}
	return strings.TrimSpace(name), d.Text(address)
}

// withoutComments takes the comments out of an address (RFC 5322 A.5). Without an "@"
// outside them they may be one in disguise, such as "(a)", and stay.
func withoutComments(address string) string {
	if !strings.Contains(address, "(") {
		return address
	}
	var out strings.Builder
	for l := (lexer{s: strings.Trim(address, "<>")}); l.pos < len(l.s); {
		if token := l.next(); len(token) == 1 || token[0] != '(' {
			out.WriteString(token)
		}
	}
	if !strings.Contains(out.String(), "@") {
		return address
	}
	return out.String()
}

// isRelayNote reports whether a comment is Eudora's or FreeLists', and no part of a name.
func isRelayNote(comment string) bool {
	return strings.HasPrefix(comment, "(by way of ") || strings.HasPrefix(comment, "(Redacted sender ")
}

// splitBare finds the address in a mailbox that has no angle brackets, such as
// "mira@example.org (Mira)" or "Mira mira@example.org".
func splitBare(s string) (before, address, after string) {
	s = strings.TrimSpace(s)
	l := lexer{s: s}
	start, found := 0, false
	for l.pos < len(s) {
		at := l.pos
		switch token := l.next(); {
		case token == "@":
			found = true
		case token != " " && token[0] != '(':
		case token[0] == '(' && (strings.HasPrefix(s[l.pos:], "@") || strings.HasSuffix(s[:at], "@")): // a comment within it
		case found:
			return s[:start], s[start:at], s[at:]
		default:
			start = l.pos
		}
	}
	if found {
		return s[:start], s[start:], ""
	}
	// A local user, "root (Cron Daemon)", or the "user at host" of RFC 733.
	head, _, commented := strings.Cut(s, " (")
	words := strings.Split(head, " ")
	if commented && len(words) == 1 || len(words) == 3 && words[1] == "at" && strings.Contains(words[2], ".") {
		return "", head, s[len(head):]
	}
	return s, "", ""
}

// unquote takes the quotes and escapes off a display name, and the parentheses off
// one that is only a comment.
func unquote(s string) string {
	var out []byte
	for l := (lexer{s: s}); l.pos < len(s); {
		token := l.next()
		if len(token) > 1 && (token[0] == '"' || token[0] == '(' && len(token) == len(s)) {
			token = token[1 : len(token)-1]
		} else if token == `"` {
			continue
		}
		for i := 0; i < len(token); i++ {
			if token[i] == '\\' && i+1 < len(token) && token[i+1] < 0x80 {
				i++
			}
			out = append(out, token[i])
		}
	}
	return Unfold(out)
}
