package redact

import (
	"encoding/hex"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/message/header"
	"github.com/threadpress/threadpress/generator/internal/route"
)

// A request for removal usually gives a link, and where IDs are hidden there is
// nothing else to give.
var (
	byAnchor    = regexp.MustCompile(`(?:^|/|\?flat)#m-([0-9a-f]{12})(?:-\w+)?$`)
	byHash      = regexp.MustCompile(`(?:^|(?:^|/)id/)([0-9a-f]{12})[0-9a-f]{20}(?:/|@anonymous\.invalid)?$`)
	byPermalink = regexp.MustCompile(`(?:^|/)all/([^@]*(?:@|%40)[^/@]*)/?$`)
)

// A messageSet holds entries, as written, by the ID that they name or by the hex
// digits of its anchor.
type messageSet struct{ ids, hashes map[string][]string }

func newMessageSet(entries []string) messageSet {
	set := messageSet{map[string][]string{}, map[string][]string{}}
	for _, entry := range entries {
		written := strings.TrimSpace(entry)
		ids := []string{header.ID([]byte("<" + entry + ">"))}
		if hash := hashIn(written); hash != "" {
			set.hashes[hash] = append(set.hashes[hash], entry)
		} else if match := byPermalink.FindStringSubmatch(written); match != nil {
			if id, err := url.PathUnescape(match[1]); err == nil {
				ids = append(ids, id)
			}
		}
		for _, id := range slices.Compact(ids) {
			set.ids[id] = append(set.ids[id], entry)
		}
	}
	return set
}

func hashIn(link string) string {
	for _, form := range []*regexp.Regexp{byAnchor, byHash} {
		if match := form.FindStringSubmatch(link); match != nil {
			return match[1]
		}
	}
	return ""
}

// matches returns the entries that name id, in a new slice.
func (s messageSet) matches(id string) []string {
	if len(s.hashes) == 0 {
		return slices.Clone(s.ids[id])
	}
	hash := route.Hash(id)
	return slices.Concat(s.ids[id], s.hashes[hex.EncodeToString(hash[:6])])
}
