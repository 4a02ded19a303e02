package series

import (
	"slices"
	"strings"
	"unicode"

	"github.com/zeebo/xxh3"

	"github.com/threadpress/threadpress/generator/internal/patch"
)

// maxCompared is how many patches of a series have their titles compared.
const maxCompared = 128

// A profile is what a series is compared by.
type profile struct {
	*Series
	order       int // in Set.All
	version     int // Version, or the one that ends the title
	head        *patch.Facts
	title       uint64
	words       uint64   // one bit for each word of the title
	titles      []uint64 // of the patches, sorted
	diff        patch.Fingerprint
	rfc, stable bool
	replaces    *Patch // the earlier patch of which this series may be no more than a new copy
}

func newProfile(s *Series, order int) *profile {
	p := &profile{Series: s, order: order, head: factsOf(s.Head)}
	title := s.Title
	if p.version = s.Version; s.Cover != nil && s.Version == 1 {
		title, p.version = cutVersion(title)
		p.version = max(p.version, 1)
	}
	p.title, p.words = hashTitle(title)
	p.rfc = p.head.Tag.RFC
	tree := p.head.Tag.Tree
	p.stable = strings.Contains(tree, "autosel") || strings.Contains(tree, "backport") || strings.Contains(tree, ".y") ||
		strings.HasPrefix(tree, "stable")
	for i, member := range s.Patches {
		f := member.facts()
		p.diff.Merge(&f.Fingerprint)
		p.stable = p.stable || f.Backport
		if i < maxCompared {
			p.titles = append(p.titles, member.title)
		}
	}
	slices.Sort(p.titles)
	return p
}

func (p *profile) author() uint64 { return p.Head.Copies[0].Author }

// keys returns the hashes under which other versions may be found.
func (p *profile) keys() []uint64 {
	keys := append(make([]uint64, 0, maxKeys+2), p.titles[:min(len(p.titles), maxKeys)]...)
	if !slices.Contains(keys, p.title) {
		keys = append(keys, p.title)
	}
	if p.head.ChangeID != 0 {
		keys = append(keys, p.head.ChangeID)
	}
	return keys
}

// sharedTitles counts the patches of p that have a namesake in other.
func (p *profile) sharedTitles(other *profile) int {
	shared := 0
	for a, b := p.titles, other.titles; len(a) > 0 && len(b) > 0; {
		switch {
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			shared, a, b = shared+1, a[1:], b[1:]
		}
	}
	return shared
}

// hashTitle goes by words alone, whatever their case and punctuation. A prefix
// such as "kiln: vent:" is common to much unrelated work, so words leaves it out.
func hashTitle(title string) (whole, words uint64) {
	isBreak := func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) }
	for part := range strings.SplitSeq(strings.ToLower(strings.TrimSuffix(title, ":")), ":") {
		words = 0
		for word := range strings.FieldsFuncSeq(part, isBreak) {
			hash := xxh3.HashString(word)
			whole = whole*31 + hash
			words |= 1 << (hash % 64)
		}
	}
	return whole, words
}
