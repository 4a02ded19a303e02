package patch

import (
	"path"
	"strings"

	"github.com/zeebo/xxh3"
)

// A Fingerprint tells how much two diffs have in common without their text.
// Line numbers, context and indentation have no part in it.
type Fingerprint struct {
	// Lines is a MinHash sketch: changed lines are hashed into slots, and each
	// slot keeps its least hash, or 0 while it is empty.
	Lines [16]uint16
	// Files has one bit set for the name of each file.
	Files uint64
}

// FingerprintOf returns the fingerprint of the diffs that [Parse] found in a text.
func FingerprintOf(text string, files []File) (p Fingerprint) {
	for _, f := range files {
		p.addFile(text, f)
	}
	return p
}

// minDistinctive is the length under which a line, such as "return 0;", is too
// common to tell one patch from another.
const minDistinctive = 10

func (p *Fingerprint) addFile(text string, f File) {
	p.Files |= 1 << (xxh3.HashString(path.Base(f.Path())) % 64)
	for _, h := range f.Hunks {
		for line := range strings.Lines(text[h.Body:h.End]) {
			if line[0] != '+' && line[0] != '-' {
				continue
			}
			if content := strings.TrimSpace(line[1:]); len(content) >= minDistinctive {
				hash := xxh3.HashString(content) * uint64(line[0]) // both marks are odd, so no bit is lost
				p.keep(int(hash>>32&0xff)%len(p.Lines), uint16(hash>>48))
			}
		}
	}
}

func (p *Fingerprint) keep(slot int, hash uint16) {
	if hash != 0 && (p.Lines[slot] == 0 || hash < p.Lines[slot]) {
		p.Lines[slot] = hash
	}
}

// Merge makes p the fingerprint of both diffs together.
func (p *Fingerprint) Merge(other *Fingerprint) {
	p.Files |= other.Files
	for slot, hash := range other.Lines {
		p.keep(slot, hash)
	}
}

// Likeness estimates what percentage of their changed lines two diffs share.
func (p *Fingerprint) Likeness(other *Fingerprint) int {
	used, equal := 0, 0
	for slot, hash := range p.Lines {
		if hash|other.Lines[slot] != 0 {
			used++
			if hash == other.Lines[slot] {
				equal++
			}
		}
	}
	return 100 * equal / max(used, 1)
}
