// Package series puts an archive's patches together: which mails make one
// series, which trailers replies gave each patch, and which series are versions
// of one another. It works on the facts that package patch took from each mail,
// and does no I/O.
//
// [Arrange] goes in four steps:
//
//   - group: a patch joins the series of the mail that it was sent under, and
//     pieces that threading left apart are merged where their numbers fit;
//   - trailers: what a reply gives goes to the nearest patch above it, or from
//     a cover letter to every patch;
//   - reroll: a patch sent again in reply to itself makes a new version, with
//     the other patches kept;
//   - link: each series is compared with a few earlier ones, and the surest
//     links are made first. A patch that was sent again under no number then
//     becomes a reroll too, and chains that are one work are joined. A wrong
//     link is worse than none.
//
// The result depends on the archive's order alone, which does not depend on
// that of the input. Each search has a fixed limit, so cost is that of sorting.
// docs/reviewing.md gives the rules as a reader meets them.
package series

import (
	"cmp"
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/patch"
)

// A Trailer is a line that a reply gave to a patch.
type Trailer struct {
	Line   string // such as "Reviewed-by: A <a@example.org>"
	Source *archive.Message

	key uint64
}

// A Patch is a patch or a cover letter.
type Patch struct {
	Message  *archive.Message
	Series   *Series   // the one that it was sent with
	Index    int       // 0 for a cover letter
	Trailers []Trailer // oldest first, without repeats or those in the commit message
	Carried  []string  // review tags and Nacks that are in the commit message already

	patchAbove *Patch // the nearest patch or cover letter above it in its thread
	title      uint64 // see [hashTitle]
}

// A Series is one posting of one or more patches.
type Series struct {
	Head  *archive.Message // the cover letter, or else the first patch sent with this series
	Cover *Patch
	// Patches are those present, in number order. They are in one thread unless
	// they were sent unthreaded. Where only some patches were sent again, the
	// rest are those of the version before, and their Series says so.
	Patches        []*Patch
	Title          string
	Namesake       *Patch // the mail that gave the title: Head or, for a reroll, that of the whole version before
	Version, Total int
	// Previous and Next make a chain with no forks or loops. Stale copies of patches
	// that were sent by mistake with a series are in no chain, but have it as Next.
	Previous, Next *Series
	Repeat         Repeat

	latest *Series
}

// Latest returns the last version of s, which may be s.
func (s *Series) Latest() *Series { return cmp.Or(s.latest, s) }

// Superseded reports whether a later version has replaced or dropped a patch. One
// that the latest version keeps still stands, and so then does its cover letter.
func (p *Patch) Superseded() bool {
	latest := p.Series.Latest()
	if p == p.Series.Cover {
		return latest != p.Series && !slices.ContainsFunc(p.Series.Patches, latest.Has)
	}
	return !latest.Has(p)
}

// maxMissing bounds [Series.Missing], since a subject can claim any total.
const maxMissing = 100

// Missing returns the numbers of the patches that the archive lacks, or the
// first hundred of them.
func (s *Series) Missing() []int {
	var missing []int
	for n, present := 1, s.Patches; n <= s.Total && len(missing) < maxMissing; n++ {
		if len(present) > 0 && present[0].Index == n {
			present = present[1:]
		} else {
			missing = append(missing, n)
		}
	}
	return missing
}

// A Set is all the series of an archive.
type Set struct {
	All []*Series // oldest first

	byMessage map[*archive.Message]*Patch
}

// Of returns m as a patch or cover letter, or nil if it is neither.
func (s *Set) Of(m *archive.Message) *Patch { return s.byMessage[m] }

// Arrange finds the series in a.
func Arrange(a *archive.Archive) *Set {
	set := &Set{byMessage: make(map[*archive.Message]*Patch, len(a.Messages)/2)}
	set.group(a)
	slices.SortFunc(set.All, func(x, y *Series) int { return archive.ByDate(x.Head, y.Head) })
	set.collectTrailers(a)
	set.completeRerolls()
	set.link(a)
	set.nameVersions()
	set.findLatest()
	return set
}

// factsOf returns nil for a message that is absent or removed.
func factsOf(m *archive.Message) *patch.Facts {
	if !m.Published() {
		return nil
	}
	return m.Copies[0].Patch
}

func (p *Patch) facts() *patch.Facts { return p.Message.Copies[0].Patch }

func (p *Patch) tag() *patch.Tag { return &p.facts().Tag }

// sameAuthor goes by address, or by full name for someone who has two.
func sameAuthor(a, b *archive.Message) bool {
	x, y := a.Copies[0], b.Copies[0]
	return x.Author == y.Author || x.From.Name == y.From.Name && strings.Contains(x.From.Name, " ")
}
