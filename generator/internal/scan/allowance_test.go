package scan

import (
	"context"
	"errors"
	"strings"
	"testing"

	"golang.org/x/sync/semaphore"

	"github.com/threadpress/threadpress/generator/internal/settings"
)

func TestLargeMailWaitsForTheAllowance(t *testing.T) {
	const head = "From a@example.org Mon Jan  1 10:00:00 2024\nFrom: a@example.org\nSubject: Invented\nMessage-ID: "
	mbox := head + "<small@example.org>\n\nShort.\n\n" + head + "<large@example.org>\n\n" + strings.Repeat("A long log.\n", largeMail/10)
	s := settings.Settings{Lists: []settings.List{{Name: "kiln", Sources: []string{"-"}}}, CacheDir: t.TempDir(), Jobs: 2, Stdin: strings.NewReader(mbox)}
	mail := scanTwo(t, s, NoCache())
	store, small, large := mail.Store, Ref{Key: mail.Found[0].Key}, Ref{Key: mail.Found[1].Key}
	if !store.allowance.TryAcquire(allowance) {
		t.Fatal("the scan kept some of the allowance")
	}
	store.allowance = semaphore.NewWeighted(2 * largeMail) // room for one
	err := store.ReadKeeping(t.Context(), func(r Reader) error {
		_, first := r.Message(large)
		_, again := r.Download(large)
		_, other := store.Reader(t.Context()).Message(small)
		stopped, stop := context.WithCancel(t.Context())
		go stop()
		if _, err := store.Reader(stopped).Message(large); !errors.Is(err, context.Canceled) {
			t.Errorf("a second reader did not wait: %v", err)
		}
		return errors.Join(first, again, other)
	})
	if err != nil || !store.allowance.TryAcquire(2*largeMail) {
		t.Errorf("the job failed or kept its claim: %v", err)
	}
}
