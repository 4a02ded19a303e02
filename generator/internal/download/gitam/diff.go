package gitam

import (
	"bytes"
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/patch"
)

// commitAndRest returns the commit message of a patch's mail, and the rest, from
// a "---" line on, with any attached patches.
func commitAndRest(raw []byte, m *message.Message) (commit, rest string) {
	files := patch.Parse(m.Text)
	end := patch.MessageEnd(m.Text, files)
	commit, rest = m.Text[:end], m.Text[end:]
	if len(files) > 0 {
		if exact, ok := exactDiff(raw, len(files)); ok {
			rest = m.Text[end:files[0].Start] + exact
		} else {
			rest += "\n\n\n" // decoding drops empty lines at the end, which may be context
		}
	} else {
		attached := slices.DeleteFunc(slices.Clone(m.Attachments), func(a message.Attachment) bool { return len(patch.Parse(a.Text)) == 0 })
		if len(attached) == 1 && strings.Contains(attached[0].Text[:patch.MessageEnd(attached[0].Text, nil)], "\nSubject: ") {
			return attachedCommit(attached[0].Data)
		}
		for _, a := range attached {
			rest += "\n" + withoutTransportCR(string(a.Data))
		}
	}
	if first, _, _ := strings.Cut(rest, "\n"); strings.TrimSpace(first) != "---" {
		rest = "---\n" + rest
	}
	return commit, rest
}

// hasPackedPatch reports whether a mail's only diff is in a file that git cannot see,
// such as a compressed one.
func hasPackedPatch(m *message.Message) bool {
	isPacked := func(a message.Attachment) bool { return a.Found && len(patch.Parse(a.Text)) > 0 }
	return slices.ContainsFunc(m.Attachments, isPacked) && len(patch.Parse(m.Text)) == 0
}

// attachedCommit is commitAndRest for an attached file from git format-patch.
// Its own author and title lead the commit message, where git am looks for them.
func attachedCommit(file []byte) (commit, rest string) {
	if bytes.HasPrefix(bytes.TrimPrefix(file, []byte(">")), []byte("From ")) {
		_, file, _ = bytes.Cut(file, []byte("\n"))
	}
	file = []byte(withoutTransportCR(string(file)))
	m := message.Parse(file, message.Options{})
	m.Attachments = nil
	commit, rest = commitAndRest(file, m)
	if strings.HasPrefix(commit, "From: ") {
		return "Subject: " + m.Subject + "\n" + commit, rest
	}
	lead := "Subject: " + m.Subject + "\n"
	if m.From.Address != "" {
		lead += "From: " + m.From.Name + " <" + m.From.Address + ">\n"
	}
	if !m.Date.IsZero() {
		lead += "Date: " + m.Date.Format("Mon, 2 Jan 2006 15:04:05 -0700") + "\n"
	}
	return lead + "\n" + commit, rest
}

// exactDiff returns the diff of so many files in a mail's text, as the bytes that
// were sent. Decoded text has lost the carriage returns and the legacy charset of
// the patched files, and git am needs both.
func exactDiff(raw []byte, files int) (diff string, ok bool) {
	for part := range message.VerbatimParts(raw) {
		text := withoutTransportCR(string(part))
		if found := patch.Parse(text); len(found) > 0 {
			return text[found[0].Start:], len(found) == files
		}
	}
	return "", false
}

// withoutTransportCR turns CRLF into LF if every line ends so. Then the mailer
// put them there: git ends the lines around a diff with LF, whatever the files have.
func withoutTransportCR(text string) string {
	if strings.Count(text, "\r\n") == strings.Count(text, "\n") {
		return strings.ReplaceAll(text, "\r\n", "\n")
	}
	return text
}
