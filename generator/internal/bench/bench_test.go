package main

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/threadpress/threadpress/generator/internal/testenv"
)

func TestUpdateHoldsBackTheLastMessages(t *testing.T) {
	all, start := filepath.Join(t.TempDir(), "all"), filepath.Join(t.TempDir(), "start")
	read := func(path string, n int) input {
		if err := generate(path, 1, n); err != nil {
			t.Fatal(err)
		}
		in, err := readInput(path)
		if err != nil {
			t.Fatal(err)
		}
		return in
	}
	if got, first := read(all, 250), read(start, 150); got.messages != 250 || got.held != 100 || got.heldFrom != first.size {
		t.Errorf("got %+v, want 100 of 250 messages held from %d", got, first.size)
	}
}

func TestRun(t *testing.T) {
	testenv.Need(t, "go")
	testenv.Need(t, "cp")
	parts, err := chooseParts("cp,update,packed,auto,attachments,scale")
	if err != nil {
		t.Fatal(err)
	}
	o := options{parts: parts, generate: 40, scale: 4, attachment: 1e5, layout: "compact", host: "netlify", dir: t.TempDir()}
	var report strings.Builder
	if err := run(t.Context(), o, &report, io.Discard); err != nil {
		t.Fatal(err)
	}
	tables := strings.Split(strings.TrimSpace(report.String()), "\n\n")
	var names, sizes []string
	for _, row := range strings.Split(tables[1], "\n")[2:] {
		cells := strings.Split(row, " | ")
		names, sizes = append(names, strings.TrimPrefix(cells[0], "| ")), append(sizes, cells[5]+cells[6])
	}
	want := []string{
		"first build", "no change", "`cp -r` of the site", "20 new messages", "first build, `packed`", "first build, `auto` for netlify",
		"30 attachments of 0.1 MB and one of 1.0 MB in a thread",
		"first build, 4 invented messages", "first build, 40 invented messages", "no change, 40 invented messages",
	}
	if !slices.Equal(names, want) || len(slices.Compact(sizes[:5])) != 2 || strings.Count(tables[2], "\n") != 7 {
		t.Errorf("want ten runs, of which the first four give the same site, and six ratios; got\n%s", report.String())
	}
	if left, _ := os.ReadDir(o.dir); len(left) > 0 {
		t.Errorf("left %v behind", left)
	}
}

func TestRatios(t *testing.T) {
	slow, quick := result{wall: 50 * time.Second, cpu: 90 * time.Second}, result{wall: 2 * time.Second, cpu: 3 * time.Second}
	if got := times(slow, quick) + "; " + share(quick, slow); got != "25.0 times | 30.0 times; 1/25 | 1/30" {
		t.Error(got)
	}
}
