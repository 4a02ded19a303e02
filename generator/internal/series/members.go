package series

import (
	"slices"

	"github.com/threadpress/threadpress/generator/internal/archive"
)

// Members returns a series' cover letter, if any, and its patches.
func (s *Series) Members() []*Patch {
	if s.Cover == nil {
		return s.Patches
	}
	return append([]*Patch{s.Cover}, s.Patches...)
}

// WithReplies returns each member of a series and the published messages below
// it, depth first, leaving out other patches and what is below them.
func (s *Set) WithReplies(v *Series) (messages []*archive.Message) {
	for _, p := range v.Members() {
		for stack := []*archive.Message{p.Message}; len(stack) > 0; {
			m := stack[len(stack)-1]
			if stack = stack[:len(stack)-1]; m.Published() {
				messages = append(messages, m)
			}
			for _, child := range slices.Backward(m.Children) {
				if s.Of(child) == nil {
					stack = append(stack, child)
				}
			}
		}
	}
	return messages
}
