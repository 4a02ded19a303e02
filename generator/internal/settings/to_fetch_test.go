package settings

import (
	"fmt"
	"net/url"
	"path"
	"reflect"
	"strings"
	"testing"
)

func TestListsToFetch(t *testing.T) {
	enterFolder(t, map[string]string{
		"content/site.toml":       "[[list]]\nname='kiln'\nfetch=['https://example.org/dev/']\n[[list]]\nname='local'\n",
		"content/old/.fetch.json": `{"format": 1, "origins": [{"url": "https://example.org/users/", "folder": "from-a"}]}`,
	})
	c, err := Load("content/site.toml")
	if err != nil {
		t.Fatal(err)
	}
	for arguments, want := range map[string]string{
		"":                           "kiln[] old[]",
		"http://example.org/dev":     "kiln[http://example.org/dev]",
		"https://example.org/users/": "old[https://example.org/users/]",
		"https://example.org/all.mbox.gz?year=2024":         "all-list[https://example.org/all.mbox.gz?year=2024]",
		"a=nntp://example.org/b a=https://example.org/?b=c": "a[nntp://example.org/b https://example.org/?b=c]",
		"https://example.net/kiln/":                         "fetched from another address",
		"Kiln=https://example.net/kiln/":                    "differ only in case",
		"example.org/dev":                                   "must have a host",
	} {
		lists, err := c.ListsToFetch(strings.Fields(arguments), func(u *url.URL) string { return path.Base(u.Path) })
		var got []string
		for _, l := range lists {
			got = append(got, fmt.Sprintf("%s%v", l.Name, l.Given))
		}
		if !strings.HasPrefix(strings.Join(got, " "), want) && !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %q and the error %v, want %s", arguments, got, err, want)
		}
	}
}

func TestWhatAServerSaysBecomesValidSettings(t *testing.T) {
	got := Usable([]List{
		{Name: "dev", Title: "Dev\x1b", Address: "dev@example.org", OldPipermail: "pipermail/dev"},
		{Name: "Dev", Address: "Dev <dev@example.org>", OldPipermail: "../dev"},
		{Name: "../all.mbox"},
	})
	want := []List{{Name: "dev", Title: "Dev", Address: "dev@example.org", OldPipermail: "pipermail/dev"}, {Name: "Dev-2"}, {Name: "all-list"}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}
