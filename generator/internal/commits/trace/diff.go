package trace

import (
	"path"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/threadpress/threadpress/generator/internal/patch"
)

// A Diff stands for the lines that a change adds and removes.
type Diff struct {
	// Lines has the least hashes of the lines, with their marks and without white space.
	Lines []uint32
	// Net is the sum of the added lines' hashes less that of the removed ones. So it
	// is the same whichever lines a diff's algorithm chose to call moved.
	Net uint64
	// Paths has the least hashes of the files' names, each with that of its folder.
	Paths []uint32
	// Sketch compares with that in a mail's record.
	Sketch patch.Fingerprint
}

const (
	maxHashes = 256
	// Lines such as "}" and "else" say nothing, and count only in Net.
	shortestLine = 5
)

// DiffOf returns the trace of the diffs that [patch.Parse] found in a text.
func DiffOf(text string, files []patch.File) Diff {
	d := Diff{Sketch: patch.FingerprintOf(text, files)}
	var squeezed []byte
	for _, f := range files {
		for _, name := range [...]string{f.OldPath, f.NewPath} {
			if name != "" {
				d.Paths = append(d.Paths, uint32(xxh3.HashString(path.Base(path.Dir(name))+"/"+path.Base(name))))
			}
		}
		for _, h := range f.Hunks {
			for line := range strings.Lines(text[h.Body:h.End]) {
				if line[0] != '+' && line[0] != '-' {
					continue
				}
				// git am may take away white space at the end of a line, and empty lines at that of a file.
				if content := strings.TrimRight(line[1:], " \t\r\n"); content != "" && line[0] == '+' {
					d.Net += xxh3.HashString(content)
				} else if content != "" {
					d.Net -= xxh3.HashString(content)
				}
				if squeezed = squeeze(squeezed[:0], line); len(squeezed) > shortestLine {
					d.Lines = append(d.Lines, uint32(xxh3.Hash(squeezed)))
				}
			}
		}
	}
	d.Lines, d.Paths = least(d.Lines), least(d.Paths)
	return d
}

func least(hashes []uint32) []uint32 {
	slices.Sort(hashes)
	hashes = slices.Compact(hashes)
	return slices.Clone(hashes[:min(len(hashes), maxHashes)])
}

// squeeze appends a line without white space and what is not ASCII.
func squeeze(dst []byte, line string) []byte {
	for i := range len(line) {
		if c := line[i]; ' ' < c && c < 0x7f {
			dst = append(dst, c)
		}
	}
	return dst
}

// SharesFile reports whether two diffs touch one file. Its name alone would not do,
// since a list may serve two trees of which one copies the other's headers.
func (d *Diff) SharesFile(other *Diff) bool {
	return slices.ContainsFunc(d.Paths, func(hash uint32) bool {
		_, found := slices.BinarySearch(other.Paths, hash)
		return found
	})
}

// Is reports whether two diffs make the same change.
func (d *Diff) Is(other *Diff) bool {
	// Net is 0 for any change that only moves lines, renames files or is binary.
	return d.Net == other.Net && (d.Net != 0 || d.Sketch.Files == other.Sketch.Files && (d.Likeness(other) > 0 || len(d.Lines)+len(other.Lines) == 0))
}

// Likeness returns what percentage of their changed lines two diffs share, rounded up.
func (d *Diff) Likeness(other *Diff) int {
	shared, all := 0, 0
	for a, b := d.Lines, other.Lines; len(a)+len(b) > 0 && all < maxHashes; all++ {
		switch {
		case len(b) == 0 || len(a) > 0 && a[0] < b[0]:
			a = a[1:]
		case len(a) == 0 || a[0] > b[0]:
			b = b[1:]
		default:
			shared, a, b = shared+1, a[1:], b[1:]
		}
	}
	return (100*shared + max(all, 1) - 1) / max(all, 1)
}
