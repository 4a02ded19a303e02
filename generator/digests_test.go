package generator_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// textsBySubject describes each message that the fixture publishes.
func (f *fixture) textsBySubject() (all []string) {
	for _, m := range f.messages() {
		all = append(all, fmt.Sprintf("%s: %s", m["subject"], strings.TrimSpace(m["text"].(string))))
	}
	slices.Sort(all)
	return all
}

func (f *fixture) publishes(want ...string) {
	f.t.Helper()
	if got := f.textsBySubject(); !slices.Equal(got, want) {
		f.t.Errorf("published %q, want %q", got, want)
	}
}

func TestFilesOfManyMessages(t *testing.T) {
	for name, want := range map[string][]string{
		"digest.mbox": {"topic 1: text 1", "topic 2: text 2"},
		"rnews-batch": {"post 1: body", "post 2: body", "post 3: body"},
	} {
		f := newFixture(t)
		f.Sources, f.Strict = []string{"testdata/inputs/" + name}, true
		f.build()
		f.publishes(want...)
	}
}

// digestPosts are the posts in the digests below, as they were sent.
var digestPosts = []post{
	{id: "a", subject: "Señal", body: "La señal llega tarde."},
	withAttachment(post{id: "b", from: "tobin", hour: 1, subject: "Probe", body: "The plan is attached."}, "plan.pdf", "application/pdf", "%PDF"),
}

const digestHeader = "From x@example.org Sat Mar  2 00:00:00 2024\nFrom: kiln-request@example.org\nSubject: Kiln Digest, Vol 1, Issue 2\n" +
	"Date: Sat, 02 Mar 2024 00:00:00 +0000\nList-Id: <kiln.example.org>\n"

func mimeDigestOf(posts ...post) string {
	text := digestHeader + "Message-ID: <mime@example.org>\nContent-Type: multipart/digest; boundary=post\n\n"
	for _, p := range posts {
		_, raw, _ := strings.Cut(p.String(), "\n")
		text += "--post\n\n" + raw
	}
	return text + "--post--\n\n"
}

func plainDigestOf(posts ...string) string {
	rule := "\n" + strings.Repeat("-", 30) + "\n\n"
	return digestHeader + "Message-ID: <plain@example.org>\n\nToday's Topics:\n\n" + strings.Repeat("-", 70) + "\n\n" +
		strings.Join(posts, rule) + rule + "End of Kiln Digest, Vol 1, Issue 2\n****\n\n"
}

// These are digestPosts as a plain digest damages them.
const (
	plainSignal = "Date: 1 Mar 2024 01:00 +0100\nFrom: Mira <mira@EXAMPLE.ORG>\nSubject: [kiln] Se?al\n\nLa se?al llega tarde.\n"
	plainProbe  = "Date: 1 Mar 2024 01:00 +0000\nFrom: Tobin <tobin@example.org>\nSubject: Probe\n\nThe plan is attached.\n\n[plan.pdf was taken out]\n"
)

func TestNoPostOfADigestIsDoubled(t *testing.T) {
	plain, mime := plainDigestOf(plainSignal, plainProbe), mimeDigestOf(digestPosts...)
	withIDs := plainDigestOf("Message-ID: <a@example.org>\n"+plainSignal, "Message-ID: <b@example.org>\n"+plainProbe)
	for name, sources := range map[string][]string{
		"both forms":         {plain + mime + plain},
		"both forms, by ID":  {withIDs + mime},
		"beside their posts": {plain, mboxOf(digestPosts...), withIDs + mime},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.Sources, f.Strict = nil, true
			for i, content := range sources {
				f.Sources = append(f.Sources, "kiln="+f.put(fmt.Sprint(i), content))
			}
			f.build()
			f.publishes("Probe: The plan is attached.", "Señal: La señal llega tarde.")
			if page := f.read("all/b@example.org/"); strings.Contains(page, "taken out") || !strings.Contains(page, "plan.pdf") {
				t.Errorf("the page shows a digest's copy:\n%s", page)
			}
			slices.Reverse(f.Sources)
			sameTree(t, readTree(t, f.Output), f.cleanTree())
		})
	}
}

