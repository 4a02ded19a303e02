package generator_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/threadpress/threadpress/generator"
	"github.com/threadpress/threadpress/generator/internal/testenv"
)

const (
	question = "The middle shelf cracked at cone six last night. Can it be mended with kiln wash, or must I order a new one?"
	answer   = "Order a new one, because a mended shelf will sag under any real load and take the pots below with it."
	aside    = "We have a spare half shelf in the cupboard by the wheel, which you are welcome to borrow until then."
	year     = 365 * 24
)

func quoted(text string) string { return "> " + strings.ReplaceAll(text, "\n", "\n> ") + "\n" }

// oldMail is old mail as Outlook puts it under a reply.
func oldMail(text string) string {
	return "\n\n-----Original Message-----\nFrom: Someone\nSent: Friday\n\n" + text
}

// asPipermail writes posts as Pipermail's text has them.
func asPipermail(posts ...post) string {
	return regexp.MustCompile(`From: (\w+) <(\w+)@example.org>\nTo: .*\n`).ReplaceAllString(mboxOf(posts...), "From: $2 at example.org ($1)\n")
}

// parents spells each reply's parent, as "reply<parent".
func parents(f *fixture) string {
	var all []string
	for _, m := range f.messages() {
		if m["parent"] != nil {
			all = append(all, strings.ReplaceAll(fmt.Sprint(m["id"], "<", m["parent"]), "@example.org", ""))
		}
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}

func TestGuessedParents(t *testing.T) {
	const subject, re = "Cracked middle shelf in the big kiln", "Re: Cracked middle shelf in the big kiln"
	const index = "Thread-Index: AdXBGEAAa2lsbi10aHJlYWQtMDAwMQ"
	q := post{id: "q", subject: subject, body: question}
	a := post{id: "a", parent: "q", from: "tobin", hour: 1, subject: re, body: quoted(question) + answer}
	b := post{id: "b", parent: "q", from: "ilse", hour: 2, subject: re, body: aside}
	reply := func(subject, body string, hour int) post {
		return post{id: "r", from: "noor", hour: hour, subject: subject, body: body}
	}
	with := func(p post, change func(*post)) post { change(&p); return p }
	for name, c := range map[string]struct {
		posts     []post
		pipermail bool
		want      string
	}{
		"the one that is quoted, not the last": {posts: []post{q, a, b, reply(re, quoted(quoted(question)+answer)+"Agreed.", 3)}, want: "a<q b<q r<a"},
		"a quote with new line breaks":         {posts: []post{q, a, b, reply(re, quoted("Can it be mended\nwith kiln\nwash")+"No.", 3)}, want: "a<q b<q r<q"},
		"history with no quote marks": {posts: []post{q, with(a, func(p *post) { p.body = answer + oldMail(question) }), with(b, func(p *post) { p.body = aside + oldMail(question) }),
			reply(re, "Agreed."+oldMail(answer+oldMail(question)), 3)}, want: "a<q b<q r<a"},
		"the last one, with nothing quoted":  {posts: []post{q, a, b, reply(re, "Agreed.", 3)}, want: "a<q b<q r<b"},
		"the one who is greeted":             {posts: []post{q, a, b, reply(re, "Hello Tobin,\nagreed.", 3)}, want: "a<q b<q r<a"},
		"a prefix in another language":       {posts: []post{q, reply("[kiln] R: AW: [EXT] cracked  middle shelf in the big kiln", "Agreed.", 3)}, want: "r<q"},
		"letters lost with a charset":        {posts: []post{with(q, func(p *post) { p.subject = "Cocción de gres" }), reply("RE: Cocci?n de gres", "Vale.", 3)}, want: "r<q"},
		"a clock that is behind":             {posts: []post{q, reply(re, quoted(question)+"No.", -5)}, want: "r<q"},
		"a quote after months":               {posts: []post{q, reply(re, quoted(question)+"No.", year/2)}, want: "r<q"},
		"no quote after months":              {posts: []post{q, reply(re, "Mine too.", year/2)}},
		"no prefix":                          {posts: []post{q, reply(subject, quoted(question)+"Mine too.", 1)}},
		"a forward":                          {posts: []post{q, reply("Fwd: "+re, "See this.", 1)}},
		"a subject that recurs":              {posts: []post{with(q, func(p *post) { p.subject = "Help" }), reply("Re: Help", "Try again.", 240)}},
		"no subject":                         {posts: []post{with(q, func(p *post) { p.subject = "(senza oggetto)" }), reply("Re: (senza oggetto)", "Try again.", 1)}},
		"a quote of mail that is not held":   {posts: []post{with(q, func(p *post) { p.subject = "Shelf problems" }), reply("Re: Shelf problems", quoted(aside)+"Thanks.", 1)}},
		"two people's topics with a subject": {posts: []post{q, {id: "q2", from: "ilse", hour: 1, subject: subject, body: aside}, reply(re, "Agreed.", 3)}},
		"the second of those, when quoted":   {posts: []post{{id: "q2", from: "ilse", hour: -1, subject: subject, body: aside}, q, reply(re, quoted(aside), 3)}, want: "r<q2"},
		"never under its own reply":          {posts: []post{reply(re, "Agreed.", 1), {id: "s", parent: "r", subject: re, body: "Why?"}}, want: "s<r"},
		"Thread-Index before the subject": {posts: []post{with(q, func(p *post) { p.header = index + "==\n" }), a,
			with(reply("RE: Shelves", "Agreed.", 3), func(p *post) { p.header = index + "AAB9AB\n" })}, want: "a<q r<q"},
		"Thread-Index on a new topic": {posts: []post{with(q, func(p *post) { p.header = index + "==\n" }),
			with(reply("Glaze night", "Who is coming?", 3), func(p *post) { p.header = index + "AAB9AB\n" })}},
		"Pipermail's text, by a quote":           {pipermail: true, posts: []post{q, reply(subject, quoted(question)+"No.", 240)}, want: "r<q"},
		"Pipermail's text, soon after":           {pipermail: true, posts: []post{q, reply(subject, "Mine too.", 5)}, want: "r<q"},
		"Pipermail's text, later":                {pipermail: true, posts: []post{q, reply(subject, "Mine too.", 240)}},
		"Pipermail's text, sent twice":           {pipermail: true, posts: []post{q, with(q, func(p *post) { p.id, p.hour = "q2", 1 })}},
		"Pipermail's text, with a plain subject": {pipermail: true, posts: []post{with(q, func(p *post) { p.subject = "Help" }), reply("Help", aside, 1)}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			write := mboxOf
			if c.pipermail {
				write = asPipermail
			}
			for range 2 {
				f := newFixture(t)
				f.put("kiln.mbox", write(c.posts...))
				if got := parents(f); got != c.want {
					t.Errorf("got %q, want %q", got, c.want)
				}
				slices.Reverse(c.posts)
			}
		})
	}
}

