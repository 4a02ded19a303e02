package fetch

import (
	"context"
	"encoding/hex"
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/threadpress/threadpress/generator/internal/mbox"
	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/route"
)

type inboxState struct {
	webState
	Epochs map[int]epochState `json:"epochs,omitempty"`
}

type epochState struct {
	// Fingerprint is the manifest's, once the whole epoch is stored.
	Fingerprint string `json:"fingerprint,omitempty"`
	// Commit is the last one whose mail is stored.
	Commit string `json:"commit,omitempty"`
	// Purged counts the epoch's commits that a purge has emptied.
	Purged int `json:"purged,omitempty"`
	// Deletes has the digests of the messages that this epoch deletes, so that
	// they stay out when an earlier one is read again.
	Deletes []string `json:"deletes,omitempty"`
}

// A manifest describes each repository of a server or an inbox, by its path.
type manifest map[string]struct{ Fingerprint, Description string }

// A version 2 inbox has a repository for each epoch, and a version 1 inbox is one.
var repositoryPath = regexp.MustCompile(`^.*?/(\w[\w.+-]*)(?:/git/(\d{1,6})\.git)?$`)

// manifest returns that of the inbox or server in dir, and the folder that answered.
func (c *client) manifest(ctx context.Context, dir *url.URL) (m manifest, answered *url.URL, err error) {
	u := under(dir, "manifest.js.gz", nil)
	if answered, err = c.json(ctx, u, &m); err != nil {
		return nil, nil, err
	}
	return m, answered.ResolveReference(&url.URL{Path: "./"}), nil
}

