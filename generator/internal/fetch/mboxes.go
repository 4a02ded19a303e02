package fetch

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/threadpress/threadpress/generator/internal/mbox"
)

// A digest identifies a message by its canonical bytes.
type digest [16]byte

func digestOf(canonical []byte) digest {
	sum := sha256.Sum256(canonical)
	return digest(sum[:])
}

func (d digest) String() string { return hex.EncodeToString(d[:]) }

var mboxName = regexp.MustCompile(`^\d{6}\.mbox$`)

// mboxes is the mail of one origin: mboxrd files called 000001.mbox and so on.
// Only the last one grows, so a run changes one file, or starts a few.
type mboxes struct {
	folder    *folder
	dir       string // in folder
	fileBytes int64
	// identify, if set, takes the place of digestOf in telling which messages are the same.
	identify func(message []byte) digest

	held     map[digest]int // the number of each message's file; nil until it is needed
	last     int            // the number of the file that grows
	tail     []byte         // its content
	unstaged bool           // tail has mail that is not staged
}

func (m *mboxes) name(number int) string {
	return filepath.Join(m.dir, fmt.Sprintf("%06d.mbox", number))
}

func (m *mboxes) digestOf(message []byte) digest {
	if m.identify != nil {
		return m.identify(message)
	}
	return digestOf(message)
}

// load reads what is held. The mail itself is the only index, so none can be out of date.
func (m *mboxes) load() error {
	if m.held != nil {
		return nil
	}
	entries, err := os.ReadDir(filepath.Join(m.folder.dir, m.dir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	m.held, m.last = map[digest]int{}, 1
	for _, entry := range entries {
		if !mboxName.MatchString(entry.Name()) {
			continue
		}
		_, _ = fmt.Sscanf(entry.Name(), "%d", &m.last) // the name has matched
		if m.tail, err = m.read(m.last, func(message []byte, _ time.Time) { m.held[m.digestOf(message)] = m.last }); err != nil {
			return err
		}
	}
	return nil
}

// read calls yield for each message of a file, and returns the file's content.
func (m *mboxes) read(number int, yield func(message []byte, arrival time.Time)) ([]byte, error) {
	path := m.folder.current(m.name(number))
	data, err := os.ReadFile(path)
	if err != nil || len(data) == 0 {
		return nil, err
	}
	if kind, _ := mbox.Sniff(data[:min(len(data), mbox.Lookahead)]); kind != mbox.Mailbox {
		return nil, fmt.Errorf("%s is no longer an mbox; restore it, or run git lfs pull if it is kept there", path)
	}
	splitter := mbox.Splitter{MaxSize: int64(len(data))}
	return data, splitter.Split(bytes.NewReader(data), int64(len(data)), func(span mbox.Span) error {
		yield(mbox.Canonical(slices.Clone(span.Data), span.Escaped), span.Arrival)
		return nil
	})
}

// add appends a canonical message, and reports whether it was new.
func (m *mboxes) add(message []byte, arrival time.Time) (bool, error) {
	if err := m.load(); err != nil {
		return false, err
	}
	d := m.digestOf(message)
	if _, known := m.held[d]; known {
		return false, nil
	}
	if len(m.tail) > 0 && int64(len(m.tail)+len(message)) > m.fileBytes {
		if err := m.stage(); err != nil {
			return false, err
		}
		m.last, m.tail = m.last+1, m.tail[:0]
	}
	m.tail, m.unstaged, m.held[d] = mbox.Append(m.tail, message, arrival), true, m.last
	return true, nil
}

// remove takes out the messages that are unwanted, and returns them. It stages only the files that held any.
func (m *mboxes) remove(unwanted func(digest) bool) (removed [][]byte, err error) {
	if err := cmp.Or(m.load(), m.stage()); err != nil {
		return nil, err
	}
	files := map[int]bool{}
	for d, number := range m.held {
		if unwanted(d) {
			files[number] = true
			delete(m.held, d)
		}
	}
	for _, number := range slices.Sorted(maps.Keys(files)) {
		var kept []byte
		_, err := m.read(number, func(message []byte, arrival time.Time) {
			if unwanted(m.digestOf(message)) {
				removed = append(removed, message)
			} else {
				kept = mbox.Append(kept, message, arrival)
			}
		})
		if err == nil {
			err = m.folder.stage(m.name(number), kept)
		}
		if err != nil {
			return nil, err
		}
		if number == m.last {
			m.tail = kept
		}
	}
	return removed, nil
}

// stage hands the file that grows to the folder.
func (m *mboxes) stage() error {
	if !m.unstaged {
		return nil
	}
	m.unstaged = false
	return m.folder.stage(m.name(m.last), m.tail)
}
