package generator_test

import (
	"fmt"
	"net/mail"
	"slices"
	"strings"
	"testing"

	"github.com/threadpress/threadpress/generator"
	"github.com/threadpress/threadpress/generator/internal/route"
)

func warningsOf(result generator.Result) string { return strings.Join(result.Warnings, "\n") }

// parentsOf spells each message as "id<parent", without the domain.
func parentsOf(f *fixture) string {
	var all []string
	for _, m := range f.messages() {
		all = append(all, strings.NewReplacer("@example.org", "", "<<nil>", "").Replace(fmt.Sprint(m["id"], "<", m["parent"])))
	}
	return strings.Join(all, " ")
}

func TestTakedownOfARemovedMessagesQuotes(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.put("dev.mbox", readTree(t, "testdata/inputs/takedown")["dev.mbox"])
	f.configure("remove_from = ['ann@example.org']\nanonymise = ['ann@example.org']\n[[list]]\nsources = ['dev.mbox']\n" +
		"[[edit]]\nmessage = 'https://example.org/all/20210301.ann.secret@example.org/'\nredact = ['555-0199']\n")
	f.Strict = true
	f.build()
	if files := holders(f, `0199|Ann Secret|\bann@`); files != nil {
		t.Errorf("traces are in %q", files)
	}
	if got, want := f.messages()[0]["text"], "Anonymous <hidden> wrote:\n> Call me on [redacted]\n\nOK\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRedactionStaysInItsThread(t *testing.T) {
	t.Parallel()
	const signature = "DKIM-Signature: v=1; h=from; bh=c2VjcmV0; b=c2VjcmV0\n"
	f := newFixture(t, append(kilnPosts(),
		post{id: "s", hour: 20, subject: "Call 555-0199", body: "On 555-0199.", header: signature},
		post{id: "quotes", parent: "s", hour: 21, subject: "Re: Call 555-0199", body: "> On 555-\n> 0199.\n\nNo."},
		post{id: "plain", parent: "s", hour: 22, subject: "Other", body: "No number.", header: signature},
		post{id: "elsewhere", hour: 23, subject: "Part", body: "Order 555-0199."})...)
	f.put("kiln.mbox", readTree(t, f.dir)["kiln.mbox"]+"From x Fri Mar  1 10:00:00 2024\nFrom: a@example.org\nSubject: No ID\nIn-Reply-To: <s@example.org>\n\n555-0199\n")
	first := f.build()
	before, urls := readTree(t, f.Output), func() (all []any) {
		for _, m := range f.messages() {
			all = append(all, m["url"])
		}
		return all
	}
	permalinks := urls()
	f.Edits = []generator.Edit{{Message: "quotes@example.org", Redact: []string{"555-0199"}}}
	if result := f.build(); result.Written*2 > first.Written {
		t.Errorf("one edit wrote %d files of %d", result.Written, first.Written)
	}
	sameTree(t, readTree(t, f.Output), f.cleanTree())
	if !slices.Equal(urls(), permalinks) {
		t.Errorf("the permalinks changed from %q to %q", permalinks, urls())
	}
	for _, id := range []string{"plain", "elsewhere"} {
		if path := "all/" + id + "@example.org/raw"; f.read(path) != before[path] || strings.Contains(f.read("all/"+id+"@example.org/"), "was edited") {
			t.Errorf("%s was edited", id)
		}
	}
	contains(t, "the page", f.read("all/s@example.org/"), "Call [redacted]", "On [redacted].", "was edited by the archive")
	contains(t, "the quote", f.read("all/quotes@example.org/raw"), "> On [redacted]\n> [redacted].\n\nNo.")
	_, raw, _ := strings.Cut(f.read("all/s@example.org/raw"), "\n")
	m, err := mail.ReadMessage(strings.NewReader(raw))
	must(t, err)
	if h := m.Header; h.Get("X-Threadpress-Edited") == "" || h.Get("DKIM-Signature") != "" || h.Get("Message-ID") != "<s@example.org>" {
		t.Errorf("the download has the header %q", h)
	}
}

