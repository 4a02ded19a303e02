package settings

import (
	"reflect"
	"strings"
	"testing"
)

// A key that is accepted and then ignored would fail with no sign.
func TestEveryKeyReachesSettings(t *testing.T) {
	enterFolder(t, map[string]string{"content/dev.mbox": "", "other.mbox": "", "content/removed.txt": "x"})
	resolve := func(text string) Settings {
		t.Helper()
		writeFile(t, "content/site.toml", text)
		c, err := Load("content/site.toml")
		if err != nil {
			t.Fatal(err)
		}
		c.CacheDir = "cache"
		s, err := c.Resolve()
		if err != nil {
			t.Fatal(err)
		}
		return s
	}
	// Each is valid, and is not the default.
	values := map[string]string{
		"title": `"x"`, "description": `"x"`, "base_url": `"https://example.org/"`, "layout": `"compact"`,
		"host": `"netlify"`, "addresses": `"hide"`, "show_addresses": `["x"]`, "headers": `"all"`,
		"search": `false`, "remove": `["x"]`, "remove_from": `["x"]`, "list": `[{name = "x"}]`,
		"max_bytes": `"1 GB"`, "max_files": `1000`, "remove_file": `"removed.txt"`,
		"since": `2003-01-01`, "until": `2003-01-01`, "remove_subjects": `["x"]`,
		"repo":    `[{path = "x"}]`,
		"site_id": `"x"`, "anonymise": `["a@example.org"]`, "edit": `[{message = "x", parent = ""}]`,
		"language": `"es"`, "logo": `"x.svg"`, "noindex": `true`, "people": `false`, "mailmap": `"removed.txt"`, "search_quotes": `true`, "text": `"mono"`,

		"name": `"x"`, "address": `"dev@example.org"`, "sources": `["../other.mbox"]`, "charset": `"koi8-r"`,
		"closed": `true`, "old_pipermail": `"x"`, "old_hyperkitty": `"x"`,
		"fetch": `["https://example.org/dev/"]`, "list_id": `"dev.example.org"`,
		"old_names": `["x"]`, "guess_threads": `false`, "defaults": `{closed = true}`, "redirects": `{old = "dev/"}`,
	}
	for _, table := range siteSchema {
		for key := range table.keys {
			if table.name == "edit" || table.name == "repo" {
				continue // few of their keys are valid alone, so TestEdits and TestRepos have them
			}
			start := table.header + "\n"
			if table.name != "" && key != "name" {
				start += "name = 'dev'\n"
			}
			if values[key] == "" {
				t.Errorf("give this test a value for %s", key)
			} else if reflect.DeepEqual(resolve(start+key+" = "+values[key]), resolve(start)) {
				t.Errorf("%s %s changes nothing", table.header, key)
			}
		}
	}
}

func TestMessagesFollowFromTheTags(t *testing.T) {
	type colour struct {
		Glaze string `toml:"glaze"`
	}
	s := schemaOf(reflect.TypeFor[struct {
		Title string             `toml:"title"`
		Pots  []struct{ colour } `toml:"pot"`
		Kiln  struct {
			Hot *bool `toml:"hot"`
		} `toml:"kiln"`
	}](), "", "")
	for path, want := range map[string]string{
		"pot.glase":  `did you mean "glaze"?`,
		"pot.hot":    "it belongs under a [kiln] line",
		"glaze":      "it belongs under a [[pot]] line",
		"kiln.title": "move it above the first [kiln]",
	} {
		if got := s.explainUnknown(strings.Split(path, ".")); !strings.HasSuffix(got, want) {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}

func TestLineOf(t *testing.T) {
	const text = "a = 1\nb = [{a = 2}]\n[[pot]]\na = 4\n[kiln]\na = 6\n[[lid]]\na = 8\n[[pot]]\na = 10\n[list]\na = 12\n"
	for key, want := range map[string]int{"a": 1, "b.0.a": 2, "pot.0.a": 4, "kiln.a": 6, "lid.0.a": 8, "pot.1.a": 10, "list.0.a": 12} {
		if got := lineOf([]byte(text), key); got != want {
			t.Errorf("%s: got line %d, want %d", key, got, want)
		}
	}
}
