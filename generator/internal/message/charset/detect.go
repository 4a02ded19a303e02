package charset

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/wlynxg/chardet"
	"github.com/wlynxg/chardet/consts"
)

// detect returns the charset of text in a script other than Latin, or nil.
//
// chardet is not trusted among Latin charsets: it took about one Spanish message in
// fifty for Turkish. The port of ICU's detector (saintfish/chardet, gogs/chardet)
// misses a subject's worth of GBK or KOI8-R, and lets goroutines race on a tie.
func detect(b []byte) *codec {
	const sampleSize, leastConfidence = 4 << 10, 0.5
	var sample []byte
	for line := range bytes.Lines(b) {
		if len(sample) < sampleSize && !utf8.Valid(line) {
			start := bytes.IndexFunc(line, func(r rune) bool { return r >= utf8.RuneSelf })
			sample = append(sample, line[start:min(len(line), start+sampleSize)]...)
		}
	}
	if !hasRuns(sample) || isDamagedUTF8(b) {
		return nil
	}
	// chardet reads past the end of a slice that has room to spare.
	found := chardet.Detect(slices.Clip(append(sample, '\n', '\n')))
	if found.Confidence < leastConfidence || found.Language == "" || found.Language == consts.Turkish {
		return nil
	}
	return lookup(found.Charset)
}

// hasRuns reports whether high bytes come in a row, as a Latin alphabet's accented
// letters seldom do. It spares most Western mail the 0.6 ms that chardet takes.
func hasRuns(b []byte) bool {
	pairs := 0
	for i := 1; i < len(b); i++ {
		if b[i] >= utf8.RuneSelf && b[i-1] >= utf8.RuneSelf && b[i] != b[i-1] {
			pairs++
		}
	}
	return pairs >= 3
}

// isDamagedUTF8 reports whether nearly all the high bytes of b are valid UTF-8, as
// when a relay has broken a line in mid-character.
func isDamagedUTF8(b []byte) bool {
	high := 0
	for _, c := range b {
		high += int(c >> 7)
	}
	invalid := len(b) - len(bytes.ToValidUTF8(b, nil))
	return invalid*7 < high
}
