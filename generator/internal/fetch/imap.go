package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/emersion/go-imap/v2"

	"github.com/threadpress/threadpress/generator/internal/message/header"
)

// imapBatch is how many messages are asked for, and then stored, at a time.
const imapBatch = 250

// imapState is how far a mailbox has been fetched.
type imapState struct {
	// UID is the last message that was looked at. It means nothing under another
	// UIDValidity (RFC 9051, section 2.3.1.1).
	UIDValidity uint32   `json:"uidvalidity"`
	UID         imap.UID `json:"uid"`
	// Slice is the one of public-inbox's mailboxes that holds UID.
	Slice int `json:"slice,omitempty"`
	// ListID is what mail was left out by. With another, it is all looked at again.
	ListID string `json:"list_id,omitempty"`
}

// mailboxOf returns the mailbox in a URL of RFC 5092, or "" if it names only a server.
func mailboxOf(u *url.URL) (string, error) {
	mailbox := strings.Trim(u.Path, "/")
	if strings.Contains(strings.ToUpper(u.EscapedPath()), ";UID") || u.RawQuery != "" {
		return "", errors.New("only a whole folder can be fetched; end the URL with the folder's name")
	}
	return mailbox, nil
}

// fetchIMAP copies the new list mail of a mailbox. A subscriber's mailbox also
// holds private mail, of which not even the text is asked for.
func fetchIMAP(ctx context.Context, t *transfer) error {
	mailbox, err := mailboxOf(t.url)
	if err != nil {
		return err
	} else if mailbox == "" {
		return errors.New("it names no folder; add one, as in imaps://USER@HOST/INBOX")
	}
	var state imapState
	if err := t.resume(&state); err != nil {
		return err
	}
	c, err := dialIMAP(ctx, &t.remote)
	if err != nil {
		return err
	}
	defer c.close()
	parts, err := slicesOf(c, mailbox)
	if err != nil {
		return err
	}
	newest, err := c.examine(parts[len(parts)-1].mailbox)
	if err != nil {
		return err
	}
	// A mailbox that was restored from a backup can go back without saying so.
	wentBack := newest.UIDNext != 0 && newest.UIDNext <= state.UID
	if wentBack || state.UIDValidity != newest.UIDValidity || state.ListID != t.list.ListID {
		state = imapState{UIDValidity: newest.UIDValidity, ListID: t.list.ListID}
	}
	if newest.UIDNext != state.UID+1 {
		parts = slices.DeleteFunc(parts, func(s mailboxSlice) bool { return s.number < state.Slice })
		if err := copySlices(ctx, t, c, parts, &state); err != nil {
			return err
		}
	}
	return t.commit(state)
}

// A mailboxSlice is a mailbox that holds all of a list or a part.
type mailboxSlice struct {
	mailbox string
	number  int
}

var sliceName = regexp.MustCompile(`^(.+)\.(\d{1,6})$`)

// slicesOf returns the mailboxes that make up a list, oldest first. That is the
// mailbox itself, except on public-inbox. It serves NAME as an empty mailbox with
// a UIDVALIDITY of 0, and the mail as NAME.0, NAME.1 and so on, whose UIDs run on
// from one to the next. The name of any of them stands for them all.
func slicesOf(c *imapClient, mailbox string) ([]mailboxSlice, error) {
	parent := mailbox
	if m := sliceName.FindStringSubmatch(mailbox); m != nil {
		parent = m[1]
	}
	if !isSliced(c, parent) {
		return []mailboxSlice{{mailbox: mailbox}}, nil
	}
	children, err := c.list(parent + ".%")
	if err != nil {
		return nil, err
	}
	var found []mailboxSlice
	for _, child := range children {
		if m := sliceName.FindStringSubmatch(child.Mailbox); m != nil && strings.EqualFold(m[1], parent) {
			number, _ := strconv.Atoi(m[2]) // The pattern allows only digits.
			found = append(found, mailboxSlice{child.Mailbox, number})
		}
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("%q holds other folders and no mail; name one of them, or let \"threadpress init --from\" find them all", mailbox)
	}
	slices.SortFunc(found, func(a, b mailboxSlice) int { return a.number - b.number })
	return found, nil
}

// isSliced also makes public-inbox notice a new slice. If it fails for a reason
// that matters, so will the next command.
func isSliced(c *imapClient, mailbox string) bool {
	if !c.public {
		return false
	}
	data, err := c.examine(mailbox)
	return err == nil && data.UIDValidity == 0
}

