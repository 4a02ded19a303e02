package guess

import (
	"slices"
	"strings"
	"unicode"

	"github.com/threadpress/threadpress/generator/internal/body"
	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/patch"
)

// phrases is the hashes of each run of three words in some text, in order and
// without repeats. They survive new line breaks, and letters lost with a charset.
type phrases []uint32

// shared counts the phrases that are in both.
func (p phrases) shared(other phrases) (n int) {
	if len(other) < len(p) {
		p, other = other, p
	}
	for _, phrase := range p {
		if _, found := slices.BinarySearch(other, phrase); found {
			n++
		}
	}
	return n
}

// A wording is what one mail says, and to whom.
type wording struct {
	own      phrases // of the lines that are not quoted
	quoted   phrases // of those that are quoted once, and so come from the parent
	all      phrases
	from     message.Address
	to       []message.Address
	greeting []string // its first few words
}

// readText is how much of a text is compared.
const readText = 128 << 10

func wordingOf(m *message.Message) wording {
	text := m.Text[:message.Footer(m.Text)]
	text = text[:min(len(text), readText)]
	var byDepth [3]phraser
	for line := range body.Lines(text, patch.Parse(text)) {
		byDepth[min(line.Depth, 2)].add(text[line.Content:line.End])
	}
	own, quoted, deeper := byDepth[0].phrases, byDepth[1].phrases, byDepth[2].phrases
	return wording{all: distinct(slices.Concat(own, quoted, deeper)), own: distinct(own), quoted: distinct(quoted), from: m.From, to: m.To, greeting: firstWords(text)}
}

// addresses reports whether the mail is sent to a person, or greets them by name.
func (w wording) addresses(person message.Address) bool {
	name := firstWords(person.Name)
	return slices.Contains(w.to, person) || len(name) > 0 && slices.Contains(w.greeting, name[0])
}

func firstWords(text string) []string {
	const most, longest = 3, 80
	line, _, _ := strings.Cut(strings.TrimSpace(text[:min(len(text), longest)]), "\n")
	words := strings.FieldsFunc(strings.Clone(line), func(r rune) bool { return !unicode.IsLetter(r) })
	return words[:min(len(words), most)]
}

func distinct(p phrases) phrases {
	slices.Sort(p)
	return slices.Compact(p)
}

// A phraser gathers the phrases of some lines.
type phraser struct {
	phrases
	last [2]uint32 // the two words before
}

func (p *phraser) add(line string) {
	const prime = 16777619
	word := uint32(0)
	endWord := func() {
		if word == 0 {
			return
		}
		if p.last[0] != 0 {
			p.phrases = append(p.phrases, (p.last[0]*prime^p.last[1])*prime^word)
		}
		p.last, word = [2]uint32{p.last[1], word}, 0
	}
	for _, r := range line {
		switch {
		case r == '?' || message.IsAccented(r):
		case !unicode.IsLetter(r) && !unicode.IsDigit(r):
			endWord()
		default:
			word = (word ^ uint32(r)) * prime
			if r > unicode.MaxASCII && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) { // these have no spaces
				endWord()
			}
		}
	}
	endWord()
}
