package message

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/threadpress/threadpress/generator/internal/message/header"
)

// content is what a branch of the MIME tree yields.
type content struct {
	textParts   []textPart
	attachments []Attachment
}

// A position is where an entity stands in the MIME tree.
type position struct {
	depth     int
	parent    string // its media type
	top       bool   // the entity is a whole message
	forwarded bool   // it is within one that is forwarded
}

// A part is an entity with its MIME fields read.
type part struct {
	*entity
	position
	mediaType string
	params    header.Params
	name      string // of its file
	attached  bool   // by its disposition
}

// newPart reads the MIME fields of e, and supplies a media type if it has no valid one.
func (p *parser) newPart(e *entity, at position) part {
	contentType, disposition := e.value(header.ContentType), e.value(header.ContentDisposition)
	t := part{
		entity: e, position: at,
		mediaType: header.Token(contentType),
		params:    header.ParseParams(contentType),
		attached:  header.Token(disposition) == "attachment",
	}
	if t.name = p.decoder().Param(header.ParseParams(disposition), "filename"); t.name == "" {
		t.name = p.decoder().Param(t.params, "name")
	}
	t.name = p.clip(t.name, maxName)
	major, minor, _ := strings.Cut(t.mediaType, "/")
	switch {
	case major != "" && minor != "" && !strings.ContainsFunc(t.mediaType, isNotToken):
	case t.name != "" && contentType != "":
		t.mediaType = "application/octet-stream"
	case at.parent == "multipart/digest":
		t.mediaType = "message/rfc822"
	default:
		t.mediaType = "text/plain"
	}
	return t
}

func isNotToken(r rune) bool { return r <= ' ' || r > '~' || r == '=' }

// readEntity adds the text and attachments of e, and of all within it, to c.
func (p *parser) readEntity(c *content, e *entity, at position) {
	t := p.newPart(e, at)
	switch {
	case (t.isMultipart() || t.isMessage()) && at.depth >= maxDepth:
		p.addProblem(tooDeep, "what lies below level %d is one attachment", maxDepth)
		p.attachUnread(c, e.body)
	case t.isMultipart():
		p.readMultipart(c, t)
	case t.isMessage():
		p.readForwarded(c, t)
	case t.isSignature():
	case t.isText(c):
		p.readText(c, t)
	case t.mediaType == "application/pkcs7-mime" || t.mediaType == "application/x-pkcs7-mime":
		p.readOpaqueSigned(c, t)
	default:
		p.attach(c, t)
	}
}

func (t part) child() position {
	return position{depth: t.depth + 1, parent: t.mediaType, forwarded: t.forwarded}
}

func (t part) isMultipart() bool { return strings.HasPrefix(t.mediaType, "multipart/") }

func (t part) isMessage() bool {
	return t.mediaType == "message/rfc822" || t.mediaType == "message/global" || t.mediaType == "message/news"
}

func (t part) isFlowed() bool { return strings.EqualFold(t.params["format"], "flowed") }

// isSignature reports whether t signs the message. A signature of an attached file
// is an attachment itself.
func (t part) isSignature() bool {
	switch t.mediaType {
	case "application/pgp-signature", "application/pkcs7-signature", "application/x-pkcs7-signature":
		return t.parent == "multipart/signed" || t.name == "" || t.name == "signature.asc" || t.name == "smime.p7s"
	}
	return false
}

// isText reports whether t is to be read as text of the message, given what came
// before it.
func (t part) isText(before *content) bool {
	switch t.mediaType {
	case "text/plain", "text/html":
		// The body may have a name: quilt gives it the patch's.
		if isFirst := len(before.textParts)+len(before.attachments) == 0; isFirst && (!t.attached || t.top && t.name == "") {
			return true
		}
	case "text/enriched", "text/richtext", "text/markdown", "text/x-markdown", "text/x-patch", "text/x-diff", "text/rfc822-headers",
		"message/delivery-status", "message/disposition-notification", "application/pgp":
	default:
		return t.top && t.name == "" && strings.HasPrefix(t.mediaType, "text/")
	}
	return t.name == "" && !t.attached
}

