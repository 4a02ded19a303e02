package main

import (
	"cmp"
	"context"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/threadpress/threadpress/generator"
)

func buildCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "build [SOURCE...]",
		Short: "Write the site",
		Long:  "Write the site, or bring it up to date.\n\n" + sourcesHelp,
		Example: `  threadpress build list.mbox -o public
  threadpress build dev=dev.mbox.gz users=Maildir --title "Kiln lists"
  threadpress build --host github-pages
  zcat 2024-*.txt.gz | threadpress build dev=-`,
	}
	o := addOptions(command)
	withheldFile := command.Flags().String("withheld", "", "write to this `file` what the site keeps from its readers, or \"nothing\"")
	command.RunE = func(command *cobra.Command, sources []string) error {
		c, err := o.config(sources)
		if err != nil {
			return err
		}
		result, err := build(command.Context(), c, o.quiet)
		if err != nil || *withheldFile == "" {
			return err
		}
		return os.WriteFile(*withheldFile, []byte(cmp.Or(strings.Join(result.Withheld, ", "), "nothing")+"\n"), 0o666)
	}
	return command
}

// build runs one build and tells the user how it goes.
func build(ctx context.Context, c generator.Config, quiet bool) (generator.Result, error) {
	start := time.Now()
	shown := newProgress(os.Stderr)
	if !quiet {
		c.Progress = shown.update
	}
	result, err := generator.Build(ctx, c)
	shown.clear()
	printWarnings(os.Stderr, result)
	if err == nil && !quiet {
		printSummary(os.Stdout, c, result, time.Since(start))
	}
	return result, err
}

func messagesCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "messages [SOURCE...]",
		Short: "Print each message as understood, as JSON Lines",
		Long: `Print one JSON object for each distinct message, oldest first, after removal
and address hiding. No site is written.

` + sourcesHelp,
		Example: `  threadpress messages list.mbox | jq -r .subject
  threadpress messages | jq 'select(.series.version > 1) | .url'`,
	}
	return printing(command, generator.Messages)
}

func spamCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "spam [SOURCE...]",
		Short: "Print the messages that look like spam",
		Long: `Print a line for each message that looks like spam: its ID, then # and its date,
sender, subject and the reason. Nothing is removed. Read the lines, and add those
that are spam to the file that remove_file names in the config.

` + sourcesHelp,
		Example: `  threadpress spam list.mbox
  threadpress spam > suspects.txt`,
	}
	return printing(command, generator.Spam)
}

// printing makes command one that writes to standard output, and no site.
func printing(command *cobra.Command, write func(context.Context, generator.Config, io.Writer) (generator.Result, error)) *cobra.Command {
	o := addOptions(command)
	command.RunE = func(command *cobra.Command, sources []string) error {
		c, err := o.config(sources)
		if err != nil {
			return err
		}
		result, err := write(command.Context(), c, os.Stdout)
		printWarnings(os.Stderr, result)
		return err
	}
	return command
}
