// Package trace reduces a patch and a commit to the same few hashes, by which one
// can be told to be the other. It also finds what mail says of commits.
//
// A [Patch] and a [Commit] hold no text but hashes. So they can be made from mail
// before the privacy gate and from a repository, and nothing can leak through them.
package trace

import (
	"math/bits"
	"net/mail"
	"strings"
	"unicode"

	"github.com/zeebo/xxh3"

	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/patch"
)

// A Label is what a change says of itself.
type Label struct {
	Title Title
	// Log stands for the words of the commit message, less its title and trailers.
	Log    uint64
	Author Person
	Time   int64 // the author's, in Unix seconds
}

// A Title stands for the words of a title, whatever their case and punctuation.
type Title struct {
	Whole uint64
	Words uint64 // one bit for each
}

// TitleOf leaves out the tags in brackets that start a title, as git am does.
func TitleOf(text string) (t Title) {
	for text = strings.TrimSpace(text); strings.HasPrefix(text, "["); {
		_, rest, closed := strings.Cut(text, "]")
		if !closed {
			break
		}
		text = strings.TrimSpace(rest)
	}
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), isBreak) {
		hash := xxh3.HashString(word)
		t.Whole, t.Words = t.Whole*31+hash, t.Words|1<<(hash%64)
	}
	return t
}

func isBreak(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) }

// Is reports whether two titles have the same words, and any at all.
func (t Title) Is(other Title) bool { return t.Whole == other.Whole && t.Words != 0 }

// Likeness estimates what percentage of their words two titles share.
func (t Title) Likeness(other Title) int {
	return 100 * bits.OnesCount64(t.Words&other.Words) / max(bits.OnesCount64(t.Words|other.Words), 1)
}

// A Person is the hashes of an address and a name. Each is 0 if it is not known.
type Person struct{ Address, Name uint64 }

// PersonOf takes "Reyes, Ines" for "Ines Reyes", and leaves out an employer in brackets.
func PersonOf(name, address string) (p Person) {
	if address != "" {
		p.Address = xxh3.HashString(strings.ToLower(address))
	}
	name, _, _ = strings.Cut(strings.ToLower(name), "(")
	for word := range strings.FieldsFuncSeq(name, isBreak) {
		p.Name += xxh3.HashString(word)
	}
	return p
}

// Is reports whether two people share an address or a name.
func (p Person) Is(other Person) bool {
	return p.Address != 0 && p.Address == other.Address || p.Name != 0 && p.Name == other.Name
}

// LogOf returns the [Label.Log] of a commit message that has no title. It counts
// only ASCII's letters and digits, which no mailer damages.
func LogOf(text string) uint64 {
	var kept []byte
	for line := range strings.Lines(text) {
		if isTrailer(line) {
			continue
		}
		for i := range len(line) {
			if c := line[i]; '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' {
				kept = append(kept, c)
			}
		}
	}
	return xxh3.Hash(kept)
}

// isTrailer takes any line that starts with one word and a colon.
func isTrailer(line string) bool {
	name, _, found := strings.Cut(line, ":")
	return found && !strings.Contains(name, " ") || strings.HasPrefix(line, "(cherry picked from ")
}

// A Patch is a mail as the commit that git am would make of it.
type Patch struct {
	Label Label
	Diff  Diff
}

// OfMail returns the trace of a patch.
func OfMail(m *message.Message) Patch {
	text, files := diffsOf(m)
	p := Patch{Label: Label{Title: TitleOf(m.Subject), Author: PersonOf(m.From.Name, m.From.Address), Time: m.Date.Unix()}, Diff: DiffOf(text, files)}
	log := text[:patch.MessageEnd(text, files)]
	if _, below, cut := strings.Cut(log, ">8 --"); cut { // git's scissors
		_, log, _ = strings.Cut(below, "\n")
	}
	p.Label.Log = LogOf(p.Label.readHeader(log))
	return p
}

// diffsOf returns a mail's text and its diffs, or failing those the attached ones.
func diffsOf(m *message.Message) (string, []patch.File) {
	if files := patch.Own(m); len(files) > 0 {
		return m.Text, files
	}
	var attached strings.Builder
	for _, a := range m.Attachments {
		if len(patch.Parse(a.Text)) > 0 {
			attached.WriteString(strings.ReplaceAll(a.Text, "\r\n", "\n") + "\n")
		}
	}
	if attached.Len() == 0 {
		return m.Text, nil
	}
	return attached.String(), patch.Parse(attached.String())
}

// readHeader takes the From, Date and Subject that may start a patch's text, and
// returns the rest.
func (l *Label) readHeader(log string) string {
	for {
		line, rest, _ := strings.Cut(strings.TrimLeft(log, "\n"), "\n")
		switch name, value, _ := strings.Cut(line, " "); name {
		case "From:":
			person, address, _ := strings.Cut(value, "<")
			if address == "" {
				person, address = "", person
			}
			l.Author = PersonOf(person, strings.Trim(address, "> "))
		case "Date:":
			if date, err := mail.ParseDate(value); err == nil {
				l.Time = date.Unix()
			}
		case "Subject:":
			for strings.HasPrefix(rest, " ") || strings.HasPrefix(rest, "\t") {
				line, rest, _ = strings.Cut(rest, "\n")
				value += line
			}
			l.Title = TitleOf(value)
		case "From", ">From":
			if !strings.HasSuffix(value, " Mon Sep 17 00:00:00 2001") { // what git format-patch starts with
				return log
			}
		default:
			return log
		}
		log = rest
	}
}
