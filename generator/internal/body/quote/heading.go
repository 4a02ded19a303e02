package quote

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A HeadingKind is a way in which mailers introduce the mail that they repeat.
type HeadingKind uint8

// The kinds of heading.
const (
	NoHeading   HeadingKind = iota
	Attribution             // "On Monday, Ann wrote:"
	Header                  // fields such as From and Sent, perhaps below a rule
	Forward                 // a line that says that the mail is passed on, and its header
)

// A Heading is the lines that introduce a repeated mail.
type Heading struct {
	Kind    HeadingKind
	Length  int    // in bytes, with the last line end
	Subject string // of the repeated mail, if a header gives it; only its first line
	Dated   bool   // it says when that mail was sent, as only a mailer would
}

// ReadHeading returns the heading that starts text, whose lines may be quoted.
// It looks at a bounded number of lines.
func ReadHeading(text string) Heading {
	line, rest := nextLine(text)
	signs := signsIn(line)
	if signs == 0 {
		return Heading{}
	}
	if title, ok := banner(line); ok {
		h := readHeader(skipBlanks(rest))
		if h.Kind == Header {
			h.Length += len(text) - len(skipBlanks(rest))
		} else {
			h.Length = len(text) - len(skipFields(rest))
		}
		switch lower := strings.ToLower(title); {
		case containsAny(lower, forwardWords):
			h.Kind = Forward
		case lower == "original message":
			h.Kind = Header
		}
		if h.Kind != NoHeading {
			return h
		}
	}
	var h Heading
	if signs&colonSign != 0 {
		h = readHeader(text)
	}
	if h.Kind == NoHeading && signs&(colonSign|digitSign|addressSign) != 0 {
		h = readAttribution(text)
	}
	if h.Kind == NoHeading && signs&(colonSign|addressSign|slashSign) != 0 {
		h = readNotesHeader(text)
	}
	return h
}

// Each kind of heading needs some sign in its first line. Every line of all mail
// is tried, and one look at its bytes rules most of them out.
const (
	colonSign = 1 << iota
	digitSign
	addressSign
	slashSign
	ruleSign
)

var signOf = func() (signs [256]uint8) {
	for sign, bytes := range map[uint8]string{colonSign: ":" + "："[:1], digitSign: "0123456789", addressSign: "@<", slashSign: "/"} {
		for _, c := range []byte(bytes) {
			signs[c] = sign
		}
	}
	return signs
}()

func signsIn(line string) (signs uint8) {
	for _, c := range []byte(line) {
		signs |= signOf[c]
	}
	if opensRule(line) {
		signs |= ruleSign
	}
	return signs
}

func opensRule(line string) bool {
	return strings.HasPrefix(line, "--") || strings.HasPrefix(line, "___") || strings.HasPrefix(line, "===")
}

// nextLine cuts a line from text, and trims it of quote marks and white space.
func nextLine(text string) (line, rest string) {
	line, rest, _ = strings.Cut(text, "\n")
	for line != "" && (line[0] == '>' || line[0] == ' ' || line[0] == '\t') {
		line = line[1:]
	}
	return strings.TrimSpace(line), rest
}

// skipBlanks returns text without the first few blank lines.
func skipBlanks(text string) string {
	for range 4 {
		line, rest := nextLine(text)
		if line != "" {
			break
		}
		text = rest
	}
	return text
}

// skipFields returns text without the first few lines, if they have the labels of a header.
func skipFields(text string) string {
	for range 4 {
		line, rest := nextLine(text)
		if label, _ := cutLabel(line); fields[label] == 0 {
			break
		}
		text = rest
	}
	return text
}

var forwardWords = []string{
	"forwarded", "reenviad", "weitergeleitet", "transféré", "réexpédié", "inoltrat", "encaminhad", "doorgestuurd", "vidarebefordr", "videresend",
	"przekazan", "přeposlan", "välitetty", "пересыла", "переадресован", "пересланн", "转发", "轉寄", "転送", "전달",
}

// banner returns the words within a rule, as in "---- Original Message ----", or
// those of Apple's "Begin forwarded message:".
func banner(line string) (title string, ok bool) {
	const longest = 160
	if len(line) > longest {
		return "", false
	}
	if opensRule(line) {
		title = strings.Trim(line, "-_= ")
		return title, title != "" || len(line) >= 8
	}
	if !strings.HasSuffix(line, ":") || strings.Count(line, " ") > 4 {
		return "", false
	}
	return line, containsAny(strings.ToLower(line), forwardWords)
}

// A field is what a label in a header stands for.
type field uint8

const (
	fromField field = 1 << iota
	sentField
	dateField
	toField
	subjectField
	otherField
)

