// Package state is what builds remember: tables of results, each under the
// [KeyOf] the value that it was made from. All of it is disposable.
//
// A table is one file: a salt, then checksummed chunks of gob. New entries are
// appended, and the file is written anew once a fifth of it is out of use. A
// file with another salt, and whatever follows a damaged chunk, is ignored, so
// the worst that a bad cache can cost is time.
//
// The framing is our own so that an update need not write what has not changed.
// For 33,000 messages the tables cost an update 0.08 s of CPU. One checksummed
// gob stream, written whole, took 0.21 s. bbolt encodes each value alone, and
// took 0.55 s just to read them as JSON, or 1.9 s as gob.
package state

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"github.com/zeebo/xxh3"
)

// A Key is a hash of all that a value depends on, beyond the table's salt.
type Key = [16]byte

const chunkEntries = 4096

// A Table maps keys to values of V, which gob must be able to encode. It is
// safe for concurrent use.
type Table[V any] struct {
	path string
	salt Key

	mu      sync.Mutex
	entries map[Key]entry[V]
	stored  int   // entries in the file, in use or not
	size    int64 // of the sound part of the file
}

type entry[V any] struct {
	value       *V
	used, fresh bool
}

type chunk[V any] struct {
	Keys   []byte // gob is slow with arrays
	Values []*V
}

// Open reads the table at path, or starts an empty one.
func Open[V any](path string, salt Key) *Table[V] {
	t := &Table[V]{path: path, salt: salt, entries: map[Key]entry[V]{}}
	file, err := os.Open(path)
	if err != nil {
		return t
	}
	defer file.Close()
	info, err := file.Stat()
	var found Key
	if _, short := io.ReadFull(file, found[:]); err != nil || short != nil || found != salt {
		return t
	}
	t.size = int64(len(salt))
	for data := []byte(nil); ; {
		var header [16]byte
		if _, err := io.ReadFull(file, header[:]); err != nil {
			return t
		}
		length := binary.LittleEndian.Uint64(header[:])
		if length > uint64(info.Size()) {
			return t
		}
		data = slices.Grow(data[:0], int(length))[:length]
		var c chunk[V]
		if _, err := io.ReadFull(file, data); err != nil || xxh3.Hash(data) != binary.LittleEndian.Uint64(header[8:]) ||
			gob.NewDecoder(bytes.NewReader(data)).Decode(&c) != nil || len(c.Keys) != len(c.Values)*len(salt) {
			return t
		}
		for i, value := range c.Values {
			t.entries[Key(c.Keys[i*len(salt):])] = entry[V]{value: value}
		}
		t.stored += len(c.Values)
		t.size += int64(len(header) + len(data))
	}
}

// A Verdict says whether an entry of an earlier build still holds.
type Verdict uint8

// A Renewed entry holds, and was changed in a way that is worth saving.
const (
	Bad Verdict = iota
	Good
	Renewed
)

// prune forgets the entries that no longer hold. It is for before any other call.
func (t *Table[V]) prune(check func(*V) Verdict) {
	keys := slices.Collect(maps.Keys(t.entries))
	verdicts := make([]Verdict, len(keys))
	var group sync.WaitGroup
	workers := runtime.GOMAXPROCS(0)
	for first := range workers {
		group.Go(func() {
			for i := first; i < len(keys); i += workers {
				verdicts[i] = check(t.entries[keys[i]].value)
			}
		})
	}
	group.Wait()
	for i, key := range keys {
		switch verdicts[i] {
		case Bad:
			delete(t.entries, key)
		case Renewed:
			t.entries[key] = entry[V]{value: t.entries[key].value, fresh: true}
		}
	}
}

// Get returns the value for key, or nil.
func (t *Table[V]) Get(key Key) *V {
	t.mu.Lock()
	defer t.mu.Unlock()
	e, ok := t.entries[key]
	if ok && !e.used {
		e.used = true
		t.entries[key] = e
	}
	return e.value
}

// Put sets the value for key. The value must not change afterwards.
func (t *Table[V]) Put(key Key, value *V) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.entries[key] = entry[V]{value, true, true}
}

// Save stores the table. Entries that this build neither got nor put may go.
// It is the last call on a table.
func (t *Table[V]) Save() error {
	defer func() { t.entries = nil }()
	var used, fresh []Key
	for key, e := range t.entries {
		if e.used {
			used = append(used, key)
		}
		if e.used && e.fresh {
			fresh = append(fresh, key)
		}
	}
	keys := fresh
	if unused := t.stored + len(fresh) - len(used); t.size == 0 || unused*5 > t.stored {
		keys, t.size = used, 0
	} else if len(fresh) == 0 {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(t.path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(t.path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := file.Truncate(t.size); err != nil {
		return err
	}
	if err := t.write(io.NewOffsetWriter(file, t.size), keys); err != nil {
		return err
	}
	return file.Close()
}

func (t *Table[V]) write(to io.Writer, keys []Key) error {
	w := bufio.NewWriter(to) // it keeps the first error for Flush
	if t.size == 0 {
		_, _ = w.Write(t.salt[:])
	}
	var data bytes.Buffer
	for part := range slices.Chunk(keys, chunkEntries) {
		var c chunk[V]
		for _, key := range part {
			c.Keys = append(c.Keys, key[:]...)
			c.Values = append(c.Values, t.entries[key].value)
		}
		data.Reset()
		if err := gob.NewEncoder(&data).Encode(c); err != nil {
			return err
		}
		header := binary.LittleEndian.AppendUint64(nil, uint64(data.Len()))
		_, _ = w.Write(binary.LittleEndian.AppendUint64(header, xxh3.Hash(data.Bytes())))
		_, _ = w.Write(data.Bytes())
	}
	return w.Flush()
}
