package quote

import "strings"

// History returns the offset of the earlier mail that a reply repeats with no quote
// marks, as Outlook's do, or len(text). It starts at a header, or at a mailer's
// attribution that has the author's words above it and no marks anywhere below.
// A header above marked lines does not count, since whatever has no marks below it
// is the author's. Nor does a forward's.
//
// This goes by shape alone. Package body adds what the subject and the thread tell.
func History(text string) int {
	lastMarked := strings.LastIndex(text, "\n>")
	for start := 0; start < len(text); {
		length := strings.IndexByte(text[start:], '\n') + 1
		if length == 0 {
			length = len(text) - start
		}
		if text[start] != '>' {
			h := ReadHeading(text[start:])
			if h.Kind == Header && !MarksFollow(text[start+h.Length:]) ||
				h.Kind == Attribution && h.Dated && start > lastMarked && !MarksFollow(text[start+h.Length:]) && SaysSomething(text[:start]) {
				return start
			}
			length = max(length, h.Length)
		}
		start += length
	}
	return len(text)
}

// MarksFollow reports whether the first line of text that is not blank has a quote mark.
func MarksFollow(text string) bool {
	text = strings.TrimLeft(text[:min(len(text), 200)], " \t\n\u00a0")
	return firstMark(text) != ""
}

// SaysSomething reports whether text is more than white space and a greeting.
func SaysSomething(text string) bool {
	first, rest, _ := strings.Cut(strings.TrimSpace(text[:min(len(text), 500)]), "\n")
	return rest != "" || first != "" && !IsGreeting(first)
}

var greetings = strings.Fields("hi hello hey dear greetings good hola estimado estimada estimados estimadas buenas buenos hallo liebe lieber guten bonjour salut ciao olá oi hej hoi привет здравствуйте 你好 您好 こんにちは")

// IsGreeting reports whether a trimmed line only greets, as "Hi Ann" or "Ann," does.
func IsGreeting(line string) bool {
	const longest, mostWords = 48, 5
	if len(line) > longest {
		return false
	}
	words := strings.Fields(line)
	if len(words) == 0 {
		return false
	}
	first := strings.ToLower(strings.Trim(words[0], ",.:!¡，"))
	for _, greeting := range greetings {
		if first == greeting && (first != "good" || strings.HasSuffix(line, ",")) {
			// "Hi, it broke" goes on to say something.
			return len(words) <= mostWords && (len(words) <= 3 || !strings.Contains(strings.TrimRight(line, ",."), ","))
		}
	}
	return len(words) == 1 && strings.HasSuffix(line, ",")
}
