package generator_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/threadpress/threadpress/generator"
	"github.com/threadpress/threadpress/generator/internal/testenv"
)

// hebrewLine is honest prose, with an embedding that its writer left open.
const hebrewLine = "\u202bשלום, \u202aMira\u202c\u200f!"

// bidiSite is invented mail with an override wherever mail has text. Its patches
// have Hebrew letters and an isolate, which would pass in prose.
func bidiSite(t *testing.T) *fixture {
	trojan := func(rate string) string {
		return strings.ReplaceAll(rampPatch(rate+" /* א\u2067 */"), "ramp.c", "ra\u202emp.c")
	}
	const name = "Mi\u202era <mi\u202era@example.org>"
	f := newFixture(t)
	f.put("kiln.mbox", mailFrom(name, post{id: "v1", subject: "[PATCH] ramp: \u202eslow", body: trojan("50"), header: "Cc: " + name + "\n"})+
		mailFrom(name, post{id: "v2\u202e", hour: 30, subject: "[PATCH v2] ramp: \u202eslow", body: trojan("45")})+
		mailFrom(name, post{id: "ack", parent: "v1", hour: 1, subject: "Re: \u202eslow",
			body: "> @@ -1,5 +1,5 @@\n> -\treturn scaled(60, load);\n> +\treturn scaled(50 /* א\u2067 */, load);\n\nRun \u202ethis.\n\nAcked-by: " + name})+
		mailFrom(name, withAttachment(post{id: "file", parent: "gone\u202e", hour: 2, subject: "A file"}, "a\u202etxt.patch", "text/x-patch", trojan("40")))+
		mailFrom("\u202bמירה <mira@example.org>", post{id: "he", parent: "v1", hour: 3, subject: "\u202bשאלה", body: hebrewLine + "\nabc 123",
			header: "Cc: \u202bدانة <dana@example.org>, נועה <noa@example.org>\n"})+
		mailFrom(name, post{id: "bad\u202e", hour: 4, subject: "Odd", header: "Content-Type: text/plain; charset=x-unknown\n", body: "Caf\xe9"}))
	return f
}

func TestBidirectionalControlsAreShown(t *testing.T) {
	t.Parallel()
	f := bidiSite(t)
	warnings := strings.Join(f.build().Warnings, "\n")
	for _, path := range holders(f, "[\u202e\u2067]") {
		if strings.HasSuffix(path, ".html") || strings.HasSuffix(path, ".atom") {
			t.Errorf("%s has a control as it was sent", path)
		}
	}
	contains(t, "the patch", f.read("all/v1@example.org/"), "א⟨U+2067⟩", "ra⟨U+202E⟩mp.c", "--to='mi⟨U+202E⟩ra@example.org'", "Mi⟨U+202E⟩ra", "ramp: ⟨U+202E⟩slow")
	contains(t, "the attachment", f.read("all/file@example.org/"), "a⟨U+202E⟩txt.patch", "א⟨U+2067⟩")
	contains(t, "the quoted hunk", f.read("all/ack@example.org/"), "א⟨U+2067⟩")
	contains(t, "the places of a shown control", strings.Join(holders(f, `א⟨U\+2067⟩`), " "), "/changes/", "new.atom")
	contains(t, "the download", f.read("all/v1@example.org/raw"), "א\u2067")
	contains(t, "Hebrew", f.read("all/he@example.org/"), hebrewLine+"\n", "<bdi>\u202bמירה\u202c</bdi>", "<h1>\u202bשאלה\u202c</h1>")

	var printed bytes.Buffer
	_, err := generator.Messages(t.Context(), f.Config, &printed)
	must(t, err)
	if contains(t, "the warnings", warnings, "bad⟨U+202E⟩"); strings.Contains(warnings+printed.String(), "\u202e") {
		t.Error("a control is printed")
	}
	if name := f.messages()[0]["from_name"]; name != "Mi\u202era" {
		t.Errorf("messages has the name %q", name)
	}
}

func TestRightToLeftTextStaysInItsPlace(t *testing.T) {
	b := bidiSite(t).tab(testenv.Browser(t))
	b.open("all/v1@example.org/t/")
	heading := `document.querySelector("#` + anchorOf("he") + ` summary")`
	b.await(`[...`+heading+`.children].sort((a, b) => a.offsetLeft - b.offsetLeft).map((part) => part.tagName)`, "B,TIME,SPAN")

	b.open("search/?q=scaled")
	b.await(`document.body.textContent.includes("א⟨U+2067⟩")`, "true")
	b.await(`/[\u202e\u2067]/.test(document.body.textContent)`, "false")
}
