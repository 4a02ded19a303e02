package message

import (
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/message/header"
)

// unwrap finds the post within e, if e is the mail in which a list wrapped it to pass
// DMARC, and takes the list's notice and the heading of a forward out of c.
//
// Mailman gives the wrapper a rewritten From and the post's subject. The same author
// forwarding a mail under its old subject differs by having a later date, and an ID
// that is not the list's.
func (p *parser) unwrap(c *content, e *entity) (post *entity) {
	encloses := func(t textPart) bool { return t.encloses != nil }
	i := slices.IndexFunc(c.textParts, encloses)
	if i < 0 || slices.ContainsFunc(c.textParts[i+1:], encloses) {
		return nil
	}
	post = c.textParts[i].encloses
	trial := parser{fallback: p.fallback}
	var outer, inner Message
	trial.readEnvelope(&outer, e)
	trial.readEnvelope(&inner, post)
	outer.ReplyTo, outer.ListAddress = trial.addresses(e.fields[header.ReplyTo]), listAddress(e)

	author := trial.author(&outer, e)
	name, via := cutVia(outer.From.Name)
	byMailman := strings.HasPrefix(header.ID(e.fields[header.MessageID]), "mailman.")
	sameAuthor := byMailman && author == inner.From || // as when an edit has made both anonymous
		author != outer.From && strings.EqualFold(author.Address, inner.From.Address) ||
		author == outer.From && via != "" && name == inner.From.Name && strings.EqualFold(author.Address, outer.ListAddress)
	byList := i == 0 || byMailman ||
		len(e.fields[header.Date]) > 0 && e.value(header.Date) == post.value(header.Date)
	if !sameAuthor || !byList || bareSubject(outer.Subject) != bareSubject(inner.Subject) {
		return nil
	}
	c.textParts = c.textParts[i+1:]
	return post
}

// WrappedPost returns the post within a mail that is [Message.Wrapped], or else nil.
func WrappedPost(raw []byte) []byte {
	var p parser
	var c content
	e := p.splitEntity(raw)
	p.readEntity(&c, &e, position{top: true})
	if post := p.unwrap(&c, &e); post != nil {
		return post.raw
	}
	return nil
}

// adopt gives m what only the header of the post within it says. It keeps the
// wrapper's ID, which is the one that subscribers have.
func (p *parser) adopt(m *Message, post *entity) {
	m.Wrapped, m.From = true, p.mailbox(post.fields[header.From])
	m.NoArchive = m.NoArchive || post.noArchive
	if id := header.ID(post.fields[header.MessageID]); id != "" && id != m.ID {
		m.FormerIDs = append(m.FormerIDs, id)
	}
	if len(m.References) == 0 {
		m.References = p.references(m, post)
	}
}
