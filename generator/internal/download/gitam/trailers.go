package gitam

import (
	"strings"

	"github.com/threadpress/threadpress/generator/internal/patch"
)

// addTrailers puts trailers at the end of a commit message's trailer block, or
// in a new one.
func addTrailers(commit string, trailers []string) string {
	if commit != "" && !strings.HasSuffix(commit, "\n") {
		commit += "\n"
	}
	start, end := patch.TrailerBlock(commit)
	has := map[string]bool{}
	for line := range strings.Lines(commit[start:end]) {
		has[strings.ToLower(strings.TrimSpace(line))] = true
	}
	var out strings.Builder
	out.WriteString(commit[:end])
	if start == end {
		out.WriteByte('\n')
	}
	for _, trailer := range trailers {
		trailer = strings.Join(strings.Fields(trailer), " ")
		if key := strings.ToLower(trailer); !has[key] {
			has[key] = true
			out.WriteString(trailer + "\n")
		}
	}
	return out.String()
}
