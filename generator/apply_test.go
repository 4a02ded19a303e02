package generator_test

import (
	"fmt"
	"html"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/threadpress/threadpress/generator"
	"github.com/threadpress/threadpress/generator/internal/testenv"
)

// sendUnder sends mails as git send-email does. Their IDs are name-0, name-1 and so on.
func (w *workshop) sendUnder(name string, mails []string) {
	parent := ""
	for n, mail := range mails {
		w.send(fmt.Sprintf("%s-%d@example.org", name, n), parent, mail)
		parent = name + "-0@example.org"
	}
}

// TestBothCommandsMakeTheSameCommits sends a series in the ways that mislead b4.
// Each command on the page of the mail "head-0" must rebuild the branch v2.
func TestBothCommandsMakeTheSameCommits(t *testing.T) {
	firstAgain := func(w *workshop, tag string) string {
		return strings.Replace(w.mailsOf("v2", "")[1], "[PATCH 1/3]", tag, 1)
	}
	for name, send := range map[string]func(w *workshop){
		"one patch again, with no number, in a new thread": func(w *workshop) {
			w.sendUnder("v1", w.mailsOf("v1", ""))
			w.send("head-0@example.org", "", firstAgain(w, "[PATCH v2]"))
		},
		"one patch again, in answer to its review": func(w *workshop) {
			w.sendUnder("v1", w.mailsOf("v1", ""))
			w.answer("v1-1@example.org", "Ines Reyes <ines@example.org>", "Thirty would be safer.")
			w.send("head-0@example.org", fmt.Sprintf("reply-%d@example.org", w.sent-1), firstAgain(w, "[PATCH v2 1/3]"))
		},
		"the list rewrites From": func(w *workshop) {
			mails := w.mailsOf("v2", "")
			for i := range mails {
				mails[i] = strings.Replace(mails[i], "From: ", "From: \"'Mira Okonedo' via Kiln\" <kiln@example.org>\n"+
					"List-Post: <mailto:kiln@example.org>\nX-Original-From: ", 1)
			}
			w.sendUnder("head", mails)
		},
		"two batches": func(w *workshop) {
			mails := w.mailsOf("v2", "-v2")
			w.sendUnder("head", mails[:2])
			w.sent += 25
			w.sendUnder("rest", mails[2:])
		},
		"tags that b4 cannot read": func(w *workshop) {
			mails := w.mailsOf("v2", "")
			for i := range mails {
				mails[i] = strings.Replace(mails[i], "/3]", " of 3]", 1)
			}
			w.sendUnder("head", mails)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorkshop(t)
			w.commitBase()
			w.commitVersion("v1", 45)
			w.commitVersion("v2", 30)
			send(w)
			const commits = "git log --format='%T %an <%ae> %s' base.."
			want := w.run(commits + "v2")
			for _, layout := range []string{"full", "minimal"} {
				site := w.publishAs("/", generator.Config{Layout: layout})
				for _, program := range []string{"git am", "b4 am"} {
					t.Run(layout+" "+program, func(t *testing.T) {
						w := &workshop{t: t, repo: w.repo, env: w.env}
						command := commandOfHead(t, site, program)
						if program == "b4 am" {
							testenv.Need(t, "b4")
							command += "\ngit am *.mbx"
						}
						w.run("git checkout -qf --detach base; git clean -qf\n" + command)
						if got := w.run(commits); got != want {
							t.Errorf("%s\ngives the trees and authors\n%swant\n%s", command, got, want)
						}
					})
				}
			}
		})
	}
}

// commandOfHead returns the command that runs program on the series of "head-0", from
// whichever page has it.
func commandOfHead(t *testing.T, site, program string) string {
	t.Helper()
	pages, _ := fs.Glob(os.DirFS(site), "all/*/[Tt]/index.html")
	for _, name := range pages {
		page, err := fs.ReadFile(os.DirFS(site), name)
		if err != nil {
			t.Fatal(err)
		}
		for _, block := range commandBlock.FindAllSubmatch(page, -1) {
			if command := html.UnescapeString(string(block[1])); strings.Contains(command, program) && strings.Contains(command, "head-0") {
				return command
			}
		}
	}
	t.Fatalf("no page has a command with %q", program)
	return ""
}
