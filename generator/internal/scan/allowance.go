package scan

import (
	"context"
	"runtime"
	"runtime/metrics"

	"golang.org/x/sync/semaphore"
)

// A mail is decoded whole, and takes two or three times its size while it is.
// So that this is not multiplied by the number of workers, large mail shares an allowance.
const (
	// largeMail is the size from which a mail counts.
	largeMail = 1 << 20
	// allowance is how many bytes of large mail may be in hand. A mail that is
	// larger still is in hand alone.
	allowance = 32 << 20
)

// A claim is one goroutine's part of the allowance: room for the largest mail
// that it has read. No goroutine may have two.
type claim struct {
	allowance *semaphore.Weighted
	bytes     int64
}

func (s *Store) newClaim() claim { return claim{allowance: s.allowance} }

// cover waits until there is room for a mail. It holds nothing while it waits,
// so claims cannot block each other for ever.
func (c *claim) cover(ctx context.Context, at location) error {
	size := at.Size()
	if size < largeMail {
		return nil
	}
	if wanted := min(size, allowance); wanted > c.bytes {
		c.release()
		if err := c.allowance.Acquire(ctx, wanted); err != nil {
			return err
		}
		c.bytes = wanted
	}
	if size >= allowance/2 {
		collectBefore(size)
	}
	return nil
}

func (c *claim) release() {
	if c.bytes > 0 {
		c.allowance.Release(c.bytes)
		c.bytes = 0
	}
}

// collectBefore lets a huge mail reuse the memory of the last. The collector runs
// beside the program, and so frees that too late. In a heap that dwarfs the
// mail, it is not worth the time.
func collectBefore(size int64) {
	pointers := []metrics.Sample{{Name: "/gc/scan/heap:bytes"}}
	metrics.Read(pointers)
	if int64(pointers[0].Value.Uint64()) < 4*size {
		runtime.GC()
	}
}
