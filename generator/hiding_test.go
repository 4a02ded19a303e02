package generator_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// mailFrom is an invented mail with a From field of any form.
func mailFrom(from string, p post) string {
	p.from = "x"
	return strings.Replace(p.String(), "From: X <x@example.org>", "From: "+from, 1)
}

func TestNewSenderIsHiddenInOldMail(t *testing.T) {
	t.Parallel()
	var filler strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&filler, "field%d.name\n", i)
	}
	f := newFixture(t)
	f.Addresses = "hide"
	old := mboxOf(append(kilnPosts(),
		post{id: "p", hour: 2000, subject: "[PATCH] ramp: ask zzyzx example.org", body: rampPatch("30")},
		post{id: "ack", parent: "p", from: "tobin", hour: 2001, subject: "Re: it", body: "Acked-by: Tobin <tobin@example.org> # zzyzx example.org"},
		withAttachment(post{id: "file", hour: 2002, subject: "A log", body: "Ask zzyzx en example.orgcon calma."}, "a.log", "text/plain", "zzy\nzx@example.org"),
		post{id: "long", hour: 2003, subject: "Fields", body: filler.String() + "zzyzx example.org"},
		post{id: "edited", hour: 2004, subject: "Call zzyzx example.org", body: "On 555-0199, or zzyzx example.org."},
	)...)
	f.put("kiln.mbox", old)
	f.configure("addresses = 'hide'\n[[list]]\nname = 'kiln'\nsources = ['kiln.mbox']\n[[edit]]\nmessage = 'edited@example.org'\nredact = ['555-0199']\n")
	f.build()
	contains(t, "the places of a stranger's address", strings.Join(holders(f, "zzy"), " "), "all/p@", "all/file@", "all/long@", "all/edited@", "new.atom", "data/search/")

	forged := forgeSite(f, func(path string) bool { return strings.HasPrefix(path, "all/q@") || strings.HasPrefix(path, "all/v2@") })
	f.put("kiln.mbox", old+mailFrom("Zed <zzyzx@example.org>", post{id: "new", hour: 3000, subject: "Hello"}))
	f.build()
	if files := holders(f, "zzy"); files != nil {
		t.Errorf("the sender's address is in %q", files)
	}
	if printed := fmt.Sprint(f.messages()); strings.Contains(printed, "zzy") || !strings.Contains(printed, "Ask <hidden>con calma.") {
		t.Error("messages prints the address, or has lost the word after it")
	}
	if again := remade(f, forged); len(again) > 0 {
		t.Errorf("the new sender made these again: %q", again)
	}
	site, clean := readTree(t, f.Output), f.cleanTree()
	for path := range forged {
		site[path] = clean[path]
	}
	sameTree(t, site, clean)
}

func TestNamelessSendersAreNumbered(t *testing.T) {
	t.Parallel()
	mails := []string{
		mailFrom("zzyzx@example.org", post{id: "n1", hour: 1, subject: "Cones"}),
		mailFrom(`"aardvark example.org" <aardvark@example.org>`, post{id: "n2", parent: "n1", hour: 2, subject: "Re: Cones"}),
		mailFrom(`"ZZYZX@example.org" <ZZYZX@example.org>`, post{id: "n3", parent: "n2", hour: 3, subject: "Re: Cones"}),
		mailFrom("kiln@example.org", post{id: "n4", hour: 4, subject: "Notice"}),
	}
	f := newFixture(t)
	f.Addresses, f.ShowAddresses = "hide", []string{"kiln@example.org"}
	check := func(want string) {
		t.Helper()
		f.put("kiln.mbox", strings.Join(mails, ""))
		var names []string
		for _, m := range f.messages() {
			names = append(names, fmt.Sprint(m["from_name"], " ", m["from_address"]))
		}
		if got := strings.Join(names, ","); got != want {
			t.Errorf("the senders are %q, want %q", got, want)
		}
	}
	check("Sender 1 <hidden>,Sender 2 <hidden>,Sender 1 <hidden>, kiln@example.org")
	f.build()
	contains(t, "the places of a number", strings.Join(holders(f, "Sender 2"), " "), "all/n2@example.org/index.html", "all/n1@example.org/t/", "new.atom", "data/search/")
	contains(t, "the index", f.read("kiln/"), "Sender 1")
	if files := holders(f, "zzyzx|aardvark"); files != nil {
		t.Errorf("an address is in %q", files)
	}

	// Neither the order, nor late mail with an old date, nor a removal moves a number.
	late := mailFrom("late@example.org", post{id: "n0", subject: "Early"})
	mails = append(mails, strings.Replace(late, "Mar  1", "Mar  9", 1))
	slices.Reverse(mails)
	f.RemoveFrom = []string{"zzyzx@example.org"}
	check("Sender 3 <hidden>,Sender 2 <hidden>, kiln@example.org")
}
