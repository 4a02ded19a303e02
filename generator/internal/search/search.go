// Package search writes the index that static/search queries in the browser.
//
// [Plan] cuts the messages, in date order, into segments. [Build] indexes one
// segment from its own messages alone, so segments can be built at once and
// kept from build to build. [Manifest] joins their summaries for the search page.
//
// A segment is a folder under data/search/, named by a hash of its content:
//
//	tN.gz  a shard of the sorted dictionary, with the documents of each word
//	pN.gz  the positions of the words of a few shards, which only phrases need
//	rN.gz  the subject, author, date and links of a run of documents
//
// The summary lists the words at which the shards divide, so a query reaches
// its documents in one request a word and segment. No message text is stored:
// snippets come from the site's own pages. docs/search.md has the file format.
//
// Equal documents give equal bytes. Quotes and history, as package body defines them,
// are indexed only on request, and then only q: finds them.
package search

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/message"
)

// A Doc is a message as search sees it.
type Doc struct {
	Message *message.Message // already through the privacy gate
	Title   string           // what a result shows, if not the subject
	History []string         // what it repeats with no quote marks, which is not in the message's text
	ID      string           // for m:; "" when IDs are hidden
	Date    int64            // Unix seconds
	URL     string           // the permalink, from the site's root, percent-encoded
	Page    string           // the page that holds its text
	Anchor  string           // the id of its article on Page
	Thread  string           // a short key, equal within a thread
	Lists   []string
	IsPatch bool
	Quotes  bool // whether what it quotes is indexed too, for q:
}

// received is when the archive got the mail, or its date if that is not known.
func (d Doc) received() int64 {
	if d.Message.Arrival.IsZero() {
		return d.Date
	}
	return d.Message.Arrival.Unix()
}

// Build writes the files of a segment of a [Plan], under paths from the site's
// root, and returns its summary. It calls doc once for each of the segment's
// documents, in order.
func Build(ctx context.Context, s Segment, doc func(i int) (Doc, error), write func(path string, data []byte) error) ([]byte, error) {
	sum := summary{Docs: s.End - s.Start, Lists: []string{}}
	if sum.Docs < 1 || sum.Docs > tiers[0].most {
		return nil, fmt.Errorf("search segment %s has %d messages: it must come from Plan", s.Name, sum.Docs)
	}
	files := newFileSet()
	words, rows := newInverter(sum.Docs), rowWriter{files: files}
	for i := s.Start; i < s.End; i++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		d, err := doc(i)
		if err != nil {
			return nil, err
		}
		if i == s.Start {
			sum.FirstDay = day(d.Date)
		}
		if i == s.End-1 {
			sum.LastDay = day(d.Date)
		}
		received := day(d.received())
		sum.Received = [2]string{min(cmp.Or(sum.Received[0], received), received), max(sum.Received[1], received)}
		words.add(d)
		rows.add(d)
	}
	rows.closeFile()

	shards := shardWriter{files: files, size: shardSize(sum.Docs)}
	words.entries(func(e entry) {
		if list, ok := strings.CutPrefix(e.word, "!l"); ok && len(e.docs) == sum.Docs {
			sum.Lists = append(sum.Lists, list)
		}
		shards.add(e)
	})
	shards.closeShard(true)

	count := len(shards.bounds) + 1
	sum.Folder = files.folder()
	sum.Bounds = strings.Join(shards.bounds, " ")
	sum.TermBytes = files.bytes[termsFile] / count
	sum.PositionBytes = files.bytes[positionsFile] / ((count-1)/shardsPerPositions + 1)
	for i, data := range files.data {
		if err := write(files.path(sum.Folder, i), data); err != nil {
			return nil, err
		}
	}
	return json.Marshal(sum)
}
