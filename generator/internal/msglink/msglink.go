// Package msglink tells which message a link names: one to this site, to the
// archive that it replaced, or to any archive that has Message-IDs in its paths.
//
// The forms of links are those of static/forms.js, by which readers' browsers go.
// A browser looks each reading up in the site's tables. Here there is no site yet,
// so a [Set] is asked about each message in turn.
package msglink

import (
	"crypto/sha1" // lore, HyperKitty and Pipermail name messages with it
	"encoding/hex"
	"io/fs"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/message/header"
	"github.com/threadpress/threadpress/generator/internal/pipermail"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/static"
)

var (
	linkForm, viewForm, anchorForm, hashForm = form("linkForm"), form("viewForm"), form("anchorForm"), form("hashForm")
	hyperKittyForm                           = form("hyperKittyForm")
	openerForm, openerQueryForm              = form("openerForm"), form("openerQueryForm")

	hostForm = regexp.MustCompile(`^(?:[a-z0-9-]+\.)+[a-z]{2,}$`)
	// A browser has these in a table, since it cannot work them out.
	scrubbedForm = regexp.MustCompile(`(?:^|([^/]*)/)(attachments/\d{8}/([0-9a-f]{8}))(?:/|$)`)
	pageForm     = regexp.MustCompile(`(?:^|([^/]*)/)([^/]+/\d{6,}\.html)$`)
)

func form(name string) *regexp.Regexp {
	script, _ := fs.ReadFile(static.Files, "forms.js") // it is embedded
	return regexp.MustCompile(string(regexp.MustCompile(`const ` + name + ` = /(.*)/;`).FindSubmatch(script)[1]))
}

// A name is one of the ways in which a message is known.
type name struct {
	kind kind
	text string
}

type kind uint8

const (
	byID kind = iota
	byAnchor
	byLore
	byHyperKitty
	byScrubbed
)

// A Set holds entries, each a Message-ID or a link, by the messages that they name.
type Set struct {
	entries map[name][]string
	hashed  bool // some name is not an ID
}

// NewSet returns the set of some entries, as an owner writes them.
func NewSet(entries []string) Set {
	set := Set{entries: map[name][]string{}}
	for _, entry := range entries {
		for _, n := range namesIn(entry) {
			if !slices.Contains(set.entries[n], entry) {
				set.entries[n], set.hashed = append(set.entries[n], entry), set.hashed || n.kind != byID
			}
		}
	}
	return set
}

// Naming returns the entries that name the message with an ID, in a new slice.
func (s Set) Naming(id string) []string {
	if !s.hashed {
		return slices.Clone(s.entries[name{byID, id}])
	}
	anchor, lore := route.Hash(id), sha1.Sum([]byte(id))
	return slices.Concat(s.entries[name{byID, id}], s.entries[name{byAnchor, hex.EncodeToString(anchor[:6])}],
		s.entries[name{byLore, hex.EncodeToString(lore[:])}], s.entries[name{byHyperKitty, route.HyperKitty(id)}],
		s.entries[name{byScrubbed, pipermail.ScrubbedFolder(id)}])
}

// split returns the path and the fragment of a link as people paste it. The path
// has the host in front, since a link with none starts with a folder.
func split(entry string) (path, fragment string) {
	link := strings.TrimSpace(entry)
	if label, rest, found := strings.Cut(link, ": "); found && !strings.ContainsAny(label, "/@") { // "Archived-At: "
		link = strings.TrimSpace(rest)
	}
	link = strings.TrimRight(strings.TrimSuffix(strings.TrimPrefix(link, "<"), ">"), ".,")
	if strings.HasPrefix(link, "#") {
		return "", link
	}
	parts := linkForm.FindStringSubmatch(link)
	if parts == nil {
		return "", ""
	}
	path, fragment = strings.TrimSuffix(parts[1]+"/"+parts[2], route.Index), parts[4]
	if openerForm.MatchString(path) {
		query, _, _ := strings.Cut(parts[3], "&")
		if !strings.Contains(query, "/") {
			query = decode(strings.TrimSuffix(query, "="))
		}
		if target := openerQueryForm.FindStringSubmatch(query); target != nil {
			if path = target[1]; fragment == "" {
				fragment = "#" + target[2]
			}
		}
	}
	return path, fragment
}

func namesIn(entry string) []name {
	// An ID may have any character that a link has.
	names := []name{{byID, header.ID([]byte("<" + entry + ">"))}}
	if strings.HasPrefix(strings.TrimSpace(entry), "<") && !strings.Contains(entry, "://") {
		return names
	}
	path, fragment := split(entry)
	// In a link to a reply, the path names only the thread.
	if anchor := anchorForm.FindStringSubmatch(fragment); anchor != nil {
		return append(names, name{byAnchor, anchor[1]}, name{byLore, anchor[2]}, name{byHyperKitty, anchor[3]})
	}
	if match := hyperKittyForm.FindStringSubmatch(path); match != nil {
		return append(names, name{byHyperKitty, match[1]})
	}
	if match := scrubbedForm.FindStringSubmatch(path); match != nil {
		return append(names, name{byScrubbed, match[3]})
	}
	bare := strings.TrimSuffix(path, "/")
	if hash := strings.TrimSuffix(bare, message.AnonymousDomain); hashForm.MatchString(hash) { // as messages prints it
		return append(names, name{byAnchor, hash[:12]})
	}
	if !strings.Contains(bare, "/") {
		return append(names, name{byID, decode(bare)})
	}
	host, _, _ := strings.Cut(path, "/")
	hasHost := strings.Contains(entry, "://") || hostForm.MatchString(host)
	for _, reading := range []string{viewForm.ReplaceAllString(bare, ""), bare, path} {
		names = append(names, namesInPath(reading, hasHost)...)
	}
	return names
}

// namesInPath reads a path that ends in an ID. The ID may have slashes of its own,
// and the folders before it are known only on this site.
func namesInPath(path string, hasHost bool) (names []name) {
	const mostSlashes = 8
	segments := strings.Split(path, "/")
	last := len(segments) - 1
	if last > 0 && segments[last-1] == "id" && hashForm.MatchString(segments[last]) {
		return []name{{byAnchor, segments[last][:12]}}
	}
	if !strings.Contains(decode(path), "@") && segments[0] != "lore.kernel.org" {
		return nil
	}
	first, end := max(1, last-mostSlashes), last
	if own := slices.Index(segments[:last], route.All); own >= 0 {
		first, end = own+1, own+1
	} else if !hasHost { // only a list's name can stand before it
		end = min(end, 1)
	}
	for start := first; start <= end; start++ {
		id := strings.Join(segments[start:], "/")
		for _, spelling := range []string{decode(id), id} {
			names = append(names, name{byID, strings.TrimSuffix(strings.TrimPrefix(spelling, "<"), ">")})
		}
	}
	return names
}

func decode(text string) string {
	if decoded, err := url.PathUnescape(text); err == nil {
		return decoded
	}
	return text // a bare % is an ID's own
}

// Path returns a link's host and path, decoded.
func Path(entry string) string {
	path, _ := split(entry)
	return decode(path)
}

// PipermailPage reads a link to a numbered page or a scrubbed part, which the
// archive itself can tie to a message. page is like "2019-May/001234.html" or
// "attachments/20190501/ab12cd34", and list may be empty.
func PipermailPage(entry string) (list, page string, ok bool) {
	for _, form := range []*regexp.Regexp{scrubbedForm, pageForm} {
		if match := form.FindStringSubmatch(Path(entry)); match != nil {
			return match[1], match[2], true
		}
	}
	return "", "", false
}
