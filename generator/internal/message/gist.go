package message

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/zeebo/xxh3"
)

// A Gist is what the subjects of one conversation have in common.
type Gist struct {
	Hash    uint64
	Letters uint8 // how many of them name the matter, up to 255
	IsReply bool  // the subject starts with a reply prefix
}

// doubtfulMarks are prefixes that may also be part of a subject, so that only a
// guess at a thread goes by them. True stands for a reply, and false for a forward.
var doubtfulMarks = map[string]bool{
	"r": true, "rép": true, "rép.": true, "rep": true, "réponse": true, "resp": true, "odg": true, "ats": true, "atb": true, "atb.": true,
	"vast": true, "válasz": true, "yan": true, "bls": true, "trả lời": true, "отг": true, "відп": true, "на": true, "رد": true, "پاسخ": true, "השב": true, "ตอบกลับ": true,
	"fw": false, "fwd": false, "wg": false, "tr": false, "rv": false, "enc": false, "转发": false,
}

// GistOf reduces a subject to its letters and digits, less its prefixes and list tags.
func GistOf(subject string) (g Gist) {
	for marks := 0; ; {
		if rest, ok := cutListTag(subject); ok && strings.TrimSpace(rest) != "" {
			subject = rest
		} else if rest, ok := strings.CutPrefix(strings.TrimLeft(subject, " "), "(subset)"); ok { // b4's thanks for part of a series
			subject = rest
		} else if mark, rest := cutMark(subject); replyMarks[mark] || hasKey(doubtfulMarks, mark) {
			g.IsReply = g.IsReply || marks == 0 && (replyMarks[mark] || doubtfulMarks[mark])
			subject, marks = rest, marks+1
		} else {
			break
		}
	}
	letters := make([]byte, 0, 128)
	for _, r := range subject {
		if (unicode.IsLetter(r) || unicode.IsDigit(r)) && !IsAccented(r) {
			letters = utf8.AppendRune(letters, unicode.ToLower(r))
		}
	}
	g.Hash = xxh3.Hash(letters)
	// These say nothing of the matter: "(no subject)" in any language, and a digest's name.
	subject = strings.TrimSpace(subject)
	isPlaceholder := strings.HasPrefix(subject, "(") && strings.IndexByte(subject, ')') == len(subject)-1
	if !isPlaceholder && !bytes.Contains(letters, []byte("digest")) && !strings.Contains(subject, ", Vol ") {
		g.Letters = uint8(min(len(letters), 255))
	}
	return g
}

func hasKey(marks map[string]bool, mark string) bool {
	_, has := marks[mark]
	return has
}

// IsAccented reports whether r is a Latin letter outside ASCII, or stands for one
// that was lost. Old mailers garble those as they quote, so comparisons skip them.
func IsAccented(r rune) bool {
	return r > unicode.MaxASCII && (r < 0x370 || r == utf8.RuneError) && r != '\u00a0'
}
