package fetched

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

// RecordName starts with a dot, so that no build takes the file for mail.
const RecordName = ".fetch.json"

// recordFormat is the format that this release writes. Every later release must
// read it, and ../testdata/format1 holds a folder that was written in it. A newer one is refused.
const recordFormat = 1

// A Record is what a list's folder remembers. Format 1 is this type as JSON.
type Record struct {
	Format  int      `json:"format"`
	Origins []Origin `json:"origins"`
}

// An Origin is one URL that mail was fetched from.
type Origin struct {
	URL string `json:"url"`
	// Folder is the subfolder that holds its mail.
	Folder string `json:"folder"`
	// Remembered says that the URL is fetched although no fetch key names it.
	Remembered bool `json:"remembered"`
	// State is the protocol's own note of how far it has come. For the web it has "kind"
	// and "path", and the rest is documented at each type of package fetch whose name ends in State.
	State json.RawMessage `json:"state"`
	// Deleted has the messages that the server deleted on purpose: the first 48
	// bits of each ID's SHA-256, in hex, as in a site's record.
	Deleted []string `json:"deleted,omitempty"`
}

func (o Origin) isAt(u *url.URL) bool {
	known, err := url.Parse(o.URL)
	return err == nil && Identity(known) == Identity(u)
}

// ReadRecord returns an empty record for a folder that has none.
func ReadRecord(dir string) (Record, error) {
	path := filepath.Join(dir, RecordName)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Record{Format: recordFormat}, nil
	} else if err != nil {
		return Record{}, err
	}
	if text, err = textfile.Decode(path, text); err != nil {
		return Record{}, err
	}
	// A field that a newer format has changed fails alone, and leaves Format readable.
	var r Record
	err = json.Unmarshal(text, &r)
	switch {
	case r.Format > recordFormat:
		return r, fmt.Errorf("%s has format %d, and this release reads up to format %d; use a newer threadpress", path, r.Format, recordFormat)
	case err == nil && r.Format < 1:
		err = errors.New("it has no format")
	case err == nil && slices.ContainsFunc(r.Origins, func(o Origin) bool { return !IsPlainName(o.Folder) }):
		err = errors.New("a folder in it is not a plain name")
	}
	if err != nil {
		return r, fmt.Errorf("%s is damaged: %v; restore it, or delete it and fetch again, which keeps the mail", path, err)
	}
	return r, nil
}

// Encode returns the text of the record's file.
func (r Record) Encode() ([]byte, error) {
	text, err := json.MarshalIndent(r, "", "\t")
	return append(text, '\n'), err
}

// Remembered returns the URLs that are fetched although no fetch key names them.
func (r Record) Remembered() (urls []string) {
	for _, o := range r.Origins {
		if o.Remembered {
			urls = append(urls, o.URL)
		}
	}
	return urls
}

// OriginOf returns the origin of u, or a new one with a folder named after the host.
func (r Record) OriginOf(u *url.URL) Origin {
	for _, o := range r.Origins {
		if o.isAt(u) {
			o.URL = u.String()
			return o
		}
	}
	host := originPrefix + strings.Trim(unplain.ReplaceAllString(strings.ToLower(u.Hostname()), "-"), ".-")
	name := host
	for n := 2; slices.ContainsFunc(r.Origins, func(o Origin) bool { return o.Folder == name }); n++ {
		name = host + "-" + strconv.Itoa(n)
	}
	return Origin{URL: u.String(), Folder: name}
}

// With returns a record in which o takes the place of the origin with its folder.
func (r Record) With(o Origin) Record {
	origins := slices.Clone(r.Origins)
	if at := slices.IndexFunc(origins, func(known Origin) bool { return known.Folder == o.Folder }); at >= 0 {
		origins[at] = o
	} else {
		origins = append(origins, o)
	}
	return Record{Format: recordFormat, Origins: origins}
}

var unplain = regexp.MustCompile(`[^A-Za-z0-9._-]`)

// IsPlainName reports whether name is one visible file or folder on every system.
func IsPlainName(name string) bool {
	return filepath.IsLocal(name) && name[0] != '.' && !unplain.MatchString(name)
}
