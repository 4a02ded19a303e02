package body

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/threadpress/threadpress/generator/internal/message"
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
		if t.endings[hash].shared {
			footer = start
			// What is above a rule may be shared because both repeat one mail.
			if first, _, _ := strings.Cut(b.Text[start:], "\n"); isRule(first) {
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

// spareAnswersInFooters gives the author what they typed below a footer that their
// mailer repeated. A footer has ended when a sentence starts below its last link.
func (b *Body) spareAnswersInFooters() {
	end, answer := len(b.Lines), -1
	for i := end - 1; i >= 0 && b.Lines[i].Kind == Footer; i-- {
		line := b.content(&b.Lines[i])
		switch first, _ := utf8.DecodeRuneInString(line); {
		case isRule(line) || line == "--":
			end, answer = i, -1
		case end < 0:
		case isLink(line) || strings.Contains(strings.ToLower(line), "unsubscribe"):
			if answer >= 0 {
				setKind(b.Lines[answer:end], Prose)
			}
			end = -1 // the rest of this footer is its own
		case unicode.IsLetter(first) && !unicode.IsLower(first):
			answer = i
		}
	}
}

// footerLength returns how many of the first lines are a list's footer, quoted or not.
// It runs from a rule to the line that tells how to leave the list.
func (b *Body) footerLength(lines []Line) int {
	const mostLines = 5
	if !isRule(b.content(&lines[0])) {
		return 0
	}
	var text strings.Builder
	length := 0
	for i, l := range lines[:min(len(lines), mostLines)] {
		line := b.content(&l)
		if l.Kind.InDiff() || i > 0 && (line == "" || isRule(line)) {
			break
		}
		if text.WriteString(line + "\n"); countIn(strings.ToLower(line), []string{"unsubscribe", "/listinfo/"}) > 0 && message.Footer(text.String()) == 0 {
			length = i + 1
		}
	}
	return length
}

// RepeatedFooter returns where the footers and disclaimers start with which some lines of an
// earlier mail end, or len(lines).
func (b *Body) RepeatedFooter(lines []Line) int {
	const near = 5
	start, end := len(lines), len(lines)
	for i := end - 1; i >= 0 && end-i <= near && !lines[i].Kind.InDiff(); i-- {
		switch line := b.content(&lines[i]); {
		case i+1 == end && (isDisclaimer(line) || isFiller(line) && start < len(lines)), b.footerLength(lines[i:end]) > 0:
			start, end = i, i
		case i+1 == end && isFiller(line):
			end = i
		}
	}
	return start
}

// isFiller reports whether a trimmed line says nothing: it is blank, some of a rule,
// or Mailman's note that it took out the HTML.
func isFiller(line string) bool {
	return line == "" || len(line) > 3 && strings.Trim(line, "-_") == "" || line[0] == '[' && opensNote(line)
}

// isRule reports whether a line is drawn across the page.
func isRule(line string) bool {
	line = strings.TrimSpace(line)
	return len(line) >= 8 && strings.Trim(line, "-_=~*—") == ""
}
