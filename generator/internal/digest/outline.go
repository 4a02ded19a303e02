package digest

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/threadpress/threadpress/generator/internal/message"
)

// An Outline is what the copies of a post have in common, whatever digest they
// were in. A plain one may drop the ID and the seconds of the date, put "?" for a
// letter, and put a note for an attachment.
type Outline struct {
	topic         string // the subject, less its tags and reply marks
	address, name string
	second        int
	words         []string
	script        string // the letters of a text that is not in Latin script
}

// A reply's mark may have become question marks.
var leadingMarks = regexp.MustCompile(`^((\[[^]]*\]|[\pL?]{1,4} ?[:：]|\?+) *)+`)

// words returns the runs of ASCII letters and digits, which survive a change of charset.
func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
}

func joinedWords(text string) string { return strings.Join(words(text), " ") }

// OutlineOf describes m.
func OutlineOf(m *message.Message) Outline {
	name, _, _ := strings.Cut(m.From.Name, " via ")
	text, _, _ := strings.Cut(m.Text, "\n-------------- ") // Mailman's note of a part that it took out
	text = text[:message.Footer(text)]
	o := Outline{
		topic:   joinedWords(leadingMarks.ReplaceAllString(m.Subject, "")),
		address: strings.ToLower(m.From.Address), name: joinedWords(name),
		second: m.Date.Second(), words: words(text),
	}
	script := strings.Map(func(r rune) rune {
		if r > unicode.MaxLatin1 && unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r) {
			return r
		}
		return -1
	}, text)
	if !strings.Contains(text, "??") {
		o.script = script
	}
	return o
}

// sharesAuthor reports whether two mails have one sender. A list may have put its
// own address under the name.
func (o Outline) sharesAuthor(other Outline) bool {
	return o.address == other.address || o.name != "" && o.name == other.name
}

func (o Outline) mayBe(other Outline) bool {
	return o.topic == other.topic && o.sharesAuthor(other) &&
		(o.second == other.second || o.second == 0 || other.second == 0) &&
		(o.script == other.script || o.script == "" || other.script == "")
}

// Equals reports whether two mails of the same minute say the same.
func (o Outline) Equals(other Outline) bool {
	return o.mayBe(other) && slices.Equal(o.words, other.words)
}

// Resembles reports whether a mail may be what a digest made of a better copy from
// the same minute: nearly all the words of the shorter are in the longer.
func (o Outline) Resembles(better Outline) bool {
	if !o.mayBe(better) {
		return false
	}
	unused, shared := map[string]int{}, 0
	for _, w := range better.words {
		unused[w]++
	}
	for _, w := range o.words {
		if unused[w]--; unused[w] >= 0 {
			shared++
		}
	}
	return shared*5 >= min(len(o.words), len(better.words))*4
}
