package plan

import (
	"encoding/hex"
	"net/url"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/lookup"
	"github.com/threadpress/threadpress/generator/internal/series"
	"github.com/threadpress/threadpress/generator/internal/settings"
)

// commitKeys returns a key in the table of IDs for each commit that leads to a patch.
func (p *planner) commitKeys() (keys []tableKey) {
	for hash, patch := range p.States.Discussed() {
		key := tableKey{message: patch.Message, commit: hash}
		_, _ = hex.Decode(key.hash[:], []byte(hash[:min(len(hash), 2*len(key.hash))&^1])) // it is hex digits
		keys = append(keys, key)
	}
	return keys
}

func (p *planner) commitEntry(key tableKey) lookup.Entry {
	value := key.commit + " " + hex.EncodeToString(key.message.Hash[:])
	if target := p.target(key.message); target.HasPage {
		value += " " + target.Permalink
	}
	return lookup.Entry{Hash: key.hash, Kind: lookup.Commit, URL: value}
}

// source returns the file_url for a patch's hunks, with its {commit} filled in, and
// whether the files there are as the patch leaves them. That is so in its own commit.
// A patch that has none leads to the branch that it is meant for.
func (p *planner) source(patch *series.Patch) (address string, patched bool) {
	o := p.States.Outcome(patch)
	if o != nil && o.Commit != nil {
		return strings.ReplaceAll(o.Commit.Repo.FileURL, "{commit}", o.Hash), true
	}
	repo, branch := p.States.Target(patch, func(r *settings.Repo) bool { return r.FileURL != "" })
	if repo == nil || patch == patch.Series.Cover {
		return "", false
	}
	segments := strings.Split(branch, "/")
	for i, segment := range segments {
		segments[i] = url.PathEscape(segment)
	}
	return strings.ReplaceAll(repo.FileURL, "{commit}", strings.Join(segments, "/")), false
}
