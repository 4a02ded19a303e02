// Package warning gathers what an owner should hear of, grouped by kind. Each
// stage returns a [Set] of its own. The same input gives the same examples, and
// no control character from mail reaches a terminal.
package warning

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/threadpress/threadpress/generator/internal/bidi"
)

// shownExamples is how many warnings of one kind are spelled out.
const shownExamples = 3

// A Set groups warnings by kind. The zero value is empty. It is for one
// goroutine at a time, so that the examples are always the same.
type Set struct {
	kinds map[string]*group
}

type group struct {
	examples []string
	inFull   bool
}

// Add notes a warning, whose parts say where it is and what is wrong.
func (w *Set) Add(kind string, parts ...string) {
	k := w.group(kind)
	k.examples = append(k.examples, spell(parts))
}

// AddInFull notes a warning that is spelled out however many there are.
func (w *Set) AddInFull(kind string, parts ...string) {
	w.Add(kind, parts...)
	w.kinds[kind].inFull = true
}

func (w *Set) group(kind string) *group {
	if w.kinds == nil {
		w.kinds = map[string]*group{}
	}
	if w.kinds[kind] == nil {
		w.kinds[kind] = new(group)
	}
	return w.kinds[kind]
}

// spell joins the parts of a warning. They come from mail, and go to a terminal.
func spell(parts []string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return '\ufffd'
		}
		return r
	}, bidi.Code(strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ": ")))
}

// Merge adds the warnings of another set.
func (w *Set) Merge(other Set) {
	for kind, theirs := range other.kinds {
		ours := w.group(kind)
		ours.examples, ours.inFull = append(ours.examples, theirs.examples...), ours.inFull || theirs.inFull
	}
}

// Count is the number of warnings.
func (w *Set) Count() (count int) {
	for _, k := range w.kinds {
		count += len(k.examples)
	}
	return count
}

// Report returns a text for each kind, with its count and its first examples, or all if verbose.
func (w *Set) Report(verbose bool) (texts []string) {
	for _, name := range slices.Sorted(maps.Keys(w.kinds)) {
		k := w.kinds[name]
		shown := k.examples
		if !verbose && !k.inFull {
			shown = shown[:min(len(shown), shownExamples)]
		}
		text := fmt.Sprintf("%s (%d)\n  %s", name, len(k.examples), strings.Join(shown, "\n  "))
		if more := len(k.examples) - len(shown); more > 0 {
			text += fmt.Sprintf("\n  and %d more, which --verbose lists", more)
		}
		texts = append(texts, text)
	}
	return texts
}
