package source

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func archived(clock, body string) string {
	return "From mira en example.org  Mon Feb  3 " + clock + " 2020\nFrom: mira en example.org (Mira)\n" +
		"Date: Mon, 3 Feb 2020 " + clock + " +0000\nSubject: Horno\nMessage-ID: <" + clock + "@example.org>\n\n" + body + "\n"
}

func oldPage(clock, body string) string {
	return fmt.Sprintf("<HTML><H1>Horno</H1><B>Mira</B><A HREF=\"mailto:x\">mira en example.org</A><I>Lun Feb 3 %s CET 2020</I>"+
		"<!--beginarticle--><PRE>%s</PRE><!--endarticle-->", clock, body)
}

const scrubbed = "La curva.\n------------ pr\xf3xima parte ------------\nSe ha borrado un adjunto...\nNombre: curva.csv\n" +
	"URL: <https://example.org/pipermail/horno/attachments/20200203/0d15de7f/attachment.ksh>\n"

var (
	quarter         = archived("10:00:01", "Gracias.\n") + archived("11:00:02", "Gracias.\n") + archived("12:00:03", scrubbed)
	pipermailFolder = files{
		"2020q1.txt":         quarter,
		"2020q1.txt.gz":      packed("gzip", quarter),
		"2020q1/000001.html": oldPage("12:00:02", "Gracias."),
		"2020q1/000002.html": oldPage("11:00:01", "Gracias."),
		"2020q1/000003.html": oldPage("13:00:03", "La curva."),
		"2020q1/000004.html": oldPage("14:00:04", "Borrado."),
		"2020q1/thread.html": "<HTML>",
		"attachments/20200203/0d15de7f/attachment.ksh": "1,2\n",
		"attachments/20200203/0d15de7f/attachment.eml": other,
	}
)

func TestPipermail(t *testing.T) {
	dir := pipermailFolder.write(t)
	r := scanPath(t, dir)
	if len(r.messages) != 3 || len(r.warnings) > 0 || !strings.HasPrefix(r.messages[0], "From: mira@example.org (Mira)\n") ||
		!strings.Contains(r.messages[2], `filename="curva.csv"`) {
		t.Fatalf("got %+v", r)
	}
	scanPath(t, filepath.Join(dir, "2020q1.txt.gz")).want(t, r.messages)
	scanWith(t, newStore(t, pipermailFolder.zip()), "-").want(t, r.messages)
	scanWith(t, newStore(t, mailbox(r.messages...)), "-").want(t, r.messages)

	file := filepath.Join(dir, "attachments/20200203/0d15de7f/attachment.ksh")
	check(os.Remove(file))
	_ = os.Symlink(filepath.Join(dir, "2020q1.txt"), file) // where there are links, one must not be followed
	without := scanPath(t, dir)
	if without.entries[2].Key == r.entries[2].Key || !strings.HasSuffix(without.messages[2], scrubbed) {
		t.Errorf("without its attachment: got %q", without.messages[2])
	}
}

func TestOldPages(t *testing.T) {
	for _, path := range []string{pipermailFolder.write(t), "-"} {
		s := newStore(t, pipermailFolder.tar())
		e := scanWith(t, s, path).entries
		want := []OldPage{
			{"2020q1/000001.html", "2020-02", e[1].Key, true},
			{"2020q1/000002.html", "2020-02", e[0].Key, true},
			{"2020q1/000003.html", "2020-02", e[2].Key, true},
			{Path: "2020q1/000004.html", Month: "2020-02"},
		}
		for _, name := range []string{"index", "date", "thread", "subject", "author"} {
			want = append(want, OldPage{Path: "2020q1/" + name + ".html", Month: "2020-02"})
		}
		if got := must(s.OldPages(t.Context(), path, nil)); !slices.Equal(got, want) {
			t.Errorf("got %v\nwant %v", got, want)
		}
	}
	if got := must(newStore(t, both).OldPages(t.Context(), "-", nil)); got != nil {
		t.Errorf("an mbox has pages: %v", got)
	}
}
