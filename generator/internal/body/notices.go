package body

import "strings"

// markNotices marks the paragraphs at the end of a text that a server added: legal
// disclaimers, and an archiver's notes on what it took out.
func (b *Body) markNotices() {
	const mostParagraphs = 200
	below := Prose // the kind of the notice that was last marked
	skipped := 0   // the end of a line, such as a link to the terms, that a disclaimer above would take in
	for end, n := len(b.Lines), 0; end > 0 && n < mostParagraphs; {
		if l := &b.Lines[end-1]; l.Depth == 0 && (l.Kind == Footer || b.isBlank(l)) {
			end--
			continue
		}
		start := b.paragraphStart(end)
		if n++; start == end {
			return
		}
		first, text := b.content(&b.Lines[start]), b.Text[b.Lines[start].Start:b.Lines[end-1].End]
		switch {
		case skipped == 0 && opensNote(first):
			below = Note
		case start > 0 && isDisclaimer(text):
			below = Disclaimer
		case skipped == 0 && below != Prose && end-start == 1 && (isRule(first) || strings.HasPrefix(first, "--------")):
		case skipped == 0 && end-start == 1 && isLink(text):
			skipped, end = end, start
			continue
		default:
			return
		}
		setKind(b.Lines[start:max(end, skipped)], below)
		end, skipped = start, 0
	}
}

// paragraphStart returns the first of the author's lines that run up to end with no
// blank line, rule or note between them.
func (b *Body) paragraphStart(end int) int {
	for start := end; start > 0; start-- {
		l := &b.Lines[start-1]
		if l.Depth > 0 || l.Kind > Signature || b.isBlank(l) {
			return start
		}
		if line := b.content(l); opensNote(line) || isRule(line) && start < end {
			return start - 1
		}
	}
	return 0
}

// opensNote reports whether a trimmed line starts a note of Mailman's.
func opensNote(line string) bool {
	return strings.HasSuffix(line, " scrubbed...") || strings.HasPrefix(line, "[[") && strings.HasSuffix(line, " deleted]]")
}

// A disclaimer speaks of the mail itself, of whom it is for, and of what is forbidden.
var (
	mailWords      = []string{"this e-mail", "this email", "this mail", "this message", "this communication", "this transmission", "this electronic", "ste mensaje", "sta mensa", "ste correo", "ste e-mail", "diese e-mail", "diese nachricht", "ce message", "ce courriel", "questo messaggio"}
	addresseeWords = []string{"intended", "addressee", "destinat", "adressat", "empfänger"}
	legalWords     = []string{
		"confiden", "privileg", "prohibi", "unauthori", "in error", "notify", "disclos", "liability", "delete", "por erro", "autorizad", "privada", "elimin",
		"vertraulich", "irrtümlich", "gestattet", "par erreur", "interdit", "riservat", "vietat",
	}
)

// isDisclaimer reports whether a paragraph is a lawyer's.
func isDisclaimer(text string) bool {
	const shortest, longest = 150, 4000
	if len(text) < shortest || len(text) > longest {
		return false
	}
	text = strings.ToLower(text)
	if countIn(text, addresseeWords) == 0 {
		return false
	}
	text = strings.Join(strings.Fields(text), " ")
	return countIn(text, mailWords) > 0 && countIn(text, legalWords) >= 2
}

// countIn returns how many of parts text has.
func countIn(text string, parts []string) (n int) {
	for _, part := range parts {
		if strings.Contains(text, part) {
			n++
		}
	}
	return n
}
