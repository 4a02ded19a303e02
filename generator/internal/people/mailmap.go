package people

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/redact"
	"github.com/threadpress/threadpress/generator/internal/scan"
	"github.com/threadpress/threadpress/generator/internal/textfile"
)

// A Mailmap says who is behind an address, in the format of gitmailmap(5). The
// zero value says nothing.
type Mailmap struct {
	// rules has the proper name and address of each sender. One with no name stands for any.
	rules map[handle]message.Address
	// names has the name that goes with each proper address.
	names map[uint64]string
	// namesakes are the folded names that go with several proper addresses.
	namesakes map[string]bool
}

// An entry is one line of a mailmap. Any field may be empty.
type entry struct{ proper, sent message.Address }

// LoadMailmap reads the file at path, if that is not empty. It leaves out what
// would give away a name or an address that the policy withholds.
func LoadMailmap(path string, policy redact.Policy) (Mailmap, error) {
	if path == "" {
		return Mailmap{}, nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return Mailmap{}, fmt.Errorf("cannot read the mailmap: %w; mend the path, or take mailmap out of the config", err)
	}
	entries, err := parseMailmap(path, data)
	if err != nil {
		return Mailmap{}, err
	}
	gate := redact.New(policy)
	for i, e := range entries {
		if gate.Text(e.proper.Name) != e.proper.Name {
			entries[i].proper.Name = ""
		}
	}
	return newMailmap(withoutAnonymous(entries, policy.Anonymise)), nil
}

// entryForm is a name and an address, perhaps another pair, and the rest. Git
// passes over the rest, so a note may stand there, but an address there is a mistake.
var entryForm = regexp.MustCompile(`^([^<>]*)<([^<>]*)>(?:\s*([^<>#\s][^<>]*)?<([^<>]*)>)?\s*(?:#.*|[^<>#@]*(?:#.*)?)$`)

func parseMailmap(name string, data []byte) (entries []entry, err error) {
	if data, err = textfile.Decode(name, data); err != nil {
		return nil, err
	}
	for i, line := range strings.Split(string(data), "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		parts := entryForm.FindStringSubmatch(line)
		if parts == nil {
			return nil, fmt.Errorf("%s:%d: this line does not have one or two addresses in angle brackets; "+
				"write it like \"Mira Okonedo <mira@example.org> <old@example.org>\", with a line for each old address", name, i+1)
		}
		first := mailbox(parts[1], parts[2])
		if second := mailbox(parts[3], parts[4]); second != (message.Address{}) {
			entries = append(entries, entry{first, second})
		} else {
			entries = append(entries, entry{message.Address{Name: first.Name}, message.Address{Address: first.Address}})
		}
	}
	return entries, nil
}

// mailbox tidies a name and an address, which may have been pasted from a mail's header.
func mailbox(name, address string) message.Address {
	name = strings.Join(strings.Fields(name), " ")
	if len(name) > 2 && name[0] == '"' && strings.IndexByte(name[1:], '"') == len(name)-2 {
		name = name[1 : len(name)-1]
	}
	return message.Address{Name: name, Address: strings.ToLower(strings.TrimSpace(address))}
}

// withoutAnonymous leaves out the entries about those who are anonymous, and all
// that share a proper name or an address with those.
func withoutAnonymous(entries []entry, anonymise []string) []entry {
	var anonymous []redact.Person
	secret := map[string]bool{}
	for _, text := range anonymise {
		person, _ := redact.ParsePerson(text) // the settings have checked it
		anonymous = append(anonymous, person)
		for _, name := range person.Names {
			secret[fold(name)] = true
		}
	}
	isSecret := func(e entry) bool {
		marks := slices.DeleteFunc([]string{fold(e.proper.Name), e.proper.Address, e.sent.Address}, func(mark string) bool { return mark == "" })
		found := slices.ContainsFunc(marks, func(mark string) bool {
			return secret[mark] || slices.ContainsFunc(anonymous, func(p redact.Person) bool { return p.Has(mark) })
		})
		if found {
			for _, mark := range marks {
				secret[mark] = true
			}
		}
		return found
	}
	for before := -1; before != len(entries); {
		before = len(entries)
		entries = slices.DeleteFunc(entries, isSecret)
	}
	return entries
}

func newMailmap(entries []entry) Mailmap {
	m := Mailmap{rules: map[handle]message.Address{}, names: map[uint64]string{}, namesakes: map[string]bool{}}
	addresses := map[string]string{} // by proper name
	for _, e := range entries {
		// As in git, a later line overrides only what it gives.
		sender := handle{scan.AuthorOf(e.sent), fold(e.sent.Name)}
		rule := m.rules[sender]
		if e.proper.Name != "" {
			rule.Name = e.proper.Name
		}
		if e.proper.Address != "" {
			rule.Address = e.proper.Address
		}
		if rule != (message.Address{}) {
			m.rules[sender] = rule
		}
		if name := fold(e.proper.Name); name != "" && e.proper.Address != "" {
			m.names[scan.AuthorOf(e.proper)] = e.proper.Name
			if known := addresses[name]; known != "" && known != e.proper.Address {
				m.namesakes[name] = true
			}
			addresses[name] = e.proper.Address
		}
	}
	return m
}

// ruleFor returns the rule for an account, and whether it is for any name at its
// address. What a list relays is not mail from the list, so it takes no such rule.
func (m Mailmap) ruleFor(a *account) (rule message.Address, forAnyName, ok bool) {
	if len(m.rules) == 0 {
		return rule, false, false
	}
	for _, name := range []string{a.handle.name, a.name} {
		if rule, ok = m.rules[handle{a.address, fold(name)}]; ok && name != "" {
			return rule, false, true
		}
	}
	rule, ok = m.rules[handle{address: a.address}]
	return rule, true, ok && !a.isRelayed
}