func TestGuessesStayWithinAList(t *testing.T) {
	f := newFixture(t)
	dev := f.put("dev.mbox", mboxOf(post{id: "q", subject: "Cracked shelf", body: question}))
	users := f.put("users.mbox", mboxOf(post{id: "r", from: "noor", hour: 1, subject: "Re: Cracked shelf", body: quoted(question)}))
	for list, want := range map[string]string{"dev": "r<q", "users": ""} {
		f.Sources = []string{"dev=" + dev, list + "=" + users}
		if got := parents(f); got != want {
			t.Errorf("with the reply in %s: got %q, want %q", list, got, want)
		}
	}
}

func TestAGuessIsMarkedAndTheOldThreadForwards(t *testing.T) {
	f := newFixture(t)
	f.put("kiln.mbox", mboxOf(post{id: "q", subject: "Cracked shelf", body: question}, post{id: "r", from: "noor", hour: 1, subject: "Re: Cracked shelf", body: answer}))
	read := func(path string) string {
		data, err := os.ReadFile(filepath.Join(f.Output, "all", path))
		must(t, err)
		return string(data)
	}
	f.Defaults = generator.ListDefaults{Options: generator.ListOptions{GuessThreads: new(false)}}
	if got := f.build().Threads; got != 2 {
		t.Fatalf("%d threads with guess_threads off", got)
	}
	raw := read("r@example.org/raw")
	f.Defaults = generator.ListDefaults{}
	if got := f.build().Threads; got != 1 {
		t.Fatalf("%d threads", got)
	}
	for path, want := range map[string]string{
		"q@example.org/t/index.html": "parent (guessed)",
		"r@example.org/index.html":   "(guessed: this mail has no reply headers)",
		"r@example.org/t/index.html": "../../q@example.org/t/#m-",
		"r@example.org/raw":          raw,
	} {
		if !strings.Contains(read(path), want) {
			t.Errorf("%s lacks %q", path, want)
		}
	}
	if strings.Contains(read("r@example.org/index.html"), "In-Reply-To:<") {
		t.Error("the page shows a header that the mail lacks")
	}
}

