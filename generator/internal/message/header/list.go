package header

import "strings"

// ParseListID returns the identifier in the value of a List-Id field, in lower
// case, or "" if it has none. RFC 2919, section 3, puts it in angle brackets
// after an optional phrase, but some lists send it bare.
func ParseListID(value string) string {
	if open := strings.LastIndexByte(value, '<'); open >= 0 {
		value, _, _ = strings.Cut(value[open+1:], ">")
		// Section 3 lets white space get between the brackets, to be ignored.
		value = strings.Join(strings.Fields(value), "")
	}
	return strings.ToLower(strings.TrimSpace(value))
}

// HasListID reports whether a whole message, or its header alone, has the List-Id
// id, or any at all if id is "". Mail that passed through several lists may have several.
func HasListID(raw []byte, id string) bool {
	raw, _ = Rejoin(Normalize(raw))
	s := Scan(raw)
	for f, ok := s.Next(); ok; f, ok = s.Next() {
		if f.Kind() != ListID {
			continue
		}
		if found := ParseListID(Unfold(f.Value())); found != "" && (id == "" || found == id) {
			return true
		}
	}
	return false
}
