package redact

import (
	"archive/zip"
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"io"
	"strings"
)

// The bounds on unpacking the files of one mail. What lies past them is not looked at.
const (
	mostUnpacked = 16 << 20
	deepestPack  = 3
)

// An unpacker shows a file, and what is packed in it, to a search.
type unpacker struct {
	finds func(text string) bool
	left  int64
}

func (u *unpacker) search(data []byte, depth int) bool {
	// Without its NULs, UTF-16 in Latin letters reads as ASCII.
	if u.finds(strings.ReplaceAll(string(data), "\x00", "")) {
		return true
	}
	within := func(r io.Reader, err error) bool {
		if err != nil || u.left <= 0 || depth == deepestPack {
			return false
		}
		inner, _ := io.ReadAll(io.LimitReader(r, u.left)) // what came before a fault can be read too
		u.left -= int64(len(inner)) + 4<<10
		return u.search(inner, depth+1)
	}
	switch packed := bytes.NewReader(data); {
	case bytes.HasPrefix(data, []byte("\x1f\x8b")):
		return within(gzip.NewReader(packed))
	case bytes.HasPrefix(data, []byte("BZh")):
		return within(bzip2.NewReader(packed), nil)
	case bytes.HasPrefix(data, []byte("PK")): // office documents too
		if archive, _ := zip.NewReader(packed, packed.Size()); archive != nil {
			for _, file := range archive.File {
				if within(file.Open()) {
					return true
				}
			}
		}
	case bytes.HasPrefix(data, []byte("%PDF-")):
		for stream := range bytes.SplitSeq(data, []byte("stream")) {
			if u.left > 0 && within(zlib.NewReader(bytes.NewReader(bytes.TrimLeft(stream, "\r\n")))) {
				return true
			}
		}
	}
	return false
}

// base64Blanks covers the runs of base64 in text whose content is refused. Mail
// that was pasted or bounced has them, and so do keys and encoded words.
func base64Blanks(text string, refuses func([]byte) bool) (found []blank) {
	const shortest, fullLine = 12, 40
	var digits []byte
	var lines []blank
	for start := 0; start < len(text); start++ {
		end := start
		for end < len(text) && isBase64(text[end]) {
			end++
		}
		if end-start < shortest && len(lines) == 0 {
			start = end
			continue
		}
		digits, lines = append(digits, text[start:end]...), append(lines, blank{start, end, ""})
		// A full line goes on after the quote marks of the next.
		if rest, ok := strings.CutPrefix(strings.TrimLeft(text[end:], "\r"), "\n"); ok && end-start >= fullLine {
			if rest = strings.TrimLeft(rest, "> \t"); rest != "" && isBase64(rest[0]) {
				start = len(text) - len(rest) - 1
				continue
			}
		}
		if data, _ := base64.RawStdEncoding.AppendDecode(nil, digits); refuses(data) {
			lines[0].mark = redacted
			found = append(found, lines...)
		}
		digits, lines, start = digits[:0], lines[:0], end
	}
	return found
}

func isBase64(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '+' || c == '/'
}
