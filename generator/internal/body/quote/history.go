package quote

import (
	"slices"
	"strings"
)

// The labels of the header that Outlook puts above the mail that it answers.
var (
	fromLabels = []string{"From", "Von", "De", "Da", "Van", "Från", "Fra", "Od", "От", "Lähettäjä", "Feladó", "Kimden", "发件人", "寄件者", "差出人", "보낸 사람"}
	sentLabels = []string{
		"Sent", "Gesendet", "Envoyé", "Enviado", "Enviado el", "Enviada", "Enviada em", "Inviato", "Verzonden", "Skickat", "Sendt",
		"Wysłano", "Odesláno", "Отправлено", "Lähetetty", "Elküldve", "Gönderildi", "发送时间", "寄件日期", "送信日時", "보낸 날짜",
	}
)

// History returns the offset of the earlier mail that a reply repeats with no quote
// marks, as Outlook's do, or len(text). It starts at "Original Message", or at a
// header that says when that mail was sent. A header above marked lines does not
// count, since whatever has no marks below it is the author's.
func History(text string) int {
	for start := 0; start < len(text); {
		line, rest, _ := strings.Cut(text[start:], "\n")
		if startsHistory(line, rest) && !marksFollow(rest) {
			return start
		}
		start += len(line) + 1
	}
	return len(text)
}

func startsHistory(line, rest string) bool {
	if line = strings.TrimLeft(line, " "); strings.HasPrefix(line, "---") {
		return strings.EqualFold(strings.Trim(line, "- "), "Original Message")
	}
	if !slices.Contains(fromLabels, label(line)) {
		return false
	}
	second, rest, _ := strings.Cut(rest, "\n")
	third, _, _ := strings.Cut(rest, "\n")
	// A long From may be wrapped. On a Mac it is "Date", which in a pasted commit no "To" follows.
	return slices.Contains(sentLabels, label(second)) || slices.Contains(sentLabels, label(third)) ||
		label(second) == "Date" && label(third) == "To"
}

// label returns the short name before a line's colon, or "".
func label(line string) string {
	const longest = 24
	colon := strings.IndexAny(line[:min(len(line), longest)], ":：")
	if colon < 0 {
		return ""
	}
	return strings.Trim(line[:colon], "* \u00a0")
}

// marksFollow reports whether the lines of a header, or the first below it, are quoted.
func marksFollow(text string) bool {
	const mostLines = 30
	n, ended := 0, false
	for line := range strings.Lines(text) {
		blank := strings.TrimSpace(line) == ""
		if n++; line[0] == '>' || ended && !blank || n > mostLines {
			return line[0] == '>'
		}
		ended = ended || blank
	}
	return false
}
