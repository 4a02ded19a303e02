package spam

import (
	"math"

	"github.com/threadpress/threadpress/generator/internal/spam/trait"
)

// A verdict is what a post counts as for now.
type verdict int

const (
	isReal verdict = iota
	isSpam
	inDoubt
)

// A vocabulary counts the examples of each kind that have each word.
type vocabulary struct {
	counts [][inDoubt]int32 // by the word's number
	words  [inDoubt]int     // the sums of those
	posts  [inDoubt]int
}

// newVocabulary numbers the words of posts from 0, and writes the numbers in their place.
func newVocabulary(posts []*post) *vocabulary {
	numbers := map[trait.Word]trait.Word{}
	for _, p := range posts {
		for _, words := range [][]trait.Word{p.Words, p.Pitch, p.Manners} {
			for i, word := range words {
				number, known := numbers[word]
				if !known {
					number = trait.Word(len(numbers))
					numbers[word] = number
				}
				words[i] = number
			}
		}
	}
	return &vocabulary{counts: make([][inDoubt]int32, len(numbers))}
}

// maxExamples keeps one sender's habits from passing for those of all real mail or all spam.
var maxExamples = [inDoubt]int{isReal: maxTeachersBySender, isSpam: 5}

// count adds one sender's posts by their verdicts, or takes them away if sign is -1.
func (v *vocabulary) count(posts []*post, sign int) {
	var taken [inDoubt]int
	for _, p := range posts {
		kind := p.verdict
		if kind == inDoubt || taken[kind] == maxExamples[kind] {
			continue
		}
		taken[kind]++
		v.posts[kind] += sign
		v.words[kind] += sign * len(p.Words)
		for _, words := range [][]trait.Word{p.Words, p.Pitch, p.Manners} {
			for _, word := range words {
				v.counts[word][kind] += int32(sign)
			}
		}
	}
}

// examine counts the verdicts as they stand, and then visits each post while its own
// sender's mail is out of the count. visit must leave the verdicts as they are.
func (v *vocabulary) examine(senders [][]*post, visit func(*post)) {
	clear(v.counts)
	*v = vocabulary{counts: v.counts}
	for _, posts := range senders {
		v.count(posts, 1)
	}
	for _, posts := range senders {
		v.count(posts, -1)
		for _, p := range posts {
			visit(p)
		}
		v.count(posts, 1)
	}
}

// unknownShare returns the share of words that no real mail has.
func (v *vocabulary) unknownShare(words []trait.Word) float64 {
	unknown := 0
	for _, word := range words {
		if v.counts[word][isReal] == 0 {
			unknown++
		}
	}
	return float64(unknown) / float64(max(1, len(words)))
}

// countRare counts the words that at most one real mail in a hundred has.
func (v *vocabulary) countRare(words []trait.Word) (n int) {
	for _, word := range words {
		if int(v.counts[word][isReal])*100 <= v.posts[isReal] {
			n++
		}
	}
	return n
}

// compare returns how much more likely words are in spam than in real mail, as naive
// Bayes has it, and how many of them are the list's own terms.
func (v *vocabulary) compare(words []trait.Word) (likeness float64, topical int) {
	realWords, spamWords := float64(v.words[isReal]), float64(v.words[isSpam])
	if realWords == 0 || spamWords == 0 {
		return 0, 0
	}
	// A word says little if the smaller kind would not be expected to have it.
	floor := 0.4 / min(realWords, spamWords)
	often := max(2, float64(v.posts[isReal])/50)
	for _, word := range words {
		inReal, inSpam := float64(v.counts[word][isReal]), float64(v.counts[word][isSpam])
		likeness += math.Log((inSpam/spamWords + floor) / (inReal/realWords + floor))
		if inReal >= often && inReal/realWords > 20*(inSpam+0.3)/spamWords {
			topical++
		}
	}
	// The words of one text are far from independent.
	return likeness / math.Sqrt(float64(max(1, len(words)))), topical
}
