package generator_test

import (
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/threadpress/threadpress/generator/internal/testenv"
)

// linksToMessages has links to the mail of movedServer, and the ID that each leads to.
func linksToMessages() map[string]string {
	const site, old = "https://lists.example.org/", "https://old.example.org/"
	return map[string]string{
		site + "kiln/a1@example.org/":                                                       "a1",
		site + "all/a1@example.org/raw":                                                     "a1",
		site + "all/q%40example.org/t/":                                                     "q",
		site + "all/a2@example.org/#reply":                                                  "a2",
		site + "all/q@example.org/t/?flat#" + anchorOf("a1") + "-L3":                        "a1",
		site + "all/2024-04/packed/?all/v2@example.org/t/" + anchorOf("r2"):                 "r2",
		site + "mhonarc/msg00001.html":                                                      "a1",
		"https://lore.kernel.org/r/a2@example.org":                                          "a2",
		"https://lore.kernel.org/kiln/q@example.org/T/#m" + loreAnchor("a3"):                "a3",
		old + "pipermail/kiln/2024-March/000000.html":                                       "p1",
		old + oldParts + "attachment.html":                                                  "p2",
		old + oldHyperKitty + "message/" + hyperKittyName("late") + "/":                     "late",
		old + oldHyperKitty + "thread/" + hyperKittyName("q") + "/#" + hyperKittyName("a2"): "a2",
	}
}

func TestRemoveTakesAnyLink(t *testing.T) {
	t.Parallel()
	f := movedServer(t, "")
	ids := func() (all []string) {
		for _, m := range f.messages() {
			all = append(all, m["id"].(string))
		}
		return all
	}
	whole := ids()
	links := linksToMessages()
	links["https://old.example.org/pipermail/other/2024-March/000000.html"] = "none"
	for link, id := range links {
		f.Remove = []string{link}
		want := slices.DeleteFunc(slices.Clone(whole), func(other string) bool { return other == qualified(id) })
		if got := ids(); !slices.Equal(got, want) || len(want) == len(whole) && id != "none" {
			t.Errorf("%s leaves %d of %d messages, and should take %s", link, len(got), len(whole), id)
		}
	}
}

func TestTheSearchBoxReadsLinksAsRemoveDoes(t *testing.T) {
	b := movedServer(t, "").tab(testenv.Browser(t))
	for link, id := range linksToMessages() {
		b.open("search/?q=" + url.QueryEscape(link))
		b.showsMessage(id)
	}
}

func TestTheSubscriberIsInNoFile(t *testing.T) {
	t.Parallel()
	const list = "List-Id: <kiln.lists.example.org>\nList-Post: <mailto:kiln@lists.example.org>\n"
	const delivered, rule = list + "Delivered-To: noor@sub.example.org\n", "Text.\n\n______________________\n"
	personal := post{id: "to", header: delivered + "Cc: kiln@lists.example.org\n", body: "Text."}
	mbox := strings.Replace(personal.String(), "To: kiln@lists.example.org", "To: Noor Haddad\n <noor@sub.example.org>", 1) + mboxOf(
		post{id: "sender", header: "Sender: kiln <kiln-bounces+noor=sub.example.org@lists.example.org>\n", body: "Text."},
		post{id: "ezmlm", header: "Return-Path: <kiln-return-12-noor=sub.example.org@lists.example.org>\n", body: rule + "noor@sub.example.org"},
		post{id: "options", header: list, body: rule + "https://lists.example.org/mailman/options/kiln/noor%40sub.example.org"},
		post{id: "token", header: delivered, body: "Text.\n\nUnsubscribe: https://example.org/leave/s3cret [noor@sub.example.org]"},
		post{id: "encoded", header: delivered + "Content-Transfer-Encoding: quoted-printable\n", body: rule + "This was sent to noor=40sub.exa=\nmple.org"},
		post{id: "gmane", header: "Original-Approved: s3cret\nX-Original-Bcc: noor@sub.example.org\nOriginal-Received: by a for <noor@sub.example.org>\n", body: "Text."},
	)
	for _, headers := range []string{"essential", "all"} {
		f := newFixture(t)
		f.put("kiln.mbox", mbox)
		f.Headers = headers
		f.build()
		for name, content := range readTree(t, f.Output) {
			if strings.HasSuffix(name, ".gz") {
				content = unpacked(t, content)
			}
			if strings.Contains(content, "sub.exa") || strings.Contains(content, "Haddad") || strings.Contains(content, "s3cret") {
				t.Errorf("with %s headers, %s gives the subscriber away:\n%.1500s", headers, name, content)
			}
		}
		contains(t, "the download", f.read("all/to@example.org/raw"), "\nTo: kiln@lists.example.org\n")
	}
}

func TestWhatPeopleWroteOfTheSubscriberStays(t *testing.T) {
	t.Parallel()
	const header = "List-Post: <mailto:kiln@lists.example.org>\nList-Id: <kiln.lists.example.org>\nDelivered-To: mira@example.org\n"
	posts := []post{
		{id: "signature", header: header, body: "Text.\n-- \nMira <mira@example.org>"},
		{id: "patch", from: "tobin", header: header, body: rampPatch("50")},
		{id: "own-archive", header: "List-Post: <mailto:kiln@example.net>\nDelivered-To: kiln@lists.example.org\n", body: "Text.\n-- \nkiln@lists.example.org"},
	}
	f := newFixture(t, posts...)
	f.build()
	for _, p := range posts {
		contains(t, p.id, f.read("all/"+qualified(p.id)+"/raw"), p.body, "To: kiln@lists.example.org")
	}
}

func TestRemoveTakesTheLinkOfAScrubbedPart(t *testing.T) {
	t.Parallel()
	f := newFixture(t, kilnPosts()...)
	f.Sources = append(f.Sources, "dev=testdata/inputs/pipermail-relative-url")
	f.Remove = []string{"https://example.org/pipermail/dev/attachments/20210301/ab12cd34/attachment.pdf"}
	if result := f.build(); result.Removed != 1 || holders(f, `notes\.pdf`) != nil {
		t.Errorf("%d removed, with the warnings %q", result.Removed, result.Warnings)
	}
}
