package digest

import (
	"regexp"
	"strings"
)

var (
	paragraphBreak = regexp.MustCompile(`\n([ \t]*\n)+`)
	// Servers translate their mastheads and footers, but these parts of them stay.
	serverText = regexp.MustCompile(`(?i)\bto (un)?subscribe|-(request|owner|leave|help)(@| \pL+ \S+\.\pL)|/listinfo/|(majordomo|listserv)@|"Re: |\A.*\n\t\S+@\S+\z|` +
		`\A_{20,}\n|\AThere (is|are) \d+ messages? total|Volume \d+ : (Number|Issue) \d+`)
	// A table of contents has a short heading, and numbered entries. Either may stand alone.
	contents = regexp.MustCompile(`\A(.{1,30}[:：][ \t]*(\n|\z))?([ \t]*1\. .*(\n([ \t]|\d+\. ).*)*|[-=_* ]*)\z`)
	// Majordomo does not number its entries.
	contentsHeading = regexp.MustCompile(`(?i)\A\s*(in this issue|today's topics|topics.*|contents):\s*(\n|\z)`)
)

// notes returns the start of each paragraph in texts that a person wrote for the
// readers, as a moderator may at the head of a digest.
func notes(texts [][]byte, subject string) (found []string) {
	const shown, longestServerText = 60, 600
	title := titleOf(subject)
	for _, text := range texts {
		afterHeading := false
		for _, p := range paragraphBreak.Split(string(text), -1) {
			p = strings.TrimRight(strings.TrimLeft(p, "\n"), " \t\n")
			isContents := afterHeading || contents.MatchString(p) || contentsHeading.MatchString(p)
			afterHeading = contentsHeading.MatchString(p) && !strings.Contains(p, "\n")
			isTitle := title != "" && len(p) < len(subject)+20 && strings.Contains(joinedWords(p), title)
			if isContents || isTitle || len(p) < longestServerText && serverText.MatchString(p) {
				continue
			}
			start := []rune(strings.Join(strings.Fields(p), " "))
			found = append(found, `"`+string(start[:min(len(start), shown)])+`"`)
		}
	}
	return found
}

var leadingTags = regexp.MustCompile(`^(\[[^]]*\] *)+`)

// titleOf returns the words of a digest's subject, less its tags.
func titleOf(subject string) string { return joinedWords(leadingTags.ReplaceAllString(subject, "")) }
