package main

import (
	"context"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/threadpress/threadpress/generator"
)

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
		printWarnings(os.Stderr, result.Warnings)
		return err
	}
	return command
}
