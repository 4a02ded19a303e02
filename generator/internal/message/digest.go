package message

import (
	"encoding/binary"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/threadpress/threadpress/generator/internal/body/quote"
)

// Digest identifies what the author wrote. It is equal for copies of a message
// that differ only in transport, a list's subject tag or its footer.
func (m *Message) Digest() [16]byte {
	sums := make([]byte, 0, 128)
	add := func(sum xxh3.Uint128) {
		sums = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(sums, sum.Hi), sum.Lo)
	}
	add(xxh3.HashString128(strings.ToLower(m.From.Address)))
	add(xxh3.HashString128(bareSubject(m.Subject)))
	// A footer may bring a signature mark of its own before it.
	text := strings.TrimPrefix(m.Text, m.invitation)
	add(xxh3.HashString128(strings.TrimLeft(strings.TrimRight(text[:Footer(text)], "- \t\n"), "\n")))
	for _, a := range m.Attachments {
		if a.Found && a.Name == "" {
			continue // lists strip the alternatives to a text
		}
		add(xxh3.HashString128(a.Name))
		if a.Text != "" {
			add(xxh3.HashString128(strings.TrimRight(a.Text, "\n")))
		} else {
			add(xxh3.Hash128(a.Data))
		}
	}
	return xxh3.Hash128(sums).Bytes()
}

// Topic returns what lists and archivers leave alone of the subject.
func (m *Message) Topic() string { return bareSubject(m.Subject) }

// Footer returns the offset of the line where a trailing list footer starts, or
// len(text). A footer is a rule and a few lines that say how to leave the list.
// Mail that passed through several lists may have several. A footer lies below
// every quote.
func Footer(text string) int {
	// Most mail has no footer, and need not be searched for quotes.
	if footerStart(text) == len(text) {
		return len(text)
	}
	from := quote.End(text)
	return from + footerStart(text[from:])
}

func footerStart(text string) int {
	const maxLines = 14
	start := len(text)
	end := len(strings.TrimRight(text, " \t\n"))
	for blockEnd, lines := end, 0; end > 0 && lines <= maxLines; lines++ {
		at := strings.LastIndexByte(text[:end], '\n') + 1
		line := text[at:end]
		switch {
		case isRule(line):
			if block := strings.TrimSpace(text[end:blockEnd]); isFooterText(block) {
				start, lines = at, 0
			} else if block != "" {
				return start
			}
			blockEnd = at
		case strings.HasPrefix(line, "+"), strings.HasPrefix(line, "@@"):
			return start
		}
		end = at - 1
	}
	return start
}

// isRule reports whether line is a signature mark or drawn across the page. The
// "---" of a patch is neither.
func isRule(line string) bool {
	if line == "" || strings.IndexByte("-_=~*", line[0]) < 0 {
		return false
	}
	drawn := strings.TrimRight(line, " ")
	return strings.Trim(drawn, "-_=~*") == "" && (len(drawn) >= 8 || drawn == "--" || drawn == "-" || line == "--- ")
}

func isFooterText(block string) bool {
	const longest = 2000
	if len(block) > longest {
		return false
	}
	first, _, _ := strings.Cut(block, "\n")
	return strings.HasSuffix(strings.TrimSpace(first), " mailing list") && len(strings.Fields(first)) <= 4 ||
		containsAny(block, "to unsubscribe", "unsubscribe:", "unsubscribe send", "/listinfo/", "mailing list -- ",
			"you received this message because", "groups.io links", "yahoo! groups links")
}
