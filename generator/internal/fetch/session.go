package fetch

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"sync"
	"time"
)

// statusBytes bounds a reply that holds neither mail nor a listing.
const statusBytes = 1 << 20

// A session is a connection for NNTP or IMAP. Neither client library bounds a
// line, a reply or its time, so the session does that beneath them.
type session struct {
	net.Conn
	replyTime time.Duration

	// go-imap reads in a goroutine of its own.
	mu          sync.Mutex
	limit, read int64
	deadline    time.Time
	failure     error // of the first read that failed
}

func (r *remote) openSession(ctx context.Context) (*session, error) {
	conn, err := r.dial(ctx)
	if err != nil {
		return nil, err
	}
	s := &session{Conn: conn, replyTime: r.Reply}
	s.expect(statusBytes)
	return s, nil
}

// expect starts a reply of at most limit bytes.
func (s *session) expect(limit int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.limit, s.read, s.deadline = limit, 0, time.Now().Add(s.replyTime)
}

func (s *session) Read(b []byte) (int, error) {
	n, err := s.Conn.Read(b)
	s.mu.Lock()
	defer s.mu.Unlock()
	switch s.read += int64(n); {
	case s.failure != nil:
		return 0, s.failure
	case s.read > s.limit+statusBytes: // Framing, TLS and reading ahead count too.
		n, err = 0, tooLarge(s.limit)
	case time.Now().After(s.deadline):
		n, err = 0, os.ErrDeadlineExceeded
	}
	s.failure = err
	return n, err
}

// explain words the error of a library, which may be only the result of a read
// that failed.
func (s *session) explain(err error, protocol string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, isNetwork := errors.AsType[*net.OpError](err)
	switch {
	case errors.Is(s.failure, errTooLarge):
		return fmt.Errorf("%w, or never ends; fetch again later, or tell the server's owner", s.failure)
	case s.failure != nil && !errors.Is(s.failure, net.ErrClosed):
		return networkError(s.failure)
	case errors.Is(err, net.ErrClosed): // go-imap hangs up on a reply that it cannot read.
		return fmt.Errorf("the reply is not %s; check the URL's scheme and port", protocol)
	case isNetwork:
		return networkError(err)
	}
	return fmt.Errorf("the reply is not %s: %.200q; check the URL's scheme and port", protocol, err)
}
