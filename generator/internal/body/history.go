package body

import (
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/body/quote"
	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/patch"
)

// An Origin says whose words a line holds.
type Origin uint8

// The origins of a line. Those from Repeated on are history.
const (
	Own       Origin = iota // the author's, or brought by them: a forward, a session, a citation
	Repeated                // an earlier mail's, with quote marks or without
	Introduce               // the attribution or header above an earlier mail
)

// A Span is some whole lines of a text.
type Span struct{ Start, End int }

// History returns, in order, the parts of a mail's text that repeat earlier mail
// with no quote marks, and the headers above them. They may take in marked lines.
// With no earlier mail it goes by their shape alone. See [Body.MarkHistory].
func History(m *message.Message, earlier Earlier) (spans []Span) {
	if !hasUnmarkedMail(m.Text) {
		return nil
	}
	var b Body
	b.Set(m.Text, patch.Parse(m.Text))
	b.MarkHistory(m, earlier, false)
	for run := range Blocks(b.Lines, SameVoice) {
		if slices.ContainsFunc(run, func(l Line) bool { return l.Origin == Repeated && l.Depth == 0 && !b.isBlank(&l) }) {
			spans = append(spans, Span{run[0].Start, run[len(run)-1].End})
		}
	}
	return spans
}

// hasUnmarkedMail reports whether text has a heading that no quote marks follow.
func hasUnmarkedMail(text string) bool {
	start := 0
	for line := range strings.Lines(text) {
		if line[0] != '>' && line[0] != '+' {
			if h := quote.ReadHeading(text[start:]); h.Kind != quote.NoHeading && !quote.MarksFollow(text[start+h.Length:]) {
				return true
			}
		}
		start += len(line)
	}
	return false
}

// A section is a heading, if it is not the first, and the lines up to the next.
type section struct {
	heading          quote.Heading
	start, text, end int // indexes of lines
}

// MarkHistory sets the origin of each line of a mail's text. In doubt a line is
// the author's own.
//
// Below a heading, text with no marks is compared with the earlier mail. If that
// holds it, only the lines that it holds are history, and so answers that were
// typed among them are not. If not, it is history only where its shape leaves no
// doubt. Marked lines are history, unless they are a forward or a citation. With
// checkMarked they are compared too, and those that were typed at a prompt such as
// R's are no longer quoted.
func (b *Body) MarkHistory(m *message.Message, earlier Earlier, checkMarked bool) {
	h := historian{Body: b, mail: m, sections: b.sections(), ownDiffs: -1}
	_, h.isReply = message.TrimReply(m.Subject)
	h.isReply = (h.isReply || len(m.References) > 0) && !isForward(m.Subject)
	if checkMarked && (len(h.sections) > 1 || slices.ContainsFunc(b.Lines, func(l Line) bool { return l.Depth > 0 })) || h.isDoubtful() {
		h.tallies = earlier.compare(b.Text, b.Lines)
	}
	for _, s := range h.sections {
		h.mark(s)
	}
	b.closeGaps()
}

// closeGaps gives history the blank lines below it, and the rules and notes that lie within it.
func (b *Body) closeGaps() {
	from := -1 // the line below the last history, if nothing has been said since
	for i := range b.Lines {
		switch l := &b.Lines[i]; {
		case l.Origin != Own:
			if from >= 0 {
				setOrigin(b.Lines[from:i], Repeated)
			}
			from = i + 1
		case from == i && b.isBlank(l):
			l.Origin, from = Repeated, i+1
		case from >= 0 && (l.Kind.InDiff() || !isFiller(b.content(l))):
			from = -1
		}
	}
}

// sections splits the lines at each heading that is not itself quoted.
func (b *Body) sections() []section {
	all := []section{{}}
	for i := 0; i < len(b.Lines); i++ {
		l := &b.Lines[i]
		opensQuote := l.Depth == 1 && (i == 0 || b.Lines[i-1].Depth == 0) // Apple puts the attribution within it
		if l.Depth > 0 && !opensQuote || l.Kind.InDiff() || l.Kind == Diffstat {
			continue
		}
		// One that a heading has introduced already opens with an older mail's.
		if last := all[len(all)-1]; opensQuote && last.heading.Kind == quote.Attribution && b.allBlank(b.Lines[last.text:i]) {
			continue
		}
		if h := quote.ReadHeading(b.Text[l.Start:]); h.Kind != quote.NoHeading {
			s := section{heading: h, start: i}
			for s.text = i; s.text < len(b.Lines) && b.Lines[s.text].Start < l.Start+h.Length; {
				s.text++
			}
			all[len(all)-1].end = i
			all, i = append(all, s), s.text-1
		}
	}
	all[len(all)-1].end = len(b.Lines)
	return all
}

