package markdown

import (
	"html"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/route"
)

// An Image is a picture that a page shows or links to, and that lies beside it.
// It is published in the page's folder, so the page's link stays as it was written.
type Image struct {
	Path string // from the page's folder, and so from its file's
	Data []byte // nil if there is no such file
}

var references = regexp.MustCompile(`(?i)<\w[^<>]*?\s(?:src|href|poster)=(?:"([^"]*)"|'([^']*)'|([^\s>]+))`)

// readImages reads the images in or below dir that a page names. No other kind of
// file is published, since the mail and the config lie there too.
func readImages(dir, content string) (images []Image) {
	for _, found := range references.FindAllStringSubmatch(content, -1) {
		link, err := url.Parse(html.UnescapeString(found[1] + found[2] + found[3]))
		if err != nil || link.Scheme != "" || link.Host != "" {
			continue
		}
		name := path.Clean(strings.ReplaceAll(link.Path, `\`, "/"))
		isImage := route.IsImage(strings.ToLower(name)) || strings.EqualFold(path.Ext(name), ".svg")
		if isImage && fs.ValidPath(name) && !slices.ContainsFunc(images, func(i Image) bool { return i.Path == name }) {
			data, _ := os.ReadFile(filepath.Join(dir, name)) // the build warns of one with no data
			images = append(images, Image{name, data})
		}
	}
	return images
}
