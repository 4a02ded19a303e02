package generator_test

import (
	"fmt"
	"html"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/threadpress/threadpress/generator"
	"github.com/threadpress/threadpress/generator/internal/testenv"
)

// All mail in these tests is invented.

// inputFixture returns a fixture whose one list, dev, has a folder of testdata/inputs for its source.
func inputFixture(t *testing.T, name string) *fixture {
	t.Helper()
	f := newFixture(t)
	f.Sources = []string{"dev=testdata/inputs/" + name}
	return f
}

func textsIn(messages []map[string]any) (texts []string) {
	for _, m := range messages {
		texts = append(texts, m["text"].(string))
	}
	return texts
}

// inVolume returns a message as Pipermail's text has it.
func inVolume(id string, hour int, subject, body string) string {
	return fmt.Sprintf("From mira at example.org  Fri Mar  1 %02[2]d:00:00 2024\nFrom: mira at example.org (Mira)\nDate: Fri, 01 Mar 2024 %02[2]d:00:00 +0000\n"+
		"Subject: %[3]s\nMessage-ID: <%[1]s@example.org>\n\n%[4]s\n\n", id, hour, subject, body)
}

func TestIrregularNotes(t *testing.T) {
	t.Parallel()
	for name, text := range map[string]string{"pipermail-relative-url": "See file.\n", "pipermail-glued-note": "Skipped content of type multipart/mixed\n"} {
		f := inputFixture(t, name)
		f.build()
		if got := textsIn(f.messages()); !slices.Equal(got, []string{text}) {
			t.Errorf("%s has the texts %q", name, got)
		}
		contains(t, name, f.read("all/a@example.org/1-notes.pdf"), "%PDF-1.4")
	}
}

func TestArchivedTwice(t *testing.T) {
	t.Parallel()
	if got := textsIn(inputFixture(t, "pipermail-archived-twice").messages()); !slices.Equal(got, []string{"Hello there.\n", "Michał wrote\n"}) {
		t.Errorf("got %q", got)
	}
}

func TestMboxBesideItsPipermailFolder(t *testing.T) {
	t.Parallel()
	const note = "-------------- next part --------------\nA non-text attachment was scrubbed...\nName: curve.png\nType: image/png\nSize: 3 bytes\n" +
		"Desc: not available\nURL: </pipermail/kiln/attachments/20240301/0d15de7f/attachment.png>"
	f := newFixture(t,
		withAttachment(post{id: "a", hour: 1, subject: "Curve", body: "Ask tobin@example.org, Michał."}, "curve.png", "image/png", "PNG"),
		post{id: "b", parent: "a", hour: 2, subject: "Re: Curve", body: "Thanks.", header: "Cc: ilse@example.org\n"},
		post{id: "c", hour: 3, subject: "Cones", body: "Cone six."},
		post{id: "d", hour: 4, subject: "Private", body: "Café.", header: "X-No-Archive: yes\n"},
	)
	mbox := f.Sources[0]
	text := f.put("old/2024-March.txt", inVolume("a", 1, "Curve", "Ask tobin at example.org, Micha?.\n"+note)+inVolume("b", 2, "Curve", "Thanks.")+
		inVolume("c", 3, "Cones", "Cone ten.")+inVolume("d", 5, "Private", "Caf?."))
	f.Sources = []string{"kiln=" + mbox, "kiln=" + text}
	f.build()
	want := []string{"Ask tobin@example.org, Michał.\n", "Cone six.\n", "Cone ten.\n", "Thanks.\n"}
	if got := slices.Sorted(slices.Values(textsIn(f.messages()))); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	contains(t, "the attachment", f.read("all/a@example.org/1-curve.png"), "PNG")
	contains(t, "the reply", f.read("all/b@example.org/raw"), "Subject: Re: Curve", "Cc: ilse@example.org")

	first := readTree(t, f.Output)
	slices.Reverse(f.Sources)
	f.build()
	sameTree(t, readTree(t, f.Output), first)
	sameTree(t, f.cleanTree(), first)
}

