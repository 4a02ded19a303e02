// Package pack puts many of a site's files into one, for static/packed/ to take
// out again in the browser.
//
// A pack is one gzip member: a line of JSON that maps each path to an entry, and
// then bytes. An entry is a range of those bytes, or the name of another pack that
// has the path, or the pieces of an mbox, which lie in the monthly mail.
//
// The threads of a month are spread over a power of two of packs by a hash, so
// new mail rewrites only its own pack, but for the few times that their number doubles.
package pack

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"strconv"
	"sync"

	"github.com/klauspost/compress/gzip"

	"github.com/threadpress/threadpress/generator/internal/download"
	"github.com/threadpress/threadpress/generator/internal/route"
)

const (
	// textPerPack is the most text that a month's packs hold on average. It
	// compresses to about 100 kB, which is what opening a thread costs.
	textPerPack = 600 << 10
	// markupPerMessage is about what a page adds to a message's text.
	markupPerMessage = 1700

	// Past mainBytes, the further pages of a very long thread go in side packs.
	mainBytes = 3 << 20
	// SideBytes is the size at which a side pack is closed.
	SideBytes = 512 << 10
	// An attachment of up to InlineAttachment lies beside the pages, one of up to
	// SmallAttachment in a side pack, and a larger one in a file of its own.
	InlineAttachment = 4 << 10
	SmallAttachment  = 256 << 10
)

// Count returns how many packs hold a month's threads.
func Count(messages, textBytes int) int {
	count := 1
	for count*textPerPack < textBytes+messages*markupPerMessage {
		count *= 2
	}
	return count
}

// Number returns which of its month's packs holds the thread with this top's permalink.
func Number(top string, count int) int {
	hash := route.Hash(top)
	return int(binary.BigEndian.Uint32(hash[:]) % uint32(count))
}

// Name names a pack of a month.
func Name(month string, number int) string { return month + "-" + strconv.Itoa(number) }

type entry struct {
	At   []int   `json:"at,omitempty"`
	In   string  `json:"in,omitempty"`
	Mail []piece `json:"mail,omitempty"`
}

// A piece is one message of an mbox: the bytes At in the pack, and then all but
// the first Skip bytes of the entry with this Size and Sum in a month's mail.
type piece struct {
	Month string `json:"month"`
	Size  int    `json:"size"`
	Sum   string `json:"sum"`
	Skip  int    `json:"skip,omitempty"`
	At    []int  `json:"at,omitempty"`
}

// contents are a pack that is being filled.
type contents struct {
	index map[string]entry
	data  []byte
}

func (c *contents) add(data []byte) (at []int) {
	c.data = append(c.data, data...)
	return []int{len(c.data) - len(data), len(c.data)}
}

// A Writer fills one pack, and the side packs that it refers to.
type Writer struct {
	name       string
	write      func(path string, data []byte) error
	main, side contents
	sides      int // that are written
}

// NewWriter starts a pack. Its files go to write.
func NewWriter(name string, write func(path string, data []byte) error) *Writer {
	return &Writer{name: name, write: write, main: contents{index: map[string]entry{}}, side: contents{index: map[string]entry{}}}
}

// AddPage adds a page.
func (w *Writer) AddPage(path string, html []byte) error {
	if len(w.main.data) >= mainBytes {
		return w.addAside(path, html)
	}
	w.main.index[path] = entry{At: w.main.add(html)}
	return nil
}

// AddAttachment adds a small attachment, and writes a large one as it is.
func (w *Writer) AddAttachment(path string, data []byte) error {
	switch {
	case len(data) <= InlineAttachment:
		return w.AddPage(path, data)
	case len(data) <= SmallAttachment:
		return w.addAside(path, data)
	}
	return w.write(path, data)
}

// AddMbox adds an mbox without its mail, which is stored once, by month.
func (w *Writer) AddMbox(path string, messages []download.Excerpt) {
	pieces := make([]piece, len(messages))
	for i, m := range messages {
		// Anyone can send mail, so the sum must be too long to forge.
		pieces[i] = piece{Month: m.Month, Size: m.Size, Sum: hex.EncodeToString(m.Sum[:10]), Skip: m.Skip}
		if len(m.Lead) > 0 {
			pieces[i].At = w.main.add(m.Lead)
		}
	}
	w.main.index[path] = entry{Mail: pieces}
}

func (w *Writer) sideName() string { return w.name + "-" + strconv.Itoa(w.sides+1) }

func (w *Writer) addAside(path string, data []byte) error {
	w.main.index[path], w.side.index[path] = entry{In: w.sideName()}, entry{At: w.side.add(data)}
	if len(w.side.data) < SideBytes {
		return nil
	}
	return w.closeSide()
}

func (w *Writer) closeSide() error {
	if len(w.side.index) == 0 {
		return nil
	}
	err := w.store(w.sideName(), w.side)
	w.sides++
	w.side = contents{index: map[string]entry{}}
	return err
}

// Close writes what is left.
func (w *Writer) Close() error { return cmp.Or(w.closeSide(), w.store(w.name, w.main)) }

var spareGzips = sync.Pool{New: func() any {
	zip, _ := gzip.NewWriterLevel(nil, 6) // the level is valid
	return zip
}}

func (w *Writer) store(name string, c contents) error {
	zip := spareGzips.Get().(*gzip.Writer)
	defer spareGzips.Put(zip)
	var file bytes.Buffer
	zip.Reset(&file)
	indexErr := json.NewEncoder(zip).Encode(c.index)
	_, dataErr := zip.Write(c.data)
	if err := cmp.Or(indexErr, dataErr, zip.Close()); err != nil {
		return err
	}
	return w.write("data/packs/"+name+".gz", file.Bytes())
}
