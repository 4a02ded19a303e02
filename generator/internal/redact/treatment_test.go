package redact

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/threadpress/threadpress/generator/internal/message"
)

// treat applies a treatment to an invented mail, and returns that as a reader gets it.
func treat(t Treatment, raw string) (*message.Message, string, Outcome) {
	t.ID = "m@example.org"
	edited, outcome := t.Apply([]byte(raw), "", NewPeople(t.People))
	return ParseEdited(edited, "", time.Time{}), string(edited), outcome
}

func TestPhrases(t *testing.T) {
	const same = ""
	for _, c := range []struct{ phrase, text, want string }{
		{"555-0199", "Call 555 0199, tel:5550199 or 555\u20110199.", "Call [redacted], tel:[redacted] or [redacted]."},
		{"12 Kiln Lane", "> at 12\n> > KILN  lane now", "> at [redacted]\n> > [redacted] now"},
		{"12 Kiln Lane", "Bo> 12 Kiln\nBo> Lane", "Bo> [redacted]\nBo> [redacted]"},
		{"12 Kiln Lane", "12 Kiln <https://maps.example.org/?q=12+Kiln+Lane> Lane", "[redacted] <https://maps.example.org/?q=[redacted]> "},
		{"hunter2", "?pw%3Dhunter2&x=hun%2574er2", "?pw%3D[redacted]&x=[redacted]"},
		{"(555) 0199!", "On (555) 0199! Now.", "On [redacted] Now."},
		{"José García", "Jose\u0301 Garcia, Jos? Garc?a, JosÃ© GarcÃ\u00ada", "[redacted], [redacted], [redacted]"},
		{"秘密の番号", "これは秘密の\n> 番号です", "これは[redacted]\n> [redacted]です"},
		{"Ann", "Ann is planning an announcement", "[redacted] is planning an announcement"},
		{"10.0.0.1", "10001 and 100.01", same},
		{"C++", "C and C++", "C and [redacted]"},
		{"secret", "diff --git a/a b/a\nindex 447cd64..45ce688 100644\n+secret", "diff --git a/a b/a\n+[redacted]"},
		{"secret", "secret\ndiff --git a/a b/a\nindex 447cd64..45ce688", "[redacted]\ndiff --git a/a b/a\nindex 447cd64..45ce688"},
		{"secret", "secret\n-----BEGIN PGP SIGNATURE-----\n\niQEzBAEBCAAdFiEEabcdefghijklmnop\n=abcd\n-----END PGP SIGNATURE-----",
			"[redacted]\n-----BEGIN PGP SIGNATURE-----\n\n[redacted]\n[redacted]\n-----END PGP SIGNATURE-----"},
	} {
		m, _, outcome := treat(Treatment{Phrases: []string{c.phrase}}, "Subject: x\n\n"+c.text+"\n")
		if want := c.want; outcome.Changed() != (want != same) || want != same && m.Text != want+"\n" {
			t.Errorf("%q in %q: got %q, want %q", c.phrase, c.text, m.Text, want)
		}
	}
}

func TestPeople(t *testing.T) {
	const same = ""
	people := []Person{{"mira@example.org", []string{"Okonedo, Mira J. (Kilns)"}}, {"wt@example.org", []string{"Will"}}, {"m@example.com", []string{"May"}}}
	for text, want := range map[string]string{
		"On Friday, Mira Okonedo <Mira@Example.org> wrote:":         "On Friday, Anonymous <hidden> wrote:",
		"From: OKONEDO, Mira [mailto:mira@example.org]":             "From: Anonymous [mailto:<hidden>]",
		"Cc: Little My <mira+kiln@example.org>, Bo <b@x.example>":   "Cc: Anonymous <hidden>, Bo <b@x.example>",
		"mira at example dot org, mira(a)example.org":               "<hidden>, <hidden>",
		"mi...@example.org, ?u=mira%2540example.org":                "<hidden>, ?u=<hidden>",
		"list-bounces+mira=example.org@lists.example.org":           "list-bounces+<hidden>@lists.example.org",
		"Link: https://example.org/r/2024.7-1-mira@example.org":     "Link: https://example.org/r/2024.7-1-<hidden>",
		"Acked-by: M. Okonedo <mira@example.org>":                   "Acked-by: Anonymous <hidden@anonymous.invalid>",
		"elmira@example.org, al.mira@example.org, mira.example.org": same,
		"Hi Will,\nI asked Will about Will's patch.\n> -- Will":     "Hi Anonymous,\nI asked Anonymous about Anonymous's patch.\n> -- Anonymous",
		"Will wrote:\nTo: Bo; Will\nThanks, May!":                   "Anonymous wrote:\nTo: Bo; Anonymous\nThanks, Anonymous!",
		"Will you? I will. Willing. Thanks, will do. The Will says": same,
		"From: Will.other@example.org":                              same,
		"Ask Will Turner. Hi Will Turner,":                          same,
		"May I? On 5 May 2024, in May, and until May 6.":            same,
	} {
		m, _, outcome := treat(Treatment{People: people, InThread: []int{0, 1, 2}}, "Subject: x\n\n"+text+"\n")
		if outcome.Changed() != (want != same) || want != same && m.Text != want+"\n" {
			t.Errorf("%q: got %q, want %q", text, m.Text, want)
		}
	}
	if m, _, outcome := treat(Treatment{People: people}, "From: Will <other@example.org>\n\nHi Will,\n"); outcome.Changed() {
		t.Errorf("another Will, in another thread, became %+v", m)
	}
}

