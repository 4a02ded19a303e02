package mailtext

import (
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/body"
)

// Lengths are in lines as a wide screen shows them, of this many columns.
const columns = 80

// A quote of more than folded lines is folded but for its last shown.
type quoteLimits struct{ folded, shown int }

var (
	patchQuotes = quoteLimits{folded: 18, shown: 10}
	talkQuotes  = quoteLimits{folded: 10, shown: 4}
)

// A fold is some lines that are one click away.
type fold struct {
	from, to int  // indexes of lines
	isFooter bool // or else history
}

func (t *Text) content(l body.Line) string { return strings.TrimSpace(t.body.Text[l.Content:l.End]) }

// height returns the lines that text takes on the screen. Diffs are not wrapped,
// and prose has no blank lines.
func height(text string, lines ...body.Line) (n int) {
	for _, l := range lines {
		if l.Kind.InDiff() || l.End-l.Content <= columns {
			if l.Style != body.Blank {
				n++
			}
		} else {
			n += max((body.Width(text[l.Content:l.End-1])+columns-1)/columns, 1)
		}
	}
	return n
}

// findFolds finds the history that nothing answers, and on a list of talk the footers.
func (t *Text) findFolds() {
	const shortest, shortestUnheaded = 3, 6
	lines := t.body.Lines
	firstOwn := slices.IndexFunc(lines, func(l body.Line) bool { return l.Origin == body.Own && l.Kind != body.Footer && t.content(l) != "" })
	closing, to, quoted := t.closing(), 0, false
	for run := range body.Blocks(lines, body.SameVoice) {
		from := to
		if to += len(run); run[0].Origin == body.Own {
			continue
		}
		least := shortestUnheaded
		if run[0].Origin == body.Introduce {
			least = shortest
		}
		isBelowOwn := 0 <= firstOwn && firstOwn < from
		isTrailing := to >= closing && isBelowOwn && firstOwn < closing
		// No answer is to a footer, so a quote that ends in one was left as the mailer made it.
		footer := t.body.RepeatedFooter(run)
		isUntrimmed := footer < len(run) && firstOwn >= 0
		shown := height(t.body.Text, run[:footer]...)
		isUnanswered := isTrailing && shown >= least || isUntrimmed && (isTrailing || isBelowOwn && !quoted || shown > t.limits().folded)
		switch {
		case isUnanswered && slices.ContainsFunc(run[:footer], t.repeatsWords):
			t.folds = append(t.folds, fold{from: from, to: t.footerEnd(to)})
		case isUntrimmed && t.options.Prose:
			t.quoteUnmarked(run[:footer])
			t.folds = append(t.folds, fold{from + footer, t.footerEnd(to), true})
		default:
			t.quoteUnmarked(run)
		}
		quoted = true
	}
	if !t.options.Prose {
		return
	}
	// A footer that follows history is within its fold already.
	for at := closing; at < len(lines); at++ {
		if n := len(t.folds); isFooter(lines[at]) && at > firstOwn && firstOwn >= 0 && (n == 0 || t.folds[n-1].to <= at) {
			t.folds = append(t.folds, fold{at, t.footerEnd(at), true})
		}
	}
}

func (t *Text) limits() quoteLimits {
	if t.options.Prose {
		return talkQuotes
	}
	return patchQuotes
}

func isFooter(l body.Line) bool {
	return l.Origin == body.Own && (l.Kind == body.Footer || l.Kind == body.Disclaimer)
}

// footerEnd returns the end of the footers and blank lines that start at a line.
func (t *Text) footerEnd(at int) int {
	lines := t.body.Lines
	for at < len(lines) && lines[at].Origin == body.Own && (isFooter(lines[at]) || lines[at].Depth == 0 && !lines[at].Kind.InDiff() && t.content(lines[at]) == "") {
		at++
	}
	return at
}

// closing returns the first of the last lines, in which the author says no more:
// they are history, a signature, notes and footers.
func (t *Text) closing() int {
	const longestSignature = 20
	lines := t.body.Lines
	closing := len(lines)
	for i := len(lines) - 1; i >= 0; i-- {
		l, line := lines[i], t.content(lines[i])
		switch {
		case closing == i+1 && (l.Origin != body.Own || isDimmed(l.Kind) || line == "" && !l.Kind.InDiff()):
			closing = i
		case l.Origin != body.Own || l.Kind != body.Prose || closing-i > longestSignature:
			return closing
		case line == "--" && l.Depth == 0: // a signature's mark that has lost its space
			closing = i
		}
	}
	return closing
}

func (t *Text) repeatsWords(l body.Line) bool { return l.Origin == body.Repeated && t.content(l) != "" }

// quoteUnmarked makes a quote of the history in a run that has no marks.
func (t *Text) quoteUnmarked(run []body.Line) {
	isUnmarked := func(l body.Line) bool { return l.Depth == 0 && t.repeatsWords(l) }
	first, last := slices.IndexFunc(run, isUnmarked), len(run)-1
	if first < 0 {
		return
	}
	for !isUnmarked(run[last]) {
		last--
	}
	for i := first; i <= last; i++ {
		run[i].Depth = max(run[i].Depth, 1)
	}
}
