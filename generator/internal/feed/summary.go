package feed

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/threadpress/threadpress/generator/internal/body"
	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/patch"
)

// maxSummary is about the most bytes of a summary.
const maxSummary = 120

// summary says what a mail holds: its first words, or else the files that it
// changes or carries, or else the start of whatever text it has, or else its title.
func summary(m *message.Message, title string) string {
	if words := body.OwnWords(m.Text); strings.TrimSpace(words) != "" {
		return words
	}
	return body.Clip(cmp.Or(fileNames(m), firstLines(m.Text[:message.Footer(m.Text)]), title), maxSummary)
}

func fileNames(m *message.Message) string {
	var names []string
	for _, file := range patch.Parse(m.Text) {
		names = append(names, file.Path())
	}
	for _, a := range m.Attachments {
		if a.Name != "" {
			names = append(names, a.Name)
		}
	}
	return strings.Join(names, ", ")
}

// firstLines joins the first lines that have words. Quoted ones keep their marks,
// so that they are not taken for the author's.
func firstLines(text string) string {
	var lines []string
	length := 0
	for line := range strings.Lines(text) {
		if strings.ContainsFunc(line, unicode.IsLetter) {
			lines = append(lines, strings.TrimSpace(line))
			if length += len(line); length > maxSummary {
				break
			}
		}
	}
	return strings.Join(lines, " ")
}
