package settings

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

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
	if err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&file); err != nil {
		return Config{}, explainTOML(path, text, err)
	}

	c := file.Config
	c.ContentDir = filepath.Dir(path)
	site := c.ContentDir
	if isContentFolder(site) {
		site = filepath.Join(site, "..")
	}
	c.TemplatesDir, c.StaticDir = filepath.Join(site, "templates"), filepath.Join(site, "static")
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
		return Config{}, fmt.Errorf("%s:%d: %s", path, lineOf(text, bad.key), bad.problem)
	}
	return c, nil
}

// A configFile is a site.toml as it is written, with all of a list's keys in one table.
type configFile struct {
	Config
	Lists []struct {
		listTable
		ListOptions
	} `toml:"list"`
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
			all = append(all, fmt.Errorf("%s:%d: %s", path, line, explainUnknownKey(e.Key())))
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
	kind, known := siteKeys[key]
	if !known {
		kind, known = listKeys[key]
	}
	switch {
	case strings.ContainsRune(written, '\u00a0'):
		problem = "this line has a no-break space, as text pasted from a web page may; type it again"
	case strings.Contains(problem, "escape"):
		problem += "; write paths with / or in 'single quotes'"
	case known && !strings.Contains(problem, "already"):
		problem = key + " must be " + kind
	}
	return fmt.Errorf("%s:%d: %s\n    %s", path, line, problem, written)
}

var siteKeys, listKeys = keysOf(Config{}), keysOf(listTable{}, ListOptions{})

// keysOf maps each key of some structs to a description of its value.
func keysOf(tables ...any) map[string]string {
	kinds := map[reflect.Type]string{
		reflect.TypeFor[string]():      `text in straight quotes, like "this"`,
		reflect.TypeFor[[]string]():    `a list in brackets, like ["one", "two"]`,
		reflect.TypeFor[bool]():        "true or false",
		reflect.TypeFor[*bool]():       "true or false",
		reflect.TypeFor[[]listTable](): "a table that starts with the line [[list]]",
	}
	keys := map[string]string{}
	for _, table := range tables {
		for field := range reflect.TypeOf(table).Fields() {
			if key := field.Tag.Get("toml"); key != "-" {
				keys[key] = kinds[field.Type]
			}
		}
	}
	return keys
}

func explainUnknownKey(path []string) string {
	key, own, other := path[0], siteKeys, listKeys
	misplaced := "it belongs under a [[list]] line"
	if len(path) > 1 && key == "list" {
		key, own, other = path[1], listKeys, siteKeys
		misplaced = "it applies to the whole site, so move it above the first [[list]]"
	}
	if _, ok := other[key]; ok {
		return fmt.Sprintf("unknown key %q here; %s", key, misplaced)
	}
	known := slices.Sorted(maps.Keys(own))
	distance := func(s string) int { return levenshtein.ComputeDistance(strings.ToLower(key), s) }
	nearest := slices.MinFunc(known, func(a, b string) int { return distance(a) - distance(b) })
	if distance(nearest) > len(nearest)/2 {
		return fmt.Sprintf("unknown key %q; the nearest is %q, and the keys here are %s", key, nearest, strings.Join(known, ", "))
	}
	return fmt.Sprintf("unknown key %q; did you mean %q?", key, nearest)
}

// lineOf finds the line of a key such as "list.0.name" in a valid document.
// For a key inside an inline table it gives the line where that starts.
func lineOf(text []byte, key string) int {
	var parser unstable.Parser
	parser.Reset(text)
	table, tables, line := "", 0, 1
	for parser.NextExpression() {
		expression := parser.Expression()
		parts := expression.Key()
		parts.Next()
		name := table + strings.ToLower(string(parts.Node().Data))
		if expression.Kind != unstable.KeyValue {
			table = "list." + strconv.Itoa(tables) + "."
			tables++
		} else if strings.HasPrefix(key+".", name+".") {
			line = parser.Shape(parts.Node().Raw).Start.Line
		}
	}
	return line
}
