package scan

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/parallel"
	"github.com/threadpress/threadpress/generator/internal/redact"
	"github.com/threadpress/threadpress/generator/internal/state"
)

// A treatment is how one mail is edited each time that it is read.
type treatment struct {
	redact.Treatment
	people *redact.People
}

// download returns a mail's bytes as they may be published.
func (s *Store) download(at location, raw []byte) []byte {
	download := s.gate.Download(raw)
	if at.treatment != nil {
		download, _ = at.treatment.Apply(download, s.charsets[at.list], at.treatment.people)
	}
	return download
}

func (s *Store) parseEdited(at location, edited []byte) *message.Message {
	return redact.ParseEdited(edited, s.charsets[at.list], timeOf(at.arrival))
}

// locate finds a mail, whether it is published or not.
func (mail *Mail) locate(key Key) location {
	if at, published := mail.Store.locations[key]; published {
		return at
	}
	return mail.withheld[key]
}

// Gist returns that of a mail's subject, which the record of removed mail lacks.
func (mail *Mail) Gist(key Key) (message.Gist, error) {
	m, _, err := mail.Store.parse(mail.locate(key), false)
	if err != nil {
		return message.Gist{}, err
	}
	return message.GistOf(m.Subject), nil
}

// A senderInput is all that a mail's sender depends on.
type senderInput struct{ senderOf Key }

// All returns Found, and after it the mail that is left out in bulk.
func (mail *Mail) All() []Found { return slices.Concat(mail.Found, mail.Bulk.Copies) }

// Senders returns the sender of each of found, before any hiding. Those of
// removed mail are among them, since replies name them.
func (mail *Mail) Senders(ctx context.Context, found []Found, cache Cache, jobs int) ([]message.Address, error) {
	type shown struct {
		author uint64
		name   string
	}
	// Of the mail that shows one sender, only the first is read.
	first := map[shown]int{}
	for i, f := range slices.Backward(found) {
		first[shown{f.Author, f.From.Name}] = i
	}
	sourceOf := func(i int) int {
		if f := found[i]; !f.Removed {
			return first[shown{f.Author, f.From.Name}]
		}
		return i
	}
	senders := make([]message.Address, len(found))
	err := parallel.Each(ctx, jobs, len(found), func(_ context.Context, i int) error {
		if sourceOf(i) != i {
			return nil
		}
		key := state.KeyOf(senderInput{found[i].Key})
		entry := cache().Get(key)
		if entry == nil {
			m, _, err := mail.Store.parse(mail.locate(found[i].Key), false)
			if err != nil {
				return err
			}
			entry = &Entry{Record: &Record{From: message.Address{Name: strings.Clone(m.From.Name), Address: strings.Clone(m.From.Address)}}}
			cache().Put(key, entry)
		}
		senders[i] = entry.Record.From
		return nil
	})
	for i := range senders {
		senders[i] = senders[sourceOf(i)]
	}
	return senders, err
}

// An editInput is all that an edited mail depends on.
type editInput struct {
	mail      Key
	treatment redact.Treatment
}

var spareInterners = sync.Pool{New: func() any { return new(interner) }}

// Treat edits the mail. treatments and the outcomes follow [Mail.All], and a nil
// treatment asks for nothing. A mail that changes gets a new record and a new Key,
// under which alone the Store reads it. Any other keeps its bytes.
func (mail *Mail) Treat(ctx context.Context, treatments []*redact.Treatment, people *redact.People, cache Cache, jobs int) ([]redact.Outcome, error) {
	all := mail.All()
	keys, entries := make([]Key, len(all)), make([]*Entry, len(all))
	treated := func(i int) location {
		at := mail.locate(all[i].Key)
		at.treatment = &treatment{*treatments[i], people}
		return at
	}
	err := parallel.Each(ctx, jobs, len(all), func(_ context.Context, i int) (err error) {
		if treatments[i] == nil {
			return nil
		}
		keys[i] = state.KeyOf(editInput{all[i].Key, *treatments[i]})
		if entries[i] = cache().Get(keys[i]); entries[i] == nil {
			if entries[i], err = mail.Store.decodeEdited(treated(i)); err == nil {
				cache().Put(keys[i], entries[i])
			}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	outcomes, replaced := make([]redact.Outcome, len(all)), []Key{}
	for i, entry := range entries {
		if entry == nil || entry.Outcome == nil {
			continue
		}
		if outcomes[i] = *entry.Outcome; all[i].Removed {
			continue
		}
		f := &mail.Found[i]
		// What places the mail, and tells its copies apart, is not the edit's to change.
		record := *entry.Record
		record.ID, record.Date, record.Arrival, record.Author, record.Digest, record.Archiver = f.ID, f.Date, f.Arrival, f.Author, f.Digest, f.Archiver
		mail.Store.locations[keys[i]], replaced = treated(i), append(replaced, f.Key)
		f.Record, f.Key = &record, keys[i]
		if err := mail.applyRoster(f); err != nil {
			return nil, err
		}
	}
	for _, key := range replaced {
		delete(mail.Store.locations, key)
	}
	return outcomes, nil
}

// decodeEdited returns the entry of a mail after its treatment. It is empty if that changes nothing.
func (s *Store) decodeEdited(at location) (*Entry, error) {
	raw, _, err := s.read(at, nil)
	if err != nil {
		return nil, err
	}
	edited, outcome := at.treatment.Apply(s.gate.Download(raw), s.charsets[at.list], at.treatment.people)
	if !outcome.Changed() {
		return &Entry{}, nil
	}
	recent := spareInterners.Get().(*interner)
	defer spareInterners.Put(recent)
	m := s.parseEdited(at, edited)
	record := newEntry(m, s.gate, recent).Record
	record.Edits = Edits{Phrases: uint16(len(outcome.Phrases)), Files: uint16(len(outcome.Drop)), People: uint16(len(outcome.People))}
	if s.measures {
		record.Sizes = measure(m, edited)
	}
	return &Entry{Record: record, Outcome: &outcome}, nil
}
