package markdown

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"go.abhg.dev/goldmark/frontmatter"
	"go.yaml.in/yaml/v3"
)

// frontMatter holds the keys that we use. Others, which may be meant for
// another generator, are passed over.
type frontMatter struct {
	Title       string `yaml:"title"`
	Description string `yaml:"description"`
}

var withFrontMatter = newMarkdown(&frontmatter.Extender{Formats: []frontmatter.Format{{
	Name: "YAML", Delim: '-',
	// A blank line stands for the opening one, so that errors have the file's line numbers.
	Unmarshal: func(data []byte, v any) error { return yaml.Unmarshal(append([]byte("\n"), data...), v) },
}}})

// The extension takes any rule on the first two lines for front matter, and
// drops all that follows up to an identical one. So it gets only the pages
// whose opening "---" is followed by a lower-case key, or is closed at once.
var (
	opensFrontMatter = regexp.MustCompile(`\A---[ \t]*\n(---\s*(\n|\z)|\s*(#.*\n|[\w-]+:.*\n)*(title:|description:|[a-z_][\w-]*:\s))`)
	paddedDelimiter  = regexp.MustCompile(`(?m)^---[ \t]+$`)
	endOfYAML        = regexp.MustCompile(`(?m)^(---|\.\.\.).*`)
)

// parse returns a page's tree, the text that the tree refers to, and its front matter.
func parse(source []byte) (document ast.Node, parsed []byte, meta frontMatter, err error) {
	if !opensFrontMatter.Match(source) {
		return plain.Parser().Parse(text.NewReader(source)), source, meta, nil
	}
	source = paddedDelimiter.ReplaceAll(source, []byte("---"))
	if string(endOfYAML.Find(source[len("---\n"):])) != "---" {
		return nil, nil, meta, errors.New(`the front matter has no end; put a line of only "---" after its last key`)
	}
	context := parser.NewContext()
	document = withFrontMatter.Parser().Parse(text.NewReader(source), parser.WithContext(context))
	if err := frontmatter.Get(context).Decode(&meta); err != nil {
		return nil, nil, meta, fmt.Errorf(`cannot read the front matter: %w; write each line like title: "Rules: the short version"`, err)
	}
	return document, source, meta, nil
}
