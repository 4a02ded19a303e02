package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapclient"
	"github.com/emersion/go-sasl"

	"github.com/threadpress/threadpress/generator/internal/fetch/fetched"
)

// An imapClient is a connection that is signed in. It has only methods that
// change nothing on the server, and their errors name the next step.
type imapClient struct {
	remote  *remote
	session *session
	client  *imapclient.Client
	// public says that the server lets anyone in, as public-inbox does.
	public bool
	// anonymous says that we came in that way.
	anonymous bool
}

// dialIMAP connects and signs in. It uses STARTTLS if the server offers it. If
// that fails it connects again without, as the URL allows, and no password is
// then sent but to loopback.
func dialIMAP(ctx context.Context, r *remote) (*imapClient, error) {
	c := &imapClient{remote: r}
	if err := c.connect(ctx, false); err != nil {
		return nil, err
	}
	encrypted := r.usesTLS()
	var tlsFailure error
	if !encrypted && c.client.Caps().Has(imap.CapStartTLS) {
		// go-imap starts TLS only on a new connection.
		c.close()
		tlsFailure = c.connect(ctx, true)
		if encrypted = tlsFailure == nil; !encrypted {
			if err := c.connect(ctx, false); err != nil {
				return nil, err
			}
		}
	}
	if err := c.signIn(encrypted); err != nil {
		c.close()
		return nil, errors.Join(err, tlsFailure)
	}
	return c, nil
}

func (c *imapClient) connect(ctx context.Context, startTLS bool) (err error) {
	if c.session, err = c.remote.openSession(ctx); err != nil {
		return err
	}
	if startTLS {
		if c.client, err = imapclient.NewStartTLS(c.session, &imapclient.Options{TLSConfig: c.remote.tlsConfig()}); err != nil {
			return networkError(err)
		}
		return nil
	}
	c.client = imapclient.New(c.session, nil)
	if err = c.explain(c.client.WaitGreeting()); err != nil {
		_ = c.client.Close()
	}
	return err
}

func (c *imapClient) close() {
	c.client.Logout() // Its reply is not waited for: all that was wanted has been read.
	_ = c.client.Close()
}

// signIn follows RFC 5092, section 3.2: a URL with no user is anonymous, unless
// .netrc has one for its host.
func (c *imapClient) signIn(encrypted bool) error {
	if c.client.State() == imap.ConnStateAuthenticated {
		return nil
	}
	offered := c.client.Caps()
	c.public = offered.Has(imap.AuthCap(sasl.Anonymous))
	var user, password string
	var err error
	if !fetched.IsAnonymous(c.remote.url) {
		if user, password, err = c.remote.credentials(encrypted); err != nil {
			return err
		}
	}
	switch c.anonymous = user == ""; {
	case c.anonymous && c.public:
		err = c.client.Authenticate(sasl.NewAnonymousClient("threadpress"))
	case c.anonymous:
		return fmt.Errorf("the server lets nobody in without a password; write the URL as imaps://USER@HOST/FOLDER, and put the password in %s or in .netrc", fetched.PasswordVariable)
	case offered.Has(imap.AuthCap(sasl.Plain)):
		err = c.client.Authenticate(sasl.NewPlainClient("", user, password))
	case offered.Has(imap.CapLoginDisabled):
		return errors.New("the server takes no password on this connection; start the URL with imaps://. A server that allows only OAuth cannot be fetched")
	default:
		err = c.client.Login(user, password).Wait()
	}
	if c.anonymous || err == nil {
		return c.explain(err)
	}
	// The server's words are not repeated, since they could hold the password.
	if _, refused := errors.AsType[*imap.Error](err); refused {
		return fmt.Errorf("the server refused the user %s; check the password in %s or in .netrc. Some providers, such as Gmail, want an app password", user, fetched.PasswordVariable)
	}
	return errors.New("the connection failed while signing in; fetch again later")
}

func (c *imapClient) explain(err error) error {
	if err == nil {
		return nil
	}
	if refusal, ok := errors.AsType[*imap.Error](err); ok {
		return fmt.Errorf("the server answered %.200q; check the URL, or fetch again later", refusal.Text)
	}
	return c.session.explain(err, "IMAP")
}

// examine opens a mailbox read-only.
func (c *imapClient) examine(mailbox string) (*imap.SelectData, error) {
	c.session.expect(statusBytes)
	data, err := c.client.Select(mailbox, &imap.SelectOptions{ReadOnly: true}).Wait()
	if err != nil {
		return nil, fmt.Errorf("cannot open the folder %q: %w", mailbox, c.explain(err))
	}
	return data, nil
}

func (c *imapClient) list(pattern string) ([]*imap.ListData, error) {
	c.session.expect(c.remote.PageBytes)
	mailboxes, err := c.client.List("", pattern, nil).Collect()
	return mailboxes, c.explain(err)
}

// A fetchedMessage has those of its fields that were asked for and sent.
type fetchedMessage struct {
	uid     imap.UID
	bytes   int64
	arrival time.Time
	section []byte
}

// fetch calls yield with what the server sends of each message, which may be at
// most limit bytes. What yield was given is sound only if there is no error.
// The options must ask for a section with Peek, which sets no flag.
func (c *imapClient) fetch(numbers imap.NumSet, options imap.FetchOptions, limit int64, yield func(fetchedMessage) error) error {
	c.session.expect(limit)
	command := c.client.Fetch(numbers, &options)
	for data := command.Next(); data != nil; data = command.Next() {
		message, err := collect(data)
		if err != nil {
			_ = c.client.Close()
			return c.explain(err)
		}
		if err := yield(message); err != nil {
			// With the connection closed, the rest of the reply is not waited for.
			_ = c.session.Close()
			_ = command.Close()
			return err
		}
		c.session.expect(limit)
	}
	return c.explain(command.Close())
}

// collect reads one message. After an error, nothing more may be asked of data or
// its command. go-imap's own Collect takes a section that was cut short for a
// whole one, and then races with its decoder for the connection.
func collect(data *imapclient.FetchMessageData) (m fetchedMessage, err error) {
	for item := data.Next(); item != nil; item = data.Next() {
		switch item := item.(type) {
		case imapclient.FetchItemDataUID:
			m.uid = item.UID
		case imapclient.FetchItemDataRFC822Size:
			m.bytes = item.Size
		case imapclient.FetchItemDataInternalDate:
			m.arrival = item.Time
		case imapclient.FetchItemDataBodySection:
			if item.Literal == nil {
				continue
			}
			if m.section, err = io.ReadAll(item.Literal); int64(len(m.section)) < item.Literal.Size() {
				return m, cmp.Or(err, io.ErrUnexpectedEOF)
			}
		}
	}
	return m, nil
}
