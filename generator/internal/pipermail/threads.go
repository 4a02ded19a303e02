package pipermail

import (
	"regexp"
	"strconv"
	"strings"
)

// A threadEntry is what a volume's thread.html says of one page.
type threadEntry struct {
	parent string // its page; "" at the top of a thread
	id     string // only some versions give it
	time   int64  // Unix seconds; 0 if it is not given
}

var (
	threadToken = regexp.MustCompile(`(?i)</?ul>|<!--\d+ (.*) -->|<li><a href="(\d+\.html)"`)
	// A thread key has a part for each ancestor, and last for the message: its
	// time, and by version its number or its ID.
	lastOfKey = regexp.MustCompile(`^(?:.*-)?(0\d{10})(?:\.\d+|/(.*))?-$`)
)

// readThreads returns the entries of a thread.html by their pages. The lists in it
// are nested only three deep, so the key in the comment before each entry is better.
func readThreads(index []byte) map[string]threadEntry {
	type ancestor struct {
		page, key string
		depth     int
	}
	entries := map[string]threadEntry{}
	var above []ancestor
	var next ancestor
	for _, token := range threadToken.FindAllSubmatch(index, -1) {
		switch text := strings.ToLower(string(token[0])); {
		case text == "<ul>":
			next.depth++
		case text == "</ul>":
			next.depth--
		case token[2] == nil:
			next.key = string(token[1])
		default:
			var e threadEntry
			for ; len(above) > 0; above = above[:len(above)-1] {
				a := above[len(above)-1]
				if next.key == "" && a.depth < next.depth || a.key != "" && a.key != next.key && strings.HasPrefix(next.key, a.key) {
					e.parent = a.page
					break
				}
			}
			if own := lastOfKey.FindStringSubmatch(next.key); own != nil {
				e.time, _ = strconv.ParseInt(own[1], 10, 64) // it is eleven digits
				e.id = own[2]
			}
			next.page = string(token[2])
			entries[next.page], above = e, append(above, next)
			next.key = ""
		}
	}
	return entries
}