// A historian goes through the sections of one text from the top.
type historian struct {
	*Body
	mail     *message.Message
	isReply  bool
	sections []section
	tallies  []tally // nil if the text was not compared
	ownDiffs int     // the offset past the last diff of the author's; -1 until it is needed

	attributed bool // some heading has introduced a reply's quote
	forwarded  bool // the lines at hand are passed on, and new to the thread
	unmarked   bool // they are within history that has no marks
}

// isDoubtful reports whether only the earlier mail can tell what some section is.
func (h *historian) isDoubtful() bool {
	return slices.ContainsFunc(h.sections[1:], func(s section) bool { return s.heading.Kind == quote.Forward || !h.isMarked(s) })
}

// isMarked reports whether the text below a heading starts with quote marks, perhaps after a "[...]".
func (h *historian) isMarked(s section) bool {
	i := slices.IndexFunc(h.Lines[s.text:s.end], func(l Line) bool { return l.Depth > 0 || !h.isBlank(&l) && !isSnip(h.content(&l)) })
	return i >= 0 && h.Lines[s.text+i].Depth > 0
}

// isSnip reports whether a trimmed line only says that some of a quote is left out.
func isSnip(line string) bool {
	word := strings.Trim(line, "[]<>()-.… ")
	return word == "" && strings.ContainsAny(line, ".…") || strings.EqualFold(word, "snip")
}

// isHeld reports whether the earlier mail has the start of some lines, or much of them.
// Only those count that have quote marks, or else only those that have none.
func (h *historian) isHeld(from, to int, marked bool) bool {
	const opening = 25 // words
	var all, first tally
	for i := from; i < to && h.tallies != nil; i++ {
		if h.Lines[i].Kind == Footer || all.words > 0 && h.footerLength(h.Lines[i:to]) > 0 {
			break
		}
		// Mail has its disclaimer in common with any other from the same firm.
		if l := &h.Lines[i]; l.Depth > 0 != marked || l.Kind == Disclaimer || l.Kind == Note || isDisclaimer(h.content(l)) {
			continue
		}
		if all.add(h.tallies[i]); first.words < opening {
			first = all
		}
	}
	return first.held*2 > first.words || all.held*3 > all.words
}

func (h *historian) mark(s section) {
	kind, held := s.heading.Kind, h.isHeld(s.text, s.end, h.isMarked(s))
	isHistory, whole := true, false
	switch {
	case kind == quote.NoHeading:
		isHistory = false
	case held && (kind != quote.Attribution || s.heading.Dated || h.isMarked(s) || h.unmarked):
		h.forwarded = false
	case h.unmarked && kind != quote.Forward && !h.forwarded:
		whole = !h.isMarked(s)
	case h.forwarded, kind == quote.Forward, kind == quote.Header && !h.isSameConversation(s), isForward(h.mail.Subject):
		isHistory, h.forwarded = false, true
	case !h.isMarked(s):
		whole = h.isPlainlyHistory(s)
		isHistory = whole
	}
	h.attributed = h.attributed || kind != quote.NoHeading && !h.forwarded
	if !isHistory {
		h.unmarked = false
		h.markQuotes(s, false)
		return
	}
	for i := s.start; i < s.text; i++ {
		h.Lines[i].Origin = Introduce
	}
	if h.isMarked(s) && !h.unmarked {
		h.markQuotes(s, true)
		return
	}
	h.markUnmarked(s, whole)
	h.unmarked = true
}

// isSameConversation reports whether a header is that of a mail which this one answers.
func (h *historian) isSameConversation(s section) bool {
	theirs, ours := topic(s.heading.Subject), topic(h.mail.Subject)
	if theirs == "" {
		return h.isReply
	}
	// Either may be cut short, or say what it was before.
	const enough = 24
	return !isForward(h.mail.Subject) && ours != "" && (h.isReply || ours == theirs) &&
		(strings.Contains(ours, theirs[:min(len(theirs), enough)]) || strings.Contains(theirs, ours))
}

