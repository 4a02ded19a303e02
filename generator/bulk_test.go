package generator_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/threadpress/threadpress/generator"
)

const onlyKiln = "\n[[list]]\nname = 'kiln'\nsources = ['kiln.mbox']\n"

// shownIDs returns the local part of each message's ID, oldest first.
func (f *fixture) shownIDs() string {
	var ids []string
	for _, m := range f.messages() {
		ids = append(ids, strings.TrimSuffix(m["id"].(string), "@example.org"))
	}
	return strings.Join(ids, " ")
}

func TestMailLeftOutInBulkLeavesNoSign(t *testing.T) {
	talk := []post{{id: "q", hour: 24, subject: "Which cone?"}, {id: "a", parent: "q", from: "tobin", hour: 47, subject: "Re: Which cone?"}}
	for config, hour := range map[string]int{
		"remove_file = 'removed.txt'" + onlyKiln:                   30,
		onlyKiln + "remove_subjects = ['(?i)casino']":              30,
		"[defaults]\nremove_subjects = ['Casino']" + onlyKiln:      30,
		onlyKiln + "since = 2024-03-02":                            21,
		onlyKiln + "until = '2024-03-02'":                          48,
		onlyKiln + "since = \"2024-03-02\"\nuntil = 2024-03-02 # ": 2000,
	} {
		// One stands alone, one is in a real thread, and one answers that.
		f := newFixture(t, append(talk,
			post{id: "s1", hour: hour, subject: "Casino", header: "Content-Transfer-Encoding: odd\n"},
			post{id: "s2", hour: hour + 1, subject: "Casino", parent: "q"},
			post{id: "s3", hour: hour + 2, subject: "Re: Casino", parent: "s2"})...)
		f.put("removed.txt", "s1@example.org\ns2@example.org\ns3@example.org\n")
		f.configure(onlyKiln)
		f.build()

		f.configure(config)
		for range 2 {
			r := f.build()
			if r.Messages != 2 || r.LeftOutInBulk != 3 || r.Removed != 0 || r.WarningCount != 0 || len(r.Withheld) != 1 {
				t.Errorf("%q: got %+v", config, r)
			}
		}
		site := readTree(t, f.Output)
		f.configure(onlyKiln)
		f.refuses("was built with removals")

		f.put("kiln.mbox", mboxOf(talk...))
		clean := f.cleanTree()
		delete(site, ".threadpress")
		delete(clean, ".threadpress")
		sameTree(t, site, clean)
	}
}

func TestAnsweredMailKeepsItsPlace(t *testing.T) {
	f := newFixture(t, post{id: "s1", subject: "Casino", body: "Jackpot"}, post{id: "s2", parent: "s1", subject: "Casino"}, post{id: "s3", parent: "s1", subject: "Casino"},
		post{id: "asked", parent: "s2", subject: "Mine"}, post{id: "a", parent: "asked", hour: 1, subject: "Stop this"})
	f.configure("remove = ['asked@example.org']" + onlyKiln + "remove_subjects = ['Casino']")
	if r := f.build(); r.Messages != 1 || r.LeftOutInBulk != 3 || r.Removed != 1 {
		t.Errorf("got %+v", r)
	}
	page := f.read("all/s1@example.org/t/")
	if !strings.Contains(page, anchorOf("s2")) || strings.Contains(page, anchorOf("s3")) || strings.Contains(page, "Jackpot") || !strings.Contains(page, "[removed]") {
		t.Errorf("the thread is %s", page)
	}
}

