package review

import "sync"

// A Comment is an answer in a reply to some lines of a patch.
type Comment struct {
	At                     int // in the patch: just past the last quoted line
	QuoteStart, QuoteEnd   int // in the reply: the quoted lines of the patch
	AnswerStart, AnswerEnd int // in the reply: the answer, as whole lines
}

// A placer holds the memory for placing one reply.
type placer struct {
	locator
	reply string
	lines []replyLine
	// carriedOn says that the last exchange had no answer: its unquoted lines were the rest of a wrapped quote.
	carriedOn bool
}

var placers = sync.Pool{New: func() any { return new(placer) }}

// Place returns the answers that a reply gives beneath quoted lines of the
// patch, in the reply's order. In a deeper reply, an answer to an earlier answer
// goes under the same lines. Tags, thanks and approval of the whole patch are left
// out. So is an answer whose quote cannot be placed for certain: missed is the
// first of those, in the reply, or empty.
func (t *Target) Place(replyText string) (comments []Comment, missed Range) {
	p := placers.Get().(*placer)
	defer placers.Put(p)
	p.Target, p.cursor, p.budget, p.reply = t, 0, searchBudget, replyText
	p.lines = appendReplyLines(p.lines[:0], replyText)

	// Quotes after the last answer need not be found.
	lines := p.lines
	for len(lines) > 0 && lines[len(lines)-1].depth > 0 {
		lines = lines[:len(lines)-1]
	}
	for i := runEnd(lines, 0, false); i < len(lines); {
		quoteEnd := runEnd(lines, i, true)
		answerEnd := runEnd(lines, quoteEnd, false)
		last := answerEnd == len(lines)
		if last && len(trimAnswer(lines[quoteEnd:], true)) == 0 {
			break
		}
		t.once.Do(t.prepare)
		if c, ok := p.comment(lines[i:answerEnd], quoteEnd-i, last); ok {
			comments = append(comments, c)
		} else if answer := trimAnswer(lines[quoteEnd:answerEnd], last); missed.End == 0 && len(answer) > 0 && !p.carriedOn && !isVerdict(answer) {
			missed = Range{answer[0].start, answer[len(answer)-1].end}
		}
		i = answerEnd
	}
	return comments, missed
}

// runEnd returns the end of the run of quoted, or unquoted, lines from i on.
func runEnd(lines []replyLine, i int, quoted bool) int {
	for i < len(lines) && lines[i].depth > 0 == quoted {
		i++
	}
	return i
}

// comment places one exchange: lines[:split] are quoted, and the rest answer them.
func (p *placer) comment(lines []replyLine, split int, endsReply bool) (Comment, bool) {
	first, end, s, ok := p.findPatchQuote(lines, split)
	if !ok {
		first, end, s, ok = p.findWrappedQuote(lines, split)
	}
	if p.carriedOn = false; !ok {
		return Comment{}, false
	}
	answer := trimAnswer(lines[max(split, end):], endsReply)
	if p.carriedOn = len(answer) == 0; p.carriedOn {
		return Comment{}, false
	}
	c := Comment{p.textEnd(s.End), lines[first].start, lines[end-1].end, answer[0].start, answer[len(answer)-1].end}
	if p.diff < p.diffEnd { // git's signature may be quoted too
		c.At = min(c.At, p.diffEnd)
	}

	// In a deeper reply, the first answer shows what the discussion is about.
	opening, last := answer, endsReply
	if between := trimAnswer(lines[min(end, split):split], false); len(between) > 0 {
		n := 1
		for n < len(between) && between[n].depth == between[0].depth {
			n++
		}
		opening, last = trimAnswer(between[:n], true), false
	} else if end < split && !isSnip(lines[split-1].text) {
		return Comment{}, false
	}
	if len(opening) == 0 || last && isVerdict(answer) {
		return Comment{}, false
	}
	// A reply's last words, after a cut, need not be about the lines before it.
	afterCut := last && isSnip(lines[end].text)
	return c, p.isLocal(s, p.reply[opening[0].start:opening[len(opening)-1].end], afterCut)
}

// findPatchQuote finds the last of the quoted lines[:split] that come from the patch:
// lines[first:end]. The patch is the oldest text in a discussion, so it is quoted
// the deepest. Each passage of it moves the cursor, which helps to place the next.
func (p *placer) findPatchQuote(lines []replyLine, split int) (first, end int, s quotedRange, ok bool) {
	depth := deepest(lines[:split])
	for i := 0; i < split; {
		if lines[i].depth != depth || isSnip(lines[i].text) {
			i++
			continue
		}
		start := i
		for i < split && lines[i].depth == depth && !isSnip(lines[i].text) {
			i++
		}
		if s, ok = p.locate(lines[start:i]); !ok {
			continue
		}
		own := p.quoteDepth(s.End) // a commit message may itself quote
		i += p.extend(&s, lines[i:])
		first, end, p.cursor = start, i, s.End
		depth = max(depth-own, 1)
	}
	return first, end, s, ok
}

// findWrappedQuote takes the last passage of lines[:split] whatever its depths. Outlook
// wraps "kiln->probe" before the ">", which then looks like one more quote mark.
func (p *placer) findWrappedQuote(lines []replyLine, split int) (first, end int, s quotedRange, ok bool) {
	for first = split; first > 0 && !isSnip(lines[first-1].text); {
		first--
	}
	if first == split || deepest(lines[first:split]) == lines[split-1].depth {
		return 0, 0, s, false
	}
	if s, ok = p.locate(lines[first:split]); !ok || s.End-s.Start < 2*minPartial {
		return 0, 0, s, false
	}
	end = split + p.extend(&s, lines[split:])
	p.cursor = s.End
	return first, end, s, true
}

func deepest(lines []replyLine) (depth int) {
	for _, line := range lines {
		depth = max(depth, line.depth)
	}
	return depth
}
