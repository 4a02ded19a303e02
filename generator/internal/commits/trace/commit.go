package trace

import (
	"net/url"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/threadpress/threadpress/generator/internal/link"
)

// A Commit is what is kept of a commit object.
type Commit struct {
	Parents []string
	Time    int64 // the committer's
	Label   Label
	// Links has the hash of each Message-ID that its trailers name. Origin is that
	// of the one that they say it was made from, or 0.
	Links  []uint64
	Origin uint64
	// Fixes and Reverts are the commits that its message names so.
	Fixes, Reverts []Abbrev
}

// OfCommit reads a commit object, as git cat-file prints it.
func OfCommit(object string) *Commit {
	c := new(Commit)
	header, text, _ := strings.Cut(object, "\n\n")
	for line := range strings.SplitSeq(header, "\n") {
		switch name, value, _ := strings.Cut(line, " "); name {
		case "parent":
			if hash := leadingHash(value); hash != "" {
				c.Parents = append(c.Parents, strings.Clone(hash))
			}
		case "author":
			c.Label.Author, c.Label.Time = readIdentity(value)
		case "committer":
			_, c.Time = readIdentity(value)
		}
	}
	title, log, _ := strings.Cut(text, "\n\n")
	c.Label.Title, c.Label.Log = TitleOf(title), LogOf(log)
	for line := range strings.Lines(log) {
		c.readTrailer(line)
	}
	// These are the words of git revert. In the middle of a line they are prose.
	for _, rest := range strings.Split("\n"+log, "\nThis reverts commit")[1:] {
		if hash := leadingHash(strings.TrimSpace(rest)); hash != "" {
			c.Reverts = append(c.Reverts, AbbrevOf(hash))
		}
	}
	return c
}

// readIdentity reads "Name <address> seconds zone".
func readIdentity(value string) (Person, int64) {
	name, rest, _ := strings.Cut(value, "<")
	address, rest, _ := strings.Cut(rest, "> ")
	seconds, _, _ := strings.Cut(rest, " ")
	time, _ := strconv.ParseInt(seconds, 10, 64)
	return PersonOf(name, address), time
}

func (c *Commit) readTrailer(line string) {
	name, value, _ := strings.Cut(line, ":")
	if len(name) > len("message-id") {
		return
	}
	switch value = strings.TrimSpace(value); strings.ToLower(name) {
	case "fixes":
		if hash := leadingHash(strings.TrimPrefix(value, "commit ")); hash != "" {
			c.Fixes = append(c.Fixes, AbbrevOf(hash))
		}
	case "message-id":
		c.Origin = xxh3.HashString(strings.Trim(value, "<>"))
		c.Links = append(c.Links, c.Origin)
	case "link":
		for span := range link.Find(value) {
			if span.ID == "" {
				continue
			}
			c.Links = append(c.Links, xxh3.HashString(span.ID))
			// This host is only ever used to say where a patch came from.
			if u, err := url.Parse(value[span.Start:span.End]); err == nil && u.Host == "patch.msgid.link" {
				c.Origin = xxh3.HashString(span.ID)
			}
		}
	}
}
