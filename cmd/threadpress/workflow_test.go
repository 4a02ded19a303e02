//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// invented is a script that prints an invented message with the ID $1.
const invented = `printf 'From: ada@example.org\nDate: 5 Oct 2026 10:00 +0000\nSubject: %s\nMessage-ID: <%s@example.org>\n\nInvented %s.\n' $1 $1 $1`

// post adds a message to the list's mbox on the web.
func (r *runner) post(id string) {
	r.must(`{ echo 'From ada@example.org Mon Oct  5 10:00:00 2026'; `+invented+`; echo; } >>www/dev.mbox`, id)
	// A server tells of a change by the second.
	later := time.Now().Add(time.Duration(r.runs) * time.Minute)
	if err := os.Chtimes(filepath.Join(r.dir, "www/dev.mbox"), later, later); err != nil {
		r.t.Fatal(err)
	}
}

// startSite pushes a new site for the list, with these lines atop its config.
// The running binary is put in the cache, which spares compiling it.
func (r *runner) startSite(lines string) {
	r.post("first")
	r.must(`threadpress init site --from "$URL/dev.mbox"
		mkdir .generator; printf '#!/bin/sh\nexec threadpress "$@"\n' >.generator/threadpress; chmod +x .generator/threadpress
		tar -cf caches/threadpress--v1 .generator; cd site; threadpress fetch`)
	r.env["THREADPRESS_REF"] = "v1"
	r.configure(lines)
}

func (r *runner) configure(lines string) {
	r.must(`cd site/content; { echo "$1"; cat site.toml; } >new; mv new site.toml`, lines)
	r.push()
}

// holdsMail reports whether any commit on a branch of a repository has a message's text.
func (r *runner) holdsMail(repository, id string) bool {
	return r.must(`git -C "$1" log --all --format=%H -S "Invented $2."`, repository, id) != ""
}

func (r *runner) mustPublish(ids ...string) {
	r.t.Helper()
	for _, id := range ids {
		r.must(`grep -q "$URL/archive/all/$1@example.org/" www/archive/all/new.atom`, id)
	}
}

func TestWorkflowOutlastsItsCacheAndTheServer(t *testing.T) {
	r := newRunner(t)
	r.startSite("")
	r.expect(true, "1 new message", "Deployed")
	r.post("second")
	r.must("rm caches/site-*")
	r.expect(true, "1 new message", "2 messages", "Deployed")
	r.mustPublish("first", "second")

	// With nothing new, nothing is deployed or pushed, with the cache or without.
	before := r.must("git ls-remote remote.git; ls caches")
	r.expect(true, "nothing new", `\(0 written`, "!Deployed")
	if after := r.must("git ls-remote remote.git; ls caches"); after != before {
		t.Errorf("a run with nothing new changed\n%s\nto\n%s", before, after)
	}
	r.must("rm caches/site-*")
	r.expect(true, "nothing new", "!Deployed")

	// A run for a commit that was deployed already leaves its mail to the next.
	r.post("third")
	r.env["GITHUB_SHA"] = r.must("git -C remote.git rev-parse main^")
	r.expect(true, "next run will deploy", "!Deployed")
	delete(r.env, "GITHUB_SHA")

	// The server is gone. The site is whole and can be changed, and the owner hears of it.
	r.must("rm www/dev.mbox caches/site-*")
	r.expect(false, "404", "3 messages", "Deployed", "Not every list was fetched")
	r.mustPublish("first", "second", "third")

	// The guard against loss needs no cache either.
	r.must("git -C remote.git branch -D threadpress-mail; rm caches/site-*")
	r.post("fourth")
	r.expect(false, "would drop 3 of the 3", "!Deployed")
	r.context["inputs.force"] = "true"
	r.expect(true, " 1 message,", "Deployed")
}

func TestWorkflowSharesItsBranchWithTheOwner(t *testing.T) {
	r := newRunner(t)
	r.startSite("")
	r.duringDeploy = func() { r.configure("description = 'Pushed meanwhile'") }
	r.expect(true, "Deployed")
	r.duringDeploy = nil
	r.expect(true, "Deployed")
	r.must("grep -q 'Pushed meanwhile' www/archive/index.html")
	if got := r.must("git -C remote.git log --format=%s main"); got != "Publish the archive\nPublish the archive\nChange\nChange" {
		t.Errorf("the branch has\n%s", got)
	}
}

func TestWorkflowKeepsItsScheduleAlive(t *testing.T) {
	r := newRunner(t)
	r.startSite("layout = 'no such layout'")
	commits := func() string { return r.must("git -C remote.git rev-list --count main") }
	r.expect(false, "unknown layout")
	r.must(`cd site; GIT_COMMITTER_DATE="$1" git commit -q --allow-empty -m Old; git push -q ../remote.git main`, time.Now().AddDate(0, 0, -31).Format(time.RFC3339))
	if got := commits(); got != "2" {
		t.Fatalf("there are %s commits, want the owner's 2", got)
	}
	r.expect(false, "unknown layout")
	if got := commits(); got != "3" {
		t.Errorf("there are %s commits, want one more after a month, even from a run that fails", got)
	}
}

