package redact

import (
	"encoding/base64"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/threadpress/threadpress/generator/internal/message"
)

// hideKnowing hides a mail as a scan does: it is told only of the senders that its Heads name.
func hideKnowing(g *Gate, m *message.Message, senders ...message.Address) {
	var spelled []Fingerprint
	g.Heads(m, func(head Head) {
		for _, sender := range senders {
			if f, _ := g.SenderOf(sender); f.Head == head {
				spelled = append(spelled, f)
			}
		}
	})
	slices.SortFunc(spelled, Fingerprint.Compare)
	g.Knowing(Senders{Spelled: spelled}).Hide(m, func(id string) bool { return id == "1.2-mira@example.org" })
}

// checkHiding checks each text against what it should become, where "" is itself.
func checkHiding(t *testing.T, texts map[string]string, senders ...message.Address) {
	t.Helper()
	g := New(Policy{Addresses: "hide", ShowAddresses: []string{"ask-mira@example.org"}})
	for in, want := range texts {
		if want == "" {
			want = in
		}
		m := &message.Message{Text: in}
		if hideKnowing(g, m, senders...); m.Text != want {
			t.Errorf("%q became %q, want %q", in, m.Text, want)
		}
	}
}

func TestSpellingsOfStrangers(t *testing.T) {
	checkHiding(t, map[string]string{
		"mira(a)example.org <mira (a) example.org>":        "<hidden> <hidden>",
		"?u=mira%2540example.org&v=mira%252540example.org": "?u=<hidden>&v=<hidden>",
		"mira=40example.org mira=40example=2Eorg":          "<hidden> <hidden>",
		"mira%40example%2Eorg mira_at_example.org":         "<hidden> <hidden>",
		`mira\@example.org mira@@example.org`:              "<hidden> <hidden>",
		"mira {at} example.org mira<at>example.org":        "<hidden> <hidden>",
		"ask mira@\nexample.org now":                       "ask <hidden>\n now",
		"> ask mira\n> @example.org now":                   "> ask <hidden>\n>  now",
		"> > mira@exam\n> > ple.org now":                   "> > <hidden>\n> >  now",
		"mira@example\n.org, mira@example.\norg, x":        "<hidden>\n, <hidden>\n, x",
		"mira@exam=\nple.org mira@example.co\nm x":         "<hidden>\n <hidden>\n x",
		"ask mi=\nra=40example.org now":                    "ask <hidden>\n now",
		"> Mira <m\n> ira@example.org> wrote":              "> Mira <hidden>\n>  wrote",
		"Mira <mira at\n> example.org> wrote":              "Mira <hidden>\n>  wrote",
		"escribe a mira\nen example.org hoy":               "escribe a <hidden>\n hoy",
		"mira en example.es(Mira) mira en example.org(x)":  "<hidden>(Mira) <hidden>(x)",
		"mira en example.es(trabajo) mira en kiln.fit":     "<hidden>(trabajo) <hidden>",
		"Thanks\nmira@example.org\nand more":               "Thanks\n<hidden>\nand more",
		"mira@example.org.\nIt is so":                      "<hidden>.\nIt is so",
		"mira@example.org\nexample.com":                    "<hidden>\nexample.com",

		"Error en plot.new() : Error en lm.fit(Datos)": "",
		"usado en is.na(x) y en x.fun(c(4, 1))":        "",
		"Error en plot.new : falta":                    "",
		"creas en ND.fit\nND.fit <- lm(y)":             "",
		"Saludos a todos.Me pregunto":                  "",
		"if(a)x.de f(a)b.name w=40px.size n=40.5":      "",
		"Exception\n\tat java.net.URL.open(URL.java)":  "",
		"look at\nexample.org, root@kiln\nsetup.py":    "",
		"ask-mira@\nexample.org":                       "",
	})
}

func TestSpellingsOfSenders(t *testing.T) {
	checkHiding(t, map[string]string{
		"mira en example.orgcon el asunto":          "<hidden>con el asunto",
		"hola mira a EXAMPLE.org.Saludos":           "hola <hidden>.Saludos",
		"mira example.org wrote":                    "<hidden> wrote",
		"mira at example dot org, mira#example.org": "<hidden>, <hidden>",
		"url?u=mailto-mira-40example.org&d":         "url?u=mailto-<hidden>&d",
		"list-bounces+mira=example.org":             "list-bounces+<hidden>",
		"x%3Amira*40example.org":                    "x%3A<hidden>",
		"mi\u200bra@example.org":                    "<hidden>",
		"> ask mi\n> ra@example.org now":            "> ask <hidden>\n>  now",
		"error en lm.fit(x)":                        "<hidden>(x)",
		"tobin.example.org wrote":                   "<hidden> wrote",

		"<1.2-mira@example.org> ask-mira@example.org":         "",
		"mira.example.org http://tobin.example.org/":          "",
		"samira example.org mira example.net mira, x.org":     "",
		"from mira example.\nOrganise it. /mira/example.org/": "",
	}, message.Address{Address: "Mira@example.org"}, message.Address{Address: "error@lm.fit"}, message.Address{Name: "tobin.example.org", Address: "tobin@example.org"})
}

