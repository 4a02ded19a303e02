package review

import (
	"strings"

	"github.com/threadpress/threadpress/generator/internal/body"
	"github.com/threadpress/threadpress/generator/internal/body/quote"
	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/patch"
)

// A replyLine is a line of a reply that is not blank.
type replyLine struct {
	start, end int    // the whole line, with its line end
	depth      int    // how many quote marks it has
	text       string // what follows them, trimmed
}

// appendReplyLines appends the lines of a reply, down to its signature or footer.
func appendReplyLines(lines []replyLine, reply string) []replyLine {
	reply = reply[:message.Footer(reply)]
	lastDashes, dashes := 0, 0
	for l := range body.Lines(reply, patch.Parse(reply)) {
		text := strings.TrimSpace(reply[l.Content:l.End])
		if text == "--" && reply[l.Start] == '-' {
			if reply[l.Start:l.End] != "--\n" {
				break
			}
			lastDashes, dashes = len(lines), dashes+1
		}
		if text != "" {
			lines = append(lines, replyLine{l.Start, l.End, int(l.Depth), text})
		}
	}
	// Some set code off between two such lines, so the second of a pair starts nothing.
	if dashes > 0 && isSignature(lines[lastDashes+1:], dashes%2 == 0) {
		return lines[:lastDashes]
	}
	return lines
}

// isSignature reports whether the lines below a bare "--" are a signature whose mark
// has lost its space. They are if they are few, and neither code nor more answers.
func isSignature(lines []replyLine, closesPair bool) bool {
	const mostLines, longestName = 8, 72
	own := lines[:runEnd(lines, 0, false)]
	if len(own) == 0 {
		return len(lines) == 0 && !closesPair
	}
	first := own[0].text
	if closesPair || len(first) > longestName || strings.ContainsAny(first[len(first)-1:], "?;{}") {
		return false
	}
	if quote.IsAttribution(own[len(own)-1].text) { // it stands above the mail that it answers
		return len(own) <= mostLines+2 && runEnd(lines, len(own), true) == len(lines)
	}
	isProse := strings.Count(first, " ") >= 7 && !strings.Contains(first, "@")
	return len(own) <= mostLines && !isProse && runEnd(lines, len(own), true) == len(lines)
}

// isSnip reports whether text stands for something cut from a quote: "[...]",
// "<snip>", "--8<--", "[ 40 lines skipped ]".
func isSnip(text string) bool {
	if len(text) > 50 || len(text) > 12 && strings.IndexByte("[<(.*-", text[0]) < 0 {
		return false
	}
	inner := strings.Trim(text, "[]<>(){}*-. \t…")
	if inner == "" {
		return strings.Contains(text, "..") && text[0] != '-' || strings.Contains(text, "…") || text == "[]" || text == "."
	}
	bracketed := strings.IndexByte("[<(", text[0]) >= 0 && strings.IndexByte("]>)", text[len(text)-1]) >= 0
	if !bracketed && len(inner) > len("snipped") {
		return false
	}
	for word := range strings.FieldsSeq(inner) {
		switch strings.ToLower(word) {
		case "snip", "snipped", "cut", "skip", "skipped", "trim", "trimmed", "elided", "omitted", "deleted":
			return bracketed || text[0] != '-' || text[len(text)-1] == '-'
		case "8":
			return strings.Contains(text, "8<") || strings.Contains(text, ">8")
		}
	}
	return false
}
