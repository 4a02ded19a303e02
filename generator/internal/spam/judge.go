package spam

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// An assessment is the evidence on one post. Its words are weighed by other senders'
// mail alone, so that neither a spammer nor a bot is a witness to itself.
type assessment struct {
	verdict  verdict
	pitch    int     // its marks of a sales pitch that real mail lacks
	foreign  float64 // from 0 if real mail has as many unknown words, to 1 if no word is known
	likeness float64 // above 0 if it is more like the spam than the real mail
	topical  int     // its words that real mail often has, and spam hardly ever

	senderRemoved bool // the owner has removed other mail of its sender
}

// A post is spam at spamPoints, and counts as real mail below realPoints.
const (
	spamPoints = 4
	realPoints = -2
)

// maxManners is how many manners of a sales pitch count. A newcomer in trouble shouts too.
const maxManners = 2

// rounds is how often the verdicts become the examples for the next ones.
const rounds = 8

// judge gives a verdict to each post of one list. It reorders them.
func judge(posts []*post) {
	v := newVocabulary(posts)
	senders := bySender(posts)
	for _, own := range senders {
		removed := slices.ContainsFunc(own, func(p *post) bool { return p.removed })
		for _, p := range own {
			p.senderRemoved = removed && !p.removed
		}
	}
	for _, p := range posts {
		const plainPitch = 3 // someone may well answer spam, or forge a member's address
		if p.verdict = inDoubt; p.teacher || p.isReply() || !p.isStray() && len(p.Pitch)+min(len(p.Manners), maxManners) < plainPitch {
			p.verdict = isReal
		}
	}
	measureForeignness(v, senders)
	judged := slices.DeleteFunc(slices.Clone(posts), func(p *post) bool { return p.teacher })
	for _, p := range judged {
		if p.points(0) >= spamPoints {
			p.verdict = isSpam
		}
	}
	for range rounds {
		v.examine(senders, func(p *post) {
			if !p.teacher {
				p.likeness, p.topical = v.compare(p.Words)
			}
		})
		if !revise(judged) {
			break
		}
	}
}

func bySender(posts []*post) (senders [][]*post) {
	slices.SortStableFunc(posts, func(x, y *post) int { return cmp.Compare(x.Sender, y.Sender) })
	for start, i := 0, 1; i <= len(posts); i++ {
		if i == len(posts) || posts[i].Sender != posts[start].Sender {
			senders, start = append(senders, posts[start:i]), i
		}
	}
	return senders
}

// measureForeignness compares each post with the real mail alone.
func measureForeignness(v *vocabulary, senders [][]*post) {
	var ofReal []float64
	v.examine(senders, func(p *post) {
		if p.pitch, p.foreign = v.countRare(p.Pitch)+min(v.countRare(p.Manners), maxManners), v.unknownShare(p.Words); p.verdict == isReal {
			ofReal = append(ofReal, p.foreign)
		}
	})
	usual := 1.0
	if slices.Sort(ofReal); len(ofReal) > 0 {
		usual = ofReal[len(ofReal)/2]
	}
	for _, posts := range senders {
		for _, p := range posts {
			const fewWords = 6 // these are unknown by chance
			words := float64(len(p.Words))
			p.foreign = max(0, p.foreign-usual) / (1.01 - usual) * words / (words + fewWords)
		}
	}
}

// revise gives each post a new verdict, and reports whether any changed.
func revise(posts []*post) (changed bool) {
	// A list that once had a few spam messages is not thereby overrun.
	const benefitOfDoubt = 20
	var scrubbed, spam float64
	for _, p := range posts {
		if p.isStray() && p.Scrubbed {
			if scrubbed++; p.verdict == isSpam {
				spam++
			}
		}
	}
	for _, p := range posts {
		before := p.verdict
		switch points := p.points(spam / (scrubbed + benefitOfDoubt)); {
		case points >= spamPoints:
			p.verdict = isSpam
		case points < realPoints:
			p.verdict = isReal
		default:
			p.verdict = inDoubt
		}
		changed = changed || p.verdict != before
	}
	return changed
}

// isStray reports whether nothing in the threads speaks for a post.
func (p *post) isStray() bool { return !p.answered && !p.member && !p.isReply() }

// isReply asks for a quote, since a reply header or a "Re:" is easily made up.
func (p *post) isReply() bool { return p.hasParent && p.Quotes }

// points weighs the evidence. prevalence is the share of spam among the list's stray
// mail that is scrubbed. Being stray, foreign or flagged is not enough for a verdict:
// a newcomer's question is stray, a bot's report is foreign, and filters err.
func (p *post) points(prevalence float64) float64 {
	points := float64(min(p.pitch, 8)) + 4*p.foreign + p.likeness - float64(min(p.topical, 6))/2
	for _, rule := range []struct {
		holds  bool
		points float64
	}{
		{p.removed, 4},
		{p.Flagged, 3},
		{p.senderRemoved && p.isStray(), 2},
		{p.isStray() && p.Scrubbed, 3 * prevalence}, // there is little else to go by
		{p.Announces, -2},
		{p.member, -3},
		{p.answered, -3},
		{p.isReply(), -4},
		{!p.isStray(), -max(0, p.likeness) / 2}, // a member's post in another language is like spam in that
	} {
		if rule.holds {
			points += rule.points
		}
	}
	return points
}

// reason says what speaks against a post.
func (p *post) reason() string {
	var parts []string
	for _, part := range []struct {
		holds bool
		text  string
	}{
		{p.isStray(), "a stranger's unanswered mail"},
		{p.Flagged, "marked by a filter"},
		{p.senderRemoved, "its sender's other mail was removed"},
		{p.pitch > 0, fmt.Sprintf("sales talk (%d)", p.pitch)},
		{p.foreign >= 0.25, "words foreign to the list"},
		{p.likeness >= 1, "like other spam"},
		{p.Scrubbed, "no text"},
		{p.answered, "BUT it was answered"},
		{p.member, "BUT its sender is known"},
	} {
		if part.holds {
			parts = append(parts, part.text)
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "like other spam")
}
