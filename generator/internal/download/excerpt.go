package download

import (
	"crypto/sha256"

	"github.com/threadpress/threadpress/generator/internal/scan"
)

// An Excerpt says how to make one entry of an mbox from a month's mail: it is
// Lead, and then that month's entry without its first Skip bytes.
type Excerpt struct {
	Month string
	Size  int // of the month's entry
	Sum   [sha256.Size]byte
	Lead  []byte
	Skip  int
}

// Excerpts describes the file instead of writing it.
func (m Mbox) Excerpts(mail scan.Reader) ([]Excerpt, error) {
	excerpts := make([]Excerpt, len(m.Entries))
	var stored []byte
	for i, e := range m.Entries {
		var err error
		if stored, err = (Entry{Mail: e.Mail, Time: e.Time, To: e.To}).appendTo(stored[:0], mail); err != nil {
			return nil, err
		}
		excerpts[i] = Excerpt{Month: e.Month, Size: len(stored), Sum: sha256.Sum256(stored)}
		if !e.ForGitAm {
			continue
		}
		// Making a patch ready changes its header and commit message, and seldom its diff.
		wanted, err := e.appendTo(nil, mail)
		if err != nil {
			return nil, err
		}
		lead, skip := len(wanted), len(stored)
		for lead > 0 && skip > 0 && wanted[lead-1] == stored[skip-1] {
			lead, skip = lead-1, skip-1
		}
		excerpts[i].Lead, excerpts[i].Skip = wanted[:lead], skip
	}
	return excerpts, nil
}
