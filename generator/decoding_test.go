package generator_test

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/threadpress/threadpress/generator"
	"github.com/threadpress/threadpress/generator/internal/testenv"
)

// applied returns the commit and the file that git am makes of a series.
func applied(t *testing.T, series, file, before string) (commit, after string) {
	t.Helper()
	r := testenv.NewRepo(t)
	r.Commit("Start", file, before)
	r.Write("mbox", series)
	r.Git("am", "mbox")
	return r.Git("log", "-1", "--format=format:%an <%ae>: %B"), r.Git("show", "HEAD:"+file)
}

func TestWrappedPatchApplies(t *testing.T) {
	t.Parallel()
	f := inputFixture(t, "dmarc-wrapped-patch-git-am.mbox")
	f.build()
	commit, file := applied(t, f.read("all/m1@example.org/series.mbox.gz"), "kiln.c", "top\nold\nend\n")
	const mira = "Mira Okonedo <mira@example.org>"
	if commit != mira+": ramp\n\nSlow the ramp.\n\nSigned-off-by: "+mira+"\n" || file != "top\nnew\nend\n" {
		t.Errorf("git am made %q and %q", commit, file)
	}
}

func TestInvitationSaysWhenAndWhere(t *testing.T) {
	t.Parallel()
	f := inputFixture(t, "calendar-only-body.mbox")
	f.build()
	const invitation = "Event: Firing call\nWhen: Fri, 10 Jan 2020 15:00 UTC\nWhere: Shed\n\nAgenda: shelves, cones\n"
	messages := f.messages()
	for i, want := range []struct {
		text  string
		files int
	}{{invitation, 1}, {invitation, 1}, {"👍\n\nMira reacted\n", 0}, {"Hi\n", 0}} {
		if m := messages[i]; m["text"] != want.text || len(m["attachments"].([]any)) != want.files {
			t.Errorf("%s has %q and %q, want %v", m["id"], m["text"], m["attachments"], want)
		}
	}
	checkPagesShowText(f, messages)
	contains(t, "the file", f.read("all/m1@example.org/1-invite.ics"), "LOCATION:Shed")
}

func TestImageKeepsItsDescriptionAndItsURL(t *testing.T) {
	t.Parallel()
	f := inputFixture(t, "image-content-description.mbox")
	f.build()
	contains(t, "the page", f.read("all/m1@example.org/"), "Look:\n<span hidden>[Cone pack after firing]</span><img ", `alt="Attached image: Cone pack after firing"`)
	contains(t, "the file", f.read("all/m1@example.org/1-attachment.png"), "PNG")
	contains(t, "the file in the HTML branch", f.read("all/m2@example.org/1-a.png"), "PNG")
}

func TestUndecodablePartIsKeptWithAWarning(t *testing.T) {
	t.Parallel()
	f := inputFixture(t, "undecodable-unnamed-part-dropped.mbox")
	contains(t, "the warnings", fmt.Sprint(f.build().Warnings), "damaged base64", "image/png is not the base64", "m1@example.org")
	contains(t, "the damaged file", f.read("all/m1@example.org/1-a.png"), "PNG")
	contains(t, "the undecodable part", f.read("all/m1@example.org/2-attachment.txt"), "... gone ...")
}

func withZippedPatch(t *testing.T, p post, patch string) post {
	t.Helper()
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	_, err := w.Write([]byte(patch))
	must(t, err)
	must(t, w.Close())
	return withAttachment(p, "ramp.patch.gz", "application/gzip\nContent-Transfer-Encoding: base64", base64.StdEncoding.EncodeToString(zipped.Bytes()))
}

