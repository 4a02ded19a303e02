package pipermail

import (
	"crypto/sha1"
	"encoding/hex"
	"mime"
	"net/url"
	"path"
	"regexp"
	"strings"
	"unicode/utf8"
)

// A note stands in a body for a part that Mailman scrubbed:
//
//	-------------- next part --------------
//	A non-text attachment was scrubbed...
//	Name: curve.png
//	Type: image/png
//	Size: 2188 bytes
//	Desc: not available
//	URL: <https://example.org/pipermail/kiln/attachments/20200102/0d15de7f/attachment.png>
//
// The first part of a message has no divider. Plain text has only the Name, HTML
// has no fields, and a message has From, Subject, Date and Size.
type note struct {
	start, end int      // its lines, with the divider
	path       []string // under attachments/
	mediaType  string
	name       string // "" if the part had none
	// An irregular note has a URL with no host, or shares a line with other text.
	// Its file is numbered after the others, whose URLs are older.
	irregular bool
}

// gluedDivider matches a divider at the end of a line. Some versions and languages
// of Mailman end a part with no line end.
var gluedDivider = regexp.MustCompile(`(?:-{5,14} [^-]+ -{5,}|━{5,}[^━]+━{5,})\s*$`)

// splitLines cuts a body after each line end, and before each glued divider.
func splitLines(body string) (lines []string) {
	for line := range strings.Lines(body) {
		if at := gluedAt(line); at > 0 {
			lines, line = append(lines, line[:at]), line[at:]
		}
		lines = append(lines, line)
	}
	return lines
}

// gluedAt returns where a divider starts after other text, or -1.
func gluedAt(line string) int {
	const longest = 120
	end := strings.TrimRight(line, " \r\n")
	if !strings.HasSuffix(end, "-----") && !strings.HasSuffix(end, "━━━━━") || isDashed(line) {
		return -1
	}
	from := max(0, len(end)-longest)
	if at := gluedDivider.FindStringIndex(end[from:]); at != nil && strings.Trim(line[:from+at[0]], "> \t") != "" {
		return from + at[0]
	}
	return -1
}

// maxNoteLines allows for folded fields.
const maxNoteLines = 16

// findNotes returns the notes among the lines of a body. Quoted ones are not.
func findNotes(lines []string) []note {
	var notes []note
	previousEnd := 0
	for i, line := range lines {
		file, hasHost := attachmentPath(line)
		if file == nil {
			continue
		}
		top := i
		for top > previousEnd && i-top < maxNoteLines && !isDivider(lines[top-1]) {
			top--
		}
		n := note{start: top, end: i + 1, path: file, irregular: !hasHost || i+1 < len(lines) && !strings.HasSuffix(line, "\n")}
		if top > previousEnd && isDivider(lines[top-1]) {
			n.start--
			n.irregular = n.irregular || !isDashed(lines[n.start]) || n.start > 0 && !strings.HasSuffix(lines[n.start-1], "\n")
		} else if top > 0 {
			continue
		}
		for top < i && strings.TrimSpace(lines[top]) == "" {
			top++
		}
		if top < i && n.describe(lines[top+1:i]) {
			notes = append(notes, n)
			previousEnd = n.end
		}
	}
	return notes
}

// AttachmentPaths returns the file that each unquoted note in a volume's text
// names, as a path from the archive's folder. The note's host is never used.
func AttachmentPaths(text []byte) (paths []string) {
	for _, line := range splitLines(string(text)) {
		if file, _ := attachmentPath(strings.TrimRight(line, "\r\n")); file != nil {
			paths = append(paths, "attachments/"+strings.Join(file, "/"))
		}
	}
	return paths
}

// isDivider reports whether line stands between two parts. In Vietnamese it is not of dashes.
func isDivider(line string) bool {
	return isDashed(line) || strings.HasPrefix(line, "━━━━━") && gluedDivider.MatchString(line)
}

func isDashed(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "-----") && strings.HasSuffix(line, "-----") && strings.Trim(line, "- ") != ""
}

// attachmentPath returns the path under attachments/ in a note's last line, or nil.
// No element of it can lead out of that folder.
func attachmentPath(line string) (parts []string, hasHost bool) {
	const folder = "/attachments/"
	i := strings.LastIndex(line, folder)
	if i < 0 || line[0] == '>' || line[0] == ' ' {
		return nil, false
	}
	_, link, labelled := strings.Cut(line[:i], ":")
	if hasHost = strings.Contains(link, ":"); !labelled || !hasHost && (strings.HasPrefix(link, "//") || strings.Contains(strings.TrimSpace(link), " ")) {
		return nil, false
	}
	rest, err := url.PathUnescape(strings.TrimRight(line[i+len(folder):], "> \n"))
	if err != nil || strings.ContainsAny(rest, "\\:\x00") {
		return nil, false
	}
	parts = strings.Split(rest, "/")
	for _, part := range parts {
		if part == "" || part[0] == '.' {
			return nil, false
		}
	}
	return parts, hasHost
}

// describe sets the type and name from the lines between a note's first and its
// last, and reports whether they have the shape of a note.
func (n *note) describe(lines []string) bool {
	var values []string
	for _, line := range lines {
		_, value, isField := strings.Cut(line, ":")
		switch folded := line[0] == ' ' || line[0] == '\t'; {
		case folded && len(values) > 0:
			values[len(values)-1] += " " + strings.TrimSpace(line)
		case isField:
			values = append(values, strings.TrimSpace(value))
		default:
			return false
		}
	}
	stored := n.path[len(n.path)-1]
	switch len(values) {
	case 0:
		n.mediaType = htmlType
		return strings.HasPrefix(path.Ext(stored), ".htm")
	case 1:
		n.mediaType, n.name = plainType, fileName(values[0])
	case 4:
		n.mediaType = messageType
		if t, _, err := mime.ParseMediaType(values[1]); err == nil && strings.Contains(t, "/") && !strings.Contains(values[2], ":") {
			n.mediaType, n.name = t, fileName(values[0])
			if n.name == "" {
				n.name = stored
			}
			if strings.HasPrefix(t, "multipart/") { // its boundary is lost
				n.mediaType = "application/octet-stream"
			}
		}
	default:
		return false
	}
	return true
}

// fileName returns name, or "" if it is "not available" in some language.
func fileName(name string) string {
	isPhrase := strings.ContainsFunc(name, func(c rune) bool { return c == ' ' || c >= utf8.RuneSelf })
	if isPhrase && !strings.Contains(name, ".") {
		return ""
	}
	return name
}

// WithoutNotes returns a body less its notes, and whether one of them stood for HTML.
func WithoutNotes(body string) (rest string, hadHTML bool) {
	if !strings.Contains(body, "/attachments/") {
		return body, false
	}
	lines := splitLines(body)
	for _, n := range findNotes(lines) {
		clear(lines[n.start:n.end])
		hadHTML = hadHTML || n.mediaType == htmlType
	}
	return strings.Join(lines, ""), hadHTML
}

// ScrubbedFolder is the name that Mailman gives the folder for a message's parts.
func ScrubbedFolder(id string) string {
	sum := sha1.Sum([]byte("<" + id + ">"))
	return hex.EncodeToString(sum[:2]) + hex.EncodeToString(sum[18:])
}
