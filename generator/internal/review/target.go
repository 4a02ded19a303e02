package review

import (
	"slices"
	"strings"
	"sync"

	"github.com/threadpress/threadpress/generator/internal/body"
	"github.com/threadpress/threadpress/generator/internal/patch"
)

// A Target is the text of a patch, ready for its replies to be placed on it.
type Target struct {
	text string
	once sync.Once // the rest is filled in when a reply first needs it

	// Mailers rewrap quotes and mangle their white space, so quotes are looked
	// for in the stripped text, which lacks the bytes that they may change.
	// Its lines are those that are not left empty.
	stripped     []byte
	strippedEnds []int
	textEnds     []int
	depths       []uint8 // of the patch's own quoting

	// Offsets in text of the parts of a patch.
	trailers, messageEnd int // the tags that close the commit message
	diffstat             int
	diff, diffEnd        int
}

// NewTarget returns the target for a patch's text.
func NewTarget(patchText string) *Target { return &Target{text: patchText} }

func (t *Target) prepare() {
	lines := strings.Count(t.text, "\n") + 1
	t.stripped = make([]byte, 0, len(t.text))
	ends := make([]int, 2*lines)
	t.strippedEnds, t.textEnds = ends[:0:lines], ends[lines:lines]
	t.depths = make([]uint8, 0, lines)
	files := patch.Parse(t.text)
	for l := range body.Lines(t.text, files) {
		before := len(t.stripped)
		if t.stripped = appendStripped(t.stripped, t.text[l.Start:l.End]); len(t.stripped) > before {
			t.strippedEnds = append(t.strippedEnds, len(t.stripped))
			t.textEnds = append(t.textEnds, l.End)
			t.depths = append(t.depths, l.Depth)
		}
	}

	t.messageEnd = patch.MessageEnd(t.text, files)
	t.trailers, _ = patch.TrailerBlock(t.text[:t.messageEnd])
	if len(files) > 0 {
		t.diff, t.diffEnd = files[0].Start, files[len(files)-1].End
	} else {
		unsigned, _, _ := strings.Cut(t.text, "\n-- \n")
		t.diff = min(len(unsigned)+1, len(t.text))
		t.diffEnd = t.diff
	}
	t.diffstat = t.messageEnd + patch.DiffstatStart(t.text[t.messageEnd:t.diff])
}

// keptInQuotes is 1 for the bytes that come through quoting unharmed: not white
// space, the two bytes of a no-break space, the "?" that it decays to, or the
// ">" that rewrapping leaves in the middle of lines.
var keptInQuotes = func() (table [256]uint8) {
	for c := '!'; c < 256; c++ {
		if c != '>' && c != '?' && c != 0xc2 && c != 0xa0 {
			table[c] = 1
		}
	}
	return table
}()

// appendStripped appends the bytes of s that survive quoting.
func appendStripped(dst []byte, s string) []byte {
	n := len(dst)
	dst = slices.Grow(dst, len(s))[:n+len(s)]
	for i := range len(s) {
		dst[n] = s[i]
		n += int(keptInQuotes[s[i]])
	}
	return dst[:n]
}

// atLineEdge reports whether an offset in the stripped text lies between lines.
func (t *Target) atLineEdge(at int) bool {
	_, found := slices.BinarySearch(t.strippedEnds, at)
	return found || at == 0
}

// textEnd returns the offset in text just past the line that holds the stripped
// byte before end.
func (t *Target) textEnd(end int) int {
	line, _ := slices.BinarySearch(t.strippedEnds, end)
	return t.textEnds[line]
}

// lineCount returns how many lines a range of the stripped text touches.
func (t *Target) lineCount(r Range) int {
	first, _ := slices.BinarySearch(t.strippedEnds, r.Start+1)
	last, _ := slices.BinarySearch(t.strippedEnds, r.End)
	return last - first + 1
}

// quoteDepth returns how many quote marks the patch itself has on the line that
// holds the stripped byte before end.
func (t *Target) quoteDepth(end int) int {
	line, _ := slices.BinarySearch(t.strippedEnds, end)
	return int(t.depths[line])
}
