package pipermail

import (
	"bytes"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"
)

// IsObscured reports whether the sender in an mbox separator is an address with
// words in place of its "@".
func IsObscured(sender string) bool {
	_, _, _, ok := splitObscured(sender)
	return ok
}

// splitObscured splits "user at host". Some languages take two words for "at".
func splitObscured(s string) (local, at, domain string, ok bool) {
	first, last := strings.IndexByte(s, ' '), strings.LastIndexByte(s, ' ')
	if end := strings.LastIndex(s, `" `); end > 0 && s[0] == '"' {
		first = end + 1
	}
	if first <= 0 || last <= first {
		return "", "", "", false
	}
	local, at, domain = s[:first], s[first+1:last], s[last+1:]
	ok = at != "" && strings.Count(at, " ") <= 1 && !strings.Contains(local, "@") &&
		domain != "" && strings.TrimFunc(domain, isDomainChar) == "" &&
		(at == "at" || strings.Contains(domain, "."))
	return local, at, domain, ok
}

func isAlphanumeric(c rune) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}

func isDomainChar(c rune) bool { return isAlphanumeric(c) || c == '.' || c == '-' || c == '_' }

func isLocalChar(c rune) bool { return isDomainChar(c) || strings.ContainsRune("+=%$'", c) }

// Restore puts the "@" back, where that is certain, in a message with LF line ends
// that an archiver wrote. It returns any other message as it is. obscuredSender says
// that the message's mbox separator [IsObscured].
func Restore(msg []byte, obscuredSender bool) []byte {
	archiver := ArchiverOf(msg)
	if archiver == NoArchiver && !obscuredSender {
		return msg
	}
	address, _, _ := fromAddress(msg)
	_, at, _, obscuredFrom := splitObscured(strings.TrimSpace(address))
	identified := hasID(msg)
	if obscuredSender || obscuredFrom && identified {
		msg = restoreAddresses(msg)
	}
	switch {
	case !identified:
	case archiver == HyperKitty:
		return restoreExport(msg)
	case obscuredFrom:
		head, body, _ := bytes.Cut(msg, []byte("\n\n"))
		if text := spelling(" " + at + " ").restore(string(body)); text != string(body) {
			return slices.Concat(head, []byte("\n\n"+text))
		}
	}
	return msg
}

// fromAddress returns what precedes the name in Pipermail's From field, and its range.
func fromAddress(msg []byte) (address string, start, end int) {
	start, end = findField(msg, "From:")
	address, _, _ = strings.Cut(string(msg[start:end]), " (")
	return address, start, start + len(address)
}

// restoreAddresses mends the From field, and each address that is in angle brackets
// or after "mailto:" and has a real top-level domain.
func restoreAddresses(msg []byte) []byte {
	address, start, end := fromAddress(msg)
	if local, at, domain, ok := splitObscured(strings.TrimSpace(address)); ok {
		msg = bytes.Join([][]byte{msg[:start], []byte(" " + local + "@" + domain), msg[end:]}, nil)
		if at != "at" {
			msg = restoreMarked(msg, " "+at+" ")
		}
	}
	return restoreMarked(msg, " at ")
}

func restoreMarked(msg []byte, at string) []byte {
	var out []byte
	copied := 0
	for from := 0; ; {
		i := bytes.Index(msg[from:], []byte(at))
		if i < 0 {
			break
		}
		i += from
		from = i + len(at)
		if isMarkedAddress(msg[:i], msg[from:]) {
			out = append(append(out, msg[copied:i]...), '@')
			copied = from
		}
	}
	if out == nil {
		return msg
	}
	return append(out, msg[copied:]...)
}

// isMarkedAddress reports whether the word between before and after must be an "@".
func isMarkedAddress(before, after []byte) bool {
	opening := bytes.TrimRightFunc(before, isLocalChar)
	closing := bytes.TrimLeftFunc(after, isDomainChar)
	bracketed := bytes.HasSuffix(opening, []byte("<")) && len(closing) > 0 && (closing[0] == '>' || closing[0] == '<')
	if len(opening) == len(before) || !bracketed && !bytes.HasSuffix(opening, []byte("mailto:")) {
		return false
	}
	return hasRealEnding(string(after[:len(after)-len(closing)]))
}

// hasRealEnding reports whether a name ends in a real top-level domain.
func hasRealEnding(domain string) bool {
	domain = strings.ToLower(strings.TrimRight(domain, "."))
	dot := strings.LastIndexByte(domain, '.')
	if dot <= 0 {
		return false
	}
	_, isReal := publicsuffix.PublicSuffix("x" + domain[dot:])
	return isReal
}
