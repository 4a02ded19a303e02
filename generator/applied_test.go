package generator_test

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/threadpress/threadpress/generator"
	"github.com/threadpress/threadpress/generator/internal/testenv"
)

// A project is an invented repository, whose clock is in the hours of a [post].
type project struct {
	t    *testing.T
	dir  string
	hour int
}

// partSource is a file in which each of words has a function, and every file differs.
func partSource(name string, words ...string) (text string) {
	for _, word := range words {
		text += fmt.Sprintf("int %s_%s(void)\n{\n\treturn read_%[2]s(%[1]s);\n}\n\n", name, word)
	}
	return text + "/* end of " + name + " */\n"
}

func newProject(t *testing.T) *project {
	testenv.Need(t, "git")
	p := &project{t: t, dir: t.TempDir()}
	p.git("init", "-q", "-b", "main")
	for _, name := range []string{"ramp", "vent", "door", "cone", "lamp"} {
		p.write(name, "rate")
	}
	p.commit("Start")
	return p
}

func (p *project) git(args ...string) string {
	p.t.Helper()
	date := time.Date(2024, 3, 1, p.hour, 30, 0, 0, time.UTC).Format(time.RFC3339)
	cmd := exec.CommandContext(p.t.Context(), "git", append([]string{"-c", "user.name=Tobin", "-c", "user.email=tobin@example.org"}, args...)...)
	cmd.Dir = p.dir
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_DATE="+date, "GIT_COMMITTER_DATE="+date)
	out, err := cmd.CombinedOutput()
	if err != nil {
		p.t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return string(out)
}

func (p *project) write(name string, words ...string) {
	must(p.t, os.WriteFile(filepath.Join(p.dir, name+".c"), []byte(partSource(name, words...)), 0o666))
}

func (p *project) head() string { return strings.TrimSpace(p.git("rev-parse", "HEAD")) }

func (p *project) commit(message string, flags ...string) string {
	p.git("add", ".")
	p.git(append([]string{"commit", "-q", "-m", message}, flags...)...)
	return p.head()
}

// mail gives a post the commit that rewrites one file, as git format-patch writes it.
// The branch stays as it was.
func (p *project) mail(mail post, name string, words ...string) post {
	p.write(name, words...)
	p.git("add", ".")
	p.git("commit", "-q", "-m", "x\n\nThe kiln needs it.")
	_, mail.body, _ = strings.Cut(p.git("format-patch", "-1", "--stdout"), "\n\n")
	p.git("reset", "-q", "--hard", "HEAD^")
	return mail
}

// am applies a mail an hour after the last thing that happened.
func (p *project) am(mail post) string {
	p.hour = max(p.hour, mail.hour) + 1
	file := filepath.Join(p.t.TempDir(), "mail")
	must(p.t, os.WriteFile(file, []byte(mail.String()), 0o666))
	p.git("am", "-q", file)
	return p.head()
}

// pull commits a change of Mira's as she made it, which keeps no mail's time.
func (p *project) pull(message, name string, words ...string) string {
	p.hour++
	p.write(name, words...)
	return p.commit(message, "--author=Mira <mira@example.org>")
}

func (p *project) site(posts ...post) *fixture {
	f := newFixture(p.t, posts...)
	f.Repos = []generator.Repo{{Path: p.dir}}
	return f
}

// hasStates checks each patch's state, and its commit if one follows after a space.
func (f *fixture) hasStates(want map[string]string) {
	f.t.Helper()
	got := map[string]string{}
	for _, m := range f.messages() {
		if v, ok := m["series"].(map[string]any); ok {
			commit, _ := v["commit"].(string)
			got[strings.TrimSuffix(m["id"].(string), "@example.org")] = strings.TrimSpace(v["state"].(string) + " " + commit)
		}
	}
	for id := range want {
		if got[id] != want[id] {
			f.t.Errorf("%s is %q, want %q", id, got[id], want[id])
		}
	}
}

// A kilnHistory has a patch in every state.
type kilnHistory struct {
	*project
	posts                               []post
	ramp, vent, door, cone, revert, fix string
}

func newKilnHistory(t *testing.T) kilnHistory {
	h := kilnHistory{project: newProject(t)}
	h.posts = []post{
		h.mail(post{id: "ramp1", hour: 10, subject: "[PATCH] ramp: read the load"}, "ramp", "rate", "load"),
		h.mail(post{id: "ramp2", hour: 20, subject: "[PATCH v2] ramp: read the load"}, "ramp", "rate", "load", "mass"),
		{id: "cover", hour: 30, subject: "[PATCH 0/3] More sensors", body: "Three."},
		h.mail(post{id: "vent", parent: "cover", hour: 31, subject: "[PATCH 1/3] vent: read the draught"}, "vent", "rate", "draught"),
		h.mail(post{id: "door", parent: "cover", hour: 32, subject: "[PATCH 2/3] door: read latch and hinge"}, "door", "rate", "latch", "hinge"),
		h.mail(post{id: "lamp", parent: "cover", hour: 33, subject: "[PATCH 3/3] lamp: read the glow"}, "lamp", "rate", "glow"),
		h.mail(post{id: "cone", hour: 40, subject: "[PATCH] cone: read the bend"}, "cone", "rate", "bend"),
		h.mail(post{id: "late", hour: 41, from: "ilse", subject: "[PATCH] vent: know the wind"}, "vent", "wind"),
	}
	h.ramp = h.am(h.posts[1])
	h.git("tag", "-a", "-m", "First", "v1.9")
	h.am(h.posts[3])
	h.vent = h.commit("Let the vent tell how hard it draws", "--amend")
	h.am(h.posts[4])
	h.write("door", "rate", "latch", "seal")
	h.door = h.commit("door: read latch and hinge\n\nThe kiln needs it.", "--amend")
	h.git("tag", "v1.10")
	h.cone = h.am(h.posts[6])
	h.git("revert", "--no-edit", "HEAD")
	h.revert = h.head()
	h.write("ramp", "rate", "load")
	h.fix = h.commit("ramp: forget the mass\n\nFixes: " + h.ramp[:12] + ` ("ramp: read the load")`)
	return h
}

func TestPatchesAreMatchedWithCommits(t *testing.T) {
	h := newKilnHistory(t)
	want := map[string]string{
		"ramp1": "superseded", "ramp2": "applied " + h.ramp, "cover": "open", "vent": "applied " + h.vent,
		"door": "applied " + h.door, "lamp": "open", "cone": "applied " + h.cone, "late": "open",
	}
	f := h.site(h.posts...)
	f.hasStates(want)

	f.Addresses, f.Anonymise = "hide", []string{"mira@example.org"}
	f.hasStates(want)

	for i := range h.posts { // as if the commits had been pulled
		h.posts[i].hour--
	}
	h.site(h.posts...).hasStates(want)

	f = h.site(h.posts...)
	f.Sources = []string{"kiln=" + f.Sources[0], "glaze=" + f.put("glaze.mbox", mboxOf(post{id: "g", subject: "Hello", body: "Hello."}))}
	f.Repos[0].Lists = []string{"glaze"}
	f.hasStates(map[string]string{"ramp2": "open"})
}

func TestOnlyTheAppliedVersionGetsTheCommit(t *testing.T) {
	p := newProject(t)
	version := func(n int, name string, words ...string) post {
		return p.mail(post{id: fmt.Sprint(name, n), hour: 10 * n, subject: fmt.Sprintf("[PATCH v%d] %s: read more", n, name)}, name, words...)
	}
	posts := []post{
		version(1, "ramp", "rate", "load"), version(2, "ramp", "rate", "load"),
		version(1, "vent", "rate", "load"), version(2, "vent", "rate", "load"),
		version(1, "door", "rate", "load"), version(2, "door", "rate", "load", "mass"),
		version(1, "cone", "rate", "load"), version(2, "cone", "rate", "load", "mass"),
		version(1, "lamp", "rate", "load"),
	}
	p.hour = 50
	byTime := p.am(posts[0])
	byLink := p.pull("Vents\n\nLink: https://lore.example.org/r/vent1@example.org", "vent", "rate", "load")
	p.git("branch", "next")
	byLines := p.pull("door: read more", "door", "rate", "load")
	p.am(posts[7])
	p.pull("lamp: read more\n\nMessage-ID: <sent-elsewhere@example.org>", "lamp", "rate", "load", "mass")
	p.git("checkout", "-q", "next")
	p.pull("door: read more", "door", "rate", "load") // a copy, which must not fall to v2

	f := p.site(posts...)
	f.Remove, f.Repos[0].Branches = []string{"cone2@example.org"}, []string{"main", "next"}
	f.hasStates(map[string]string{
		"ramp1": "applied " + byTime, "ramp2": "open", "vent1": "applied " + byLink, "vent2": "open",
		"door1": "applied " + byLines, "door2": "open", "cone1": "open", "lamp1": "open",
	})
}

func TestLookalikesAreNotMatched(t *testing.T) {
	p := newProject(t)
	posts := []post{
		p.mail(post{id: "title", hour: 10, subject: "[PATCH] Fix a typo"}, "ramp", "rate", "load"),
		p.mail(post{id: "lines", hour: 11, from: "ilse", subject: "[PATCH] Know the draught"}, "vent", "rate", "draught"),
		p.mail(post{id: "link", hour: 12, subject: "[PATCH] door: read the latch"}, "door", "rate", "latch"),
		p.mail(post{id: "tree", hour: 13, subject: "[PATCH] cone: read the bend"}, "cone", "rate", "bend"),
	}
	posts[3].body = strings.ReplaceAll(posts[3].body, "/cone.c", "/firmware/cone.c")
	p.hour = 20
	p.pull("Fix a typo", "ramp", "pace")
	p.pull("vent: add a sensor", "vent", "rate", "draught")
	p.pull("Do without a latch\n\nLink: https://lore.example.org/r/link@example.org", "door", "rate", "magnet")
	p.pull("cone: read the bend", "cone", "rate", "bend")
	p.site(posts...).hasStates(map[string]string{"title": "open", "lines": "open", "link": "open", "tree": "open"})
}

const announcedHash = "5eed5eed0123456789abcdef0123456789abcdef"

// announcedPosts are series of which replies say that they were applied.
func announcedPosts() []post {
	patch := func(id, parent string, hour int, subject string) post {
		return post{id: id, parent: parent, hour: hour, subject: subject, body: strings.ReplaceAll(rampPatch("50"), "ramp", id[:4])}
	}
	reply := func(parent, from string, hour int, body string) post {
		return post{id: fmt.Sprint("re", hour), parent: parent, from: from, hour: hour, subject: "Re: [PATCH] it", body: body}
	}
	return []post{
		patch("ramp1", "", 1, "[PATCH] ramp: slow down"),
		reply("ramp1", "tobin", 2, "Applied, thanks!\n\n[1/1] ramp: slow down\n      commit: 0123456789ab"),
		patch("ramp2", "", 3, "[PATCH v2] ramp: slow down"),
		reply("ramp2", "tobin", 4, "Applied, thanks!\n\n[1/1] ramp: slow\n down\n      commit: "+announcedHash),
		{id: "cover", hour: 5, subject: "[PATCH 0/2] Doors and vents", body: "Two."},
		patch("door", "cover", 6, "[PATCH 1/2] door: shut"), patch("vent", "cover", 7, "[PATCH 2/2] vent: open"),
		reply("cover", "robot", 8, "Hello:\n\nThis series was applied to kiln/next.git (main)\nby Tobin <tobin@example.org>:\n\nHere is the summary with links:\n"+
			"  - [1/2] door: shut\n    https://git.example.org/kiln/c/abcdef012345\n  - [2/2] vent: open\n    (no matching commit)\n"),
		patch("lamp", "", 9, "[PATCH] lamp: glow"),
		reply("lamp", "ilse", 10, "> [1/1] lamp: glow\n>       commit: 1111222233334444\n\nWas it? See "+announcedHash[:12]+" and abcabcabcabc."),
		reply("lamp", "tobin", 11, "Applied my own, thanks.\n\n[1/1] Throw the light away\n      commit: 1111222233334444"),
	}
}

func TestAnnouncementsNeedNoRepository(t *testing.T) {
	newFixture(t, announcedPosts()...).hasStates(map[string]string{
		"ramp1": "superseded", "ramp2": "applied", "cover": "open", "door": "applied", "vent": "open", "lamp": "open",
	})
}

func TestRewrittenBranchEqualsCleanBuild(t *testing.T) {
	h := newKilnHistory(t)
	f := h.site(h.posts...)
	f.build()
	for _, change := range []func(){
		func() { h.am(h.posts[5]) },
		func() {
			h.git("reset", "-q", "--hard", h.vent)
			h.git("tag", "-d", "v1.9")
			h.commit("Vent", "--amend")
		},
	} {
		change()
		f.build()
		sameTree(t, readTree(t, f.Output), f.cleanTree())
	}
	f.hasStates(map[string]string{"vent": "applied " + h.head(), "door": "open"})

	// Only the branch's own commit is left, so an update can succeed only by asking for no other.
	h.git("tag", "-d", "v1.10")
	objects, err := filepath.Glob(filepath.Join(h.dir, ".git", "objects", "??", "*"))
	must(t, err)
	tip := h.head()
	for _, object := range objects {
		if filepath.Base(object) != tip[2:] {
			must(t, os.Remove(object))
		}
	}
	f.build()
	f.CacheDir = t.TempDir()
	f.refuses("clone it again")
}

func TestRepositoryIsOnlyRead(t *testing.T) {
	testenv.Need(t, "sh")
	h := newKilnHistory(t)
	ran := filepath.Join(t.TempDir(), "ran")
	program := filepath.Join(t.TempDir(), "program")
	must(t, os.WriteFile(program, []byte("#!/bin/sh\ntouch '"+ran+"'\n"), 0o777))
	must(t, os.WriteFile(filepath.Join(h.dir, ".git", "info", "attributes"), []byte("*.c diff=own filter=own\ndoor.c -diff\n"), 0o666))
	h.git("replace", h.ramp, h.cone)
	for _, key := range []string{"core.pager", "diff.external", "diff.own.textconv", "diff.own.command", "filter.own.clean", "gpg.program", "core.fsmonitor"} {
		h.git("config", key, program)
	}
	before := readTree(t, h.dir)
	f := h.site(h.posts...)
	f.build()
	f.hasStates(map[string]string{"ramp2": "applied " + h.ramp, "door": "applied " + h.door})
	sameTree(t, readTree(t, h.dir), before)
	if _, err := os.Stat(ran); err == nil {
		t.Error("a program that the repository's config names was run")
	}
}

func TestUnusableRepositories(t *testing.T) {
	h := newKilnHistory(t)
	f := h.site(h.posts...)
	h.git("config", "uploadpack.allowFilter", "true")
	clone := func(flag string) string {
		dir := filepath.Join(t.TempDir(), "clone")
		h.git("clone", "-q", "--bare", flag, "file://"+filepath.ToSlash(h.dir), dir)
		return dir
	}
	for want, repo := range map[string]generator.Repo{
		"does not exist":          {Path: filepath.Join(f.dir, "nowhere")},
		"is not a git repository": {Path: f.dir},
		`has no branch "next"`:    {Path: h.dir, Branches: []string{"next"}},
		"without --filter":        {Path: clone("--filter=blob:none")},
		`run "threadpress fetch"`: {URL: "https://git.example.org/kiln.git"},
	} {
		f.Repos = []generator.Repo{repo}
		f.refuses(want, cmp.Or(repo.Path, repo.URL))
	}
	f.Repos = []generator.Repo{{Path: h.dir}}
	f.build()
	f.Repos = []generator.Repo{{Path: clone("--depth=4")}}
	contains(t, "the warnings", strings.Join(f.build().Warnings, "\n"), "shallow", "git fetch --unshallow")
	sameTree(t, readTree(t, f.Output), f.cleanTree())
	f.hasStates(map[string]string{"ramp2": "open", "cone": "applied " + h.cone})
}
