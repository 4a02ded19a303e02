package generator_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/threadpress/threadpress/generator"
)

// TestKilledBuild kills builds, first ones and updates, at random moments.
func TestKilledBuild(t *testing.T) {
	if arguments := strings.Split(os.Getenv("THREADPRESS_TEST_BUILD"), "\n"); len(arguments) == 3 {
		fmt.Println("started")
		_, err := generator.Build(t.Context(), generator.Config{Sources: arguments[:1], Output: arguments[1], CacheDir: arguments[2], Force: true})
		must(t, err)
		return
	}
	t.Parallel()
	f := newFixture(t)
	f.Force = true
	mails := splitMail(synthetic(t, 3, 36))
	sources := []string{"kiln=" + f.put("a", strings.Join(mails[:24], "")), "kiln=" + f.put("b", strings.Join(mails[12:], ""))}
	var clean []map[string]string
	for _, source := range sources {
		f.Sources = []string{source}
		clean = append(clean, f.cleanTree())
	}
	// run builds in another process, which it kills after a while, and says how long that lived.
	run := func(source string, life time.Duration) time.Duration {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestKilledBuild$")
		child.Env = append(os.Environ(), "GORACE=atexit_sleep_ms=0", "THREADPRESS_TEST_BUILD="+source+"\n"+f.Output+"\n"+f.CacheDir)
		out, err := child.StdoutPipe()
		must(t, errors.Join(err, child.Start()))
		_, err = bufio.NewReader(out).ReadString('\n')
		must(t, err)
		start := time.Now()
		defer time.AfterFunc(life, func() { _ = child.Process.Kill() }).Stop()
		_ = child.Wait() // killed, most likely
		return time.Since(start)
	}
	whole, random, caught := run(sources[0], time.Hour), rand.New(rand.NewPCG(5, 5)), 0
	for round := range 100 {
		if round%5 == 0 {
			must(t, os.RemoveAll(f.Output))
		}
		run(sources[random.IntN(2)], time.Duration(random.Int64N(int64(whole))))
		if f.has(".threadpress-lock") {
			caught++
		}
		for name, content := range readTree(t, f.Output) {
			if !strings.HasPrefix(name, ".threadpress") && (content != clean[0][name] && content != clean[1][name] || content == "" && clean[0][name]+clean[1][name] != "") {
				t.Fatalf("round %d left %s half written", round, name)
			}
		}
		next := random.IntN(2)
		f.Sources = sources[next : next+1]
		f.build()
		sameTree(t, readTree(t, f.Output), clean[next])
	}
	if caught == 0 {
		t.Error("no build was killed while it ran")
	}
}

// TestWritesThatFail stands in for a full disk with a limit on the size of a file, in the site and the cache alike.
func TestWritesThatFail(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no ulimit")
	}
	t.Parallel()
	f := newFixture(t)
	f.Force = true
	mails := splitMail(synthetic(t, 3, 36))
	earlier, later := "kiln="+f.put("a", strings.Join(mails[:24], "")), "kiln="+f.put("b", strings.Join(mails, ""))
	f.Sources = []string{later}
	want, failed := f.cleanTree(), 0
	for _, blocks := range []string{"0", "2", "16", "64", "256"} {
		f.Sources = []string{earlier}
		f.build()
		before := readTree(t, f.Output)
		child := exec.CommandContext(t.Context(), "sh", "-c", `ulimit -f "$1"; exec "$0" -test.run='^TestKilledBuild$'`, os.Args[0], blocks)
		child.Env = append(os.Environ(), "GORACE=atexit_sleep_ms=0", "THREADPRESS_TEST_BUILD="+later+"\n"+f.Output+"\n"+f.CacheDir)
		if said, err := child.Output(); err != nil {
			failed++
			contains(t, "the error", string(said), "cannot write the site")
			sameTree(t, readTree(t, f.Output), before)
		}
		f.Sources = []string{later}
		f.build()
		sameTree(t, readTree(t, f.Output), want)
	}
	if failed < 3 {
		t.Errorf("only %d builds failed to write", failed)
	}
}