func TestAnonymousHeader(t *testing.T) {
	m, raw, _ := treat(Treatment{People: []Person{{"mira@example.org", []string{"Mira"}}}},
		"From: Mira via kiln <kiln@example.org>\nList-Post: <mailto:kiln@example.org>\nReply-To: Mira <mira@example.org>\nSender: mira@example.org\n"+
			"To: Bj\xf6rn <b@example.org>, root (Cron), Undisclosed\nAutocrypt: keydata=bWlyYQ\nIn-Reply-To: <p@example.org>; from mira@example.org on Friday\n\nHello.\n")
	want := message.Address{Name: "Björn", Address: "b@example.org"}
	if m.From != (message.Address{Name: "Anonymous"}) || m.To[0] != want || m.References[0] != "p@example.org" ||
		strings.Contains(strings.ToLower(raw), "mira") || strings.Contains(raw, "Autocrypt") {
		t.Errorf("got %+v of:\n%s", m, raw)
	}
}

func TestAnAddressDoesNotBecomeAParent(t *testing.T) {
	m, raw, _ := treat(Treatment{Phrases: []string{"Hello"}}, "In-Reply-To: Bo <bo@example.org> \"Glaze\" (Jan 2, 3:04am)\n\nHello.\n")
	if len(m.References) > 0 {
		t.Errorf("got %q of:\n%s", m.References, raw)
	}
}

func TestWhatCannotBeEditedIsLeftOut(t *testing.T) {
	var document bytes.Buffer
	archive := zip.NewWriter(&document)
	file, _ := archive.Create("word/document.xml")
	_, _ = file.Write([]byte(strings.Repeat("<w:t>555-</w:t><w:t>0199</w:t>", 9)))
	_ = archive.Close()
	part := func(mediaType, name, data string) string {
		return "--cut\nContent-Type: " + mediaType + "; name=" + name + "\nContent-Transfer-Encoding: base64\n\n" + base64.StdEncoding.EncodeToString([]byte(data)) + "\n"
	}
	const image = "\x89PNG\x00\x00\x00\x01"
	m, _, _ := treat(Treatment{Phrases: []string{"555-0199"}}, "Content-Type: multipart/mixed; boundary=cut\n\n--cut\n\nHello.\n"+
		part("application/zip", "cv.docx", document.String())+part("application/msword", "cv.doc", "\x01\x02\x005\x005\x005\x00-\x000\x001\x009\x009\x00")+
		part("application/ms-tnef", "winmail.dat", "\x00\x01")+part("image/png", "555-0199.png", image)+"--cut--\n")
	if a := m.Attachments; len(a) != 4 || !a[0].Dropped || !a[1].Dropped || !a[2].Dropped || a[3].Name != "[redacted].png" || string(a[3].Data) != image || m.Text != "Hello.\n" {
		t.Errorf("got %+v", m)
	}
}

// No mail may stop a build, or keep the phrase.
func FuzzTreatment(f *testing.F) {
	f.Add("From: Mira <mira@example.org>\nContent-Type: multipart/alternative; boundary=a\n\n--a\n\n555-\n> 0199\n--a\nContent-Type: text/html\n\n5<b>55&#45;0199\n--a--\n")
	f.Add("Content-Type: multipart/digest; boundary=a\n\n--a\n\nSubject: =?utf-8?q?=C3=A9?=\n\ne\u0301 %25 &amp;\n--a\nContent-Type: image/png\n\nx\n--a--\nA footer\n")
	treatment := Treatment{Phrases: []string{"555-0199", "é!"}, People: []Person{{"mira@example.org", []string{"Mira Okonedo"}}}, InThread: []int{0}}
	f.Fuzz(func(t *testing.T, raw string) {
		m, edited, _ := treat(treatment, raw)
		if strings.Contains(m.Text+m.Subject, "555-0199") {
			t.Errorf("the phrase is still in:\n%s", edited)
		}
	})
}

func TestAnonymiseKnowsEverySpellingThatHidingDoes(t *testing.T) {
	var texts []string
	for _, at := range slices.Concat(atSpellings[:]...) {
		texts = append(texts, "mira"+at+"example.org")
	}
	for _, dot := range slices.Concat(dotSpellings[:]...) {
		texts = append(texts, "mira@example"+dot+"org")
	}
	for _, text := range texts {
		m, _, _ := treat(Treatment{People: []Person{{Address: "mira@example.org"}}}, "Subject: x\n\nWrite to "+text+" today.\n")
		if want := "Write to <hidden> today.\n"; m.Text != want {
			t.Errorf("%q became %q", text, m.Text)
		}
	}
}
