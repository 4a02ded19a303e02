package guess

import (
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/scan"
)

const (
	// So many phrases in common are no accident in a quote, or else in any text.
	quoteEvidence, textEvidence = 2, 12

	// With no text to go by, a reply comes within wait of its parent. A subject of
	// under plainSubject letters, such as "Help", recurs by chance, and has shortWait.
	wait, shortWait, plainSubject = 30 * day, 3 * day, 12
	// A subject of so many letters hardly does.
	rareSubject = 20
)

// A readTopic is a topic with what each of its mails says.
type readTopic struct {
	topic
	words []wording
	// fresh has the phrases that each mail was the first to use. That leaves out
	// the old mail that Outlook puts under a reply with no quote marks.
	fresh []phrases
}

// choose reads the topic's mail, and gives a parent to those that want one.
func (t topic) choose(mail scan.Reader) (*Choices, error) {
	r := readTopic{t, make([]wording, len(t.Mails)), make([]phrases, len(t.Mails))}
	used := map[uint32]bool{}
	for i, m := range t.Mails {
		decoded, err := mail.Message(scan.Ref{Key: m.Key})
		if err != nil {
			return nil, err
		}
		r.words[i] = wordingOf(decoded)
		if r.fresh[i] = r.words[i].own; m.IsReply || i > 0 && !r.oneAuthor(i-1, i) && m.WantsParent { // a first mail that is sent again is all fresh
			r.fresh[i] = slices.DeleteFunc(slices.Clone(r.fresh[i]), func(phrase uint32) bool { return used[phrase] })
		}
		for _, phrase := range r.words[i].own {
			used[phrase] = true
		}
	}
	choices := &Choices{slices.Repeat([]int{none}, len(t.Mails))}
	for i, m := range t.Mails {
		if m.WantsParent {
			choices.Parents[i] = r.parentOf(i)
		}
	}
	return choices, nil
}

func (r readTopic) parentOf(i int) int {
	first, end := around(r.Mails, i)
	if !r.Mails[i].IsReply {
		return r.parentWithoutPrefix(i, first)
	}
	if parent := r.quotedBy(i, first, end); parent != none {
		return parent
	}
	if parent := r.repeatedBy(i, first); parent != none {
		return parent
	}
	return r.lastBefore(i, first)
}

// parentWithoutPrefix is for a mail that may just as well start a topic. It is a
// reply if it quotes at length, or if it soon follows another person's mail with a
// subject that two people would not think of.
func (r readTopic) parentWithoutPrefix(i, first int) int {
	m, words := r.Mails[i], r.words[i]
	// A mail that is sent again has the same quotes and the same code at a ">" prompt.
	isNew := func(j int) bool {
		return !r.oneAuthor(i, j) || words.quoted.shared(r.words[j].quoted) < len(words.quoted)
	}
	if j := r.quotedBy(i, first, i); j != none && isNew(j) && words.quoted.shared(r.fresh[j]) >= min(textEvidence, max(len(r.fresh[j]), 2*quoteEvidence)) {
		return j
	}
	// Boilerplate, such as Pipermail's note for a scrubbed part, is repeated too.
	if j := r.repeatedBy(i, first); j != none && r.Letters >= plainSubject && m.Date-r.Mails[j].Date <= wait {
		if !r.oneAuthor(i, j) && len(words.all) >= len(r.words[j].own)+textEvidence {
			return j
		}
	}
	if j := r.lastBefore(i, first); j != none && !r.oneAuthor(i, j) {
		if waited := m.Date - r.Mails[j].Date; r.Letters >= rareSubject && waited <= shortWait || r.Letters >= plainSubject && waited <= day {
			return j
		}
	}
	return none
}

// quotedBy returns the mail that reply i quotes: the last that it quotes most of,
// as a top-post does, or else the one that it takes the most from.
func (r readTopic) quotedBy(i, first, end int) int {
	quoted := r.words[i].quoted
	best, most, whole := none, min(quoteEvidence, max(len(quoted), 1)), none
	for j := first; j < end; j++ {
		n := quoted.shared(r.fresh[j])
		// A later mail may be the answer to this one, with its text underneath.
		if j == i || j > i && (n <= most || r.words[j].all.shared(r.fresh[i]) >= max(len(r.fresh[i])/2, 1)) {
			continue
		}
		if n >= most {
			best, most = j, n
		}
		if n >= quoteEvidence && n*4 >= len(r.fresh[j])*3 {
			whole = j
		}
	}
	if whole > best {
		return whole
	}
	return best
}

// repeatedBy returns the last mail whose words reply i has with no quote marks.
func (r readTopic) repeatedBy(i, first int) int {
	for j := i - 1; j >= first; j-- {
		n, size := r.words[i].all.shared(r.fresh[j]), len(r.fresh[j])
		isOwn := r.oneAuthor(i, j) // then a signature is repeated in any case
		if n >= quoteEvidence && n*4 >= size*3 || n >= textEvidence && !isOwn && n*3 >= size {
			return j
		}
	}
	return none
}

// lastBefore returns the mail that reply i most likely answers, going by time, or
// none if there is reason to doubt that it belongs to this conversation at all.
func (r readTopic) lastBefore(i, first int) int {
	reply, longest := r.Mails[i], int64(wait)
	if r.Letters < plainSubject {
		longest = shortWait
	}
	best, bestRank, starter, quotesUnknown := none, 0, none, len(r.words[i].quoted) >= textEvidence
	for j := first; j < i; j++ {
		m := r.Mails[j]
		if reply.Date-m.Date > longest {
			continue
		}
		if !m.IsReply {
			if starter != none && !r.oneAuthor(starter, j) {
				return none // two people began a topic with this subject
			}
			starter = j
		}
		if r.words[i].all.shared(r.words[j].all) >= textEvidence && !r.oneAuthor(i, j) || r.words[i].quoted.shared(r.words[j].all) >= textEvidence {
			quotesUnknown = false
		}
		rank := 1
		if !r.oneAuthor(i, j) {
			if rank = 2; r.words[i].addresses(r.words[j].from) {
				rank = 3
			}
		}
		if rank >= bestRank {
			best, bestRank = j, rank
		}
	}
	if r.Letters == 0 || quotesUnknown && r.Letters < rareSubject {
		return none
	}
	return best
}

// oneAuthor reports whether two mails are by one person, perhaps from two addresses.
func (r readTopic) oneAuthor(i, j int) bool {
	name := r.words[i].from.Name
	return r.Mails[i].Author == r.Mails[j].Author || strings.Contains(name, " ") && name == r.words[j].from.Name
}
