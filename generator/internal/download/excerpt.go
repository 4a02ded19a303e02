package download

import (
	"bytes"
	"crypto/sha256"
	"hash"
	"io"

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
	for i, e := range m.Entries {
		sum := summer{Hash: sha256.New()}
		var stored, wanted bytes.Buffer
		var to io.Writer = &sum
		if e.ForGitAm {
			to = io.MultiWriter(&sum, &stored)
		}
		if err := (Entry{Mail: e.Mail, Time: e.Time, To: e.To}).write(to, mail); err != nil {
			return nil, err
		}
		excerpts[i] = Excerpt{Month: e.Month, Size: sum.size, Sum: [sha256.Size]byte(sum.Sum(nil))}
		if !e.ForGitAm {
			continue
		}
		if err := e.write(&wanted, mail); err != nil {
			return nil, err
		}
		excerpts[i].Lead, excerpts[i].Skip = difference(wanted.Bytes(), stored.Bytes())
	}
	return excerpts, nil
}

// difference returns what must take the place of the first skip bytes of stored.
// Making a patch ready changes its header and commit message, and seldom its diff.
func difference(wanted, stored []byte) (lead []byte, skip int) {
	end, skip := len(wanted), len(stored)
	for end > 0 && skip > 0 && wanted[end-1] == stored[skip-1] {
		end, skip = end-1, skip-1
	}
	return bytes.Clone(wanted[:end]), skip
}

// A summer hashes and counts what is written to it.
type summer struct {
	hash.Hash
	size int
}

func (s *summer) Write(data []byte) (int, error) {
	s.size += len(data)
	return s.Hash.Write(data)
}
