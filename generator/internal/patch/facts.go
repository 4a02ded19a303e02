package patch

import (
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/threadpress/threadpress/generator/internal/body/quote"
	"github.com/threadpress/threadpress/generator/internal/message"
)

// Facts is what is kept of a patch, a cover letter, or a reply that gives
// trailers. It shares no memory with the message.
type Facts struct {
	// Tag is zero for a reply. Otherwise IsPatch is set, even with no tag in the subject.
	Tag            Tag
	Added, Removed int
	Fingerprint    Fingerprint

	// Tentative marks a mail that is a cover letter only if patches answer it.
	Tentative bool
	// Backport marks a copy of an upstream commit for an older tree.
	Backport bool
	// Indirect marks a patch that tools misread as it stands: its author or its diff
	// is not where they look, or it is within a PGP signature.
	Indirect bool
	// Condenses marks a later version whose changelog says that patches were
	// dropped or squashed.
	Condenses bool
	// ChangeID is a hash of the change-id line, or 0.
	ChangeID uint64

	// Carried holds the review tags and Nacks in a patch's commit message, and Has
	// the keys of all the trailers there.
	Carried []string
	Has     []uint64
	// Gives holds the trailers of a reply that pass the check of the sender.
	Gives []Trailer
}

// Inspect returns the facts of a message whose addresses are not yet hidden.
// It returns nil if that is neither a patch nor a cover letter, and gives no
// trailers.
//
// A patch is a mail that is not a reply and has both a tag and a diff, in its
// body or attached. The tag may be missing if the body is as git format-patch
// writes it, and the diff if the tag is like "[PATCH 2/5]". A pull request is
// not a patch.
func Inspect(m *message.Message) *Facts {
	tag := readTag(m.Subject)
	if tag.reply {
		return inspectReply(m)
	}
	f := &Facts{Tag: tag.Tag}
	files := Own(m)
	prose := m.Text
	if len(files) > 0 {
		prose = m.Text[:files[0].Start]
	}
	log, notes, divided := cutLog(prose)
	isPatch := false
	switch {
	case tag.IsPatch && tag.Index == 0: // any diff in a cover letter is an interdiff
		isPatch = hasDiffstat(prose) || !isAnswer(m)
		f.Tentative = !tag.saysPatch && !tag.RFC
	case tag.IsPatch && f.addDiffs(m, files):
		isPatch = true
	case len(files) > 0:
		isPatch = !tag.saysPull && divided && hasDiffstat(notes) && !isNotice(log) && f.addDiffs(m, files)
	case !tag.IsPatch && !hasDiffstat(prose) || isAnswer(m):
	case tag.Numbered:
		isPatch = tag.saysPatch
	default:
		isPatch, f.Tentative, f.Tag.Index, f.Tag.Total = true, true, 0, 0
	}
	if !isPatch {
		if len(files) > 0 {
			return nil
		}
		return inspectReply(m)
	}
	f.Tag.IsPatch = true
	f.Tag.Title, f.Tag.Tree = strings.Clone(f.Tag.Title), strings.Clone(f.Tag.Tree)
	f.Indirect = m.Relayed || m.Wrapped || len(files) == 0 && f.Fingerprint.Files != 0 ||
		strings.HasPrefix(strings.TrimLeft(m.Text, "\n"), "-----BEGIN PGP SIGNED MESSAGE-----\n")
	f.Condenses = f.Tag.Version > 1 && saysCondensed(prose)
	f.ChangeID = changeID(prose)
	if len(files) > 0 && f.ChangeID == 0 {
		f.ChangeID = changeID(m.Text[files[len(files)-1].End:])
	}
	if f.Tag.Index > 0 {
		f.readLog(log)
	}
	return f
}

// Own returns the diffs in a message's text, less those in the earlier mail that a
// reply repeats without quote marks.
func Own(m *message.Message) []File {
	files := Parse(m.Text)
	if len(files) == 0 {
		return nil
	}
	if _, isReply := message.TrimReply(m.Subject); !isReply && len(m.References) == 0 {
		return files
	}
	// A file that is patched may hold mail, so only the text between the diffs counts.
	start := 0
	for i, f := range files {
		prose := m.Text[start:f.Start]
		if history := prose[quote.History(prose):]; history != "" && (namesPatch(m.Subject) || mayHaveDiff(history)) {
			return files[:i]
		}
		start = f.End
	}
	return files
}

