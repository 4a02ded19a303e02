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

// forwardJobs returns the jobs for the tables that 404.html and search look
// messages and old links up in.
func (p *planner) forwardJobs(packCounts map[string]int) (jobs []*job.Job) {
	var rows []*archive.Message
	for _, t := range p.Archive.Threads {
		rows = append(rows, t.Rows...)
	}
	digits := lookup.Digits(len(rows))
	shards := make([][]*archive.Message, lookup.Shards(digits))
	for _, m := range rows {
		i := lookup.ShardOf(m.Hash, digits)
		shards[i] = append(shards[i], m)
	}
	for i, rows := range shards {
		jobs = append(jobs, job.New(0, func() lookup.Shard { return lookup.Shard{Number: i, Digits: digits, Entries: p.tableEntries(rows)} }, writeShard))
	}
	old := p.oldTableJobs(rows)
	site := lookup.Site{
		Digits: digits, Downloads: p.Settings.Downloads, Search: p.Settings.Search, Packs: packCounts,
		OldShards: len(old), OldPaths: len(p.Old.Links) > 0, Renamed: p.Old.Renamed,
	}
	return append(append(jobs, old...), job.ForFile(lookup.SitePath, site.JSON()))
}

func (p *planner) tableEntries(rows []*archive.Message) []lookup.Entry {
	entries := make([]lookup.Entry, len(rows))
	for i, m := range rows {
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
