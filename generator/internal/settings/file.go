package settings

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/threadpress/threadpress/generator/internal/textfile"
)

// Load reads and checks a site.toml, and takes the folders and sources as
// relative to it. An error in the file is reported with its line.
func Load(path string) (Config, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return Config{}, fmt.Errorf("cannot read the config: %w", err)
	}
	if text, err = textfile.Decode(path, text); err != nil {
		return Config{}, err
	}

	var file configFile
	if err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().EnableUnmarshalerInterface().Decode(&file); err != nil {
		return Config{}, explainTOML(path, text, err)
	}

	file.inheritDefaults(text)
	c := file.Config
	c.Defaults = defaultsOf(file.Defaults)
	c.ContentDir = filepath.Dir(path)
	site := c.ContentDir
	if isContentFolder(site) {
		site = filepath.Join(site, "..")
	}
	c.TemplatesDir, c.StaticDir = filepath.Join(site, "templates"), filepath.Join(site, "static")
	for _, file := range []*string{&c.RemoveFile, &c.Mailmap} {
		if *file != "" && !filepath.IsAbs(*file) {
			*file = filepath.Join(c.ContentDir, *file)
		}
	}
	c.placeRepos()
	for _, l := range file.Lists {
		table, options := l.listTable, l.ListOptions
		for i, s := range table.Sources {
			if s != "-" && strings.TrimSpace(s) != "" && !filepath.IsAbs(s) {
				table.Sources[i] = filepath.Join(c.ContentDir, s)
			}
		}
		c.Lists = append(c.Lists, table)
		if !reflect.ValueOf(options).IsZero() {
			c.ListOptions = append(c.ListOptions, options.of(table))
		}
	}
	c, err = c.checked()
	if bad, ok := errors.AsType[*settingError](err); ok {
		line := lineOf(text, bad.key)
		if line == 1 { // a list may have it from the defaults
			line = lineOf(text, "defaults."+lastKey(bad.key))
		}
		return Config{}, fmt.Errorf("%s:%d: %s", path, line, bad.problem)
	}
	return c, err
}

// A configFile is a site.toml as it is written, with all of a list's keys in one table.
type configFile struct {
	Config
	Lists    []listKeys `toml:"list"`
	Defaults listKeys   `toml:"defaults"`
}

type listKeys struct {
	listTable
	ListOptions
}

func isContentFolder(dir string) bool {
	abs, _ := filepath.Abs(dir)
	return filepath.Base(abs) == "content"
}

// explainTOML rewords the decoder's errors, which speak of Go types.
func explainTOML(path string, text []byte, err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		var all []error
		for _, e := range unknown.Errors {
			line, _ := e.Position()
			all = append(all, fmt.Errorf("%s:%d: %s", path, line, siteSchema.explainUnknown(e.Key())))
		}
		return errors.Join(all...)
	}
	e, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return fmt.Errorf("%s: %w", path, err)
	}
	line, _ := e.Position()
	written := strings.Trim(strings.Split(string(text)+"\n", "\n")[line-1], " \t")
	problem := strings.TrimPrefix(e.Error(), "toml: ")
	key, _, _ := strings.Cut(written, "=")
	key = strings.Trim(key, "[] \t")
	home, known := siteSchema.find(key)
	switch {
	case strings.ContainsRune(written, '\u00a0'):
		problem = "this line has a no-break space, as text pasted from a web page may; type it again"
	case strings.Contains(problem, "escape") && key == "remove_subjects":
		problem += "; write regular expressions in 'single quotes'"
	case strings.Contains(problem, "escape"):
		problem += "; write paths with / or in 'single quotes'"
	case strings.Contains(written, "=") && strings.ContainsAny(key, "/.") && !strings.ContainsAny(key, `"'`) && bytes.Contains(text, []byte("[redirects]")):
		problem = "a path in [redirects] must be in straight quotes, like \"old/page.html\" = \"dev/\""
	case known && !strings.Contains(problem, "already"):
		problem = key + " must be " + home.keys[key]
	}
	return fmt.Errorf("%s:%d: %s\n    %s", path, line, problem, written)
}
