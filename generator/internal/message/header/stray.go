package header

import "bytes"

// Rejoin takes out the blank lines that a filter left within the header of a
// normalized message, and reports whether there were any. What follows a header with
// no Message-ID is more of it if it is all fields, names a message, and repeats none
// of the fields that a header has once. A pasted or forwarded header repeats them.
func Rejoin(raw []byte) (joined []byte, ok bool) {
	const mostBlocks = 4
	end := bytes.Index(raw, []byte("\n\n"))
	if end < 0 || !startsWithField(bytes.TrimLeft(raw[end:], "\n")) {
		return raw, false
	}
	var has [Kinds]bool
	for rest, n := raw, 0; n < mostBlocks && startsWithField(rest); n++ {
		block, after, _ := bytes.Cut(rest, []byte("\n\n"))
		before := has
		s := Scan(block)
		for f, ok := s.Next(); ok; f, ok = s.Next() {
			switch kind := f.Kind(); kind {
			case From, Subject, Date, MessageID, ContentType:
				if has[kind] = true; before[kind] || kind == MessageID && n == 0 {
					return raw, false
				}
			}
		}
		if len(s.Body()) > 0 {
			break
		}
		joined = append(append(joined, block...), '\n')
		if n > 0 && has[From] && (has[MessageID] || !before[From] && !before[Subject] && has[Subject]) {
			return append(append(joined, '\n'), after...), true
		}
		rest = bytes.TrimLeft(after, "\n")
	}
	return raw, false
}

// startsWithField reports whether b starts with a field, or with the rest of a folded one.
func startsWithField(b []byte) bool {
	return nameEnd(b) >= 0 || len(b) > 0 && (b[0] == ' ' || b[0] == '\t')
}
