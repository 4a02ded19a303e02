package plan

import (
	"bytes"
	"encoding/hex"
	"slices"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/job"
	"github.com/threadpress/threadpress/generator/internal/lookup"
	"github.com/threadpress/threadpress/generator/internal/oldlink"
	"github.com/threadpress/threadpress/generator/internal/route"
)

// tableJobs returns the jobs for the tables that 404.html and search look
// messages and old links up in.
func (p *planner) tableJobs(packCounts map[string]int) (jobs []*job.Job) {
	var rows []*archive.Message
	for _, t := range p.Archive.Threads {
		rows = append(rows, t.Rows...)
	}
	keys := make([]tableKey, 0, len(rows))
	for _, m := range rows {
		keys = append(keys, tableKey{hash: m.Hash, message: m})
		for _, id := range m.FormerIDs {
			keys = append(keys, tableKey{hash: route.Hash(id), message: m})
		}
	}
	digits := lookup.Digits(len(keys))
	shards := make([][]tableKey, lookup.Shards(digits))
	for _, key := range append(keys, p.commitKeys()...) {
		i := lookup.ShardOf(key.hash, digits)
		shards[i] = append(shards[i], key)
	}
	for i, keys := range shards {
		jobs = append(jobs, job.New(0, func() lookup.Shard { return lookup.Shard{Number: i, Digits: digits, Entries: p.tableEntries(keys)} }, writeShard))
	}
	old := p.oldTableJobs(rows)
	site := lookup.Site{
		Digits: digits, Downloads: p.Settings.Downloads, Search: p.Settings.Search, Packs: packCounts,
		OldShards: len(old), OldPaths: len(p.Old.Links) > 0, Renamed: p.Old.Renamed,
	}
	return append(append(jobs, old...), job.ForFile(lookup.SitePath, site.JSON()))
}

// A tableKey is the hash of a message's ID, or of a former one, or of its commit.
type tableKey struct {
	hash    [16]byte
	message *archive.Message
	commit  string
}

func (p *planner) tableEntries(keys []tableKey) []lookup.Entry {
	entries := make([]lookup.Entry, len(keys))
	for i, key := range keys {
		m := key.message
		if key.commit != "" {
			entries[i] = p.commitEntry(key)
			continue
		}
		if key.hash != m.Hash {
			entries[i] = lookup.Entry{Hash: key.hash, Kind: lookup.Former, URL: hex.EncodeToString(m.Hash[:])}
			continue
		}
		entries[i] = lookup.Entry{Hash: m.Hash, Kind: lookup.Plain, URL: m.Thread.PageOf(m)}
		if p.layoutOf(m.Thread).Packed {
			entries[i].PackedIn = route.MonthOf(m.Thread.Latest)
		}
		switch {
		case !m.Published():
			entries[i].Kind = lookup.Absent
		case !p.layoutOf(m.Thread).MessagePages:
			entries[i].Kind = lookup.NoPage
		case m.Hashed:
			entries[i].Kind = lookup.Hashed
		}
	}
	slices.SortFunc(entries, func(a, b lookup.Entry) int { return bytes.Compare(a.Hash[:], b.Hash[:]) })
	return entries
}

// oldTableJobs returns a job for each shard of the table of old names. Any list
// may have been on lore, so every row is in it.
func (p *planner) oldTableJobs(rows []*archive.Message) (jobs []*job.Job) {
	shards := make([][]lookup.OldEntry, lookup.OldShards(len(rows)+p.Old.Entries()))
	add := func(key lookup.OldKey, value string) {
		i := key.Shard(len(shards))
		shards[i] = append(shards[i], lookup.OldEntry{Key: key, Value: value})
	}
	for _, m := range rows {
		add(lookup.OldID(m.ID), hex.EncodeToString(m.Hash[:6]))
	}
	for _, link := range p.Old.Links {
		if link.HasEntry() {
			add(lookup.OldPath(oldlink.Key(link.From)), link.To)
		}
	}
	for i, entries := range shards {
		jobs = append(jobs, job.New(0, func() lookup.OldShard {
			// The order of threads changes with every mail, and must not change the job's key.
			slices.SortFunc(entries, func(a, b lookup.OldEntry) int { return bytes.Compare(a.Key[:], b.Key[:]) })
			return lookup.OldShard{Number: i, Entries: entries}
		}, writeOldShard))
	}
	return jobs
}
