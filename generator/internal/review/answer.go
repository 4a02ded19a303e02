package review

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/threadpress/threadpress/generator/internal/body/quote"

	"github.com/threadpress/threadpress/generator/internal/patch"
)

// trimAnswer returns the lines between two quotes less what is no answer: snip
// marks and tags, the attribution of the next quote and, at the end of a reply,
// its sign-off. It returns none if they hold only greetings and thanks.
func trimAnswer(lines []replyLine, endsReply bool) []replyLine {
	for len(lines) > 0 && isSnip(lines[0].text) {
		lines = lines[1:]
	}
	for n := trailingNonAnswer(lines, endsReply); n > 0; n = trailingNonAnswer(lines, endsReply) {
		lines = lines[:len(lines)-n]
	}
	if !slices.ContainsFunc(lines, func(line replyLine) bool { return !isCourtesy(line.text) }) {
		return nil
	}
	return lines
}

// trailingNonAnswer returns how many of the last lines make one thing that is no answer.
func trailingNonAnswer(lines []replyLine, endsReply bool) int {
	n := len(lines)
	if n == 0 {
		return 0
	}
	switch last := lines[n-1].text; {
	case isSnip(last):
		return 1
	case patch.IsTag(last):
		if n > 1 && introducesNext(lines[n-2].text) && (n == 2 || lines[n-3].end < lines[n-2].start) && isFormula(lines[n-2].text) {
			return 2 // "With that fixed:"
		}
		return 1
	case endsReply:
		if isCourtesy(last) || isSignOff(lines) {
			return 1
		}
	case quote.IsAttribution(last):
		if n > 1 && lines[n-2].end == lines[n-1].start && startsAttribution(lines[n-2].text) {
			return 2 // it was wrapped
		}
		return 1
	}
	return 0
}

func introducesNext(text string) bool {
	return strings.HasSuffix(text, ":") || strings.HasSuffix(text, ",")
}

// isFormula tells "With those nits fixed:" from "Use a tab here. With that fixed:".
func isFormula(text string) bool {
	const mostOtherWords = 2
	other := 0
	for word := range words(text) {
		if !fillers.has(word) && !courteousWords.has(word) && !formulaWords.has(word) {
			other++
		}
	}
	return other <= mostOtherWords
}

func startsAttribution(text string) bool {
	first, _, _ := strings.Cut(text, " ")
	return (first == "On" || first == "Am" || first == "Le" || first == "El") && strings.ContainsAny(text, "0123456789")
}

type wordSet map[string]bool

func newWordSet(words string) wordSet {
	set := wordSet{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// has reports whether a word is in the set, whatever its case.
func (set wordSet) has(word string) bool { return len(word) < 16 && set[strings.ToLower(word)] }

// hasAny reports whether any word of text is in the set.
func (set wordSet) hasAny(text string) bool {
	for word := range words(text) {
		if set.has(word) {
			return true
		}
	}
	return false
}

func words(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) })
}

func isCapitalised(word string) bool {
	first, size := utf8.DecodeRuneInString(word)
	return unicode.IsUpper(first) && word[size:] == strings.ToLower(word[size:])
}

var (
	// A courtesy has one of courteousWords, and otherwise only fillers and names.
	courteousWords = newWordSet(`thanks thank thx cheers regards greetings br sincerely best hi hello hey ping
		lgtm good fine applied queued otherwise anyway`)
	fillers = newWordSet(`a add addressed advance again all also and apart are aside awesome but can change else everything feel fixed for
		free from gentle great guys i in is it kind look looks lot many me much nit nits now ok okay other overall patch please
		rest review reviewing s seems series so than that the these this those to too up very warm wishes with work you your`)
	formulaWords = newWordSet(`above added anyways as bits case changes comment comments either have if minor modulo my of on once
		or part parts regardless resolved way well`)
	// terseAnswers are answers of one word, which could be taken for a name.
	terseAnswers = newWordSet(`ack again agree agreed correct ditto done drop dropped exactly fixed gotcha here indeed likewise no nope
		ok okay redundant remove right same sure true typo unrelated unused whitespace why yeah yep yes`)
)

// isCourtesy reports whether text says no more than "thanks, Ada" or "looks good".
func isCourtesy(text string) bool {
	if len(text) > 80 || strings.HasSuffix(text, "?") {
		return false
	}
	courteous := false
	for word := range words(text) {
		if courteousWords.has(word) {
			courteous = true
		} else if !fillers.has(word) && (!courteous || !isCapitalised(word)) {
			return false
		}
	}
	return courteous
}

// isSignOff reports whether the last of lines is the writer's name.
func isSignOff(lines []replyLine) bool {
	last := lines[len(lines)-1]
	name := strings.Trim(last.text, "-—~/. ")
	if len(name) > 30 || strings.Count(name, " ") > 2 || strings.ContainsAny(name, "?!;:(){}_*/=#\t0123456789") || terseAnswers.hasAny(name) {
		return false
	}
	if len(lines) > 1 {
		above := lines[len(lines)-2]
		if isCourtesy(above.text) || patch.IsTag(above.text) {
			return true
		}
		if above.end == last.start || strings.HasSuffix(above.text, ":") {
			return false
		}
	}
	for word := range strings.FieldsSeq(name) {
		if word != name && !isCapitalised(word) {
			return false
		}
	}
	return true
}
