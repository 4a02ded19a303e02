package pipermail

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"mime"
	mimepart "mime/multipart"
	"net/mail"
	"net/textproto"
	"strings"
	"testing"
	"time"
)

// All mail in these tests is invented.
const (
	heading = "From: mira at example.org (Mira)\nSubject: Curve\n\n"
	divider = "-------------- next part --------------\n"
	base    = "URL: <https://example.org/pipermail/kiln/attachments/20200102/0d15de7f/"

	htmlNote    = "An HTML attachment was scrubbed...\n" + base + "a.html>\n"
	textNote    = "An embedded and charset-unspecified text was scrubbed...\nName: no disponible\n" + base + "a.pl>\n"
	imageNote   = "A non-text attachment was scrubbed...\nName: my curve.png\nType: image/png\nSize: 3 bytes\nDesc: not available\n" + base + "a.png>\n"
	messageNote = "An embedded message was scrubbed...\nFrom: Tobin\nSubject: Probe\n\tand more\nDate: Thu, 2 Jan 2020 03:04:05\nSize: 9\n" + base + "a.mht>\n"
)

func load(path []string) ([]byte, bool) {
	data, ok := map[string]string{
		"a.html": "<tt>\n&lt;p&gt;Hot&nbsp;&amp;amp;&nbsp;dry<br>\n</tt>\n",
		"a.pl":   "Se\xf1or.",
		"a.png":  "PNG",
		"a.mht":  "Subject: Probe\n\nHi.\n",
	}[path[len(path)-1]]
	return []byte(data), ok
}