func TestWorkflowKeepsWithheldMailOutOfPublic(t *testing.T) {
	r := newRunner(t)
	r.startSite("addresses = 'hide'")
	r.expect(true, "::warning::The site withholds addresses", "Deployed")
	r.post("second")
	r.expect(true, "1 new message", "::warning")
	r.must("rm caches/site-*")
	r.expect(true, "2 new messages", "::warning", "!Deployed")

	// A build that fails has not said that the mail may be public.
	r.must("sed -i.old /^addresses/d site/content/site.toml; rm site/content/*.old")
	r.push()
	r.expect(false, "would show what that hid")
	if r.holdsMail("remote.git", "first") {
		t.Fatal("the public repository holds the mail")
	}

	// Once nothing is withheld the mail is kept there, until the site removes some.
	r.context["inputs.force"] = "true"
	r.expect(true, "nothing new")
	delete(r.context, "inputs.force")
	r.post("third")
	r.configure("remove = ['first@example.org']")
	r.expect(true, "::warning::The site withholds removed mail", "still has the earlier mail", "Deployed")
	if !r.holdsMail("remote.git", "second") || r.holdsMail("remote.git", "third") {
		t.Fatal("the public repository must keep the mail that it had, and get no more")
	}

	// A private repository takes it all over.
	r.must("git init -q --bare private.git; rm www/dev.mbox")
	r.context["secrets.MAIL_GIT"] = "file://" + r.dir + "/private.git"
	r.expect(false, "404")
	if r.holdsMail("remote.git", "first") || !r.holdsMail("private.git", "third") || strings.Contains(r.must(`tar -tf "$(ls caches/site-* | tail -1)"`), "mail.tar") {
		t.Fatal("the mail was not moved to the private repository")
	}
	r.must("rm caches/site-*")
	r.expect(false, "2 messages", "The site has not changed")
}

func TestWorkflowKeepsAnyMailInAPrivateRepository(t *testing.T) {
	r := newRunner(t)
	r.startSite("addresses = 'hide'")
	r.context["github.event.repository.private"] = "true"
	if r.expect(true, "Deployed"); !r.holdsMail("remote.git", "first") {
		t.Error("the mail was not kept")
	}
}

func TestWorkflowCompilesTheVersionThatWroteIt(t *testing.T) {
	r := newRunner(t)
	// Go's cache goes by the folder, so this is where the workflow will compile it.
	const source = "work/.generator/source"
	r.copySource(source)
	commit := r.must(`cd ` + source + `; git remote add origin https://ada:token@git.example.org/threadpress
		git update-ref refs/remotes/origin/main HEAD; git rev-parse HEAD`)
	// Go stamps no commit on what it runs.
	printed := r.must(`top=$PWD; cd "$1"; go run ./cmd/threadpress version; go run ./cmd/threadpress init "$top/site"; mv "$PWD" "$top/threadpress"`, source)
	workflow := r.must("cat site/.github/workflows/pages.yml")
	if !strings.Contains(printed, "commit "+commit+")") || strings.Contains(printed, "left to do") ||
		!strings.Contains(workflow, fmt.Sprintf("THREADPRESS_GIT: %q\n  THREADPRESS_REF: %q", "https://git.example.org/threadpress", commit)) {
		t.Fatalf("at %s it printed\n%s\nand wrote\n%.900s", commit, printed, workflow)
	}
	r.must("cp threadpress/content/kiln-dev.mbox site/content/; cd threadpress; git rm -qr cmd; git commit -qm 'Break the build'")
	r.push()
	r.env["THREADPRESS_GIT"] = ""
	r.expect(false, "Set THREADPRESS_GIT")
	r.env["THREADPRESS_GIT"] = "file://" + r.dir + "/threadpress"
	r.expect(true, "Compile threadpress", "29 messages", "Deployed")
	r.must(`work/.generator/threadpress version | grep -q "$1"; rm -rf threadpress`, commit)
	r.expect(true, "!Compile threadpress", "!Deployed")
}

func TestWorkflowOfTheFirstRelease(t *testing.T) {
	r := newRunner(t)
	r.copySource("threadpress")
	r.spareCompiling()
	release, _ := filepath.Abs("testdata/release")
	const postToInbox = `cd inbox; ` + invented + ` >m; git add m; git commit -qm $1`
	r.must(`mkdir -p site/content site/.github/workflows; cp "$1/pages.yml" site/.github/workflows; cp "$1/site.toml" site/content
		cp threadpress/content/kiln-dev.mbox www/; git init -q -b master inbox`, release)
	r.must(postToInbox, "first")
	inbox := "0.git file://" + r.dir + "/inbox\n"
	r.env["THREADPRESS_GIT"] = "file://" + r.dir + "/threadpress"
	r.env["FETCH"] = "# a comment\n" + inbox + "old.mbox " + r.url + "/kiln-dev.mbox\n"
	r.push()
	r.expect(true, "30 messages")
	r.mustPublish("first")

	// The next run rewrites a few files, not the site.
	r.must(postToInbox, "second")
	r.push()
	r.expect(true, `(?s)31 messages.*\([1-3]?\d written`)

	// Lost mail stops the run.
	r.env["FETCH"] = inbox
	r.expect(false, "--force")
}

func TestForkPublishesAnMboxDroppedIn(t *testing.T) {
	r := newRunner(t)
	r.copySource("site")
	r.spareCompiling()
	r.must("mv site/content/kiln-dev.mbox site/content/ours.mbox")
	r.push()
	r.expect(true, `list +ours\n`)
	r.must("test -f www/archive/ours/index.html")
}
