package message

import (
	"strings"

	"github.com/threadpress/threadpress/generator/internal/message/header"
)

// readForwarded shows a message within the message, under a short header.
func (p *parser) readForwarded(c *content, t part) {
	raw := p.undoTransfer(t.entity, false)
	// The file is offered too if it was sent as one, but not those within it again.
	if t.attached && t.name != "" && !t.forwarded {
		c.attachments = append(c.attachments, Attachment{Name: t.name, MediaType: "message/rfc822", Data: raw})
	}
	e := p.splitEntity(header.Normalize(raw))
	var inner content
	p.readEntity(&inner, &e, position{depth: t.depth + 1, top: true, forwarded: true})

	var m Message
	p.readEnvelope(&m, &e)
	m.Date = header.ParseDate(e.value(header.Date))
	heading := textPart{data: []byte("---------- Forwarded message ----------\n" + m.Heading()), charset: "utf-8"}
	if !t.forwarded && t.name == "" {
		heading.encloses, e.raw = &e, raw
	}
	c.textParts = append(append(c.textParts, heading), inner.textParts...)
	c.attachments = append(c.attachments, inner.attachments...)
}

// Heading returns the few header lines that introduce m where it is shown within
// other text.
func (m *Message) Heading() string {
	var b strings.Builder
	line := func(name, value string) {
		if value != "" {
			b.WriteString(name + ": " + value + "\n")
		}
	}
	line("From", formatAddresses([]Address{m.From}))
	if !m.Date.IsZero() {
		line("Date", m.Date.Format("Mon, 2 Jan 2006 15:04:05 -0700"))
	}
	line("Subject", m.Subject)
	line("To", formatAddresses(m.To))
	line("Cc", formatAddresses(m.Cc))
	return b.String()
}

func formatAddresses(list []Address) string {
	formatted := make([]string, len(list))
	for i, a := range list {
		if formatted[i] = a.Name + a.Address; a.Name != "" && a.Address != "" {
			formatted[i] = a.Name + " <" + a.Address + ">"
		}
	}
	return strings.Join(formatted, ", ")
}
