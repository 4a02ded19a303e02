package generator_test

import (
	"bytes"
	"fmt"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/threadpress/threadpress/generator"
	"github.com/threadpress/threadpress/generator/internal/testenv"
)

// A workshop is an invented project: a git history, and the mail about it.
type workshop struct {
	t    *testing.T
	repo string
	env  []string
	mail bytes.Buffer
	sent int
}

func newWorkshop(t *testing.T) *workshop {
	if runtime.GOOS == "windows" {
		t.Skip("the commands are for a POSIX shell")
	}
	for _, program := range []string{"git", "curl", "gunzip"} {
		testenv.Need(t, program)
	}
	home := t.TempDir()
	w := &workshop{t: t, repo: t.TempDir(), env: []string{
		"HOME=" + home, "PATH=" + os.Getenv("PATH"), "LC_ALL=C.UTF-8", "GIT_CONFIG_NOSYSTEM=1",
	}}
	// b4's defaults point at lore.kernel.org. These lead nowhere, so a command
	// works only if it names the site itself.
	nowhere := testenv.Serve(t, t.TempDir(), "/")
	w.run(`git config --global user.name 'Mira Okonedo'; git config --global user.email mira@example.org
		for mask in midmask linkmask searchmask; do git config --global b4.$mask '` + nowhere + `all/%s'; done
		git config --global b4.attestation-policy off; git config --global b4.cache-expire 0
		git init -q`)
	return w
}

func (w *workshop) run(script string) string {
	w.t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(w.t.Context(), "sh", "-ec", script)
	cmd.Dir, cmd.Env, cmd.Stderr = w.repo, w.env, &stderr
	out, err := cmd.Output()
	if err != nil {
		w.t.Fatalf("%s\n%v\n%s%s", script, err, out, &stderr)
	}
	return string(out)
}

// commitBase makes the commit that every version starts from.
func (w *workshop) commitBase() {
	w.run(`printf 'int ramp_rate(void)\n{\n\treturn 60;\n}\n' > ramp.c
		printf -- '- order shelves\n- \n- fix door\n' > TODO; echo 'echo firing' > fire.sh
		git add .; git commit -qm Start; git tag base`)
}

// commitVersion makes a branch of three commits that have what mail finds hard:
// lines like mbox separators and signatures, accents, a rename, a mode, a binary.
// The binary is not the last file of its patch, where b4 0.12 would corrupt it.
func (w *workshop) commitVersion(branch string, rate int) {
	w.run(fmt.Sprintf(`git checkout -qb %s base
		printf 'int ramp_rate(void)\n{\n\treturn %d; /* degrees an hour */\n}\n' > ramp.c
		git commit -qam 'ramp: slow down' -m 'From now on thick pieces survive.' -s
		printf -- '- order shelves\n- fix door\nFrom the glaçure notes\n' > TODO
		git mv fire.sh 'fire kiln.sh'; chmod +x 'fire kiln.sh'
		git commit -qam 'Tidy the façade' -m '>From a quote.' -s
		printf '\0\1\2\377' > logo.bin; echo 'One pixel.' > logo.txt; git add logo.*
		git commit -qm 'Add a logo' -s`, branch, rate))
}

var (
	separatorLine = regexp.MustCompile(`(?m)^From [0-9a-f]{40} .*\n`)
	dateHeader    = regexp.MustCompile(`(?m)^Date: .*\n`)
	fromLine      = regexp.MustCompile(`(?m)^>*From `)
)

// send adds one mail to the list, a minute after the last.
func (w *workshop) send(id, parent, mail string) {
	w.sent++
	fmt.Fprintf(&w.mail, "From list@example.org Mon Apr 10 12:00:00 2017\nMessage-ID: <%s>\nDate: Mon, 10 Apr 2017 10:%02d:00 +0000\n", id, w.sent)
	if parent != "" {
		fmt.Fprintf(&w.mail, "In-Reply-To: <%s>\nReferences: <%[1]s>\n", parent)
	}
	fmt.Fprintf(&w.mail, "%s\n", fromLine.ReplaceAllString(mail, ">$0"))
}

// mailsOf returns a branch as a cover letter and three patches, with no dates.
func (w *workshop) mailsOf(branch, flags string) []string {
	mails := w.run("git format-patch --stdout --cover-letter -M " + flags + " base.." + branch)
	mails = strings.NewReplacer("*** SUBJECT HERE ***", "Slower ramps", "*** BLURB HERE ***", "Three changes.").Replace(mails)
	return separatorLine.Split(dateHeader.ReplaceAllString(mails, ""), -1)[1:]
}

// post mails a branch with a cover letter. idFormat takes the patch's number.
func (w *workshop) post(branch, idFormat, parent string, coverOnlyVersion bool) {
	for n, mail := range w.mailsOf(branch, "-"+branch) {
		if coverOnlyVersion && n > 0 {
			mail = strings.Replace(mail, "[PATCH "+branch, "[PATCH", 1)
		} else if coverOnlyVersion {
			mail, _, _ = strings.Cut(mail, "Mira Okonedo (3):") // written by hand, with no diffstat
		}
		w.send(fmt.Sprintf(idFormat, n), parent, mail)
		parent = fmt.Sprintf(idFormat, 0)
	}
}

