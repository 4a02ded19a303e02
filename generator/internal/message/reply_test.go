package message

import "testing"

// The subjects are invented.
func TestReplySubject(t *testing.T) {
	for subject, want := range map[string]string{
		"":                               "Re:",
		"Glaze":                          "Re: Glaze",
		"RE : Glaze":                     "Re: Glaze",
		"[kiln] Glaze":                   "Re: [kiln] Glaze",
		"[kiln]  Re: Glaze":              "Re: [kiln] Glaze",
		"Re: [kiln] Re: [EXT] Re: Glaze": "Re: [kiln] [EXT] Glaze",
		"[kiln] AW: [kiln] Re[2]: Glaze": "Re: [kiln] Glaze",
		"[kiln] 回复：釉":                    "Re: [kiln] 釉",
		"[kiln] رد: Glaze":               "Re: [kiln] Glaze",
		"[kiln] Trả lời: Glaze":          "Re: [kiln] Glaze",
		"[kiln] R: R: Re: Glaze":         "Re: [kiln] Glaze",
		"[kiln] Re: R: which test?":      "Re: [kiln] R: which test?",
		"[kiln] Re: Fwd: Re: Glaze":      "Re: [kiln] Fwd: Re: Glaze",
		"[RFC] Re: Glaze":                "Re: [RFC] Glaze",
		"[PATCH v2 1/3] res: fix a leak": "Re: [PATCH v2 1/3] res: fix a leak",
		"Re: [PATCH][next] kiln: re: x":  "Re: [PATCH][next] kiln: re: x",
		"[unclosed Re: Glaze":            "Re: [unclosed Re: Glaze",
	} {
		m := Message{Subject: subject, References: []string{"parent@example.org"}}
		if got := m.ReplySubject(); got != want {
			t.Errorf("%q gives %q, want %q", subject, got, want)
		}
	}
	if got := (&Message{Subject: "R: which test?"}).ReplySubject(); got != "Re: R: which test?" {
		t.Errorf("a mail that answers nothing gives %q", got)
	}
}
