package trait

import (
	"regexp"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/message/header"
)

var (
	// The fields are such as X-Spam-Flag, X-Spam-Status, X-Rspamd-Action and X-Bogosity.
	filterField = regexp.MustCompile(`(?i)^x-(spam|bogosity|.*spamd?-(flag|status|result|action))$`)
	spamVerdict = regexp.MustCompile(`(?i)^(default: )?(yes|true|spam|reject|add header|rewrite subject)\b`)
	spamSubject = regexp.MustCompile(`(?i)[\[{(*] ?(possible |probable |suspected )?spam\??[ :]?[\]})*]`)
)

// isFlagged reports whether a filter on the mail's way called it spam.
func isFlagged(subject string, raw []byte) bool {
	fields := header.Scan(header.Normalize(raw))
	for f, ok := fields.Next(); ok; f, ok = fields.Next() {
		if name := f.Name(); name[0]|' ' == 'x' && filterField.Match(name) && spamVerdict.MatchString(header.Unfold(f.Value())) {
			return true
		}
	}
	return strings.ContainsAny(subject, "[{(*") && spamSubject.MatchString(subject)
}
