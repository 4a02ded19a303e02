package message

import (
	"iter"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/message/header"
)

// VerbatimParts yields the parts of the message in raw with only their transfer
// encoding undone, so that they keep their charset and their carriage returns.
// It leaves out the parts whose bytes are not the text that was written: flowed,
// HTML and damaged ones. The bytes may share memory with raw.
func VerbatimParts(raw []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		var p parser
		e := p.splitEntity(header.Normalize(raw))
		p.yieldVerbatim(&e, position{top: true}, yield)
	}
}

// yieldVerbatim yields the parts within e, and reports whether to go on.
func (p *parser) yieldVerbatim(e *entity, at position, yield func([]byte) bool) bool {
	t := p.newPart(e, at)
	if t.mediaType == "text/html" || t.isFlowed() || at.depth >= maxDepth {
		return true
	}
	if t.isMessage() {
		inner := p.splitEntity(header.Normalize(p.undoTransfer(e, false)))
		return p.yieldVerbatim(&inner, t.child(), yield)
	}
	boundary := e.boundary()
	if boundary == "" {
		p.problems = nil
		data := p.undoTransfer(e, strings.HasPrefix(t.mediaType, "text/"))
		return len(p.problems) > 0 || yield(data)
	}
	for s := range sections(e.body, boundary) {
		if p.parts++; p.parts > maxParts {
			return false
		}
		if s.isPart {
			child := p.splitEntity(e.body[s.start:s.end])
			if !p.yieldVerbatim(&child, t.child(), yield) {
				return false
			}
		}
	}
	return true
}
