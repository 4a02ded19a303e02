package generator

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/threadpress/threadpress/generator/internal/output"
	"github.com/threadpress/threadpress/generator/internal/settings"
)

// siteOf lists the files of a full site with threads of ten messages.
func siteOf(messages int, pageBytes int64) (files []output.File) {
	for i := range messages {
		folder := fmt.Sprintf("all/m%d@example.org/", i)
		files = append(files, output.File{Path: folder + "index.html", Size: pageBytes}, output.File{Path: folder + "raw", Size: 1})
		if i%10 == 0 {
			files = append(files, output.File{Path: folder + "t/index.html", Size: 1}, output.File{Path: folder + "t.atom", Size: 1})
		}
	}
	return files
}

func TestHostLimits(t *testing.T) {
	var index []output.File
	for i := range 30 {
		index = append(index, output.File{Path: fmt.Sprint("data/search/", i), Size: 50e6})
	}
	for _, c := range []struct {
		host  string
		files []output.File
		want  string // in the error
	}{
		{"cloudflare-pages", siteOf(9000, 1), ""},
		{"github-pages", siteOf(1000, 2e6), `it takes 2.0 GB and the limit is 1.0 GB; it would fit with layout = "compact"`},
		{"github-pages", index, "it would fit with search = false"},
		{"cloudflare-pages", siteOf(10_000, 1), `it has 22000 files and the limit is 20000; it would fit with layout = "compact"`},
		{"cloudflare-pages", siteOf(20_000, 1), `it would fit with layout = "minimal"`},
		{"netlify", siteOf(54_001, 1), `the folder all/ has 54001 entries and the limit is 54000; it would fit with layout = "minimal"`},
		{"gitlab-pages", siteOf(61_000, 1), "it has 201301 files and folders"},
		{"cloudflare-pages", []output.File{{Path: "kiln/2024-03/mail.mbox.gz", Size: 30e6}}, `mail.mbox.gz takes 30 MB and the limit for a file is 26 MB; no layout would fit there, but it fits with host = "github-pages"`},
	} {
		r := run{Settings: settings.Settings{Host: c.host, Layout: "full", Search: true}}
		err := r.fit(slices.Values(c.files))
		if (err == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(err), c.want) || slices.Contains(r.result.Hosts, c.host) != (err == nil) {
			t.Errorf("%s: got %v and %q, want %q", c.host, err, r.result.Hosts, c.want)
		}
	}
}
