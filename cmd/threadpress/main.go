// Threadpress turns mailing-list archives into a static site.
//
//	threadpress build    [SOURCE...]   write the site
//	threadpress serve    [SOURCE...]   build, preview on 127.0.0.1, rebuild on change
//	threadpress messages [SOURCE...]   print each message as understood, as JSON Lines
//	threadpress spam     [SOURCE...]   print the messages that look like spam
//	threadpress fetch    [URL...]      copy new mail from where a list lives
//	threadpress init     [DIR]         start a site folder, with its GitHub Pages workflow
//	threadpress version
//
// The exit status is 0 for success, 1 for failure and 2 for wrong usage. The
// work is done by package generator; docs/commands.md is the manual.
package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
)

const (
	exitFailed = 1
	exitUsage  = 2
)

// A usageError is a mistake in the command line.
type usageError string

func (e usageError) Error() string        { return string(e) }
func (e usageError) Is(target error) bool { return target == fs.ErrInvalid }

// stopGrace is how long an interrupted command has to tidy up. A build that is
// cut short after that, say while it waits on a pipe, is mended by the next.
const stopGrace = 500 * time.Millisecond

func main() {
	tuneCollector()
	os.Exit(run())
}

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	// Whatever fails before a command starts is a mistake in the command line.
	root, started := rootCommand(), false
	root.PersistentPreRun = func(*cobra.Command, []string) { started = true }
	status := make(chan int, 1)
	go func() {
		command, err := root.ExecuteContextC(ctx)
		switch {
		case err == nil:
			status <- 0
		case ctx.Err() != nil:
			status <- interrupted()
		case !started || errors.Is(err, fs.ErrInvalid):
			fmt.Fprintf(os.Stderr, "threadpress: %s\nRun \"%s --help\" for usage.\n", strings.TrimSpace(err.Error()), command.CommandPath())
			status <- exitUsage
		default:
			fmt.Fprintln(os.Stderr, "threadpress:", err)
			status <- exitFailed
		}
	}()

	select {
	case code := <-status:
		return code
	case <-ctx.Done():
	}
	select {
	case code := <-status:
		return code
	case <-time.After(stopGrace):
		return interrupted()
	}
}

func interrupted() int {
	if isTerminal(os.Stderr) {
		fmt.Fprintln(os.Stderr) // The line may hold ^C, or the progress bar.
	}
	fmt.Fprintln(os.Stderr, "threadpress: interrupted; run the command again to finish")
	return exitFailed
}

func rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "threadpress",
		Short: "Turn mailing-list archives into a static site",
		Long: `Threadpress turns mailing-list archives into a static site, with threads,
patch review, search and feeds. Any web host can serve it.`,
		Example: `  threadpress serve list.mbox             look at an archive in your browser
  threadpress build list.mbox -o public   write its site into public/
  threadpress init my-archive             start a site that publishes itself`,
		Version:       "see the template", // Any text gives the command a --version flag.
		SilenceErrors: true,
		SilenceUsage:  true,

		// With no command there is nothing to do, and a script should notice.
		Args: func(root *cobra.Command, args []string) error {
			if len(args) == 0 {
				root.Println(root.UsageString())
				return errors.New("name a command")
			}
			return unknownCommand(root, args[0])
		},
		Run:                        func(*cobra.Command, []string) {},
		SuggestionsMinimumDistance: 2,
	}
	cobra.AddTemplateFunc("version", version)
	root.SetVersionTemplate("threadpress {{version}}\n")
	root.SetUsageTemplate(strings.Replace(root.UsageTemplate(), "{{if .Runnable}}", "{{if and .Runnable .HasParent}}", 1))
	root.AddCommand(buildCommand(), serveCommand(), messagesCommand(), spamCommand(), fetchCommand(), initCommand(), versionCommand())
	return root
}

func unknownCommand(root *cobra.Command, word string) error {
	if near := root.SuggestionsFor(word); len(near) > 0 {
		return fmt.Errorf("unknown command %q; did you mean %q?", word, near[0])
	}
	if _, err := os.Stat(word); err == nil {
		return fmt.Errorf("unknown command %q; to make a site of it, run \"threadpress build %s\"", word, word)
	}
	return fmt.Errorf("unknown command %q", word)
}
