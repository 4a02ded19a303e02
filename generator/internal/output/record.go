package output

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// recordFormat is the version of the record's format. Every later release must read
// every earlier version. The record is lines of a key and a value, and names a
// message by the first 48 bits of its ID's SHA-256, in hex:
//
//	threadpress  the format's version; the first line
//	addresses    that setting
//	moderated    "yes", if the configuration removes or edits mail
//	r            a message that a configuration has removed
//	e            one that it has edited, and how many phrases, attachments, people
//	             and parents that concerned
//	list, m      a list's name, and then each message that it publishes
//	f            a file that a build wrote, in sorted order: how many bytes its path
//	             shares with the one before, a space, and the rest
//	end          the number of files; the last line
//
// Format 1 has no moderated, e or list.
const recordFormat = 2

const editedLine = "%x %d %d %d %d"

// errDamaged is wrapped by the error for a record that cannot be understood.
var errDamaged = errors.New("the record of the site's files is damaged; restore it, or give --force to start a new one")

// A Record is what a site remembers of the build that wrote it. It is
// published with the site, so it names messages by hash and holds no address.
type Record struct {
	Addresses string // the setting of that name
	// Moderated says that the configuration removed or edited some mail.
	Moderated bool
	// Lists have the messages on the site. Format 1 gives one list, with no name.
	Lists   []RecordedList
	Removed []uint64 // the messages that a configuration has kept off the site, sorted
	Edited  []Edited // sorted by Hash

	paths []string // sorted
}

// A RecordedList is a list and its messages, sorted.
type RecordedList struct {
	Name      string
	Published []uint64
}

// Edited is a message that a configuration has changed, and how many changes of each kind it had.
type Edited struct {
	Hash   uint64
	Counts [4]uint16
}

func (r Record) equal(o Record) bool {
	return r.Addresses == o.Addresses && r.Moderated == o.Moderated && slices.Equal(r.Removed, o.Removed) &&
		slices.Equal(r.Edited, o.Edited) && slices.Equal(r.paths, o.paths) &&
		slices.EqualFunc(r.Lists, o.Lists, func(a, b RecordedList) bool { return a.Name == b.Name && slices.Equal(a.Published, b.Published) })
}

func (r Record) write(name string) error {
	file, err := os.Create(name)
	if err != nil {
		return err
	}
	defer file.Close()
	w := bufio.NewWriterSize(file, 1<<18) // it keeps the first error for Flush
	line := func(key, value string) {
		_, _ = w.Write(append(append(append(append(w.AvailableBuffer(), key...), ' '), value...), '\n'))
	}
	line("threadpress", strconv.Itoa(recordFormat))
	line("addresses", r.Addresses)
	if r.Moderated {
		line("moderated", "yes")
	}
	for _, hash := range r.Removed {
		line("r", strconv.FormatUint(hash, 16))
	}
	for _, e := range r.Edited {
		line("e", fmt.Sprintf(editedLine, e.Hash, e.Counts[0], e.Counts[1], e.Counts[2], e.Counts[3]))
	}
	for _, list := range r.Lists {
		line("list", list.Name)
		for _, hash := range list.Published {
			line("m", strconv.FormatUint(hash, 16))
		}
	}
	last := ""
	for _, path := range r.paths {
		shared := 0
		for shared < len(last) && shared < len(path) && last[shared] == path[shared] && path[shared] < utf8.RuneSelf {
			shared++
		}
		line("f", strconv.Itoa(shared)+" "+path[shared:])
		last = path
	}
	line("end", strconv.Itoa(len(r.paths)))
	// Unsynced, it could be renamed into place before its bytes are on the disk.
	return errors.Join(w.Flush(), file.Sync(), file.Close())
}

func readRecord(name string) (Record, error) {
	data, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return Record{}, nil
	} else if err != nil {
		return Record{}, fmt.Errorf("cannot read the site's record: %w; make it readable, or build into an empty folder", err)
	}
	r, err := parseRecord(string(data))
	if err != nil {
		return Record{}, fmt.Errorf("%s: %w", name, err)
	}
	return r, nil
}

func parseRecord(text string) (r Record, err error) {
	number, format, last := 0, 0, ""
	for line := range strings.Lines(text) {
		number++
		// git may have given the lines CRLF on the way to a branch and back.
		key, value, _ := strings.Cut(strings.TrimRight(line, "\r\n"), " ")
		sound := (key == "threadpress") == (number == 1)
		switch key {
		case "threadpress":
			if format, err = strconv.Atoi(value); format > recordFormat {
				return r, fmt.Errorf("a newer threadpress built this site (record format %d); upgrade, or build into an empty folder", format)
			}
			sound = sound && err == nil
		case "addresses":
			r.Addresses = strings.Clone(value)
		case "moderated":
			r.Moderated = true
		case "list":
			r.Lists = append(r.Lists, RecordedList{Name: strings.Clone(value)})
		case "m":
			if len(r.Lists) == 0 {
				r.Lists = make([]RecordedList, 1)
			}
			hash, err := strconv.ParseUint(value, 16, 64)
			list := &r.Lists[len(r.Lists)-1]
			sound, list.Published = sound && err == nil, append(list.Published, hash)
		case "r":
			hash, err := strconv.ParseUint(value, 16, 64)
			sound, r.Removed, r.Moderated = sound && err == nil, append(r.Removed, hash), r.Moderated || format == 1
		case "e":
			var e Edited
			_, err := fmt.Sscanf(value, editedLine, &e.Hash, &e.Counts[0], &e.Counts[1], &e.Counts[2], &e.Counts[3])
			sound, r.Edited = sound && err == nil, append(r.Edited, e)
		case "f":
			count, rest, _ := strings.Cut(value, " ")
			shared, err := strconv.ParseUint(count, 10, 16)
			path := last[:min(int(shared), len(last))] + rest
			sound = sound && err == nil && isInside(path) && last <= path
			r.paths, last = append(r.paths, path), path
		case "end":
			if sound && value == strconv.Itoa(len(r.paths)) {
				return r, nil
			}
			sound = false
		default:
			sound = false
		}
		if !sound {
			break
		}
	}
	return r, fmt.Errorf("line %d: %w", max(number, 1), errDamaged)
}

// isInside guards against a record that would have us delete outside the site.
func isInside(path string) bool {
	suspect := path == "" || path[0] == '/' || strings.Contains(path, "..") || strings.IndexByte(path, ':') >= 0 || path[0] == '\\'
	return !suspect || filepath.IsLocal(path)
}
