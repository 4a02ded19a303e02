// Package mbox splits and writes the mbox format (RFC 4155).
//
// An mbox is a run of messages, each after a separator line that begins
// "From ". The dialects differ in how they keep such a line in a body from
// being taken for a separator: mboxo and mboxrd put ">" before it, mboxcl2
// gives a Content-Length, and Pipermail and git format-patch do nothing.
// [Splitter] is not told the dialect. It judges each such line by its shape and
// by whether a header follows; separator.go has the rules. It also splits the older
// batches of LISTSERV, Usenet and MMDF; batch.go has those.
//
// [Canonical] gives a message the same bytes however it was stored, and
// [Append] writes mboxrd. Splitting what Append wrote gives back exactly the
// canonical messages that went in.
package mbox

import (
	"bytes"
	"io"
	"slices"
	"time"
)

const (
	// mboxrdSender is public-inbox's sender, by which b4 and others know mboxrd.
	mboxrdSender = "mboxrd@z"
	// sealedSender marks a message that ends only at the next line to begin
	// "From ". Append uses it when the rules for damaged files would misread one.
	sealedSender = "mboxrd@sealed"
)

var (
	fromWord = []byte("From")
	newline  = []byte("\n")
	// bom is a byte order mark inside a file, as cat leaves when it joins two,
	// or in a git blob. The caller decodes a file's own mark with
	// unicode.BOMOverride, which looks no further than the start.
	bom = []byte("\ufeff")
)

// Append appends raw to dst as one mboxrd entry: a separator that carries the
// arrival time, the escaped message, and a blank line.
func Append(dst, raw []byte, arrival time.Time) []byte {
	sender := len(dst) + len("From ")
	dst = appendSeparator(slices.Grow(dst, len(raw)+len(raw)/64+64), arrival)

	start, copied := len(dst), 0
	for at := nextFromLine(raw, 0); at >= 0; at = nextFromLine(raw, at+1) {
		dst = append(append(dst, raw[copied:at]...), '>')
		copied = at
	}
	dst = append(dst, raw[copied:]...)
	if dst[len(dst)-1] != '\n' {
		dst = append(dst, '\n')
	}
	dst = append(dst, '\n')

	finder := separatorFinder{current: envelope{sender: mboxrdSender}}
	if at, _ := finder.find(dst, start, len(dst)); at >= 0 || readFraming(dst[start:]).length >= 0 {
		dst = slices.Replace(dst, sender, sender+len(mboxrdSender), []byte(sealedSender)...)
	}
	return dst
}

func appendSeparator(dst []byte, arrival time.Time) []byte {
	if arrival.IsZero() {
		arrival = time.Unix(0, 0)
	}
	return append(arrival.UTC().AppendFormat(append(dst, "From "+mboxrdSender+" "...), time.ANSIC), '\n')
}

// Write writes what [Append] appends. Most mail needs no escape or seal, and is not copied.
func Write(w io.Writer, raw []byte, arrival time.Time) error {
	if !bytes.HasSuffix(raw, newline) || hasFromWord(raw) || readFraming(raw).length >= 0 {
		_, err := w.Write(Append(nil, raw, arrival))
		return err
	}
	for _, piece := range [...][]byte{appendSeparator(make([]byte, 0, 64), arrival), raw, newline} {
		if _, err := w.Write(piece); err != nil {
			return err
		}
	}
	return nil
}

// hasFromWord reports whether b has "From" and then white space, as every separator does.
func hasFromWord(b []byte) bool {
	for found := true; found; {
		if _, b, found = bytes.Cut(b, fromWord); len(b) > 0 && isSpace(b[0]) {
			return true
		}
	}
	return false
}

// nextFromLine returns the offset of the next "From " that has nothing but ">"
// before it on its line, or -1.
func nextFromLine(b []byte, from int) int {
	for {
		i := bytes.Index(b[from:], []byte("From "))
		if i < 0 {
			return -1
		}
		at := from + i
		start := at
		for start > 0 && b[start-1] == '>' {
			start--
		}
		if start == 0 || b[start-1] == '\n' {
			return at
		}
		from = at + 1
	}
}

// Canonical removes from a stored message whatever its storage added: the
// escapes of From lines (if escaped), the CR of each line end, a byte order
// mark, envelope lines, Content-Length, and blank lines at the end. The result
// ends in a newline unless it is empty. It overwrites b.
func Canonical(b []byte, escaped bool) []byte {
	b = dropCRs(b)
	if escaped {
		b = unescape(b)
	}
	for {
		if rest, ok := bytes.CutPrefix(b, bom); ok {
			b = rest
		} else if _, isLength := fieldValue(b[:min(len(b), len(lengthField))], lengthField); isLength || isEnvelopeLine(b) {
			_, b = cutLine(b)
		} else {
			break
		}
	}
	b = bytes.TrimRight(dropLength(b), "\n")
	if len(b) == 0 {
		return b
	}
	return append(b, '\n')
}

func dropCRs(b []byte) []byte {
	if bytes.IndexByte(b, '\r') < 0 {
		return b
	}
	out := b[:0]
	for len(b) > 0 {
		line, rest, ended := bytes.Cut(b, newline)
		out = append(out, bytes.TrimRight(line, "\r")...)
		if ended {
			out = append(out, '\n')
		}
		b = rest
	}
	return out
}

func unescape(b []byte) []byte {
	kept, copied := 0, 0
	for at := nextFromLine(b, 0); at >= 0; at = nextFromLine(b, at+1) {
		if at > 0 && b[at-1] == '>' {
			kept += copy(b[kept:], b[copied:at-1])
			copied = at
		}
	}
	if copied == 0 {
		return b
	}
	return b[:kept+copy(b[kept:], b[copied:])]
}
