package link

import (
	"net/url"
	"strings"
	"testing"
)

// Each text has its URLs in «», with the ID in one after a |, and its possible IDs in ‹›.
var marked = []string{
	"See «https://example.org/a_(b)», («http://example.org/c») and <«ftp://example.org/d?e=1&f»>.",
	"[text](«https://example.org/x»), '«HTTPS://example.org:8080»'; «https://example.org/Brennöfen»。",
	"Link: «https://example.org/r/1%2B2-mira@example.org/T/#u|1+2-mira@example.org»",
	"As in <‹a/b=c@example.org›>, or id:‹x@example.org›. Not @@ -1 +1 @@, @param or a@.",
	"javascript://example.org/ http:// http://[::1 http://example.org:port/ file:///etc",
}

func TestFind(t *testing.T) {
	for _, want := range marked {
		text := unmark(want)
		var got strings.Builder
		done := 0
		for s := range Find(text) {
			got.WriteString(text[done:s.Start])
			if done = s.End; s.URL {
				got.WriteString("«" + strings.TrimSuffix(text[s.Start:s.End]+"|"+s.ID, "|") + "»")
			} else {
				got.WriteString("‹" + s.ID + "›")
			}
		}
		if got.WriteString(text[done:]); got.String() != want {
			t.Errorf("got  %s\nwant %s", &got, want)
		}
	}
}

func unmark(text string) string {
	if before, rest, ok := strings.Cut(text, "|"); ok {
		text = before + rest[strings.Index(rest, "»"):]
	}
	return strings.NewReplacer("«", "", "»", "", "‹", "", "›", "").Replace(text)
}

func FuzzFind(f *testing.F) {
	for _, text := range marked {
		f.Add(unmark(text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		done := 0
		for s := range Find(text) {
			if s.Start < done || s.End <= s.Start || strings.ContainsAny(text[s.Start:s.End], "\n \"<>") {
				t.Fatalf("bad span %+v", s)
			}
			if done = s.End; !s.URL {
				continue
			}
			if u, err := url.Parse(Href(text[s.Start:s.End])); err != nil || u.Scheme != "http" && u.Scheme != "https" && u.Scheme != "ftp" {
				t.Fatalf("%q is no link to the web: %v", text[s.Start:s.End], err)
			}
		}
	})
}

func TestHref(t *testing.T) {
	const site = "https://example.org"
	for path, want := range map[string]string{
		"/100%":     "/100%25",
		"/?q=é|{x}": "/?q=%C3%A9%7C%7Bx%7D",
		"/a%2Fb/é":  "/a%2Fb/%C3%A9",
		"/a[1]#x#y": "/a%5B1%5D#x%23y",
	} {
		if got := Href(site + path); got != site+want {
			t.Errorf("%q gives %q, want %q", path, got, site+want)
		}
	}
}
