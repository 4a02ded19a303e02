package mailtext

import (
	"github.com/threadpress/threadpress/generator/internal/bidi"
	"github.com/threadpress/threadpress/generator/internal/language"
	"github.com/threadpress/threadpress/generator/internal/link"
)

// AppendLinked appends prose as HTML, with links made of its URLs and of the
// Message-IDs and commits that href knows. See [Text.Append] for href.
func AppendLinked(dst []byte, text string, href func(id string) string, words *language.Catalogue) []byte {
	text = bidi.Prose(text)
	done := 0
	for s := range link.Find(text) {
		toMessage := ""
		if s.ID != "" && href != nil {
			toMessage = href(s.ID)
		}
		if toMessage == "" && !s.URL {
			continue
		}
		found := text[s.Start:s.End]
		dst = append(appendWithCommits(dst, text[done:s.Start], href, words), `<a href="`...)
		if s.URL {
			dst = append(appendAttribute(dst, link.Href(found)), `" rel=nofollow>`...)
		} else {
			dst = append(appendAttribute(dst, toMessage), `">`...)
		}
		dst = append(AppendEscaped(dst, found), "</a>"...)
		if s.URL && toMessage != "" {
			dst = appendArchiveMark(dst, toMessage, words)
		}
		done = s.End
	}
	return appendWithCommits(dst, text[done:], href, words)
}

// appendArchiveMark appends the link that follows one to another site, and leads to the same mail here.
func appendArchiveMark(dst []byte, url string, words *language.Catalogue) []byte {
	dst = append(appendAttribute(append(dst, `<a class=h href="`...), url), `" aria-label="`...)
	return append(appendAttribute(dst, words.T("in this archive")), `"></a>`...)
}
