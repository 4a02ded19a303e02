// Package people finds who is behind an archive's mail, and counts what each
// wrote. It works on records alone, after the privacy gate.
//
// An address is one person, unless a [Mailmap] joins it to others or many authors
// send under it. Those go by name. Addresses are compared by their hashes, which
// survive hiding, so nothing that leaves this package is made from one or ordered
// by one. docs/people.md gives the rules as an owner meets them.
package people

import (
	"cmp"
	"encoding/hex"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/redact"
	"github.com/threadpress/threadpress/generator/internal/scan"
	"github.com/threadpress/threadpress/generator/internal/settings"
)

// A Person is the author of some published mail.
type Person struct {
	// Key is the start of the hash of their first message's ID, as that message's anchor has it.
	Key string
	// Name is the mailmap's, or else the one that they used most, or else their
	// address as pages show it. It may be empty.
	Name string
	// Domain tells them from a namesake. It is empty if they have none, or if their address is hidden.
	Domain string
	// Namesakes are all who have their name, with them, if there is more than one.
	Namesakes []*Person
	Messages  []*archive.Message // oldest first
}

// A Directory is all the people of an archive.
type Directory struct {
	All []*Person // in the order in which they first wrote

	senders []*account // of each of the archive's messages
}

// A handle is the hash of an address, and a name. Either may stand alone.
type handle struct {
	address uint64
	name    string
}

// An account is the mail that was sent under one name and address.
type account struct {
	handle
	first     *archive.Copy
	count     int
	name      string // less "via LIST"
	isRelayed bool
	isShared  bool   // its address is not its author's own
	proper    string // the name that the mailmap gives it
	node      handle // by which it is joined to others
	person    *Person
}

// Of returns the author of a published message, or nil if an edit has blanked them.
func (d *Directory) Of(m *archive.Message) *Person {
	if sender := d.senders[m.Index]; sender != nil {
		return sender.person
	}
	return nil
}

func isBlanked(c *archive.Copy) bool {
	return (c.Edits.People > 0 || c.Edits.Phrases > 0) && redact.IsBlanked(c.From)
}

// Gather finds the people of an archive.
func Gather(a *archive.Archive, mailmap Mailmap, lists []settings.List) *Directory {
	d, byHandle := &Directory{senders: make([]*account, len(a.Messages))}, map[handle]*account{}
	shared := map[uint64]bool{}
	for _, list := range lists {
		if list.Address != "" {
			shared[scan.AuthorOf(message.Address{Address: list.Address})] = true
		}
	}
	var accounts []*account
	for _, m := range a.Messages {
		c := m.Copies[0]
		if isBlanked(c) {
			continue
		}
		sender := handle{c.Author, c.From.Name}
		known := byHandle[sender]
		if known == nil {
			known = &account{handle: sender, first: c}
			known.name, known.isRelayed = message.RelayedName(c.From.Name)
			byHandle[sender], accounts = known, append(accounts, known)
		}
		d.senders[m.Index] = known
		if known.count++; c.SharedFrom {
			shared[c.Author] = true
		}
	}
	markShared(accounts, shared)
	for _, group := range join(accounts, mailmap) {
		d.All = append(d.All, newPerson(group))
	}
	for _, m := range a.Messages {
		if p := d.Of(m); p != nil {
			p.Messages = append(p.Messages, m)
		}
	}
	findNamesakes(d.All)
	return d
}

// unrelatedNames is how many names with no word in common show that an address
// is shared. One person may well have a full name, a nickname and another script.
const unrelatedNames = 4

// markShared finds the accounts whose address is among shared, or is shown to be by its names.
func markShared(accounts []*account, shared map[uint64]bool) {
	seen, unrelated, relayed := map[handle]bool{}, map[uint64]int{}, map[uint64]int{}
	for _, a := range accounts {
		words := strings.FieldsFunc(fold(a.name), func(r rune) bool { return !unicode.IsLetter(r) })
		isNew := a.hasName() && len(words) > 0
		for _, word := range words {
			isNew = isNew && !seen[handle{a.address, word}]
		}
		for _, word := range words {
			seen[handle{a.address, word}] = true
		}
		if isNew {
			unrelated[a.address]++
		}
		if a.isRelayed {
			relayed[a.address]++
		}
	}
	for _, a := range accounts {
		a.isShared = a.isRelayed || shared[a.address] || relayed[a.address] > 1 || unrelated[a.address] >= unrelatedNames
	}
}

// hasName reports whether the account gives more than an address, or the number that hiding puts for one.
func (a *account) hasName() bool {
	isNumbered := a.first.Senders != nil && a.first.Senders.Number > 0
	name := a.name
	if words := strings.Fields(name); len(words) == 3 { // Pipermail's "mira at example.org"
		name = words[0] + "@" + words[2]
	}
	return name != "" && !isNumbered && !strings.EqualFold(name, a.first.From.Address)
}

// newPerson makes one person of some accounts, which are in the order in which they first wrote.
func newPerson(accounts []*account) *Person {
	p := &Person{Key: hex.EncodeToString(accounts[0].first.Message.Hash[:6])}
	p.Name = cmp.Or(
		commonest(accounts, func(a *account) string { return a.proper }),
		commonest(accounts, func(a *account) string {
			if a.hasName() {
				return a.name
			}
			return ""
		}),
		commonest(accounts, func(a *account) string { return cmp.Or(a.name, a.first.From.Address) }),
	)
	p.Domain = commonest(accounts, func(a *account) string {
		_, domain, _ := strings.Cut(a.first.From.Address, "@")
		return strings.ToLower(domain)
	})
	count := 0
	for _, a := range accounts {
		a.person, count = p, count+a.count
	}
	p.Messages = make([]*archive.Message, 0, count)
	return p
}

// commonest returns the text that most mail has, other than "".
func commonest(accounts []*account, textOf func(*account) string) (best string) {
	counts := map[string]int{}
	for _, a := range accounts {
		if text := textOf(a); text != "" {
			if counts[text] += a.count; counts[text] > counts[best] {
				best = text
			}
		}
	}
	return best
}

// findNamesakes also takes the domain from those whom their name tells apart.
func findNamesakes(all []*Person) {
	bearers := map[string][]*Person{}
	for _, p := range all {
		name := fold(p.Name)
		bearers[name] = append(bearers[name], p)
	}
	for _, p := range all {
		if p.Namesakes = bearers[fold(p.Name)]; len(p.Namesakes) == 1 {
			p.Namesakes, p.Domain = nil, ""
		}
	}
}

// fold returns the form in which names are compared.
func fold(name string) string {
	return strings.ToLower(norm.NFC.String(strings.Join(strings.Fields(name), " ")))
}
