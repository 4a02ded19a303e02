// Package pattern matches the regular expressions of chroma's lexers.
//
// They are in the .NET dialect, with look-around and backreferences, which Go's regexp lacks.
// regexp2, which chroma uses, has them, but it works on runes, allocates for each match,
// tries each rule in turn and can only be stopped by the clock. This package gives the same
// matches on bytes, and is stopped by a count of steps, so that the result never depends on load.
//
// A pattern is parsed into a tree (parse.go, escape.go, tree.go) and compiled into closures,
// each of which matches one node and calls what follows it (compile.go, repeat.go, assert.go).
// Returning is backtracking. Every branch of a pattern knows which bytes may come first and
// second, so a choice among rules or keywords tries only the few that fit (branches.go).
//
// A [Choice] first asks a deterministic automaton of all its patterns (threads.go, automaton.go),
// and backtracks only where that cannot tell.
//
// Patterns are trusted and text is not: on any text, work is bounded by [Machine.Steps]
// and recursion by a fixed depth.
package pattern

import "fmt"

// Flags are the modes that a pattern starts in.
type Flags uint8

// The flags, in the order of flagLetters.
const (
	IgnoreCase Flags = 1 << iota
	Multiline
	DotAll
	extended
)

const flagLetters = "imsx"

const (
	maxGroups = 32
	maxMarks  = 64
	maxDepth  = 10_000 // rounds of repeats, other than of one character, that may be open at once
)

// Pattern is a compiled regular expression. It is matched as part of a [Choice].
type Pattern struct {
	Groups   int // how many groups it captures
	tree     *node
	branches []branch
}

// Compile compiles source. Groups are captured only on request, since that is slower.
func Compile(source string, flags Flags, capture bool) (*Pattern, error) {
	tree, groups, err := parse(source, flags)
	if err != nil {
		return nil, fmt.Errorf("pattern %.60q: %w", source, err)
	}
	if capture = capture || tree.contains(opBackref); !capture {
		groups = 0
	}
	var c compiler
	tree = tree.simplified(capture)
	branches := c.compile(tree, accept).branches
	if groups > maxGroups || c.marks > maxMarks {
		return nil, fmt.Errorf("pattern %.60q: too many groups", source)
	}
	return &Pattern{groups, tree, branches}, nil
}

// Group is the range of the text that a group captured. It is zero if the group took no part.
type Group struct {
	Start, End int
	matched    bool
}

// Machine holds the state of matching, for one goroutine.
type Machine struct {
	Text  string
	Steps int // how much work may still be done; negative once the budget is spent

	depth    int
	captured int // how many groups the last match has set
	groups   [maxGroups + 1]Group
	marks    [maxMarks]int // where each open group, or round of a repeat, began
}

// Groups returns the groups of the last match, if its pattern has any. The next match overwrites them.
func (m *Machine) Groups() []Group { return m.groups[1 : m.captured+1] }

// byteAt returns the byte at i, or endOfText.
func (m *Machine) byteAt(i int) byte {
	if uint(i) < uint(len(m.Text)) {
		return m.Text[i]
	}
	return endOfText
}

// spend takes steps from the budget and reports whether it is overdrawn.
func (m *Machine) spend(steps int) bool {
	m.Steps -= steps
	return m.Steps < 0
}
