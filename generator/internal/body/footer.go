package body

import (
	"iter"
	"strings"
)

// An ending is some last lines of a thread's mail.
type ending struct {
	author string // of the first mail that has it
	shared bool   // another author's has it too
}

// endings yields the offset and the hash of each last part of text that could be
// a footer, shortest first: it starts at a rule, or is whole paragraphs with a link.
func endings(text string) iter.Seq2[int, uint32] {
	const mostLines, fewestWords = 14, 5
	return func(yield func(int, uint32) bool) {
		var words []word
		linked := false
		for end, n := len(strings.TrimRight(text, " \t\n")), 0; end > 0 && n < mostLines; n++ {
			start := strings.LastIndexByte(text[:end], '\n') + 1
			line := text[start:end]
			if start == 0 || len(line) > 1000 || strings.HasPrefix(line, ">") || strings.HasPrefix(line, "+") {
				return
			}
			words, linked = appendWords(words, line, 0), linked || isLink(line)
			opens := isRule(line) || linked && line != "" && strings.HasSuffix(text[:start], "\n\n") && !strings.Contains(line, "-by: ")
			if opens && len(words) >= fewestWords && !yield(start, hashOf(words)) {
				return
			}
			end = start - 1
		}
	}
}

func (t *Thread) addEndings(text, author string) {
	for _, hash := range endings(text) {
		e, ok := t.endings[hash]
		if !ok {
			e.author = author
		}
		e.shared = e.shared || e.author != author
		t.endings[hash] = e
	}
}

// MarkSharedFooter marks as a footer the lines with which the mail of several
// authors in a thread ends. Only a list can have put them there.
func (b *Body) MarkSharedFooter(t *Thread) {
	footer := len(b.Text)
	for start, hash := range endings(b.Text) {
		// What is above a rule is shared only because both repeat one mail.
		if t.endings[hash].shared {
			if footer = start; isRule(b.Text[start:][:strings.IndexByte(b.Text[start:]+"\n", '\n')]) {
				break
			}
		}
	}
	for i := len(b.Lines) - 1; i >= 0 && b.Lines[i].Start >= footer; i-- {
		if l := &b.Lines[i]; l.Depth == 0 && l.Kind <= Signature {
			l.Kind = Footer
		}
	}
}

// isRule reports whether a line is drawn across the page.
func isRule(line string) bool {
	line = strings.TrimSpace(line)
	return len(line) >= 8 && strings.Trim(line, "-_=~*—") == ""
}

// markNotices marks the paragraphs at the end of a text that a server added: legal
// disclaimers, and an archiver's notes on what it took out.
func (b *Body) markNotices() {
	end := len(b.Lines)
	for end > 0 {
		if l := &b.Lines[end-1]; l.Depth == 0 && (l.Kind == Footer || b.isBlank(l)) {
			end--
			continue
		}
		start := end
		for start > 0 {
			l := &b.Lines[start-1]
			if l.Depth > 0 || l.Kind > Signature || b.isBlank(l) {
				break
			}
			if start--; isRule(b.content(l)) || opensNote(b.content(l)) {
				break
			}
		}
		if start == end {
			return
		}
		text := b.Text[b.Lines[start].Start:b.Lines[end-1].End]
		isPartRule := end < len(b.Lines) && end-start == 1 && (isRule(text) || strings.HasPrefix(text, "--------"))
		if !isPartRule && !opensNote(b.content(&b.Lines[start])) && (start == 0 || !isDisclaimer(text)) {
			return
		}
		if end-start == 1 && isRule(text) && !b.noticeFollows(end) {
			return
		}
		setKind(b.Lines[start:end], Notice)
		end = start
	}
}

func (b *Body) noticeFollows(i int) bool {
	for i < len(b.Lines) && b.isBlank(&b.Lines[i]) {
		i++
	}
	return i < len(b.Lines) && b.Lines[i].Kind == Notice
}

// opensNote reports whether a trimmed line starts a note of Mailman's.
func opensNote(line string) bool {
	return strings.HasSuffix(line, " scrubbed...") || strings.HasPrefix(line, "[[") && strings.HasSuffix(line, " deleted]]")
}

var legalWords = []string{
	"confiden", "privileg", "intended recipient", "intended only", "intended solely", "addressee", "prohibi", "unauthori", "in error", "notify the sender", "disclos", "liability",
	"destinatari", "por error", "por erro", "autorizad", "privada", "vertraulich", "adressat", "irrtümlich", "gestattet", "destinataire", "par erreur", "interdit", "riservat", "vietat",
}

// isDisclaimer reports whether a paragraph speaks of the mail itself in a lawyer's words.
func isDisclaimer(text string) bool {
	const shortest, longest, enough = 150, 4000, 3
	if len(text) < shortest || len(text) > longest {
		return false
	}
	text = strings.ToLower(strings.ReplaceAll(text, "\n", " "))
	return countIn(text, legalWords) >= enough && countIn(text, []string{"mail", "messag", "mensa", "correo", "nachricht", "communication", "transmission"}) > 0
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
