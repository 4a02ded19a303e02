package main

import (
	"cmp"
	"context"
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
	printWarnings(os.Stderr, result.Warnings)
	if err == nil && !quiet {
		printSummary(os.Stdout, c, result, time.Since(start))
	}
	return result, err
}
