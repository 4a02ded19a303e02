package message

import (
	"slices"
	"testing"
)

func TestTrimListTag(t *testing.T) {
	for subject, want := range map[string]string{
		"[Kiln-users] Glaze":                       "Glaze",
		"[kiln-users]Glaze":                        "Glaze",
		"[Kiln-users] Re: Glaze":                   "Re: Glaze",
		"Re: [Kiln-users] Re: [solved] Glaze":      "Re: [solved] Glaze",
		"[Kiln-users] AW: [Kiln-users] Re: Glaze":  "AW: Glaze",
		"Re[2]: [Kiln-users] Glaze":                "Re[2]: Glaze",
		"Fwd: [Kiln-users] Glaze":                  "Fwd: Glaze",
		"[clay] [Kiln-users] Glaze":                "[clay] Glaze",
		"[Kiln-users] [PATCH v2 1/3] kiln: Cool":   "[PATCH v2 1/3] kiln: Cool",
		"[PATCH] [Kiln-users] Cool":                "[PATCH] Cool",
		"[kiln-users:01234] Glaze":                 "Glaze",
		"[Kiln-users 77] Glaze":                    "Glaze",
		"[kiln-users2] Glaze":                      "[kiln-users2] Glaze",
		"[Kiln-users]":                             "[Kiln-users]",
		"Re: Re: [clay] Glaze":                     "Re: Re: [clay] Glaze",
		"Why is [Kiln-users] in front: a question": "Why is [Kiln-users] in front: a question",
		"[Kiln-users Glaze":                        "[Kiln-users Glaze",
	} {
		if got := TrimListTag(subject, []string{"kiln-users"}); got != want {
			t.Errorf("%q: got %q, want %q", subject, got, want)
		}
	}
}

func TestSubjectTagsLeaveOutWhatAuthorsWrite(t *testing.T) {
	got := SubjectTags("Re: [K-es] [EXTERNAL] [PATCH 1/2] [RFC] [solved] Re: [K-es] [clay] Glaze [cone]")
	if want := []string{"k-es", "clay"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
