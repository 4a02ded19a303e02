// Package redact is the one privacy gate: whatever a site publishes of a message
// has passed through a [Gate].
//
// [Gate.Removes] decides whether the message is published at all. [Gate.Hide]
// takes the addresses out of its decoded form, from which pages, feeds and the
// search index are made. [Gate.Download] filters the header of its raw form.
//
// A [Treatment] rewrites the download of one mail, as [[edit]] and anonymise
// ask, and its pages are made from that.
//
// Addresses are found in three ways, since each knows more of what it looks for:
//
//   - Anyone's, by its shape, which must be told from code and prose (address.go,
//     spelled.go, wrap.go).
//   - Any sender's, however it is broken up, by a hash. There may be thousands of
//     senders, and a record must not hold their addresses (known.go, sender.go).
//   - That of someone who is anonymous, by its letters alone, as names and phrases
//     are (person.go, pattern.go, letters.go).
//
// The last two share their spellings of "@" and ".", which include those of the first.
//
// A gate does no I/O and keeps nothing between messages. Where text may or may
// not be an address, it is taken for one.
package redact

import (
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/msglink"
)

// hidden stands in for an address.
const hidden = "<hidden>"

// A Policy is the privacy part of a site's configuration.
type Policy struct {
	Addresses     string     // "show" (or ""), "hide" or "hide-ids"
	ShowAddresses []string   // addresses and "@domain"s that are never hidden
	AllHeaders    bool       // downloads keep every field that is not private
	Remove        []string   // Message-IDs, with or without brackets, or links to messages
	RemoveFrom    []string   // addresses and "@domain"s of authors
	Bulk          []BulkRule // one for each list, or nil
	Edits         []Edit
	Anonymise     []string // addresses, each perhaps with a name
}

// HidesIDs reports whether Message-IDs are hidden too.
func (p Policy) HidesIDs() bool { return p.Addresses == "hide-ids" }

// A Gate applies a [Policy]. It is safe for concurrent use.
type Gate struct {
	hide, hideIDs, allHeaders bool
	show, removeFrom          addressSet
	remove                    msglink.Set

	senders Senders    // of the one mail that the gate is for
	note    func(Head) // if set, hiding only looks
}

// New returns the gate for p.
func New(p Policy) *Gate {
	return &Gate{
		hide:       p.Addresses != "" && p.Addresses != "show",
		hideIDs:    p.HidesIDs(),
		allHeaders: p.AllHeaders,
		show:       newAddressSet(p.ShowAddresses),
		removeFrom: newAddressSet(p.RemoveFrom),
		remove:     msglink.NewSet(p.Remove),
	}
}

// An addressSet holds entries, as written, by lower-case address or "@domain".
type addressSet map[string][]string

func newAddressSet(entries []string) addressSet {
	set := addressSet{}
	for _, entry := range entries {
		key := strings.ToLower(strings.Trim(entry[strings.LastIndexByte(entry, '<')+1:], "> \t"))
		if !strings.Contains(key, "@") {
			set["@"+key] = append(set["@"+key], entry) // a bare domain, or else a local user
		}
		set[key] = append(set[key], entry)
	}
	return set
}

// appendMatches appends the entries that name address or its domain.
func (s addressSet) appendMatches(entries []string, address string) []string {
	if len(s) == 0 || address == "" {
		return entries
	}
	address = strings.ToLower(address)
	entries = append(entries, s[address]...)
	if at := strings.LastIndexByte(address, '@'); at > 0 {
		entries = append(entries, s[address[at:]]...)
	}
	return entries
}

func (s addressSet) has(address string) bool { return s.appendMatches(nil, address) != nil }

// Removes reports whether m is to be left out of the site, and which entries of
// Remove and RemoveFrom ask for that. There are none when only its sender did.
// It must be called before [Gate.Hide].
func (g *Gate) Removes(m *message.Message) (removed bool, entries []string) {
	entries = g.removeFrom.appendMatches(g.remove.Naming(m.ID), m.From.Address)
	for _, id := range m.FormerIDs {
		entries = append(entries, g.remove.Naming(id)...)
	}
	return m.NoArchive || len(entries) > 0, entries
}

// Hide replaces the addresses in m, if the policy hides them. It leaves m.ID and
// m.References, and does not write to the bytes that m was parsed from.
//
// A Message-ID in text looks like an address. isKnownID, which may be nil, tells the
// IDs of the archive apart: they stay, unless the policy hides IDs too.
func (g *Gate) Hide(m *message.Message, isKnownID func(id string) bool) {
	if !g.hide {
		return
	}
	if archived := isKnownID; g.hideIDs {
		isKnownID = func(id string) bool {
			return id == m.ID || slices.Contains(m.References, id) || archived != nil && archived(id)
		}
	}
	g.hideSender(&m.From)
	for _, list := range [][]message.Address{m.To, m.Cc, m.ReplyTo, m.FollowupTo} {
		for i := range list {
			g.hideMailbox(&list[i])
		}
	}
	if m.ListAddress != "" && !g.show.has(m.ListAddress) {
		m.ListAddress = hidden
	}
	m.Subject = g.hideText(m.Subject, isKnownID)
	m.Text = g.hideLong(m.Text, isKnownID)
	for i := range m.Attachments {
		g.hideAttachment(&m.Attachments[i], isKnownID)
	}
	for i := range m.Problems {
		m.Problems[i].Detail = g.Text(m.Problems[i].Detail)
	}
}

// Text returns s with its addresses hidden, if the policy hides them.
func (g *Gate) Text(s string) string {
	if !g.hide {
		return s
	}
	return g.hideText(s, nil)
}

// ID returns id, or "" if the policy hides Message-IDs.
func (g *Gate) ID(id string) string {
	if g.hideIDs {
		return ""
	}
	return id
}

// Downloads reports whether the site may offer raw mail.
func (g *Gate) Downloads() bool { return !g.hide }
