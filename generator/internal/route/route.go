// Package route is the site's URL table. docs/urls.md describes it; nothing in
// it may change once released.
//
// A path is relative to the site root and spelled as on disk. A folder's path
// ends in a slash. [URL] makes a path fit for a link.
package route

import (
	"cmp"
	"crypto/sha1" // HyperKitty's URLs are made with it
	"crypto/sha256"
	"encoding/base32"
	"encoding/hex"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/threadpress/threadpress/generator/internal/percent"
)

// Files in a message's or a list's folder.
const (
	Index      = "index.html"
	Raw        = "raw"
	ThreadMbox = "t.mbox.gz"
	ThreadFeed = "t.atom"
	SeriesMbox = "series.mbox.gz"
	Changes    = "changes/"
	ListFeed   = "new.atom"
	LoreFeed   = "atom.xml" // public-inbox's other name for ListFeed
	ListSeries = "series/"
)

// All is the name of the view over every list.
const All = "all"

// Hash returns the start of an ID's SHA-256, of which hashed folders and anchors are made.
func Hash(id string) [16]byte {
	sum := sha256.Sum256([]byte(id))
	return [16]byte(sum[:16])
}

// PlainFolder is where a [Plain] ID lives.
func PlainFolder(id string) string { return All + "/" + id + "/" }

// HashedFolder is where any other ID lives.
func HashedFolder(hash [16]byte) string { return "id/" + hex.EncodeToString(hash[:]) + "/" }

// Thread is a page of the thread whose top lives in folder.
func Thread(folder string, page int) string { return Paged(folder+"t/", page) }

// TopOf is the folder of the top whose [Thread] has this first page.
func TopOf(firstPage string) string { return strings.TrimSuffix(firstPage, "t/") }

// FlatThread is a page, by date, of a thread that is too long for one page.
func FlatThread(folder string, page int) string { return Paged(folder+"t/flat/", page) }

// Month is a list's index of one month.
func Month(list, month string) string { return list + "/" + month + "/" }

// MonthMail is a list's mail of one month. That has parts after the first only
// if it may be too large for the host.
func MonthMail(list, month string, part int) string {
	if part > 1 {
		return Month(list, month) + "mail-" + strconv.Itoa(part) + ".mbox.gz"
	}
	return Month(list, month) + "mail.mbox.gz"
}

// Opener is the page through which links lead to a month's packed threads. Its
// query is the URL to show, with any anchor straight after it.
func Opener(month string) string { return Month(All, month) + "packed/" }

// CompareMonths orders the names of months by time.
func CompareMonths(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) }

// MonthOf names the month of a date.
func MonthOf(date int64) string { return time.Unix(date, 0).UTC().Format("2006-01") }

// MonthEnd is the first second of the month after a date's.
func MonthEnd(date int64) int64 {
	year, month, _ := time.Unix(date, 0).UTC().Date()
	return time.Date(year, month+1, 1, 0, 0, 0, 0, time.UTC).Unix()
}

// Paged is the nth page, from 1, of the index in folder.
func Paged(folder string, n int) string {
	if n <= 1 {
		return folder
	}
	return folder + strconv.Itoa(n) + "/"
}

// HyperKitty returns the name that HyperKitty gave an ID in its URLs.
func HyperKitty(id string) string {
	sum := sha1.Sum([]byte(id))
	return base32.StdEncoding.EncodeToString(sum[:])
}

// Plain reports whether an ID can be its own folder name on every host and file system.
func Plain(id string) bool {
	last := strings.LastIndexByte(id, '/')
	if len(id) > 200 || strings.IndexByte(id, '@') <= last {
		return false
	}
	for i := range len(id) {
		if c := id[i]; !inPath.Keeps(c) && c != '+' && c != '%' {
			return false
		}
	}
	for segment := range strings.SplitSeq(id, "/") {
		if segment == "" || segment[0] == '.' || segment[len(segment)-1] == '.' || isDevice(segment) {
			return false
		}
	}
	folders := strings.ToLower(id[:last+1])
	return !strings.Contains(folders, ".html/") && !strings.Contains(folders, ".atom/") && !strings.Contains(folders, ".gz/") && !isUnderCSV(folders)
}

// isDevice reports whether Windows takes a file name for a device. It does so
// whatever the extension.
func isDevice(name string) bool {
	name, _, _ = strings.Cut(name, ".")
	if len(name) > 7 {
		return false
	}
	switch name = strings.ToLower(name); name {
	case "con", "prn", "aux", "nul", "conin$", "conout$":
		return true
	}
	return len(name) == 4 && (name[:3] == "com" || name[:3] == "lpt") && '0' <= name[3] && name[3] <= '9'
}

// Reserved reports whether a list or page of this name would collide with the
// site's own paths, or could not be a folder on Windows.
func Reserved(name string) bool {
	switch name = strings.ToLower(name); name {
	case All, "id", "r", "functions", "data", "search", "mirror", "help", "static",
		Index, "404.html", "robots.txt", ".nojekyll", "_headers", "_redirects":
		return true
	}
	return strings.HasPrefix(name, "sitemap") && strings.HasSuffix(name, ".xml") || isDevice(name)
}

// inPath holds the bytes that stand for themselves in a link. A plus sign does
// not: S3 reads it as a space.
var inPath = percent.Keeping("._-=$@/")

// URL percent-encodes a path. The result needs no further escaping in a quoted
// HTML or XML attribute, or in JSON.
func URL(path string) string { return inPath.Encode(path) }

// Path is the file or folder that a [URL] names.
func Path(link string) string {
	path, _ := url.PathUnescape(link) // URL makes nothing that fails
	return path
}

// AppendRelative appends the link from a page in the folder from to the URL
// to. Both are relative to the site root.
func AppendRelative(dst []byte, from, to string) []byte {
	shared := 0
	for i := 0; i < len(from) && i < len(to) && from[i] == to[i]; i++ {
		if from[i] == '/' {
			shared = i + 1
		}
	}
	ups := strings.Count(from[shared:], "/")
	if ups == 0 && shared == len(to) {
		return append(dst, "./"...)
	}
	for range ups {
		dst = append(dst, "../"...)
	}
	return append(dst, to[shared:]...)
}

// Relative is [AppendRelative] as a string.
func Relative(from, to string) string {
	var buffer [256]byte
	return string(AppendRelative(buffer[:0], from, to))
}
