package series

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/archive"
)

// MisleadsB4 reports whether b4, given the mail at a series' head as it was sent,
// would miss a patch, take a wrong one, or name the wrong author. It reads one
// thread, and has only subjects to go by.
func (set *Set) MisleadsB4(s *Series) bool {
	if len(s.Patches) == 0 {
		return false
	}
	thread, version := s.Head.Thread, s.B4Version()
	for _, p := range s.Patches {
		m := p.Message
		if p.Series != s || m.Thread != thread || m.ParentGuessed || m.Moved || p.facts().Indirect ||
			readAsB4(m) != (b4Tag{version, p.Index, s.Total}) {
			return true
		}
	}
	if s.Head != thread.Top() { // its mbox has no other series
		return false
	}
	return slices.ContainsFunc(thread.Rows, func(m *archive.Message) bool {
		other := set.Of(m)
		return other != nil && other.Series != s &&
			(version != s.Version || other.Series.Version == version || readAsB4(m).version == version)
	})
}

// B4Version returns the version that b4 reads in the subject of the first patch. It
// is not the series' when only the cover letter has that.
func (s *Series) B4Version() int { return readAsB4(s.Patches[0].Message).version }

type b4Tag struct{ version, index, total int }

var (
	b4Brackets = regexp.MustCompile(`^(\[[^]]*]\s*)+`)
	b4Spacing  = strings.NewReplacer("[", " ", "]", " ", "patchv", "patch v")
)

// readAsB4 reads a subject as b4 does, which knows only "v2" and "1/3" as whole words.
func readAsB4(m *archive.Message) b4Tag {
	tag := b4Tag{1, 1, 1}
	for word := range strings.FieldsSeq(b4Spacing.Replace(strings.ToLower(b4Brackets.FindString(m.Copies[0].Subject)))) {
		word = strings.Trim(word, ",;")
		if left, right, counts := strings.Cut(word, "/"); counts {
			if index, total := wholeNumber(left), wholeNumber(right); index >= 0 && total >= 0 {
				tag.index, tag.total = index, total
			}
		} else if digits, found := strings.CutPrefix(word, "v"); found && wholeNumber(digits) >= 0 {
			tag.version = wholeNumber(digits)
		}
	}
	return tag
}

// wholeNumber returns -1 for anything but digits.
func wholeNumber(digits string) int {
	n, err := strconv.ParseUint(digits, 10, 31)
	if err != nil {
		return -1
	}
	return int(n)
}