func TestDropKeepsTheOtherURLs(t *testing.T) {
	t.Parallel()
	file := func(name, content string) string {
		return "--cut\nContent-Type: application/octet-stream\nContent-Description: " + name + "\nContent-ID: <" + name + ">\nContent-Disposition: attachment; filename=" + name + "\n\n" + content + "\n"
	}
	forwarded := "--cut\nContent-Type: message/rfc822\nContent-Disposition: attachment; filename=old.eml\n\nSubject: zzyzx\nContent-Type: multipart/mixed; boundary=in\n\n" +
		"--in\n\nzzyzx\n--in\nContent-Type: text/plain; name=zzyzx.txt\n\nzzyzx\n--in--\n"
	f := newFixture(t, post{id: "m", subject: "Files", header: "Content-Type: multipart/mixed; boundary=cut\n",
		body: "--cut\n\nHello.\n" + file("CV.txt", "zzyzx") + file("a.txt", "first") + forwarded + file("a.txt", "zzyzx") + file("b.txt", "last") + "--cut--"})
	f.build()
	f.Edits = []generator.Edit{{Message: "m@example.org", Drop: []string{"cv.txt", "old.eml", "5-a.txt"}}}
	f.Strict = true
	f.build()
	if files := holders(f, `zzyzx|cv\.txt|old\.eml`); files != nil {
		t.Errorf("traces are in %q", files)
	}
	contains(t, "the files", f.read("all/m@example.org/2-a.txt")+f.read("all/m@example.org/6-b.txt"), "firstlast")
	contains(t, "the page", f.read("all/m@example.org/"), "Hello.", "4 attachments were removed.", "6-b.txt")
	if got := fmt.Sprint(f.messages()[0]["attachments"]); got != "[a.txt b.txt]" {
		t.Errorf("messages lists %s", got)
	}
}

func TestParent(t *testing.T) {
	t.Parallel()
	f := newFixture(t,
		post{id: "a", subject: "Which cone for porcelain?"},
		post{id: "b", parent: "a", hour: 1, subject: "Glazes"},
		post{id: "c", parent: "b", hour: 2, subject: "Re: Glazes"},
		post{id: "d", parent: "gone", hour: 3, subject: "Shelves"},
		post{id: "guessed", from: "tobin", hour: 4, subject: "Re: Which cone for porcelain?"})
	move := func(id, parent string) generator.Edit {
		if parent != "" {
			parent = qualified(parent)
		}
		return generator.Edit{Message: qualified(id), Parent: &parent}
	}
	for _, c := range []struct {
		edits         []generator.Edit
		want, warning string
	}{
		{nil, "a b<a c<b d<gone guessed<a", ""},
		{[]generator.Edit{move("b", ""), move("guessed", "")}, "a b c<b d<gone guessed", ""},
		{[]generator.Edit{move("b", "d"), move("guessed", "c")}, "a b<d c<b d<gone guessed<c", ""},
		{[]generator.Edit{move("gone", "c")}, "a b<a c<b d<gone guessed<a", ""},
		{[]generator.Edit{move("a", "c"), move("c", "")}, "a<c b<a c d<gone guessed<a", ""},
		{[]generator.Edit{move("a", "c")}, "a b<a c<b d<gone guessed<a", "would make a loop"},
		{[]generator.Edit{move("b", "b")}, "a b<a c<b d<gone guessed<a", "would make a loop"},
		{[]generator.Edit{move("b", "d"), move("d", "c")}, "a b<d c<b d<gone guessed<a", "[[edit]] 2: it would make a loop"},
		{[]generator.Edit{move("b", "d"), move("b", "")}, "a b<d c<b d<gone guessed<a", "another parent"},
		{[]generator.Edit{move("b", "typo")}, "a b<a c<b d<gone guessed<a", `parent = "typo@example.org"`},
	} {
		f.Edits, f.Force = c.edits, true
		got, warnings := parentsOf(f), warningsOf(f.build())
		if got != c.want || !strings.Contains(warnings, c.warning) || c.warning == "" && warnings != "" {
			t.Errorf("got %s with %q, want %s with %q", got, warnings, c.want, c.warning)
		}
	}
	f.Edits = []generator.Edit{move("d", "c")}
	f.build()
	sameTree(t, readTree(t, f.Output), f.cleanTree())
	contains(t, "the page", f.read("all/d@example.org/"), "place in its thread was edited", "<dt>Parent:")
	if files := holders(f, `not found\]`); files != nil {
		t.Errorf("the absent parent is still in %q", files)
	}
}

