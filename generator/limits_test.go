package generator_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/threadpress/threadpress/generator"
)

// monthlyPosts are so many threads of one mail in each of some months, counted from March 2024.
func monthlyPosts(first, months, threads int) (posts []post) {
	for month := first; month < first+months; month++ {
		for i := range threads {
			id := fmt.Sprintf("t%d-%d", month, i)
			posts = append(posts, post{id: id, hour: 731*month + 100 + i, subject: "Firing " + id,
				body: fmt.Sprintf("Firing %s is t%dx%d, after <t%d-0@example.org>.", id, month, i, first)})
		}
	}
	return posts
}

func layoutsOf(r generator.Result) (names []string) {
	for _, p := range r.Layouts {
		names = append(names, p.Layout)
	}
	return names
}

// shrinkTo lowers max_files until auto gives these layouts, and the first has over three months.
func (f *fixture) shrinkTo(want ...string) generator.Result {
	f.t.Helper()
	for f.MaxFiles = f.build().Files; ; f.MaxFiles -= 10 {
		if r := f.build(); slices.Equal(layoutsOf(r), want) && r.Layouts[0].Last >= "2024-06" {
			return r
		}
	}
}

func TestAutoFitsItsLimits(t *testing.T) {
	t.Parallel()
	f := newFixture(t, monthlyPosts(0, 12, 15)...)
	whole := f.build()
	if want := []generator.Period{{Layout: "full", First: "2024-03", Last: "2025-02", Threads: 180}}; !slices.Equal(whole.Layouts, want) {
		t.Errorf("with no limit the layouts are %+v", whole.Layouts)
	}
	f.MaxFiles = 2 * whole.Files
	unlimited := readTree(t, f.Output)
	f.build()
	sameTree(t, readTree(t, f.Output), unlimited)
	var seen []string
	for _, percent := range []int{120, 95, 70, 50, 16} {
		f.MaxFiles = whole.Files * percent / 100
		r := f.build()
		if seen = append(seen, strings.Join(layoutsOf(r), "+")); r.Files > f.MaxFiles {
			t.Errorf("%d files are over the limit of %d", r.Files, f.MaxFiles)
		}
		if newest := r.Layouts[len(r.Layouts)-1]; percent >= 50 && (newest.Layout != "full" || newest.First > "2024-12") {
			t.Errorf("at %d%% the newest three months are not full: %+v", percent, r.Layouts)
		}
		sameTree(t, readTree(t, f.Output), f.cleanTree())
	}
	if want := []string{"full", "compact+full", "minimal+full", "packed+minimal+full", "packed"}; !slices.Equal(seen, want) {
		t.Errorf("the layouts were %q, want %q", seen, want)
	}
}

func TestNewMailSeldomMovesABoundary(t *testing.T) {
	t.Parallel()
	posts := monthlyPosts(0, 14, 20)
	f := newFixture(t)
	f.MaxFiles = 750
	moves, builds, boundary := 0, 0, ""
	for n := 12*20 + 1; n <= len(posts); n++ {
		f.put("kiln.mbox", mboxOf(posts[:n]...))
		r := f.build()
		if builds++; r.Layouts[0].Layout != "packed" {
			t.Fatalf("nothing is packed: %+v", r.Layouts)
		}
		startsMonth := n%20 == 1
		if moved := boundary != r.Layouts[0].Last; moved && builds > 1 {
			moves++
		} else if !startsMonth && (r.Written > 45 || r.Deleted > 15) {
			t.Errorf("one new mail wrote %d files and deleted %d", r.Written, r.Deleted)
		}
		boundary = r.Layouts[0].Last
	}
	if moves == 0 || moves > 4 {
		t.Errorf("the boundary moved %d times in %d builds over two months", moves, builds)
	}
	sameTree(t, readTree(t, f.Output), f.cleanTree())
}

func TestAutoCorrectsAnEstimateThatWasShort(t *testing.T) {
	t.Parallel()
	f := newFixture(t, monthlyPosts(0, 12, 10)...)
	// No estimate knows how much an owner's template adds to each thread's page.
	f.put("templates/thread.html", `{{define "main"}}{{.Messages}}`+strings.Repeat(" ", 30_000)+`{{end}}`)
	f.TemplatesDir, f.MaxBytes = f.dir+"/templates", "3 MB"
	for range 2 {
		if r := f.build(); r.Bytes > 3e6 || r.Layouts[0].Layout == "full" {
			t.Errorf("got %d bytes in %+v", r.Bytes, r.Layouts)
		}
		sameTree(t, readTree(t, f.Output), f.cleanTree())
	}
	f.Layout = "full"
	f.refuses("does not fit max_bytes: it takes", `it would fit with layout = "`)
}

func TestHopelessSiteIsRefusedBeforeRendering(t *testing.T) {
	t.Parallel()
	f := newFixture(t, monthlyPosts(0, 3, 100)...)
	f.Progress = func(stage string, _, _ int) {
		if stage != "reading" {
			t.Errorf("the build came to %s", stage)
		}
	}
	f.Layout, f.MaxFiles = "full", 1000
	f.refuses("does not fit max_files: by an estimate it has", `layout = "minimal" (--layout minimal), or with "auto"`)
	f.Layout, f.MaxFiles, f.MaxBytes = "", 0, "100 kB"
	f.refuses("does not fit max_bytes: even when packed", "needs room for about", "raise the limit")
}

