package review

import (
	"regexp"
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/patch"
)

// A quote of at most shortQuote lines was trimmed to what the answer is about.
const shortQuote = 12

var (
	tagWords     = newWordSet(`fixes sob signed signoff tag tags stable cc link closes`)
	objections   = newWordSet(`but however though although except nit should`)
	verdictWords = newWordSet(`applied applying queued merged picked lgtm otherwise overall ping`)
)

// isLocal reports whether an answer belongs under the lines at s. Any answer to the
// diff does. People write general remarks where the commit message ends, so there
// it takes a trimmed quote, or words that point at the lines.
func (t *Target) isLocal(s quotedRange, answer string, afterCut bool) bool {
	start, at := t.textEnd(s.Start+1), t.textEnd(s.End)
	trimmed := s.Start > 0 && !s.resumes && t.lineCount(s.Range) <= shortQuote
	opening, _, _ := strings.Cut(answer[:min(len(answer), 400)], "\n\n")
	switch {
	case at > t.diffEnd && t.diff == t.diffEnd:
		return false
	case afterCut:
		return t.isNamedIn(answer, at)
	case at > t.diff:
		return at < t.diffEnd || !isReminder(answer)
	case at > t.diffstat:
		return false
	case at > t.messageEnd:
		return trimmed && start > t.messageEnd
	case at > t.trailers:
		return tagWords.hasAny(opening)
	}
	return true
}

// reminder matches the ways to ask whether anyone has looked at a patch.
var reminder = regexp.MustCompile(`(?i)\bping\b|\bany (\w+ )?(comments?|feedback|updates?|thoughts|news)\b`)

func isReminder(answer string) bool { return len(answer) < 400 && reminder.MatchString(answer) }

// isNamedIn reports whether text uses an identifier from the changed lines just
// before an offset in the patch.
func (t *Target) isNamedIn(text string, at int) bool {
	const nearLines, nearBytes = 10, 1000
	line, _ := slices.BinarySearch(t.textEnds, at)
	from := max(t.textEnds[max(line-nearLines, 0)], t.diff, at-nearBytes)
	text = text[:min(len(text), nearBytes)]
	for line := range strings.Lines(t.text[min(from, at):at]) {
		if line[0] != '+' && line[0] != '-' || strings.HasPrefix(line, "+++") || strings.HasPrefix(line, "---") {
			continue
		}
		for name := range strings.FieldsFuncSeq(line, func(r rune) bool { return r > 0x7f || !inName[r] }) {
			// Only names that cannot be taken for words of prose will do.
			if len(name) >= 4 && (strings.Contains(name, "_") || name[1:] != strings.ToLower(name[1:])) && strings.Contains(text, name) {
				return true
			}
		}
	}
	return false
}

// isVerdict reports whether the last answer of a reply opens by approving of or
// taking the whole patch, and goes on to no question or objection.
func isVerdict(answer []replyLine) bool {
	if slices.ContainsFunc(answer, func(line replyLine) bool { return strings.HasSuffix(line.text, "?") || objections.hasAny(line.text) }) {
		return false
	}
	for len(answer) > 1 && isCourtesy(answer[0].text) && !verdictWords.hasAny(answer[0].text) {
		answer = answer[1:]
	}
	first := strings.ToLower(answer[0].text)
	if patch.IsTag(first) || strings.Contains(first, "-by:") || strings.HasPrefix(first, "looks good") || strings.HasPrefix(first, "looks fine") {
		return true
	}
	n := 0
	for word := range words(first) {
		if n++; n > 3 {
			break
		}
		// "Otherwise the lock leaks" is no verdict.
		if verdictWords.has(word) && (word != "otherwise" || strings.Contains(first, "look")) {
			return true
		}
	}
	return false
}
