package message

import (
	"bytes"
	"slices"
)

// footerBytes is how far from the end of a text a list's footer may start.
const footerBytes = 2000

// RewriteEndings returns an undecoded body with the last lines of each text part
// passed through change, less quotes and the lines of a diff. underRule says that
// the line is below the last rule or signature mark, where lists put their footers.
// Only an ending for which isWanted holds is looked into.
// The other arguments are as for [HidePassword]. What change leaves alone keeps its bytes.
func RewriteEndings(contentType, encoding, body []byte, isWanted func(ending []byte) bool, change func(line []byte, underRule bool) []byte) []byte {
	return rewriteText(newEntity(contentType, encoding, body), 0, func(text []byte) []byte {
		start := bytes.LastIndexByte(text[:max(len(text)-footerBytes, 0)], '\n') + 1
		if !isWanted(text[start:]) {
			return text
		}
		lines := slices.Collect(bytes.Lines(text[start:]))
		rule, changed := len(lines), false
		for i, line := range lines {
			if isRule(string(bytes.TrimRight(line, "\r\n"))) {
				rule = i
			} else if bytes.HasPrefix(line, []byte("@@ ")) || bytes.HasPrefix(line, []byte("diff ")) {
				rule = len(lines)
			}
		}
		for i, line := range lines {
			if line[0] != '>' && (i > rule || line[0] != '+' && line[0] != '-' && line[0] != ' ') {
				lines[i] = change(line, i > rule)
				changed = changed || !bytes.Equal(lines[i], line)
			}
		}
		if !changed {
			return text
		}
		return slices.Concat(text[:start], bytes.Join(lines, nil))
	})
}
