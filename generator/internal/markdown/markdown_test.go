package markdown

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// load reads a folder whose only file is about.md.
func load(t *testing.T, source string, listNames ...string) (Page, error) {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "about.md"), []byte(source), 0o666); err != nil {
		t.Fatal(err)
	}
	pages, err := Load(dir, listNames)
	if err != nil {
		return Page{}, err
	}
	return pages[0], nil
}

func TestTitleDescriptionAndContent(t *testing.T) {
	const heading = "<h1>about</h1>\n"
	for _, test := range []struct{ source, title, description, content string }{
		{"# The *kiln*\n\nSee [rules](rules.md#a).", "The kiln", "See rules.", `<h1 id="the-kiln">The <em>kiln</em></h1>` + "\n" + `<p>See <a href="../rules/#a">rules</a>.</p>`},
		{"[a](House%20rules.md) [b](c%C3%B3mo.md) [c](100%.md)", "about", "a b c", heading + `<p><a href="../House-rules/">a</a> <a href="../c%C3%B3mo/">b</a> <a href="../100%25/">c</a></p>`},
		{"---\ntitle: A & B\ndescription: >\n  Two\n  lines\ntags: [x]\n---\nText", "A & B", "Two lines", "<h1>A &amp; B</h1>\n<p>Text</p>"},
		{"---\ntitle: Short\n---\n# Long", "Short", "", `<h1 id="long">Long</h1>`},
		{"--- \n# A comment\ntitle: 1.10\n--- \nText\n\n---\nMore", "1.10", "Text", "<h1>1.10</h1>\n<p>Text</p>\n<hr>\n<p>More</p>"},
		{"---\nlayout: page\n---\n---\nText", "about", "Text", heading + "<hr>\n<p>Text</p>"},
		{"---\n---\nText", "about", "Text", heading + "<p>Text</p>"},
		{"---\n---\n---\nText", "about", "Text", heading + "<hr>\n<p>Text</p>"},
		{"---\ntitle: Only\n---", "Only", "", "<h1>Only</h1>"},

		// These start with a rule, and have no front matter.
		{"---\nText", "about", "Text", heading + "<hr>\n<p>Text</p>"},
		{"---\n\n# Kiln\n\n---\nText", "Kiln", "Text", "<hr>\n" + `<h1 id="kiln">Kiln</h1>` + "\n<hr>\n<p>Text</p>"},
		{"---\nNote: closed.\n\n---", "about", "Note: closed.", heading + "<hr>\n<p>Note: closed.</p>\n<hr>"},
		{"# Kiln\n---\nText", "Kiln", "Text", `<h1 id="kiln">Kiln</h1>` + "\n<hr>\n<p>Text</p>"},
	} {
		p, err := load(t, test.source)
		if err != nil || p.Title != test.title || p.Description != test.description || strings.TrimSpace(string(p.Content)) != test.content {
			t.Errorf("%q: got %+v, %v\nwant %+v", test.source, p, err, test)
		}
	}
}

func TestAnyEditorsFileGivesTheSamePage(t *testing.T) {
	const source = "---\ntitle: Töpferei\n---\n```\na\n```\n"
	want := Page{Name: "about", URL: "about/", Title: "Töpferei", Content: "<h1>Töpferei</h1>\n<pre><code>a\n</code></pre>\n"}
	crlf := strings.ReplaceAll(source, "\n", "\r\n")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	for _, saved := range []string{source, "\ufeff" + source, crlf, utf16} {
		if got, err := load(t, saved); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v, %v", saved, got, err)
		}
	}
}

func TestErrorsNameTheFile(t *testing.T) {
	for source, want := range map[string]string{
		"# Kiln\nT\xf6pferei":                "about.md:2: this line is not UTF-8",
		"---\ntitle: Rules: short\n---\n":    "about.md: cannot read the front matter: yaml: line 2:",
		"---\ntitle:Rules\n---\n":            "about.md: cannot read the front matter",
		"---\ntitle: [a, b]\n---\n":          "about.md: cannot read the front matter",
		"---\ntitle: Rules\n\n# Heading\n":   "about.md: the front matter has no end",
		"---\ntitle: A\n...\nText\n\n---\nB": "about.md: the front matter has no end",
	} {
		if _, err := load(t, source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", source, err, want)
		}
	}
	if _, err := load(t, "Text", "About"); err == nil || !strings.Contains(err.Error(), "about.md: a list or another page") {
		t.Errorf("a page took the name of a list: %v", err)
	}
}
