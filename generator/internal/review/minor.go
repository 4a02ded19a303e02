package review

import (
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/patch"
)

// This file tells the differences between two versions of a patch that need no new review.

// sameButForTags reports whether two commit messages differ only in their trailers,
// and in the From and Date lines that git puts first when the sender is not the author.
func sameButForTags(a, b *listing) bool {
	proseA, tagsA := splitTags(a.lines)
	proseB, tagsB := splitTags(b.lines)
	return slices.Equal(proseA, proseB) && !slices.Equal(tagsA, tagsB)
}

// splitTags leaves out empty lines, which come and go with the tags. The first line is the title.
func splitTags(lines []string) (prose, tags []string) {
	for i, line := range lines {
		isHeader := len(prose) == 1 && (strings.HasPrefix(line, "From: ") || strings.HasPrefix(line, "Date: "))
		if i > 0 && (isHeader || patch.IsTrailer(line)) {
			tags = append(tags, line)
		} else if i == 0 || line != "" {
			prose = append(prose, line)
		}
	}
	return prose, tags
}

// An edit is a diff without its context.
type edit struct {
	lines []string // the files' names and modes, and the lines added and removed
	// places has, for each line of context that stands once and says something, how
	// many of lines come before it. For any other it has notPlaced.
	places map[string]int
	sites  []site
}

const notPlaced = -1

// A site is where a hunk stands.
type site struct {
	section string
	context []string
}

func editOf(diff *listing) edit {
	const minTelling = 8
	e, next := edit{places: map[string]int{}}, 0
	for _, hunk := range diff.hunks {
		e.lines, next = append(e.lines, diff.lines[next:hunk.Start-1]...), hunk.End
		at := site{section: diff.lines[hunk.Start-1]}
		for _, line := range diff.lines[hunk.Start:hunk.End] {
			text := strings.TrimSpace(line)
			if line != "" && strings.IndexByte(`+-\`, line[0]) >= 0 {
				e.lines = append(e.lines, line)
			} else if _, repeats := e.places[text]; repeats {
				e.places[text], at.context = notPlaced, append(at.context, text)
			} else if len(text) >= minTelling {
				e.places[text], at.context = len(e.lines), append(at.context, text)
			}
		}
		e.sites = append(e.sites, at)
	}
	e.lines = append(e.lines, diff.lines[next:]...)
	return e
}

// sameButForContext reports whether two diffs add and remove the same lines in the
// same places. Moving a line, as from before a lock to after it, shows only in the
// context too, and that is a real change.
func sameButForContext(a, b *listing) bool {
	old, now := editOf(a), editOf(b)
	if !slices.Equal(old.lines, now.lines) {
		return false
	}
	for text, place := range now.places {
		if before, shared := old.places[text]; shared && before != place && before != notPlaced && place != notPlaced {
			return false
		}
	}
	sections := make(map[string]bool, len(old.sites))
	for _, at := range old.sites {
		sections[at.section] = true
	}
	wasThere := func(text string) bool { _, found := old.places[text]; return found }
	return !slices.ContainsFunc(now.sites, func(at site) bool {
		return len(at.context) > 1 && !sections[at.section] && !slices.ContainsFunc(at.context, wasThere)
	})
}
