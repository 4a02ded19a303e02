package review

// A Posting is one patch, or a cover letter, as it was mailed.
type Posting struct {
	Title string // the subject less its tags
	Text  string // the body, with its diff
}

// A Status says what became of a patch from one version to the next.
type Status uint8

// The values of Status.
const (
	Unchanged Status = iota
	Changed
	Added
	Dropped
	Rebased  // it makes the same change, among other lines; its tags may differ too
	TagsOnly // it differs only in its trailers or its From line
)

// A Pair is a patch in two versions of a series.
type Pair struct {
	Old, New int // indexes of the postings; -1 where there is none
	Status   Status

	// Message and Patch say how a pair's title and commit message, and
	// its diff, differ. Each is empty, or a unified diff whose lines start with
	// ' ', '+', '-' or "@@". An "@@" line in Patch names the file and function.
	Message, Patch string
}

// Compare pairs the patches of two versions of a series and says how each
// changed, as git range-diff does. Line numbers, index lines, the diffstat and
// notes under "---" are no change. The pairs are in the new order, with each
// dropped patch after the one that it used to follow.
func Compare(before, after []Posting) []Pair {
	older, newer := outlines(before), outlines(after)
	oldOf, newOf := pairUp(older, newer)

	pairs := make([]Pair, 0, max(len(before), len(after)))
	droppedFrom := func(i int) {
		for ; i < len(before) && newOf[i] < 0; i++ {
			pairs = append(pairs, Pair{Old: i, New: -1, Status: Dropped})
		}
	}
	droppedFrom(0)
	var al aligner
	for j, i := range oldOf {
		p := Pair{Old: i, New: j, Status: Added}
		if i < 0 {
			pairs = append(pairs, p)
			continue
		}
		p.Message, p.Patch = al.unified(&older[i].message, &newer[j].message), al.unified(&older[i].diff, &newer[j].diff)
		switch {
		case p.Message != "" && !sameButForTags(&older[i].message, &newer[j].message),
			p.Patch != "" && !sameButForContext(&older[i].diff, &newer[j].diff):
			p.Status = Changed
		case p.Patch != "":
			p.Status = Rebased
		case p.Message != "":
			p.Status = TagsOnly
		default:
			p.Status = Unchanged
		}
		pairs = append(pairs, p)
		droppedFrom(i + 1)
	}
	return pairs
}
