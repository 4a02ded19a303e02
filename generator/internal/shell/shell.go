// Package shell quotes text for the commands that pages print. Mail is untrusted,
// so whatever comes from it must stay one word in any common shell.
package shell

import (
	"strings"
	"unicode"

	"github.com/threadpress/threadpress/generator/internal/bidi"
)

func isAlphanumeric(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' }

// Quote makes one word of s for a POSIX shell. Control characters, which
// a terminal might act on when they are pasted, are dropped. Bidirectional ones are shown.
func Quote(s string) string {
	if isWord(s) {
		return s
	}
	s = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return -1
		}
		return r
	}, bidi.Code(s))
	return "'" + escapeQuoted.Replace(s) + "'"
}

// The backslash is taken out of the quotes too, for fish reads it within them.
var escapeQuoted = strings.NewReplacer("'", `'\''`, `\`, `'\\'`)

func isWord(s string) bool {
	for i := range len(s) {
		if c := s[i]; !isAlphanumeric(c) && strings.IndexByte("@.-_+/", c) < 0 && (c != '=' || i == 0) {
			return false
		}
	}
	return s != ""
}
