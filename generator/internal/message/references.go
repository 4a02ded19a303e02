package message

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/message/header"
)

// hashID makes an ID for a message that has none. Permalinks are built on it, so
// what goes into it must never change: the undecoded From, Date and Subject, each
// unfolded and ended by LF, and then the body with LF line ends and none at its end.
func hashID(e *entity) string {
	h := sha256.New()
	for _, kind := range []header.Kind{header.From, header.Date, header.Subject} {
		h.Write([]byte(e.value(kind) + "\n"))
	}
	for line := range bytes.Lines(bytes.TrimRight(e.body, "\r\n")) {
		text, ended := bytes.CutSuffix(line, []byte("\n"))
		h.Write(bytes.TrimRight(text, "\r"))
		if ended {
			h.Write([]byte("\n"))
		}
	}
	return hex.EncodeToString(h.Sum(nil)[:16]) + inventedDomain
}

// references reconciles References with In-Reply-To, which wins.
func (p *parser) references(m *Message, e *entity) []string {
	ids := p.distinctIDs(e.fields[header.References], m.ID)
	candidates := p.distinctIDs(e.fields[header.InReplyTo], m.ID)
	if inReplyTo := e.fields[header.InReplyTo]; len(inReplyTo) > 0 && inReplyTo[0] != '<' {
		candidates = slices.DeleteFunc(candidates, func(id string) bool {
			return !slices.Contains(ids, id) && isAddressInProse(header.Unfold(inReplyTo), id, len(ids) > 0)
		})
	}
	parent := chooseParent(candidates, ids, m)
	if parent == "" {
		return ids
	}
	switch i := slices.Index(ids, parent); {
	case i == 0: // newest first
		slices.Reverse(ids)
		return ids
	case i > 0:
		ids = slices.Delete(ids, i, i+1)
	}
	return append(ids, parent)
}

// isAddressInProse reports whether something that an In-Reply-To has after other
// words is a person's address. Beside References, that is whatever has no digit.
// Without them it must follow a bare name, and have the few digits of an address
// or what Z-Mail writes after one: `Mira <mira@example.org> "Glaze" (Jan 2, 3:04am)`.
func isAddressInProse(value, id string, hasReferences bool) bool {
	const digits, mostDigits = "0123456789", 4
	if hasReferences {
		return !strings.ContainsAny(id, digits)
	}
	name, after, bracketed := strings.Cut(value, "<"+id+">")
	if !bracketed || strings.ContainsAny(name, digits+"<") || containsAny(name, "message", "article") {
		return false
	}
	count := 0
	for _, digit := range digits {
		count += strings.Count(id, string(digit))
	}
	return count <= mostDigits || strings.HasPrefix(strings.TrimSpace(after), `"`)
}

// threadIndex returns the bytes of a valid Thread-Index field, or "".
func threadIndex(e *entity) string {
	const start, step, longest = 22, 5, 22 + 5*maxReferences
	if len(e.fields[header.ThreadIndex]) == 0 {
		return ""
	}
	index, err := base64.RawStdEncoding.DecodeString(strings.Join(strings.Fields(strings.TrimRight(e.value(header.ThreadIndex), "=")), ""))
	if err != nil || len(index) < start || len(index) > longest || (len(index)-start)%step != 0 {
		return ""
	}
	return string(index)
}

// distinctIDs returns the IDs in value but for own. Of too many it keeps the first
// few, which name the thread, and the last, which place the message in it.
func (p *parser) distinctIDs(value []byte, own string) []string {
	const oldest = 10
	if len(value) == 0 {
		return nil
	}
	ids := make([]string, 0, min(bytes.Count(value, []byte("<"))+1, maxReferences))
	trim := func() {
		p.addProblem(tooManyReferences, "kept the first %d and the last %d", oldest, maxReferences-oldest)
		ids = slices.Delete(ids, oldest, len(ids)-(maxReferences-oldest))
	}
	for id := range header.IDs(value) {
		if ids = append(ids, id); len(ids) == 2*maxReferences {
			trim()
		}
	}
	all := ids
	ids = ids[:0]
	for _, id := range all {
		if id != own && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	if len(ids) > maxReferences {
		trim()
	}
	return ids
}

// chooseParent picks among what In-Reply-To has in brackets. Old mailers put the
// parent's author there too.
func chooseParent(candidates, references []string, m *Message) string {
	for _, id := range slices.Backward(references) {
		if slices.Contains(candidates, id) {
			return id
		}
	}
	parent := ""
	for _, id := range candidates {
		isID := func(a Address) bool { return strings.EqualFold(a.Address, id) }
		if slices.ContainsFunc(m.To, isID) || slices.ContainsFunc(m.Cc, isID) {
			continue
		}
		if strings.Contains(id, "@") {
			return id
		}
		if parent == "" && len(references) == 0 {
			parent = id
		}
	}
	return parent
}

// inventedDomain ends the ID of a mail that came with none.
const inventedDomain = "@threadpress.invalid"

// AnonymousDomain ends the address of someone who is anonymous, and an ID that stands for one with theirs.
const AnonymousDomain = "@anonymous.invalid"

// IsInventedID reports whether this program made an ID: for a mail or a Pipermail
// page that has none, or in place of one that names someone who is anonymous.
// No subscriber has a mail of that ID.
func IsInventedID(id string) bool {
	return strings.HasSuffix(id, inventedDomain) || strings.HasSuffix(id, AnonymousDomain)
}
