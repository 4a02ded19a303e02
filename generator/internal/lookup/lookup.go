// Package lookup writes the two tables that static/locate.js reads: where the
// message with an ID is, and what an old server's path or name stands for.
//
// A table is cut into shards by the first hex digits of each key's hash. A
// shard is a JSON object that maps 12 hex digits of a hash to a value.
package lookup

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"strings"
)

// shardEntries is about the most that a shard holds.
const shardEntries = 500

// Digits returns how many hex digits name a shard of a table with so many entries.
func Digits(entries int) int {
	digits := 1
	for entries/Shards(digits) > shardEntries {
		digits++
	}
	return digits
}

// Shards returns how many shards so many digits name.
func Shards(digits int) int { return 1 << (4 * digits) }

// ShardOf returns the number of the shard that a hash belongs in.
func ShardOf(hash [16]byte, digits int) int {
	return int(binary.BigEndian.Uint32(hash[:]) >> (32 - 4*digits))
}

// SitePath is the file that marks a site's root and describes its table.
const SitePath = "data/site.json"

// A Site is the content of [SitePath].
type Site struct {
	Format    int  `json:"threadpress"`
	Digits    int  `json:"digits"`
	Downloads bool `json:"downloads"`
	Search    bool `json:"search"`
	OldShards int  `json:"oldShards"`
	// OldPaths is set if the second table has any path.
	OldPaths bool `json:"oldPaths,omitempty"`
	// Renamed has a list's name by each of its old ones.
	Renamed map[string]string `json:"renamed,omitempty"`
	// Packs has the number of packs of each month that has any.
	Packs map[string]int `json:"packs,omitempty"`
}

// JSON returns the file.
func (s Site) JSON() []byte {
	s.Format = 1
	data, _ := json.Marshal(s) // it has no value that can fail
	return data
}

// A Kind is the letter that starts a message's value, and says where its own page is.
type Kind string

// The kinds of entry.
const (
	Plain  Kind = "p"
	Hashed Kind = "h"
	NoPage Kind = "n"
	Former Kind = "f" // an ID that was replaced; the hash of the new one stands for the URL
	Commit Kind = "c" // its hash, that of its patch's ID, and any page of that patch, with spaces between
	Absent Kind = "a" // removed or never held, though its thread has a place for it
)

// An Entry is one line of the table.
type Entry struct {
	Hash     [16]byte
	Kind     Kind
	URL      string // from the site root; for a message, the page of its thread that shows it
	PackedIn string // the month whose packs hold that page, if any. It follows a space
}

// A Shard is one file of the table.
type Shard struct {
	Number, Digits int
	Entries        []Entry // in the order of their hashes
}

// Write writes the shard.
func (s Shard) Write(write func(path string, data []byte) error) error {
	data := []byte{'{'}
	for i, e := range s.Entries {
		if i > 0 {
			data = append(data, ",\n"...)
		}
		data = fmt.Appendf(data, `"%x":"%s%s"`, e.Hash[:6], e.Kind, strings.TrimSpace(e.URL+" "+e.PackedIn)) // a URL needs no escaping
	}
	return write(fmt.Sprintf("data/ids/%0*x.json", s.Digits, s.Number), append(data, '}'))
}