// withWinmail attaches a winmail.dat that holds a text, and files given as name and content.
func withWinmail(p post, text string, files ...string) post {
	stream := []byte("\x78\x9f\x3e\x22\x00\x00")
	add := func(level byte, id uint32, value string) {
		stream = binary.LittleEndian.AppendUint32(append(stream, level), id)
		stream = append(binary.LittleEndian.AppendUint32(stream, uint32(len(value))), value+"\x00\x00"...)
	}
	const body, nextFile, title, data = 0x2800c, 0x69002, 0x18010, 0x6800f
	add(1, body, text)
	for file := range slices.Chunk(files, 2) {
		add(2, nextFile, "")
		add(2, title, file[0])
		add(2, data, file[1])
	}
	return withAttachment(p, "winmail.dat", "application/ms-tnef\nContent-Transfer-Encoding: base64", base64.StdEncoding.EncodeToString(stream))
}

const coneDiff = "--- a/cone\n+++ b/cone\n@@ -1 +1 @@\n-six\n+ten\n"

func TestFoundFilesFollowThoseOfEveryCopy(t *testing.T) {
	t.Parallel()
	f := newFixture(t, withZippedPatch(t, post{id: "p", subject: "[PATCH] Fire hotter", body: "For the glaze."}, coneDiff),
		withAttachment(post{id: "p", hour: 1, subject: "The log", body: "Here."}, "kiln.log", "text/plain", "1285"))
	f.build()
	for name, want := range map[string]string{"1-ramp_patch.gz": coneDiff, "2-kiln.log": "1285", "3-ramp.patch": coneDiff} {
		contains(t, name, f.read("all/p@example.org/"+name), want)
		contains(t, "the page", f.read("all/p@example.org/"), name)
	}
	if commit, file := applied(t, f.read("all/p@example.org/series.mbox.gz"), "cone", "six\n"); file != "ten\n" || !strings.HasSuffix(commit, "For the glaze.\n") {
		t.Errorf("git am made %q and %q", commit, file)
	}
}

func TestFoundTextIsHidden(t *testing.T) {
	t.Parallel()
	f := newFixture(t, withZippedPatch(t, post{id: "p", subject: "Patch"}, "Ask secret@example.org\n"+coneDiff),
		withWinmail(post{id: "w", subject: "Outlook"}, "Ask secret@example.org", "a.txt", "Cat"),
		withAttachment(post{id: "r", subject: "RTF"}, "rtf-body.rtf", "application/rtf", `{\rtf1 Ask secret\'40example.org}`),
		withAttachment(post{id: "d", subject: "Picture"}, "", "image/png\nContent-Description: By secret@example.org", "PNG"),
		post{id: "c", subject: "Call", header: "Content-Type: text/calendar\n",
			body: "BEGIN:VCALENDAR\nBEGIN:VEVENT\nLOCATION:Ask secret@exam\n ple.org\nEND:VEVENT\nEND:VCALENDAR"})
	f.Addresses = "hide"
	f.build()
	contains(t, "the patch", f.read("all/p@example.org/2-ramp.patch"), "Ask <hidden>")
	contains(t, "the file in winmail.dat", f.read("all/w@example.org/2-a.txt"), "Cat")
	for name, content := range readTree(t, f.Output) {
		if strings.Contains(unpacked(t, content), "secret") {
			t.Errorf("%s has the address", name)
		}
	}
}

func TestRemovalByAFormerID(t *testing.T) {
	t.Parallel()
	for name, id := range map[string]string{"mime-dmarc-wrapped": "m1@example.org", "header-stray-blank-line": "bd61e821ef5f25bc687fb129082a5a43@threadpress.invalid"} {
		f := newFixture(t)
		f.Sources, f.Remove = []string{"testdata/cases/" + name + ".mbox"}, []string{id}
		if result := f.build(); result.Messages != 1 || result.Removed != 1 {
			t.Errorf("%s: %d messages and %d removed, want 1 and 1", name, result.Messages, result.Removed)
		}
	}
}

