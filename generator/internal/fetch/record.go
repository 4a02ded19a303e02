package fetch

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/textfile"
)

// recordName starts with a dot, so that no build takes the file for mail.
const recordName = ".fetch.json"

// recordFormat is the format that this release writes. Every later release must
// read it, and testdata/format1 holds a folder that was written in it. A newer one is refused.
const recordFormat = 1

// A record is what a list's folder remembers. Format 1 is this type as JSON.
type record struct {
	Format  int      `json:"format"`
	Origins []origin `json:"origins"`
}

// An origin is one URL that mail was fetched from.
type origin struct {
	URL string `json:"url"`
	// Folder is the subfolder that holds its mail.
	Folder string `json:"folder"`
	// Remembered says that the URL is fetched although no fetch key names it.
	Remembered bool `json:"remembered"`
	// State is the protocol's own note of how far it has come. For the web it has "kind"
	// and "path", and the rest is documented at each type whose name ends in State.
	State json.RawMessage `json:"state"`
	// Deleted has the messages that the server deleted on purpose: the first 48
	// bits of each ID's SHA-256, in hex, as in a site's record.
	Deleted []string `json:"deleted,omitempty"`
}

// IsFolder reports whether mail has been fetched into dir.
func IsFolder(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, recordName))
	return err == nil
}

// Knows reports whether u is among a list's configured URLs, or has been fetched into its folder.
func Knows(dir string, configured []string, u *url.URL) bool {
	r, _ := readRecord(dir) // Update says what is wrong with a record
	for _, address := range configured {
		r.Origins = append(r.Origins, origin{URL: address})
	}
	return slices.ContainsFunc(r.Origins, func(o origin) bool { return o.isAt(u) })
}

func (o origin) isAt(u *url.URL) bool {
	known, err := url.Parse(o.URL)
	return err == nil && identity(known) == identity(u)
}

// originPrefix starts the name of each subfolder of mail.
const originPrefix = "from-"

// MailFolders returns the subfolders of dir that hold fetched mail, and whether
// dir has anything else that a build would read.
func MailFolders(dir string) (folders []string, hasOther bool) {
	entries, _ := os.ReadDir(dir) // a folder that cannot be listed has none
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), originPrefix) && entry.IsDir() && IsFolder(dir) {
			folders = append(folders, filepath.Join(dir, entry.Name()))
		} else if entry.Name()[0] != '.' {
			hasOther = true
		}
	}
	return folders, hasOther
}

// Deleted returns the hashes of the messages that servers have deleted from dir.
// A record that cannot be read has none, and it is for the next fetch to say why.
func Deleted(dir string) (hashes []uint64) {
	r, _ := readRecord(dir)
	for _, o := range r.Origins {
		for _, text := range o.Deleted {
			if hash, err := strconv.ParseUint(text, 16, 48); err == nil {
				hashes = append(hashes, hash)
			}
		}
	}
	return hashes
}

// FetchedAsUser reports whether any mail in dir may have been fetched under a
// user's name. Such mail is not public as it stands: it has the subscriber's
// address, and links that end the subscription.
func FetchedAsUser(dir string) bool {
	r, err := readRecord(dir)
	return err != nil || slices.ContainsFunc(r.Origins, func(o origin) bool {
		u, err := url.Parse(o.URL)
		return err != nil || !isAnonymous(u) && (u.User != nil || strings.HasPrefix(u.Scheme, "imap"))
	})
}

// readRecord returns an empty record for a folder that has none.
func readRecord(dir string) (record, error) {
	path := filepath.Join(dir, recordName)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return record{Format: recordFormat}, nil
	} else if err != nil {
		return record{}, err
	}
	if text, err = textfile.Decode(path, text); err != nil {
		return record{}, err
	}
	// A field that a newer format has changed fails alone, and leaves Format readable.
	var r record
	err = json.Unmarshal(text, &r)
	switch {
	case r.Format > recordFormat:
		return r, fmt.Errorf("%s has format %d, and this release reads up to format %d; use a newer threadpress", path, r.Format, recordFormat)
	case err == nil && r.Format < 1:
		err = errors.New("it has no format")
	case err == nil && slices.ContainsFunc(r.Origins, func(o origin) bool { return !isPlainName(o.Folder) }):
		err = errors.New("a folder in it is not a plain name")
	}
	if err != nil {
		return r, fmt.Errorf("%s is damaged: %v; restore it, or delete it and fetch again, which keeps the mail", path, err)
	}
	return r, nil
}

func (r record) encode() ([]byte, error) {
	text, err := json.MarshalIndent(r, "", "\t")
	return append(text, '\n'), err
}

func (r record) remembered() (urls []string) {
	for _, o := range r.Origins {
		if o.Remembered {
			urls = append(urls, o.URL)
		}
	}
	return urls
}

// originOf returns the origin of u, or a new one with a folder named after the host.
func (r record) originOf(u *url.URL) origin {
	for _, o := range r.Origins {
		if o.isAt(u) {
			o.URL = u.String()
			return o
		}
	}
	host := originPrefix + strings.Trim(unplain.ReplaceAllString(strings.ToLower(u.Hostname()), "-"), ".-")
	name := host
	for n := 2; slices.ContainsFunc(r.Origins, func(o origin) bool { return o.Folder == name }); n++ {
		name = host + "-" + strconv.Itoa(n)
	}
	return origin{URL: u.String(), Folder: name}
}

// with returns a record in which o takes the place of the origin with its folder.
func (r record) with(o origin) record {
	origins := slices.Clone(r.Origins)
	if at := slices.IndexFunc(origins, func(known origin) bool { return known.Folder == o.Folder }); at >= 0 {
		origins[at] = o
	} else {
		origins = append(origins, o)
	}
	return record{Format: recordFormat, Origins: origins}
}

// identity is the same for URLs that differ only by TLS or a last slash, so that
// such a change does not start the fetch again.
func identity(u *url.URL) string {
	return strings.TrimSuffix(u.Scheme, "s") + "://" + u.User.Username() + "@" + strings.ToLower(u.Host) + strings.TrimSuffix(u.Path, "/") + "?" + u.RawQuery
}

var unplain = regexp.MustCompile(`[^A-Za-z0-9._-]`)

// isPlainName reports whether name is one visible file or folder on every system.
func isPlainName(name string) bool {
	return filepath.IsLocal(name) && name[0] != '.' && !unplain.MatchString(name)
}
