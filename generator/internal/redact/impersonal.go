package redact

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/message/header"
)

// A deliveredCopy is what a mail's header says of how a list sent it on.
type deliveredCopy struct {
	// subscribers are the addresses that the list sent it to, beyond doubt.
	subscribers []string
	fields      [header.Kinds]header.Field // the first of each kind
	body        []byte
}

func (d *deliveredCopy) value(kind header.Kind) []byte {
	if d.fields[kind].Raw == nil {
		return nil
	}
	return bytes.TrimSpace(d.fields[kind].Value())
}

// readDelivery goes by the list's return address, and by the delivery fields that
// were added last, and so stand above those from the way to the list.
func readDelivery(raw []byte) (d deliveredCopy) {
	var key header.NameBuffer
	var delivered []string
	s := header.Scan(raw)
	for f, ok := s.Next(); ok; f, ok = s.Next() {
		name := key.Lower(f.Name())
		if kind := header.KindOf(name); kind != header.Other {
			if d.fields[kind].Raw == nil {
				d.fields[kind] = f
			}
			continue
		}
		switch string(name) {
		case "sender", "return-path", "errors-to", "original-sender", "original-errors-to":
			if address := bouncedTo(f.Value()); address != "" && !slices.Contains(d.subscribers, address) {
				d.subscribers = append(d.subscribers, address)
			}
		case "delivered-to", "x-original-to", "envelope-to", "x-envelope-to", "x-delivered-to":
			if delivered == nil || d.fields[header.Received].Raw == nil {
				delivered = append(delivered, addressesIn(f.Value())...)
			}
		}
	}
	d.body = s.Body()
	list := bytes.ToLower(slices.Concat(d.value(header.ListPost), d.value(header.MailingList), d.value(header.ListID)))
	for _, address := range delivered {
		// In the list's own archive, the last delivery was to the list, under any of its domains.
		local, _, _ := strings.Cut(strings.ToLower(address), "@")
		if len(list) > 0 && !bytes.Contains(list, []byte(local+"@")) && !bytes.Contains(list, []byte("<"+local+".")) {
			d.subscribers = append(d.subscribers, address)
		}
	}
	return d
}

var (
	footerWords = regexp.MustCompile(`(?i)subscri|unsub|sent to|delivered to|leave|abmelden|abbestellen|abonn|suscri|disiscri`)
	footerWord  = regexp.MustCompile(`[^\s"'<>\[\]()]+`)
	// optionsPage is where Mailman's footer sends a subscriber.
	optionsPage = regexp.MustCompile(`(/options/[^/\s]+/)[^\s"'<>/]+(?:%40|@|--at--)[^\s"'<>]+`)
)

// Impersonal returns a mail without what its list wrote for one subscriber: their
// address in place of the list's in To, and in the footer. It returns nil if
// there is nothing of the kind. The result has the ID of the original.
func Impersonal(raw []byte) []byte {
	raw = header.Normalize(raw)
	d := readDelivery(raw)
	if len(d.subscribers) == 0 && d.value(header.ListID) == nil && d.value(header.MailingList) == nil {
		return nil
	}
	head := raw[:len(raw)-len(d.body)]
	body := message.RewriteEndings(d.value(header.ContentType), d.value(header.ContentTransferEncoding), d.body, d.mayBePersonal, d.footerMask())
	to := addressesIn(d.value(header.To))
	isPersonal := len(to) == 1 && slices.ContainsFunc(d.subscribers, func(address string) bool { return strings.EqualFold(address, to[0]) })
	if !isPersonal && bytes.Equal(body, d.body) {
		return nil
	}
	m := message.Parse(raw, message.Options{})
	if isPersonal {
		field := "To: undisclosed-recipients:;\n"
		if m.ListAddress != "" {
			field = "To: " + m.ListAddress + "\n"
		}
		head = bytes.Replace(append([]byte("\n"), head...), append([]byte("\n"), d.fields[header.To].Raw...), []byte("\n"+field), 1)[1:]
	}
	if d.value(header.MessageID) == nil { // its ID is a hash of its text
		head = append([]byte("Message-ID: <"+m.ID+">\n"), head...)
	}
	return slices.Concat(head, body)
}

// mayBePersonal is the quick test that nearly every ending fails.
func (d *deliveredCopy) mayBePersonal(ending []byte) bool {
	return bytes.Contains(ending, []byte("/options/")) || slices.ContainsFunc(d.subscribers, func(address string) bool {
		domain := address[strings.LastIndexByte(address, '@')+1:]
		return bytes.Contains(ending, []byte(domain)) || bytes.Contains(ending, []byte(strings.ToLower(domain)))
	})
}

// footerMask returns a function that takes the subscriber out of a line near the end of a text.
func (d *deliveredCopy) footerMask() func(line []byte, underRule bool) []byte {
	var spellings []string // made only when there is a line to look into
	var above []byte
	names := func(text []byte) bool {
		if spellings == nil {
			spellings = spellingsOf(d.subscribers)
		}
		return slices.ContainsFunc(spellings, func(spelling string) bool { return bytes.Contains(text, []byte(spelling)) })
	}
	return func(line []byte, underRule bool) []byte {
		before := above
		if above = line; bytes.Contains(line, []byte("/options/")) {
			line = optionsPage.ReplaceAll(line, []byte("$1"))
		}
		// The subscriber's own mail has their address in its signature.
		if !names(line) || (!underRule || names(bytes.ToLower(d.value(header.From)))) && !footerWords.Match(line) && !footerWords.Match(before) {
			return line
		}
		// A link beside the address may let anyone end the subscription.
		return footerWord.ReplaceAllFunc(line, func(word []byte) []byte {
			if names(word) || bytes.Contains(word, []byte("://")) && len(line) < 300 {
				return []byte("hidden")
			}
			return word
		})
	}
}
