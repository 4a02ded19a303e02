package body

import (
	"strings"
	"unicode/utf8"
)

// Summary returns the first words that a message's author wrote.
func Summary(text string) string {
	const limit = 120
	words := make([]byte, 0, 2*limit)
	// A summary ends where a patch's diff starts, so the diff need not be parsed.
	for l := range Lines(text, nil) {
		if l.Depth > 0 {
			continue
		}
		line := strings.TrimSpace(text[l.Start:l.End])
		if len(words) > limit || line == "--" || line == "---" || strings.HasPrefix(line, "diff --git ") {
			break
		}
		if line == "" || strings.HasSuffix(line, "wrote:") || strings.HasSuffix(line, "writes:") ||
			len(words) == 0 && strings.HasPrefix(line, "From: ") {
			continue
		}
		if len(words) > 0 {
			words = append(words, ' ')
		}
		words = append(words, Clip(line, 2*limit)...)
	}
	return Clip(string(words), limit)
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
