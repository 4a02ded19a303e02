package language

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"text/template/parse"
	"time"

	"github.com/pelletier/go-toml/v2"

	"github.com/threadpress/threadpress/static"
	"github.com/threadpress/threadpress/templates"
)

// A use is a place that asks for a phrase.
type use struct {
	file   string
	phrase string // empty if it is not a literal
	plural bool
}

// eachFile visits the files that have an extension.
func eachFile(t *testing.T, files fs.FS, extension string, visit func(name, text string)) {
	t.Helper()
	must(t, fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != extension {
			return err
		}
		text, err := fs.ReadFile(files, name)
		visit(name, string(text))
		return err
	}))
}

// commandsIn returns the commands under a template's node, at any depth.
func commandsIn(node parse.Node) (commands []*parse.CommandNode) {
	var children []parse.Node
	switch node := node.(type) {
	case *parse.ListNode:
		if node != nil {
			children = node.Nodes
		}
	case *parse.PipeNode:
		if node != nil {
			for _, command := range node.Cmds {
				commands, children = append(commands, command), append(children, command.Args...)
			}
		}
	case *parse.ActionNode:
		children = []parse.Node{node.Pipe}
	case *parse.TemplateNode:
		children = []parse.Node{node.Pipe}
	case *parse.IfNode:
		children = []parse.Node{node.Pipe, node.List, node.ElseList}
	case *parse.RangeNode:
		children = []parse.Node{node.Pipe, node.List, node.ElseList}
	case *parse.WithNode:
		children = []parse.Node{node.Pipe, node.List, node.ElseList}
	}
	for _, child := range children {
		commands = append(commands, commandsIn(child)...)
	}
	return commands
}

func usesInTemplates(t *testing.T) (uses []use) {
	t.Helper()
	eachFile(t, templates.Files, ".html", func(name, text string) {
		file, trees := parse.New(name), map[string]*parse.Tree{}
		file.Mode = parse.SkipFuncCheck
		_, err := file.Parse(text, "", "", trees)
		must(t, err)
		for _, tree := range slices.Sorted(maps.Keys(trees)) {
			for _, command := range commandsIn(trees[tree].Root) {
				place := map[string]int{"t": 1, "n": 2}[command.Args[0].String()]
				if place == 0 {
					continue
				}
				u := use{file: name, plural: place == 2}
				if place < len(command.Args) && command.Args[place].Type() == parse.NodeString {
					u.phrase = command.Args[place].(*parse.StringNode).Text
				}
				uses = append(uses, u)
			}
		}
	})
	return uses
}

const scriptString = `"(?:[^"\\]|\\.)*"`

// scriptCall matches t, phrase or n, unless it is a method, with up to two strings that start its arguments.
var scriptCall = regexp.MustCompile(`(function |[\w$]\.)?\b(t|phrase|n)\(\s*(?:(` + scriptString + `)\s*[,)]\s*(` + scriptString + `)?)?`)

func usesInScripts(t *testing.T) (uses []use) {
	t.Helper()
	eachFile(t, static.Files, ".js", func(name, text string) {
		if name == "translate.js" {
			return
		}
		for _, call := range scriptCall.FindAllStringSubmatch(text, -1) {
			if call[1] != "" {
				continue
			}
			u, literal := use{file: name, plural: call[2] == "n"}, call[3]
			if u.plural {
				literal = call[4]
			}
			u.phrase, _ = strconv.Unquote(literal)
			uses = append(uses, u)
		}
	})
	return uses
}

func usesInGo(t *testing.T) (uses []use) {
	t.Helper()
	eachFile(t, os.DirFS("../.."), ".go", func(name, text string) {
		if strings.HasSuffix(name, "_test.go") || path.Dir(name) == "internal/language" {
			return
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.SkipObjectResolution)
		must(t, err)
		for node := range ast.Preorder(file) {
			call, ok := node.(*ast.CallExpr)
			if !ok {
				continue
			}
			method, ok := call.Fun.(*ast.SelectorExpr)
			if !ok || method.Sel.Name != "T" && method.Sel.Name != "N" {
				continue
			}
			u, key := use{file: name, plural: method.Sel.Name == "N"}, call.Args[0]
			if u.plural {
				key = call.Args[1]
			}
			if literal, ok := key.(*ast.BasicLit); ok {
				u.phrase, _ = strconv.Unquote(literal.Value)
			}
			uses = append(uses, u)
		}
	})
	return uses
}

// phrasesInUse says of each phrase that a site can show whether it has plurals.
func phrasesInUse(t *testing.T) map[string]bool {
	t.Helper()
	plural := map[string]bool{}
	for month := time.January; month <= time.December; month++ {
		plural[month.String()+" {1}"], plural[month.String()[:3]] = false, false
	}
	for _, u := range slices.Concat(usesInTemplates(t), usesInScripts(t), usesInGo(t)) {
		if was, seen := plural[u.phrase]; u.phrase == "" {
			t.Errorf("%s asks for a phrase that is not a literal, so no catalogue can be checked for it", u.file)
		} else if seen && was != u.plural {
			t.Errorf("%s: %q is used both with a count and without", u.file, u.phrase)
		} else {
			plural[u.phrase] = u.plural
		}
	}
	return plural
}

// verbatim matches what a translation must copy: values, and what is typed or run.
var verbatim = regexp.MustCompile(`\{[1-9]\}|<code>.*?</code>`)

func TestBuiltInCatalogues(t *testing.T) {
	phrases := phrasesInUse(t)
	pluralForms := map[string]string{"de": "one other", "es": "one other", "fr": "one other", "ja": "other", "zh": "other"}
	for _, tag := range BuiltIn()[1:] {
		t.Run(tag, func(t *testing.T) {
			c, err := Load(tag, "") // which checks the HTML tags
			must(t, err)
			if first, _, _ := strings.Cut(c.Sources[0], "\n"); !strings.Contains(first, "Model-translated") {
				t.Errorf("the first line, %q, does not say Model-translated", first)
			}
			var entries map[string]any
			must(t, toml.Unmarshal([]byte(c.Sources[0]), &entries))
			for _, phrase := range slices.Sorted(maps.Keys(entries)) {
				if _, used := phrases[phrase]; !used {
					t.Errorf("nothing uses %q", phrase)
				}
			}
			for _, phrase := range slices.Sorted(maps.Keys(phrases)) {
				if c.messages[phrase] == nil {
					t.Errorf("%q is not translated", phrase)
					continue
				}
				table, _ := entries[phrase].(map[string]any)
				got, want := strings.Join(slices.Sorted(maps.Keys(table)), " "), ""
				if phrases[phrase] {
					want = pluralForms[tag]
				}
				if got != want {
					t.Errorf("%q has the plural forms [%s]; want [%s]", phrase, got, want)
				}
				for _, translation := range forms(c.messages[phrase]) {
					for _, part := range verbatim.FindAllString(phrase, -1) {
						if !strings.Contains(translation, part) {
							t.Errorf("%q lacks %s", translation, part)
						}
					}
				}
			}
		})
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
