package render

import (
	"cmp"

	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/view"
)

// shownAddresses is the most that a field shows unfolded.
const shownAddresses = 3

// mailboxes spells addresses in full, with commas between them.
func mailboxes(addresses ...message.Address) view.HTML {
	return joinAddresses(addresses, func(text []byte, a message.Address) []byte {
		switch text = append(text, a.Name...); {
		case a.Name == "" || a.Address == "":
			return append(text, a.Address...)
		case a.Address[0] == '<': // it is hidden
			return append(append(text, ' '), a.Address...)
		}
		return append(append(append(text, " <"...), a.Address...), '>')
	})
}

// names is mailboxes with the address only where there is no name.
func names(addresses []message.Address) view.HTML {
	return joinAddresses(addresses, func(text []byte, a message.Address) []byte { return append(text, cmp.Or(a.Name, a.Address)...) })
}

func joinAddresses(addresses []message.Address, add func([]byte, message.Address) []byte) view.HTML {
	text := make([]byte, 0, 48*len(addresses))
	for i, a := range addresses {
		if i > 0 {
			text = append(text, ", "...)
		}
		text = add(text, a)
	}
	return escape(string(text))
}

func foldedMailboxes(addresses []message.Address) view.Addresses {
	if len(addresses) <= shownAddresses {
		return view.Addresses{Shown: mailboxes(addresses...)}
	}
	shown, rest := addresses[:shownAddresses-1], addresses[shownAddresses-1:]
	return view.Addresses{Shown: mailboxes(shown...), Rest: mailboxes(rest...), More: len(rest)}
}
