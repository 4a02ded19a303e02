package generator_test

import (
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/threadpress/threadpress/generator"
	"github.com/threadpress/threadpress/generator/internal/testenv"
)

const forge = "https://git.example.org/kiln/"

// linkedSite is the history's mail and some more, with a repository that is on the web.
func (h kilnHistory) linkedSite(more ...post) *fixture {
	f := h.site(append(h.posts, more...)...)
	f.Repos[0].CommitURL, f.Repos[0].FileURL = forge+"commit/{commit}", forge+"blob/{commit}/{path}#L{line}"
	return f
}

// shows checks the texts of a page's elements of one class.
func (f *fixture) shows(page, class string, want ...string) {
	f.t.Helper()
	var got []string
	for node := range parsePage(f.t, f.read(page)).Descendants() {
		if slices.Contains(strings.Fields(attribute(node, "class")), class) {
			got = append(got, textOf(node))
		}
	}
	if !slices.Equal(got, want) {
		f.t.Errorf("%s has the %s %q, want %q", page, class, got, want)
	}
}

func pageOf(id string) string { return "all/" + qualified(id) + "/" }

func TestPagesShowEachState(t *testing.T) {
	h := newKilnHistory(t)
	f := h.linkedSite(post{id: "bug", hour: 60, subject: "It is slow", body: "Since commit " + h.ramp[:8] + ", not " + h.fix[:12] + " or abcabcabcabc."})
	f.build()
	for id, want := range map[string]string{
		"ramp2": "Commit " + h.ramp[:12] + " on main. First tag: v1.9. Fixed by " + h.fix[:12] + ".",
		"vent":  "Commit " + h.vent[:12] + " on main. First tag: v1.10. Its title or message was reworded.",
		"door":  "Commit " + h.door[:12] + " on main. First tag: v1.10. Its diff differs from this mail.",
		"cover": "Last commit: " + h.door[:12] + " on main. First tag: v1.10.",
		"cone":  "Commit " + h.cone[:12] + " on main. Reverted by " + h.revert[:12] + ".",
	} {
		f.shows(pageOf(id), "outcome", want)
	}
	f.shows(pageOf("ramp1"), "outcome")
	f.shows(pageOf("ramp1"), "state", "Superseded")
	f.shows(pageOf("ramp2"), "state", "Applied")
	f.shows(pageOf("late"), "state", "Open")
	f.shows(pageOf("cover"), "state", "Partly applied: 2 of 3", "Applied", "Applied")
	f.shows("kiln/series/", "state", "Open", "Applied, then reverted", "Partly applied: 2 of 3", "Applied")
	f.shows("kiln/series/", "went", h.cone[:12]+" · main", h.door[:12]+" · main · v1.10", h.ramp[:12]+" · main · v1.9")
	f.shows("kiln/", "state", "Open", "Applied, then reverted", "Partly applied: 2 of 3", "Applied", "Superseded")
	f.shows("kiln/series/open/", "state", "Does not apply to main", "Partly applied: 2 of 3", "Applies to main")

	bug := f.read(pageOf("bug"))
	links := linksOf(t, bug)
	if links[h.ramp[:8]] != forge+"commit/"+h.ramp || links[h.fix[:12]] != forge+"commit/"+h.fix || links["abcabcabcabc"] != "" {
		t.Errorf("the hashes in a mail lead to %q", links)
	}
	contains(t, "a mail that names a commit", bug, h.ramp[:8]+`</a><a class=h href="../ramp2@example.org/"`)
}

func TestPagesSayWhoseWordItIs(t *testing.T) {
	f := newFixture(t, announcedPosts()...)
	f.build()
	f.shows(pageOf("ramp2"), "outcome", "Applied as "+announcedHash[:12]+", says Tobin.")
	f.shows(pageOf("door"), "outcome", "Applied as abcdef012345, says Robot. Tree: kiln/next.git (main).")
	f.shows("kiln/series/", "went", "abcdef012345 · kiln/next.git (main) · says Robot", announcedHash[:12]+" · says Tobin")
	f.shows(pageOf("cover"), "outcome", "Last commit: abcdef012345, says Robot. Tree: kiln/next.git (main).")
	if got := linksOf(t, f.read(pageOf("re10")))[announcedHash[:12]]; got != "../ramp2@example.org/" {
		t.Errorf("an announced hash leads to %q", got)
	}
}

func TestSampleSiteHasAnAppliedSeries(t *testing.T) {
	f := newFixture(t)
	f.Sources = []string{"../content/kiln-dev.mbox"}
	f.build()
	f.shows("kiln-dev/series/", "state", "Applied", "Applied")
}

