package redact

import (
	"slices"
	"strconv"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/message"
)

// Senders is what hiding one mail needs to know of the archive's senders. It is a
// plain value.
type Senders struct {
	// Spelled has, in order, those whose addresses the mail may spell in a way that
	// their shape does not give away.
	Spelled []Fingerprint
	// Number stands for the mail's own sender if it gives no name, and is otherwise 0.
	Number int
}

// Knowing returns the gate for one mail.
func (g *Gate) Knowing(s Senders) *Gate {
	if s.Spelled == nil && s.Number == 0 {
		return g
	}
	knowing := *g
	knowing.senders = s
	return &knowing
}

// SenderOf returns the fingerprint of a sender, and whether hiding leaves them no
// name. Both are zero unless their address is to be hidden.
func (g *Gate) SenderOf(from message.Address) (f Fingerprint, nameless bool) {
	if !g.hide || from.Address == "" || g.show.has(from.Address) {
		return f, false
	}
	f = fingerprintOf(from.Address)
	asName := f
	asName.IsName = true
	f.IsName = len(findKnown(from.Name, []Fingerprint{asName})) > len(findKnown(from.Name, []Fingerprint{f}))
	g.hideMailbox(&from)
	return f, isNameless(from.Name)
}

// Heads calls note for each thing in m that hiding leaves, and would not leave if it
// were a sender's address. It does not change m.
func (g *Gate) Heads(m *message.Message, note func(Head)) {
	noting := *g
	noting.note = note
	scratch := *m
	scratch.To, scratch.Cc, scratch.ReplyTo = slices.Clone(m.To), slices.Clone(m.Cc), slices.Clone(m.ReplyTo)
	scratch.FollowupTo, scratch.Attachments, scratch.Problems = slices.Clone(m.FollowupTo), slices.Clone(m.Attachments), nil
	noting.Hide(&scratch, nil)
}

func (g *Gate) hideSender(a *message.Address) {
	if g.hideMailbox(a); g.senders.Number > 0 {
		a.Name = "Sender " + strconv.Itoa(g.senders.Number)
	}
}

func (g *Gate) hideMailbox(a *message.Address) {
	if a.Address == "" || g.show.has(a.Address) {
		a.Name = g.Text(a.Name)
		return
	}
	a.Name, a.Address = withoutAddress(g.Text(a.Name), a.Address), hidden
}

// withoutAddress returns a name less its own address, which may be too odd to be
// found in text, or be there without its "@".
func withoutAddress(name, address string) string {
	at := strings.LastIndexByte(address, '@')
	if at < 0 || len(name) < len(address)/2 {
		return name
	}
	own := fingerprintOf(address)
	own.IsName = true
	name = replaceSpans(name, findKnown(name, []Fingerprint{own}))
	name = strings.ReplaceAll(name, address, hidden)
	// Ann Lewis may have ann@lew.is, and keeps her name.
	words, parts := wordsOf(name), wordsOf(address)
	if len(parts) < 3 || len(words) < len(parts) && strings.Contains(name, " ") {
		return name
	}
	letters := strings.Join(words, "")
	if strings.Contains(letters, strings.Join(parts, "")) || strings.Contains(letters, strings.Join(wordsOf(address[:at]+" at "+address[at:]), "")) {
		return hidden
	}
	return name
}

func wordsOf(s string) []string {
	return strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !isWordRune(r) })
}

// isNameless reports whether a name has nothing but hidden addresses and punctuation.
func isNameless(name string) bool {
	return strings.Trim(strings.ReplaceAll(name, hidden, ""), ` "'<>()[],;:.-`) == ""
}