// copySlices stores the mail after state, and moves state on.
func copySlices(ctx context.Context, t *transfer, c *imapClient, parts []mailboxSlice, state *imapState) error {
	done := 0
	for _, part := range parts {
		data, err := c.examine(part.mailbox)
		if err != nil {
			return err
		} else if data.UIDValidity != state.UIDValidity {
			return errors.New("the folder was rebuilt during the fetch; fetch again")
		} else if data.NumMessages == 0 {
			continue
		}
		messages, err := listMessages(c, imap.UIDSet{{Start: state.UID + 1}})
		if err != nil {
			return err
		}
		// The range n:* always holds the last message, even if its UID is less than n.
		messages = slices.DeleteFunc(messages, func(m fetchedMessage) bool { return m.uid <= state.UID })
		total := done + len(messages)
		for batch := range slices.Chunk(messages, imapBatch) {
			if err := copyMessages(ctx, t, c, batch); err != nil {
				return err
			}
			state.UID, state.Slice = batch[len(batch)-1].uid, part.number
			if err := t.commit(state); err != nil {
				return err
			}
			done += len(batch)
			t.progress(done, total)
		}
	}
	return nil
}

// mostListed bounds the messages of one mailbox, so that a listing cannot go on for ever.
const mostListed = 5_000_000

// listMessages returns those of the messages that exist, in order.
func listMessages(c *imapClient, uids imap.UIDSet) (messages []fetchedMessage, err error) {
	err = c.fetch(uids, imap.FetchOptions{RFC822Size: true}, statusBytes, func(m fetchedMessage) error {
		if messages = append(messages, fetchedMessage{uid: m.uid, bytes: m.bytes}); len(messages) > mostListed {
			return fmt.Errorf("the folder lists more than %d messages; move some to another", mostListed)
		}
		return nil
	})
	slices.SortFunc(messages, func(a, b fetchedMessage) int { return cmp.Compare(a.uid, b.uid) })
	return messages, err
}

// copyMessages stages those of the messages that are the list's, and counts the rest.
func copyMessages(ctx context.Context, t *transfer, c *imapClient, messages []fetchedMessage) error {
	sizes := map[imap.UID]int64{}
	var all, wanted []imap.UID
	for _, m := range messages {
		all, sizes[m.uid] = append(all, m.uid), m.bytes
	}
	listField := imap.FetchItemBodySection{Specifier: imap.PartSpecifierHeader, HeaderFields: []string{"List-Id"}}
	err := fetchSection(ctx, c, all, listField, func(m fetchedMessage) error {
		if !header.HasListID(m.section, t.list.ListID) {
			t.leftOut++
		} else if t.fits(sizes[m.uid], fmt.Sprint("UID ", m.uid)) {
			wanted = append(wanted, m.uid)
		}
		return nil
	})
	if err != nil || len(wanted) == 0 {
		return err
	}
	return fetchSection(ctx, c, wanted, imap.FetchItemBodySection{}, func(m fetchedMessage) error {
		switch {
		case !hasMailHeader(m.section):
			return fmt.Errorf("UID %d: %w", m.uid, errNotMail)
		case !header.HasListID(m.section, t.list.ListID):
			t.leftOut++ // The server reads a damaged header otherwise than a build would.
		case t.fits(int64(len(m.section)), fmt.Sprint("UID ", m.uid)):
			return t.add(m.section, m.arrival)
		}
		return nil
	})
}

// fetchSection calls yield with one section of each message. It is an error if
// the server leaves one out, unless that has been deleted meanwhile.
func fetchSection(ctx context.Context, c *imapClient, uids []imap.UID, section imap.FetchItemBodySection, yield func(fetchedMessage) error) error {
	if err := c.remote.pause(ctx); err != nil {
		return err
	}
	section.Peek = true
	options := imap.FetchOptions{InternalDate: true, BodySection: []*imap.FetchItemBodySection{&section}}
	missing := slices.Clone(uids)
	err := c.fetch(imap.UIDSetNum(uids...), options, c.remote.MessageBytes, func(m fetchedMessage) error {
		if m.section == nil {
			return nil
		}
		missing = slices.DeleteFunc(missing, func(uid imap.UID) bool { return uid == m.uid })
		return yield(m)
	})
	if err != nil || len(missing) == 0 {
		return err
	}
	withheld, err := listMessages(c, imap.UIDSetNum(missing...))
	if err == nil && len(withheld) > 0 {
		return fmt.Errorf("the server lists UID %d but did not send it; fetch again later", withheld[0].uid)
	}
	return err
}
