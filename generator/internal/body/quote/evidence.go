package quote

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// judgeRun decides whether the run of lines with doubtful marks at start is a
// quote. Their indents may differ, since editors and mailers disturb them.
func (s *Scanner) judgeRun(start int) {
	mark := firstMark(s.text[start:])
	unindented := strings.TrimLeft(mark, " \t")
	name, isAngle := strings.CutSuffix(unindented, ">")

	s.runEnd, s.isQuote = start, false
	lastMark := mark
	for line := range strings.Lines(s.text[start:]) {
		next := firstMark(line)
		if isCertain(next) || strings.TrimLeft(next, " \t") != unindented {
			break
		}
		s.runEnd, lastMark = s.runEnd+len(line), next
		if !s.isQuote {
			_, length := countMarks(line, next)
			s.isQuote = next == s.accepted || isDiffLine(line[length:]) || isAngle && startsSentence(line[length:])
		}
	}

	// Thunderbird puts a space before the lines of a quote that were edited. A
	// deeper indent beside a quote is a program's output, such as a linker's.
	joinsQuote := func(m string) bool { return m == " >" || m == unindented && isAngle }
	before := s.text[:start]
	s.isQuote = s.isQuote || mark != unindented && isInitials(name) ||
		joinsQuote(mark) && isCertain(firstMark(lastLine(before))) ||
		joinsQuote(lastMark) && isCertain(firstMark(s.text[s.runEnd:]))

	introduced := IsAttribution(strings.TrimSpace(lastLine(strings.TrimRight(before, " \t\n"))))
	if introduced || s.isQuote && isAngle && name != "" {
		s.isQuote, s.accepted = true, mark
	}
}

// lastLine returns the last line of text, without its line end.
func lastLine(text string) string {
	text = strings.TrimSuffix(text, "\n")
	return text[strings.LastIndexByte(text, '\n')+1:]
}

// IsAttribution reports whether a trimmed line introduces a quote, as "On
// Monday, Ann wrote:" does.
func IsAttribution(line string) bool {
	return endsInColon(line) && (containsAny(line, verbs) || strings.Contains(line, "@") && strings.HasSuffix(line, ">:"))
}

var verbs = []string{
	"wrote", "writes", "schrieb", "écrit", "escribi", "escreveu", "escriure", "scritto", "schreef", "skrev", "napisał", "napsal", "kirjoitti",
	"写道", "寫道", "пишет", "написал", "書きました", "작성",
}

// prompts are those that could be taken for a person's initials.
var prompts = []string{"CLI", "CMD", "DB", "DOS", "GDB", "IDL", "PS", "SQL"}

func isInitials(name string) bool {
	return (len(name) == 2 || len(name) == 3) && name == strings.ToUpper(name) && !slices.Contains(prompts, name)
}

// isDiffLine reports whether a line can only have come from a diff.
func isDiffLine(line string) bool {
	return slices.ContainsFunc([]string{"+\t", "-\t", "@@ -", "diff --git "},
		func(prefix string) bool { return strings.HasPrefix(line, prefix) })
}

// startsSentence reports whether a line opens with several plain words. A shell
// command can too, so one of them must have a capital or punctuation.
func startsSentence(line string) bool {
	const enough = 4
	words, isProse := 0, false
	for field := range strings.FieldsSeq(line) {
		field = strings.Trim(field, "*") // emphasis
		word := strings.TrimRight(field, ",.?!")
		if word == "" || strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) && r != '\'' && r != '’' }) {
			return false
		}
		first, size := utf8.DecodeRuneInString(word)
		isProse = isProse || word != field || unicode.IsUpper(first) && !strings.ContainsFunc(word[size:], unicode.IsUpper)
		if words++; words >= enough && isProse {
			return true
		}
	}
	return false
}
