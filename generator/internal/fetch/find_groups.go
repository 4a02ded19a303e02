package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/emersion/go-imap/v2"

	"github.com/threadpress/threadpress/generator/internal/message"
)

// findGroups is [Find] for NNTP and IMAP.
func findGroups(ctx context.Context, r *remote) (found []Found, err error) {
	find := findNewsgroups
	if strings.HasPrefix(r.url.Scheme, "imap") {
		find = findMailboxes
	}
	if found, err = find(ctx, r); err == nil && len(found) == 0 {
		err = errors.New("the server shows no list; end the URL with the name of a group or folder")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.url, cmp.Or(ctx.Err(), err))
	}
	// org.example.lists.dev is called dev, unless another would be too.
	short := func(f Found) string { return strings.ToLower(f.Name[strings.LastIndexAny(f.Name, "./")+1:]) }
	uses := map[string]int{}
	for _, f := range found {
		uses[short(f)]++
	}
	for i, f := range found {
		if uses[short(f)] == 1 {
			found[i].Name = short(f)
		}
	}
	slices.SortFunc(found, func(a, b Found) int { return cmp.Compare(a.Name, b.Name) })
	return found, nil
}

// describeGroups returns a list for each name, with the address that the header
// of its newest message gives. newest returns nil for a list with no mail.
func describeGroups(ctx context.Context, r *remote, names []string, newest func(name string) ([]byte, error)) (found []Found, err error) {
	if len(names) > maxLists {
		return nil, fmt.Errorf("the server has over %d lists; end the URL with the name of one", maxLists)
	}
	for i, name := range names {
		r.Progress.Report(lookingForLists, i, len(names))
		header, err := newest(name)
		if err = cmp.Or(err, r.pause(ctx)); err != nil {
			return nil, err
		}
		address := url.URL{Scheme: r.url.Scheme, User: r.url.User, Host: r.url.Host, Path: "/" + name}
		found = append(found, Found{Name: name, URL: address.String(), Address: message.Parse(header, message.Options{}).ListAddress})
	}
	return found, nil
}

func findNewsgroups(ctx context.Context, r *remote) ([]Found, error) {
	group, err := groupOf(r.url)
	if err != nil {
		return nil, err
	}
	c, err := dialNNTP(ctx, r)
	if err != nil {
		return nil, err
	}
	defer c.close()
	groups := []string{group}
	if group == "" {
		active, err := c.listGroups("ACTIVE")
		if err != nil {
			return nil, err
		}
		groups = nil
		for name := range active {
			// A news server keeps these for its own business.
			if first, _, _ := strings.Cut(name, "."); first != "control" && first != "junk" {
				groups = append(groups, name)
			}
		}
	}
	descriptions, err := c.listGroups(strings.TrimSpace("NEWSGROUPS " + group))
	if err != nil {
		return nil, err
	}
	found, err := describeGroups(ctx, r, groups, c.newestHeader)
	for i, f := range found {
		if text := descriptions[f.Name]; !strings.Contains(text, "description missing") {
			found[i].Description = text
		}
	}
	return found, err
}

// listGroups maps each group to the rest of its line in a LIST. It is empty if
// the server keeps no such list.
func (c *nntpClient) listGroups(keyword string) (map[string]string, error) {
	reply, err := c.askAsUser("LIST %s", keyword)
	if err != nil || reply.code != nntpListFollows {
		return nil, err
	}
	lines, err := c.lines()
	groups := map[string]string{}
	for _, line := range lines {
		if words := strings.Fields(line); len(words) > 0 {
			groups[words[0]] = strings.Join(words[1:], " ")
		}
	}
	return groups, err
}

func (c *nntpClient) newestHeader(group string) ([]byte, error) {
	low, high, err := c.selectGroup(group)
	if err != nil || high < low {
		return nil, err
	}
	if reply, err := c.ask("HEAD %d", high); err != nil || reply.code != nntpHead {
		return nil, err
	}
	header, err := io.ReadAll(c.text.DotReader())
	return header, c.explain(err)
}

// findMailboxes lists a whole server only if that is public. A person's folders are not lists.
func findMailboxes(ctx context.Context, r *remote) ([]Found, error) {
	mailbox, err := mailboxOf(r.url)
	if err != nil {
		return nil, err
	}
	c, err := dialIMAP(ctx, r)
	if err != nil {
		return nil, err
	}
	defer c.close()
	names := []string{mailbox}
	if mailbox == "" && !c.anonymous {
		return nil, errors.New("it names no folder; add the one that holds the list's mail, as in imaps://USER@HOST/INBOX")
	} else if mailbox == "" {
		all, err := c.list("*")
		if err != nil {
			return nil, err
		}
		names = nil
		for _, m := range all {
			if !slices.Contains(m.Attrs, imap.MailboxAttrNoSelect) && !slices.Contains(m.Attrs, imap.MailboxAttrHasChildren) {
				names = append(names, m.Mailbox)
			}
		}
	}
	// The slices of a public-inbox are one list.
	slices.Sort(names)
	wholes := map[string]bool{}
	for i, name := range names {
		if m := sliceName.FindStringSubmatch(name); m != nil {
			if wholes[m[1]] = wholes[m[1]] || isSliced(c, m[1]); wholes[m[1]] {
				names[i] = m[1]
			}
		}
	}
	slices.Sort(names)
	return describeGroups(ctx, r, slices.Compact(names), c.newestHeader)
}

// newestHeader gives nothing of a person's mailbox, whose newest mail may be of any list.
func (c *imapClient) newestHeader(mailbox string) (header []byte, err error) {
	parts, err := slicesOf(c, mailbox)
	if err != nil {
		return nil, err
	}
	data, err := c.examine(parts[len(parts)-1].mailbox)
	if err != nil || !c.anonymous || data.NumMessages == 0 {
		return nil, err
	}
	options := imap.FetchOptions{BodySection: []*imap.FetchItemBodySection{{Specifier: imap.PartSpecifierHeader, Peek: true}}}
	err = c.fetch(imap.SeqSetNum(data.NumMessages), options, statusBytes, func(m fetchedMessage) error {
		header = m.section
		return nil
	})
	return header, err
}