func TestSenderIsHiddenWhereverItIsWrapped(t *testing.T) {
	g := New(Policy{Addresses: "hide"})
	for _, at := range []string{"@", " at ", " en ", "(a)", "%40", "%2540", "=40", " [at] "} {
		address := "mira.okafor" + at + "mail.example.org"
		for i := range len(address) {
			for _, wrap := range []string{"\n", " \n> > ", "\r\n+\t"} {
				text := "(" + strings.TrimRight(address[:i], " ") + wrap + strings.TrimLeft(address[i:], " ") + ")"
				m := &message.Message{Text: text}
				hideKnowing(g, m, message.Address{Address: "mira.okafor@mail.example.org"})
				if rest := strings.Replace(m.Text, hidden, "", 1); strings.Trim(rest, "() \r\n>+\t") != "" || strings.Count(rest, "\n") != 1 {
					t.Errorf("%q became %q", text, m.Text)
				}
			}
		}
	}
}

func TestNamesThatAreAddresses(t *testing.T) {
	g := New(Policy{Addresses: "hide"})
	for name, want := range map[string]string{
		"ann lew.is": hidden, "annlew.is": hidden, "Ann.Lew.is": hidden, "ann_lew_is": hidden, "ann lew is": hidden, "annatlewis": hidden,
		"'ann@lew.is'": "'<hidden>'", "": "", "Ann (ann lew.is)": "Ann (<hidden>)", "Ann Lewis": "Ann Lewis", "ann": "ann",
	} {
		a := message.Address{Name: name, Address: "ann@lew.is"}
		m := &message.Message{From: a, Cc: []message.Address{a}}
		g.Hide(m, nil)
		if _, nameless := g.SenderOf(a); m.From.Name != want || m.Cc[0].Name != want || nameless != !strings.Contains(strings.ToLower(want), "ann") {
			t.Errorf("%q became %q and %q, want %q; nameless is %v", name, m.From.Name, m.Cc[0].Name, want, nameless)
		}
	}
}

func TestAttachmentsThatAreNearlyText(t *testing.T) {
	const log = "login by mira@example.org failed\n"
	nuls, noise := strings.Repeat("\x00", 512), strings.Repeat("\x01\x02\x03x", 20)
	wide := strings.Join(strings.Split(log, ""), "\x00") + "\x00"
	bitmap := "BM" + nuls + strings.Repeat("AB@CD.EF", 500)
	tar := nuls[:257] + "ustar" + nuls + log
	for in, want := range map[string]string{
		log + nuls:       "login by <hidden> failed\n" + nuls,
		nuls + log + "x": nuls + "login by <hidden> failed\nx",
		wide:             "login by <hidden> failed\n",
		"ok\xe9" + nuls:  "ok\xe9" + nuls,
		noise + log:      noise + log,
		bitmap:           bitmap,
		tar:              tar,
	} {
		m := parse("Content-Type: multipart/mixed; boundary=b\n\n--b\n\nHello.\n--b\nContent-Type: application/octet-stream; name=a.log\n" +
			"Content-Transfer-Encoding: base64\n\n" + base64.StdEncoding.EncodeToString([]byte(in)) + "\n--b--\n")
		if New(Policy{Addresses: "hide"}).Hide(m, nil); string(m.Attachments[0].Data) != want {
			t.Errorf("%q became %q", in, m.Attachments[0].Data)
		}
	}
}

func TestMailThatKeepsItsBase64(t *testing.T) {
	mail := func(text string) string {
		digits := base64.StdEncoding.EncodeToString([]byte(text))
		return "Subject: =?utf-8?B?" + digits + "?=\nContent-Transfer-Encoding: base64\nX-Kiln: 1\n\n" + digits + "\n\nThat was it.\n"
	}
	checkHiding(t, map[string]string{
		mail("Ask ilse@example.org."):        mail("Ask <hidden>."),
		mail("Ask mira example.org."):        mail("Ask <hidden>."),
		mail("Caf\xe9 at noon."):             "",
		mail("\x89PNG\x01\x02a@example.org"): "",
	}, message.Address{Address: "mira@example.org"})
}

func FuzzKnown(f *testing.F) {
	f.Add("a at\n> b.c%2", "=\n40x.org")
	f.Add("<mira@\n", "\n>.org>")
	g := New(Policy{Addresses: "hide"})
	f.Fuzz(func(t *testing.T, before, after string) {
		m := &message.Message{Text: strings.ToValidUTF8(before+" secret.na\n> me en example.org "+after, "?")}
		lines := strings.Count(m.Text, "\n")
		hideKnowing(g, m, message.Address{Address: "secret.name@example.org"})
		if strings.Contains(m.Text, "me en example.org") && !strings.Contains(before+after, "me en example.org") || strings.Count(m.Text, "\n") != lines || !utf8.ValidString(m.Text) {
			t.Errorf("got %q", m.Text)
		}
	})
}
