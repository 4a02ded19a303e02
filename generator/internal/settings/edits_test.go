package settings

import (
	"reflect"
	"strings"
	"testing"

	"github.com/threadpress/threadpress/generator/internal/redact"
)

func TestEdits(t *testing.T) {
	enterFolder(t, map[string]string{"content/dev.mbox": ""})
	writeFile(t, "content/site.toml", "[[edit]]\nmessage = 'a'\nredact = ['x']\ndrop = ['y']\n[[edit]]\nmessage = 'b'\nparent = ''\n[[edit]]\nmessage = 'c'\nparent = 'a'\n")
	c, err := Load("content/site.toml")
	if err != nil {
		t.Fatal(err)
	}
	c.CacheDir = "cache"
	s, err := c.Resolve()
	want := []redact.Edit{{Message: "a", Redact: []string{"x"}, Drop: []string{"y"}}, {Message: "b", SetsParent: true}, {Message: "c", SetsParent: true, Parent: "a"}}
	if err != nil || !reflect.DeepEqual(s.Privacy.Edits, want) {
		t.Errorf("got %+v, %v; want %+v", s.Privacy.Edits, err, want)
	}

	for text, want := range map[string]string{
		"[[edit]]\nredact = ['x']":                     ":2: [[edit]] 1 names no message",
		"[[edit]]\nmessage = 'a'":                      ":2: [[edit]] 1 changes nothing",
		"[[edit]]\nmessage = 'a'\nredact = ['x', '-']": ":3: phrase 2 of redact has no letter",
		"[[edit]]\nmessage = 'a'\ndrop = ['']":         ":3: drop has an empty entry",
		"[[edit]]\nmessage = 'a'\nredact = 'x'":        ":3: redact must be a list",
		"[[edit]]\nmessage = 'a'\nanonymise = ['x']":   "move it above the first [[edit]]",
		"anonymize = ['a@example.org']":                `did you mean "anonymise"?`,
		"anonymise = ['@example.org']":                 ":1: entry 1 of anonymise is not one address",
		"anonymise = ['Mira Okonedo']":                 "is not one address",
		"anonymise = ['a@example.org, b@example.org']": "is not one address",
	} {
		writeFile(t, "content/site.toml", text)
		if _, err := Load("content/site.toml"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}
