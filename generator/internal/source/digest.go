package source

import (
	"bytes"

	"github.com/threadpress/threadpress/generator/internal/digest"
	"github.com/threadpress/threadpress/generator/internal/state"
)

// A Digest is an entry that bundles posts.
type Digest struct {
	Entry
	Form  digest.Form
	Posts []Entry  // each has the digest's place for its own
	Rest  []string // as in [digest.Digest]
}

// aloneKey is for the note that an entry is no digest, which may spare the unpacking of its file.
func aloneKey(e Entry) state.Key { return noteKey("alone", e.Key) }

// Digest takes the message of an entry apart, or returns nil if it is no digest.
func (s *Store) Digest(e Entry) (*Digest, error) {
	if s.notes().Get(aloneKey(e)) != nil {
		return nil, nil
	}
	raw, err := s.Read(e.Locator, nil)
	if err != nil {
		return nil, err
	}
	split, ok := digest.Split(raw)
	if !ok {
		s.notes().Put(aloneKey(e), &Note{Alone: true})
		return nil, nil
	}
	from := e.Locator.origin
	if s.origin(e.Locator).git != nil {
		from = s.register(origin{name: s.Where(e.Locator)}, false)
	}
	d := &Digest{Entry: e, Form: split.Form, Rest: split.Rest}
	for _, post := range split.Posts {
		stored, err := s.spool.add(bytes.NewReader(post.Raw))
		if err != nil {
			return nil, err
		}
		entry := locate(stored, from, 0, max(int(e.Locator.line), 1), 0, post.Raw)
		entry.Arrival = post.Arrival
		d.Posts = append(d.Posts, entry)
	}
	return d, nil
}
