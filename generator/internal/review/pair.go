package review

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/threadpress/threadpress/generator/internal/patch"
)

const (
	// minSimilarity is the least that pairs two patches with different titles.
	minSimilarity = 0.4
	// titleWeight is what having the same words in their titles adds.
	titleWeight = 0.3
	// A line that over maxHolders old patches have says little about any of
	// them. Passing over it keeps the cost of pairing linear.
	maxHolders = 16
	// maxRivals is how many old patches are considered for each new one.
	maxRivals = 8
)

// pairUp returns the old partner of each new patch and the new partner of each
// old one, or -1. A title that each version has once pairs at once. The rest
// pair by the lines they share, best first, and then by repeated titles in order.
func pairUp(older, newer []outline) (oldOf, newOf []int) {
	oldOf, newOf = slices.Repeat([]int{-1}, len(newer)), slices.Repeat([]int{-1}, len(older))
	pair := func(i, j int) {
		if newOf[i] < 0 && oldOf[j] < 0 {
			oldOf[j], newOf[i] = i, j
		}
	}
	oldTitled, newTitled := byTitle(older), byTitle(newer)
	for title, js := range newTitled {
		if is := oldTitled[title]; len(is) == 1 && len(js) == 1 {
			pair(is[0], js[0])
		}
	}
	if !slices.Contains(oldOf, -1) || !slices.Contains(newOf, -1) {
		return oldOf, newOf
	}
	for _, c := range candidates(older, newer, oldOf, newOf) {
		pair(c.old, c.new)
	}
	for title, js := range newTitled {
		is := slices.DeleteFunc(oldTitled[title], func(i int) bool { return newOf[i] >= 0 })
		js = slices.DeleteFunc(js, func(j int) bool { return oldOf[j] >= 0 })
		for k := range min(len(is), len(js)) {
			pair(is[k], js[k])
		}
	}
	return oldOf, newOf
}

func byTitle(outlines []outline) map[string][]int {
	indexes := make(map[string][]int, len(outlines))
	for i := range outlines {
		title := strings.ToLower(outlines[i].title)
		indexes[title] = append(indexes[title], i)
	}
	return indexes
}

type candidate struct {
	match
	similarity float64
}

func mostSimilarFirst(a, b candidate) int {
	return cmp.Or(cmp.Compare(b.similarity, a.similarity), cmp.Compare(a.new, b.new), cmp.Compare(a.old, b.old))
}

// candidates returns the likely pairs among unpaired patches, best first.
func candidates(older, newer []outline, oldOf, newOf []int) []candidate {
	holders := map[uint64][]int{}
	sizes := make([]int, len(older))
	for i := range older {
		if newOf[i] < 0 {
			features := older[i].features()
			sizes[i] = len(features)
			for _, hash := range features {
				holders[hash] = append(holders[hash], i)
			}
		}
	}
	var all []candidate
	for j := range newer {
		if oldOf[j] >= 0 {
			continue
		}
		shared := map[int]int{}
		features := newer[j].features()
		for _, hash := range features {
			if is := holders[hash]; len(is) <= maxHolders {
				for _, i := range is {
					shared[i]++
				}
			}
		}
		first := len(all)
		for i, count := range shared {
			similarity := dice(count, sizes[i], len(features))
			if similarity+titleWeight >= minSimilarity {
				similarity += titleWeight * titleSimilarity(older[i].title, newer[j].title)
			}
			if similarity >= minSimilarity {
				all = append(all, candidate{match{i, j}, similarity})
			}
		}
		slices.SortFunc(all[first:], mostSimilarFirst)
		all = all[:min(len(all), first+maxRivals)]
	}
	slices.SortFunc(all, mostSimilarFirst)
	return all
}

// features returns hashes of the distinct lines that tell a patch from others.
// Context does not, nor nearly empty lines, nor the tags that a series shares.
func (o *outline) features() []uint64 {
	var hashes []uint64
	for _, line := range o.message.lines {
		if line != "" && !patch.IsTag(line) {
			hashes = append(hashes, xxh3.HashString(line))
		}
	}
	for _, line := range o.diff.lines {
		if len(line) > 1 && (line[0] != ' ' || strings.HasPrefix(line, " ## ")) {
			if text := strings.TrimSpace(line[1:]); len(text) > 2 {
				hashes = append(hashes, xxh3.HashString(text)+uint64(line[0]))
			}
		}
	}
	slices.Sort(hashes)
	return slices.Compact(hashes)
}

// titleSimilarity is the share of words that two titles have in common.
func titleSimilarity(a, b string) float64 {
	const maxTitle = 200
	words := func(title string) []string {
		return strings.FieldsFunc(strings.ToLower(title[:min(len(title), maxTitle)]), func(r rune) bool { return r < 0x80 && !inName[r] })
	}
	wordsA, wordsB := words(a), words(b)
	shared := 0
	for _, word := range wordsA {
		if slices.Contains(wordsB, word) {
			shared++
		}
	}
	return dice(min(shared, len(wordsB)), len(wordsA), len(wordsB))
}

// dice is the Dice coefficient of two sets: 0 if they share nothing, 1 if all.
func dice(shared, sizeA, sizeB int) float64 {
	return 2 * float64(shared) / float64(max(sizeA+sizeB, 1))
}
