package generator_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/threadpress/threadpress/generator"
	"github.com/threadpress/threadpress/generator/internal/route"
)

// potteryTalk is an invented list with no spam: questions that were answered, and
// the kinds of real mail that nobody answers.
func potteryTalk() (posts []post) {
	people := []string{"mira", "tobin", "ilse", "omar", "wen"}
	for i, talk := range [][3]string{
		{"Which cone for porcelain?", "I fire porcelain in an electric kiln, and the glaze stays rough. Which cone do you use?", "Cone ten, with a slow ramp. Your kiln may be cooler than the controller says."},
		{"Thermocouple drifts", "The thermocouple in my kiln reads low after a firing. Is the controller at fault?", "They drift with age. Put a cone on each shelf, and set an offset in the controller."},
		{"Glaze crawls", "This glaze crawls when I put it on thick. Can the firing schedule help?", "Let it dry for a day, and hold the ramp at the start of the firing."},
		{"Ramp is too quick", "Thick pieces crack in the bisque firing. How do I slow the ramp of the kiln?", "Set the rate in the schedule file. The controller reads it when it starts."},
		{"Shelf has warped", "A shelf warped at cone ten. Should I turn it over before the next firing?", "Yes, but clean the glaze from it first, or it will drip in your kiln."},
		{"Relay sticks", "The relay sticks and the kiln goes on heating. What can the controller do?", "It should stop when the thermocouple reads more than the schedule asks for."},
	} {
		id := fmt.Sprint("q", i)
		posts = append(posts, post{id: id, from: people[i%5], hour: 2 * i, subject: talk[0], body: talk[1]},
			post{id: "a" + id, parent: id, from: people[(i+2)%5], hour: 2*i + 1, subject: "Re: " + talk[0], body: "> " + talk[1] + "\n\n" + talk[2]})
	}
	return append(posts,
		post{id: "newcomer", from: "pat1984", hour: 20, subject: "URGENT: PLEASE HELP!!!", body: "Hello, I am new here. My kiln will not reach cone six, and the controller shows an error. Any ideas? Thanks!"},
		post{id: "patch", from: "noor", hour: 21, subject: "[PATCH] ramp: offers a cheap bonus, a guaranteed bargain and savings", body: rampPatch("50")},
		post{id: "bot", from: "bot+7f3a9", hour: 22, subject: "BUILD FAILED: riscv64 randconfig", body: "tree: master\ncompiler: clang\n\nld.lld: undefined symbol __udivdi3\nreferenced by ramp.o\nmake: Error 2"},
		post{id: "release", from: "news", hour: 23, subject: "[ANN] Kiln 2.0 released!", body: "The new controller is out, with a schedule for each glaze. A workshop costs $120, with a discount for students."})
}

// offers is invented spam. The last two have no word of a sales pitch, and are only like the rest.
func offers() (posts []post) {
	const ending = "\n\nVisit our wonderful online store today, dear valued reader, while stocks last."
	for i, offer := range [][2]string{
		{"CHEAP PILLS!!!", "Lowest prices on viagra from our pharmacy, only $19.95. Click here."},
		{"You are a winner!", "Congratulations, the lottery has a cash prize of $500,000 for you."},
		{"Refinance your mortgage", "Guaranteed loans, whatever your debt. Apply now, with no obligation."},
		{"Replica watches", "Luxury at a discount, with free shipping. Order now."},
		{"Re: Casino bonus", "Poker with a jackpot, absolutely free. Act now."},
		{"Garden furniture", "Chairs in teak."},
		{"Handbags", "Every colour."},
	} {
		posts = append(posts, post{id: fmt.Sprint("s", i), from: fmt.Sprint("seller", i), hour: 30 + i, subject: offer[0], body: offer[1] + ending})
	}
	return posts
}

const allOffers = "s0 s1 s2 s3 s4 s5 s6"

func (f *fixture) spam() string {
	f.t.Helper()
	var out strings.Builder
	_, err := generator.Spam(f.t.Context(), f.Config, &out)
	must(f.t, err)
	return out.String()
}

// suspects returns the local part of each line's ID.
func (f *fixture) suspects() string {
	var ids []string
	for line := range strings.Lines(f.spam()) {
		ids = append(ids, strings.TrimSuffix(strings.Fields(line)[0], "@example.org"))
	}
	return strings.Join(ids, " ")
}

