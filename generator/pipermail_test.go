package generator_test

import (
	"fmt"
	"slices"
	"testing"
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
