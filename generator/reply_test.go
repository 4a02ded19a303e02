package generator_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/threadpress/threadpress/generator/internal/testenv"
)

// replyOn returns the mailto link of a page as "to | cc | subject | parent".
func (b tab) replyOn(path string) string {
	b.t.Helper()
	b.open(path)
	link, err := url.Parse(b.MustEval(`() => document.querySelector("#reply a[href^='mailto:'], .thread a[href^='mailto:']").href`).Str())
	must(b.t, err)
	fields := link.Query()
	return strings.ReplaceAll(strings.Join([]string{link.Opaque, fields.Get("Cc"), fields.Get("Subject"), fields.Get("In-Reply-To")}, " | "), "example.org", "")
}

// The mail is invented.
func TestReplying(t *testing.T) {
	const list = "List-Post: <mailto:kiln@lists.example.org>\nCc: ilse@example.org\n"
	rewritten := post{id: "rewritten", subject: "E", header: list + "Reply-To: Mira <mira@example.org>\n"}.String()
	f := newFixture(t)
	f.put("kiln.mbox", mboxOf(
		post{id: "tagged", subject: "[kiln] AW: [kiln] Re: Glaze", header: list},
		post{id: "elsewhere", subject: "A", header: list + "Reply-To: home@example.org\n"},
		post{id: "munged", subject: "B", header: list + "Reply-To: kiln@lists.example.org\n"},
		post{id: "followup", subject: "C", header: list + "Reply-To: home@example.org\nMail-Followup-To: kiln@lists.example.org,\n Tobin <tobin@example.org>\n"},
		post{id: "slip", subject: "D", header: list + "Reply-To: \"[PATCH v2]\"@example.org, Add@example.org\n"},
		post{id: "1-zzyzx", from: "zzyzx", subject: "G", header: "Mail-Followup-To: zzyzx@example.org, kiln@lists.example.org\n"},
	)+strings.Replace(rewritten, "From: Mira <mira@example.org>", "From: Mira via kiln <kiln@lists.example.org>", 1)+
		strings.Replace(post{id: "none", subject: "F"}.String(), "Message-ID:", "X-Was:", 1))
	f.Anonymise = []string{"zzyzx@example.org"}
	b := f.tab(testenv.Browser(t))
	wants := map[string]string{
		"A": "home@ | kiln@lists.,ilse@ | Re: A | <elsewhere@>",
		"B": "kiln@lists. | mira@,ilse@ | Re: B | <munged@>",
		"C": "kiln@lists. | tobin@ | Re: C | <followup@>",
		"D": "mira@ | kiln@lists.,ilse@ | Re: D | <slip@>",
		"E": "mira@ | kiln@lists.,ilse@ | Re: E | <rewritten@>",
		"F": "mira@ | kiln@lists. | Re: F | ",
		"G": "kiln@lists. |  | Re: G | ",
	}
	for _, m := range f.messages() {
		want, page := wants[m["subject"].(string)], m["url"].(string)
		if want == "" {
			want = "mira@ | kiln@lists.,ilse@ | Re: [kiln] Glaze | <tagged@>"
		}
		for _, path := range []string{page + "t/", page} {
			if got := b.replyOn(path); got != want {
				t.Errorf("%s offers %q, want %q", path, got, want)
			}
		}
		command, hasID := b.MustElement("#reply .cmd").MustText(), strings.HasSuffix(want, ">")
		contains(t, "the command", command, "--subject='"+strings.Split(want, " | ")[2]+"'")
		// An mbox may have the invented ID, which a mail client would take from it.
		if strings.Contains(command, "--in-reply-to") != hasID || b.MustHas("#reply a[href=raw]") != hasID {
			t.Errorf("%s advises: %s", page, b.MustElement("#reply").MustText())
		}
	}
}