func (w *workshop) answer(parent, from, text string) {
	w.send(fmt.Sprintf("reply-%d@example.org", w.sent), parent, "From: "+from+"\nSubject: Re: [PATCH] Slower ramps\n\n"+text+"\n")
}

// publish builds the site and serves it under prefix. It returns its folder.
func (w *workshop) publish(prefix string) string { return w.publishAs(prefix, generator.Config{}) }

func (w *workshop) publishAs(prefix string, config generator.Config) string {
	source, site := filepath.Join(w.t.TempDir(), "kiln.mbox"), w.t.TempDir()
	if err := os.WriteFile(source, w.mail.Bytes(), 0o600); err != nil {
		w.t.Fatal(err)
	}
	config.Sources, config.Output, config.CacheDir, config.BaseURL = []string{source}, site, w.t.TempDir(), testenv.Serve(w.t, site, prefix)
	if _, err := generator.Build(w.t.Context(), config); err != nil {
		w.t.Fatal(err)
	}
	return site
}

var commandBlock = regexp.MustCompile(`(?s)<pre class=cmd>(.*?)</pre>`)

// printedCommand returns the command on a message's page that runs program.
func printedCommand(t *testing.T, site, id, program string) string {
	t.Helper()
	page, err := os.ReadFile(filepath.Join(site, "all", id, "index.html"))
	if err != nil {
		t.Fatal(err)
	}
	for _, block := range commandBlock.FindAllSubmatch(page, -1) {
		if command := html.UnescapeString(string(block[1])); strings.Contains(command, program) {
			return command
		}
	}
	t.Fatalf("the page of %s has no command with %q", id, program)
	return ""
}

// TestSeriesApplies mails a history as v1 and v2, reviews it, and gets each
// version back from the site with the commands that its pages print.
func TestSeriesApplies(t *testing.T) {
	const (
		ines  = "Ines Reyes <ines@example.org>"
		tobin = "Tobin Varga <tobin@example.org>"
	)
	// The subject and the review tags of each commit, newest first.
	wantTags := map[string]string{
		"v1": "Add a logo: Tested-by: " + tobin + "\nTidy the façade: \nramp: slow down: \n",
		"v2": "Add a logo: Acked-by: " + tobin + "\nTidy the façade: Acked-by: " + tobin +
			"\nramp: slow down: Reviewed-by: " + ines + ",Acked-by: " + tobin + "\n",
	}
	for _, c := range []struct {
		name, prefix, v1, v2, v2Parent string
		coverOnlyVersion               bool
	}{
		{"two threads", "/", "v1-%d@example.org", "v2-%d@example.org", "", false},
		{"version on the cover letter alone", "/", "v1-%d@example.org", "v2-%d@example.org", "", true},
		{"one thread, odd IDs, sub-path", "/lists/", "v1+$%d=@example.org", "v2/%d@example.org", "v1+$0=@example.org", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			w := newWorkshop(t)
			w.commitBase()
			w.commitVersion("v1", 45)
			w.commitVersion("v2", 30)
			w.post("v1", c.v1, "", false)
			w.answer(fmt.Sprintf(c.v1, 1), ines, "> +\treturn 45; /* degrees an hour */\n\nThirty would be safer.")
			w.answer(fmt.Sprintf(c.v1, 3), tobin, "Tested-by: "+tobin)
			w.post("v2", c.v2, c.v2Parent, c.coverOnlyVersion)
			w.answer(fmt.Sprintf(c.v2, 1), ines, "> Tested-by: "+ines+"\n\nReviewed-by: "+ines+"\nTested-by: "+tobin)
			w.answer(fmt.Sprintf(c.v2, 0), tobin, "For the series:\n\nAcked-by: "+tobin)
			site := w.publish(c.prefix)

			for _, program := range []string{"git am", "b4 am"} {
				for branch, idFormat := range map[string]string{"v1": c.v1, "v2": c.v2} {
					t.Run(program+" "+branch, func(t *testing.T) {
						w := &workshop{t: t, repo: w.repo, env: w.env}
						command := printedCommand(t, site, fmt.Sprintf(idFormat, 2), program)
						if program == "b4 am" {
							testenv.Need(t, "b4")
							command += "\nif test -e *.mbx; then git am *.mbx; fi"
						}
						w.run("git checkout -qf --detach base; git clean -qf\n" + command)
						if diff := w.run("git diff --stat --summary HEAD " + branch); diff != "" {
							t.Errorf("%s\ngives another tree:\n%s", command, diff)
						}
						if c.coverOnlyVersion && program == "b4 am" {
							return // b4 does not see that this cover letter is the series'
						}
						if got := w.reviewTags(); got != wantTags[branch] {
							t.Errorf("%s\ngives the tags\n%swant\n%s", command, got, wantTags[branch])
						}
					})
				}
			}
		})
	}
}

func (w *workshop) reviewTags() string {
	return w.run(`git log --format='%s: %(trailers:key=Acked-by,key=Reviewed-by,key=Tested-by,separator=%x2c)' base..`)
}
