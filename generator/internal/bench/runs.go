package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
)

const (
	firstRun     = "first build"
	unchangedRun = "no change"
)

// A bench is one benchmark under way. Its dir is the work folder.
type bench struct {
	options
	input       input
	progress    io.Writer
	results     []result
	comparisons []comparison
}

func (b *bench) path(name string) string { return filepath.Join(b.dir, name) }

func (b *bench) say(text string) { fmt.Fprintln(b.progress, "bench:", text) }

// installed reports whether a program is there to be run, and says so if not.
func (b *bench) installed(program string) bool {
	_, err := exec.LookPath(program)
	if err != nil {
		b.say("skipping " + program + ", which is not installed")
	}
	return err == nil
}

// prepare makes the binary and the mbox, unless they were given.
func (b *bench) prepare(ctx context.Context) (err error) {
	if b.binary == "" {
		b.binary = b.path("threadpress.exe") // Windows needs the suffix
		b.say("building threadpress")
		if err := execute(exec.CommandContext(ctx, "go", "build", "-o", b.binary, "github.com/threadpress/threadpress/cmd/threadpress")); err != nil {
			return fmt.Errorf("%w\nRun this in the repository, or give -binary", err)
		}
	}
	if !b.needsMbox() {
		return nil
	}
	if b.generate > 0 {
		b.mbox = b.path("generated.mbox")
		b.say("generating " + b.mbox)
		if err := generate(b.mbox, b.seed, b.generate); err != nil {
			return err
		}
	}
	if b.mbox, err = filepath.Abs(b.mbox); err != nil {
		return err
	}
	b.input, err = readInput(b.mbox)
	return err
}

// build returns the command that builds a site, with every feature on. Later flags win.
func (b *bench) build(ctx context.Context, mbox, site string, flags ...string) *exec.Cmd {
	args := []string{"build", "--quiet", "--layout", b.layout, "--base-url", "https://lists.example.org/", "--output", site, "--cache", site + "-cache", "list=" + mbox}
	return exec.CommandContext(ctx, b.binary, append(args, flags...)...)
}

// buildList is build for the list under test, which may have a repository.
func (b *bench) buildList(ctx context.Context, mbox, site string, flags ...string) *exec.Cmd {
	if b.repo != "" {
		flags = append(flags, "--repo", b.repo)
	}
	return b.build(ctx, mbox, site, flags...)
}

// measureList times a build of the whole list into a folder of the work folder.
func (b *bench) measureList(ctx context.Context, name, folder string, flags ...string) error {
	return b.measure(ctx, name, b.buildList(ctx, b.mbox, b.path(folder), flags...), b.path(folder))
}

func (b *bench) first(ctx context.Context) error {
	if err := b.measureList(ctx, firstRun, "site"); err != nil {
		return err
	}
	b.compare("no change, as a share of a first build", share, unchangedRun, firstRun)
	return b.measureList(ctx, unchangedRun, "site")
}

func (b *bench) packed(ctx context.Context) error {
	return b.measureList(ctx, "first build, `packed`", "packed", "--layout", "packed")
}

func (b *bench) auto(ctx context.Context) error {
	return b.measureList(ctx, "first build, `auto` for "+b.host, "auto", "--layout", "auto", "--host", b.host)
}

// update uses a site and a cache of its own, which have never seen the new mail.
func (b *bench) update(ctx context.Context) error {
	mbox, site := b.path("growing.mbox"), b.path("growing")
	b.say("building a site without the newest messages")
	if err := b.input.appendTo(mbox, 0, b.input.heldFrom); err != nil {
		return err
	}
	if err := execute(b.buildList(ctx, mbox, site)); err != nil {
		return err
	}
	if err := b.input.appendTo(mbox, b.input.heldFrom, b.input.size); err != nil {
		return err
	}
	name := fmt.Sprintf("%d new messages", b.input.held)
	b.compare(name+", as a share of a first build", share, name, firstRun)
	return b.measure(ctx, name, b.buildList(ctx, mbox, site), site)
}

func (b *bench) floor(ctx context.Context) error {
	if !b.installed("cp") {
		return nil
	}
	const name = "`cp -r` of the site"
	out := b.path("copy")
	b.compare("first build, against `cp -r` of its output", times, firstRun, name)
	return b.measure(ctx, name, exec.CommandContext(ctx, "cp", "-r", b.path("site"), out), out)
}

func (b *bench) attachments(ctx context.Context) error {
	mbox, site := b.path("attachments.mbox"), b.path("attachments")
	if err := writeAttachments(mbox, b.attachment); err != nil {
		return err
	}
	name := fmt.Sprintf("%d attachments of %s and one of %s in a thread", smallAttachments, megabytes(b.attachment), megabytes(10*b.attachment))
	b.compare("peak memory, "+name, memory, name, name)
	return b.measure(ctx, name, b.build(ctx, mbox, site), site)
}

// growth builds invented mail and ten times as much, and then the larger site again.
func (b *bench) growth(ctx context.Context) error {
	var names []string
	var mbox, site string
	for _, n := range []int{b.scale, 10 * b.scale} {
		site = b.path(fmt.Sprint("scale-", n))
		mbox, names = site+".mbox", append(names, fmt.Sprintf("first build, %d invented messages", n))
		b.say("generating " + mbox)
		if err := generate(mbox, b.seed, n); err != nil {
			return err
		}
		if err := b.measure(ctx, names[len(names)-1], b.build(ctx, mbox, site), site); err != nil {
			return err
		}
	}
	again := fmt.Sprintf("no change, %d invented messages", 10*b.scale)
	b.compare("a first build of ten times the mail", times, names[1], names[0])
	b.compare(again+", as a share of a first build", share, again, names[1])
	return b.measure(ctx, again, b.build(ctx, mbox, site), site)
}

func (b *bench) mhonarc(ctx context.Context) error {
	if !b.installed("mhonarc") {
		return nil
	}
	out := b.path("mhonarc")
	if err := os.Mkdir(out, 0o755); err != nil {
		return err
	}
	b.compare("MHonArc, against a first build", times, "MHonArc", firstRun)
	return b.measure(ctx, "MHonArc", exec.CommandContext(ctx, "mhonarc", "-quiet", "-outdir", out, b.mbox), out)
}

// importMbox is public-inbox's bulk import, which has no command of its own.
const importMbox = `my $i = PublicInbox::Config->new->lookup_name("list"); $i->{-no_fsync} = 1; binmode STDIN;
PublicInbox::InboxWritable->new($i)->import_mbox(\*STDIN, "mboxrd")`

func (b *bench) publicInbox(ctx context.Context) error {
	if !b.installed("public-inbox-init") {
		return nil
	}
	out := b.path("public-inbox")
	env := append(os.Environ(), "PI_CONFIG="+b.path("public-inbox.config"))
	create := exec.CommandContext(ctx, "public-inbox-init", "-V2", "-L", "full", "list", out, "http://127.0.0.1/list", "list@example.org")
	create.Env = env
	if err := execute(create); err != nil {
		return err
	}
	mbox, err := os.Open(b.mbox)
	if err != nil {
		return err
	}
	defer mbox.Close()
	load := exec.CommandContext(ctx, "perl", "-MPublicInbox::Config", "-MPublicInbox::InboxWritable", "-e", importMbox)
	load.Env, load.Stdin = env, mbox
	const name = "public-inbox, import with search"
	b.compare("public-inbox, against a first build", times, name, firstRun)
	return b.measure(ctx, name, load, out)
}
