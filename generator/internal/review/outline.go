package review

import (
	"sort"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/patch"
)

// An outline is what counts in a posting when versions are compared.
type outline struct {
	title         string
	message, diff listing
}

// A listing is lines to be compared.
type listing struct {
	lines    []string // without line ends
	headings []heading
	hunks    []Range // of a diff: the lines of each, less its "@@"
}

// A heading names the lines of a listing from first on.
type heading struct {
	first         int
	name, section string
}

func outlines(postings []Posting) []outline {
	all := make([]outline, len(postings))
	for i, p := range postings {
		files := patch.Parse(p.Text)
		all[i] = outline{p.Title, listMessage(p.Title, p.Text[:patch.MessageEnd(p.Text, files)]), listDiff(p.Text, files)}
	}
	return all
}

func listMessage(title, commit string) listing {
	lines := append(make([]string, 0, strings.Count(commit, "\n")+3), strings.ReplaceAll(title, "\n", " "))
	if commit = strings.Trim(commit, "\n"); commit != "" {
		lines = append(lines, "")
	}
	for line := range strings.Lines(commit) {
		lines = append(lines, strings.TrimRight(line, " \t\r\n"))
	}
	return listing{lines: lines, headings: []heading{{name: "Commit message"}}}
}

// listDiff lists a diff without what changes at every rebase.
func listDiff(text string, files []patch.File) listing {
	if len(files) == 0 {
		return listing{}
	}
	l := listing{lines: make([]string, 0, strings.Count(text[files[0].Start:], "\n")+1)}
	for _, f := range files {
		l.headings = append(l.headings, heading{first: len(l.lines), name: f.Path()})
		l.lines = append(l.lines, " ## "+describe(f)+" ##")
		headerEnd := f.End
		if len(f.Hunks) > 0 {
			headerEnd = f.Hunks[0].Start
		}
		for line := range strings.Lines(text[f.Start:headerEnd]) {
			if line = strings.TrimSuffix(line, "\n"); tellsOfChange(line) {
				l.lines = append(l.lines, " "+line)
			}
		}
		for _, h := range f.Hunks {
			l.headings = append(l.headings, heading{len(l.lines), f.Path(), h.Section})
			l.lines = append(l.lines, strings.TrimSpace("@@ "+h.Section))
			first := len(l.lines)
			for line := range strings.Lines(text[h.Body:h.End]) {
				if line == "\n" {
					line = " " // a mailer took the space off an empty context line
				}
				l.lines = append(l.lines, strings.TrimSuffix(line, "\n"))
			}
			l.hunks = append(l.hunks, Range{first, len(l.lines)})
		}
	}
	return l
}

func describe(f patch.File) string {
	switch {
	case f.OldPath == "":
		return f.NewPath + " (new)"
	case f.NewPath == "":
		return f.OldPath + " (deleted)"
	}
	return f.NewPath
}

// tellsOfChange is true for the lines of a file's header that give a mode, a
// rename or binary data, and false for those that only repeat its name and hashes.
func tellsOfChange(line string) bool {
	switch word, _, _ := strings.Cut(line, " "); word {
	case "diff", "index", "Index:", "---", "+++", "similarity", "dissimilarity":
		return false
	}
	return strings.Trim(line, "=") != ""
}

// headingAt returns the heading that a line stands under.
func (l *listing) headingAt(line int) heading {
	after := sort.Search(len(l.headings), func(i int) bool { return l.headings[i].first > line })
	if after == 0 {
		return heading{}
	}
	return l.headings[after-1]
}
