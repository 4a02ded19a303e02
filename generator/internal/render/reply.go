package render

import (
	"slices"
	"strings"
	"unicode"

	"github.com/threadpress/threadpress/generator/internal/body"
	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/percent"
	"github.com/threadpress/threadpress/generator/internal/shell"
	"github.com/threadpress/threadpress/generator/internal/view"
)

// maxRecipients bounds the copies of one reply. No mail server takes more.
const maxRecipients = 500

// A reply is how to answer a mail: to its author, with a copy to everyone else.
type reply struct {
	id, subject string
	recipients  []string // the first is for To
	onlyAuthor  bool     // the list's address is not known
}

// newReply returns the reply to a mail, or nil if there is no way to make one.
func newReply(site *view.Site, c *content) *reply {
	if !site.Downloads || !slices.ContainsFunc(c.copy.Lists, func(name string) bool { return !site.List(name).Closed }) {
		return nil
	}
	r := &reply{id: c.ID, subject: body.Clip(c.Subject, 1000)}
	if len(r.subject) < 3 || !strings.EqualFold(r.subject[:3], "re:") {
		r.subject = "Re: " + r.subject
	}
	r.recipients = make([]string, 0, min(len(c.To)+len(c.Cc)+2, maxRecipients))
	r.add(c.From.Address)
	r.onlyAuthor = len(c.To)+len(c.Cc)+len(c.ReplyTo) == 0 && c.ListAddress == ""
	for _, field := range [][]message.Address{c.To, c.Cc, c.ReplyTo} {
		for _, a := range field {
			r.add(a.Address)
		}
	}
	// The list may be in none of those: Pipermail keeps no To, and lists get Bcc.
	r.add(c.ListAddress)
	for _, name := range c.copy.Lists {
		if list := site.List(name); !list.Closed {
			r.add(list.Address)
			r.onlyAuthor = r.onlyAuthor && list.Address == ""
		}
	}
	if len(r.recipients) == 0 {
		return nil
	}
	return r
}

func (r *reply) add(address string) {
	unfit := func(c rune) bool { return c <= ' ' || c == ',' || unicode.IsControl(c) }
	if len(r.recipients) < maxRecipients && strings.IndexByte(address, '@') > 0 && !strings.ContainsFunc(address, unfit) &&
		!slices.ContainsFunc(r.recipients, func(known string) bool { return len(known) == len(address) && strings.EqualFold(known, address) }) {
		r.recipients = append(r.recipients, address)
	}
}

// command is the reply as a shell command.
func (r *reply) command() string {
	lines := append(make([]string, 0, len(r.recipients)+3), "git send-email", "--in-reply-to="+shell.Quote(r.id), "--to="+shell.Quote(r.recipients[0]))
	for _, address := range r.recipients[1:] {
		lines = append(lines, "--cc="+shell.Quote(address))
	}
	return strings.Join(append(lines, "/path/to/YOUR_REPLY"), " \\\n    ")
}

var inMailto = percent.Keeping("@.-_:")

// mailto is the reply as a link (RFC 6068).
func (r *reply) mailto() string {
	link := inMailto.Append(append(make([]byte, 0, 1024), "mailto:"...), r.recipients[0])
	link = append(inMailto.Append(append(link, "?In-Reply-To=%3C"...), r.id), "%3E"...)
	separator := "&Cc="
	for _, address := range r.recipients[1:] {
		link, separator = inMailto.Append(append(link, separator...), address), ","
	}
	return string(inMailto.Append(append(link, "&Subject="...), r.subject))
}
