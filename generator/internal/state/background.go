package state

import (
	"context"
	"io"
	"os"
	"sync"
	"time"

	"github.com/zeebo/xxh3"
)

// Load starts to read the table at path, and returns a function that waits for
// it. The table is empty unless this very program saved it with equal settings,
// which must be a plain value. Unless check is nil, it judges each entry.
func Load[V, Settings any](path string, settings Settings, check func(*V) Verdict) func() *Table[V] {
	table := sync.OnceValue(func() *Table[V] {
		t := Open[V](path, KeyOf([]Key{programKey(), KeyOf(settings)}))
		if check != nil {
			t.prune(check)
		}
		return t
	})
	go table()
	return table
}

// Empty is like [Load] for a table that is kept in no file.
func Empty[V any]() func() *Table[V] {
	table := Open[V]("", Key{})
	return func() *Table[V] { return table }
}

// StartSaving starts to save a table, and returns a function that waits for that.
// An interrupted build does not wait long: a cache that is cut short only costs
// the next one time.
func (t *Table[V]) StartSaving(ctx context.Context) (wait func() error) {
	saved := make(chan error, 1)
	go func() { saved <- t.Save() }()
	return func() error {
		giveUp := make(chan struct{})
		defer context.AfterFunc(ctx, func() { time.AfterFunc(200*time.Millisecond, func() { close(giveUp) }) })()
		select {
		case <-giveUp:
			return nil
		case err := <-saved:
			return err
		}
	}
}

// programKey identifies this very binary, so that no cache outlives a change
// to the code. If that cannot be read, no cache is trusted.
var programKey = sync.OnceValue(func() Key {
	hash := xxh3.New()
	path, err := os.Executable()
	if err == nil {
		var file *os.File
		if file, err = os.Open(path); err == nil {
			defer file.Close()
			_, err = io.Copy(hash, file)
		}
	}
	if err != nil {
		return KeyOf([]int64{time.Now().UnixNano(), int64(os.Getpid())})
	}
	return hash.Sum128().Bytes()
})
