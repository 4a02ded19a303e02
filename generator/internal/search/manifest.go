package search

import (
	"bytes"
	"fmt"
)

// format is the version of the files. static/search/index.js refuses any other.
const format = 2

// segmentsPerFile is how many summaries move from the page to a file at a time.
const segmentsPerFile = 16

// A summary is what the browser must know of a segment to ask for its files.
type summary struct {
	Folder   string    `json:"folder"`
	Docs     int       `json:"docs"`
	FirstDay string    `json:"firstDay"`
	LastDay  string    `json:"lastDay"`
	Received [2]string `json:"received"` // the first and last day on which one of its mails arrived
	Lists    []string  `json:"lists"`    // those that hold every document, as in labels
	Bounds   string    `json:"bounds"`   // between the shards, with spaces between them
	// The mean size of a file, by which the browser decides how much to ask for at once.
	TermBytes     int `json:"termBytes"`
	PositionBytes int `json:"positionBytes"`
}

// Manifest joins the summaries of all segments, oldest first, into the JSON
// that the search page carries. So that the page does not grow with the
// archive, older summaries go into a chain of files, each naming the one before.
func Manifest(summaries [][]byte) (inline string, files map[string][]byte) {
	files = map[string][]byte{}
	older := ""
	for len(summaries) >= 2*segmentsPerFile {
		set := newFileSet()
		set.add(segmentsFile, 0, manifest(summaries[:segmentsPerFile], older))
		older = set.folder()
		files[set.path(older, 0)] = set.data[0]
		summaries = summaries[segmentsPerFile:]
	}
	return string(manifest(summaries, older)), files
}

func manifest(summaries [][]byte, older string) []byte {
	return fmt.Appendf(nil, `{"format":%d,"older":%q,"segments":[%s]}`, format, older, bytes.Join(summaries, []byte(",")))
}
