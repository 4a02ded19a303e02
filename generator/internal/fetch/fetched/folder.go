// Package fetched reads the folder that a list's mail was fetched into. Package
// fetch writes it, and a build needs only this package, which has no way to the network.
//
// The folder holds a [Record], and one subfolder of plain mail for each [Origin].
package fetched

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// IsFolder reports whether mail has been fetched into dir.
func IsFolder(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, RecordName))
	return err == nil
}

// Knows reports whether u is among a list's configured URLs, or has been fetched into its folder.
func Knows(dir string, configured []string, u *url.URL) bool {
	r, _ := ReadRecord(dir) // a fetch says what is wrong with a record
	for _, address := range configured {
		r.Origins = append(r.Origins, Origin{URL: address})
	}
	return slices.ContainsFunc(r.Origins, func(o Origin) bool { return o.isAt(u) })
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
	r, _ := ReadRecord(dir)
	for _, o := range r.Origins {
		for _, text := range o.Deleted {
			if hash, err := strconv.ParseUint(text, 16, 48); err == nil {
				hashes = append(hashes, hash)
			}
		}
	}
	return hashes
}

// AsUser reports whether any mail in dir may have been fetched under a
// user's name. Such mail is not public as it stands: it has the subscriber's
// address, and links that end the subscription.
func AsUser(dir string) bool {
	r, err := ReadRecord(dir)
	return err != nil || slices.ContainsFunc(r.Origins, func(o Origin) bool {
		u, err := url.Parse(o.URL)
		return err != nil || !IsAnonymous(u) && (u.User != nil || strings.HasPrefix(u.Scheme, "imap"))
	})
}
