package settings

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestOptionsStayWithTheirList(t *testing.T) {
	enterFolder(t, map[string]string{"a.mbox": "", "b.mbox": "", "c.mbox": "", "site.toml": `
[[list]]
name = "dev"
sources = ["a.mbox"]
fetch = [" imaps://;AUTH=ANONYMOUS@example.org/dev "]
list_id = "Potters' talk <Dev.example.org>"
[[list]]
sources = ["b.mbox"]
list_id = "b.example.org"
`})
	const dev, b = "dev dev.example.org [imaps://;AUTH=ANONYMOUS@example.org/dev]", "b b.example.org []"
	other := listTable{Sources: []string{"c.mbox"}}
	for name, test := range map[string]struct {
		change   func([]listTable) []listTable
		want     []string
		warnings int
	}{
		"as loaded": {func(l []listTable) []listTable { return l }, []string{dev, b}, 0},
		"added to":  {func(l []listTable) []listTable { return []listTable{other, l[1], l[0]} }, []string{"c  []", b, dev}, 0},
		"replaced":  {func([]listTable) []listTable { return []listTable{other} }, []string{"c  []"}, 2},
	} {
		c, err := Load("site.toml")
		if err != nil {
			t.Fatal(err)
		}
		c.Lists, c.CacheDir = test.change(c.Lists), "cache"
		s, err := c.Resolve()
		var got []string
		for _, l := range s.Lists {
			got = append(got, fmt.Sprint(l.Name, " ", l.ListID, " ", l.Fetch))
		}
		if err != nil || !slices.Equal(got, test.want) || len(s.Warnings) != test.warnings {
			t.Errorf("%s: got %q, %q, %v; want %q", name, got, s.Warnings, err, test.want)
		}
	}
}

func TestDaysInEveryFormOfTable(t *testing.T) {
	for _, text := range []string{
		"[[list]]\nname = 'a'\nsince = 2003-01-31 # a comment", "[list]\nname = 'a'\nsince = \"2003-01-31\"",
		"list = [{since = 2003-01-31, name = 'a', old_names = ['b']}]", "defaults.since = '2003-01-31'\n[[list]]\nname = 'a'",
	} {
		enterFolder(t, map[string]string{"site.toml": text})
		if c, err := Load("site.toml"); err != nil || len(c.ListOptions) != 1 || c.ListOptions[0].Since != "2003-01-31" {
			t.Errorf("%q: got %+v, %v", text, c.ListOptions, err)
		}
	}
}

func TestOptionsAreChecked(t *testing.T) {
	for keys, want := range map[string]string{
		"name = 'b'\nfetch = 'https://example.org/'":               "site.toml:5: fetch must be a list in brackets",
		"name = 'b'\nfetch = ['example.org/dev']":                  `site.toml:5: "example.org/dev" in fetch is not a URL`,
		"name = 'b'\nfetch = ['imap://ada:hunter2@example.org/']":  "has a password",
		"name = 'b'\nfetch = ['imap://ada:hunter2%@example.org/']": "an entry in fetch",
		"fetch = ['https://example.org/']":                         "site.toml:4: a list that is fetched needs a name",
		"list_id = 'dev@example.org'":                              `probably "<dev.example.org>"`,
		"list_id = 'Talk of pots'":                                 "site.toml:4: list_id",
		"since = 2003":                                             "site.toml:4: since is \"2003\", which is not a day",
		"since = '01/02/2003'":                                     "like since = 2003-01-31",
		"until = 2003-02-30":                                       "site.toml:4: until",
		"until = 2003-02-03T10:00:00Z":                             "not a day",
		"since = 2004-01-01\nuntil = 2003-01-01":                   "site.toml:5: until = 2003-01-01 comes before",
		"remove_subjects = ['***SPAM***']":                         "site.toml:4: \"***SPAM***\" in remove_subjects is not a regular expression",
		"remove_subjects = ['casino|']":                            "matches every subject",
		`remove_subjects = ["\bcasino"]`:                           "'single quotes'",
		`remove_subjects = ["\[ad\]"]`:                             "regular expressions in 'single quotes'",
		"listid = 'x'":                                             `did you mean "list_id"?`,
		"list_id = 'x'\n[[list]]":                                  "give each list a name",
	} {
		enterFolder(t, map[string]string{"site.toml": "[[list]]\nname = 'a'\n[[list]]\n" + keys})
		if _, err := Load("site.toml"); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %v, want %s", keys, err, want)
		}
	}
}
