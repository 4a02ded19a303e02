package render

import (
	"io/fs"
	"regexp"

	"github.com/threadpress/threadpress/static"
)

var styleImport = regexp.MustCompile(`(?m)^@import "(styles/[\w-]+\.css)";`)

// joinStyles puts the files that site.css imports in their place, so that a page
// asks for one style sheet. The built-in ones are then not published by themselves.
func joinStyles(files map[string][]byte, own map[string]bool) {
	files["site.css"] = styleImport.ReplaceAllFunc(files["site.css"], func(line []byte) []byte {
		name := string(styleImport.FindSubmatch(line)[1])
		if _, err := fs.Stat(static.Files, name); err != nil {
			return line
		}
		return files[name]
	})
	builtIn, _ := fs.Glob(static.Files, "styles/*.css")
	for _, name := range builtIn {
		if !own[name] {
			delete(files, name)
		}
	}
}
