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

// A reply is how to answer a mail in public.
type reply struct {
	id         string // empty if no subscriber has the mail under its ID
	subject    string
	recipients []string // the first is for To
	onlyAuthor bool     // the list's address is not known
}

// newReply returns the reply to a mail, or nil if there is no way to make one.
func newReply(site *view.Site, c *content) *reply {
	if !site.Downloads || !slices.ContainsFunc(c.copy.Lists, func(name string) bool { return !site.List(name).Closed }) {
		return nil
	}
	r := &reply{subject: body.Clip(c.ReplySubject(), 1000)}
	if !message.IsInventedID(c.ID) {
		r.id = c.ID
	}
	// Mail-Followup-To is the whole of a reply's recipients: whom it leaves out wants no copy.
	if r.addField(c.FollowupTo); len(r.recipients) == 0 {
		r.addEveryone(c.Message, listAddresses(site, c))
	}
	if len(r.recipients) == 0 {
		return nil
	}
	return r
}

// listAddresses returns where to post to the open lists that hold a mail, as far as that is known.
func listAddresses(site *view.Site, c *content) (addresses []string) {
	if c.ListAddress != "" {
		addresses = append(addresses, c.ListAddress)
	}
	for _, name := range c.copy.Lists {
		if list := site.List(name); !list.Closed && list.Address != "" {
			addresses = append(addresses, list.Address)
		}
	}
	return addresses
}

// addEveryone addresses the reply to the author, with a copy to everyone else.
func (r *reply) addEveryone(m *message.Message, lists []string) {
	r.recipients = make([]string, 0, min(len(m.To)+len(m.Cc)+2, maxRecipients))
	// Reply-To takes the place of From (RFC 5322, section 3.6.2). One that is no list of
	// addresses is a slip, such as a subject given to git's --reply-to.
	if !slices.ContainsFunc(m.ReplyTo, func(a message.Address) bool { return !isMailable(a.Address) }) {
		r.addField(m.ReplyTo)
	}
	// A list may have put itself there, and the author may not be subscribed.
	if !slices.ContainsFunc(r.recipients, func(address string) bool { return !hasAddress(lists, address) }) {
		r.add(m.From.Address)
	}
	r.addField(m.To)
	r.addField(m.Cc)
	// The list may be in none of those: Pipermail keeps no To, and lists get Bcc.
	for _, address := range lists {
		r.add(address)
	}
	r.onlyAuthor = len(m.To)+len(m.Cc)+len(m.ReplyTo)+len(lists) == 0
}

func (r *reply) addField(field []message.Address) {
	for _, a := range field {
		r.add(a.Address)
	}
}

func (r *reply) add(address string) {
	if len(r.recipients) < maxRecipients && isMailable(address) && !hasAddress(r.recipients, address) {
		r.recipients = append(r.recipients, address)
	}
}

// isMailable reports whether an address can stand in a list of them as it is.
func isMailable(address string) bool {
	return strings.IndexByte(address, '@') > 0 &&
		!strings.ContainsFunc(address, func(c rune) bool { return c <= ' ' || c == ',' || unicode.IsControl(c) })
}

func hasAddress(addresses []string, address string) bool {
	return slices.ContainsFunc(addresses, func(known string) bool { return len(known) == len(address) && strings.EqualFold(known, address) })
}

// command is the reply as a shell command.
func (r *reply) command() string {
	lines := append(make([]string, 0, len(r.recipients)+4), "git send-email")
	if r.id != "" {
		lines = append(lines, "--in-reply-to="+shell.Quote(r.id))
	}
	lines = append(lines, "--to="+shell.Quote(r.recipients[0]))
	for _, address := range r.recipients[1:] {
		lines = append(lines, "--cc="+shell.Quote(address))
	}
	// Without --force, git refuses a file that has no subject of its own.
	return strings.Join(append(lines, "--subject="+shell.Quote(r.subject), "--force /path/to/YOUR_REPLY"), " \\\n    ")
}

var inMailto = percent.Keeping("@.-_:")

// mailto is the reply as a link (RFC 6068).
func (r *reply) mailto() string {
	link := append(inMailto.Append(append(make([]byte, 0, 1024), "mailto:"...), r.recipients[0]), '?')
	if r.id != "" {
		link = append(inMailto.Append(append(link, "In-Reply-To=%3C"...), r.id), "%3E&"...)
	}
	separator := "Cc="
	for _, address := range r.recipients[1:] {
		link, separator = inMailto.Append(append(link, separator...), address), ","
	}
	if len(r.recipients) > 1 {
		link = append(link, '&')
	}
	return string(inMailto.Append(append(link, "Subject="...), r.subject))
}