// onPage returns the page of a message of inVolume. Its link names the list, and no ID.
func onPage(hour int, subject, body string) string {
	return fmt.Sprintf("<H1>%s</H1><B>Mira</B> <A HREF=\"mailto:kiln%%40lists.example.org?Subject=x\">mira at example.org</A><I>Fri Mar  1 %02d:00:00 UTC 2024</I>\n"+
		"<!--beginarticle-->\n<PRE>%s\n</PRE>\n<!--endarticle-->", subject, hour, html.EscapeString(body))
}

func TestPagesOnly(t *testing.T) {
	t.Parallel()
	f := inputFixture(t, "pipermail-pages-only")
	result := f.build()
	m := f.messages()
	if len(m) != 1 || len(result.Warnings) > 0 {
		t.Fatalf("got %v, and the warnings %q", m, result.Warnings)
	}
	// The ID is a permalink, and must never change.
	checkMessage(t, m[0], map[string]any{
		"id": "e6d30b130c04069b7e07c78226c5e1c1.page@threadpress.invalid", "subject": "[dev] hi", "from_name": "Ann", "from_address": "ann@example.org", "date": "2021-03-01T10:00:00Z", "text": "only on the web\n",
	})
	contains(t, "the page", f.read(m[0]["url"].(string)), "address is unknown")
}

func TestVolumeWithoutText(t *testing.T) {
	t.Parallel()
	const note = "\n-------------- next part --------------\nA non-text attachment was scrubbed...\nName: curve.png\nType: image/png\nSize: 3 bytes\n" +
		"Desc: not available\nURL: </pipermail/kiln/attachments/20240301/0d15de7f/attachment.png>"
	f := newFixture(t, post{id: "a", hour: 1, subject: "Curve", body: "Hot."})
	f.put("old/2024-February.txt", inVolume("earlier", 0, "Cones", "Six."))
	f.put("old/2024-February/000000.html", onPage(0, "Cones", "Six."))
	f.put("old/2024-March/000001.html", onPage(1, "Curve", "Hot."))
	f.put("old/2024-March/000002.html", onPage(2, "Glaze", "See this."+note))
	f.put("old/2024-March/thread.html", `<UL><LI><A HREF="000001.html"><UL><LI><A HREF="000002.html">`)
	f.put("old/attachments/20240301/0d15de7f/attachment.png", "PNG")
	const config = "[[list]]\nname = \"kiln\"\nold_pipermail = \"pipermail/kiln\"\nsources = [\"old\", \"kiln.mbox\"]\n"
	f.configure(config)
	if result := f.build(); result.Messages != 3 || len(result.Warnings) > 0 {
		t.Fatalf("%d messages, and the warnings %q", result.Messages, result.Warnings)
	}
	// The first page is the mbox's message, under its own ID.
	reply := f.messages()[2]
	checkMessage(t, reply, map[string]any{"parent": "a@example.org", "text": "See this.\n"})
	contains(t, "the attachment", f.read(reply["url"].(string)+"1-curve.png"), "PNG")
	contains(t, "an old page", f.read("pipermail/kiln/2024-March/000001.html"), "all/a@example.org/")
	contains(t, "an old page", f.read("pipermail/kiln/2024-March/000002.html"), reply["url"].(string))

	f.configure("remove = [\"a@example.org\"]\n" + config)
	if got := textsIn(f.messages()); slices.Contains(got, "Hot.\n") {
		t.Errorf("the page of a removed message is published: %q", got)
	}
}

func TestTakenOffTheWeb(t *testing.T) {
	t.Parallel()
	f := inputFixture(t, "pipermail-taken-off-the-web/dev")
	result := f.build()
	if contains(t, "the warnings", strings.Join(result.Warnings, "\n"), "has no page", "2021-March.txt:9", "<gone@example.org>"); result.Messages != 2 {
		t.Errorf("%d messages, want 2", result.Messages)
	}
	f.Remove = []string{"gone@example.org"}
	if warnings := f.build().Warnings; len(warnings) > 0 {
		t.Errorf("once it is removed: %q", warnings)
	}
}

