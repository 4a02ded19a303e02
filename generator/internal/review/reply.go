package review

import (
	"strings"

	"github.com/threadpress/threadpress/generator/internal/body"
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
	for l := range body.Lines(reply, patch.Parse(reply)) {
		text := strings.TrimSpace(reply[l.Content:l.End])
		if text == "--" && reply[l.Start] == '-' {
			break
		}
		if text != "" {
			lines = append(lines, replyLine{l.Start, l.End, int(l.Depth), text})
		}
	}
	return lines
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