func TestSplitKeepsQuotesInReach(t *testing.T) {
	t.Parallel()
	f := newFixture(t, post{id: "a", body: "zzyzx"}, post{id: "b", parent: "a", hour: 1, body: "> zzyzx"}, post{id: "c", hour: 2, body: "> zzyzx"})
	f.Edits = []generator.Edit{
		{Message: "a@example.org", Redact: []string{"zzyzx"}}, {Message: "b@example.org", Parent: new("")}, {Message: "c@example.org", Parent: new("a@example.org")},
	}
	f.build()
	if files := holders(f, "zzyzx"); files != nil {
		t.Errorf("traces are in %q", files)
	}
}

func TestAnonymousAuthorsIDs(t *testing.T) {
	t.Parallel()
	const id = "20240301.77-1-zzyzx@example.org"
	f := newFixture(t,
		post{id: id, from: "zzyzx", subject: "[PATCH] ramp: slow down", body: strings.ReplaceAll(rampPatch("50"), "Mira <mira", "Zzyzx <zzyzx")},
		post{id: "r", parent: id, from: "tobin", hour: 1, subject: "Re: [PATCH] ramp: slow down", body: "Hi Zzyzx,\n\nAcked-by: Tobin <tobin@example.org>"},
		post{id: "v2", hour: 2, subject: "[PATCH] cool: slow down", body: rampPatch("45")},
		post{id: "r2", parent: "v2", from: "zzyzx", hour: 3, subject: "Re: [PATCH] cool: slow down", body: "Reviewed-by: Zzyzx <zzyzx@example.org>"},
		post{id: "r3", parent: "1-zzyzx@example.org", hour: 4, subject: "Lost"})
	f.Anonymise, f.Strict = []string{"Zzyzx@example.org"}, true
	f.build()
	if files := holders(f, "zzyzx"); files != nil {
		t.Errorf("traces are in %q", files)
	}
	hash := fmt.Sprintf("%x", route.Hash(id))
	alias := hash + "@anonymous.invalid"
	contains(t, "the patch's page", f.read("id/"+hash+"/"), "From:<dd>Anonymous<dt>", "--to=kiln@lists.example.org", anchorOf(id))
	contains(t, "the reply", f.read("all/r@example.org/raw"), "In-Reply-To: <"+alias+">")
	contains(t, "the series", f.read("id/"+hash+"/series.mbox.gz"), "Signed-off-by: Anonymous <hidden@anonymous.invalid>\nAcked-by: Tobin")
	contains(t, "the messages", fmt.Sprint(f.messages()), "id:"+alias, "trailers:[Reviewed-by: Anonymous <hidden@anonymous.invalid>]")

	// The alias serves as a parent, and for a removal.
	f.put("kiln.mbox", readTree(t, f.dir)["kiln.mbox"]+mboxOf(post{id: "late", parent: alias, hour: 5, subject: "Late"}))
	f.Remove = []string{alias}
	f.build()
	contains(t, "the thread", f.read("id/"+hash+"/t/"), "[removed]", "Late")
}

