package settings

import (
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func TestRepos(t *testing.T) {
	enterFolder(t, map[string]string{"content/dev.mbox": "", "content/site.toml": `
[[repo]]
path = "../kiln"
branches = ["main", "next"]
lists = ["dev"]
commit_url = "https://git.example.org/c/{commit}"
file_url = "https://git.example.org/{commit}/{path}#L{line}"

[[repo]]
url = "https://git.example.org/glaze.git"
`})
	c, err := Load("content/site.toml")
	if err != nil {
		t.Fatal(err)
	}
	c.CacheDir, c.Repos = "cache", append(c.Repos, Repo{Path: "./kiln"})
	s, err := c.Resolve()
	want := []Repo{
		{"kiln", "", []string{"main", "next"}, []string{"dev"}, "https://git.example.org/c/{commit}", "https://git.example.org/{commit}/{path}#L{line}"},
		c.ReposToFetch()[0],
	}
	if err != nil || !reflect.DeepEqual(s.Repos, want) || !strings.HasPrefix(want[1].Path, filepath.FromSlash("content/.repos/glaze-")) {
		t.Errorf("got %+v, %v", s.Repos, err)
	}
	c.Repos[0].Lists = []string{"devel"}
	if _, err := c.Resolve(); err == nil || !strings.Contains(err.Error(), `the list "devel"`) {
		t.Errorf("an unknown list gave %v", err)
	}
}

func TestBadRepos(t *testing.T) {
	for text, want := range map[string]string{
		"branches = ['main']":                                   ":2: repository 1 has no path",
		"path = 'a'\nurl = 'https://example.org/a'":             ":3: [[repo]] 1 has both",
		"path = 'https://example.org/a'":                        "threadpress fetch",
		"url = 'ext::sh'":                                       "not one that git clones",
		"url = '--upload-pack=x'":                               "not one that git clones",
		"url = 'https://me:secret@example.org/a'":               "has a password",
		"path = 'a'\ncommit_url = 'javascript:{commit}'":        ":3: commit_url is not a web address",
		"path = 'a'\ncommit_url = 'https://example.org/{hash}'": "unknown placeholder {hash}",
		"path = 'a'\nfile_url = 'https://example.org/{commit}'": "with {path} in it",
	} {
		enterFolder(t, map[string]string{"site.toml": "[[repo]]\n" + text})
		if _, err := Load("site.toml"); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
