package scan

import (
	"slices"
	"strings"
	"sync"

	"github.com/klauspost/compress/flate"

	"github.com/threadpress/threadpress/generator/internal/body"
	"github.com/threadpress/threadpress/generator/internal/message"
)

// Sizes are the bytes by which a mail's share of a site is estimated. They cost
// a tenth of a build to measure, and so are zero unless the site has limits.
type Sizes struct {
	Download, ZippedDownload              int32
	Text, ZippedText                      int32 // without attachments
	Quoted                                int32 // of that text
	ZippedAttachments, ZippedAttachedText int32 // all, and those of them that are text
	ShownAttachments                      int32 // about how much of their text pages show
	Recipients                            int32 // their names and addresses
}

// The longest text attachments that a page shows. Others are only for download.
const (
	ShownText = 32 << 10
	ShownDiff = 2 << 20
)

// sampleBytes is how much of an attachment tells how well it compresses.
const sampleBytes = 128 << 10

func measure(m *message.Message, download []byte) Sizes {
	sizes := Sizes{
		Download: int32(len(download)), ZippedDownload: zippedSize(download),
		Text: int32(len(m.Text)), ZippedText: zippedSize([]byte(m.Text)),
	}
	for line := range body.Lines(m.Text, nil) {
		if line.Depth > 0 {
			sizes.Quoted += int32(line.End - line.Start)
		}
	}
	for _, a := range m.Attachments {
		sample := a.Data[:min(len(a.Data), sampleBytes)]
		zipped := int32(int64(len(a.Data)) * int64(zippedSize(sample)) / int64(max(len(sample), 1)))
		if sizes.ZippedAttachments += zipped; a.Text != "" {
			sizes.ZippedAttachedText += zipped
		}
		if len(a.Text) <= ShownText || len(a.Text) <= ShownDiff && strings.Contains(a.Text, "\n@@ -") {
			sizes.ShownAttachments += int32(len(a.Text))
		}
	}
	for _, a := range slices.Concat(m.To, m.Cc) {
		sizes.Recipients += int32(len(a.Name) + len(a.Address) + len(" <>, "))
	}
	return sizes
}

type byteCounter int32

func (c *byteCounter) Write(data []byte) (int, error) {
	*c += byteCounter(len(data))
	return len(data), nil
}

var spareZips = sync.Pool{New: func() any {
	zip, _ := flate.NewWriter(nil, flate.BestSpeed) // the level is valid
	return zip
}}

func zippedSize(data []byte) int32 {
	zip := spareZips.Get().(*flate.Writer)
	defer spareZips.Put(zip)
	var size byteCounter
	zip.Reset(&size)
	_, _ = zip.Write(data) // counting cannot fail
	_ = zip.Close()
	return int32(size)
}
