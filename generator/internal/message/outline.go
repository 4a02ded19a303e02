package message

import "github.com/threadpress/threadpress/generator/internal/message/header"

// A Leaf is a MIME part that has no parts of its own, or an enclosed message.
type Leaf struct {
	MediaType string
	Parent    string // the media type of the multipart that it is in, or ""
	Charset   string // as declared
	Name      string // of its file
	Data      []byte // without its transfer encoding; may share memory with the message
}

// Leaves takes a message apart without reading its text, for a caller that wants the
// messages within it. Text around a multipart's parts is a leaf too.
func Leaves(raw []byte) []Leaf {
	var p parser
	e := p.splitEntity(header.Normalize(raw))
	return p.appendLeaves(nil, &e, position{top: true})
}

func (p *parser) appendLeaves(leaves []Leaf, e *entity, at position) []Leaf {
	t := p.newPart(e, at)
	boundary := ""
	if t.isMultipart() && at.depth < maxDepth {
		boundary = findBoundary(t.body, t.params["boundary"])
	}
	if boundary == "" {
		return append(leaves, Leaf{t.mediaType, at.parent, t.params["charset"], t.name, p.undoTransfer(e, t.mediaType == "text/plain")})
	}
	for s := range sections(t.body, boundary) {
		switch data := t.body[s.start:s.end]; {
		case s.isPart:
			inner := p.splitEntity(data)
			leaves = p.appendLeaves(leaves, &inner, t.child())
		case isWorthShowing(data):
			leaves = append(leaves, Leaf{MediaType: "text/plain", Data: data})
		}
	}
	return leaves
}