func TestEditsReachFoundFiles(t *testing.T) {
	t.Parallel()
	const winmail = "eJ8+IgAAAQyAAgAFAAAAenp5engAAA==" // its body is the word
	posts := []post{
		{id: "uu", body: "Two files.\nbegin 644 a.txt\n%>GIY>G@`\n`\nend\nbegin 644 cat.txt\n#0V%T\n`\nend"},
		{id: "ics", header: "Content-Type: text/calendar\n", body: "BEGIN:VCALENDAR\nBEGIN:VEVENT\nLOCATION:zzyzx\nSUMMARY:Call\nEND:VEVENT\nEND:VCALENDAR"},
		withAttachment(post{id: "rtf"}, "rtf-body.rtf", "application/rtf", `{\rtf1 zz\'79{\b z}x}`),
		withAttachment(post{id: "tnef"}, "winmail.dat", "application/ms-tnef\nContent-Transfer-Encoding: base64", winmail),
		withAttachment(post{id: "png"}, "", "image/png\nContent-Description: zzyzx", "\x00"),
		withZippedPatch(t, post{id: "gz"}, "zzyzx\n"+coneDiff),
	}
	f := newFixture(t, append(posts, post{id: "quote", parent: "uu", body: "> begin 644 a.txt\n> %>GIY>G@`\n> `\n> end\nThanks."})...)
	f.build()
	for _, p := range posts {
		contains(t, p.id+" before the edit", f.read("all/"+qualified(p.id)+"/"), "zzyzx")
		edit := generator.Edit{Message: qualified(p.id), Redact: []string{"zzyzx"}}
		if p.id == "gz" {
			edit.Redact, edit.Drop = nil, []string{"ramp.patch"}
		}
		f.Edits = append(f.Edits, edit)
	}
	f.Strict = true
	f.build()
	contains(t, "the quoted block", f.read("all/quote@example.org/raw"), "> begin 644 a.txt\n> end\nThanks.")
	for name, content := range readTree(t, f.Output) {
		if strings.Contains(unpacked(t, content), "zzyzx") {
			t.Errorf("%s has the word", name)
		}
	}
	contains(t, "the other uuencoded file", f.read("all/uu@example.org/2-cat.txt"), "Cat")
	contains(t, "the invitation", f.read("all/ics@example.org/"), "Event: Call")
}

func TestAnEditKeepsTheRestOfAFileThatItOpens(t *testing.T) {
	t.Parallel()
	f := newFixture(t, withWinmail(post{id: "w"}, "Call zzyzx today.", "cv.txt", "Private", "a.txt", "Cat zzyzx", "b.txt", "Dog"),
		withZippedPatch(t, post{id: "gz", parent: "w"}, "Call zzyzx\n"+coneDiff))
	f.Edits = []generator.Edit{{Message: "w@example.org", Redact: []string{"zzyzx"}, Drop: []string{"cv.txt"}}}
	f.build()
	for link, want := range map[string]string{
		"w@example.org/": "Call [redacted] today.", "w@example.org/3-a.txt": "Cat [redacted]", "w@example.org/4-b.txt": "Dog",
		"gz@example.org/2-ramp.patch": "Call [redacted]\n" + coneDiff,
	} {
		contains(t, link, f.read("all/"+link), want)
	}
	if found := traces(t, readTree(t, f.Output), []string{"zzyzx", "cvtxt"}); len(found) > 0 {
		t.Errorf("traces are in %q", found)
	}
	checkValidMail(t, f.read("all/w@example.org/t.mbox.gz"))
}

func TestAWrappedPostPassesTheGate(t *testing.T) {
	t.Parallel()
	const author = "\nFrom: Mira Okonedo <mira@"
	f := newFixture(t)
	f.put("kiln.mbox", strings.Replace(readTree(t, "testdata/cases")["mime-dmarc-wrapped.mbox"],
		author, "\nReceived: from zzyzx\nApproved: zzyzx\nBcc: zzyzx@example.org"+author, 1))
	for _, f.Anonymise = range [][]string{nil, {"mira@example.org"}} {
		f.build()
		if files := holders(f, "zzyzx"); files != nil {
			t.Errorf("the inner header is in %q", files)
		}
		if text := f.messages()[0]["text"]; text != "The shelves ship on Monday.\n" {
			t.Errorf("with anonymise = %q the text is %q", f.Anonymise, text)
		}
	}
}