func TestQueueGroupsOpenSeries(t *testing.T) {
	var posts []post
	send := func(name string, hour int, replies ...string) {
		diff := strings.NewReplacer("ramp", name, "scaled", name, "Thick pieces", name).Replace(rampPatch("50"))
		posts = append(posts, post{id: name, hour: hour, subject: "[PATCH] " + name + ".c", body: diff})
		for _, reply := range replies {
			from, body, _ := strings.Cut(reply, ": ")
			last := posts[len(posts)-1]
			posts = append(posts, post{id: last.id + "r", parent: last.id, from: from, hour: last.hour + 1, subject: "Re: [PATCH] " + name + ".c", body: body})
		}
	}
	const recent = 100 * 24
	send("stale", 1)
	send("quiet", recent)
	send("answered", recent+10, "tobin: Why?", "mira: It cracks.")
	send("asked", recent+20, "tobin: Why?")
	send("liked", recent+30, "tobin: Why?", "tobin: I see.\n\nReviewed-by: Tobin <tobin@example.org>")
	send("refused", recent+40, "ilse: Reviewed-by: Ilse <ilse@example.org>", "tobin: Nacked-by: Tobin <tobin@example.org>")
	send("taken", recent+50, "tobin: Applied, thanks!\n\n[1/1] taken.c\n      commit: 0123456789ab")
	f := newFixture(t, posts...)
	f.build()
	var got []string
	for node := range parsePage(t, f.read("kiln/series/open/")).Descendants() {
		if title, isSeries := strings.CutSuffix(node.Data, ".c"); isSeries {
			got = append(got, title)
		} else if node.Data == "h2" && attribute(node, "id") != "" {
			got = append(got, "#"+attribute(node, "id"))
		}
	}
	if want := "#tagged liked #waiting answered quiet #unanswered asked #nacked refused"; strings.Join(got, " ") != want {
		t.Errorf("the queue is %q, want %q", got, want)
	}
	f.shows("kiln/series/open/", "state", "Comment from Tobin", "Nack from Tobin")
}

func TestCommitsInBrowser(t *testing.T) {
	browser := testenv.Browser(t)
	h := newKilnHistory(t)
	stray := post{id: "stray", hour: 60, subject: "[PATCH] Look elsewhere", body: strings.ReplaceAll(rampPatch("50"), "/ramp.c", "/../ramp.c")}
	for _, layout := range []string{"full", "packed"} {
		f := h.linkedSite(stray)
		f.Layout = layout
		b := f.tab(browser)
		for _, path := range []string{
			"all/commit/" + h.ramp[:12], "all/commit/" + strings.ToUpper(h.ramp) + "/", "search/?q=" + h.ramp[:14],
			"search/?q=" + url.QueryEscape("Fixes: "+h.ramp[:12]+` ("ramp: read the load")`), "search/?q=" + url.QueryEscape(forge+"commit/"+h.ramp),
		} {
			b.open(path)
			b.await(`document.querySelector(".outcome a").href`, forge+"commit/"+h.ramp)
		}
		const sources = `[document.querySelector(".copy-hunk").className, ...document.querySelectorAll("a.source")]`
		b.await(sources, "copy-hunk,"+forge+"blob/"+h.ramp+"/ramp.c#L3")
		b.open(pageOf("late"))
		b.await(sources, "copy-hunk,"+forge+"blob/main/vent.c#L1")
		b.open(pageOf("stray"))
		b.await(sources, "copy-hunk")

		other := h.ramp[:12] + "0000000000"
		b.open("all/commit/" + other)
		b.await(`document.querySelector("#status").textContent`, "This archive knows of no patch that became the commit "+other+".")
	}
}

func TestFetchMirrorsRepositories(t *testing.T) {
	h := newKilnHistory(t)
	f := h.site(h.posts...)
	f.ContentDir, f.Repos = t.TempDir(), []generator.Repo{{URL: "file://" + h.dir}}
	fetch := func(changes bool) {
		t.Helper()
		result, err := generator.Fetch(t.Context(), f.Config, generator.FetchOptions{})
		must(t, err)
		if len(result.Repos) != 1 || result.Repos[0].Changed != changes {
			t.Fatalf("fetched %+v, want Changed to be %v", result.Repos, changes)
		}
		f.build()
	}
	fetch(true)
	fetch(false)
	f.hasStates(map[string]string{"door": "applied " + h.door})

	h.git("reset", "-q", "--hard", h.ramp)
	h.git("tag", "-d", "v1.9", "v1.10")
	h.git("branch", "-m", "main/line")
	lamp := h.am(h.posts[5])
	fetch(true)
	f.hasStates(map[string]string{"door": "open", "lamp": "applied " + lamp})
	f.shows(pageOf("ramp2"), "outcome", "Commit "+h.ramp[:12]+" on main/line.")

	f.Repos = slices.Insert(f.Repos, 0, generator.Repo{URL: "file://" + h.dir + "/nowhere"})
	result, err := generator.Fetch(t.Context(), f.Config, generator.FetchOptions{})
	if err == nil || len(result.Repos) != 2 || result.Repos[1].Err != nil {
		t.Fatalf("fetched %+v, %v; want only the first to fail", result.Repos, err)
	}
	contains(t, "the error", err.Error(), "nowhere was not mirrored", "check the url")
	f.refuses(`run "threadpress fetch"`)
}