func TestRestoreAddresses(t *testing.T) {
	for text, want := range map[string]string{
		"From: mira at example.org (Mira (at home))\n":                     "From: mira@example.org (Mira (at home))\n",
		"From: mira \xe0 example.org\n\n<t \xe0 example.org>":              "From: mira@example.org\n\n<t@example.org>",
		"From: \"m o\" at example.org (M)\n":                               "From: \"m o\"@example.org (M)\n",
		"From: Mira at Home <mira at example.org>\n":                       "From: Mira at Home <mira@example.org>\n",
		"\n[mailto:t+x at example.org] <t at example.org<mailto:t>>":       "\n[mailto:t+x@example.org] <t@example.org<mailto:t>>",
		"\nlook at example.org, <look at this.png>, <a at b>, < at a.org>": "",
		"\nFrom: mira at example.org (Mira)\n":                             "",
	} {
		if want == "" {
			want = text
		}
		if got := string(Restore([]byte(text), true)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// outline describes a MIME tree on one line.
func outline(t *testing.T, h textproto.MIMEHeader, body io.Reader) string {
	mediaType, params, _ := mime.ParseMediaType(h.Get("Content-Type"))
	if params["boundary"] != "" {
		var parts []string
		for r := mimepart.NewReader(body, params["boundary"]); ; {
			part, err := r.NextPart()
			if err != nil {
				return mediaType + "[" + strings.Join(parts, ", ") + "]"
			}
			parts = append(parts, outline(t, part.Header, part))
		}
	}
	if h.Get("Content-Transfer-Encoding") == "base64" {
		body = base64.NewDecoder(base64.StdEncoding, body)
	}
	data, err := io.ReadAll(body)
	if err != nil {
		t.Fatal(err)
	}
	_, disposition, _ := mime.ParseMediaType(h.Get("Content-Disposition"))
	return fmt.Sprintf("%s(%s) %q", h.Get("Content-Type"), disposition["filename"], data)
}

func TestReattach(t *testing.T) {
	const markup = `text/html() "<p>Hot &amp; dry\n"`
	absent := strings.ReplaceAll(imageNote, "a.png", "b.png")
	for body, want := range map[string]string{
		"Hot.\n" + divider + htmlNote:    `multipart/alternative[text/plain() "Hot.\n", ` + markup + "]",
		htmlNote:                         markup,
		textNote + divider + "Footer.\n": `text/plain() "Se\xf1or.\n\nFooter.\n"`,
		"Hot.\n" + divider + imageNote:   `multipart/mixed[text/plain() "Hot.\n", image/png(my curve.png) "PNG"]`,
		"Hot.\n" + divider + messageNote: `multipart/mixed[text/plain() "Hot.\n", message/rfc822() "Subject: Probe\n\nHi.\n"]`,
		textNote + divider + absent:      fmt.Sprintf("text/plain() %q", "Se\xf1or.\n\n"+absent),
	} {
		msg, err := mail.ReadMessage(bytes.NewReader(Reattach([]byte(heading+body), load)))
		if err != nil {
			t.Fatalf("%q: %v", body, err)
		}
		if got := outline(t, textproto.MIMEHeader(msg.Header), msg.Body); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestIrregularNotes(t *testing.T) {
	relative := strings.NewReplacer("https://example.org", "", "my curve", "late").Replace(imageNote)
	late := strings.Replace(imageNote, "my curve", "late", 1)
	const want = `multipart/mixed[text/plain() "Hot.\n", image/png(my curve.png) "PNG", image/png(late.png) "PNG"]`
	for _, body := range []string{
		"Hot.\n" + divider + relative + divider + imageNote,
		"Hot." + divider + late + divider + imageNote,
		"Hot.\n━━━━━━phần kế tiếp━━━━━━\n" + late + divider + imageNote,
	} {
		msg, err := mail.ReadMessage(bytes.NewReader(Reattach([]byte(identified+body), load)))
		if err != nil {
			t.Fatalf("%q: %v", body, err)
		}
		if got := outline(t, textproto.MIMEHeader(msg.Header), msg.Body); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
		if got := AttachmentPaths([]byte(body)); len(got) != 2 || got[0] != "attachments/20200102/0d15de7f/a.png" {
			t.Errorf("%q names the files %q", body, got)
		}
	}
	if got := Reattach([]byte(heading+relative), load); got != nil {
		t.Errorf("a message with no ID changed, and so did its permalink: %q", got)
	}
}

func TestReattachLeavesAlone(t *testing.T) {
	for name, msg := range map[string]string{
		"quoted":       heading + "> " + strings.ReplaceAll(divider+htmlNote, "\n", "\n> "),
		"prose":        heading + "Hello.\n\nThe file is here.\n" + base + "a.png>\n",
		"way out":      heading + strings.Replace(htmlNote, "a.html", "../../../a.html", 1),
		"encoded":      heading + strings.Replace(htmlNote, "a.html", "%2e%2e%2fa.html", 1),
		"already MIME": "Content-Type: text/plain\n" + heading + htmlNote,
	} {
		if got := Reattach([]byte(msg), load); got != nil {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestVolumeMonth(t *testing.T) {
	for name, want := range map[string]string{
		"2011-October": "2011-10", "2011q3": "2011-07", "2011": "2011-01", "Week-of-Mon-20111003": "2011-10", "20111103": "2011-11", "queue": "",
	} {
		if got, isMonthly := VolumeMonth(name); got != want || isMonthly != (name == "2011-October") {
			t.Errorf("%s: got %q, %v", name, got, isMonthly)
		}
	}
}

func FuzzPipermail(f *testing.F) {
	f.Add([]byte(heading + "<t at example.org>\n" + divider + htmlNote + divider + imageNote + divider + messageNote))
	f.Add([]byte("<H1>Curve</H1><A>mira at example.org</A><I>03:04:05</I><!--beginarticle-->&gt; x<!--endarticle-->"))
	f.Fuzz(func(t *testing.T, text []byte) {
		Reattach(Restore(bytes.Clone(text), true), func(path []string) ([]byte, bool) {
			for _, name := range path {
				if name == "" || name == ".." || strings.ContainsAny(name, `/\`) {
					t.Errorf("%q leads out of the folder", path)
				}
			}
			return load(path)
		})
		var x Index
		x.Add("2020", [16]byte{1}, text, time.Time{})
		if key, _, ok := x.Match("2020", ReadPage(text)); ok && key != [16]byte{1} {
			t.Errorf("matched %x", key)
		}
	})
}