// during has do called once, when a build reaches a stage.
func (f *fixture) during(stage string, do func()) {
	once := sync.OnceFunc(do)
	f.Progress = func(now string, _, _ int) {
		if now == stage {
			once()
		}
	}
}

func TestSecondBuildIsRefused(t *testing.T) {
	t.Parallel()
	f := newFixture(t, kilnPosts()...)
	second := f.Config
	var err error
	f.during("writing", func() { _, err = generator.Build(t.Context(), second) })
	f.build()
	contains(t, "the second build's error", fmt.Sprint(err), "another build")
	sameTree(t, readTree(t, f.Output), f.cleanTree())
}

func TestCancelledBuildLeavesTheSite(t *testing.T) {
	t.Parallel()
	f := newFixture(t, kilnPosts()...)
	f.build()
	before := f.read("")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	f.Title = "Renamed"
	f.during("writing", cancel)
	if _, err := generator.Build(ctx, f.Config); !errors.Is(err, context.Canceled) || f.read("") != before {
		t.Fatalf("the build gave %v, or changed the front page", err)
	}
	f.build()
	sameTree(t, readTree(t, f.Output), f.cleanTree())
}

func TestSourceGrowsDuringBuild(t *testing.T) {
	t.Parallel()
	f := newFixture(t, kilnPosts()...)
	want := f.cleanTree()
	f.during("writing", func() {
		file, err := os.OpenFile(f.Sources[0], os.O_APPEND|os.O_WRONLY, 0)
		if err == nil {
			_, err = file.WriteString(post{id: "late", subject: "Cut off"}.String()[:90])
		}
		if err = errors.Join(err, file.Close()); err != nil {
			t.Error(err)
		}
	})
	f.build()
	sameTree(t, readTree(t, f.Output), want)
}

func TestBadSourceLeavesTheSite(t *testing.T) {
	t.Parallel()
	posts := kilnPosts()
	f := newFixture(t, posts...)
	f.build()
	f.put("kiln.mbox", mboxOf(posts[:8]...))
	f.refuses("drop 2 of the 10", "--force")
	f.put("kiln.mbox", "<html>502 Bad Gateway</html>")
	f.refuses("kiln.mbox")
	f.put("kiln.mbox", mboxOf(posts...)+"From mboxrd@z Thu Jan  1 00:00:00 1970\nFrom: x@example.org\nSubject: Bad\nMessage-ID: <bad@example.org>\nDate: soon\n\n")
	f.Strict = true
	f.refuses("--strict")
	f.Strict = false
	contains(t, "the warning", strings.Join(f.build().Warnings, ""), "kiln.mbox:", "<bad@example.org>")
	f.put("kiln.mbox", mboxOf(posts[:2]...))
	f.Force = true
	f.build()
	sameTree(t, readTree(t, f.Output), f.cleanTree())
}

func TestOtherFilesAreLeftAlone(t *testing.T) {
	t.Parallel()
	f := newFixture(t, kilnPosts()...)
	f.Force = true
	theirs := f.put("public/help/index.html", "mine")
	f.refuses(theirs, "did not write it")
	must(t, os.Remove(theirs))
	f.put("public/CNAME", "example.org")
	f.put("public/all/a2@example.org/notes.txt", "mine")
	f.build()
	f.Layout, f.CacheDir = "minimal", t.TempDir()
	f.build()
	if f.read("CNAME") != "example.org" || f.read("all/a2@example.org/notes.txt") != "mine" || f.has("all/a2@example.org/raw") || f.has("all/a1@example.org") {
		t.Error("the build should remove its own stale files, and no others")
	}
}

func TestUnwritableCacheOnlyWarns(t *testing.T) {
	t.Parallel()
	f := newFixture(t, kilnPosts()...)
	f.CacheDir = filepath.Join(f.put("file", ""), "cache")
	contains(t, "the warnings", strings.Join(f.build().Warnings, ""), "cache could not be saved")
	sameTree(t, readTree(t, f.Output), f.cleanTree())
}
