package message

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"unicode/utf8"
)

// Transfer encodings are undone by hand because go-message drops the rest of a
// body at the first form feed or long line in quoted-printable, and fails on
// base64 that is unpadded, in two runs, or followed by a list's footer.

// undoTransfer returns e's body without its transfer encoding. In text, lines that
// are not in the encoding are kept.
func (p *parser) undoTransfer(e *entity, isText bool) []byte {
	switch e.encoding {
	case "quoted-printable":
		return decodeQuotedPrintable(e.body)
	case "base64":
		data, damaged := decodeBase64(e.body, isText)
		if damaged {
			p.addProblem(damagedBase64, "what could be decoded is kept")
		}
		return data
	case "x-uuencode", "uuencode", "x-uue", "uue":
		return decodeUU(e.body)
	case "", "7bit", "8bit", "binary", "7-bit", "8-bit", "8bits", "7bits", "none", "plain":
		if !isText {
			break
		}
		if data := decodeUndeclaredBase64(e.body); data != nil {
			p.addProblem(undeclaredBase64, "the body is base64 of text, and is shown decoded")
			return data
		}
	default:
		p.addProblem(unknownEncoding, "%.40q is left as it is", e.encoding)
	}
	return e.body
}

// decodeQuotedPrintable keeps whatever is not an escape or a soft line break. That
// includes white space at the end of a line, which a patch or flowed text needs.
func decodeQuotedPrintable(b []byte) []byte {
	out := make([]byte, 0, len(b))
	for {
		i := bytes.IndexByte(b, '=')
		if i < 0 {
			return append(out, b...)
		}
		out, b = append(out, b[:i]...), b[i+1:]
		blank := 0
		for blank < len(b) && (b[blank] == ' ' || b[blank] == '\t' || b[blank] == '\r') {
			blank++
		}
		if blank == len(b) || b[blank] == '\n' {
			b = b[min(blank+1, len(b)):]
			continue
		}
		c := [1]byte{'='}
		if len(b) >= 2 {
			if _, err := hex.Decode(c[:], b[:2]); err == nil {
				b = b[2:]
			}
		}
		out = append(out, c[0])
	}
}

// decodeBase64 decodes each run of base64 lines in b, and keeps the other lines if
// asked to. It reports whether anything but a list's footer had to be skipped.
func decodeBase64(b []byte, keepOthers bool) (out []byte, damaged bool) {
	out, err := base64.StdEncoding.AppendDecode(nil, b)
	if err == nil {
		return out, false
	}
	out = out[:0]
	digits := make([]byte, 0, 4<<10)
	flush := func() {
		if len(digits)%4 == 1 {
			digits, damaged = digits[:len(digits)-1], true
		}
		out, _ = base64.RawStdEncoding.AppendDecode(out, digits) // whole digits only, so it cannot fail
		digits = digits[:0]
	}
	width := 0 // of the line before, while a run may go on
	var skipped []byte
	for line := range bytes.Lines(b) {
		data := bytes.TrimSpace(line)
		if len(data) == 0 && (width > 0 || len(out) == 0) {
			if len(digits)%4 == 0 { // a blank line may end the run, or be a relay's doing
				width = min(width, 1)
			}
			continue
		}
		strays := countStrays(data)
		isFirst := len(out)+len(digits) == 0
		if !isBase64Line(data, strays, width > 1 || isFirst && (!keepOthers || decodesToText(data))) {
			flush()
			if width = 0; keepOthers {
				if len(out) > 0 && out[len(out)-1] != '\n' {
					out = append(out, '\n')
				}
				out = append(out, line...)
			} else {
				skipped = append(skipped, line...)
			}
			continue
		}
		damaged = damaged || strays > 0
		for _, c := range data {
			if isBase64Digit(c) {
				digits = append(digits, c)
			}
			if c == '=' || len(digits) == cap(digits) {
				flush()
			}
		}
		if len(data) < width || data[len(data)-1] == '=' {
			width = 1
		} else {
			width = len(data)
		}
	}
	flush()
	return out, damaged || len(bytes.TrimSpace(skipped[:Footer(string(skipped))])) > 0
}

// isBase64Line tells base64 from plain text. A short word passes for base64 only in
// the middle of a run.
func isBase64Line(line []byte, strays int, inRun bool) bool {
	const long = 16
	switch {
	case len(line) == 0:
		return false
	case strays > 0:
		return len(line) >= 60 && strays <= 2 && isBase64Digit(line[0]) && !bytes.Contains(line, []byte("://"))
	case line[0] == '=':
		return len(line) <= 2
	}
	return inRun || len(line) >= long || len(line)%4 == 0 && line[len(line)-1] == '='
}

func decodesToText(line []byte) bool {
	data, err := base64.RawStdEncoding.AppendDecode(nil, line)
	return err == nil && utf8.Valid(data) && looksLikeText(data)
}

func countStrays(line []byte) (n int) {
	for _, c := range line {
		if !isBase64Digit(c) && c != '=' {
			n++
		}
	}
	return n
}

func isBase64Digit(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '+' || c == '/'
}

// decodeUndeclaredBase64 returns the text of a body that is wholly base64 of text,
// but perhaps for a list footer, or nil. Some importers drop the field that says so.
func decodeUndeclaredBase64(body []byte) []byte {
	const shortest = 24
	body = bytes.TrimLeft(body, "\r\n")
	if len(body) < shortest || countStrays(body[:shortest]) > 0 {
		return nil
	}
	footer := Footer(string(body))
	data, err := base64.StdEncoding.AppendDecode(nil, bytes.TrimSpace(body[:footer]))
	if err != nil || !looksLikeText(data) {
		return nil
	}
	// A key or a list of hashes may decode to no control character by chance.
	spaces := bytes.Count(data, []byte(" ")) + bytes.Count(data, []byte("\n"))
	if !utf8.Valid(data) && (len(data) < 64 || spaces*50 < len(data)) {
		return nil
	}
	if footer < len(body) {
		data = append(append(data, '\n'), body[footer:]...)
	}
	return data
}

// decodeUU decodes the lines between "begin" and "end", or returns b if it has none.
func decodeUU(b []byte) []byte {
	var out []byte
	begun := false
	for line := range bytes.Lines(b) {
		line = bytes.TrimRight(line, "\r\n")
		if !begun || len(line) == 0 {
			begun = begun || bytes.HasPrefix(line, []byte("begin "))
			continue
		}
		if string(line) == "end" {
			break
		}
		digit := func(i int) byte {
			if i >= len(line) { // relays trim the spaces that stand for zero
				return 0
			}
			return (line[i] - ' ') & 0x3F
		}
		end := len(out) + min(int(digit(0)), 3*len(line))
		for i := 1; len(out) < end; i += 4 {
			out = append(out, digit(i)<<2|digit(i+1)>>4, digit(i+1)<<4|digit(i+2)>>2, digit(i+2)<<6|digit(i+3))
		}
		out = out[:end]
	}
	if !begun {
		return b
	}
	return out
}