func TestEditsThatMatchNothing(t *testing.T) {
	t.Parallel()
	f := newFixture(t, kilnPosts()...)
	f.Anonymise = []string{"ilse@example.org", "zzyzx@example.org"}
	f.Edits = []generator.Edit{{Message: "typo@example.org", Redact: []string{"cone"}}, {Message: "q@example.org", Redact: []string{"porcelain", "zzyzx"}, Drop: []string{"zzyzx.pdf"}}}
	warnings := warningsOf(f.build())
	contains(t, "the warnings", warnings, "matches nothing (4)", `[[edit]] 1: message = "typo@example.org"`, "[[edit]] 2: phrase 2 of redact", "name 1 of drop", "anonymise: address 2")
	if strings.Contains(warnings, "zzyzx") || holders(f, "zzyzx") != nil {
		t.Errorf("an entry is repeated: %s", warnings)
	}
}

func TestGuardRemembersEdits(t *testing.T) {
	t.Parallel()
	f := newFixture(t, kilnPosts()...)
	edits := []generator.Edit{
		{Message: "q@example.org", Redact: []string{"porcelain"}}, {Message: "q@example.org", Redact: []string{"which cone"}},
		{Message: "kiln/pull/1+2%3@example.org", Drop: []string{"../x.html"}}, {Message: "a2@example.org", Parent: new("")},
	}
	f.Edits, f.Anonymise = edits, []string{"ilse@example.org"}
	f.build()
	f.CacheDir = t.TempDir() // the site itself remembers
	for i := range edits {
		f.Edits = slices.Delete(slices.Clone(edits), i, i+1)
		f.refuses("would undo", "--force")
	}
	f.Edits, f.Anonymise = edits, nil
	f.refuses("would undo", "--force")
	f.Edits = nil
	f.refuses("this build has none", "-c")
	f.Force = true
	f.build()
	sameTree(t, readTree(t, f.Output), f.cleanTree())
}

func TestEditsReachTheGuessedRepliesOfRemovedMail(t *testing.T) {
	t.Parallel()
	for _, removal := range []string{"remove = ['top@example.org']", "remove_file = 'removed.txt'"} {
		f := newFixture(t, post{id: "top", from: "zzyzx", subject: "The north shed", body: "Call 555-0199, at home."},
			post{id: "guessed", hour: 1, subject: "Re: The north shed", body: "Hi Zzyzx,\n> Call 555-0199."},
			post{id: "below", parent: "guessed", hour: 2, subject: "Keys", body: ">> Call 555-0199."},
			post{id: "elsewhere", hour: 3, subject: "Re: Parts", body: "Order 555-0199."})
		f.put("removed.txt", "top@example.org\n")
		f.configure(removal + "\nanonymise = ['zzyzx@example.org']\n[[list]]\nsources = ['kiln.mbox']\n[[edit]]\nmessage = 'top@example.org'\nredact = ['555-0199', 'at home']\n")
		f.Strict = true
		f.build()
		if files := holders(f, "Call 555|zzyzx"); files != nil {
			t.Errorf("with %s, traces are in %q", removal, files)
		}
		contains(t, "another thread", f.read("all/elsewhere@example.org/"), "Order 555-0199")
	}
}

func TestAnEditByTheLinkOfAPageThatHasABetterCopy(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.put("old/2021-March/000000.html", readTree(t, "testdata/inputs/pipermail-pages-only")["2021-March/000000.html"])
	f.put("dev.mbox", "From x Mon Mar  1 10:00:00 2021\nFrom: Ann <ann@example.org>\nDate: 1 Mar 2021 10:00:00 +0000\n"+
		"Subject: [dev] hi\nMessage-ID: <a@example.org>\n\nonly on the web\n")
	f.configure("[[list]]\nname = 'dev'\nsources = ['old', 'dev.mbox']\n" +
		"[[edit]]\nmessage = 'https://example.org/pipermail/dev/2021-March/000000.html'\nredact = ['the web']\n")
	if all := f.messages(); len(all) != 1 || all[0]["text"] != "only on [redacted]\n" {
		t.Errorf("got %v", all)
	}
}