func (p *parser) readMultipart(c *content, t part) {
	body := t.body
	boundary := findBoundary(body, t.params["boundary"])
	if boundary == "" { // encoding a multipart is forbidden, but done
		body = p.undoTransfer(t.entity, true)
		boundary = findBoundary(body, t.params["boundary"])
	}
	if boundary == "" {
		p.addProblem(noBoundary, "its body is shown as it is")
		p.readText(c, t)
		return
	}
	var alternatives []content
	var after []textPart
	for s := range sections(body, boundary) {
		data := body[s.start:s.end]
		if p.parts++; p.parts > maxParts {
			p.addProblem(tooManyParts, "what follows part %d is one attachment", maxParts)
			p.attachUnread(c, body[s.start:])
			break
		}
		if !s.isPart {
			if isWorthShowing(data) {
				after = append(after, textPart{data: data})
			}
			continue
		}
		e := p.splitEntity(data)
		if t.mediaType != "multipart/alternative" {
			p.readEntity(c, &e, t.child())
			continue
		}
		var alternative content
		p.readEntity(&alternative, &e, t.child())
		alternatives = append(alternatives, alternative)
	}
	p.chooseAlternative(c, alternatives)
	c.textParts = append(c.textParts, after...)
}

// isWorthShowing reports whether a preamble or epilogue is more than the notice
// for readers without MIME. Old lists put their footers there.
func isWorthShowing(data []byte) bool {
	const longestNotice = 1000
	data = bytes.TrimSpace(data)
	if len(data) > longestNotice {
		return looksLikeText(data)
	}
	return len(bytes.Trim(data, "-=. \n")) > 0 && !containsAny(data, "mime", "multipart", "multi-part", "content-type")
}

// containsAny reports whether text has one of the lower-case phrases, in any case.
func containsAny[T string | []byte](text T, phrases ...string) bool {
	lower := strings.ToLower(string(text))
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(lower, phrase) })
}

// chooseAlternative adds the text of one alternative to c: the plain one, if it has any to
// speak of. It adds the files of all, as Apple Mail puts them in the HTML branch.
func (p *parser) chooseAlternative(c *content, alternatives []content) {
	best, bestRank := -1, 0
	for i, a := range alternatives {
		if rank := p.rankText(a.textParts, alternatives); rank > bestRank {
			best, bestRank = i, rank
		}
	}
	if best >= 0 {
		c.textParts = append(c.textParts, alternatives[best].textParts...)
	}
	for _, a := range alternatives {
		for _, file := range a.attachments {
			if best < 0 || file.Name != "" || len(a.textParts) > 0 || !strings.HasPrefix(file.MediaType, "text/") {
				c.attachments = append(c.attachments, file)
			} else if !containsAny(file.MediaType, "html", "rtf", "email-reaction") { // those only say the same again
				p.addFound(file)
			}
		}
	}
}

// rankText says how good an alternative is to read: 0 if it has no text.
func (p *parser) rankText(textParts []textPart, all []content) (rank int) {
	const (
		placeholder = iota + 1 // "This message needs an HTML viewer."
		markup
		plain
	)
	for _, t := range textParts {
		data := bytes.TrimSpace(t.data)
		switch {
		case len(data) == 0:
		case t.markup != "":
			rank = max(rank, markup)
		case asksForHTML(data) && !p.isRepeated(data, all):
			rank = max(rank, placeholder)
		default:
			rank = plain
		}
	}
	return rank
}

// asksForHTML reports whether a plain text may only tell readers to get an HTML viewer.
func asksForHTML(text []byte) bool {
	return len(text) < 200 && containsAny(text, "html") && containsAny(text, "view", "support", "client", "reader", "display", "browser")
}

// isRepeated reports whether the last alternative, which is the richest, has the first
// words of a plain text. Then the author wrote them.
func (p *parser) isRepeated(text []byte, alternatives []content) bool {
	const enough = 24
	if p.compared++; p.compared > maxCompared {
		return false
	}
	letters := func(s string) string {
		return strings.Map(func(r rune) rune {
			if r > unicode.MaxASCII || !unicode.IsLetter(r) {
				return -1
			}
			return r
		}, s)
	}
	start := letters(string(text))
	start = start[:min(len(start), enough)]
	trial := parser{fallback: p.fallback}
	return slices.ContainsFunc(alternatives[len(alternatives)-1].textParts, func(t textPart) bool {
		return t.markup != "" && strings.Contains(letters(trial.decode(t)), start)
	})
}
