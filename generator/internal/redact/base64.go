package redact

import (
	"bytes"
	"encoding/base64"
	"regexp"
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/message/charset"
)

// Mail that was pasted, or attached as a file of text, keeps its encodings. The first
// group of each of these is what is in base64.
var (
	base64Body = regexp.MustCompile(`(?i)content-transfer-encoding: *base64 *\n(?:.+\n){0,20}\n((?:[a-z0-9+/=]+(?:\n|$))+)`)
	base64Word = regexp.MustCompile(`=\?[\w-]+\?[Bb]\?([A-Za-z0-9+/=]+)\?=`)
)

// hideLong is hideText for a body or a file. It also looks within encoded mail.
func (g *Gate) hideLong(s string, isKnownID func(string) bool) string {
	const bodyWidth, anyWidth = 76, 1 << 30
	if strings.Contains(s, "ase64") || strings.Contains(s, "BASE64") {
		s = g.hideInBase64(s, base64Body, bodyWidth)
	}
	if strings.Contains(s, "?B?") || strings.Contains(s, "?b?") {
		s = g.hideInBase64(s, base64Word, anyWidth)
	}
	return g.hideText(s, isKnownID)
}

// hideInBase64 encodes again each text that had an address, in lines of width.
func (g *Gate) hideInBase64(s string, encoded *regexp.Regexp, width int) string {
	var blanks []blank
	for _, at := range encoded.FindAllStringSubmatchIndex(s, -1) {
		digits := strings.TrimRight(s[at[2]:at[3]], "\n")
		data, _ := base64.StdEncoding.DecodeString(digits) // what precedes a fault is still there to read
		if !isDamagedText(data) {
			continue
		}
		text, _ := charset.Decode(data, "", "")
		if clean := g.hideText(text, nil); clean != text {
			lines := slices.Collect(slices.Chunk(base64.StdEncoding.AppendEncode(nil, []byte(clean)), width))
			blanks = append(blanks, blank{at[2], at[2] + len(digits), string(bytes.Join(lines, []byte("\n")))})
		}
	}
	return applyBlanks(s, blanks)
}
