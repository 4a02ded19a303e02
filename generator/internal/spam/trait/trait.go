// Package trait reduces a mail to what tells spam from a list's own mail. A [Set]
// has hashes and no text, so package scan can give one for removed mail too.
//
// Dates, recipients, IDs, the list's tag and footer and Pipermail's notes are not
// among the traits: a list gives spam the same as any mail.
package trait

import (
	"slices"
	"strings"
	"unicode"

	"github.com/zeebo/xxh3"

	"github.com/threadpress/threadpress/generator/internal/body"
	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/pipermail"
)

// A Word is the hash of a word in lower case, or of a manner of writing.
type Word uint32

func wordOf(s string) Word { return Word(xxh3.HashString(s)) }

// A Set is the traits of one mail.
type Set struct {
	// Words are those of its subject and of the lines that are not quoted, without repeats.
	Words []Word
	// Pitch has its words and phrases that are those of a sales pitch, and Manners
	// the ways in which it is written like one, such as in capitals.
	Pitch, Manners []Word
	// Sender is the hash of its author's address.
	Sender uint64
	// Scrubbed says that it has no text but Pipermail's notes.
	Scrubbed bool
	// Quotes says that some of its lines are quoted.
	Quotes bool
	// Announces says that its subject is that of an announcement, which may well read like a pitch.
	Announces bool
	// Flagged says that a filter's header field calls it spam.
	Flagged bool
}

// These bound the time and memory that one mail takes.
const (
	maxText  = 32 << 10
	maxWords = 300
)

// Of returns the traits of m, which was parsed from raw.
func Of(m *message.Message, raw []byte) Set {
	whole := m.Text[:min(len(m.Text), maxText)]
	text, hadHTML := pipermail.WithoutNotes(whole)
	hadNotes := len(text) < len(whole)
	text = text[:message.Footer(text)]
	subject := withoutTags(m.Subject)
	set := Set{Sender: xxh3.HashString(strings.ToLower(m.From.Address))}
	if m.From.Address == "" {
		set.Sender = xxh3.HashString(m.From.Name)
	}
	r := reading{seen: map[Word]bool{}}
	r.line(subject)
	inSubject := len(r.words)
	for line := range body.Lines(text, nil) {
		if line.Depth > 0 {
			set.Quotes = true
		} else {
			r.line(text[line.Content:line.End])
		}
	}
	set.Scrubbed = hadNotes && len(r.words) == inSubject
	set.Manners = manners(m.From.Address, subject, r.counts, hadHTML && set.Scrubbed)
	_, domain, _ := strings.Cut(strings.ToLower(m.From.Address), "@")
	r.words = append(r.words, wordOf("from "+domain))
	set.Words, set.Pitch, set.Flagged = slices.Clip(r.words), r.pitch, isFlagged(m.Subject, raw)
	set.Announces = announcement.MatchString(m.Subject)
	return set
}

// withoutTags returns a subject less its reply marks and the tags that start it.
func withoutTags(subject string) string {
	subject, _ = message.TrimReply(subject)
	for strings.HasPrefix(subject, "[") {
		_, rest, closed := strings.Cut(subject, "]")
		if !closed || strings.TrimSpace(rest) == "" {
			break
		}
		subject = strings.TrimSpace(rest)
	}
	return subject
}

// A reading gathers the words of one mail.
type reading struct {
	words, pitch []Word
	seen         map[Word]bool
	previous     string // the word before
	counts       mannerCounts
}

func (r *reading) line(line string) {
	r.counts.addLine(line)
	for word := range strings.FieldsFuncSeq(line, func(c rune) bool {
		return !unicode.IsLetter(c) && !unicode.IsDigit(c) && !unicode.IsMark(c) && c != '_'
	}) {
		if strings.ContainsFunc(word, isUnspaced) {
			r.pairs(word)
			continue
		}
		r.counts.addWord(word)
		// Numbers, hashes and encoded data are new in every mail.
		const longest = 32
		if word = strings.ToLower(word); len(word) > longest || unicode.IsDigit(rune(word[0])) {
			continue
		}
		if word[0] != '_' {
			r.add(word)
		}
		if phrase := pitchEndingIn(r.previous, word); phrase != "" {
			r.addPitch(phrase)
		}
		r.previous = word
	}
}

// isUnspaced reports whether c is of a script that has no spaces between words.
func isUnspaced(c rune) bool {
	return c > unicode.MaxLatin1 && unicode.In(c, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

// pairs takes each two letters in a row for a word.
func (r *reading) pairs(run string) {
	letters := []rune(run)
	for i := 1; i < len(letters); i++ {
		pair := string(letters[i-1 : i+1])
		if r.add(pair); pitchEndingIn("", pair) != "" {
			r.addPitch(pair)
		}
	}
}

func (r *reading) add(s string) {
	if len(r.words) >= maxWords {
		return
	}
	if word := wordOf(s); !r.seen[word] {
		r.seen[word], r.words = true, append(r.words, word)
	}
}

func (r *reading) addPitch(s string) {
	if word := wordOf("pitch " + s); !r.seen[word] {
		r.seen[word], r.pitch = true, append(r.pitch, word)
	}
}