// topic returns the letters and digits of a subject, less its prefixes and tags.
func topic(subject string) string {
	subject, _ = message.TrimReply(subject)
	if tag, rest, ok := strings.Cut(subject, "]"); ok && strings.HasPrefix(strings.TrimSpace(tag), "[") {
		subject = rest
	}
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' || r >= 0x370 && r != '\ufffd' {
			return r
		}
		return -1
	}, strings.ToLower(subject))
}

var forwardMarks = []string{"fw", "fwd", "rv", "wg", "tr", "enc", "i", "vb", "pd", "doorst", "转发", "轉寄", "転送"}

// isForward reports whether a subject's first prefix says that the mail is passed on.
func isForward(subject string) bool {
	mark, _, found := strings.Cut(strings.Replace(subject, "：", ":", 1), ":")
	return found && slices.Contains(forwardMarks, strings.ToLower(strings.TrimSpace(mark[strings.LastIndexAny(mark, "[]")+1:])))
}

// pointers are how authors say that their answers are within the earlier mail.
var pointers = []string{
	"inline", "in-line", "in line", "below", "interspersed", "in red", "in blue", "in green", "in bold", "embedded",
	"abajo", "debajo", "entre líneas", "entre lineas", "en rojo", "en azul", "unten", "im text", "ci-dessous", "dans le texte", "sotto", "abaixo", "ниже", "下面", "如下", "インライン",
}

// isPlainlyHistory reports whether unmarked text that the thread does not hold has
// the shape of history, with no sign that answers are within it.
func (h *historian) isPlainlyHistory(s section) bool {
	const near = 600 // bytes
	above := h.Text[:h.Lines[s.start].Start]
	if !quote.SaysSomething(above) || countIn(strings.ToLower(above[:min(len(above), near)]), pointers) > 0 {
		return false
	}
	// Marks that no heading introduces were put in by hand, by someone who answers between them.
	if slices.ContainsFunc(h.Lines[s.text:s.end], func(l Line) bool { return l.Depth > 0 && !isCode(h.content(&l)) }) {
		return false
	}
	return s.heading.Kind == quote.Header || h.isReply && s.heading.Dated && !h.attributed
}

// markUnmarked marks a section of history that has no quote marks: the whole of
// it, or the lines that the earlier mail holds.
func (h *historian) markUnmarked(s section, whole bool) {
	opening, footerEnd := true, 0
	for i := s.text; i < s.end; i++ {
		l, t := &h.Lines[i], h.tallies[i]
		line := h.content(l)
		missing := t.words - t.held
		footerEnd = max(footerEnd, i+h.footerLength(h.Lines[i:s.end]))
		// Mailers disturb a few words beside links, and more the older that a mail is.
		isHeld := missing == 0 || (h.unmarked || l.Depth > 0 || strings.ContainsAny(line, "<[@/")) && missing < phraseWords && t.held > 0
		switch {
		case whole && l.Kind.InDiff() && l.Depth == 0 && h.isOwnDiff(l):
			whole, h.forwarded = false, true
		case l.Kind == Note:
		case whole, isHeld, l.Kind == Footer, i < footerEnd, isDisclaimer(line), h.unmarked && l.Depth > 0, isPicture(line),
			opening && (isWarning(line) || i == s.text && s.heading.Subject != "" && strings.Contains(topic(h.mail.Subject), topic(line))):
			l.Origin = Repeated
		}
		opening = opening && t.held < phraseWords
	}
}

// isOwnDiff reports whether a line is in a diff that counts as the mail's patch.
func (h *historian) isOwnDiff(l *Line) bool {
	if h.ownDiffs < 0 {
		h.ownDiffs = 0
		if own := patch.Own(h.mail); len(own) > 0 {
			h.ownDiffs = own[len(own)-1].End
		}
	}
	return l.Start < h.ownDiffs
}

// isWarning reports whether a line is what a firm's server puts above mail from outside.
func isWarning(line string) bool {
	words := []string{"caution", "external", "outside", "click", "attachments", "sender", "warning", "email", "phishing"}
	if len(line) >= 400 {
		return false
	}
	line = strings.ToLower(line)
	return countIn(line, words) >= 3 || strings.HasPrefix(line, "[external") || strings.Contains(line, "message originated outside")
}

