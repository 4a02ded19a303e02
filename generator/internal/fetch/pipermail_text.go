package fetch

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/threadpress/threadpress/generator/internal/mbox"
	"github.com/threadpress/threadpress/generator/internal/message"
)

// volumePart names a file of a volume's text. Only a very large volume has
// more than one, and a build takes the name up to the first dot for the volume's.
func (w web) volumePart(name string, part int) string {
	if part > 1 {
		name = fmt.Sprintf("%s.%d", name, part)
	}
	return filepath.Join(w.origin.Folder, name+".txt")
}

// storedVolume returns the text that is held of a volume.
func (w web) storedVolume(name string) (text []byte, err error) {
	for part := 1; ; part++ {
		data, err := os.ReadFile(w.folder.current(w.volumePart(name, part)))
		if errors.Is(err, fs.ErrNotExist) {
			return text, nil
		} else if err != nil {
			return nil, err
		}
		text = append(text, data...)
	}
}

// storeVolume stages a volume's text, and reports whether that changed it. If
// the server's text has done anything but grow, as when an archive is rebuilt or
// restored, what is held stays and only the new messages are added.
func (w web) storeVolume(name string, text []byte) (bool, error) {
	old, err := w.storedVolume(name)
	if err != nil || bytes.Equal(old, text) {
		return false, err
	}
	held, entries := entriesOf(old), entriesOf(text)
	if !bytes.HasPrefix(text, old) {
		if entries = withNew(held, entries); len(entries) == len(held) {
			return false, nil
		}
	}
	w.added += len(entries) - len(held)
	var data []byte
	part := 1
	for _, entry := range entries {
		if len(data) > 0 && int64(len(data)+len(entry)) > w.MessageBytes {
			if err := w.folder.stage(w.volumePart(name, part), data); err != nil {
				return false, err
			}
			part, data = part+1, nil
		}
		if data = append(data, entry...); !bytes.HasSuffix(data, []byte("\n")) {
			data = append(data, "\n\n"...)
		}
	}
	return true, w.folder.stage(w.volumePart(name, part), data)
}

// entriesOf cuts a volume's text before each separator, and leaves no byte out.
func entriesOf(text []byte) (entries [][]byte) {
	if len(text) == 0 {
		return nil
	}
	start, first := 0, true
	// Neither reading from memory nor this function can fail.
	_ = new(mbox.Splitter).Split(bytes.NewReader(text), int64(len(text)), func(span mbox.Span) error {
		if span.Stray {
			return nil
		}
		if at := bytes.LastIndex(text[:span.Offset], []byte("\nFrom ")) + 1; !first && at > start {
			entries, start = append(entries, text[start:at]), at
		}
		first = false
		return nil
	})
	return append(entries, text[start:])
}

// withNew returns held, and after it those of entries that it lacks. The text is
// no part of the comparison, since a rebuilt archive has other links to attachments.
func withNew(held, entries [][]byte) [][]byte {
	key := func(entry []byte) string {
		m := message.Parse(mbox.Canonical(slices.Clone(entry), false), message.Options{})
		return fmt.Sprint(m.ID, "\n", m.Subject, "\n", m.Date.Unix())
	}
	copies := map[string]int{}
	for _, entry := range held {
		copies[key(entry)]++
	}
	all := slices.Clone(held)
	for _, entry := range entries {
		k := key(entry)
		if copies[k]--; copies[k] < 0 {
			all = append(all, entry)
		}
	}
	return all
}