// fields has the labels of common languages. A header in another is known by its shape.
var fields = func() map[string]field {
	all := map[string]field{}
	for f, labels := range map[field]string{
		fromField:    "from,von,de,da,van,från,fra,od,от,від,lähettäjä,feladó,kimden,από,发件人,寄件者,差出人,보낸 사람",
		sentField:    "sent,gesendet,envoyé,envoyé le,enviado,enviado el,enviados,enviada,enviada em,inviato,verzonden,skickat,sendt,wysłano,odesláno,отправлено,lähetetty,elküldve,gönderildi,发送时间,寄件日期,送信日時,보낸 날짜",
		dateField:    "date,datum,fecha,data,dato,дата,日期,时间,日付,日時,날짜",
		toField:      "to,an,à,a,para,aan,till,til,do,komu,кому,vastaanottaja,címzett,kime,收件人,收件者,宛先,받는 사람",
		subjectField: "subject,betreff,objet,sujet,asunto,assunto,assumpte,oggetto,onderwerp,ämne,emne,temat,předmět,тема,aihe,tárgy,konu,主题,主旨,件名,제목",
		otherField:   "cc,bcc,kopie,kopia,copia,копия,抄送,副本,참조,reply-to,reply to,responder a,antwort an,sent by,enviado por,importance,importancia,organization,message-id,attachments",
	} {
		for label := range strings.SplitSeq(labels, ",") {
			all[label] = f
		}
	}
	return all
}()

// cutLabel returns the short name before a line's colon, in lower case, and what
// follows it. The name is "" if the line is no field.
func cutLabel(line string) (label, value string) {
	const longest = 32
	colon := IndexColon(line[:min(len(line), longest)])
	if colon <= 0 || strings.HasPrefix(line[colon:], "://") {
		return "", ""
	}
	label = strings.Trim(line[:colon], "* \u00a0")
	if strings.Count(label, " ") > 2 || strings.ContainsFunc(label, func(r rune) bool { return r < utf8.RuneSelf && !unicode.IsLetter(r) && r != ' ' && r != '-' }) {
		return "", ""
	}
	return strings.ToLower(label), strings.TrimLeft(line[colon:], ":：* \t\u00a0")
}

// IndexColon returns the index of the first colon in s, of either width, or -1.
// strings.IndexAny decodes every character for that.
func IndexColon(s string) int {
	narrow := strings.IndexByte(s, ':')
	if narrow >= 0 {
		s = s[:narrow]
	}
	if wide := strings.Index(s, "："); wide >= 0 {
		return wide
	}
	return narrow
}

// readHeader reads fields that say who sent a mail and when, in any order and
// any language. They may be wrapped, or have blank lines between them.
func readHeader(text string) Heading {
	const mostLines, mostWrapped = 40, 2
	line, _ := nextLine(text)
	first, sender := cutLabel(line)
	if second, _ := nextLine(text[strings.IndexByte(text, '\n')+1:]); fields[first] == 0 && first != "" {
		if label, _ := cutLabel(second); fields[label] == fromField {
			return Heading{} // the last line of a signature
		}
	}
	if first == "" || fields[first] == 0 && (!hasAddress(sender) || strings.Contains(first, "-")) {
		return Heading{}
	}
	h := Heading{Kind: Header}
	var seen field
	count, wrapped, afterBlank, rest := 0, 0, false, text
	for n := 0; n < mostLines && rest != "" && wrapped <= mostWrapped; n++ {
		line, rest = nextLine(rest)
		label, value := cutLabel(line)
		f := fields[label]
		if line == "" {
			afterBlank = true
			continue
		}
		if f&seen&^otherField != 0 || f == 0 && (afterBlank || seen&subjectField != 0 && seen&toField != 0) {
			break
		}
		if afterBlank = false; label == "" {
			if !hasAddress(line) {
				wrapped++
			}
			continue
		}
		if f == subjectField || seen&subjectField == 0 && f == 0 {
			h.Subject = value // where the language is unknown, the last field is taken for it
		}
		h.Dated = h.Dated || f == sentField || hasDate(value) && (f == dateField || hasTime(value))
		seen, count, wrapped, h.Length = seen|f, count+1, 0, len(text)-len(rest)
	}
	switch {
	case seen&fromField != 0 && seen&sentField != 0:
	case count < 3, seen&fromField != 0 && seen&toField == 0 && fields[first] == fromField && seen&dateField != 0: // git pastes From, Date and Subject
		return Heading{}
	case seen&fromField != 0 && (h.Dated || seen&(subjectField|dateField) != 0):
	case fields[first] != 0 || !h.Dated || count < 4 || first == "author":
		return Heading{}
	}
	return h
}

