// Package fetch copies new mail from where a list lives into a folder that is
// an ordinary source. It is the only package that uses the network.
//
// A list's folder holds a record and one subfolder of plain mail for each URL
// (package fetched). [Update] locks the folder and runs a protocol for each URL.
// docs/fetching.md is the manual. [Mirror] stands apart: it leaves a project's
// repository to git, and what follows is not about it.
//
// # Invariants
//
//   - Stored mail changes only in a commit, which happens whole or not at all,
//     even if the process is killed. A run with nothing new writes nothing.
//   - Mail that a server no longer has is kept, unless the server says that it
//     was deleted.
//   - Only the host in the URL is asked, and no name from a server chooses a
//     path outside the folder.
//   - A password is never stored or printed, and is sent only over TLS or to
//     loopback.
//
// # Writing a protocol
//
// A protocol is one file with a func(context.Context, *transfer) error, and a
// line for each of its schemes in [protocols] and in the ports of package fetched.
// It does this with the transfer:
//
//  1. t.resume(&state) reads how far the last run came. The state is a struct
//     with JSON tags. It is a part of the record's format, so document it, and
//     keep out of it whatever changes when no mail does.
//  2. t.dial connects to the URL's host, with timeouts, and t.credentials gives
//     the user and password. t.pause goes between requests.
//  3. t.add stages one whole message, which t.readMessage reads up to the size
//     limit. A message that is already stored is passed over, so a protocol that
//     has lost its place can simply start again. t.leftOut counts the mail that
//     the protocol does not store, and t.warn tells the owner of anything else.
//  4. t.commit(state) stores what is staged together with the state. Call it
//     after every few hundred messages, so that a stopped run goes on from there,
//     and at the end. Whatever is staged when the protocol returns is dropped.
//  5. t.progress(done, total) says how far it has come.
//
// Update puts the URL before an error, which need only give the cause and the
// next step; [networkError] does that for a connection that failed. Tests call
// Update with [Limits] that have no pauses.
package fetch

import (
	"context"
	"crypto/x509"
	"fmt"
	"net/url"
	"slices"
	"time"

	"github.com/threadpress/threadpress/generator/internal/fetch/fetched"
	"github.com/threadpress/threadpress/generator/internal/progress"
	"github.com/threadpress/threadpress/generator/internal/settings"
	"github.com/threadpress/threadpress/generator/internal/warning"
)

// A protocol copies what is new at t.url.
type protocol func(ctx context.Context, t *transfer) error

// protocols has the protocol of each URL scheme.
var protocols = map[string]protocol{
	"http": fetchHTTP, "https": fetchHTTP,
	"nntp": fetchNNTP, "nntps": fetchNNTP,
	"imap": fetchIMAP, "imaps": fetchIMAP,
}

// Options are what all the lists of a run share.
type Options struct {
	Limits
	UserAgent string
	Progress  progress.Func

	// For tests, authorities take the place of the system's, and dialInstead that
	// of the URL's host and port.
	authorities *x509.CertPool
	dialInstead string
}

// Limits keep a run polite, and bound what a server can cost.
type Limits struct {
	// Pause is the time between requests, and LoopbackPause that for a server on this machine.
	Pause, LoopbackPause time.Duration
	// RetryWait is the first wait after a failed request. It doubles with each of Retries.
	RetryWait time.Duration
	Retries   int
	// MaxRetryAfter is the longest wait that a server may ask for.
	MaxRetryAfter time.Duration
	// Stall is how long a server may be silent, and Reply how long one reply may take.
	Stall, Reply time.Duration
	// MessageBytes bounds a message or attachment, PageBytes a page or index, and
	// DownloadBytes an mbox.
	MessageBytes, PageBytes, DownloadBytes int64
	// FileBytes is the size at which a stored mbox is left as it is and the next begun.
	FileBytes int64
}

// DefaultLimits keep every stored file under the 100 MB that GitHub takes.
var DefaultLimits = Limits{
	Pause: 250 * time.Millisecond, LoopbackPause: 5 * time.Millisecond,
	RetryWait: time.Second, Retries: 3, MaxRetryAfter: 5 * time.Minute,
	Stall: time.Minute, Reply: time.Hour,
	MessageBytes: 64 << 20, PageBytes: 32 << 20, DownloadBytes: 2 << 30,
	FileBytes: 8 << 20,
}

// An Outcome says what was stored from one URL, also if it then failed.
type Outcome struct {
	List, URL string
	// Added and Deleted count messages, and LeftOut those that are not the list's.
	Added, Deleted, LeftOut int
	Warnings                warning.Set
	Err                     error
}

// Update brings a list's folder up to date, and returns an outcome for each
// URL. One that fails does not stop the others.
func Update(ctx context.Context, l settings.ListToFetch, o Options) []Outcome {
	f, err := openFolder(l.Dir)
	if err != nil {
		return []Outcome{{List: l.Name, Err: err}}
	}
	defer f.close()
	addresses := l.Given
	if len(addresses) == 0 {
		addresses = slices.Concat(l.Configured, f.record.Remembered())
	}
	var outcomes []Outcome
	done := map[string]bool{}
	for _, address := range addresses {
		u, err := fetched.ParseURL(address)
		if err != nil {
			outcomes = append(outcomes, Outcome{List: l.Name, Err: err})
		} else if !done[fetched.Identity(u)] && ctx.Err() == nil {
			done[fetched.Identity(u)] = true
			outcomes = append(outcomes, run(ctx, f, l, u, o))
		}
	}
	return outcomes
}

// run fetches one URL.
func run(ctx context.Context, f *folder, l settings.ListToFetch, u *url.URL, o Options) Outcome {
	t := newTransfer(f, l, u, o)
	err := f.begin()
	if err == nil {
		err = protocols[u.Scheme](ctx, t)
	}
	if ctx.Err() != nil && err != nil {
		err = ctx.Err()
	}
	if err != nil {
		t.stored.Err = fmt.Errorf("%s: %w", u, err)
	}
	return t.stored
}
