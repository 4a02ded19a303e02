package generator_test

import (
	"os"
	"strings"
	"testing"
)

// subscriberInbox is invented: a post to dev.example.org, a password reminder and a private note.
func subscriberInbox(t *testing.T) string {
	inbox, err := os.ReadFile("testdata/inputs/subscriber-inbox.mbox")
	must(t, err)
	return string(inbox)
}

func TestListIDLeavesNoTraceOfOtherMail(t *testing.T) {
	const list = "[[list]]\nname = 'dev'\nsources = ['inbox.mbox']\n"
	f, inbox := newFixture(t), subscriberInbox(t)
	f.put("inbox.mbox", inbox)
	f.configure(list)
	if r := f.build(); r.Messages != 3 || r.LeftOut != 0 {
		t.Fatalf("without list_id: %+v", r)
	}

	// Two thirds of the site go, on purpose, though the cache knows the mail.
	f.configure(list + "list_id = 'DEV.example.org'\n")
	for range 2 {
		if r := f.build(); r.Messages != 1 || r.LeftOut != 2 || r.Removed != 0 || r.WarningCount != 0 {
			t.Fatalf("with list_id: %+v", r)
		}
	}
	if got := f.messages(); len(got) != 1 {
		t.Errorf("messages gives %v", got)
	}
	filtered := readTree(t, f.Output)
	post, _, _ := strings.Cut(inbox, "From x@example.org Mon Mar  2")
	f.put("inbox.mbox", post)
	sameTree(t, filtered, f.cleanTree())

	// A misspelt identifier must not empty the site.
	f.configure(list + "list_id = 'dve.example.org'\n")
	f.refuses("would drop 1 of the 1")
	f.Force = true
	contains(t, "the warnings", strings.Join(f.build().Warnings, "\n"), "inbox.mbox", "<dve.example.org>")
}

func TestListsShareAnInbox(t *testing.T) {
	f := newFixture(t)
	f.put("inbox.mbox", subscriberInbox(t)+"\n"+post{id: "u", subject: "Glazes", header: "List-Id: <users.example.org>\n"}.String())
	f.configure("[[list]]\nname = 'dev'\nsources = ['inbox.mbox']\nlist_id = 'dev.example.org'\n" +
		"[[list]]\nname = 'users'\nsources = ['inbox.mbox']\nlist_id = 'users.example.org'\n")
	if r := f.build(); r.Messages != 2 || r.LeftOut != 2 {
		t.Errorf("got %+v", r)
	}
	if strings.Contains(f.read("dev/"), "Glazes") || !strings.Contains(f.read("users/"), "Glazes") {
		t.Error("the mail is in the wrong list")
	}
}

func TestWithheldNamesWhatTheSourcesShowAndTheSiteDoesNot(t *testing.T) {
	const list = "\n[[list]]\nname = 'dev'\nsources = ['kiln.mbox']\n"
	ours := post{id: "a", header: "List-Id: <dev.example.org>\n"}
	for _, test := range []struct {
		config string
		other  post
		want   string
	}{
		{"headers = 'all'\nremove = []\nshow_addresses = ['@example.org']" + list, post{id: "b"}, ""},
		{list + "list_id = 'dev.example.org'", ours, ""},
		{list + "list_id = 'dev.example.org'", post{id: "b"}, "mail that is not the list's"},
		{"addresses = 'hide'" + list, ours, "addresses"},
		{"remove_from = ['yet-to-write@example.org']" + list, ours, "removed mail"},
		{list, post{id: "b", header: "X-No-Archive: yes\n"}, "removed mail"},
	} {
		f := newFixture(t, ours, test.other)
		f.configure(test.config)
		if got := strings.Join(f.build().Withheld, ", "); got != test.want {
			t.Errorf("%q withholds %q, want %q", test.config, got, test.want)
		}
	}
}
