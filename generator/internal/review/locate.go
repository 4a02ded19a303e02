package review

import (
	"bytes"
	"sort"
)

const (
	// A quote shorter than minQuote stripped bytes, such as "}", is placed only
	// where it carries on from the one before.
	minQuote = 7
	// A quote that starts or ends inside a line must have minPartial bytes.
	minPartial = 24
	// Once its last sureQuote bytes are found, it does not matter what came before.
	sureQuote = 200
	// A quote is followed back over at most maxPieces silent cuts and damaged lines.
	maxPieces = 8
	// searchBudget is how many bytes of patch one reply may have searched.
	searchBudget = 64 << 20
)

// A locator finds the quotes of one reply in a patch.
type locator struct {
	*Target
	cursor int // where the last quote ended, in the stripped text
	budget int

	quote  []byte // the quote at hand, stripped
	starts []int  // where each of its lines starts, and the last one ends
}

// A quotedRange is where the last unbroken piece of a quote lies in the stripped text.
type quotedRange struct {
	Range
	resumes bool // it starts where the quote before ended
}

// locate finds consecutive quoted lines in the patch. They may have been cut
// without a mark, so it takes them as pieces that each stand unbroken in the
// patch. Earlier pieces and quotes then settle which place a repeated one means.
func (l *locator) locate(lines []replyLine) (quotedRange, bool) {
	l.quote, l.starts = l.quote[:0], append(l.starts[:0], 0)
	for _, line := range lines {
		l.quote = appendStripped(l.quote, line.text)
		if len(l.quote) > l.starts[len(l.starts)-1] {
			l.starts = append(l.starts, len(l.quote))
		}
	}
	pieces, ok := l.split()
	if !ok {
		return quotedRange{}, false
	}
	var found quotedRange
	cursor := l.cursor
	for i := len(pieces) - 1; i >= 0; i-- {
		var start int
		if start, ok = l.choose(pieces[i], cursor); ok {
			found = quotedRange{Range{start, start + len(pieces[i])}, start == cursor}
			cursor = found.End
		}
	}
	return found, ok
}

// split cuts the quote into its pieces, last first. It fails if the quote is of
// something else, such as another version of the patch or a proposed change.
func (l *locator) split() (pieces [][]byte, ok bool) {
	if len(l.quote) == 0 {
		return nil, false
	}
	if bytes.HasPrefix(l.stripped[l.cursor:], l.quote) {
		return [][]byte{l.quote}, true
	}
	matched, unmatched := 0, 0
	end := len(l.starts) - 1
	for step := 0; end > 0 && step < maxPieces; step++ {
		if first := l.longestPiece(end); first < end {
			pieces = append(pieces, l.quote[l.starts[first]:l.starts[end]])
			matched += l.starts[end] - l.starts[first]
			end = first
			continue
		}
		end--
		line := l.quote[l.starts[end]:l.starts[end+1]]
		if matched < 2*minPartial || matched < sureQuote && (line[0] == '+' || line[0] == '-') {
			return nil, false
		}
		unmatched += len(line)
	}
	return pieces, matched > unmatched || matched >= sureQuote
}

// longestPiece returns the first of the most lines before end that stand
// unbroken in the patch. Most often that is all of them, or none.
func (l *locator) longestPiece(end int) (first int) {
	found := func(first int) bool { return l.index(l.quote[l.starts[first]:l.starts[end]], 0) >= 0 }
	if found(0) {
		return 0
	}
	if end == 1 || !found(end-1) {
		return end
	}
	return sort.Search(end-1, found)
}

// choose returns the one place that piece can stand for, given that people
// quote a patch from top to bottom and the quote before ended at cursor.
func (l *locator) choose(piece []byte, cursor int) (start int, ok bool) {
	if cursor > 0 && bytes.HasPrefix(l.stripped[cursor:], piece) && l.isTrustworthy(cursor, len(piece)) {
		return cursor, true
	}
	if len(piece) < minQuote {
		return 0, false
	}
	start, count := l.count(piece, cursor)
	if count == 0 && cursor > 0 {
		start, count = l.count(piece, 0)
	}
	return start, count == 1 && l.budget > 0
}

// count returns a place of piece from an offset on, and whether there are 0, 1 or
// more. Where it stands as whole lines, parts of lines do not
// count, so that a function's definition is not taken for its declaration.
func (l *locator) count(piece []byte, from int) (start, count int) {
	part, parts := 0, 0
	for at := l.index(piece, from); at >= 0 && count < 2; at = l.index(piece, at+1) {
		if l.atLineEdge(at) && l.atLineEdge(at+len(piece)) {
			start, count = at, count+1
		} else if len(piece) >= minPartial {
			part, parts = at, parts+1
		}
	}
	if count == 0 {
		return part, parts
	}
	return start, count
}

// isTrustworthy reports whether size bytes at start are whole lines or a long enough part.
func (l *locator) isTrustworthy(start, size int) bool {
	return size >= minPartial || l.atLineEdge(start) && l.atLineEdge(start+size)
}

// index is bytes.Index on the stripped text from an offset on, within the budget.
// It looks for a short start of piece, which takes vector instructions, where a
// long needle falls back on a rolling hash.
func (l *locator) index(piece []byte, from int) int {
	const needleSize, stepCost = 31, 64
	needle := piece[:min(len(piece), needleSize)]
	for l.budget > 0 {
		at := bytes.Index(l.stripped[from:], needle)
		if at < 0 {
			l.budget -= len(l.stripped) - from
			break
		}
		l.budget -= at + len(piece) + stepCost
		if from += at; bytes.HasPrefix(l.stripped[from:], piece) {
			return from
		}
		from++
	}
	return -1
}

// extend moves the end of a quotedRange over the lines that carry it on, whatever their
// depth, and returns how many there are. Mailers that wrap a quoted line often
// leave the marks off its second half.
func (l *locator) extend(s *quotedRange, lines []replyLine) int {
	for i, line := range lines {
		if l.atLineEdge(s.End) && line.depth == 0 {
			return i
		}
		l.quote = appendStripped(l.quote[:0], line.text)
		if len(l.quote) == 0 || !bytes.HasPrefix(l.stripped[s.End:], l.quote) {
			return i
		}
		s.End += len(l.quote)
	}
	return len(lines)
}
