// Bench times threadpress beside its peers, on any mbox or on an invented one,
// and prints two Markdown tables: the runs, and the ratios between them. Run it
// in the repository, on an idle machine:
//
//	go run ./generator/internal/bench -repo ../kiln list.mbox
//	go run ./generator/internal/bench -parts first,cp,update -generate 300000
//	go run ./generator/internal/bench -parts attachments,scale
//
// parts.go lists the parts. MHonArc and public-inbox run if they are installed.
//
// CPU time includes child processes, and peak memory is that of the largest one.
// Before each timed run the disks are synced and left to settle. Nothing is
// deleted until the end, because ext4 is slow to reuse the inodes that it has
// just freed. For the same reason, use -keep when another benchmark follows.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"time"
)

type options struct {
	mbox, binary, layout, host, repo, dir string
	parts                                 []part
	generate, scale                       int
	attachment                            int64 // bytes of each small one
	seed                                  uint64
	settle                                time.Duration
	keep                                  bool
}

func main() {
	o := options{parts: allParts, attachment: 5e6}
	flag.Func("parts", "run only this comma-separated `list` of parts", func(list string) (err error) {
		o.parts, err = chooseParts(list)
		return err
	})
	flag.IntVar(&o.generate, "generate", 0, "invent an mbox of `N` messages")
	flag.IntVar(&o.scale, "scale", 10000, "the scale part builds `N` invented messages, and ten times as many")
	flag.Uint64Var(&o.seed, "seed", 1, "seed for invented mail")
	flag.StringVar(&o.binary, "binary", "", "the threadpress to time (default: build it)")
	flag.StringVar(&o.layout, "layout", "full", "threadpress's --layout")
	flag.StringVar(&o.host, "host", "github-pages", "threadpress's --host, for the auto part")
	flag.StringVar(&o.repo, "repo", "", "threadpress's --repo, for every build of the mbox")
	flag.StringVar(&o.dir, "dir", os.TempDir(), "where to make the work folder")
	flag.BoolVar(&o.keep, "keep", false, "leave the work folder behind")
	flag.DurationVar(&o.settle, "settle", 3*time.Second, "pause before each timed run")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "Usage: bench [FLAG...] MBOX\n       bench [FLAG...] -generate N")
		flag.PrintDefaults()
		fmt.Fprintln(os.Stderr, "Parts:")
		for _, p := range allParts {
			fmt.Fprintf(os.Stderr, "  %-13s %s\n", p.name, p.about)
		}
	}
	flag.Parse()
	if o.mbox = flag.Arg(0); flag.NArg() > 1 || o.needsMbox() && (o.mbox != "") == (o.generate > 0) {
		flag.Usage()
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, o, os.Stdout, os.Stderr)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (o options) needsMbox() bool {
	return slices.ContainsFunc(o.parts, func(p part) bool { return !p.ownMail })
}

// run does the benchmark. If a program fails, the rows before it are still printed.
func run(ctx context.Context, o options, stdout, progress io.Writer) (err error) {
	b := &bench{options: o, progress: progress}
	if b.dir, err = filepath.Abs(o.dir); err != nil {
		return err
	}
	if b.dir, err = os.MkdirTemp(b.dir, "threadpress-bench-"); err != nil {
		return fmt.Errorf("%w; choose another folder with -dir", err)
	}
	b.say("working in " + b.dir)
	if !o.keep {
		defer func() { err = errors.Join(err, os.RemoveAll(b.dir)) }()
	}
	err = b.prepare(ctx)
	for _, p := range o.parts {
		if err == nil {
			err = p.run(b, ctx)
		}
	}
	if len(b.results) > 0 {
		_, writeErr := io.WriteString(stdout, b.report())
		err = errors.Join(err, writeErr)
	}
	return err
}
