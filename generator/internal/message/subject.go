package message

import (
	"strings"
	"unicode"

	"github.com/threadpress/threadpress/generator/internal/body/quote"
)

// replyMarks are what mailers in various languages write for "Re".
var replyMarks = map[string]bool{
	"re": true, "aw": true, "antw": true, "antwort": true, "sv": true, "vs": true, "odp": true, "res": true,
	"rif": true, "ynt": true, "vá": true, "ré": true, "réf.": true, "απ": true, "σχετ": true, "отв": true, "ответ": true,
	"回复": true, "回覆": true, "答复": true, "答覆": true, "返信": true, "회신": true, "답장": true, "תשובה": true,
	"השב": true, "رد": true, "پاسخ": true, "відп": true, "відповідь": true, "отг": true, "ตอบ": true, "ตอบกลับ": true,
	"उत्तर": true, "trả lời": true, "svar": true, "antwoord": true, "válasz": true, "odpověď": true, "odpowiedź": true,
}

// TrimReply returns subject without the reply marks that start it, and without any
// list tag that stands before one: "[kiln-dev] Re: AW: Glaze" gives "Glaze".
func TrimReply(subject string) (rest string, isReply bool) {
	rest = subject
	for s := subject; ; {
		if after, ok := cutReplyMark(s); ok {
			s, rest, isReply = after, after, true
		} else if s, ok = cutListTag(s); !ok {
			return rest, isReply
		}
	}
}

// cutReplyMark cuts "Re:", "RE :", "Re[2]:" or "Re^2:" from the start of s.
func cutReplyMark(s string) (rest string, ok bool) {
	if mark, rest := cutMark(s); replyMarks[mark] {
		return rest, true
	}
	return strings.TrimLeft(s, " "), false
}

// cutMark returns the word before an early colon, in lower case and with no count, and what follows.
func cutMark(s string) (mark, rest string) {
	const longest = 24
	s = strings.TrimLeft(s, " ")
	i := quote.IndexColon(s[:min(len(s), longest)])
	if i < 0 {
		return "", s
	}
	return strings.ToLower(strings.TrimRight(s[:i], " \u00a0[]()^*0123456789")), strings.TrimLeft(s[i:], ":： ")
}

// cutListTag cuts a bracketed tag from the start of s, unless it is a patch's.
func cutListTag(s string) (rest string, ok bool) {
	s = strings.TrimLeft(s, " ")
	if !strings.HasPrefix(s, "[") {
		return s, false
	}
	tag, rest, closed := strings.Cut(s[1:], "]")
	for word := range strings.FieldsFuncSeq(strings.ToLower(tag), func(r rune) bool { return r == ' ' || r == ',' }) {
		stem := strings.TrimRightFunc(word, unicode.IsDigit)
		switch stem {
		case "patch", "patchv", "patchset", "rfc", "resend", "pull", "v":
			return s, false
		}
		if number, numbered := strings.CutSuffix(stem, "/"); numbered && strings.TrimFunc(number, unicode.IsDigit) == "" {
			return s, false
		}
	}
	return rest, closed
}

// bareSubject returns what lists leave alone of a subject. They add their tags,
// move "Re:" around them, and fold the line anew.
func bareSubject(subject string) string {
	subject, _ = TrimReply(subject)
	for rest, ok := cutListTag(subject); ok; rest, ok = cutListTag(subject) {
		subject = rest
	}
	return strings.ReplaceAll(subject, " ", "")
}
