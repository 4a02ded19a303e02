// Package markdown reads the pages that a site's owner writes.
//
// The pages are trusted, so their HTML is let through; mail must never come
// here. Every page has a title and a first-level heading, and a name that no
// list and no other page has in any letter case. Only front matter is left out
// of a page's content.
package markdown

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"html"
	"html/template"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	goldhtml "github.com/yuin/goldmark/renderer/html"

	"github.com/threadpress/threadpress/generator/internal/body"
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/textfile"
)

// A Page is one Markdown file, converted.
type Page struct {
	// Name is the page's folder, and URL the link to that from the site's root.
	Name, URL string
	// Title and Description are plain text. They come from the front matter, or
	// else from the first heading and the first paragraph.
	Title, Description string
	Content            template.HTML
	Images             []Image
}

var plain = newMarkdown()

func newMarkdown(extensions ...goldmark.Extender) goldmark.Markdown {
	return goldmark.New(
		goldmark.WithExtensions(append(extensions, extension.GFM)...),
		goldmark.WithParserOptions(parser.WithAutoHeadingID()),
		goldmark.WithRendererOptions(goldhtml.WithUnsafe()),
	)
}

var (
	tags           = regexp.MustCompile(`<[^>]*>`)
	firstHeading   = regexp.MustCompile(`(?s)<h1[^>]*>(.*?)</h1>`)
	firstParagraph = regexp.MustCompile(`(?s)<p>(.*?)</p>`)
	unportable     = regexp.MustCompile(`[#?:*"<>|\\\x00-\x1f ]+`)
)

// Load reads the Markdown files in dir, which may be empty or missing.
// No page may take the name of a list.
func Load(dir string, listNames []string) ([]Page, error) {
	if dir == "" {
		return nil, nil
	}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read the pages: %w; make the folder readable", err)
	}
	taken := map[string]bool{}
	for _, name := range listNames {
		taken[strings.ToLower(name)] = true
	}
	var pages []Page
	for _, entry := range entries {
		name, ok := pageName(entry.Name())
		if !ok || entry.IsDir() {
			continue
		}
		file := filepath.Join(dir, entry.Name())
		if taken[strings.ToLower(name)] {
			return nil, fmt.Errorf("%s: a list or another page is called %q too; rename the file", file, name)
		}
		taken[strings.ToLower(name)] = true
		source, err := os.ReadFile(file)
		if err != nil {
			return nil, fmt.Errorf("cannot read a page: %w; make it readable, or move it away", err)
		}
		if source, err = textfile.Decode(file, source); err != nil {
			return nil, err
		}
		page, err := convert(name, source)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		page.Images = readImages(dir, string(page.Content))
		pages = append(pages, page)
	}
	return pages, nil
}

// pageName returns the folder of the page that a file makes, if it makes one.
func pageName(file string) (name string, ok bool) {
	ext := filepath.Ext(file)
	if !strings.EqualFold(ext, ".md") && !strings.EqualFold(ext, ".markdown") || file[0] == '.' {
		return "", false
	}
	name = cmp.Or(strings.TrimRight(unportable.ReplaceAllString(strings.TrimSuffix(file, ext), "-"), "."), "page")
	if route.Reserved(name) {
		name += "-list" // as for any name that is derived from a file's
	}
	return name, true
}

func convert(name string, source []byte) (Page, error) {
	document, source, meta, err := parse(source)
	if err != nil {
		return Page{}, err
	}
	err = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		// A link to another page's file becomes a link to that page.
		if link, ok := node.(*ast.Link); ok && entering {
			file, fragment, _ := strings.Cut(strings.TrimPrefix(string(link.Destination), "./"), "#")
			if decoded, err := url.PathUnescape(file); err == nil {
				file = decoded
			}
			if other, ok := pageName(file); ok && !strings.ContainsAny(file, "/:") {
				link.Destination = []byte(strings.TrimSuffix("../"+route.URL(other)+"/#"+fragment, "#"))
			}
		}
		return ast.WalkContinue, nil
	})
	var out bytes.Buffer
	if err = errors.Join(err, plain.Renderer().Render(&out, source, document)); err != nil {
		return Page{}, err
	}
	content := out.String()
	heading := wordsOf(firstHeading, content)
	title := cmp.Or(oneLine(meta.Title), heading, name)
	description := cmp.Or(oneLine(meta.Description), body.Clip(wordsOf(firstParagraph, content), 200))
	if heading == "" {
		content = "<h1>" + html.EscapeString(title) + "</h1>\n" + content
	}
	return Page{Name: name, URL: route.URL(name) + "/", Title: title, Description: description, Content: template.HTML(content)}, nil
}

// wordsOf returns the text of the first element that a pattern finds.
func wordsOf(element *regexp.Regexp, content string) string {
	found := element.FindStringSubmatch(content)
	if found == nil {
		return ""
	}
	return oneLine(html.UnescapeString(tags.ReplaceAllString(found[1], "")))
}

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }
