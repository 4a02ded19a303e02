package spam

import (
	"bufio"
	"cmp"
	"encoding/hex"
	"fmt"
	"io"
	"strings"
	"time"
	"unicode"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/body"
	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/redact"
)

// Write writes a line for each suspect of a, in the format of remove_file. It starts with
// the ID, or with its hash if IDs are hidden or this one could be read as something else.
func Write(w io.Writer, suspects []Suspect, a *archive.Archive, hideIDs bool) error {
	misread := misreadIDs(suspects, a)
	out := bufio.NewWriter(w)
	for _, s := range suspects {
		name := s.ID
		if hideIDs || misread[name] {
			name = hex.EncodeToString(s.Hash[:])
		}
		c := s.Copies[0]
		sender := strings.TrimSpace(strings.TrimSuffix(c.From.Name+" <"+strings.Trim(c.From.Address, "<>")+">", "<>"))
		fmt.Fprintf(out, "%s  # %s | %s | %s | %s\n", name, time.Unix(c.Time, 0).UTC().Format(time.DateOnly),
			oneField(sender), cmp.Or(oneField(c.Subject), "(no subject)"), s.Reason)
	}
	return out.Flush()
}

// misreadIDs returns the suspects' IDs that, as lines of remove_file, would not name just
// their own message. A spammer chooses the ID, and can make it a link to real mail.
func misreadIDs(suspects []Suspect, a *archive.Archive) map[string]bool {
	misread := map[string]bool{}
	var ids []string
	for _, s := range suspects {
		misread[s.ID] = true
		if s.ID[0] != '#' && !strings.ContainsFunc(s.ID, func(c rune) bool { return c == '/' || c == ' ' || !unicode.IsPrint(c) }) {
			ids = append(ids, s.ID)
		}
	}
	gate := redact.New(redact.Policy{Remove: ids})
	var namesOther []string
	for _, m := range a.Messages {
		_, entries := gate.Removes(&message.Message{ID: m.ID, FormerIDs: m.FormerIDs})
		for _, entry := range entries {
			if entry == m.ID {
				delete(misread, entry)
			} else {
				namesOther = append(namesOther, entry)
			}
		}
	}
	for _, id := range namesOther {
		misread[id] = true
	}
	return misread
}

// oneField shortens text from mail, and takes out what could end its field or its
// line, command a terminal, or reorder what stands beside it.
func oneField(text string) string {
	const longest = 120
	text = strings.Map(func(c rune) rune {
		if !unicode.IsPrint(c) || c == '|' {
			return ' '
		}
		return c
	}, text)
	return body.Clip(strings.Join(strings.Fields(text), " "), longest)
}
