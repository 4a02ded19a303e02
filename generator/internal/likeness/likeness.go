// Package likeness tells when one copy of a message is only a damaged form of another.
//
// An archiver replaces attachments with notes, letters with "?" and "@" with a
// word, and it forgets that text was flowed. No hash can be blind to just those
// changes, since "?" may stand for any letter, so two copies are read side by side.
// In doubt they differ, and both are shown.
//
// The copies have one ID. Those from digests, which may have none, are matched by package digest.
package likeness

import (
	"bytes"
	"cmp"
	"html"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/pipermail"
)

// gap stands in a copy's text where an archiver may have taken some out. The text
// of a message has no NUL of its own.
const gap = "\x00"

// A Copy is a message, made ready to be compared.
type Copy struct {
	mail     *message.Message
	archiver pipermail.Archiver
	// texts are its words without notes: with the lists' footers, and without.
	texts [2]string
	// unsureCharset says that its letters outside ASCII may have been misread.
	unsureCharset        bool
	fileNotes, htmlNotes int
}

// New returns the copy that m, parsed from raw, is. It keeps m.
func New(m *message.Message, raw []byte) *Copy {
	c := &Copy{mail: m, archiver: pipermail.ArchiverOf(raw)}
	var whole, bare strings.Builder
	if c.archiver.IsPipermail() {
		c.unsureCharset = !utf8.Valid(raw) || bytes.Contains(raw, []byte("\nContent-Type: text/html\n"))
	}
	afterText := false
	for _, part := range pipermail.Parts(m.Text) {
		switch {
		case part.MediaType == "":
			whole.WriteString(part.Text + "\n\n")
			bare.WriteString(strings.TrimRight(part.Text[:message.Footer(part.Text)], "- \t\n") + "\n\n")
		case part.Name != "":
			c.fileNotes++
		case part.MediaType == "text/html":
			c.htmlNotes++
		}
		// HTML that follows text says the same again, and a file is no part of the text.
		if part.MediaType != "" && (whole.Len() == 0 || part.Name == "" && (part.MediaType != "text/html" || !afterText)) {
			whole.WriteString(gap)
			bare.WriteString(gap)
		}
		afterText = part.MediaType == ""
	}
	c.texts = [2]string{whole.String(), bare.String()}
	if c.archiver == pipermail.HyperKitty && strings.TrimSpace(c.texts[1]) == "" && len(m.Attachments) > 0 {
		c.texts[1] = gap // HTML with no plain text beside it became a file
	}
	return c
}

// Best returns, for each of copies, the place of the one to show for it: its own,
// unless it is a damaged form of another. Of equally good copies the first wins.
func Best(copies []*Copy) []int {
	best, order, losses := make([]int, len(copies)), make([]int, len(copies)), make([][]int, len(copies))
	for i, c := range copies {
		best[i], order[i], losses[i] = i, i, c.losses()
	}
	slices.SortStableFunc(order, func(i, j int) int { return slices.Compare(losses[i], losses[j]) })
	for n, i := range order {
		for _, k := range order[:n] {
			if best[k] != k || best[i] != i {
				continue
			}
			if copies[k].covers(copies[i]) {
				best[i] = k
			} else if copies[k].archiver != pipermail.NoArchiver && copies[i].covers(copies[k]) {
				best[k] = i // it has a file that the better archiver's copy lacks
			}
		}
	}
	for i := range best {
		for best[best[i]] != best[i] {
			best[i] = best[best[i]]
		}
	}
	return best
}

// losses measures what a copy has lost, the gravest first.
func (c *Copy) losses() []int {
	text := c.mail.From.Name + c.mail.Subject + c.texts[1]
	wordless := 0
	if strings.Trim(c.texts[1], gap+"\n") == "" {
		wordless = 1
	}
	return []int{
		wordless, int(c.archiver), strings.Count(text, gap), -len(c.mail.Attachments),
		strings.Count(text, "?") + strings.Count(text, "\uFFFD"), -strings.Count(text, "@"), -c.fileNotes, c.htmlNotes,
	}
}

// covers reports whether other has nothing that c lacks, and lacks only what an
// archiver or a list takes away.
func (c *Copy) covers(other *Copy) bool {
	r := reading{
		reflowed:  c.archiver != other.archiver,
		archived:  cmp.Or(c.archiver, other.archiver) != pipermail.NoArchiver,
		anyLetter: c.unsureCharset != other.unsureCharset,
	}
	if !c.hasHeadingOf(other, r) || !c.hasFilesOf(other, r) {
		return false
	}
	for i, own := range c.texts {
		text := other.texts[i]
		if other.archiver == pipermail.PipermailPage { // it does not escape an author's own "&lt;"
			own, text = html.UnescapeString(own), html.UnescapeString(text)
		}
		if c.hasText(text, own, r) {
			return true
		}
	}
	return false
}

func (c *Copy) hasHeadingOf(other *Copy, r reading) bool {
	a, b := c.mail, other.mail
	// Only a full header says who wrote a mail that the list sent in its own name.
	sameAuthor := strings.EqualFold(a.From.Address, b.From.Address) || r.archived && strings.Contains(b.From.Name, " via ")
	r.reflowed, r.budget = true, budgetFor(a.Subject, b.Subject)
	return sameAuthor && (r.equal(a.Topic(), b.Topic()) || r.archived && a.Topic() == "")
}

func (c *Copy) hasFilesOf(other *Copy, r reading) bool {
	if !r.archived && other.fileNotes == 0 && len(c.mail.Attachments) != len(other.mail.Attachments) {
		return false
	}
	// Mail that only an archiver's copy has as a file was read as text or as a signature.
	unnamed := func(file message.Attachment) bool {
		return other.archiver != pipermail.NoArchiver && (file.MediaType == "message/rfc822" || strings.HasSuffix(file.MediaType, "-signature") ||
			strings.HasPrefix(file.MediaType, "text/") && strings.TrimRight(strings.Split(file.Name, ".")[0], "-0123456789") == "attachment")
	}
	for _, file := range other.mail.Attachments {
		if !unnamed(file) && !slices.ContainsFunc(c.mail.Attachments, func(own message.Attachment) bool {
			return (r.archived || own.Name == file.Name) &&
				(bytes.Equal(own.Data, file.Data) || own.Text != "" && strings.TrimRight(own.Text, "\n") == strings.TrimRight(file.Text, "\n"))
		}) {
			return false
		}
	}
	return true
}

// budgetFor allows two texts to be read several times over, as paragraphs are tried in vain.
func budgetFor(a, b string) int { return 1024 + 16*(len(a)+len(b)) }

// hasText reports whether text is own, but for the paragraphs that fall in its
// gaps. Pipermail also shows attached text among the paragraphs.
func (c *Copy) hasText(text, own string, r reading) bool {
	var files []string
	for _, file := range c.mail.Attachments {
		if file.Text != "" && r.reflowed {
			files = append(files, file.Text)
		}
	}
	r.budget = budgetFor(text, own)
	cutFile := func() bool {
		for i, file := range files {
			if rest, ok := r.cut(text, file); ok {
				text, files = rest, files[i+1:]
				return true
			}
		}
		return false
	}
	for paragraph := range strings.SplitSeq(own, "\n\n") {
		rest, ok := r.cut(text, paragraph)
		for !ok && cutFile() {
			rest, ok = r.cut(text, paragraph)
		}
		if ok {
			text = rest
		} else if layout := text[:len(text)-len(r.skip(text))]; r.budget < 0 || !strings.Contains(layout, gap) {
			return false
		}
	}
	for !r.equal(text, "") {
		if !cutFile() {
			return false
		}
	}
	return true
}
