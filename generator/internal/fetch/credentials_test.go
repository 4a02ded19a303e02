package fetch

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/threadpress/threadpress/generator/internal/fetch/fetched"
)

func TestCredentials(t *testing.T) {
	netrc := filepath.Join(t.TempDir(), "netrc")
	text := "machine a.example.org login ada password first\r\nmachine a.example.org\n  login bo\n  password second\ndefault login anyone password third\n"
	if err := os.WriteFile(netrc, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("NETRC", netrc)
	for _, c := range []struct{ url, shared, own, want, failure string }{
		{url: "imaps://a.example.org/INBOX", want: "ada first"},
		{url: "imaps://bo@a.example.org/INBOX", want: "bo second"},
		{url: "imaps://bo;AUTH=*@a.example.org/INBOX", shared: "x", want: "bo x"},
		{url: "imaps://bo@b.example.org/INBOX", shared: "x", own: "y", want: "bo y"},
		{url: "https://b.example.org/", shared: "x", want: " "},
		{url: "imap://bo@127.0.0.1/INBOX", shared: "x", want: "bo x"},
		{url: "imap://bo@a.example.org/INBOX", failure: "imaps://"},
		{url: "imaps://bo@b.example.org/INBOX", failure: "no password for bo"},
	} {
		t.Setenv("THREADPRESS_PASSWORD", c.shared)
		t.Setenv("THREADPRESS_PASSWORD_KILN_DEV", c.own)
		u, err := fetched.ParseURL(c.url)
		if err != nil {
			t.Fatal(err)
		}
		r := remote{url: u, listName: "kiln-dev"}
		user, password, err := r.credentials(r.usesTLS())
		if c.failure != "" {
			mustFail(t, err, c.failure)
		} else if err != nil || user+" "+password != c.want {
			t.Errorf("%s: got %q, %q and %v, want %q", c.url, user, password, err, c.want)
		}
	}
}

func TestAPasswordInAURLIsRefusedAndNotRepeated(t *testing.T) {
	for _, url := range []string{"imaps://ada:sesame@example.org/INBOX", "https://ada:sesame%@example.org/", "ada:sesame@example.org", "https://ada:sesame/x@example.org/"} {
		if _, err := fetched.ParseURL(url); err == nil || strings.Contains(err.Error(), "sesame") {
			t.Errorf("%s: got the error %v", url, err)
		}
	}
}
