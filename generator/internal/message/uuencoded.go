package message

import (
	"encoding/base64"
	"strings"
)

// cutUuencoded cuts the uuencoded files out of a plain text, and gives each to take.
// A block that is quoted, damaged or only one part of a file stays.
func (p *parser) cutUuencoded(text string, take func(Attachment)) string {
	if !strings.Contains(text, "begin") || !strings.Contains(text, "\nend") && !strings.Contains(text, "\n====\n") {
		return text
	}
	var kept strings.Builder
	done := 0
	for pos := 0; pos < len(text) && len(p.found) < maxParts; {
		line, _, _ := strings.Cut(text[pos:], "\n")
		start := pos
		pos = min(pos+len(line)+1, len(text))
		name, isBase64, ok := readBegin(line)
		if !ok {
			continue
		}
		size, closed := measureBlock(text[pos:], isBase64)
		block := text[pos : pos+size]
		if pos += size; !closed {
			continue
		}
		var data []byte
		if !isBase64 {
			data = decodeUU([]byte(text[start:pos]))
		} else if decoded, err := base64.StdEncoding.DecodeString(strings.TrimSuffix(strings.TrimSpace(block), "====")); err == nil {
			data = decoded
		}
		if len(data) > 0 {
			take(p.namedFile(name, "", data))
			kept.WriteString(text[done:start])
			done = pos
		}
	}
	if done == 0 {
		return text
	}
	return kept.String() + text[done:]
}

// readBegin reads a line such as "begin 644 cone.png".
func readBegin(line string) (name string, isBase64, ok bool) {
	rest, ok := strings.CutPrefix(line, "begin")
	if !ok {
		return "", false, false
	}
	word, rest, _ := strings.Cut(rest, " ")
	mode, name, _ := strings.Cut(rest, " ")
	isMode := len(mode) >= 3 && strings.Trim(mode, "01234567") == ""
	return name, word != "", (word == "" || word == "-base64") && isMode && name != ""
}

// measureBlock returns the size of the encoded lines that start text, and whether
// the last of them closes the block.
func measureBlock(text string, isBase64 bool) (size int, closed bool) {
	last, isData := "end", isUULine
	if isBase64 {
		last, isData = "====", func(line string) bool { return countStrays([]byte(line)) == 0 }
	}
	for line := range strings.Lines(text) {
		content := strings.TrimRight(line, " \n")
		if content == last {
			return size + len(line), true
		}
		if !isData(content) {
			break
		}
		size += len(line)
	}
	return size, false
}

// isUULine reports whether a line is no longer than its first character says, but
// for a checksum. It may be shorter, as relays trim the spaces that stand for zero.
func isUULine(line string) bool {
	if line == "" {
		return true
	}
	digits := (int((line[0]-' ')&0x3F) + 2) / 3 * 4
	return len(line) <= 1+digits+2 && !strings.ContainsFunc(line, func(r rune) bool { return r < ' ' || r > '`' })
}
