package redact

import (
	"regexp"

	"github.com/threadpress/threadpress/generator/internal/message"
)

// A BulkRule says which mail one list leaves out by its date or its subject.
type BulkRule struct {
	// The list keeps the mail from Start on and before End, in Unix seconds. 0 is no limit.
	Start, End int64
	// Subjects are valid regular expressions.
	Subjects []string
}

// IsEmpty reports whether the rule keeps all mail.
func (r BulkRule) IsEmpty() bool { return r.Start == 0 && r.End == 0 && len(r.Subjects) == 0 }

// Spans reports whether a date is among those that the rule keeps.
func (r BulkRule) Spans(date int64) bool { return date >= r.Start && (r.End == 0 || date < r.End) }

// A Sieve applies a [BulkRule]. It is safe for concurrent use.
type Sieve struct {
	BulkRule
	subjects []*regexp.Regexp
}

// Sieve returns the sieve of the list with that index.
func (p Policy) Sieve(list int) (s Sieve) {
	if p.Bulk != nil {
		s.BulkRule = p.Bulk[list]
	}
	for _, pattern := range s.Subjects {
		s.subjects = append(s.subjects, regexp.MustCompile(pattern))
	}
	return s
}

// Catches reports whether m is to be left out, and which patterns match its subject.
// No date leaves out mail that has none. It must be called before [Gate.Hide].
func (s Sieve) Catches(m *message.Message) (caught bool, patterns []string) {
	for i, subject := range s.subjects {
		if subject.MatchString(m.Subject) {
			patterns = append(patterns, s.Subjects[i])
		}
	}
	return !m.Date.IsZero() && !s.Spans(m.Date.Unix()) || patterns != nil, patterns
}
