package patch

import (
	"strings"

	"github.com/threadpress/threadpress/generator/internal/message"
)

// A Tag is what the brackets at the start of a subject say, as in
// "[RFC PATCH net-next v3 2/7] title".
type Tag struct {
	IsPatch      bool // false for a reply
	Version      int  // 1 unless stated
	Index, Total int  // 1 and 1 unless stated; Index is 0 for a cover letter
	Title        string

	Versioned, Numbered bool // whether Version, and Index and Total, were stated
	RFC, Resend         bool
	Tree                string // the other words in the brackets, in lower case
}

// maxTagBytes bounds the part of a subject that is read as tags.
const maxTagBytes = 200

// tagReader holds a Tag and the words that only Inspect needs.
type tagReader struct {
	Tag
	reply, saysPatch, saysPull bool
}

// readTag reads a subject. It cannot see whether the mail holds a diff, so
// [Facts.Tag] has the last word on IsPatch.
func readTag(subject string) tagReader {
	r := tagReader{Tag: Tag{Version: 1, Index: 1, Total: 1}}
	rest := strings.TrimSpace(subject)
	if trimmed, isReply := message.TrimReply(rest); isReply {
		rest, r.reply = trimmed, true
	}
	for budget := maxTagBytes; ; {
		inside, after, ok := cutBrackets(rest, budget)
		if !ok {
			inside, after, ok = cutLooseTag(rest, budget, r.saysPatch && !r.Numbered)
		}
		if !ok {
			break
		}
		r.readWords(inside)
		budget -= len(rest) - len(after)
		rest = strings.TrimLeft(after, " \t:")
	}
	r.Title = rest
	r.reply = r.reply || isForward(rest)
	r.IsPatch = !r.reply && (r.saysPatch || !r.saysPull && (r.RFC || r.Numbered || r.Versioned))
	return r
}

// Title returns a subject without its tags.
func Title(subject string) string { return readTag(subject).Title }

// isForward recognises "Fwd: [PATCH]" in any language.
func isForward(s string) bool {
	word, rest, _ := strings.Cut(s, ":")
	return strings.EqualFold(word, "fwd") || strings.EqualFold(word, "fw") ||
		len(word) <= 3 && strings.HasPrefix(strings.TrimLeft(rest, " "), "[PATCH")
}

// cutBrackets splits off the bracketed text that s starts with, if that ends
// within limit bytes. It forgives nesting and a lost or mistyped bracket.
func cutBrackets(s string, limit int) (inside, after string, ok bool) {
	depth := 0
	if strings.HasPrefix(s, "PATCH") {
		if depth = 1; strings.HasPrefix(s, "PATCH:") {
			return "PATCH", s[len("PATCH:"):], limit > 0
		}
	} else if !strings.HasPrefix(s, "[") {
		return "", s, false
	}
	head := s[:max(0, min(len(s), limit))]
	for i := range len(head) {
		switch s[i] {
		case '[':
			depth++
		case ']':
			if depth--; depth == 0 {
				return s[:i], s[i+1:], true
			}
		}
	}
	end := strings.IndexByte(head, ']')
	if end < 0 && strings.HasPrefix(head, "[PATCH") {
		if end = strings.IndexByte(head, '}'); end < 0 {
			end = strings.IndexByte(head, ' ')
		}
	}
	if end < 0 || s[0] != '[' {
		return "", s, false
	}
	return s[:end], s[end+1:], true
}

// cutLooseTag splits off a tag that is not in square brackets: a word that a
// sender or a filter put before them, as in "RFC: [PATCH]", or a tag in round
// ones, as in "(PATCH v2)" or, if a count is wanted, "(2/7)".
func cutLooseTag(s string, limit int, wantsCount bool) (inside, after string, ok bool) {
	head := s[:max(0, min(len(s), limit))]
	if end := strings.IndexByte(head, ')'); end > 0 && head[0] == '(' {
		var r tagReader
		r.readWords(head[1:end])
		if r.saysPatch || r.Resend || wantsCount && r.Numbered && r.Tree == "" {
			return s[1:end], s[end+1:], true
		}
	}
	const longest = 16
	end := strings.IndexByte(head[:min(len(head), longest)], '[')
	if end < 0 {
		return "", s, false
	}
	switch word := strings.ToLower(strings.Trim(s[:end], " :*(){}?")); word {
	case "rfc", "resend", "resent", "repost", "wip":
		return word, s[end:], true
	case "subject", "spam", "external", "ext":
		return "", s[end:], true
	}
	return "", s, false
}

// countSpellings turns Mercurial's "1 of 3" and the like into "1/3".
var countSpellings = strings.NewReplacer(" of ", "/", " / ", "/", "/ ", "/", " /", "/", `\`, "/")

// respellVersion turns "take 2", "try #2", "rev2" and the like into "v2".
func respellVersion(inside string) string {
	for _, word := range [...]string{"take", "try", "version", "ver", "rev", "round", "v ", "next-v", "next/v"} {
		before, after, found := strings.Cut(inside, word)
		if !found || word[0] != 'n' && before != "" && isLetter(before[len(before)-1]) {
			continue
		}
		after = strings.TrimLeft(after, " #.")
		if _, rest, ok := cutNumber(after); ok && !hasAnyPrefix(rest, "/", ".") {
			if word[0] == 'n' {
				before += "next"
			}
			return before + " v" + after
		}
	}
	return inside
}

func (r *tagReader) readWords(inside string) {
	inside = respellVersion(countSpellings.Replace(strings.ToLower(inside)))
	for word := range strings.FieldsFuncSeq(inside, func(c rune) bool { return strings.ContainsRune(" \t,;:|[](){}", c) }) {
		// Words are run together too: "PATCHv2", "RFC/PATCH", "PATCH-v2-1/3".
		trial, rest := *r, word
		for ok := true; ok && rest != ""; {
			rest, ok = trial.cutWord(strings.TrimLeft(rest, "-_/+#"))
		}
		if rest == "" {
			*r = trial
		} else if r.Tree == "" {
			r.Tree = word
		} else {
			r.Tree += " " + word
		}
	}
}

// cutWord reads the one word, version or count that s starts with.
func (r *tagReader) cutWord(s string) (rest string, ok bool) {
	for _, word := range [...]string{"patchset", "patches", "patch", "rfc", "resend", "resent", "repost", "pull"} {
		if rest, ok = strings.CutPrefix(s, word); !ok {
			continue
		}
		switch word {
		case "rfc":
			r.RFC = true
		case "resend", "resent", "repost":
			r.Resend = true
		case "pull":
			r.saysPull = true
		default:
			r.saysPatch = true
		}
		return rest, true
	}
	if strings.HasPrefix(s, "v") {
		// "v2b" is a second try at v2, but "v5.10", "v4l" and "v3d" are trees.
		n, rest, ok := cutNumber(strings.TrimPrefix(s[1:], "."))
		if rest == "a" || rest == "b" || rest == "c" {
			rest = ""
		}
		if ok {
			r.Version, r.Versioned = n, true
			return rest, true
		}
	}
	if index, rest, ok := cutNumber(s); ok && strings.HasPrefix(rest, "/") {
		if total, rest, ok := cutNumber(rest[1:]); ok {
			r.Index, r.Total, r.Numbered = index, total, true
			return rest, true
		}
	}
	return s, false
}
