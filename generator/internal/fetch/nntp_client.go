package fetch

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/textproto"
	"slices"
	"strconv"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/fetch/fetched"
)

// The reply codes of RFC 3977, appendix C, RFC 4642 and RFC 4643.
const (
	nntpCapabilities  = 101
	nntpPostingOK     = 200
	nntpNoPosting     = 201
	nntpGroupSelected = 211
	nntpListFollows   = 215
	nntpArticle       = 220
	nntpHead          = 221
	nntpOverview      = 224
	nntpAuthenticated = 281
	nntpSendPassword  = 381
	nntpStartTLS      = 382
	nntpNoSuchGroup   = 411
	nntpNeedsUser     = 480
	nntpUnknown       = 500
)

// isNoArticle reports whether a reply only tells of a gap in the numbers.
func isNoArticle(code int) bool { return code == 420 || code == 423 || code == 430 }

// An nntpClient is a connection to a news server. Its errors name the next step.
type nntpClient struct {
	remote    *remote
	session   *session
	text      *textproto.Conn
	encrypted bool
	// tlsFailure says why the connection is plain although the server offers TLS.
	tlsFailure error
	// over is OVER, or XOVER for a server older than RFC 3977.
	over string
}

// An nntpReply is the first line of a reply.
type nntpReply struct {
	code int
	text string
}

func (r nntpReply) refusal() error {
	return fmt.Errorf("the server answered %d %.200q; fetch again later, or ask the server's owner", r.code, r.text)
}

