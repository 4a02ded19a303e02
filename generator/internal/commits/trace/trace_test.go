package trace

import (
	"slices"
	"strings"
	"testing"

	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/patch"
)

// All mail and commits here are invented.

func TestHashes(t *testing.T) {
	for text, want := range map[string]string{
		"see 0123456789ab.":                      "0123456789ab",
		"(0123456789ab, fedcba9876543)":          "0123456789ab fedcba9876543",
		"Fixes: 12ab34c and commit\n12ab34cd":    "12ab34c 12ab34cd",
		`12ab34c ("ramp: slow")`:                 "12ab34c",
		"at 12ab34cd, 0x0123456789ab":            "",
		"index 0123456789ab..ba9876543210 644":   "",
		"<0123456789ab@example.org>":             "",
		"https://example.org/c/0123456789ab":     "",
		"RAX: ffffffff81000000 0000000000000010": "",
	} {
		for indent := range 8 { // only some bytes are looked at
			var got []string
			padded := strings.Repeat(" ", indent) + text
			for at, hash := range Hashes(padded) {
				got = append(got, padded[at:at+len(hash)])
			}
			if strings.Join(got, " ") != want {
				t.Errorf("%q has %q, want %q", padded, got, want)
			}
		}
	}
}

func TestAbbrev(t *testing.T) {
	whole := AbbrevOf("0123456789abcdef0123")
	if !AbbrevOf("0123456").Starts(whole) || AbbrevOf("0123457").Starts(whole) || whole.Starts(AbbrevOf("0123456")) || whole.Cut(12) != AbbrevOf("0123456789ab") {
		t.Errorf("%x is not told by its start", whole)
	}
}

func TestMailAndCommitHaveOneLabel(t *testing.T) {
	mail := OfMail(&message.Message{Subject: "Re: a question", From: message.Address{Name: "Tobin", Address: "tobin@example.org"}, Text: "Try this.\n\n-- >8 --\n" +
		"From: \"Okonedo, Mira\" <Mira@example.org>\nDate: Fri, 1 Mar 2024 01:00:00 +0100\nSubject: [PATCH] ramp: slow\n down\n\nThick pieces\ncrack.\n---\nNotes.\n"})
	commit := OfCommit("tree 0123456789ab\nauthor Mira Okonedo <mira@example.org> 1709251200 +0100\ncommitter T <t@example.org> 1709254800 +0000\n\n" +
		"Ramp: slow down.\n\nThick pieces crack.\n\nSigned-off-by: T <t@example.org>\n")
	if mail.Label != commit.Label || commit.Time != 1709254800 {
		t.Errorf("the mail has %v, and the commit %v", mail.Label, commit)
	}
}

func TestDiffIsTheSameByAnyAlgorithm(t *testing.T) {
	of := func(hunk string) *Diff {
		text := "--- a/ramp.c\n+++ b/ramp.c\n" + hunk
		return new(DiffOf(text, patch.Parse(text)))
	}
	short := of("@@ -1,2 +1,2 @@\n first line\n-second line\n+third line \n")
	if long := of("@@ -1,2 +1,2 @@\n-first line\n-second line\n+first line\n+third line\n"); !short.Is(long) || short.Likeness(long) != 50 {
		t.Errorf("%v is not %v", short, long)
	}
	if revert := of("@@ -1 +1 @@\n-third line\n+second line\n"); short.Is(revert) || short.Likeness(revert) != 0 {
		t.Error("a change is like its revert")
	}
}

func FuzzText(f *testing.F) {
	f.Add("Applied, thanks!\n\n[1/1] a\n  commit: 0123456789ab\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n\n+b\n")
	f.Fuzz(func(t *testing.T, text string) {
		m := &message.Message{Text: text, References: []string{"a"}}
		NotesOf(m)
		OfCommit(text)
		if d := OfMail(m).Diff; !d.Is(&d) || !slices.IsSorted(d.Lines) {
			t.Errorf("%v is not itself", d)
		}
		for _, e := range EditsOf(m) {
			e.Apply(LinesOf(text))
		}
	})
}
