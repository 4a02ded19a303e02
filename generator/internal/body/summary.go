package body

import (
	"strings"
	"unicode/utf8"

	"github.com/threadpress/threadpress/generator/internal/body/quote"
	"github.com/threadpress/threadpress/generator/internal/message"
)

const summaryBytes = 120

// OwnWords returns the first words that a message's author wrote, less a greeting.
func OwnWords(text string) string { return firstWords(text[:message.Footer(text)], ownWords) }

// Opening returns a message's [OwnWords], or else those that it quotes. It is empty
// if the text has only what a list or an archiver added.
func Opening(text string) string {
	if words := OwnWords(text); words != "" {
		return words
	}
	return firstWords(text[:message.Footer(text)], anyWords)
}

// Summary returns a message's [Opening] or, failing that, the start of whatever
// the text holds, so it is empty only for a blank text.
func Summary(text string) string {
	if words := Opening(text); words != "" {
		return words
	}
	for _, text := range []string{text[:message.Footer(text)], text} {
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
		if len(words) > summaryBytes || source.endsAt(line) {
			break
		}
		if h := quote.ReadHeading(text[l.Start:]); h.Kind != quote.NoHeading {
			if headingEnd = l.Start + h.Length; len(words) > 0 && !quote.MarksFollow(text[headingEnd:]) {
				break
			}
			continue
		}
		introducesQuote := quote.IsAttribution(line) && quote.MarksFollow(text[l.End:])
		if introducesQuote || isWordless(line) || len(words) == 0 && isPreamble(line) {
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

// endsAt reports whether a summary takes nothing from a trimmed line, or from below it.
func (source wordSource) endsAt(line string) bool {
	if opensNote(line) || line == "-----BEGIN PGP SIGNATURE-----" {
		return true
	}
	return source == ownWords && (line == "--" || line == "---" || strings.HasPrefix(line, "diff --git "))
}

// isWordless reports whether a trimmed line only divides the text, or stands for something that is left out.
func isWordless(line string) bool {
	return isRule(line) || isSnip(line) || isPicture(line) || strings.HasPrefix(line, "--------")
}

// isPreamble reports whether a trimmed line is one that may stand above a mail's first words.
func isPreamble(line string) bool {
	return strings.HasPrefix(line, "From: ") || opensSignedText(line) || quote.IsGreeting(line)
}

// opensSignedText reports whether a line is one of those that RFC 4880, section 7, puts above signed text.
func opensSignedText(line string) bool {
	return line == "-----BEGIN PGP SIGNED MESSAGE-----" || strings.HasPrefix(line, "Hash: ") && !strings.Contains(line[len("Hash: "):], " ")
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