func TestWhichMessagesLackPages(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		pages, indexed, want string // hours
	}{
		"no pages":            {},
		"all pages":           {pages: "012345"},
		"one in the middle":   {pages: "01345", indexed: "01345", want: "2"},
		"an older copy":       {pages: "01"},
		"with an older index": {pages: "01234", indexed: "01234"},
		"still in the index":  {pages: "01234", indexed: "012345", want: "5"},
	} {
		f, text, index := newFixture(t), "", ""
		for hour := range 6 {
			n := fmt.Sprint(hour)
			text += inVolume("m"+n, hour, "Firing "+n, "Cone "+n)
			if strings.Contains(c.pages, n) {
				f.put("old/2024-March/00000"+n+".html", onPage(hour, "Firing "+n, "Cone "+n))
			}
			if strings.Contains(c.indexed, n) {
				index += `<LI><A HREF="00000` + n + `.html">`
				f.put("old/2024-March/date.html", index)
			}
		}
		f.Sources = []string{filepath.Dir(f.put("old/2024-March.txt", text+inVolume("m0", 0, "Firing 0", "Cone 0\n")))}
		result, err := generator.Messages(t.Context(), f.Config, io.Discard)
		must(t, err)
		got := ""
		for _, id := range regexp.MustCompile(`<m(\d)@`).FindAllStringSubmatch(strings.Join(result.Warnings, "\n"), -1) {
			got += id[1]
		}
		if got != c.want {
			t.Errorf("%s: warned of %q, want %q", name, got, c.want)
		}
	}
}

func TestRepliesReachTheList(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.put("old/2024-March.txt", inVolume("a", 1, "Curve", "Hot."))
	const config = "[[list]]\nname = \"kiln\"\nsources = [\"old\"]\n"
	f.configure(config)
	f.build()
	contains(t, "the page", f.read("all/a@example.org/"), "address is unknown")
	contains(t, "the thread", f.read("all/a@example.org/t/"), "reply to the author")

	f.put("old/2024-March/000000.html", onPage(1, "Curve", "Hot."))
	for key, address := range map[string]string{"": "kiln@lists.example.org", `address = "new@example.org"`: "new@example.org"} {
		f.configure(config + key)
		f.build()
		contains(t, "the page", f.read("all/a@example.org/"), "reply in public", "--cc="+address, "Cc="+address)
		contains(t, "the mbox", f.read("all/a@example.org/raw"), "\nTo: "+address+"\nFrom: mira@example.org (Mira)\n")
	}

	f.configure("addresses = \"hide\"\n" + config)
	f.build()
	for path, content := range readTree(t, f.Output) {
		if strings.Contains(content, "kiln@lists") {
			t.Errorf("%s shows the list's address", path)
		}
	}
}

func TestArchivedPatchKeepsItsTrailers(t *testing.T) {
	t.Parallel()
	const diff = "---\n--- a/kiln.dts\n+++ b/kiln.dts\n@@ -1 +1 @@\n-\tuart at 1000 { };\n+\tuart at 2000 { };\n"
	f := newFixture(t)
	review := strings.Replace(inVolume("r", 2, "[PATCH] Move it", "Reviewed-by: Tobin <tobin at kiln.example>"), "Message-ID", "In-Reply-To: <p@example.org>\nMessage-ID", 1)
	review = strings.NewReplacer("mira at example.org", "tobin at kiln.example", "(Mira)", "(Tobin)").Replace(review)
	f.Sources = []string{f.put("2024-March.txt", inVolume("p", 1, "[PATCH] Move it", "It moved.\n"+diff)+review)}
	f.build()
	contains(t, "the series", unpacked(t, f.read("all/p@example.org/series.mbox.gz")), "Reviewed-by: Tobin <tobin@kiln.example>\n", strings.ReplaceAll(diff, " at ", "@"))
}

// withLink gives a page of onPage the reply link of an old version, which names the parent.
func withLink(page, parent string) string {
	return strings.Replace(page, "Subject=x", "Subject=x&In-Reply-To="+parent, 1)
}

