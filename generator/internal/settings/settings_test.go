package settings

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// inventedMail is enough for a file to count as mail.
const inventedMail = "From ada@example.org Mon Jan  5 10:00:00 2026\nFrom: Ada <ada@example.org>\nSubject: Invented\nMessage-ID: <1@example.org>\n\nHello.\n"

// enterFolder makes the working folder a new one that holds the files. A file
// given as "" holds mail.
func enterFolder(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		if text == "" {
			text = inventedMail
		}
		writeFile(t, name, text)
	}
}

func writeFile(t *testing.T, name, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(text), 0o666)); err != nil {
		t.Fatal(err)
	}
}

func TestLoadReadsAnyEditorsFile(t *testing.T) {
	const text = `title = "Töpferei"
base_url = "https://example.org/lists"
search = false

[[list]]
name = "dev"
sources = ["dev/*.gz", "-"]
old_pipermail = "/pipermail//dev/"
`
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	want := Config{
		Title: "Töpferei", BaseURL: "https://example.org/lists/", Search: new(false),
		Lists:      []listTable{{Name: "dev", Sources: []string{filepath.FromSlash("site/content/dev/*.gz"), "-"}, OldPipermail: "pipermail/dev"}},
		ContentDir: filepath.FromSlash("site/content"), TemplatesDir: filepath.FromSlash("site/templates"), StaticDir: filepath.FromSlash("site/static"),
	}
	for name, text := range map[string]string{
		"plain": text, "BOM": "\ufeff" + text, "UTF-16": utf16,
		"CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "CR": strings.ReplaceAll(text, "\n", "\r"),
	} {
		enterFolder(t, map[string]string{"site/content/site.toml": text})
		if got, err := Load("site/content/site.toml"); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v\nwant %+v", name, got, err, want)
		}
	}
}

func TestLoadOutsideAContentFolder(t *testing.T) {
	enterFolder(t, map[string]string{"etc/lists.toml": "# nothing"})
	c, err := Load("etc/lists.toml")
	if err != nil || c.ContentDir != "etc" || c.TemplatesDir != filepath.Join("etc", "templates") {
		t.Errorf("got %+v, %v", c, err)
	}
}

func TestLoadSaysWhereAndWhat(t *testing.T) {
	for text, want := range map[string]string{
		"\ntitel = 'x'":                                `site.toml:2: unknown key "titel"; did you mean "title"?`,
		"baseURL = 'x'":                                `did you mean "base_url"?`,
		"[[lists]]\nname = 'x'":                        `site.toml:1: unknown key "lists"; did you mean "list"?`,
		"[[list]]\nsource = ['x']":                     `site.toml:2: unknown key "source"; did you mean "sources"?`,
		"[[list]]\nremove = ['x']":                     `move it above the first [[list]]`,
		"closed = true":                                `it belongs under a [[list]] line`,
		"zzz = 1":                                      `the keys here are addresses, anonymise,`,
		"output = 'x'":                                 `unknown key "output"`,
		"\n\nremove = 'x'":                             `site.toml:3: remove must be a list in brackets`,
		"title =\u00a0'x'":                             `no-break space`,
		"search = 'no'":                                `search must be true or false`,
		"title = “Kiln”":                               `title must be text in straight quotes`,
		"title = 'T\xf6pferei'":                        `save the file as UTF-8`,
		"[[list]]\nsources = [\"C:\\mail\"]":           `write paths with /`,
		"title = 'a'\ntitle = 'b'":                     `site.toml:2: `,
		"# a comment\nlayout = 'tiny'":                 `site.toml:2: unknown layout "tiny"; use auto, full, compact, minimal or packed`,
		"addresses = 'hidden'":                         `use show, hide or hide-ids`,
		"base_url = 'example.org'":                     `site.toml:1: the base URL`,
		"remove_from = ['']":                           `remove_from has an empty entry`,
		"[[list]]\nname = 'a'\n[[list]]\nname = 'A'":   `site.toml:4: the list names "a" and "A" differ only in case`,
		"[[list]]\nname = 'a'\n[[list]]\nname = 'a'":   `site.toml:4: two lists are called "a"`,
		"[[list]]\nname = 'search'":                    `site.toml:2: "search" cannot be a list's name`,
		"[[list]]\nname = 'my list'":                   `as in "my-list"`,
		"[list]\ncharset = 'x'":                        `site.toml:2: unknown charset`,
		"[[list]]\ncharset = 'klingon'":                `site.toml:2: unknown charset`,
		"[[list]]\naddress = 'Dev <d@example.org>'":    `not a bare mail address`,
		"[[list]]\nold_pipermail = '../x'":             `site.toml:2: old_pipermail`,
		"[[list]]\nold_hyperkitty = 'http://x.test/a'": `give only the path`,
	} {
		enterFolder(t, map[string]string{"site.toml": text})
		if _, err := Load("site.toml"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestResolveFillsDefaults(t *testing.T) {
	enterFolder(t, map[string]string{"dev.mbox": "", "users.mbox": ""})
	c, err := Config{Sources: []string{"dev.mbox"}, CacheDir: "cache"}.Resolve()
	if err != nil {
		t.Fatal(err)
	}
	got := []string{c.Title, c.Lists[0].Title, c.Output, c.Layout.Name, c.Privacy.Addresses, c.BaseURL}
	if want := []string{"dev", "dev", "public", "full", "show", ""}; !reflect.DeepEqual(got, want) || !c.Search || c.Privacy.AllHeaders || c.Jobs < 1 {
		t.Errorf("got %+v", c)
	}
	c, _ = Config{Sources: []string{"a=dev.mbox", "b=users.mbox"}, CacheDir: "cache"}.Resolve()
	if c.Title != "Mailing list archives" {
		t.Errorf("two lists are titled %q", c.Title)
	}
}

func TestResolveKeepsTheCacheOutOfTheSite(t *testing.T) {
	enterFolder(t, map[string]string{"dev.mbox": "", "public/keep": "x"})
	refused := map[string]bool{"public": true, "./public/a/b": true, "public-cache": false, ".": false}
	if os.Symlink("public", "link") == nil {
		refused["link/cache"] = true
	}
	for cache, want := range refused {
		if _, err := (Config{Sources: []string{"dev.mbox"}, CacheDir: cache}).Resolve(); errors.Is(err, fs.ErrInvalid) != want {
			t.Errorf("cache %s: got %v", cache, err)
		}
	}
}

func TestDefaultCacheWithoutAHome(t *testing.T) {
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(name, "")
	}
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	t.Setenv("TMP", temp)
	if dir, err := defaultCacheDir(); err != nil || filepath.Dir(dir) != temp {
		t.Errorf("got %s, %v; want a folder in %s", dir, err, temp)
	}
}

func FuzzLoad(f *testing.F) {
	f.Add("title = 'x'\n[[list]]\nname = 'all'\n")
	f.Add("list = [{name = 'a b', x.y = 1}]\n[list.z]\n")
	f.Add("title = \"")
	path := filepath.Join(f.TempDir(), "site.toml")
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := Load(path); err != nil && !strings.HasPrefix(err.Error(), path+":") {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}
