// Package search writes the index that static/search queries in the browser.
//
// [Plan] cuts the messages, in date order, into segments. [Build] indexes one
// segment from its own messages alone, so segments can be built at once and
// kept from build to build. A segment has 4,096 to 8,192 messages of old mail,
// 1,536 to 3,072 of newer, and at most 900 of the newest. Cuts fall on round times,
// so a late or removed message normally changes only its own segment. [Manifest]
// joins the summaries for the search page, which carries those of the newest 31
// segments at most; older ones lie in a chain of s0.gz files.
//
// A segment is a folder under data/search/, named by a hash of its content:
//
//	tN.gz  a shard of the sorted dictionary, with the documents of each word
//	pN.gz  the positions of the words of a few shards, which only phrases need
//	rN.gz  the subject, author, date and links of a run of documents
//
// The summary lists the words at which the shards divide, so a query reaches
// its documents in one request a word and segment. No message text is stored:
// snippets come from the site's own pages.
//
// Equal documents give equal bytes. Quotes and history, as package body defines them,
// are indexed only on request, and then only q: finds them.
//
// # Format
//
// Each file is gzipped. It holds the first letter of its name, the number of
// sections, their lengths, and the sections. Numbers are unsigned LEB128.
//
// The sections of tN.gz are:
//
//   - each word, less what it shares with the one before, and a byte: twice its
//     field, plus 1 for the tail of a longer word;
//   - for each word, that shared length and its number of documents;
//   - the gaps between documents;
//   - the occurrences in each document.
//
// pN.gz has two sections for each of the shards 3N to 3N+2: each document's first
// position, and the steps to the others.
//
// rN.gz has 100 results, as lines with tabs. Its sections are the subject and
// author; the permalink and the page with the text; the anchor and thread; the
// lists; and the seconds since the row before.
//
// Days, lists, Message-IDs, is:patch and has:attachment are words that start with
// "!" or "#". These and tails have no occurrences or positions. After a change of
// format, raise format in manifest.go and FORMAT in static/search/index.js.
//
// The tests run the real scripts in Node.js 20.19 or later. They hold the two word
// splitters to each other, and compare seeded queries with a brute-force scan.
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