func TestPagesAnswerAcrossVolumes(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.put("old/20240229/000000.html", strings.Replace(withLink(onPage(1, "Cracked shelf", question), ""), "Fri Mar  1", "Thu Feb 29", 1))
	f.put("old/20240301/000001.html", withLink(onPage(2, "Cracked shelf", quoted(question)+answer), "q%40example.org"))
	f.put("old/20240301/000002.html", withLink(onPage(3, "Cones", aside), "elsewhere%40example.org"))
	f.configure("[[list]]\nname = 'kiln'\nsources = ['old']\n")
	m := f.messages()
	checkMessage(t, m[1], map[string]any{"parent": m[0]["id"]})
	checkMessage(t, m[2], map[string]any{"parent": "elsewhere@example.org"})
}

func TestPagesDoNotSplitTheThreadsOfAnMbox(t *testing.T) {
	t.Parallel()
	f := newFixture(t, post{id: "q", hour: 1, subject: "Cracked shelf", body: question}, post{id: "r", hour: 2, subject: "Re: Cracked shelf", body: answer})
	f.put("old/2024-March/000001.html", onPage(1, "Cracked shelf", question))
	f.put("old/2024-March/000002.html", onPage(2, "Cracked shelf", answer))
	f.put("old/2024-March/thread.html", `<UL><LI><A HREF="000001.html"><UL><LI><A HREF="000002.html">`)
	f.configure("[[list]]\nname = 'kiln'\nsources = ['old']\n")
	published := f.messages()[1]["url"].(string)

	f.configure("[[list]]\nname = 'kiln'\nsources = ['old', 'kiln.mbox']\n")
	if got := parents(f); got != "r<q" {
		t.Errorf("the parents are %q", got)
	}
	b := f.tab(testenv.Browser(t))
	b.open(published)
	b.showsMessage("r")
}

func TestMIMEDigestIsBetterThanPipermail(t *testing.T) {
	t.Parallel()
	const text = "The plan is attached.\n-------------- next part --------------\nA non-text attachment was scrubbed...\nName: plan.pdf\n" +
		"Type: application/pdf\nSize: 4 bytes\nDesc: not available\nURL: </pipermail/kiln/attachments/20240301/0d15de7f/attachment.pdf>"
	for _, withText := range []bool{true, false} {
		f := newFixture(t)
		f.put("digests", mimeDigestOf(withAttachment(post{id: "b", hour: 1, subject: "Probe", body: "The plan is attached."}, "plan.pdf", "application/pdf", "%PDF")))
		if f.put("old/2024-March/000000.html", onPage(1, "Probe", text)); withText {
			f.put("old/2024-March.txt", inVolume("b", 1, "Probe", text))
		}
		f.configure("[[list]]\nname = 'kiln'\nsources = ['old', 'digests']\nold_pipermail = 'pipermail/kiln'\n")
		f.build()
		f.publishes("Probe: The plan is attached.")
		contains(t, "the attachment", f.read("all/b@example.org/1-plan.pdf"), "%PDF")
		contains(t, "the old page", f.read("pipermail/kiln/2024-March/000000.html"), "all/b@example.org/")
	}
}

func TestOldLinksOfTextAlone(t *testing.T) {
	t.Parallel()
	f := newFixture(t, post{id: "a", subject: "Curve", body: "Hot."})
	f.put("old/2024-March.txt", inVolume("b", 1, "Cones", "Six."))
	for source, warnings := range map[string]int{"old": 0, "kiln.mbox": 1} {
		f.configure("[[list]]\nname = 'kiln'\nold_pipermail = 'pipermail/kiln'\nsources = ['" + source + "']\n")
		if f.Force = true; f.build().WarningCount != warnings {
			t.Errorf("%s does not give %d warnings", source, warnings)
		}
	}
}

