package patch

import (
	"path"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/body/quote"
)

// A StatLine is a line of a diffstat, such as " src/ramp.c | 3 ++-". The graph
// is its run of + and -, and is empty for a binary file or a bare rename.
type StatLine struct {
	NameStart, NameEnd   int
	GraphStart, GraphEnd int
	File                 int // index in the files given, or -1 if it is not among them
}

// maxNamesakes bounds the search among files that have the same base name.
const maxNamesakes = 64

// Diffstat returns the diffstat lines that stand outside quotes and files,
// which are those that Parse found in text.
func Diffstat(text string, files []File) []StatLine {
	var stats []StatLine
	var byBase map[string][]int
	quotes := quote.NewScanner(text)
	for pos, ahead := 0, files; pos < len(text); {
		if len(ahead) > 0 && pos >= ahead[0].Start {
			pos, ahead = ahead[0].End, ahead[1:]
			continue
		}
		line, next := lineAt(text, pos)
		if depth, _ := quotes.Line(pos, next); depth > 0 {
			pos = next
			continue
		}
		if s, ok := parseStatLine(line, pos); ok {
			if byBase == nil {
				byBase = indexByBase(files)
			}
			s.File = findFile(files, byBase, text[s.NameStart:s.NameEnd])
			stats = append(stats, s)
		}
		pos = next
	}
	return stats
}

// parseStatLine reads the line that starts at offset pos.
func parseStatLine(line string, pos int) (StatLine, bool) {
	left, right, ok := strings.Cut(line, "| ")
	if !ok {
		return StatLine{}, false
	}
	name := strings.TrimSpace(left)
	right = strings.TrimLeft(right, " ")
	count, graph, counted := cutNumber(right)
	if strings.HasPrefix(right, "Bin") && (len(right) == 3 || right[3] == ' ') {
		graph, counted = "", true
	}
	graph = strings.TrimLeft(graph, " ")
	start := pos + len(line) - len(graph)
	graph = strings.TrimRight(graph, " ")
	if name == "" || !counted || strings.Trim(graph, "+-!") != "" || graph == "" && (count > 0 || line[0] != ' ') {
		return StatLine{}, false
	}
	nameStart := pos + strings.Index(left, name)
	return StatLine{NameStart: nameStart, NameEnd: nameStart + len(name), GraphStart: start, GraphEnd: start + len(graph)}, true
}

func indexByBase(files []File) map[string][]int {
	byBase := make(map[string][]int, len(files))
	for i, f := range files {
		if base := path.Base(f.Path()); len(byBase[base]) < maxNamesakes {
			byBase[base] = append(byBase[base], i)
		}
	}
	return byBase
}

// findFile returns the one file that a diffstat's name can stand for, or -1.
func findFile(files []File, byBase map[string][]int, name string) int {
	name, shortened := strings.CutPrefix(newName(name), "...")
	found := -1
	for _, i := range byBase[path.Base(name)] {
		if p := files[i].Path(); p == name {
			return i
		} else if shortened && strings.HasSuffix(p, name) {
			if found >= 0 {
				return -1
			}
			found = i
		}
	}
	return found
}

// newName resolves "old => new" and "dir/{old => new}/file".
func newName(name string) string {
	before, after, renamed := strings.Cut(name, " => ")
	if !renamed {
		return unquote(name)
	}
	middle, tail, braced := strings.Cut(after, "}")
	if !braced {
		return unquote(after)
	}
	head, _, opened := strings.Cut(before, "{")
	if !opened { // shortening took the brace
		head = "..."
	}
	return strings.TrimPrefix(strings.Replace(head+middle+tail, "//", "/", 1), "/")
}