// readNotesHeader reads what Lotus Notes makes of a table: the sender, the time,
// and then labels that have no colon and stand above their values.
func readNotesHeader(text string) Heading {
	const mostLines, timeWithin = 30, 5
	line, rest := nextLine(text)
	if len(line) > 100 || !hasAddress(line) && strings.Count(line, "/") < 2 || strings.Contains(line, "://") {
		return Heading{}
	}
	dated, addressed := false, false
	for n := 0; n < mostLines && (dated || n < timeWithin); n++ {
		if line, rest = nextLine(rest); !dated {
			dated = hasTime(line) && hasDate(line)
		}
		if !dated {
			continue
		}
		lastColumn := strings.TrimSpace(line[max(strings.LastIndex(line, "  "), 0):])
		f := fields[strings.ToLower(lastColumn)]
		if addressed = addressed || f == toField; addressed && f == subjectField {
			subject, rest := nextLine(skipBlanks(rest))
			return Heading{Kind: Header, Length: len(text) - len(rest), Subject: subject, Dated: true}
		}
	}
	return Heading{}
}

// readAttribution reads a line that says who wrote a mail, which may be wrapped.
func readAttribution(text string) Heading {
	const shortestWrapped, longest, mostLines = 40, 300, 3
	line, rest := nextLine(text)
	if len(line) > longest || !isDigit(line[0]) && !colonEndsOneOf(text, mostLines) {
		return Heading{}
	}
	if !endsInColon(line) && !hasDate(line) && !hasAddress(line) || !opensAttribution(line) {
		return Heading{}
	}
	for range mostLines {
		dated := hasDate(line)
		// Gmail once wrote only a date and a sender.
		bare := dated && isDigit(line[0]) && strings.HasSuffix(line, ">") && strings.Contains(line, " <")
		if bare || IsAttribution(line) || endsInColon(line) && dated && (hasAddress(line) || hasTime(line) && MarksFollow(rest)) {
			return Heading{Kind: Attribution, Length: len(text) - len(rest), Dated: dated}
		}
		next, after := nextLine(rest)
		if len(line) < shortestWrapped && (!dated || !hasTime(line)) || len(line)+len(next) > longest || next == "" || hasDate(next) && (dated || !endsInColon(next) || len(next) > shortestWrapped) ||
			!dated && strings.HasSuffix(line, ">") && len(next) > shortestWrapped/2 {
			break
		}
		line, rest = line+" "+next, after
	}
	return Heading{}
}

// colonEndsOneOf reports whether one of the first few lines of text ends in a colon.
func colonEndsOneOf(text string, lines int) bool {
	for range lines {
		var line string
		if line, text = nextLine(text); endsInColon(line) {
			return true
		}
	}
	return false
}

// opensAttribution reports whether a line starts with a date or a name. One that
// starts with the author's own words is theirs, however it ends.
func opensAttribution(line string) bool {
	words, small := 0, 0
	for word := range strings.FieldsSeq(strings.TrimLeft(line, "- ")) {
		first, _ := utf8.DecodeRuneInString(word)
		switch {
		case strings.ContainsAny(word, "0123456789"):
			return small <= 3
		case strings.ContainsAny(word, "<@") || containsAny(word, verbs):
			return small <= 2 && (small < 2 || words > 3)
		case words == 7, strings.ContainsAny(word, "!;"), strings.HasSuffix(word, "?"),
			words > 0 && (word == "On" || word == "El" || word == "Am" || word == "Il"):
			return false
		case unicode.IsLower(first) && word != "at" && word != "en" && word != "via" && !strings.Contains(word, "."):
			small++
		}
		words++
	}
	return small == 0
}

func endsInColon(line string) bool {
	return strings.HasSuffix(line, ":") || strings.HasSuffix(line, "：")
}

// hasAddress reports whether a line may hold an address, even a hidden or disguised one.
func hasAddress(line string) bool {
	open := strings.IndexByte(line, '<')
	return strings.Contains(line, "@") || open >= 0 && strings.Contains(line[open:], ">") || strings.Contains(line, "[mailto:")
}

// hasDate reports whether a line has a year, or three numbers as in 2/1/20.
func hasDate(line string) bool {
	joined := 0
	for i := 0; i < len(line); i++ {
		start := i
		for i < len(line) && isDigit(line[i]) {
			i++
		}
		switch digits := line[start:i]; {
		case len(digits) == 4 && (digits[:2] == "19" || digits[:2] == "20"), len(digits) == 2 && joined == 2:
			return true
		case digits != "" && len(digits) <= 2 && i < len(line) && strings.IndexByte("/.-", line[i]) >= 0:
			joined++
		default:
			joined = 0
		}
	}
	return false
}

func hasTime(line string) bool {
	for i := 1; i+2 < len(line); i++ {
		if (line[i] == ':' || line[i] == '.') && isDigit(line[i-1]) && isDigit(line[i+1]) && isDigit(line[i+2]) {
			return true
		}
	}
	return false
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func containsAny(text string, parts []string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}
