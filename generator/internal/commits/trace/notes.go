package trace

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/body/quote"
	"github.com/threadpress/threadpress/generator/internal/message"
)

// Notes are what a mail says of commits. They share no memory with it.
type Notes struct {
	// Named has the hashes in its text.
	Named []Abbrev
	// Applied has the patches that it announces, and Tree where they went, if it says.
	Applied []Announcement
	Tree    string
}

// An Announcement is the word of a reply that one patch was applied.
type Announcement struct {
	Index int // the patch's number, or 0 if none is given
	Title Title
	Hash  string // as long as it was given; "" if b4 did not know it
}

const maxNamed, maxAnnounced = 64, 500

// NotesOf returns nil for a mail that says nothing of commits.
func NotesOf(m *message.Message) *Notes {
	var n Notes
	for _, hash := range Hashes(m.Text) {
		if a := AbbrevOf(hash); !slices.Contains(n.Named, a) {
			if n.Named = append(n.Named, a); len(n.Named) == maxNamed {
				break
			}
		}
	}
	if len(m.References) > 0 && (strings.Contains(m.Text, "\n[") || strings.Contains(m.Text, botSummary)) {
		n.readAnnouncements(m.Text)
	}
	if n.Named == nil && n.Applied == nil {
		return nil
	}
	return new(n)
}

const botSummary = "\nHere is the summary with links:"

var (
	b4Entry  = regexp.MustCompile(`^\[(\d{1,4})/\d{1,4}\] (.+)`)
	botEntry = regexp.MustCompile(`^ +- (?:\[[^]]*?(?:(\d{1,4})/\d+)?\] )?(.+)`)
	botTree  = regexp.MustCompile(`(?m)^This (?:patch|series) was applied to ([\w./-]{1,80}(?: \([\w./-]{1,80}\))?)[ :]*$`)
	// commitLink matches the addresses of git.kernel.org, cgit, gitweb and the forges.
	commitLink = regexp.MustCompile(`^https?://\S+(?:/c/|/commits?/|[?&;](?:id|h)=)([0-9a-f]{7,64})$`)
)

// readAnnouncements reads the lists that b4 ty and patchwork-bot write: a line for
// the patch, which a mailer may have wrapped, and then one for its commit.
func (n *Notes) readAnnouncements(text string) {
	text = text[:quote.History(text)]
	entry := b4Entry
	if intro, summary, isBot := strings.Cut(text, botSummary); isBot {
		tree := botTree.FindStringSubmatch(intro)
		if text, entry = summary, botEntry; tree != nil {
			n.Tree = strings.Clone(tree[1])
		}
	}
	saysApplied := entry == botEntry || strings.Contains(text, "pplied")
	var index, title string
	wrapped := 0
	for line := range strings.Lines(text) {
		if line == "-- \n" || len(n.Applied) == maxAnnounced {
			return
		}
		if line[0] == '[' || entry == botEntry {
			if found := entry.FindStringSubmatch(line); found != nil {
				index, title, wrapped = found[1], found[2], 0
				continue
			}
		}
		if title == "" {
			continue
		}
		line = strings.TrimSpace(line)
		if hash, ok := announcedHash(line, saysApplied); ok {
			number, _ := strconv.Atoi(index)
			n.Applied = append(n.Applied, Announcement{number, TitleOf(title), strings.Clone(hash)})
		} else if wrapped++; wrapped == 1 && line != "" && line[0] != '>' {
			title += " " + line
			continue
		}
		title = ""
	}
}

// announcedHash reads the line below a patch's title. People list patches with links
// for other reasons too, so only b4's own forms count in a mail that does not say "applied".
func announcedHash(line string, saysApplied bool) (hash string, ok bool) {
	if rest, found := strings.CutPrefix(line, "commit: "); found {
		hash = leadingHash(rest)
		return hash, hash != ""
	}
	if link := commitLink.FindStringSubmatch(line); link != nil {
		return link[1], saysApplied || strings.Contains(line, "/c/")
	}
	return "", line == "(no commit info)"
}
