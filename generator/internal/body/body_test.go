package body

import (
	"slices"
	"strings"
	"testing"

	"github.com/threadpress/threadpress/generator/internal/patch"
)

// All mail in these tests is invented.

func TestSet(t *testing.T) {
	type row struct {
		text  string
		kind  Kind
		depth uint8
		path  string
	}
	want := []row{
		{"> > > > > > > > Why?", Prose, 8, ""},
		{"  AB>  old.c | 1 +", Prose, 1, ""},
		{"Like this:", Prose, 0, ""},
		{" notes.md | 1 +", Diffstat, 0, ""},
		{"--- a/notes.md", FileHeader, 0, ""},
		{"+++ b/notes.md", FileHeader, 0, ""},
		{"@@ -1 +1,2 @@", HunkHeader, 0, ""},
		{" > This is a quote in the file.", Unchanged, 0, "notes.md"},
		{"+More.", Added, 0, "notes.md"},
		{"  AB> --- a/ramp.c", FileHeader, 1, ""},
		{"  AB> +++ b/ramp.c", FileHeader, 1, ""},
		{"  AB> @@ -1 +0,0 @@", HunkHeader, 1, ""},
		{"  AB> -cool();", Removed, 1, "ramp.c"},
		{"-- ", Signature, 0, ""},
		{"Mira", Signature, 0, ""},
		{"________", Footer, 0, ""},
		{"To unsubscribe, ask.", Footer, 0, ""},
	}
	text := ""
	for _, r := range want {
		text += r.text + "\n"
	}
	var b Body
	b.Set(text, patch.Parse(text))
	var got []row
	for _, l := range b.Lines {
		got = append(got, row{text[l.Start : l.End-1], l.Kind, l.Depth, l.Path})
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%v, want\n%v", got, want)
	}
}

func TestQuotedFooterIsNotTheMessages(t *testing.T) {
	const text = "________\n  AB> To unsubscribe, ask.\nThat did not work.\n"
	var b Body
	if b.Set(text, nil); slices.ContainsFunc(b.Lines, func(l Line) bool { return l.Kind != Prose }) {
		t.Errorf("got %+v", b.Lines)
	}
}

func TestSummary(t *testing.T) {
	for text, want := range map[string]string{
		"Ann wrote:\n  > cone 6\n  AB> or 7\n\nToo hot.\nTry 5.\n-- \nBo\n": "Too hot. Try 5.",
		"From: Ann <ann@example.org>\n\nWait.\n---\n ramp.c | 1 +\n":        "Wait.",
		"Try:\n > mean(x)\n":         "Try: > mean(x)",
		strings.Repeat("glaze ", 50): strings.Repeat("glaze ", 19) + "glaze…",
	} {
		if got := Summary(text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestOpeningLeavesOutWhatWasAdded(t *testing.T) {
	for text, want := range map[string]string{
		"An HTML attachment was scrubbed...\nURL: <https://example.org/a.html>\n":                                      "",
		"________\nTo unsubscribe, ask.\n":                                                                             "",
		"-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA1\n\nHi Bo,\n\nIt ran.\n-----BEGIN PGP SIGNATURE-----\n\nAAAA\n": "It ran.",
		"Hash: it is wrong.\n":  "Hash: it is wrong.",
		"\u3000\nIt ran.\n":     "It ran.",
		"\f\nHi Bo,\nIt ran.\n": "It ran.",
	} {
		if got := Opening(text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestClipKeepsCharactersWhole(t *testing.T) {
	if got := Clip("窑窑窑", 7); got != "窑窑…" {
		t.Errorf("got %q", got)
	}
}
