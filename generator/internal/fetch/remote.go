package fetch

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/threadpress/threadpress/generator/internal/fetch/fetched"
)

// A remote is the server that the owner named.
type remote struct {
	Options
	url      *url.URL
	listName string // chooses the password's variable; may be empty
}

// usesTLS reports whether the URL's scheme is https, nntps or imaps.
func (r *remote) usesTLS() bool { return strings.HasSuffix(r.url.Scheme, "s") }

func (r *remote) isLoopback() bool {
	address, _ := netip.ParseAddr(r.url.Hostname()) // a name gives the zero address
	return address.IsLoopback() || strings.EqualFold(r.url.Hostname(), "localhost")
}

// pause leaves the server alone for a moment.
func (r *remote) pause(ctx context.Context) error {
	if r.isLoopback() {
		return sleep(ctx, r.LoopbackPause)
	}
	return sleep(ctx, r.Pause)
}

// tlsConfig is for a connection to the URL's host, as after STARTTLS.
func (r *remote) tlsConfig() *tls.Config {
	return &tls.Config{ServerName: r.url.Hostname(), RootCAs: r.authorities}
}

// dial connects to the URL's host, with TLS if its scheme says so. A read or
// write fails when the server stalls, and the connection closes when ctx ends.
func (r *remote) dial(ctx context.Context) (net.Conn, error) {
	// Each list has a connection of its own, and a server may have hundreds.
	if err := r.pause(ctx); err != nil {
		return nil, err
	}
	dialer := net.Dialer{Timeout: r.Stall}
	address := net.JoinHostPort(r.url.Hostname(), cmp.Or(r.url.Port(), fetched.DefaultPort(r.url.Scheme)))
	plain, err := dialer.DialContext(ctx, "tcp", cmp.Or(r.dialInstead, address))
	if err != nil {
		return nil, networkError(err)
	}
	context.AfterFunc(ctx, func() { _ = plain.Close() })
	conn := impatientConn{plain, r.Stall}
	if !r.usesTLS() {
		return conn, nil
	}
	secure := tls.Client(conn, r.tlsConfig())
	if err := secure.HandshakeContext(ctx); err != nil {
		_ = plain.Close()
		return nil, networkError(err)
	}
	return secure, nil
}

// An impatientConn fails once nothing has been read or written for stall.
type impatientConn struct {
	net.Conn
	stall time.Duration
}

func (c impatientConn) Read(b []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(c.stall)) // on a closed connection, Read fails too
	return c.Conn.Read(b)
}

func (c impatientConn) Write(b []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(c.stall))
	return c.Conn.Write(b)
}

var errCutShort = errors.New("the reply was cut short; fetch again later")

// networkError adds the next step to the error of a connection.
func networkError(err error) error {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case untrusted:
		return fmt.Errorf("%w; tell the server's owner, or name a private authority's certificate in SSL_CERT_FILE", err)
	case errors.Is(err, os.ErrDeadlineExceeded), errors.Is(err, context.DeadlineExceeded):
		return errors.New("the server took too long to answer; fetch again later")
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return errCutShort
	}
	return fmt.Errorf("%w; check the address, or fetch again later", err)
}

// sleep waits, unless ctx ends first.
func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
