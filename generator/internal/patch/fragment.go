package patch

import "strings"

// ParseFragment returns the pieces of diff in a quote whose marks have been
// taken off. Reviewers cut a patch anywhere, so counts are ignored, a File may
// have no header and no path, and a Hunk no @@ line. Lines with neither are
// taken only if they read as code, since prose has lists with - and + too.
func ParseFragment(text string) []File {
	var files []File
	for pos := 0; pos < len(text); {
		f, ok := readHeader(text, pos)
		if !ok {
			f = File{Start: pos, End: pos}
		}
		stop := f.readUncounted(text, ok)
		if f.End > pos {
			files = append(files, f)
			pos = f.End
		} else if stop > pos {
			pos = stop
		} else {
			_, pos = lineAt(text, pos)
		}
	}
	return files
}

// readUncounted adds the hunks that start at f.End. If there are none, it returns
// the offset before which it is no use looking again.
func (f *File) readUncounted(text string, named bool) (stop int) {
	for {
		line, body := lineAt(text, f.End)
		_, section, numbered := parseHunkLine(line)
		if !numbered {
			if len(f.Hunks) > 0 || !isMarked(line) && !strings.HasPrefix(line, "\t") {
				return f.End
			}
			body = f.End
		}
		r := readRun(text, body, line, numbered || named)
		if !numbered && !r.isCode() && (!named || r.added+r.removed == 0) {
			return r.end
		}
		f.Hunks = append(f.Hunks, Hunk{Start: f.End, Body: body, End: r.end, Section: section})
		f.End, f.Added, f.Removed = r.end, f.Added+r.added, f.Removed+r.removed
	}
}

// A run is a stretch of lines that could all belong to a hunk.
type run struct {
	end            int
	added, removed int
	code           bool // a changed line reads as code
	inCode         bool // a line of context does
	unspaced       int  // added lines with no space after the mark, unlike a list
	bullets        int  // changed lines that read as items of a list
}

func (r *run) isCode() bool {
	return r.code || r.unspaced >= 2 && r.unspaced > r.bullets ||
		r.bullets == 0 && (r.unspaced == 1 && r.removed > 0 || r.inCode && r.added > 0)
}

// readRun reads the run at pos. Once it is sure to be a diff, the tail of a
// wrapped line does not end it.
func readRun(text string, pos int, previous string, sure bool) run {
	r := run{end: pos}
	for pos < len(text) {
		line, next := lineAt(text, pos)
		switch {
		case line == "":
			if startsHunk(text[next:]) {
				r.end = next
			}
		case isMarked(line) || line[0] == '\t':
			if line[0] == '-' && endsRun(text, pos, sure || r.code) {
				return r
			}
			r.addEvidence(line)
			r.end = next
		case !sure && !r.code || endsHunk(line) || !isWrapped(previous, line) || !isMarked(text[next:]):
			return r
		}
		previous, pos = line, next
	}
	return r
}

// endsRun reports whether the line at pos is a signature mark, a rule or a
// file header rather than a removal.
func endsRun(text string, pos int, sure bool) bool {
	if !strings.HasPrefix(text[pos:], "--") {
		return false
	}
	line, next := lineAt(text, pos)
	if strings.TrimRight(line, "- "+noBreakSpace) == "" {
		return !sure || !isMarked(text[next:])
	}
	return strings.HasPrefix(line, "--- ") && strings.HasPrefix(text[next:], "+++ ")
}

// addEvidence notes what one line says for or against the run being a diff.
func (r *run) addEvidence(line string) {
	mark, rest := line[0], strings.TrimRight(line[1:], " ")
	switch mark {
	case '+':
		r.added++
	case '-':
		r.removed++
	default:
		content := strings.TrimSpace(line)
		r.inCode = r.inCode || content != "" && readsAsCode(content)
		return
	}
	if r.code || rest == "" {
		return
	}
	content := strings.TrimLeft(rest, " \t"+noBreakSpace)
	switch {
	case content == "" || isDigit(content[0]): // a vote, a telephone number or a row of figures
	case strings.HasPrefix(rest, " * "): // within a comment
		r.code = true
	case rest[0] == ' ' && len(rest) == len(content)+1 && content != "*/":
		// A list item, unless Gmail has squeezed the indent to one space.
		r.bullets++
		r.code = mark == '+' && (strings.HasSuffix(rest, ");") || strings.HasSuffix(rest, ") {"))
	case readsAsCode(content):
		r.code = true
	case len(rest) > len(content):
		indented := rest[0] == '\t' || len(rest)-len(content) >= 4
		r.code = indented && (mark == '+' && rest[0] == '\t' || strings.ContainsAny(content, "=_") || hasCall(content))
		if mark == '+' && indented {
			r.unspaced++
		}
	case mark == '+' && !hasAnyPrefix(rest, "+", "-", "=") && !addsRecipient(rest):
		r.unspaced++
	}
}

func readsAsCode(s string) bool {
	if hasAnyPrefix(s, "#include", "#define", "#if", "#endif", "/*", "*/", "// ") {
		return true
	}
	switch s[len(s)-1] {
	case '{', '}':
		return true
	case ';':
		return strings.ContainsAny(s, "=_*)}") || !strings.Contains(s, " ") || hasAnyPrefix(s, "return ", "goto ", "int ")
	case ')', ',':
		return hasCall(s) && hasAnyPrefix(s, "static ", "int ", "void ", "struct ", "func ", "def ")
	}
	return false
}

// hasCall reports whether a bracket opens straight after a name.
func hasCall(s string) bool {
	i := strings.IndexByte(s, '(')
	return i > 0 && s[i-1] != ' '
}

// addsRecipient recognises "+Cc Mira" and "+mira@example.org".
func addsRecipient(s string) bool {
	word, _, _ := strings.Cut(s, " ")
	return strings.EqualFold(strings.TrimSuffix(word, ":"), "cc") || strings.Contains(word, "@")
}
