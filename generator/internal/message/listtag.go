package message

import (
	"iter"
	"slices"
	"strings"
	"unicode"
)

// authorsTags are written by authors and by their mail servers, however often, and never by a list.
var authorsTags = map[string]bool{
	"announce": true, "ann": true, "bug": true, "ext": true, "external": true, "fwd": true, "help": true, "job": true, "ot": true,
	"question": true, "release": true, "resolved": true, "security": true, "solved": true, "spam": true, "wip": true,
}

// A subjectPrefix is a mark such as "Re:" or "Fwd:", or a bracketed tag, with the spaces after it.
type subjectPrefix struct {
	text string
	// tag is the [TagName] of a tag that a list may have written.
	tag     string
	isReply bool
}

// prefixesOf yields the marks and tags that a subject starts with. No text lies between them.
func prefixesOf(subject string) iter.Seq[subjectPrefix] {
	const most = 32
	return func(yield func(subjectPrefix) bool) {
		for range most {
			var prefix subjectPrefix
			inside, rest, closed := strings.Cut(subject, "]")
			if closed && strings.HasPrefix(inside, "[") {
				if _, ok := cutListTag(subject); ok {
					prefix.tag = TagName(inside[1:])
				}
			} else {
				var mark string
				if mark, rest = cutMark(subject); mark == "" || strings.ContainsAny(mark, " [") && !replyMarks[mark] {
					return
				}
				prefix.isReply = replyMarks[mark]
			}
			rest = strings.TrimLeft(rest, " \t")
			prefix.text, subject = subject[:len(subject)-len(rest)], rest
			if !yield(prefix) {
				return
			}
		}
	}
}

// TagName returns the form in which tags are compared: in lower case, and without the
// serial number of "kiln-dev:1234" or "kiln-dev 1234". It is empty for a tag that no list writes.
func TagName(tag string) string {
	tag = strings.ToLower(strings.TrimSpace(tag))
	numberless := strings.TrimRightFunc(tag, unicode.IsDigit)
	if stem := strings.TrimRight(numberless, " :#,"); stem != numberless {
		tag = stem
	}
	if authorsTags[tag] {
		return ""
	}
	return tag
}

// SubjectTags returns the [TagName] of each tag among a subject's prefixes that a list may have written.
func SubjectTags(subject string) (tags []string) {
	for prefix := range prefixesOf(subject) {
		if prefix.tag != "" && !slices.Contains(tags, prefix.tag) {
			tags = append(tags, prefix.tag)
		}
	}
	return tags
}

// TrimListTag takes a list's own tags, each a [TagName], out of a subject's prefixes, and
// with them the reply marks that they kept apart: "Re: [kiln-dev] Re: [solved] Glaze"
// gives "Re: [solved] Glaze". A subject that has no such tag, or nothing else, is unchanged.
func TrimListTag(subject string, tags []string) string {
	if !slices.ContainsFunc(tags, func(tag string) bool { return mayHaveTag(subject, tag) }) {
		return subject
	}
	kept, rest := "", subject
	found, afterReply := false, false
	for prefix := range prefixesOf(subject) {
		rest = rest[len(prefix.text):]
		switch {
		case slices.Contains(tags, prefix.tag) && prefix.tag != "":
			found = true
		case !prefix.isReply || !afterReply:
			kept, afterReply = kept+prefix.text, prefix.isReply
		}
	}
	if trimmed := strings.TrimSpace(kept + rest); found && trimmed != "" {
		return trimmed
	}
	return subject
}

// mayHaveTag reports whether some bracket in a subject may start a tag. It is quick
// to say no, which it does for all mail of a list that tags nothing.
func mayHaveTag(subject, tag string) bool {
	for found := tag != ""; found; {
		if _, subject, found = strings.Cut(subject, "["); !found {
			break
		}
		start := strings.TrimSpace(subject)
		if start = start[:min(len(start), len(tag))]; strings.EqualFold(start, tag) || strings.ContainsFunc(start, func(r rune) bool { return r > unicode.MaxASCII }) {
			return true
		}
	}
	return false
}