func (m manifest) inboxes() []string {
	names := map[string]bool{}
	for path := range m {
		if match := repositoryPath.FindStringSubmatch(path); match != nil {
			names[match[1]] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// An inbox is a transfer from public-inbox.
//
// No repository is kept. An update clones the newest few commits of each epoch
// that has changed, and goes deeper until it meets the last commit that it knows.
// If it never does, the epoch was rewritten, and is compared with what is held.
// Each epoch's mail has a folder of its own, so that it can be compared alone.
type inbox struct {
	web
	state  inboxState
	epochs map[int]*mboxes
}

func (w web) publicInbox(ctx context.Context) error {
	in := inbox{w, inboxState{webState: w.head, Epochs: map[int]epochState{}}, map[int]*mboxes{}}
	if err := w.resume(&in.state); err != nil {
		return err
	}
	m, dir, err := w.client.manifest(ctx, w.archive)
	if err != nil {
		return err
	}
	// Only an epoch's number is taken from the manifest. Its URL is under the inbox's.
	urls, fingerprints := map[int]*url.URL{}, map[int]string{}
	for path, entry := range m {
		if match := repositoryPath.FindStringSubmatch(path); match != nil {
			n, _ := strconv.Atoi(match[2]) // 0 for version 1
			if urls[n], fingerprints[n] = dir, entry.Fingerprint; match[2] != "" {
				urls[n] = under(dir, fmt.Sprintf("git/%d.git/", n), nil)
			}
		}
	}
	if len(m.inboxes()) > 1 {
		return w.client.failure(w.archive, notAsked("the manifest of one inbox"))
	}
	for _, n := range slices.Sorted(maps.Keys(urls)) {
		if fingerprints[n] == "" || fingerprints[n] != in.state.Epochs[n].Fingerprint {
			if err := in.updateEpoch(ctx, n, urls[n], fingerprints[n]); err != nil {
				return err
			}
		}
	}
	return w.commit(in.state)
}

func (in *inbox) mailOf(epoch int) *mboxes {
	if in.epochs[epoch] == nil {
		in.epochs[epoch] = &mboxes{folder: in.folder, dir: filepath.Join(in.origin.Folder, fmt.Sprint("epoch-", epoch)), fileBytes: in.FileBytes}
	}
	return in.epochs[epoch]
}

// messagesInCommit is how much of an epoch a stopped run may have to store again.
const messagesInCommit = 2000

func (in *inbox) updateEpoch(ctx context.Context, n int, u *url.URL, fingerprint string) error {
	e, mail := in.state.Epochs[n], in.mailOf(n)
	clone, continues, err := in.clone(ctx, n, u, e.Commit)
	if err != nil {
		return err
	}
	rewritten, purgedBefore := e.Commit != "" && !continues, e.Purged
	if !continues {
		e.Commit, e.Purged = "", 0
	}
	changes, tip, err := clone.changes(ctx, e.Commit)
	if err != nil {
		return err
	}
	deletedLater := map[string]bool{}
	for later, state := range in.state.Epochs {
		for _, d := range state.Deletes {
			deletedLater[d] = deletedLater[d] || later > n
		}
	}
	save := func() error {
		in.state.Epochs[n] = e
		if err := mail.stage(); err != nil {
			return err
		}
		return in.commit(in.state)
	}

	present, ids, deletes := map[digest]bool{}, map[string]bool{}, map[digest]bool{}
	err = clone.read(ctx, changes, in.MessageBytes, func(i int, raw []byte, size int64) error {
		in.progressOf(fmt.Sprintf("messages of epoch %d", n), i, len(changes))
		c, raw := changes[i], mbox.Canonical(raw, false)
		switch d := digestOf(raw); {
		case size == 0 && !c.deletes:
			e.Purged++
		case size > in.MessageBytes:
			in.warn("a message is too large to store", u.String(), "blob "+c.blob)
		case len(raw) == 0, c.superseded:
		case c.deletes:
			deletes[d] = true
			if !slices.Contains(e.Deletes, d.String()) {
				e.Deletes = append(e.Deletes, d.String())
			}
		case !deletedLater[d.String()]:
			if rewritten {
				present[d], ids[idOf(raw)] = true, true
			}
			isNew, err := mail.add(raw, time.Time{})
			if err != nil {
				return err
			} else if isNew {
				in.added++
			}
		}
		// A rewritten epoch is stored in one commit, since it is judged as a whole.
		if rewritten || (i+1)%messagesInCommit != 0 || i+1 == len(changes) || changes[i+1].commit == c.commit {
			return nil
		}
		if err := in.deleteUpTo(n, deletes); err != nil {
			return err
		}
		e.Commit = c.commit
		return save()
	})
	if err == nil {
		err = in.deleteUpTo(n, deletes)
	}
	if err == nil && rewritten {
		err = in.dropMissing(mail, present, ids, e.Purged-purgedBefore, u)
	}
	if err != nil {
		return err
	}
	e.Commit, e.Fingerprint = tip, fingerprint
	if err := save(); err != nil {
		return err
	}
	return clone.remove()
}

// deleteUpTo takes messages out of an epoch and all before it, and empties deletes.
func (in *inbox) deleteUpTo(epoch int, deletes map[digest]bool) error {
	if len(deletes) == 0 {
		return nil
	}
	defer clear(deletes)
	stores := []*mboxes{&in.mail, in.mailOf(epoch)}
	for n := range in.state.Epochs {
		if n < epoch {
			stores = append(stores, in.mailOf(n))
		}
	}
	for _, mail := range stores {
		removed, err := mail.remove(func(d digest) bool { return deletes[d] })
		if err != nil {
			return err
		}
		in.noteDeleted(removed)
	}
	return nil
}

// dropMissing deals with the mail that a rewritten epoch no longer has. An edit
// leaves a message with the same ID, and a purge leaves an empty commit for each
// message. If more is missing than those explain, the server has lost mail or
// been set up anew, and the mail is kept, outside the epoch's folder.
func (in *inbox) dropMissing(mail *mboxes, present map[digest]bool, ids map[string]bool, purges int, u *url.URL) error {
	removed, err := mail.remove(func(d digest) bool { return !present[d] })
	if err != nil {
		return err
	}
	missing := slices.DeleteFunc(removed, func(raw []byte) bool { return ids[idOf(raw)] })
	if len(missing) <= purges {
		in.noteDeleted(missing)
		return nil
	}
	in.warn("the server has lost mail, which is kept here", u.String(),
		fmt.Sprintf("%d messages are gone, and it purged only %d; name any that must leave the site in remove", len(missing), max(purges, 0)))
	for _, raw := range missing {
		if _, err := in.mail.add(raw, time.Time{}); err != nil {
			return err
		}
	}
	return nil
}

// noteDeleted records messages as deleted on purpose, so that a build does not take them for lost.
func (in *inbox) noteDeleted(messages [][]byte) {
	in.deleted += len(messages)
	for _, raw := range messages {
		hash := route.Hash(idOf(raw))
		in.origin.Deleted = append(in.origin.Deleted, hex.EncodeToString(hash[:6]))
	}
}

func idOf(raw []byte) string { return message.Parse(raw, message.Options{}).ID }