func TestSpamNamesOnlySpam(t *testing.T) {
	var dressed []post
	for _, p := range slices.Concat(potteryTalk(), offers()) {
		p.subject, p.header = "[kiln] "+p.subject, "List-Id: <kiln.example.org>\n"
		p.body += "\n_______________________________________________\nKiln mailing list\nhttps://example.org/mailman/listinfo/kiln"
		dressed = append(dressed, p)
	}
	forged, twin := offers()[0], offers()[0]
	forged.id, forged.from, forged.hour = "forged", "mira", 50
	twin.id = "q1"
	const note = "An HTML attachment was scrubbed...\nURL: <https://example.org/pipermail/kiln/attachments/20240302/0d15de7f/attachment.html>"
	for name, test := range map[string]struct {
		posts []post
		want  string
	}{
		"no mail but real":     {potteryTalk(), ""},
		"no threads":           {potteryTalk()[12:], ""},
		"mixed":                {append(potteryTalk(), offers()...), allOffers},
		"through the list":     {dressed, allOffers},
		"only spam":            {offers()[:5], "s0 s1 s2 s3 s4"},
		"a forged member":      {slices.Concat(potteryTalk(), offers(), []post{forged}), allOffers + " forged"},
		"a real message's ID":  {slices.Concat(potteryTalk(), offers(), []post{twin}), allOffers},
		"answered by a member": {slices.Concat(potteryTalk(), offers(), []post{{id: "no", parent: "s0", hour: 60, subject: "Re: CHEAP PILLS!!!", body: "> " + forged.body + "\n\nStop."}}), allOffers},
		"scrubbed": {slices.Concat(potteryTalk(), offers(), []post{
			{id: "html", from: "ann", hour: 60, subject: "Cheap watches in our online store", body: note},
			{id: "asks", from: "bea", hour: 61, subject: "Glaze for cone six", body: note},
		}), allOffers + " html"},
		"marked by a filter": {append(potteryTalk(),
			post{id: "yes", from: "ann", hour: 60, subject: "Handbags", body: "Every colour, sent overnight anywhere.", header: "X-Spam-Status: Yes, score=9.1\n"},
			post{id: "no", from: "bea", hour: 61, subject: "Lost umbrella", body: "Somebody took mine yesterday evening.", header: "X-Spam-Status: No, score=0.1\n"},
		), "yes"},
	} {
		f := newFixture(t, test.posts...)
		if got := f.suspects(); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
		lines := f.spam()
		slices.Reverse(test.posts)
		if reversed := newFixture(t, test.posts...).spam(); reversed != lines {
			t.Errorf("%s: in another order the lines are\n%s\nand not\n%s", name, reversed, lines)
		}
	}
}

func TestSpamLearnsFromWhatWasRemoved(t *testing.T) {
	f := newFixture(t, append(potteryTalk(), offers()[5:]...)...)
	for config, want := range map[string]string{
		onlyKiln:                                 "",
		"remove = ['s5@example.org']" + onlyKiln: "s6",
		onlyKiln + "remove_subjects = ['bags']":  "s5",
	} {
		if f.configure(config); f.suspects() != want {
			t.Errorf("%q: got %q, want %q", config, f.suspects(), want)
		}
	}
}

func TestSpamLinesRemoveExactlyTheirMessages(t *testing.T) {
	talk, spam := potteryTalk(), offers()
	spam[0].id = "https://example.org/all/q0@example.org"
	spam[1].id = "#comment@example.org"
	spam[2].id = "x\u2028q1@example.org"
	spam[3].subject = "=?utf-8?q?Watches=0Aq2@example.org=0Dq3@example.org=E2=80=A8=1B[2J=E2=80=AE=00?="
	mbox := strings.Replace(mboxOf(slices.Concat(talk, spam)...), "<s4@example.org>", fmt.Sprintf("<%x>", route.Hash("q4@example.org")), 1)
	for _, addresses := range []string{"show", "hide", "hide-ids"} {
		f := newFixture(t)
		f.put("kiln.mbox", mbox)
		config := "addresses = '" + addresses + "'"
		f.configure(config + onlyKiln)
		lines := f.spam()
		if strings.Count(lines, "\n") != len(spam) || strings.ContainsAny(lines, "\r\x00\x1b\u2028\u202e") || addresses == "hide-ids" && strings.Contains(lines, "@") {
			t.Errorf("%s: the lines are %q", addresses, lines)
		}
		if addresses == "show" {
			contains(t, "the lines", lines, "\ns5@example.org  # 2024-03-02 | Seller5 <seller5@example.org> | Garden furniture | ", "like other spam")
		}
		f.put("removed.txt", lines)
		f.configure(config + "\nremove_file = 'removed.txt'" + onlyKiln)
		r := f.build()
		if r.Messages != len(talk) || r.LeftOutInBulk != len(spam) || strings.Contains(strings.Join(r.Warnings, ""), "removal") || f.spam() != "" {
			t.Errorf("%s: got %+v, and then %q", addresses, r, f.spam())
		}
	}
}