// A later mail can be the better parent, so a guess that was kept must not outlive it.
func TestGuessesFollowNewMail(t *testing.T) {
	f := newFixture(t)
	posts := []post{{id: "q", subject: "Cracked shelf again", body: question}, {id: "r", from: "noor", hour: 5, subject: "Re: Cracked shelf again", body: "Agreed."}}
	f.put("kiln.mbox", mboxOf(posts...))
	f.build()
	f.put("kiln.mbox", mboxOf(append(posts, post{id: "a", parent: "q", from: "tobin", hour: 1, subject: "Re: Cracked shelf again", body: answer})...))
	f.build()
	page, err := os.ReadFile(filepath.Join(f.Output, "all/r@example.org/index.html"))
	if must(t, err); !strings.Contains(string(page), "&lt;a@example.org&gt;</a> (guessed") {
		t.Errorf("the parent is not the new mail:\n%s", page)
	}
}

func TestAFormerIDCannotTakeAHeldMessagesReplies(t *testing.T) {
	f := newFixture(t)
	f.put("kiln.mbox", mboxOf(post{id: "thief", subject: "Mine", header: "X-Microsoft-Original-Message-ID: <q@example.org>\n"},
		post{id: "q", hour: 1, subject: "Shelf"}, post{id: "r", parent: "q", hour: 2, subject: "Re: Shelf"}))
	if got := parents(f); got != "r<q" {
		t.Errorf("got %q", got)
	}
}

func TestLinksToThreadsThatWereJoined(t *testing.T) {
	browser := testenv.Browser(t)
	for _, layout := range layouts {
		t.Run(layout, func(t *testing.T) {
			f := newFixture(t,
				post{id: "q", subject: "Cracked shelf", body: question, header: "X-Microsoft-Original-Message-ID: <former@example.org>\n"},
				post{id: "a", parent: "former", from: "tobin", hour: 1, subject: "Re: Cracked shelf", body: answer},
				post{id: "r", from: "noor", hour: 2, subject: "Re: Cracked shelf", body: quoted(answer) + aside},
				post{id: "s", parent: "r", hour: 3, subject: "Re: Cracked shelf", body: "Thanks."})
			f.Layout = layout
			b := f.tab(browser)
			for link, id := range map[string]string{
				"all/former@example.org/": "q", "all/former@example.org/t/#" + anchorOf("a"): "a",
				"all/r@example.org/t/": "r", "all/r@example.org/t/#" + anchorOf("s"): "s",
			} {
				b.open(link)
				b.showsMessage(id)
			}
		})
	}
}

func TestPipermailThatKeptItsPrefixes(t *testing.T) {
	const subject = "Installation problem on a new machine"
	for reply, want := range map[string]string{"[kiln] Re: Cones": "b<a", "[kiln] Cones": "b<a d<c"} {
		f := newFixture(t)
		f.put("kiln.mbox", asPipermail(
			post{id: "a", subject: "[kiln] Cones", body: question}, post{id: "b", parent: "a", from: "tobin", hour: 1, subject: reply, body: answer},
			post{id: "c", hour: 2, subject: subject, body: "It is cold."}, post{id: "d", from: "ilse", hour: 3, subject: subject, body: aside},
		))
		if got := parents(f); got != want {
			t.Errorf("beside %q the parents are %q, want %q", reply, got, want)
		}
	}
}
