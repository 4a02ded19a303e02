package patch

import "strings"

// MessageEnd returns where the commit message in a patch's text ends: at the
// "---" line or the signature, or else at the diffstat or the first of its files.
func MessageEnd(text string, files []File) int {
	if len(files) > 0 {
		text = text[:files[0].Start]
	}
	end := 0
	for line := range strings.Lines(text) {
		if line == "-- \n" {
			break
		}
		if isDivider(line) {
			return end
		}
		end += len(line)
	}
	return DiffstatStart(text[:end])
}

// isDivider reports whether a line is the "---" at which git am ends a commit message.
func isDivider(line string) bool {
	return strings.HasPrefix(line, "---") && strings.TrimSpace(line) == "---"
}

// DiffstatStart returns where a text's diffstat starts, or its length.
func DiffstatStart(text string) int {
	if stat := Diffstat(text, nil); len(stat) > 0 {
		return strings.LastIndexByte(text[:stat[0].NameStart], '\n') + 1
	}
	return len(text)
}

// TrailerBlock returns the range of a commit message's last paragraph if it
// holds trailers, and else the empty range at the end of its last line of text.
func TrailerBlock(commit string) (start, end int) {
	found, inParagraph, at := false, false, 0
	for line := range strings.Lines(commit) {
		blank := strings.TrimSpace(line) == ""
		if !blank {
			if !inParagraph {
				start, found = at, false
			}
			found = found || IsTrailer(line)
			end = at + len(line)
		}
		inParagraph = !blank
		at += len(line)
	}
	if !found {
		return end, end
	}
	return start, end
}

// IsTrailer tells "Signed-off-by: ..." and "Fixes: ..." from "Note: ...".
func IsTrailer(line string) bool {
	name, _, _ := strings.Cut(line[:min(len(line), 12)], ":")
	switch strings.ToLower(name) {
	case "fixes", "link", "closes", "cc", "change-id":
		return true
	}
	return IsTag(line)
}

// IsTag reports whether text starts as "Reviewed-by:" and its like do.
func IsTag(text string) bool {
	name, _, found := strings.Cut(text, ":")
	return found && endsInBy(name) && !strings.Contains(name, " ")
}