// dialNNTP connects as a reader. It uses STARTTLS if the server offers it. If
// that fails it connects again without, as the URL allows, and no password is
// then sent but to loopback.
func dialNNTP(ctx context.Context, r *remote) (*nntpClient, error) {
	c := &nntpClient{remote: r, encrypted: r.usesTLS(), over: "OVER"}
	err := c.connect(ctx)
	if err == nil && !c.encrypted {
		if err = c.startTLS(ctx); c.tlsFailure != nil {
			c.close()
			err = c.connect(ctx)
		}
	}
	if err == nil {
		_, err = c.ask("MODE READER") // A server with one mode may refuse it.
	}
	if err == nil && r.url.User.Username() != "" {
		err = c.authenticate()
	}
	if err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

func (c *nntpClient) connect(ctx context.Context) (err error) {
	if c.session, err = c.remote.openSession(ctx); err != nil {
		return err
	}
	c.text = textproto.NewConn(c.session)
	greeting, err := c.reply()
	if err == nil && greeting.code != nntpPostingOK && greeting.code != nntpNoPosting {
		return greeting.refusal()
	}
	return err
}

func (c *nntpClient) close() {
	if c.session != nil {
		_ = c.text.PrintfLine("QUIT") // All that was wanted has been read.
		_ = c.session.Close()
	}
}

func (c *nntpClient) startTLS(ctx context.Context) error {
	reply, err := c.ask("CAPABILITIES")
	if err != nil || reply.code != nntpCapabilities {
		return err
	}
	offered, err := c.lines()
	if err != nil || !slices.ContainsFunc(offered, func(line string) bool { return strings.EqualFold(line, "STARTTLS") }) {
		return err
	}
	if reply, err = c.ask("STARTTLS"); err != nil || reply.code != nntpStartTLS {
		return err
	}
	secure := tls.Client(c.session, c.remote.tlsConfig())
	// A new reader drops whatever was sent ahead of the handshake.
	c.text = textproto.NewConn(secure)
	if err := secure.HandshakeContext(ctx); err != nil {
		c.tlsFailure = networkError(err)
	}
	c.encrypted = c.tlsFailure == nil
	return nil
}

func (c *nntpClient) authenticate() error {
	user, password, err := c.remote.credentials(c.encrypted)
	switch {
	case err != nil:
		return errors.Join(err, c.tlsFailure)
	case user == "":
		return fmt.Errorf("the server wants a user and password; write the URL as nntps://USER@HOST/GROUP, and put the password in %s or in .netrc", fetched.PasswordVariable)
	case strings.ContainsAny(user+password, "\r\n"):
		return errors.New("the user or the password holds a line break; take it out")
	}
	reply, err := c.ask("AUTHINFO USER %s", user)
	if err == nil && reply.code == nntpSendPassword {
		reply, err = c.ask("AUTHINFO PASS %s", password)
	}
	// The server's words are not repeated, since they could hold the password.
	if err != nil {
		return errors.New("the connection failed while signing in; fetch again later")
	} else if reply.code != nntpAuthenticated {
		return fmt.Errorf("the server refused the user %s with the code %d; check the password in %s or in .netrc", user, reply.code, fetched.PasswordVariable)
	}
	return nil
}

func (c *nntpClient) send(format string, args ...any) error {
	c.session.expect(statusBytes)
	return c.explain(c.text.PrintfLine(format, args...))
}

func (c *nntpClient) reply() (nntpReply, error) {
	line, err := c.text.ReadLine()
	if err != nil {
		return nntpReply{}, c.explain(err)
	}
	// ReadCodeLine would refuse a code with no text after it, which section 3.2 allows.
	digits, text, _ := strings.Cut(line, " ")
	code, err := strconv.Atoi(digits)
	if err != nil || len(digits) != 3 {
		return nntpReply{}, c.explain(errors.New(line))
	}
	return nntpReply{code, text}, nil
}

func (c *nntpClient) ask(format string, args ...any) (nntpReply, error) {
	if err := c.send(format, args...); err != nil {
		return nntpReply{}, err
	}
	return c.reply()
}

// askAsUser signs in and asks again if the server wants that.
func (c *nntpClient) askAsUser(format string, args ...any) (nntpReply, error) {
	reply, err := c.ask(format, args...)
	if err != nil || reply.code != nntpNeedsUser {
		return reply, err
	}
	if err := c.authenticate(); err != nil {
		return reply, err
	}
	return c.ask(format, args...)
}

// lines reads the listing that follows a reply.
func (c *nntpClient) lines() ([]string, error) {
	c.session.expect(c.remote.PageBytes)
	lines, err := c.text.ReadDotLines()
	return lines, c.explain(err)
}

func (c *nntpClient) explain(err error) error {
	if err == nil {
		return nil
	}
	return c.session.explain(err, "NNTP")
}

// selectGroup returns the numbers of the group's first and last articles. It
// ignores the count, which public-inbox gives as one too few.
func (c *nntpClient) selectGroup(group string) (low, high int64, err error) {
	reply, err := c.askAsUser("GROUP %s", group)
	if err != nil {
		return 0, 0, err
	}
	if reply.code == nntpNoSuchGroup {
		return 0, 0, fmt.Errorf("the server has no group %s; check its name against those that \"threadpress init --from\" finds on the server", group)
	}
	var count int64
	if _, err := fmt.Sscanf(reply.text, "%d %d %d", &count, &low, &high); reply.code != nntpGroupSelected || err != nil && len(strings.Fields(reply.text)) > 2 {
		return 0, 0, reply.refusal()
	}
	// public-inbox leaves out the numbers of a group that is empty.
	return max(low, 1), high, nil
}

// An overviewLine is what a server lists of an article, by RFC 3977, section 8.3.
type overviewLine struct {
	articleMark
	bytes int64
}

// overview lists the articles that exist from first to last, in order.
func (c *nntpClient) overview(first, last int64) ([]overviewLine, error) {
	reply, err := c.askAsUser("%s %d-%d", c.over, first, last)
	if err == nil && reply.code == nntpUnknown && c.over == "OVER" {
		c.over = "XOVER"
		return c.overview(first, last)
	}
	if err != nil || isNoArticle(reply.code) {
		return nil, err
	}
	if reply.code != nntpOverview {
		return nil, reply.refusal()
	}
	lines, err := c.lines()
	if err != nil {
		return nil, err
	}
	var articles []overviewLine
	for _, line := range lines {
		const idField, bytesField = 4, 6
		fields := strings.Split(line, "\t")
		number, err := strconv.ParseInt(fields[0], 10, 64)
		if err != nil || len(fields) <= bytesField {
			return nil, c.explain(errors.New(line))
		}
		if first <= number && number <= last {
			bytes, _ := strconv.ParseInt(fields[bytesField], 10, 64) // It may be empty.
			articles = append(articles, overviewLine{markOf(number, fields[idField]), bytes})
		}
	}
	slices.SortFunc(articles, func(a, b overviewLine) int { return cmp.Compare(a.Number, b.Number) })
	return articles, nil
}
