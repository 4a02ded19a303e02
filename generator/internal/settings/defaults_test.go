package settings

import (
	"reflect"
	"strings"
	"testing"
)

func resolveText(t *testing.T, text string) (Settings, error) {
	t.Helper()
	enterFolder(t, map[string]string{"content/dev.mbox": "", "content/users.mbox": "", "content/jobs.mbox": ""})
	writeFile(t, "content/site.toml", text)
	c, err := Load("content/site.toml")
	if err != nil {
		return Settings{}, err
	}
	c.CacheDir = "cache"
	return c.Resolve()
}

func TestDefaultsFillWhatAListDoesNotSet(t *testing.T) {
	s, err := resolveText(t, `
[[list]]
name = "dev"
closed = false
charset = ""
guess_threads = true

[defaults]
closed = true
charset = "koi8-r"
guess_threads = false
list_id = "<Kiln.example.org>"

[[list]]
name = "users"
`)
	if err != nil || len(s.Lists) != 3 {
		t.Fatal(s.Lists, err)
	}
	for _, l := range s.Lists { // jobs has no table
		inherits := l.Name != "dev"
		if l.Closed != inherits || (l.Charset == "koi8-r") != inherits || l.HeadersOnly != inherits || l.ListID != "kiln.example.org" || l.Title != l.Name {
			t.Errorf("got %+v", l)
		}
	}
}

func TestListsCanShareTheirSources(t *testing.T) {
	s, err := resolveText(t, "[defaults]\nsources = ['dev.mbox']\n[[list]]\nname = 'a'\n[[list]]\nname = 'b'\n")
	if err != nil || len(s.Lists) != 2 || !reflect.DeepEqual(s.Lists[0].Sources, s.Lists[1].Sources) {
		t.Errorf("got %+v, %v", s.Lists, err)
	}
}

func TestRedirectsHaveOneSpelling(t *testing.T) {
	s, err := resolveText(t, `base_url = "https://example.org/lists"
[redirects]
"/old//page.html" = "/dev/#top"
"https://example.org/lists/a%20b/" = "https://example.org/lists/users/"
"wiki" = "https://wiki.example.org/a b"
"/title" = "/"
`)
	want := []Redirect{{"a b/", "users/"}, {"old/page.html", "dev/#top"}, {"title", ""}, {"wiki", "https://wiki.example.org/a%20b"}}
	if err != nil || !reflect.DeepEqual(s.Redirects, want) {
		t.Errorf("got %q, %v", s.Redirects, err)
	}
}

func TestMistakesInDefaultsRedirectsAndOldNames(t *testing.T) {
	for text, want := range map[string]string{
		"[[list]]\nname = 'dev'\n[defaults]\ncharset = 'clay'":     `site.toml:4: unknown charset "clay"`,
		"[defaults]\nfetch = ['clay']\n[[list]]\nname = 'dev'":     `site.toml:2: "clay" in fetch`,
		"[defaults]\nclosd = true":                                 `site.toml:2: unknown key "closd"; did you mean "closed"?`,
		"[defaults]\nlayout = 'full'":                              "move it above the first [defaults]",
		"[redirects]\n'a' = 'dev/'\nlayout = 'full'":               "site.toml:3: layout is under [redirects]",
		"[redirects]\nold.html = 'dev/'":                           "site.toml:2: a path in [redirects] must be in straight quotes",
		"[redirects]\nold/page = 'dev/'":                           "site.toml:2: a path in [redirects] must be in straight quotes",
		"[redirects]\n'../Up' = 'dev/'":                            `site.toml:2: "../Up" in [redirects] is not a path`,
		"[redirects]\n'%2e%2e/up' = 'dev/'":                        "is not a path",
		"[redirects]\n'a?b=1' = 'dev/'":                            "has a ? or #",
		"[redirects]\n'a' = 'javascript:alert(1)'":                 "cannot lead to",
		"[redirects]\n'a' = '//example.org/'":                      "cannot lead to",
		"[redirects]\n'a' = 'dev/'\n'/a/' = 'users/'":              "are the same path",
		"[[list]]\nname = 'dev'\nold_names = ['all']":              "site.toml:3:",
		"[[list]]\nname = 'dev'\nold_names = ['Users']":            `already a name of "users"`,
		"[defaults]\nold_names = ['kiln']\n[[list]]\nname = 'dev'": `the old name "kiln"`,
	} {
		t.Run(text, func(t *testing.T) {
			if _, err := resolveText(t, text); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %s", err, want)
			}
		})
	}
}
