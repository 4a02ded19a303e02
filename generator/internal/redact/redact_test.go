package redact

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/route"
)

// All the mail in these tests is invented.

func parse(raw string) *message.Message { return message.Parse([]byte(raw), message.Options{}) }

func TestRemoves(t *testing.T) {
	g := New(Policy{
		Remove:     []string{"<a@x>", " b@x", "b@x"},
		RemoveFrom: []string{"Mira@Example.org", "@spam.example", "Ilse <ilse@example.org>"},
	})
	for header, want := range map[string][]string{
		"Message-ID: <a@x>\nFrom: MIRA@example.org":                       {"<a@x>", "Mira@Example.org"},
		"Message-ID: <b@x>":                                               {" b@x", "b@x"},
		"From: a@SPAM.example":                                            {"@spam.example"},
		"From: I via kiln <kiln@x>\nReply-To: ilse@example.org":           {"Ilse <ilse@example.org>"},
		"X-No-Archive: yes":                                               {},
		"Message-ID: <A@x>\nFrom: a@nospam.example\nTo: mira@example.org": nil,
	} {
		if removed, entries := g.Removes(parse(header)); removed != (want != nil) || !slices.Equal(entries, want) {
			t.Errorf("%q: got %v and %q, want %q", header, removed, entries, want)
		}
	}
}

func TestRemovesByLink(t *testing.T) {
	const id = "Ya/b+c@example.org"
	hash := fmt.Sprintf("%x", route.Hash(id))
	for entry, want := range map[string]bool{
		"all/Ya/b%2Bc@example.org/":                             true,
		"https://example.org/kiln/all/Ya%2Fb%2Bc%40example.org": true,
		hash:                                   true,
		"https://example.org/id/" + hash + "/": true,
		"https://example.org/all/top@example.org/t/2/#m-" + hash[:12]: true,
		"all/top@example.org/t/#m-" + hash[:12] + "-L4":               true,
		"all/" + id + "/t/":   true,
		"id/" + hash + "/t/":  true,
		"kiln/" + id + "/":    true,
		"kiln/" + id + "/raw": true,
		"https://example.org/kiln/" + id + "/t/flat/2/index.html": true,
		"Link: https://example.org/r/" + id + "/#reply.":          true,
		"example.org/" + id + "/2-plan.pdf?x=1":                   true,
		"https://example.org/all/%3CYa%2Fb+c@example.org%3E/T/#u": true,
		"<kiln/" + id + ">":                     false,
		"https://example.org/all/x/" + id + "/": false,
		// This names another message in its thread.
		"all/" + id + "/t/#m-0123456789ab": false,
	} {
		g := New(Policy{Remove: []string{entry}})
		if removed, entries := g.Removes(parse("Message-ID: <" + id + ">")); removed != want || want && !slices.Equal(entries, []string{entry}) {
			t.Errorf("%q: got %v and %q, want %v", entry, removed, entries, want)
		}
		if removed, _ := g.Removes(parse("Message-ID: <top@example.org>")); removed {
			t.Errorf("%q removes the top of the thread", entry)
		}
	}
}

