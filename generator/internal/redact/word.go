package redact

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// One word of a name may be an ordinary word too, as "Will" and "Mark" are. These
// say what stands before and after it, on its line, where it is a name.
var (
	signing       = regexp.MustCompile(`(?i)(?:^|regards,|thanks,|cheers,|best,|saludos,)[\s|/~*_—–-]*$`)
	greeting      = regexp.MustCompile(`(?i)(?:\b(?:hi|hello|hey|dear|thanks|thank you|thx|sorry|hola|gracias|estimad[oa]|hallo|danke|bonjour|salut|merci|ciao|mr|mrs|ms|dr)[,.]? +|(?:^|\s)@)$`)
	fieldLabel    = regexp.MustCompile(`(?i)(?:\b(?:from|to|cc|de|para|von|an|author)|-by)\*? ?:\*?\s*(?:.*[;,]\s*)?["']?$|on behalf of $`)
	endOfName     = regexp.MustCompile(`^["']?\s*(?:$|[,;!.:<\[(]|&lt;)`)
	endOfLine     = regexp.MustCompile(`^[\s.,*_]*$`)
	attribution   = regexp.MustCompile(`^["']?,? +(?:wrote|writes|said|says|asked|asks|suggested|suggests|thinks|mentioned|pointed|reported|replied|can |could |will |would |should |did |has |had |already|previously|and I |via|schrieb|escribi|a écrit|ha scritto|escreveu|napisa|skrev|schreef)|^(?:'|’|&#39;)s\b`)
	midSentence   = regexp.MustCompile(`(?:^|\s)(?:\p{Ll}+,?|&|As|And|But|If|When|Maybe|Perhaps|Since|So) $|^\s*\p{Lu}\p{Ll}+/$`)
	article       = regexp.MustCompile(`(?i)\b(?:the|a|an|this|that|my|your|our|el|la|un|una|der|die|das|den|dem|ein|eine|le|une) $`)
	surname       = regexp.MustCompile(`^,? \p{Lu}[\pL.]`)
	lastNameFirst = regexp.MustCompile(`[\pL\d:],? \p{Lu}\p{Ll}*[^\P{Ll}y], $`)
	addressing    = regexp.MustCompile(`^(?:> |:\s*$|(?:/| & | and )\p{Lu}\p{Ll})`)
	beforeDate    = regexp.MustCompile(`(?i)\b(?:in|of|on|since|until|till|by|before|after|last|next|early|late|mid|around|de|en|im|am|seit) $`)
	afterDate     = regexp.MustCompile(`^[ ,.']*\d`)
	inAddress     = regexp.MustCompile(`^\.\p{Ll}`)
	calendar      = regexp.MustCompile(`^(?:Jan|January|Feb|Mar|March|Apr|April|May|Jun|June|Jul|July|Aug|August|Sep|Oct|Nov|Dec|Mon|Sat|Sun|Sunday|Friday|Mai|Juli|Juni|Julio|Abril)$`)
)

// wordBlanks finds where one word of a name stands as a name in text. If it is the
// sender's name too, it stays where it is alone on a line that is no quote.
func wordBlanks(text, word string, isHTML, isSenders bool) (found []blank) {
	const reach = 80
	opens, closes := "\n>", "\r\n"
	if isHTML {
		closes += "<"
	}
	for end := 0; ; {
		i := strings.Index(text[end:], word)
		if i < 0 {
			return found
		}
		start := end + i
		end = start + len(word)
		before, after := text[max(0, start-reach):start], text[end:min(len(text), end+reach)]
		before = before[strings.LastIndexAny(before, opens)+1:]
		if i := strings.IndexAny(after, closes); i >= 0 {
			after = after[:i]
		}
		if isSenders && strings.HasSuffix(text[:start], "\n") && endOfLine.MatchString(after) {
			continue
		}
		if standsAsName(spaces.Replace(before), word, spaces.Replace(after)) {
			found = append(found, blank{start, end, anonymousName})
		}
	}
}

var spaces = strings.NewReplacer("&nbsp;", " ", "\u00a0", " ")

func standsAsName(before, word, after string) bool {
	left, _ := utf8.DecodeLastRuneInString(before)
	right, _ := utf8.DecodeRuneInString(after)
	first, _ := utf8.DecodeRuneInString(word)
	inWord := func(r rune) bool { return isSpacedLetter(r) || unicode.IsDigit(r) || r == '_' }
	switch {
	case inWord(left) || inWord(right) || right == '@' || right == '-' || inAddress.MatchString(after):
		return false
	case lastNameFirst.MatchString(before) && !greeting.MatchString(before) && !signing.MatchString(before):
		return false
	case left == '[' && right == ':': // a maintainer's note among trailers
		return unicode.IsUpper(first)
	case fieldLabel.MatchString(before) && endOfName.MatchString(after) && !surname.MatchString(after):
		return true
	case !unicode.IsUpper(first): // "the mark says" and "thanks, will do"
		return strings.HasPrefix(after, " wrote:") || greeting.MatchString(before) && endOfName.MatchString(after) ||
			strings.Trim(before, "- ") == "" && strings.TrimSpace(after) == "" && !strings.HasPrefix(before, "  ")
	case attribution.MatchString(after):
		return !article.MatchString(before)
	case greeting.MatchString(before):
		return endOfName.MatchString(after) || !surname.MatchString(after) && !strings.HasSuffix(before, ". ")
	case signing.MatchString(before):
		return endOfLine.MatchString(after) || strings.HasPrefix(after, ", ") && !surname.MatchString(after) || addressing.MatchString(after)
	}
	isDate := calendar.MatchString(word) && (beforeDate.MatchString(before) || afterDate.MatchString(after))
	return midSentence.MatchString(before) && !article.MatchString(before) && !isDate && (right == ',' || !surname.MatchString(after))
}
