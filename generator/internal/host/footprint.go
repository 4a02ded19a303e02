package host

import (
	"fmt"
	"iter"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/threadpress/threadpress/generator/internal/output"
)

// A Footprint is what hosts limit. As a limit, zero means none.
type Footprint struct {
	Bytes, Files, Entries int64 // Entries are files and folders
	Largest, Widest       int64 // the bytes of a file, and the entries of a folder

	LargestFile, WidestFolder string
}

// Measure returns the footprint of a site.
func Measure(files iter.Seq[output.File]) Footprint {
	var size Footprint
	widths := map[string]int64{}
	for f := range files {
		size.Files++
		if size.Bytes += f.Size; f.Size > size.Largest || f.Size == size.Largest && f.Path < size.LargestFile {
			size.Largest, size.LargestFile = f.Size, f.Path
		}
		// A folder that is new to the map is a new entry of the one above.
		for name, isNew := f.Path, true; isNew && name != ""; {
			name = name[:max(strings.LastIndexByte(name, '/'), 0)]
			widths[name]++
			size.Entries++
			if isNew = widths[name] == 1; widths[name] > size.Widest {
				size.Widest, size.WidestFolder = widths[name], name
			}
		}
	}
	return size
}

// Excess says which limit is passed, if any.
func (size Footprint) Excess(limit Footprint) string {
	over := func(n, limit int64) bool { return limit > 0 && n > limit }
	bytes := func(n int64) string { return humanize.Bytes(uint64(n)) }
	switch {
	case over(size.Bytes, limit.Bytes) && bytes(size.Bytes) == bytes(limit.Bytes):
		return fmt.Sprintf("it takes %s more than the limit of %s", bytes(size.Bytes-limit.Bytes), bytes(limit.Bytes))
	case over(size.Bytes, limit.Bytes):
		return fmt.Sprintf("it takes %s and the limit is %s", bytes(size.Bytes), bytes(limit.Bytes))
	case over(size.Files, limit.Files):
		return fmt.Sprintf("it has %d files and the limit is %d", size.Files, limit.Files)
	case over(size.Entries, limit.Entries):
		return fmt.Sprintf("it has %d files and folders and the limit is %d", size.Entries, limit.Entries)
	case over(size.Widest, limit.Widest):
		return fmt.Sprintf("the folder %s/ has %d entries and the limit is %d", size.WidestFolder, size.Widest, limit.Widest)
	case over(size.Largest, limit.Largest):
		return fmt.Sprintf("%s takes %s and the limit for a file is %s", size.LargestFile, bytes(size.Largest), bytes(limit.Largest))
	}
	return ""
}
