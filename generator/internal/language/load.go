package language

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/nicksnyder/go-i18n/v2/i18n"
	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/language"

	"github.com/threadpress/threadpress/generator/internal/textfile"
	"github.com/threadpress/threadpress/templates"
)

// folder is where catalogues are, among the templates.
const folder = "languages"

// English returns the catalogue that translates nothing.
func English() *Catalogue { return &Catalogue{Tag: "en"} }

// Load reads the catalogue of a language. The site's own files in templatesDir are
// laid over the built-in ones phrase by phrase, and those of a region, such as
// es-MX, over those of its language.
func Load(tag, templatesDir string) (*Catalogue, error) {
	c := &Catalogue{Tag: tag, messages: map[string]*i18n.Message{}}
	base, _, _ := strings.Cut(tag, "-")
	for _, name := range slices.Compact([]string{base, tag}) {
		file := path.Join(folder, name+".toml")
		if text, err := fs.ReadFile(templates.Files, file); err == nil {
			if err := c.add(file, text); err != nil {
				return nil, err
			}
		}
		if err := c.addOwn(templatesDir, name); err != nil {
			return nil, err
		}
	}
	if len(c.Sources) == 0 && base != "en" {
		return nil, fmt.Errorf("there is no catalogue for language = %q; use %s, or translate a copy of one into templates/%s/%s.toml",
			tag, strings.Join(BuiltIn(), ", "), folder, tag)
	}
	rules := language.Make(tag)
	bundle := i18n.NewBundle(rules)
	if bundle.AddMessages(rules) != nil { // CLDR has no plural rules for it
		rules = language.English
		bundle = i18n.NewBundle(rules)
	}
	c.localizer = i18n.NewLocalizer(bundle)
	return c, bundle.AddMessages(rules, slices.Collect(maps.Values(c.messages))...)
}

// BuiltIn returns the tags of the languages that need no file of the site's own.
func BuiltIn() []string {
	tags := []string{"en"}
	files, _ := fs.ReadDir(templates.Files, folder)
	for _, file := range files {
		tags = append(tags, strings.TrimSuffix(file.Name(), ".toml"))
	}
	return tags
}

// addOwn adds the site's file for a tag, which may be spelled pt-BR or pt_br.
func (c *Catalogue) addOwn(templatesDir, tag string) error {
	if templatesDir == "" {
		return nil
	}
	dir := filepath.Join(templatesDir, folder)
	entries, _ := os.ReadDir(dir) // LoadTheme reports a folder that cannot be read
	for _, entry := range entries {
		if !strings.EqualFold(strings.ReplaceAll(entry.Name(), "_", "-"), tag+".toml") {
			continue
		}
		file := filepath.Join(dir, entry.Name())
		text, err := os.ReadFile(file)
		if err != nil {
			return fmt.Errorf("cannot read a catalogue: %w; make it readable, or move it away", err)
		}
		if text, err = textfile.Decode(file, text); err != nil {
			return err
		}
		return c.add(file, text)
	}
	return nil
}

func (c *Catalogue) add(file string, text []byte) error {
	var entries map[string]any
	if err := toml.Unmarshal(text, &entries); err != nil {
		if place, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := place.Position()
			file = fmt.Sprintf("%s:%d", file, line)
		}
		return fmt.Errorf(`%s: %s; write each line like "Help" = "Ayuda", in straight quotes`, file, strings.TrimPrefix(err.Error(), "toml: "))
	}
	for _, phrase := range slices.Sorted(maps.Keys(entries)) {
		if entries[phrase] == "" { // it is not translated yet
			continue
		}
		m, err := i18n.NewMessage(entries[phrase])
		if err != nil || m.Other == "" {
			return fmt.Errorf(`%s: %q has no translation; give a text, or plural forms like { one = "…", other = "…" }`, file, phrase)
		}
		for _, translation := range forms(m) {
			if problem := mismatch(phrase, translation); problem != "" {
				return fmt.Errorf("%s: the translation of %q %s", file, phrase, problem)
			}
		}
		m.ID, c.messages[phrase] = phrase, m
	}
	c.Sources = append(c.Sources, string(text))
	return nil
}

// forms returns a message's texts by their plural categories.
func forms(m *i18n.Message) map[string]string {
	all := map[string]string{"zero": m.Zero, "one": m.One, "two": m.Two, "few": m.Few, "many": m.Many, "other": m.Other}
	maps.DeleteFunc(all, func(_, text string) bool { return text == "" })
	return all
}

var htmlTag = regexp.MustCompile(`</?[a-z][^<>]*>`)

// mismatch says why a translation cannot stand for its phrase, or returns "".
func mismatch(phrase, translation string) string {
	for _, number, rest := cutValue(translation); number > 0; _, number, rest = cutValue(rest) {
		if value := fmt.Sprintf("{%d}", number); !strings.Contains(phrase, value) {
			return "has " + value + ", which the English lacks; take it out"
		}
	}
	tagsOf := func(text string) []string { return slices.Sorted(slices.Values(htmlTag.FindAllString(text, -1))) }
	if want := tagsOf(phrase); len(want) > 0 && !slices.Equal(want, tagsOf(translation)) {
		return "does not have the same HTML tags; copy them as they are"
	}
	return ""
}