// TestEstimatesAreClose finds each layout's estimate in the refusal of a tiny limit.
func TestEstimatesAreClose(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.put("kiln.mbox", synthetic(t, 5, 1200))
	for _, f.Layout = range layouts {
		f.MaxBytes, f.MaxFiles = "", 0
		real := f.build()
		// A limit that minimal is over takes away its forwarding pages.
		for _, path := range publicPaths(f) {
			if f.Layout == "minimal" && strings.HasSuffix(path, ".html") && strings.Contains(f.read(path), "http-equiv=refresh") {
				real.Files--
			}
		}
		for _, limit := range []struct {
			bytes  string
			files  int
			format string
			real   float64
		}{{"1 kB", 0, "it takes %f MB", float64(real.Bytes) / 1e6}, {"", 1, "it has %f files", float64(real.Files)}} {
			f.MaxBytes, f.MaxFiles = limit.bytes, limit.files
			_, err := generator.Build(t.Context(), f.Config)
			_, words, _ := strings.Cut(fmt.Sprint(err), "by an estimate ")
			var estimate float64
			if _, _ = fmt.Sscanf(words, limit.format, &estimate); estimate < 0.92*limit.real || estimate > 1.12*limit.real {
				t.Errorf("%s has %.1f, but %v; fit the factors in budget/costs.go again", f.Layout, limit.real, err)
			}
		}
	}
}

func TestLogsThatCompressWellAreNotRefused(t *testing.T) {
	t.Parallel()
	posts := monthlyPosts(0, 3, 10)
	for i, p := range posts {
		posts[i] = withAttachment(p, "kiln.log", "text/plain", strings.Repeat(fmt.Sprintf("zone %d holds its heat\n", i), 4000))
	}
	f := newFixture(t, posts...)
	for _, f.Layout = range []string{"packed", "minimal"} {
		f.MaxBytes = ""
		f.MaxBytes = fmt.Sprint(f.build().Bytes + 100)
		f.build()
	}
}

func TestNarrowMissIsExplained(t *testing.T) {
	t.Parallel()
	f := newFixture(t, monthlyPosts(0, 3, 100)...)
	f.Layout = "packed"
	whole := f.build()
	f.MaxBytes = fmt.Sprint(whole.Bytes - 1)
	f.refuses("takes 1 B more than the limit", "it would fit with search = false")
	// The site's record is a file too.
	f.MaxBytes, f.MaxFiles = "", whole.Files
	f.refuses(fmt.Sprintf("it has %d files", whole.Files+1))
}

func TestMinimalHasWhatB4AsksFor(t *testing.T) {
	t.Parallel()
	var posts []post
	for i := range 40 {
		posts = append(posts, post{id: fmt.Sprint("p", i), from: fmt.Sprint("potter", i), hour: i, subject: fmt.Sprint("[PATCH] change ", i), body: rampPatch(fmt.Sprint(i))})
	}
	f := newFixture(t, posts...)
	f.Layout, f.BaseURL = "minimal", "https://lists.example.org/"
	whole := f.build()
	contains(t, "the head's permalink", f.read("all/p1@example.org/"), "t/#"+anchorOf("p1"))
	contains(t, "the panel", f.read("all/p1@example.org/t/"), "b4.midmask")
	// A site that fitted without those pages still does.
	f.MaxFiles = whole.Files - 30
	f.build()
	contains(t, "the panel", f.read("all/p1@example.org/t/"), "| b4 am -m -")
}

func TestLargeFilesDoNotFailTheSite(t *testing.T) {
	t.Parallel()
	heavy := func(id string, hour, megabytes int) post {
		return withBinary(post{id: id, hour: hour, subject: "A scan", body: "Attached."}, id+".bin", "application/octet-stream", noise(megabytes<<20+hour))
	}
	f := newFixture(t, append(kilnPosts(), heavy("one", 20, 13), heavy("huge", 21, 26), heavy("two", 22, 13),
		post{id: "reply", parent: "huge", hour: 23, subject: "Re: A scan", body: "Too much."})...)
	f.Host, f.Search = "cloudflare-pages", new(false)
	for range 2 { // the second time, from the cache
		r := f.build()
		contains(t, "the warnings", strings.Join(r.Warnings, "\n"), "too large for the host", "all/huge@example.org/1-huge.bin", "is in no mbox", "<huge@example.org>: it takes")
		if !slices.Contains(r.Hosts, f.Host) {
			t.Errorf("it fits only %q", r.Hosts)
		}
	}
	contains(t, "its page", f.read("all/huge@example.org/"), "huge.bin <small>", "in none of the mboxes")
	contains(t, "its thread's mail", f.read("all/huge@example.org/t.mbox.gz")[:200], "Re: A scan")
	contains(t, "the month's first part", f.read("kiln/2024-03/mail.mbox.gz"), "<q@example.org>", "<one@example.org>")
	contains(t, "the month's second part", f.read("kiln/2024-03/mail-2.mbox.gz"), "<two@example.org>")
	contains(t, "the month's index", f.read("kiln/2024-03/"), `href="mail-2.mbox.gz"`)
	if got, want := f.read("mirror/mail.txt"), "kiln/2024-03/mail.mbox.gz\nkiln/2024-03/mail-2.mbox.gz\nkiln/2024-04/mail.mbox.gz\n"; got != want {
		t.Errorf("the list of mail is %q, want %q", got, want)
	}
	contains(t, "_headers", f.read("_headers"), "Cache-Control: no-cache, no-transform")
}

func TestSizesAsPeopleWriteThem(t *testing.T) {
	t.Parallel()
	f := newFixture(t, monthlyPosts(0, 1, 1)...)
	for _, f.MaxBytes = range []string{"20 kB", "20KB", " 20\u00a0kb ", "0.02 MB", "20,000", "20000"} {
		f.refuses("the limit is 20 kB")
	}
	for _, f.MaxBytes = range []string{"1,5 GB", "1.500 MB", "lots", "0", "-1 MB"} {
		f.refuses("is not a clear size", `"750 MB"`)
	}
}