func TestPostsThatDifferAreKept(t *testing.T) {
	f := newFixture(t, digestPosts[0])
	f.Sources = append(f.Sources, f.put("digests", plainDigestOf(strings.Replace(plainSignal, "tarde", "tarde hoy", 1), plainSignal, strings.Replace(plainSignal, "La se?al llega tarde", "Ya no", 1))))
	f.publishes("Señal: La señal llega tarde.", "[kiln] Se?al: La se?al llega tarde hoy.", "[kiln] Se?al: Ya no.")
}

func TestADigestAmongOtherMailStaysWhole(t *testing.T) {
	for _, mbox := range []string{plainDigestOf(plainProbe) + mboxOf(digestPosts[0]), mboxOf(digestPosts[0]) + plainDigestOf(plainProbe)} {
		f := newFixture(t)
		f.put("kiln.mbox", mbox)
		if r := f.build(); r.Messages != 2 || r.WarningCount != 0 {
			t.Errorf("got %+v", r)
		}
		contains(t, "the digest", f.read("all/plain@example.org/"), "The plan is attached.", "End of Kiln Digest")
	}
}

func TestPrivacyOfADigestsPosts(t *testing.T) {
	const signal = "Señal: La señal llega tarde."
	f := newFixture(t)
	plain := plainDigestOf(plainSignal, plainProbe)
	f.put("kiln.mbox", plain)
	probeID := f.messages()[1]["id"].(string)
	unarchived := digestPosts[1]
	unarchived.header += "X-No-Archive: yes\n"

	for name, test := range map[string]struct {
		config, list, digests, posts string
		want                         []string
	}{
		"by the post's own ID":       {config: "remove = ['b@example.org']", digests: plain + mimeDigestOf(digestPosts...), want: []string{signal}},
		"by the ID it had alone":     {config: "remove = ['" + probeID + "']", digests: plain, posts: mboxOf(digestPosts...), want: []string{signal}},
		"by its sender":              {config: "remove_from = ['tobin@example.org']", digests: plain + mimeDigestOf(digestPosts...), want: []string{signal}},
		"by the digest's ID":         {config: "remove = ['plain@example.org']", digests: plain, posts: mboxOf(digestPosts[0]), want: []string{signal}},
		"X-No-Archive in the post":   {digests: plain, posts: mboxOf(digestPosts[0], unarchived), want: []string{signal}},
		"X-No-Archive in a digest's": {digests: plain + mimeDigestOf(digestPosts[0], unarchived), want: []string{signal}},
		"X-No-Archive in the digest": {digests: strings.Replace(plain, "List-Id", "X-No-Archive: yes\nList-Id", 1), posts: mboxOf(digestPosts[0]), want: []string{signal}},
		"list_id": {
			list: "list_id = 'kiln.example.org'", want: []string{signal},
			digests: mimeDigestOf(digestPosts[0]) + strings.Replace(plainDigestOf(plainProbe), "<kiln.example.org>", "<board.example.org>", 1),
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.put("digests.mbox", test.digests)
			if test.posts != "" {
				f.put("digests-posts.mbox", test.posts)
			}
			f.configure(test.config + "\n[[list]]\nname = 'kiln'\nsources = ['digests*']\n" + test.list)
			f.publishes(test.want...)
		})
	}
}

func TestPostsGiveWayToBetterCopiesInAnUpdate(t *testing.T) {
	f := newFixture(t)
	f.Sources = []string{"kiln=" + f.put("digests", strings.Replace(plainDigestOf(plainSignal, plainProbe), "Today's", "The kiln is shut in May.\n\nToday's", 1))}
	contains(t, "the warnings", strings.Join(f.build().Warnings, "\n"), "digests:1: <plain@example.org>", "The kiln is shut in May.")
	f.Sources = append(f.Sources, "kiln="+f.put("posts", mboxOf(digestPosts...)))
	f.build()
	sameTree(t, readTree(t, f.Output), f.cleanTree())
}
