package output

import (
	"os"
	"path"
	"strings"
)

// Paths tell which paths are taken, by the files that were kept or written so far
// and by those that no build wrote. Letter case is ignored, as some systems do.
// They are for one goroutine.
type Paths struct {
	site *Site
	// isFile has files, and the folders above them, in lower case.
	isFile map[string]bool
	// byTop has the files that isFile still lacks, by their top names. Most of a
	// site lies under names that nobody asks about.
	byTop map[string][]string
}

// Paths returns the paths as they are now.
func (s *Site) Paths() *Paths { return &Paths{site: s} }

// Has reports whether the site will have a file at this path.
func (p *Paths) Has(name string) bool {
	folded := p.index(name)
	return p.isFile[folded] || p.isForeign(name)
}

// Claim takes a path for a new file. It fails if that is a file or a folder
// already, or lies under a file.
func (p *Paths) Claim(name string) bool {
	folded := p.index(name)
	if _, taken := p.isFile[folded]; taken || p.isForeign(name) {
		return false
	}
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		isFile, known := p.isFile[strings.ToLower(dir)]
		if isFile || !known && p.isForeign(dir) {
			return false
		}
	}
	p.add(folded)
	return true
}

// index readies the part of isFile that a path is in, and returns the path's key.
func (p *Paths) index(name string) string {
	if p.byTop == nil {
		p.isFile, p.byTop = map[string]bool{}, map[string][]string{}
		for _, own := range []string{recordName, lockName, stagingName} {
			p.isFile[own] = true
		}
		for f := range p.site.Files() {
			top, _, _ := strings.Cut(f.Path, "/")
			p.byTop[strings.ToLower(top)] = append(p.byTop[strings.ToLower(top)], f.Path)
		}
	}
	name = strings.ToLower(name)
	top, _, _ := strings.Cut(name, "/")
	for _, file := range p.byTop[top] {
		p.add(strings.ToLower(file))
	}
	delete(p.byTop, top)
	return name
}

func (p *Paths) add(folded string) {
	p.isFile[folded] = true
	for dir := path.Dir(folded); dir != "."; dir = path.Dir(dir) {
		p.isFile[dir] = false
	}
}

// isForeign reports whether the output folder has a file at this path that no build wrote.
func (p *Paths) isForeign(name string) bool {
	top, _, _ := strings.Cut(name, "/")
	if _, owned := p.site.owned[name]; owned || p.site.recovering || p.site.unrecorded.Load() || !p.site.present[strings.ToLower(top)] {
		return false
	}
	info, err := os.Stat(p.site.path(name))
	return err == nil && !info.IsDir() && !p.site.owns(name)
}
