package fetch

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/threadpress/threadpress/generator/internal/message/header"
)

const (
	// nntpWindow is how many article numbers are listed, and then stored, at a
	// time. Across a gap it doubles, up to nntpWidestWindow.
	nntpWindow, nntpWidestWindow = 500, 16_000
	// nntpPipeline is how many articles are asked for at once, as RFC 3977,
	// section 3.5, allows. A pause for each would take a day on a large list.
	nntpPipeline = 50
	// nntpMarks is how many of the newest articles are remembered.
	nntpMarks = 8
)

// nntpState is how far a group has been fetched. NNTP does not say when a group
// has been numbered anew, so a run goes on after the newest mark that still
// holds, and starts again if none does.
type nntpState struct {
	Marks []articleMark `json:"marks"` // oldest first
}

// An articleMark ties an article's number to its Message-ID.
type articleMark struct {
	Number int64 `json:"number"`
	// ID is the first 64 bits of the Message-ID's SHA-256, in hex.
	ID string `json:"id"`
}

func markOf(number int64, id string) articleMark {
	sum := sha256.Sum256([]byte(id))
	return articleMark{number, hex.EncodeToString(sum[:8])}
}

// groupOf returns the group in a URL of RFC 5538, or "" if it names only a server.
func groupOf(u *url.URL) (string, error) {
	group := strings.Trim(u.Path, "/")
	if strings.ContainsFunc(group, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) || r == '/' }) {
		return "", errors.New("its path is not the name of a group; write it like nntps://news.example.org/org.example.dev")
	}
	return group, nil
}

// fetchNNTP copies the new articles of a group.
func fetchNNTP(ctx context.Context, t *transfer) error {
	group, err := groupOf(t.url)
	if err != nil {
		return err
	} else if group == "" {
		return errors.New("it names no group; add one, or let \"threadpress init --from\" find the server's groups")
	}
	var state nntpState
	if err := t.resume(&state); err != nil {
		return err
	}
	c, err := dialNNTP(ctx, &t.remote)
	if err != nil {
		return err
	}
	defer c.close()
	low, high, err := c.selectGroup(group)
	if err != nil {
		return err
	}
	if high < low {
		return t.commit(state)
	}
	if state.Marks, err = marksThatHold(c, state.Marks); err != nil {
		return err
	}
	done := low - 1
	if len(state.Marks) > 0 {
		done = state.Marks[len(state.Marks)-1].Number
	}
	for start, window := done, int64(nntpWindow); done < high; {
		last := done + min(window, high-done)
		articles, err := c.overview(done+1, last)
		if err != nil {
			return err
		}
		if window = min(2*window, nntpWidestWindow); len(articles) > 0 {
			window = nntpWindow
		}
		for batch := range slices.Chunk(articles, nntpWindow) {
			if err := copyArticles(ctx, t, c, batch); err != nil {
				return err
			}
			for _, article := range batch {
				state.Marks = append(state.Marks, article.articleMark)
			}
			state.Marks = state.Marks[max(0, len(state.Marks)-nntpMarks):]
			if err := t.commit(state); err != nil {
				return err
			}
		}
		done = last
		t.progress(int(done-start), int(high-start))
		if err := t.pause(ctx); err != nil {
			return err
		}
	}
	return t.commit(state)
}

// marksThatHold returns marks up to the newest that the server still agrees with.
func marksThatHold(c *nntpClient, marks []articleMark) ([]articleMark, error) {
	for ; len(marks) > 0; marks = marks[:len(marks)-1] {
		newest := marks[len(marks)-1]
		listed, err := c.overview(newest.Number, newest.Number)
		if err != nil || len(listed) > 0 && listed[0].articleMark == newest {
			return marks, err
		}
	}
	return nil, nil
}

// copyArticles stages those of the articles that the server still has.
func copyArticles(ctx context.Context, t *transfer, c *nntpClient, articles []overviewLine) error {
	articles = slices.DeleteFunc(slices.Clone(articles), func(a overviewLine) bool { return !t.fits(a.bytes, fmt.Sprint("article ", a.Number)) })
	for batch := range slices.Chunk(articles, nntpPipeline) {
		if err := t.pause(ctx); err != nil {
			return err
		}
		commands := make([]string, len(batch))
		for i, article := range batch {
			commands[i] = fmt.Sprint("ARTICLE ", article.Number)
		}
		if err := c.send("%s", strings.Join(commands, "\r\n")); err != nil {
			return err
		}
		for _, article := range batch {
			if err := receiveArticle(t, c, article.Number); err != nil {
				return fmt.Errorf("article %d: %w", article.Number, err)
			}
		}
	}
	return nil
}

func receiveArticle(t *transfer, c *nntpClient, number int64) error {
	c.session.expect(t.MessageBytes)
	reply, err := c.reply()
	if err != nil || isNoArticle(reply.code) {
		return err
	} else if reply.code != nntpArticle {
		return reply.refusal()
	}
	raw, err := t.readMessage(c.text.DotReader())
	if errors.Is(err, errTooLarge) {
		return fmt.Errorf("%w, or never ends; fetch again later, or tell the server's owner", err)
	} else if err != nil {
		return c.explain(err)
	}
	if sent, _, _ := strings.Cut(reply.text, " "); sent != strconv.FormatInt(number, 10) || !hasMailHeader(raw) {
		return errNotMail
	}
	return t.add(withoutXref(raw), time.Time{})
}

// withoutXref drops the field in which the server gives its own numbers for an
// article (RFC 5536, section 3.2.14). With it, a group that was numbered anew
// would be stored twice.
func withoutXref(raw []byte) []byte {
	s := header.Scan(raw)
	for f, ok := s.Next(); ok; f, ok = s.Next() {
		if bytes.EqualFold(f.Name(), []byte("Xref")) {
			end := len(raw) - len(s.Body())
			return slices.Concat(raw[:end-len(f.Raw)], raw[end:])
		}
	}
	return raw
}
