package lookup

import (
	"crypto/sha1" // lore and HyperKitty name messages by it
	"encoding/binary"
	"encoding/json"
	"fmt"

	"github.com/threadpress/threadpress/generator/internal/route"
)

// An OldKey is what the second table, under data/old/, knows an old name by. That
// table is apart so that a permalink never pays for it.
type OldKey [6]byte

// OldPath returns the key of a path of an old server. Its value is the URL that it leads to.
func OldPath(path string) OldKey {
	hash := route.Hash(path)
	return OldKey(hash[:])
}

// OldID returns the key of a Message-ID as lore's anchors and HyperKitty's URLs
// spell it. Its value is the message's key in the first table.
func OldID(id string) OldKey {
	sum := sha1.Sum([]byte(id))
	return OldKey(sum[:])
}

// oldShardEntries is about the most that a shard of the second table holds. It
// is seldom fetched, so it has few files and large ones.
const oldShardEntries = 2000

// OldShards returns how many shards the second table needs. It is a power of
// two, so that it seldom changes.
func OldShards(entries int) int {
	shards := 1
	for entries/shards > oldShardEntries {
		shards *= 2
	}
	return shards
}

// Shard returns the number of the shard that the key belongs in.
func (k OldKey) Shard(shards int) int { return int(binary.BigEndian.Uint32(k[:]) % uint32(shards)) }

// An OldEntry is one line of the second table.
type OldEntry struct {
	Key   OldKey
	Value string
}

// An OldShard is one file of the second table.
type OldShard struct {
	Number  int
	Entries []OldEntry
}

// Write writes the shard.
func (s OldShard) Write(write func(path string, data []byte) error) error {
	values := make(map[string]string, len(s.Entries))
	for _, e := range s.Entries {
		values[fmt.Sprintf("%x", e.Key)] = e.Value
	}
	data, _ := json.Marshal(values) // it has no value that can fail, and sorts the keys
	return write(fmt.Sprintf("data/old/%d.json", s.Number), data)
}
