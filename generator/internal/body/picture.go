package body

import (
	"iter"
	"path"
	"slices"
	"strings"
)

// A Placeholder is what a mailer leaves in plain text where a picture was.
type Placeholder struct {
	Start, End int
	Name       string // a Content-ID, a file name or a description
	IsID       bool
	// Certain says that it can be nothing else. Others are any words in brackets,
	// and stand for a picture only if the mail has one of that name.
	Certain bool
}

var (
	pictureLabels = []string{"image", "imagen", "imagem", "immagine", "bild", "afbeelding", "inline image", "图片", "画像"}
	pictureTypes  = []string{".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp"}
)

// Placeholders yields those of a line: "[cid:…]", "[image: kiln.png]", "<kiln.png>" and their kin.
func Placeholders(line string) iter.Seq[Placeholder] {
	const longest = 300
	return func(yield func(Placeholder) bool) {
		for at := 0; ; {
			open := strings.IndexAny(line[at:], "[<")
			if open < 0 {
				return
			}
			start := at + open
			at = start + 1
			ends := "[]"
			if line[start] == '<' {
				ends = "<>"
			}
			length := strings.IndexAny(line[at:min(len(line), at+longest)], ends)
			if length <= 0 || line[at+length] != ends[1] {
				continue
			}
			p := Placeholder{Start: start, End: at + length + 1, Name: line[at : at+length]}
			label, name, _ := strings.Cut(p.Name, ":")
			switch label = strings.ToLower(strings.TrimRight(label, " 0123456789")); {
			case label == "cid" && name != "":
				p.Name, p.IsID, p.Certain = name, true, true
			case slices.Contains(pictureLabels, label) && (name != "" || label == "inline image"):
				p.Name, p.Certain = strings.TrimSpace(name), true
			case name == "" && slices.Contains(pictureTypes, strings.ToLower(path.Ext(p.Name))):
				p.Certain = true
			case line[start] == '<':
				continue
			}
			if at = p.End; !yield(p) {
				return
			}
		}
	}
}

// isPicture reports whether a trimmed line is one placeholder.
func isPicture(line string) bool {
	if line == "" || line[0] != '[' && line[0] != '<' {
		return false
	}
	for p := range Placeholders(line) {
		return p.Certain && p.Start == 0 && (p.End == len(line) || line[p.End] == '<' || line[p.End] == '[')
	}
	return false
}
