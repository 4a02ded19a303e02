package scan

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/redact"
)

// Clues are what hiding can use of a mail only once all senders are known. Only the
// records of a site that hides addresses have them, and they are never for publishing.
type Clues struct {
	Sender   redact.Fingerprint
	Nameless uint64 // as Record.Author, if hiding leaves the sender no name; else 0
	Seen     int64  // when the mail came, or else its date
	// Hints stand for the things in the mail that could be addresses, but that their
	// shape does not hide. With Many, there were too many to keep.
	Hints []hint
	Many  bool
}

// A hint is the short form of a [redact.Head].
type hint uint32

func hintOf(head redact.Head) hint { return hint(head >> 32) }

const maxHints = 4096

// cluesOf returns nil if the gate hides nothing.
func cluesOf(m *message.Message, gate *redact.Gate, removed bool) *Clues {
	if gate.Downloads() {
		return nil
	}
	c := &Clues{Seen: cmp.Or(secondsOf(m.Arrival), secondsOf(m.Date))}
	sender, nameless := gate.SenderOf(m.From)
	if c.Sender = sender; nameless {
		c.Nameless = xxh3.HashString(strings.ToLower(m.From.Address))
	}
	if removed {
		return c
	}
	hints := map[hint]bool{}
	gate.Heads(m, func(head redact.Head) {
		if len(hints) <= maxHints {
			hints[hintOf(head)] = true
		}
	})
	if c.Many = len(hints) > maxHints; !c.Many {
		c.Hints = slices.Collect(maps.Keys(hints))
	}
	return c
}

// A roster is what hiding knows of all senders.
type roster struct {
	known   map[hint][]redact.Fingerprint
	numbers map[uint64]int // by Clues.Nameless
}

// applySenders makes the roster, once Found is complete, and applies it to every record.
func (mail *Mail) applySenders(ctx context.Context) error {
	if mail.Store.gate.Downloads() {
		return nil
	}
	mail.roster = roster{knownSenders(mail.Found, mail.Bulk.Copies), numberNameless(mail.Found)}
	for i := range mail.Found {
		if err := cmp.Or(ctx.Err(), mail.applyRoster(&mail.Found[i])); err != nil {
			return err
		}
	}
	return nil
}

// applyRoster gives a record its Senders, and hides what those reveal in it. It gets
// only those that its mail may spell, so a new sender changes the input of no other job.
func (mail *Mail) applyRoster(f *Found) error {
	if f.Clues == nil || f.Removed {
		return nil
	}
	named := map[redact.Fingerprint]bool{}
	add := func(h hint) {
		for _, sender := range mail.roster.known[h] {
			named[sender] = true
		}
	}
	for _, h := range f.Clues.Hints {
		add(h)
	}
	if f.Clues.Many {
		m, _, err := mail.Store.parse(mail.Store.locations[f.Key], false)
		if err != nil {
			return err
		}
		mail.Store.gate.Heads(m, func(head redact.Head) { add(hintOf(head)) })
	}
	if number := mail.roster.numbers[f.Clues.Nameless]; len(named) > 0 || number > 0 {
		spelled := slices.SortedFunc(maps.Keys(named), redact.Fingerprint.Compare)
		f.Record = f.knowing(redact.Senders{Spelled: spelled, Number: number}, mail.Store.gate)
	}
	return nil
}

// knownSenders includes those of removed mail, whom others may have quoted.
func knownSenders(all ...[]Found) map[hint][]redact.Fingerprint {
	known := map[hint][]redact.Fingerprint{}
	for _, found := range all {
		for _, f := range found {
			if f.Clues == nil || f.Clues.Sender.Ending == "" {
				continue
			}
			sender, h := f.Clues.Sender, hintOf(f.Clues.Sender.Head)
			if i := slices.IndexFunc(known[h], func(k redact.Fingerprint) bool { return k.Compare(sender) == 0 }); i < 0 {
				known[h] = append(known[h], sender)
			} else if sender.IsName {
				known[h][i] = sender
			}
		}
	}
	return known
}

// numberNameless numbers the senders who give no name as their first such mail came,
// which says nothing of their addresses. Removed mail counts, so that neither a
// removal nor new mail with an old date moves a number.
func numberNameless(found []Found) map[uint64]int {
	var nameless []*Found
	for i, f := range found {
		if f.Clues != nil && f.Clues.Nameless != 0 {
			nameless = append(nameless, &found[i])
		}
	}
	slices.SortFunc(nameless, func(a, b *Found) int {
		return cmp.Or(cmp.Compare(cmp.Or(a.Clues.Seen, a.Time), cmp.Or(b.Clues.Seen, b.Time)), strings.Compare(a.ID, b.ID), slices.Compare(a.Key[:], b.Key[:]))
	})
	numbers := map[uint64]int{}
	for _, f := range nameless {
		if numbers[f.Clues.Nameless] == 0 {
			numbers[f.Clues.Nameless] = len(numbers) + 1
		}
	}
	return numbers
}

// knowing returns a copy of r, which the cache has, that has passed the gate again.
func (r Record) knowing(senders redact.Senders, gate *redact.Gate) *Record {
	gate = gate.Knowing(senders)
	shown := message.Message{Subject: r.Subject, From: r.From}
	if gate.Hide(&shown, nil); shown.Subject != r.Subject {
		topic, _ := message.TrimReply(shown.Subject)
		r.Topic = xxh3.HashString(topic)
	}
	r.Subject, r.From, r.Senders = shown.Subject, shown.From, &senders
	if r.Patch != nil {
		facts := *r.Patch
		facts.Carried, facts.Gives = slices.Clone(facts.Carried), slices.Clone(facts.Gives)
		facts.Hide(gate.Text)
		r.Patch = &facts
	}
	return &r
}

// hide passes the mail that ref names through the gate.
func (s *Store) hide(m *message.Message, ref Ref) {
	s.gate.Knowing(ref.Senders).Hide(m, func(id string) bool { return slices.Contains(ref.Held, Mention(id)) })
}
