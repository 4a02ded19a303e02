package render

import (
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/body"
	"github.com/threadpress/threadpress/generator/internal/render/mailtext"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/view"
)

// A placement is a placeholder in a text, and the file that it stands for.
type placement struct {
	mailtext.Placeholder
	file int // an index of the content's files, or view.None if the mail lacks it
}

// placePictures finds where a copy's text shows its attached images. Those that are
// in no such place stay below the text.
func (c *content) placePictures() {
	const mostCompared = 200 // images
	byName := map[string][]int{}
	var images []int
	for i, f := range c.files {
		if f.IsImage && len(images) < mostCompared {
			images = append(images, i)
			for _, name := range f.knownAs {
				byName[name] = append(byName[name], i)
			}
		}
	}
	var all []placement
	for _, p := range c.body.Placeholders(len(images) > 0) {
		all = append(all, placement{p, view.None})
	}
	isFree := func(i int) bool { return !c.files[i].Placed }
	take := func(p *placement, i int) { p.file, c.files[i].Placed = i, true }
	// The author's own lines choose first, since mailers use the same few names again and again.
	var nameless []*placement
	for _, own := range []bool{true, false} {
		for n := range all {
			p := &all[n]
			if p.IsOwn != own {
				continue
			}
			named := namedBy(p.Placeholder.Placeholder, byName)
			if free := slices.IndexFunc(named, isFree); free >= 0 {
				take(p, named[free])
			} else if len(named) > 0 && p.IsID {
				p.file = named[0]
			} else if own && p.Certain {
				nameless = append(nameless, p)
			}
		}
	}
	// "[image: Inline image 1]" names no file, nor does an ID that was hidden for an address.
	if left := slices.DeleteFunc(images, func(i int) bool { return !isFree(i) || !c.files[i].embedded }); len(left) == len(nameless) {
		for n, p := range nameless {
			take(p, left[n])
		}
	}
	// An ID means nothing to a reader, but a name or a description may.
	c.pictures = slices.DeleteFunc(all, func(p placement) bool { return p.file == view.None && !p.IsID })
}

// namedBy returns the files that a placeholder may stand for.
func namedBy(p body.Placeholder, byName map[string][]int) []int {
	if files := byName[p.Name]; len(files) > 0 || !p.IsID {
		return files
	}
	// Outlook's IDs start with the file's name, which is all that Pipermail keeps.
	name, _, _ := strings.Cut(strings.Replace(p.Name, " ", "@", 1), "@")
	return byName[name]
}

// picturesOn returns the pictures in a copy's text as they stand on one page.
func (c *content) picturesOn(d *draft, at route.Page) []mailtext.Picture {
	pictures := make([]mailtext.Picture, len(c.pictures))
	for i, p := range c.pictures {
		var file view.Attachment
		if p.file != view.None {
			file = c.files[p.file].Attachment
			file.URL = escape(at.Link(c.files[p.file].url))
		}
		pictures[i] = mailtext.Picture{Start: p.Start, End: p.End, HTML: string(d.execute("parts/picture", &file))}
	}
	return pictures
}
