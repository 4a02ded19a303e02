package generator_test

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// glazePosts are an invented conversation on a list whose tag is not its name. Its start answers mail that the archive lacks.
func glazePosts() []post {
	const lost = "References: <x1@example.org> <x2@example.org> <x3@example.org>\n"
	return []post{
		{id: "t1", header: lost, subject: "[K-es] Crawling glaze", body: "It pulls away from the rim."},
		{id: "t2", parent: "t1", from: "tobin", hour: 1, subject: "[K-es] Re: Crawling glaze", body: "Wipe the dust off first."},
		{id: "t3", parent: "t1", from: "ilse", hour: 2, subject: "Re: [K-es] Re: [solved] Crawling glaze", body: "That did it."},
		{id: "u1", from: "tobin", hour: 3, subject: "[K-es] Shelves", body: "They ship on Monday."},
		{id: "w1", from: "ilse", hour: 4, subject: "[K-es] Wax", body: "Hot or cold?"},
	}
}

func TestListTagStepsBack(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"prose", "mono"} {
		f := newFixture(t, glazePosts()...)
		f.configure(fmt.Sprintf("[[list]]\nname = 'kiln'\nsources = ['kiln.mbox']\ntext = %q", text))
		f.build()
		thread, message := f.read("all/x1@example.org/t/"), f.read("all/t1@example.org/")
		contains(t, "the thread", thread, "<title>Crawling glaze</title>", "<h1>Crawling glaze</h1>", "<br>Subject: [K-es] Re: Crawling glaze", "<span>Re: [solved] Crawling glaze</span>")
		contains(t, "the overview", textsOf(t, thread, "ov")[0], "Mira Crawling glaze2024-03-01 01:00 Tobin2024-03-01 02:00 Ilse Re: [solved] Crawling glaze")
		contains(t, "the headers", textsOf(t, message, "hd")[0], "[K-es] Crawling glaze")
		if talk := strings.Index(thread, "It pulls away from the rim.\n") < strings.Index(thread, ">permalink<"); talk != (text == "prose") {
			t.Errorf("with text = %s, the words come before the links: %t", text, talk)
		}
	}
}

func TestMessagePageSaysItsSubjectOnce(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"prose", "mono"} {
		f := newFixture(t, kilnPosts()[0])
		f.configure(fmt.Sprintf("[[list]]\nname = 'kiln'\nsources = ['kiln.mbox']\ntext = %q", text))
		f.build()
		_, body, _ := strings.Cut(f.read("all/q@example.org/"), "<main")
		if body, _, _ = strings.Cut(body, "<section id=reply>"); strings.Count(body, "Which cone?") != 1 {
			t.Errorf("with text = %s, the page is\n%s", text, body)
		}
	}
}

func TestAbsentRunTakesOneLine(t *testing.T) {
	t.Parallel()
	f := newFixture(t, glazePosts()...)
	f.build()
	thread := f.read("all/x1@example.org/t/")
	const line = "[not found] 3 messages[not found] <x1@example.org>[not found] <x2@example.org>[not found] <x3@example.org>"
	if got := append(textsOf(t, thread, "no"), textsOf(t, f.read("all/t2@example.org/"), "no")...); !slices.Equal(got, []string{line, line, line}) {
		t.Errorf("the thread, its overview and a message's overview have %q", got)
	}
	for _, id := range []string{"x1", "x2", "x3"} {
		if n := strings.Count(thread, `id="`+anchorOf(id)+`"`); n != 1 {
			t.Errorf("the anchor of %s is there %d times", id, n)
		}
	}
	contains(t, "the reply to the run", thread, `id="`+anchorOf("t1")+`" style="--d:1;`)
}

// TestModulePreloadsAreTrue holds a page's preloads to what its scripts import, so that all load in one round.
func TestModulePreloadsAreTrue(t *testing.T) {
	t.Parallel()
	f := newFixture(t, kilnPosts()...)
	f.Layout = "packed"
	f.build()
	var (
		scripts  = regexp.MustCompile(`<script type="?module"? src="[./]*([^"]+)"`)
		preloads = regexp.MustCompile(`modulepreload"? href="[./]*([^"]+)"`)
		imports  = regexp.MustCompile(`(?m)^(?:import|export) (?:[^"(]* from )?"(\.[^"]+)"`)
	)
	for _, url := range []string{"search/", "all/2024-03/packed/"} {
		page, needed, listed := f.read(url), map[string]bool{}, map[string]bool{}
		var follow func(name string)
		follow = func(name string) {
			for _, match := range imports.FindAllStringSubmatch(f.read(name), -1) {
				if next := path.Join(path.Dir(name), match[1]); !needed[next] {
					needed[next] = true
					follow(next)
				}
			}
		}
		for _, match := range scripts.FindAllStringSubmatch(page, -1) {
			follow(match[1])
		}
		for _, match := range preloads.FindAllStringSubmatch(page, -1) {
			listed[match[1]] = true
		}
		if len(needed) == 0 || !maps.Equal(needed, listed) {
			t.Errorf("%s preloads\n%s\nbut imports\n%s", url, slices.Sorted(maps.Keys(listed)), slices.Sorted(maps.Keys(needed)))
		}
	}
}
