package digest

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/threadpress/threadpress/generator/internal/message"
)

// A Likeness is what the copies of a post have in common, whatever digest they
// were in. A plain one may drop the ID and the seconds of the date, put "?" for a
// letter, and put a note for an attachment.
type Likeness struct {
	topic         string // the subject, less its tags and reply marks
	address, name string
	second        int
	words         []string
	script        string // the letters of a text that is not in Latin script
}

var (
	leadingTags = regexp.MustCompile(`^(\[[^]]*\] *)+`)
	// A reply's mark may have become question marks.
	leadingMarks = regexp.MustCompile(`^((\[[^]]*\]|[\pL?]{1,4} ?[:：]|\?+) *)+`)
)

func untagged(subject string) string { return leadingTags.ReplaceAllString(subject, "") }

// words returns the runs of ASCII letters and digits, which survive a change of charset.
func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
}

// LikenessOf describes m.
func LikenessOf(m *message.Message) Likeness {
	name, _, _ := strings.Cut(m.From.Name, " via ")
	text, _, _ := strings.Cut(m.Text, "\n-------------- ") // Mailman's note of a part that it took out
	text = text[:message.Footer(text)]
	l := Likeness{
		topic:   strings.Join(words(leadingMarks.ReplaceAllString(m.Subject, "")), " "),
		address: strings.ToLower(m.From.Address), name: strings.Join(words(name), " "),
		second: m.Date.Second(), words: words(text),
	}
	script := strings.Map(func(r rune) rune {
		if r > unicode.MaxLatin1 && unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r) {
			return r
		}
		return -1
	}, text)
	if !strings.Contains(text, "??") {
		l.script = script
	}
	return l
}

// sharesAuthor reports whether two mails have one sender. A list may have put its
// own address under the name.
func (l Likeness) sharesAuthor(other Likeness) bool {
	return l.address == other.address || l.name != "" && l.name == other.name
}

func (l Likeness) mayBe(other Likeness) bool {
	return l.topic == other.topic && l.sharesAuthor(other) &&
		(l.second == other.second || l.second == 0 || other.second == 0) &&
		(l.script == other.script || l.script == "" || other.script == "")
}

// Equals reports whether two mails of the same minute say the same.
func (l Likeness) Equals(other Likeness) bool {
	return l.mayBe(other) && slices.Equal(l.words, other.words)
}

// Resembles reports whether a mail may be what a digest made of a better copy from
// the same minute: nearly all the words of the shorter are in the longer.
func (l Likeness) Resembles(better Likeness) bool {
	if !l.mayBe(better) {
		return false
	}
	unused, shared := map[string]int{}, 0
	for _, w := range better.words {
		unused[w]++
	}
	for _, w := range l.words {
		if unused[w]--; unused[w] >= 0 {
			shared++
		}
	}
	return shared*5 >= min(len(l.words), len(better.words))*4
}
