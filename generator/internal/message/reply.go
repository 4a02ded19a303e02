package message

import "strings"

// rareReplyMarks also stand for "Re", but are too short or too much like a topic
// to show by themselves that a mail is a reply: "R: which test?" may be about R.
var rareReplyMarks = map[string]bool{
	"r": true, "ref": true, "resp": true, "rép": true, "atb": true, "atb.": true, "ats": true, "ats.": true,
	"bls": true, "odg": true, "tl": true, "yan": true, "на": true,
}

// ReplySubject returns the subject of an answer to m. It has one "Re:", at its start
// (RFC 5322, section 3.6.5), and each tag once: "[kiln] AW: [kiln] Glaze" gives "Re: [kiln] Glaze".
func (m *Message) ReplySubject() string {
	subject, rest := "Re: ", strings.Join(strings.Fields(m.Subject), " ")
	maybeMarked := len(m.References) > 0
	for prefix := range prefixesOf(rest) {
		text := strings.TrimSpace(prefix.text)
		mark, _ := cutMark(text)
		switch {
		case text[0] == '[':
			if !strings.Contains(subject, text) {
				subject += prefix.text
			}
		case mark == "re" || prefix.isReply && !hasPatchTag(subject):
			// "[PATCH] res: fix a leak" is about res.
			maybeMarked = false
		case rareReplyMarks[mark] && maybeMarked && !hasPatchTag(subject):
		default:
			return subject + rest
		}
		rest = rest[len(prefix.text):]
	}
	return strings.TrimSpace(subject + rest)
}

// hasPatchTag reports whether one of the tags in prefixes is a patch's.
func hasPatchTag(prefixes string) bool {
	for prefix := range prefixesOf(prefixes) {
		if _, ofList := cutListTag(prefix.text); prefix.text[0] == '[' && !ofList {
			return true
		}
	}
	return false
}
