package redact

import (
	"bytes"
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/message/header"
)

// A subscriber is the person whose copy of a message the archive was made from.
// Trace fields name them in passing: Received in its "for" clause, and the results
// of SPF checks in the list's bounce address.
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
		s.spellings = []string{}
		for _, address := range privateRecipients(s.raw) {
			for _, at := range []string{"@", "=", "%40"} {
				spelled := strings.Replace(address, "@", at, 1)
				s.spellings = append(s.spellings, spelled, strings.ToLower(spelled))
			}
		}
	}
	masked := string(value)
	for _, spelling := range s.spellings {
		masked = strings.ReplaceAll(masked, spelling, "hidden")
	}
	return slices.Concat(f.Raw[:len(f.Raw)-len(value)], []byte(masked))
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
		case string(name) == "received":
			_, value, _ = bytes.Cut(value, []byte("for "))
		case classify(name) == essential:
			public = append(public, value...)
			continue
		case classify(name) != delivery:
			continue
		}
		for word := range bytes.FieldsFuncSeq(value, func(r rune) bool { return r <= ' ' || strings.ContainsRune("<>,;()", r) }) {
			if bytes.IndexByte(word, '@') > 0 && len(found) < limit && !slices.Contains(found, string(word)) {
				found = append(found, string(word))
			}
		}
	}
	public = bytes.ToLower(public)
	return slices.DeleteFunc(found, func(address string) bool { return bytes.Contains(public, bytes.ToLower([]byte(address))) })
}
