package redact

import (
	"bytes"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/message/header"
)

// A subscriber is the person whose copy of a message the archive was made from.
// Trace fields name them in passing: Received in its "for" clause, and Sender and
// the results of SPF checks in the list's bounce address.
type subscriber struct {
	raw       []byte
	spellings []string // of their addresses; nil until first needed
}

// mask returns the field with the subscriber's addresses replaced.
func (s *subscriber) mask(f header.Field) []byte {
	value := f.Value()
	if bytes.IndexByte(value, '@') < 0 && !bytes.Contains(value, []byte("%40")) {
		return f.Raw
	}
	if s.spellings == nil {
		s.spellings = spellingsOf(append(privateRecipients(s.raw), readDelivery(s.raw).subscribers...))
	}
	masked := string(value)
	for _, spelling := range s.spellings {
		masked = strings.ReplaceAll(masked, spelling, "hidden")
	}
	return slices.Concat(f.Raw[:len(f.Raw)-len(value)], []byte(masked))
}

// spellingsOf returns addresses as fields, bounce addresses and links have them.
func spellingsOf(addresses []string) []string {
	spellings := []string{}
	for _, address := range addresses {
		for _, at := range []string{"@", "=", "%40", "==a=="} {
			spelled := strings.Replace(address, "@", at, 1)
			spellings = append(spellings, spelled, strings.ToLower(spelled))
		}
		spellings = append(spellings, url.QueryEscape(address))
	}
	return slices.Compact(spellings)
}

// bounceAddress matches a list's return address that has the subscriber's in it (VERP):
// Mailman's kiln-bounces+mira=example.org@, and those of ezmlm, mlmmj, Sympa and others.
var bounceAddress = regexp.MustCompile(`(?i)\b(?:bounces?|return|owner|sentto|errors?)[+-](?:M?\d+[-+=])*([^\s<>@=]+)(?:==a==|=)([a-z0-9.-]+\.[a-z]{2,})(?:==[^\s@]*)?@`)

// bouncedTo returns the subscriber's address in a list's return address, or "".
func bouncedTo(value []byte) string {
	if bytes.IndexByte(value, '=') < 0 {
		return ""
	}
	if match := bounceAddress.FindSubmatch(value); match != nil {
		return string(match[1]) + "@" + string(match[2])
	}
	return ""
}

// maskSender returns a Sender field, less any subscriber's address in it.
func maskSender(f header.Field) []byte {
	if bytes.IndexByte(f.Raw, '=') < 0 {
		return f.Raw
	}
	if at := bounceAddress.FindSubmatchIndex(f.Raw); at != nil {
		return slices.Concat(f.Raw[:at[2]], []byte("hidden"), f.Raw[at[5]:])
	}
	return f.Raw
}

func addressesIn(value []byte) (addresses []string) {
	const limit = 32
	for word := range bytes.FieldsFuncSeq(value, func(r rune) bool { return r <= ' ' || strings.ContainsRune(`<>,;()"`, r) }) {
		if bytes.IndexByte(word, '@') > 0 && len(addresses) < limit {
			addresses = append(addresses, string(word))
		}
	}
	return addresses
}

// privateRecipients returns the addresses that raw was delivered to, less those
// that its essential fields give anyway, such as the list's own.
func privateRecipients(raw []byte) []string {
	const limit = 32
	var found []string
	var public []byte
	var key header.NameBuffer
	s := header.Scan(raw)
	for f, ok := s.Next(); ok; f, ok = s.Next() {
		value := f.Value()
		switch name := key.Lower(f.Name()); {
		case bytes.HasSuffix(name, []byte("received")):
			_, value, _ = bytes.Cut(value, []byte("for "))
		case classify(name) == essential:
			public = append(public, value...)
			continue
		case classify(name) != delivery:
			continue
		}
		for _, address := range addressesIn(value) {
			if len(found) < limit && !slices.Contains(found, address) {
				found = append(found, address)
			}
		}
	}
	public = bytes.ToLower(public)
	return slices.DeleteFunc(found, func(address string) bool { return bytes.Contains(public, bytes.ToLower([]byte(address))) })
}