// markQuotes marks the runs of quoted lines in a section. With introduced, the
// first is known to be an earlier mail.
func (h *historian) markQuotes(s section, introduced bool) {
	at := s.text
	if s.text > s.start && h.Lines[s.start].Depth > 0 && !introduced {
		at = s.start
	}
	for run := range Blocks(h.Lines[at:s.end], SameQuoting) {
		from, to := at, at+len(run)
		at = to
		switch {
		case run[0].Depth == 0:
			if from > s.text && to < s.end && h.Lines[from-1].Origin == Repeated && h.isOverflow(from, to) {
				setOrigin(run, Repeated)
			}
			continue
		case introduced:
		case h.tallies != nil && h.isSession(from, to) && (h.isCited(from) || !h.attributed || !h.isHeld(from, to, true)):
			for i := range run {
				run[i].Depth, run[i].Content = 0, run[i].Start
			}
			continue
		case h.isHeld(from, to, true):
		case h.forwarded, !h.attributed && !h.isReply && h.RepeatedFooter(run) == len(run):
			continue
		case h.isCited(from) && !slices.ContainsFunc(run, func(l Line) bool { return l.Kind.InDiff() }):
			continue
		}
		setOrigin(run, Repeated)
		h.spareAnswers(from, to)
		introduced = false
	}
}

// isOverflow reports whether lines with no marks, between quotes, are only the ends of
// quoted lines that a mailer wrapped.
func (h *historian) isOverflow(from, to int) bool {
	const long = 60
	above, lines := &h.Lines[from-1], h.Lines[from:to]
	if h.tallies == nil || above.End-above.Start < long || h.isBlank(&lines[0]) {
		return false
	}
	if len(lines) > 2 && slices.ContainsFunc(lines, func(l Line) bool { return h.isBlank(&l) }) {
		return false
	}
	for i := from; i < to; i++ {
		if t := h.tallies[i]; t.held < t.words && !strings.Contains(h.content(&h.Lines[i]), "mailto:") {
			return false
		}
	}
	return true
}

// spareAnswers gives the author those sentences of a quote that the earlier mail
// lacks, though it has the rest. Some mailers let one type within a quote.
func (h *historian) spareAnswers(from, to int) {
	if h.tallies == nil {
		return
	}
	// Further down come the footers and notices that servers added, and older mail.
	end := from
	var all tally
	for ; end < to && h.Lines[end].Depth == 1; end++ {
		l := &h.Lines[end]
		if line := h.content(l); isRule(line) || line == "--" || line == "---" || quote.ReadHeading(h.Text[l.Start:]).Kind != quote.NoHeading {
			break
		}
		all.add(h.tallies[end])
	}
	if all.held*2 <= all.words || !h.isHeld(from, min(end, from+4), true) {
		return
	}
	for i := from; i < end; i++ {
		l := &h.Lines[i]
		if t := h.tallies[i]; t.held == 0 && t.words > phraseWords && mayBeAnswer(h.content(l)) {
			l.Origin = Own
		}
	}
}

// mayBeAnswer reports whether a trimmed line is prose, and not of the kinds that servers add.
func mayBeAnswer(line string) bool {
	return lookOf(line) == looksProse && !isWarning(line) && !isDisclaimer(line) && !opensNote(line) && !isLink(line)
}

// isSession reports whether lines that start with ">" were typed at a prompt, as R's are.
func (h *historian) isSession(from, to int) bool {
	code, prose := 0, 0
	for i := from; i < to; i++ {
		l := &h.Lines[i]
		if l.Depth == 2 || l.Depth > 3 || l.Kind.InDiff() { // Python's prompt is three deep
			return false
		}
		switch lookOf(h.content(l)) {
		case looksProse:
			prose++
		case looksCode, looksAligned:
			code++
		}
	}
	hasOutput := to < len(h.Lines) && isCode(h.content(&h.Lines[to]))
	return code > 2*prose || prose == 0 && hasOutput
}

// isCited reports whether the author's words lead up to the quote at a line with a colon.
func (h *historian) isCited(at int) bool {
	for i := at - 1; i >= 0; i-- {
		if l := &h.Lines[i]; !h.isBlank(l) {
			line := h.content(l)
			return l.Origin == Own && l.Depth == 0 && strings.HasSuffix(line, ":") && !quote.IsAttribution(line) && !quote.IsGreeting(line)
		}
	}
	return false
}

func setOrigin(lines []Line, origin Origin) {
	for i := range lines {
		lines[i].Origin = origin
	}
}