func TestTextFromFilesDoublesNoMessage(t *testing.T) {
	t.Parallel()
	const (
		divider  = "-------------- next part --------------\n"
		url      = "URL: <https://lists.example.org/pipermail/kiln/attachments/20240301/0d15de7f/attachment"
		calendar = "BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:Firing\nDTSTART:20240305T180000Z\nEND:VEVENT\nEND:VCALENDAR\n"
		markup   = `<p>See this. <img src="cid:curve">`
	)
	note := func(name, mediaType string) string {
		return "A non-text attachment was scrubbed...\nName: " + name + "\nType: " + mediaType + "\nSize: 9 bytes\nDesc: not available\n" + url + ".bin>\n"
	}
	for shown, c := range map[string]struct{ mediaType, sent, archived, file string }{
		"When: Tue, 5 Mar 2024": {
			"multipart/alternative; boundary=b", "--b\n\nCome along.\n--b\nContent-Type: text/calendar\n\n" + calendar + "\n--b--",
			"Come along.\n" + divider + note("not available", "text/calendar"), calendar,
		},
		"[curve.png]": {
			"multipart/related; boundary=b", "--b\nContent-Type: text/html\n\n" + markup + "\n--b\nContent-Type: image/png; name=curve.png\nContent-ID: <curve>\n\nPNG\n--b--",
			"An HTML attachment was scrubbed...\n" + url + ".html>\n" + divider + note("curve.png", "image/png"), "PNG",
		},
		"Fire it.": {"text/rtf", `{\rtf1 Fire it.\par}`, note("not available", "text/rtf"), `{\rtf1 Fire it.\par}` + "\n"},
	} {
		f := newFixture(t, post{id: "a", hour: 1, subject: "Firing", header: "Content-Type: " + c.mediaType + "\n", body: c.sent})
		f.put("old/2024-March.txt", inVolume("a", 1, "Firing", c.archived))
		f.configure("[[list]]\nname = 'kiln'\nsources = ['old', 'kiln.mbox']\n")
		for range 2 { // without the files, and with them
			if got := textsIn(f.messages()); len(got) != 1 || !strings.Contains(got[0], shown) {
				t.Errorf("got %q, want one text with %q", got, shown)
			}
			f.put("old/attachments/20240301/0d15de7f/attachment.bin", c.file)
			f.put("old/attachments/20240301/0d15de7f/attachment.html", markup)
		}
	}
}

func TestTextThatEndsBeforeItsPages(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.Sources = []string{filepath.Dir(f.put("old/2024-March.txt", inVolume("a", 1, "Curve", "Hot.")))}
	f.put("old/2024-March/000000.html", onPage(1, "Curve", "Hot."))
	f.put("old/2024-March/000001.html", onPage(1, "Curve", "Hot."))
	if warnings := f.build().Warnings; warnings != nil {
		t.Errorf("two pages of one message: %q", warnings)
	}
	f.put("old/2024-March/000002.html", strings.Replace(onPage(2, "Cones", "Six."), ":00:00", ":17:05", 1))
	f.put("old/2024-March/000003.html", strings.Replace(onPage(3, "Cones", "Ten."), ":00:00", ":21:40", 1))
	contains(t, "the warnings", strings.Join(f.build().Warnings, "\n"), "ends before its pages", "000002.html")
}

func TestWrappedCopyBesideItsArchive(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.put("kiln.mbox", "From x@example.org Fri Mar  1 01:00:00 2024\nFrom: Mira via kiln <kiln@example.org>\nReply-To: Mira <mira@example.org>\nList-Post: <mailto:kiln@example.org>\n"+
		"Date: Fri, 01 Mar 2024 01:00:00 +0000\nSubject: Curve\nMessage-ID: <mailman.1@example.org>\nContent-Type: message/rfc822\n\n"+
		"From: Mira <mira@example.org>\nSubject: Curve\nMessage-ID: <a@example.org>\n\nHot.\n\n"+
		mboxOf(post{id: "r", parent: "mailman.1", from: "tobin", hour: 2, subject: "Re: Curve", body: "Very."}))
	const config = "[[list]]\nname = 'kiln'\nsources = ['old', 'kiln.mbox']\n"
	f.put("old/2024-March.txt", inVolume("a", 1, "Curve", "Hot."))
	f.configure(config)
	if f.publishes("Curve: Hot.", "Re: Curve: Very."); parents(f) != "r<a" {
		t.Errorf("the parents are %q", parents(f))
	}
	f.configure("remove = ['mailman.1@example.org']\n" + config)
	f.publishes("Re: Curve: Very.")

	f.put("old/2024-March.txt", inVolume("a", 1, "Curve", "Cold."))
	f.configure(config)
	f.publishes("Curve: Cold.", "Curve: Hot.", "Re: Curve: Very.")
}