// mayHaveDiff reports whether the subject in the header that starts a history is a
// patch's or a reply's. Below a fresh report, a diff is the fix of whoever answers.
// So it may be below quote marks, which those who answer within a history add by hand.
func mayHaveDiff(history string) bool {
	const mostLines = 12
	if strings.Contains(history, "\n>") {
		return false
	}
	n := 0
	for line := range strings.Lines(history) {
		_, value, _ := strings.Cut(strings.Replace(line, "：", ":", 1), ":")
		if _, isReply := message.TrimReply(strings.TrimLeft(value, "* ")); isReply || namesPatch(value) {
			return true
		}
		if n++; n == mostLines {
			break
		}
	}
	return false
}

func namesPatch(subject string) bool {
	return strings.Contains(strings.ToUpper(subject), "[PATCH") || strings.Contains(subject, "PATCH") || strings.Contains(subject, "[RFC")
}

// Hide passes every string that may be shown through hide.
func (f *Facts) Hide(hide func(string) string) {
	if f == nil {
		return
	}
	f.Tag.Title, f.Tag.Tree = hide(f.Tag.Title), hide(f.Tag.Tree)
	for i := range f.Carried {
		f.Carried[i] = hide(f.Carried[i])
	}
	for i := range f.Gives {
		f.Gives[i].Line = hide(f.Gives[i].Line)
	}
}

func inspectReply(m *message.Message) *Facts {
	if len(m.References) == 0 {
		return nil
	}
	found := findTrailers(m.Text)
	// Beside a diff, Signed-off-by and Fixes are that diff's own.
	ownDiff := len(found) > 0 && len(Own(m)) > 0
	var gives []Trailer
	for _, t := range found {
		if t.isFrom(m.From) && (!ownDiff || t.isVerdict()) {
			gives = append(gives, Trailer{Line: t.String(), Key: t.key()})
		}
	}
	if gives == nil {
		return nil
	}
	return &Facts{Gives: gives}
}

// addDiffs counts the diffs in the body, or failing that the attached ones,
// and reports whether there were any.
func (f *Facts) addDiffs(m *message.Message, inBody []File) bool {
	add := func(text string, files []File) {
		for _, file := range files {
			f.Added += file.Added
			f.Removed += file.Removed
			f.Fingerprint.addFile(text, file)
		}
	}
	if add(m.Text, inBody); len(inBody) == 0 {
		for _, a := range m.Attachments {
			add(a.Text, Parse(a.Text))
		}
	}
	return f.Fingerprint.Files != 0
}

// readLog notes what the commit message says.
func (f *Facts) readLog(log string) {
	for _, t := range findTrailers(log) {
		if key := t.key(); !slices.Contains(f.Has, key) {
			f.Has = append(f.Has, key)
			if t.isVerdict() {
				f.Carried = append(f.Carried, t.String())
			}
		}
	}
	for line := range strings.Lines(log) {
		if !strings.Contains(line, "pstream") && !strings.HasPrefix(line, "(cherry") {
			continue
		}
		line = strings.ToLower(strings.Trim(line, "[]() \n"))
		for _, prefix := range [...]string{"commit ", "upstream commit ", "cherry picked from commit "} {
			if rest, ok := strings.CutPrefix(line, prefix); ok && hasHash(rest) && strings.Count(rest, " ") <= 1 {
				f.Backport = true
			}
		}
	}
}

// cutLog splits the text above a diff at the "---" line, as git am does.
func cutLog(prose string) (log, notes string, found bool) {
	for pos := 0; pos < len(prose); {
		line, next := lineAt(prose, pos)
		if isDivider(line) {
			return prose[:pos], prose[next:], true
		}
		pos = next
	}
	return prose, "", false
}

func hasDiffstat(prose string) bool {
	return strings.Contains(prose, " changed, ") && len(Diffstat(prose, nil)) > 0
}

// isAnswer reports whether a mail with no diff is a reply that lacks its "Re:".
func isAnswer(m *message.Message) bool {
	if len(m.References) == 0 {
		return false
	}
	own := m.Text[:quote.History(m.Text)]
	return !hasDiffstat(own) &&
		(len(own) < len(m.Text) || quote.End(m.Text) > 0 || slices.ContainsFunc(findTrailers(m.Text), trailerLine.isVerdict))
}

// isNotice reports whether a commit is pasted below other text, as it is in
// the mail that robots send when they have applied one or failed to.
func isNotice(log string) bool {
	return strings.Contains(log, "\nSubject: ") || strings.Contains(log, "\nAuthor: ")
}

// changeID hashes the line by which b4 and Gerrit name a change in all its versions.
func changeID(text string) uint64 {
	const name = "change-id: "
	for line := range strings.Lines(text) {
		if len(line) > len(name) && line[6] == '-' && strings.EqualFold(line[:len(name)], name) {
			if id := strings.TrimSpace(line[len(name):]); id != "" {
				return xxh3.HashString(id)
			}
		}
	}
	return 0
}
