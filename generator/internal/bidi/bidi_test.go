package bidi

import (
	"strings"
	"testing"
	"unicode"
)

func TestCodeShowsEveryControl(t *testing.T) {
	shown := 0
	for r := range rune(0x3000) {
		text := "’a" + string(r) + "שלום"
		if got := Code(text); (got != text) != unicode.Is(unicode.Bidi_Control, r) {
			t.Errorf("%q became %q", text, got)
		} else if got != text && strings.HasPrefix(got, "’a⟨U+") {
			shown++
		}
	}
	if shown != 12 {
		t.Errorf("%d controls are shown, want 12", shown)
	}
}

// check compares each text with what it should become, where "" is itself.
func check(t *testing.T, show func(string) string, texts map[string]string) {
	t.Helper()
	for in, want := range texts {
		if want == "" {
			want = in
		}
		if got := show(in); got != want || show(got) != got {
			t.Errorf("%+q became %+q, want %+q", in, got, want)
		}
	}
}

func TestProse(t *testing.T) {
	check(t, Prose, map[string]string{
		"\u202bכתב \u202aMira\u202c\u200f:\u202c\n":   "",
		"\u2067مرحبا\nnext\n":                         "",
		"\u202eשלום\u202c Mira":                       "",
		"call \u202d+1 555 0199\u202c, 4Gb\u200f\n":   "",
		"> example.org\u202c\u200f>:\u202c\n":         "",
		"שלום\u200f\nrun \u202eexe.txt\u2066\nok\n":   "שלום\u200f\nrun ⟨U+202E⟩exe.txt⟨U+2066⟩\nok\n",
		"שלום \u202eexe.txt":                          "שלום ⟨U+202E⟩exe.txt",
		"\u2067return ; /*\u2069 and x = \u200f1 - 2": "⟨U+2067⟩return ; /*⟨U+2069⟩ and x = ⟨U+200F⟩1 - 2",
		"x = \u061c1 - 2":                             "x = ⟨U+061C⟩1 - 2",
	})
}

func TestLabel(t *testing.T) {
	check(t, Label, map[string]string{
		"\u202bמירה\u202c\u200e": "",
		"\u202bمريم \u2066Mira":  "\u202bمريم \u2066Mira\u2069\u202c",
		"\u2069מירה\u202c":       "מירה",
		"מירה\u202e":             "מירה⟨U+202E⟩",
		"\u2068Mira\u2069":       "⟨U+2068⟩Mira⟨U+2069⟩",
		"Cones\u200f":            "Cones",
	})
}

func TestPlainTextCostsNoAllocation(t *testing.T) {
	const text = "It’s — מירה, مريم…"
	if n := testing.AllocsPerRun(10, func() { Code(text); Prose(text); Label(text) }); n != 0 {
		t.Errorf("it takes %v allocations", n)
	}
}
