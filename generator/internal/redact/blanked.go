package redact

import (
	"strings"

	"github.com/threadpress/threadpress/generator/internal/message"
)

// IsBlanked reports whether the sender of an edited mail has lost their address
// or some of their name. Such mail must not be tied to their other mail.
func IsBlanked(from message.Address) bool {
	return from.Address == "" || strings.Contains(from.Name, anonymousName) || strings.Contains(from.Name, redacted)
}
