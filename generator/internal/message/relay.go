package message

import "strings"

// RelayedName returns the author's name in one such as "Mira via kiln-dev", and
// whether it had that form.
func RelayedName(display string) (name string, isRelayed bool) {
	name, via := cutVia(display)
	return strings.TrimSpace(name), via != ""
}

// HasSharedFrom reports whether the address in From is plainly one that many
// authors send under: the list's own, or a service's.
func (m *Message) HasSharedFrom() bool {
	if m.From.Address == "" {
		return false
	}
	local, _, _ := strings.Cut(strings.ToLower(m.From.Address), "@")
	switch local {
	case "noreply", "no-reply", "no_reply", "donotreply", "do-not-reply", "notifications", "nobody", "dmarc-noreply":
		return true
	}
	return strings.EqualFold(m.From.Address, m.ListAddress)
}
