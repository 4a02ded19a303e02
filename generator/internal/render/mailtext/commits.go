package mailtext

import (
	"strings"

	"github.com/threadpress/threadpress/generator/internal/commits/trace"
	"github.com/threadpress/threadpress/generator/internal/language"
)

// CommitLinks is what href returns for a commit's hash: its address outside the
// site and the link to its patch, of which one may be empty.
func CommitLinks(outside, patch string) string { return patch + " " + outside }

// appendWithCommits appends prose that has no other links. href knows a hash from a
// Message-ID by its lack of an @.
func appendWithCommits(dst []byte, text string, href func(id string) string, words *language.Catalogue) []byte {
	done := 0
	if href != nil {
		for at, hash := range trace.Hashes(text) {
			if patch, outside, known := strings.Cut(href(hash), " "); known {
				dst, done = AppendCommit(AppendEscaped(dst, text[done:at]), hash, outside, patch, words), at+len(hash)
			}
		}
	}
	return AppendEscaped(dst, text[done:])
}

// AppendCommit appends a hash as a link. Like a URL of a message, it leads outside
// if it can, and a mark after it then leads to the patch in this archive.
func AppendCommit(dst []byte, hash, outside, patch string, words *language.Catalogue) []byte {
	if outside == "" {
		outside, patch = patch, ""
	}
	if outside == "" {
		return append(dst, hash...)
	}
	dst = append(appendAttribute(append(dst, `<a href="`...), outside), `">`...)
	if dst = append(append(dst, hash...), "</a>"...); patch != "" {
		dst = appendArchiveMark(dst, patch, words)
	}
	return dst
}