func TestAListsRuleIsItsOwn(t *testing.T) {
	both := post{id: "both", subject: "Casino night"}
	tagged := both
	tagged.subject = "[kiln] " + both.subject
	f := newFixture(t, both, tagged, post{id: "k", hour: 1, subject: "Cones"})
	f.put("users.mbox", both.String())
	const users = "[[list]]\nname = 'users'\nsources = ['users.mbox']"
	f.configure(users + onlyKiln)
	f.build()
	f.configure(users + onlyKiln + "remove_subjects = ['^Casino']")
	if r := f.build(); r.Messages != 2 || r.LeftOutInBulk != 0 {
		t.Errorf("got %+v", r)
	}
	if strings.Contains(f.read("kiln/"), "Casino") || !strings.Contains(f.read("users/"), "Casino") {
		t.Error("the mail is in the wrong list")
	}
	// What the gate removes is removed from every list.
	tagged.header = "X-No-Archive: yes\n"
	f.put("kiln.mbox", mboxOf(tagged, post{id: "k", hour: 1}))
	f.configure(users + onlyKiln + "remove_subjects = ['Casino']")
	if got := f.shownIDs(); got != "k" {
		t.Errorf("got %s", got)
	}
}

func TestSubjectsAreMatchedAsTheyWereSent(t *testing.T) {
	f := newFixture(t, post{id: "a", subject: "Cones"}, post{id: "b", subject: "=?utf-8?q?F=C3=BCr_mira=40example.org?="})
	f.configure("addresses = 'hide'" + onlyKiln + "remove_subjects = ['^Für mira@', 'Lottery']")
	r := f.build()
	if contains(t, "the warnings", strings.Join(r.Warnings, "\n"), `"Lottery"`); r.Messages != 1 || r.WarningCount != 1 {
		t.Errorf("got %+v", r)
	}
}

func TestDaysAreInUTCAndKeepUndatedMail(t *testing.T) {
	f := newFixture(t)
	var mbox strings.Builder
	for id, date := range map[string]string{"early": "2 Mar 2024 00:59:59 +0100", "first": "1 Mar 2024 19:00:00 -0500", "last": "3 Mar 2024 00:59:59 +0100", "late": "2 Mar 2024 19:00:00 -0500"} {
		fmt.Fprintf(&mbox, "From x@example.org Mon Mar  4 00:00:00 2024\nFrom: mira@example.org\nDate: %s\nMessage-ID: <%s@example.org>\n\nText\n\n", date, id)
	}
	f.put("kiln.mbox", mbox.String())
	f.configure(onlyKiln + "since = 2024-03-02\nuntil = 2024-03-02")
	if got := f.shownIDs(); got != "first last" {
		t.Errorf("got %s", got)
	}
	f.configure(onlyKiln + "since = 2042-03-02")
	contains(t, "the warnings", strings.Join(f.build().Warnings, "\n"), "all the mail of a list is left out")
	f.put("kiln.mbox", "From: mira@example.org\nSubject: When?\nMessage-ID: <undated@example.org>\n\nText\n")
	if got := f.shownIDs(); got != "undated" {
		t.Errorf("got %s", got)
	}
}

func TestRemoveFile(t *testing.T) {
	f := newFixture(t, post{id: "keep"}, post{id: "a"}, post{id: "b#1"}, post{id: "c"}, post{id: "#d"}, post{id: "e"})
	f.configure("remove_file = 'lists/removed.txt'" + onlyKiln)
	if _, err := generator.Build(t.Context(), f.Config); err == nil || !strings.Contains(err.Error(), "cannot read remove_file") {
		t.Errorf("with no file: %v", err)
	}
	text := "# keep@example.org\n\n  a@example.org\t# keep@example.org\nb#1@example.org\u00a0#\n" +
		"https://example.org/all/keep@example.org/t/#" + anchorOf("c") + " # a link\n<#d@example.org>\ngone@example.org\ngone@example.org\ne@example.org"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for _, saved := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), utf16} {
		f.put("lists/removed.txt", saved)
		r := f.build()
		contains(t, "the warnings", strings.Join(r.Warnings, "\n"), `removed.txt:7: "gone@example.org"`)
		if got := f.shownIDs(); got != "keep" || r.WarningCount != 1 {
			t.Errorf("got %s, %+v", got, r)
		}
	}
	f.put("lists/removed.txt", "a@example.org\n")
	f.refuses("would publish 4 of the removed")
}
