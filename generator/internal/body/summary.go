package body

import (
	"strings"
	"unicode/utf8"

	"github.com/threadpress/threadpress/generator/internal/body/quote"
	"github.com/threadpress/threadpress/generator/internal/message"
)

const summaryBytes = 120

// Summary returns the first words that a message's author wrote, less a greeting.
// If they wrote none it returns those of whatever the text holds, so it is empty
// only for a blank text.
func Summary(text string) string {
	written := text[:message.Footer(text)]
	for _, source := range []wordSource{ownWords, anyWords} {
		if words := firstWords(written, source); words != "" {
			return words
		}
	}
	for _, text := range []string{written, text} {
		if words := strings.Fields(Clip(strings.TrimSpace(text), 4*summaryBytes)); len(words) > 0 {
			return Clip(strings.Join(words, " "), summaryBytes)
		}
	}
	return ""
}

type wordSource bool

const (
	ownWords wordSource = true
	anyWords wordSource = false // those of quotes, forwards and diffs too
)

func firstWords(text string, source wordSource) string {
	words := make([]byte, 0, 2*summaryBytes)
	headingEnd := 0
	// A summary ends where a patch's diff starts, so the diff need not be parsed.
	for l := range Lines(text, nil) {
		line := strings.Trim(text[l.Content:l.End], " \t\n\u00a0\ufeff\u200b")
		if l.Start < headingEnd || l.Depth > 0 && source == ownWords || line == "" {
			continue
		}
		if len(words) > summaryBytes || source == ownWords && (line == "--" || line == "---" || strings.HasPrefix(line, "diff --git ")) || opensNote(line) {
			break
		}
		if h := quote.ReadHeading(text[l.Start:]); h.Kind != quote.NoHeading {
			if headingEnd = l.Start + h.Length; len(words) > 0 && !quote.MarksFollow(text[headingEnd:]) {
				break
			}
			continue
		}
		if quote.IsAttribution(line) && quote.MarksFollow(text[l.End:]) || isRule(line) || isSnip(line) || isPicture(line) || strings.HasPrefix(line, "--------") ||
			len(words) == 0 && (strings.HasPrefix(line, "From: ") || quote.IsGreeting(line)) {
			continue
		}
		for word := range strings.FieldsSeq(Clip(line, 2*summaryBytes)) {
			if !strings.HasPrefix(word, "[cid:") {
				words = append(append(words, word...), ' ')
			}
		}
	}
	return Clip(strings.TrimSuffix(string(words), " "), summaryBytes)
}

// Clip shortens text to about limit bytes, at a space if one is near.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	if space := strings.LastIndexByte(text[:limit], ' '); space > limit*3/4 {
		limit = space
	}
	return text[:limit] + "…"
}
