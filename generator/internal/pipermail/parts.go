package pipermail

import (
	"regexp"
	"strings"
)

// A Part is a run of a body's text, or a note that stands in the place of a MIME part.
type Part struct {
	Text      string
	MediaType string // of what a note stands for; "" for text
	Name      string // of the file that a note stands for
}

var (
	// Mailman's dividers, unlike those that mailers draw, have a long rule on each side.
	isMailmanDivider = regexp.MustCompile(`^(?:-{9,15}[^-]+-{9,15}|━{5,}[^━]+━{5,})\s*$`).MatchString
	// What Mailman leaves of a part that it does not keep is one line. In any language, that names the type.
	skippedPart = regexp.MustCompile(`^(?:.{0,60}\b((?:multipart|message)/[\w.+-]+).{0,40}|HTML attachment scrubbed and removed)$`)
)

// Parts cuts the text of a message at Pipermail's dividers and notes.
func Parts(text string) (parts []Part) {
	lines := splitLines(text)
	addText := func(lines []string) {
		for len(lines) > 0 {
			n := 0
			for n < len(lines) && !isMailmanDivider(lines[n]) {
				n++
			}
			run := strings.Join(lines[:n], "")
			if skippedPart.MatchString(strings.TrimSpace(run)) {
				parts = append(parts, Part{MediaType: plainType})
			} else if strings.TrimSpace(run) != "" {
				parts = append(parts, Part{Text: run})
			}
			lines = lines[min(n+1, len(lines)):]
		}
	}
	done := 0
	for _, n := range findNotes(lines) {
		addText(lines[done:n.start])
		parts, done = append(parts, Part{MediaType: n.mediaType, Name: n.name}), n.end
	}
	addText(lines[done:])
	return parts
}