func TestText(t *testing.T) {
	g := New(Policy{Addresses: "hide", ShowAddresses: []string{"@lists.example.org", "Help@example.org"}})
	for in, want := range map[string]string{
		"Mira <mira.o+x@example.org>, t@example.org.": "Mira <hidden>, <hidden>.",
		"+mira@example.org\n-o'b@example.org":         "+<hidden>\n-<hidden>",
		"--to=a.b@example.org 'c@example.org'":        "--to=<hidden> '<hidden>'",
		"mira=example.org@groups.example":             "<hidden>",
		`"m o"@example.org jörg@büro.example`:         "<hidden> <hidden>",
		"请联系mira@example.org谢谢 用户@example.org":        "请联系<hidden>谢谢 <hidden>",
		"<root@localhost> a@[192.0.2.1] a@pc.lan":     "<hidden> <hidden> <hidden>",
		"a@example.org...b@example.org":               "<hidden>...<hidden>",
		"?to=mira%40example.org&x=1":                  "?to=<hidden>&x=1",
		"mira&#64;example.org mira [at] example.org":  "<hidden> <hidden>",
		"mira@**example.org a@**b x@*y.z":             "<hidden> a@**b x@*y.z",
		"mira at example.orghttps://example.org/":     "<hidden>https://example.org/",
		"mira at example.org (Mira)":                  "<hidden> (Mira)",
		"Mira <mira en example.org> escribió":         "Mira <hidden> escribió",
		"Da: mira a example.org":                      "Da: <hidden>",
		"help@example.org kiln at lists.example.org":  "",
		"@@ -1 +1 @@ @param a.b +@mark.skip x @ y.T":  "",
		"uart@1000 <&uart@1000> pkg@1.2.3 a@2x.png":   "",
		"root@kiln:~$ getty@tty1.service a@b":         "",
		"look at example.org, fails at ramp.c:12":     "",
		"code at example.org/kiln; send a setup.py":   "",
	} {
		if want == "" {
			want = in
		}
		if got := g.Text(in); got != want {
			t.Errorf("Text(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestMessageIDsInText(t *testing.T) {
	const text = "<1.2-mira@example.org> https://example.org/r/Ya/b+c@kiln/T/ https://example.org/all/Ya%2Fb%2Bc%40kiln/ mira@example.org\n"
	isKnownID := func(id string) bool { return id == "1.2-mira@example.org" || id == "Ya/b+c@kiln" }
	for _, c := range []struct {
		addresses, text, id string
		downloads           bool
	}{
		{"show", text, "a@x", true},
		{"hide", strings.Replace(text, " mira@example.org", " <hidden>", 1), "a@x", false},
		{"hide-ids", "<hidden> https://example.org/r/<hidden>/T/ https://example.org/all/<hidden>/ <hidden>\n", "", false},
	} {
		g, m := New(Policy{Addresses: c.addresses}), parse("\n"+text)
		if g.Hide(m, isKnownID); m.Text != c.text || g.ID("a@x") != c.id || g.Downloads() != c.downloads {
			t.Errorf("%s: got %q, ID %q, downloads %v", c.addresses, m.Text, g.ID("a@x"), g.Downloads())
		}
	}
}

func TestHideLeavesNoAddress(t *testing.T) {
	file := func(contentType, data string) string {
		return "--b\nContent-Type: " + contentType + "\nContent-Transfer-Encoding: base64\n\n" + base64.StdEncoding.EncodeToString([]byte(data)) + "\n"
	}
	const mail = "From: secret@example.org\nContent-Transfer-Encoding: quoted-printable\n\nsec=\nret=40example.org"
	raw := "From: \"secret@example.org\" <secret@example.org>\nTo: secret@pc <secret@pc>, kiln@example.org\nCc: No Address\n" +
		"Reply-To: secret@example.org\nList-Post: <mailto:secret@example.org>\nSubject: Ask secret@example.org\n" +
		"Message-ID: <a@example.org>\nReferences: <b@example.org>\nContent-Type: multipart/mixed; boundary=b\n\n" +
		"--b\n\nsecret@example.org\n--b\nContent-Type: text/plain; name=\"secret@example.org.log\"\n\nsecret@example.org\n" +
		file("text/html; name=a.html", `<a href="mailto:secret&#64;example.org">`) +
		file("text/vcard", "BEGIN:VCARD\r\nEMAIL:secret@exa\r\n mple.org\r\n") +
		file("application/octet-stream", "\xff\xfe"+strings.Join(strings.Split("secret@example.org", ""), "\x00")+"\x00") +
		file("application/octet-stream; name=a.eml", mail) +
		file("message/rfc822; name=b.eml\nContent-Disposition: attachment", mail) +
		file("image/png", "\x00\x01")
	data := []byte(raw)
	m := message.Parse(data, message.Options{})
	New(Policy{Addresses: "hide", ShowAddresses: []string{"kiln@example.org"}}).Hide(m, nil)

	all := fmt.Sprint(*m)
	for _, a := range m.Attachments {
		all += strings.ReplaceAll(string(a.Data), "\x00", "")
	}
	if strings.Contains(all, "secret") || strings.Contains(all, "ret=40") || strings.Contains(all, "mple.org\r") {
		t.Errorf("an address is left in %q", all)
	}
	got := fmt.Sprintf("%s %s %s %s %s %s %d\n", m.ID, m.References, m.From, m.To, m.Cc, m.Attachments[0].Name, m.Attachments[6].Data)
	if want := "a@example.org [b@example.org] {<hidden> <hidden>} [{<hidden> <hidden>} { kiln@example.org}] [{No Address }] <hidden>.log [0 1]\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if string(data) != raw {
		t.Error("the raw message changed")
	}
}

func FuzzText(f *testing.F) {
	f.Add("<a@example.org> b at example.org c%40d.e", " ")
	f.Add(`"a"@[1.2.3.4] x..y@`, "\n")
	g := New(Policy{Addresses: "hide"})
	f.Fuzz(func(t *testing.T, before, after string) {
		m := &message.Message{Text: strings.ToValidUTF8(before+" secret.name@example.org "+after, "?")}
		lines := strings.Count(m.Text, "\n")
		g.Hide(m, func(id string) bool { return len(id)%7 == 0 && !strings.Contains(id, "name@") })
		if strings.Contains(m.Text, "secret.name@example.org") || !utf8.ValidString(m.Text) || strings.Count(m.Text, "\n") != lines {
			t.Errorf("got %q", m.Text)
		}
	})
}

func BenchmarkText(b *testing.B) {
	g := New(Policy{Addresses: "hide"})
	for _, unit := range []string{"Mira <mira@example.org> wrote about ramp.c.\n", "a..", "@", "a@", "%40", "a at a.", "a@\n", "ab.cd.", "a en\n> > > b."} {
		b.Run(unit[:min(len(unit), 7)], func(b *testing.B) {
			text := strings.Repeat(unit, 1<<20/len(unit))
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				g.Text(text)
			}
		})
	}
}
