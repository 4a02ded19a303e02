package render

import (
	"github.com/threadpress/threadpress/generator/internal/bidi"
	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/view"
)

// shownAddresses is the most that a field shows unfolded.
const shownAddresses = 3

// mailboxes spells addresses in full, with commas between them.
func mailboxes(addresses ...message.Address) view.HTML {
	return joinAddresses(addresses, func(html []byte, a message.Address) []byte {
		switch html = appendName(html, a.Name); {
		case a.Name == "" || a.Address == "":
			return appendAddress(html, a.Address)
		case a.Address[0] == '<': // it is hidden
			return appendAddress(append(html, ' '), a.Address)
		}
		return append(appendAddress(append(html, " &lt;"...), a.Address), "&gt;"...)
	})
}

// names is mailboxes with the address only where there is no name.
func names(addresses []message.Address) view.HTML {
	return joinAddresses(addresses, func(html []byte, a message.Address) []byte {
		if a.Name == "" {
			return appendAddress(html, a.Address)
		}
		return appendName(html, a.Name)
	})
}

// appendName sets a right-to-left name apart, or it would turn what stands beside it.
func appendName(html []byte, name string) []byte {
	if bidi.IsRightToLeft(name) {
		return appendAll(html, "<bdi>", string(escape(name)), "</bdi>")
	}
	return append(html, escape(name)...)
}

func appendAddress(html []byte, address string) []byte {
	return append(html, escape(bidi.Code(address))...)
}

func joinAddresses(addresses []message.Address, add func([]byte, message.Address) []byte) view.HTML {
	html := make([]byte, 0, 56*len(addresses))
	for i, a := range addresses {
		if i > 0 {
			html = append(html, ", "...)
		}
		html = add(html, a)
	}
	return view.HTML(html)
}

func foldedMailboxes(addresses []message.Address) view.Addresses {
	if len(addresses) <= shownAddresses {
		return view.Addresses{Shown: mailboxes(addresses...)}
	}
	shown, rest := addresses[:shownAddresses-1], addresses[shownAddresses-1:]
	return view.Addresses{Shown: mailboxes(shown...), Rest: mailboxes(rest...), More: len(rest)}
}
