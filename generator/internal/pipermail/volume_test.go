package pipermail

import (
	"fmt"
	"net/mail"
	"strings"
	"testing"
)

// articlePage has the parts of Mailman's template that are read.
func articlePage(previous, link, subject, date, body string) []byte {
	return fmt.Appendf(nil, `<HTML><HEAD><LINK REL="made" HREF="mailto:%[2]s">
<META http-equiv="Content-Type" content="text/html; charset=iso-8859-1"><LINK REL="Previous"  HREF="%[1]s"></HEAD>
<H1>%[3]s</H1><B>Mira Se`+"\xf1"+`or</B> <A HREF="mailto:%[2]s"
 TITLE="x">mira en example.org
 </A><BR><I>%[4]s</I>
<!--beginarticle-->
<PRE>%[5]s
</PRE>
<!--endarticle--><a href="https://example.org/mailman/listinfo/kiln">More</a>`, previous, link, subject, date, body)
}

const pageDate = "Vie Mar  1 10:00:00 CET 2024"

func TestPageBecomesMail(t *testing.T) {
	page := articlePage("", "kiln%40example.org?Subject=Re%3A%20uart%401000&In-Reply-To=%3Ca+b%40example.org%3E", "uart en 1000", pageDate,
		"&gt;<i> Micha&#322; en casa\n</I>"+`<A HREF="https://example.org/mailman/listinfo/kiln">uart en 1000</A> <A HREF="https://example.org/">https://example.org/</A>`)
	v := NewVolume("2024-March", nil)
	const want = pageField + "000001.html\nFrom: mira@example.org (Mira Señor)\nDate: Fri, 01 Mar 2024 10:00:00 +0100\nSubject: uart@1000\n" +
		"Message-ID: <a+b@example.org>\n\n> Michał en casa\nuart@1000 https://example.org/\n\n"
	if !v.Add("000001.html", page) || v.Add("000002.html", []byte("<H1>Gone</H1>")) {
		t.Error("Add does not tell a message's page from another")
	}
	if got := string(v.Mail("000001.html", page)); got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestPageDates(t *testing.T) {
	for _, c := range []struct {
		shown   string
		seconds int64
		want    string
	}{
		{"Fri Mar  1 10:00:00 CST 2024", 0, "Fri, 01 Mar 2024 10:00:00 -0600"},
		{"Fri Mar  1 10:00:00 CST 2024", 1709258400, "Fri, 01 Mar 2024 10:00:00 +0800"},
		{"Σαβ Μαρ  2 10:00:00 EET 2024", 0, "Sat, 02 Mar 2024 10:00:00 +0200"},
		{"2024年 3月 2日 (土) 10:00:00 JST", 0, "Sat, 02 Mar 2024 10:00:00 +0900"},
		{"", 0, "Fri, 01 Mar 2024 00:00:00 +0000"},
	} {
		if got := NewVolume("2024-March", nil).dateOf(c.shown, c.seconds); got != c.want {
			t.Errorf("%q: got %q, want %q", c.shown, got, c.want)
		}
	}
}

func TestPageThreads(t *testing.T) {
	entry := func(key string, n int) string { return fmt.Sprintf("%s\n<LI><A HREF=\"00000%d.html\">x\n", key, n) }
	for name, c := range map[string]struct {
		index string
		links [4]string // each page's In-Reply-To
		want  string    // each page's parent: a page's number, or an ID
	}{
		"keys":         {entry("<!--0 01709283600.0- -->", 0) + entry("<!--3 01709283600.0-01709283601.1- -->", 1) + entry("<!--3 01709283600.0-01709283601.1-01709283602.2- -->", 2) + entry("<!--0 01709283603.3- -->", 3), [4]string{"<a@x>", "<b@x>", "<c@x>", "<d@x>"}, "- 0 1 -"},
		"nested lists": {"<UL>" + entry("", 0) + "<UL>" + entry("", 1) + "<UL>" + entry("", 2) + "</UL>" + entry("", 3), [4]string{"", "a@x", "b@x", "a@x"}, "- 0 1 0"},
		"no index":     {"", [4]string{"", "a@x", "b@x", "earlier@x"}, "- 0 0 <earlier@x>"},
	} {
		v, pages := NewVolume("2024-March", []byte(c.index)), [4][]byte{}
		for n := range pages {
			pages[n] = articlePage(fmt.Sprintf("00000%d.html", n-1), "kiln@example.org?In-Reply-To="+strings.NewReplacer("<", "%3C", ">", "%3E").Replace(c.links[n]),
				[]string{"Curve", "Cones"}[n/3], pageDate, fmt.Sprint(n))
			v.Add(fmt.Sprintf("00000%d.html", n), pages[n])
		}
		var parents []string
		known := map[string]string{"": "-"}
		for n, page := range pages {
			msg, err := mail.ReadMessage(strings.NewReader(string(v.Mail(fmt.Sprintf("00000%d.html", n), page))))
			if err != nil {
				t.Fatal(err)
			}
			known[msg.Header.Get("Message-ID")] = fmt.Sprint(n)
			parent := msg.Header.Get("In-Reply-To")
			if known[parent] != "" {
				parent = known[parent]
			}
			parents = append(parents, parent)
		}
		if got := strings.Join(parents, " "); got != c.want || len(known) != 5 {
			t.Errorf("%s: the parents are %q, want %q; the IDs are %v", name, got, c.want, known)
		}
	}
}

func TestIDInThreadKey(t *testing.T) {
	index := "<!--0 01709283600/a-1@x- -->\n<LI><A HREF=\"000000.html\">\n<!--1 01709283600/a-1@x-01709283601/b-2@x- -->\n<LI><A HREF=\"000001.html\">"
	if got, want := readThreads([]byte(index))["000001.html"], (threadEntry{"000000.html", "b-2@x", 1709283601}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestListAddress(t *testing.T) {
	for link, want := range map[string]string{
		"kiln%40example.org?Subject=x": "kiln@example.org",
		"renamed@example.org":          "renamed@example.org",
		"mira%40example.org?Subject=x": "", // the author
		"kiln":                         "",
		"a%0ABcc:b@example.org":        "",
	} {
		if got := ListAddress(articlePage("", link, "Curve", pageDate, "Hot.")); got != want {
			t.Errorf("%s: got %q, want %q", link, got, want)
		}
	}
}

func FuzzPages(f *testing.F) {
	f.Add([]byte("<UL><!--0 01709283600/a@x- -->\n<LI><A HREF=\"000000.html\">"), articlePage("000000.html", "k@x?In-Reply-To=%0Aa&Subject=%0A%0A@", "Curve", pageDate, "Hot."))
	f.Fuzz(func(t *testing.T, index, page []byte) {
		if v := NewVolume("2024", index); v.Add("000000.html", page) && !strings.Contains(strings.SplitN(string(v.Mail("000000.html", page)), "\n\n", 2)[0], "\nMessage-ID: <") {
			t.Error("a page ended its header early")
		}
	})
}
