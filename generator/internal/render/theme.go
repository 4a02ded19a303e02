package render

import (
	"bytes"
	"errors"
	"fmt"
	"html/template"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	texttemplate "text/template"

	"github.com/threadpress/threadpress/generator/internal/language"
	"github.com/threadpress/threadpress/generator/internal/render/compiled"
	"github.com/threadpress/threadpress/generator/internal/textfile"
	"github.com/threadpress/threadpress/static"
	"github.com/threadpress/threadpress/templates"
)

// pageTemplates define "main", and perhaps "head", for layout.html. The other
// templates are parts, which all of them can use.
var pageTemplates = []string{
	"absent.html", "changes.html", "front.html", "help.html", "list.html", "message.html",
	"mirror.html", "month.html", "offline.html", "page.html", "people.html", "person.html", "queue.html",
	"search.html", "series.html", "stats.html", "thread.html",
}

// takesEscapedData reports whether a file is one of the built-in parts/NAME.html,
// which define "parts/NAME". view/parts.go says why text/template runs those.
func takesEscapedData(name string) bool {
	_, err := fs.Stat(templates.Files, name)
	return err == nil && path.Dir(name) == "parts"
}

// An executor is a parsed template, which appends its output to dst.
type executor func(dst []byte, data any) ([]byte, error)

// interpreted is for a template that runs a few times in a build.
func interpreted(t *template.Template) executor {
	return func(dst []byte, data any) ([]byte, error) {
		out := bytes.NewBuffer(dst)
		err := t.Execute(out, data)
		return out.Bytes(), err
	}
}

// A Theme is the built-in templates and static files, less those that the site overrides.
type Theme struct {
	// Templates has the name and the text of each template, in order.
	Templates [][2]string
	// Static has the files of the site's static folder.
	Static map[string][]byte

	words  *language.Catalogue
	parsed map[string]executor
}

// LoadTheme reads a site's own templates and static files. Either folder may be empty or missing.
func LoadTheme(templatesDir, staticDir string, words *language.Catalogue) (*Theme, error) {
	t := &Theme{words: words, parsed: map[string]executor{}}
	files, own, err := overlay(static.Files, staticDir)
	if err != nil {
		return nil, err
	}
	t.Static = files
	joinStyles(files, own)
	translateScripts(files, words)
	sources, own, err := overlay(templates.Files, templatesDir)
	if err != nil {
		return nil, err
	}
	// A template is named by its file, so that errors are.
	file := func(name string) string {
		if own[name] {
			return filepath.Join(templatesDir, name)
		}
		return name
	}
	parts, escapedParts := template.New("").Funcs(words.Funcs()), texttemplate.New("").Funcs(words.EscapingFuncs())
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(sources)), func(name string) bool { return path.Ext(name) != ".html" })
	for _, name := range names {
		if own[name] {
			if sources[name], err = textfile.Decode(file(name), sources[name]); err != nil {
				return nil, err
			}
		}
		t.Templates = append(t.Templates, [2]string{name, string(sources[name])})
		if takesEscapedData(name) {
			_, err = escapedParts.New(file(name)).Parse(string(sources[name]))
		} else if !slices.Contains(pageTemplates, name) {
			part := parts.New(file(name))
			_, err = part.Parse(string(sources[name]))
			t.parsed[name] = interpreted(part)
		}
		if err != nil {
			return nil, templateError(err)
		}
	}
	for _, name := range pageTemplates {
		set, err := parts.Clone()
		if err == nil {
			_, err = set.New(file(name)).Parse(string(sources[name]))
		}
		if err != nil {
			return nil, templateError(err)
		}
		inlinePhrases(set, words)
		t.parsed[name] = compiled.HTML(set.Lookup(file("layout.html")), words.Funcs()).Append
	}
	inlinePhrases(parts, words)
	for _, part := range escapedParts.Templates() {
		words.Inline(part.Root)
		t.parsed[part.Name()] = compiled.Text(part, words.EscapingFuncs()).Append
	}
	return t, nil
}

func inlinePhrases(set *template.Template, words *language.Catalogue) {
	for _, t := range set.Templates() {
		if t.Tree != nil {
			words.Inline(t.Tree.Root)
		}
	}
}

// translateScripts gives translate.js the phrases of all scripts. 404.js, which can import nothing, gets its own.
func translateScripts(files map[string][]byte, words *language.Catalogue) {
	var scripts [][]byte
	for name, data := range files {
		if path.Ext(name) == ".js" {
			scripts = append(scripts, data)
		}
	}
	files["translate.js"] = words.Fill(files["translate.js"], scripts...)
	files["404.js"] = words.Fill(files["404.js"], files["404.js"])
}

// HasCustomCSS reports whether the site has a style sheet of its own.
func (t *Theme) HasCustomCSS() bool { return t.Static["custom.css"] != nil }

func (t *Theme) execute(dst []byte, name string, data any) ([]byte, error) {
	if t.parsed[name] == nil {
		return dst, templateError(fmt.Errorf("templates/%s.html does not define %[1]q", name))
	}
	dst, err := t.parsed[name](dst, data)
	return dst, templateError(err)
}

func templateError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w; mend the template, or delete it to use the built-in one", err)
}

// overlay reads the files of builtIn, then those of dir in their place, and says which those were.
func overlay(builtIn fs.FS, dir string) (files map[string][]byte, own map[string]bool, err error) {
	files, own = map[string][]byte{}, map[string]bool{}
	read := func(from fs.FS, isOwn bool) error {
		return fs.WalkDir(from, ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || name == "." {
				return err
			}
			// Editors leave dot-files and backups, and this repository has Go files there.
			skip := strings.HasPrefix(entry.Name(), ".") || strings.HasSuffix(name, "~") || path.Ext(name) == ".go"
			switch {
			case skip && entry.IsDir():
				return fs.SkipDir
			case skip || entry.IsDir():
				return nil
			}
			own[name] = isOwn
			files[name], err = fs.ReadFile(from, name)
			return err
		})
	}
	if err = read(builtIn, false); err != nil || dir == "" {
		return files, own, err
	}
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return files, own, nil
	}
	if err := read(os.DirFS(dir), true); err != nil {
		return nil, nil, fmt.Errorf("cannot read %s: %w; make it readable, or move it away", dir, err)
	}
	return files, own, nil
}
