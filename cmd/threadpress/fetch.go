package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/threadpress/threadpress/generator"
)

func fetchCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "fetch [[NAME=]URL...]",
		Short: "Copy new mail from where a list lives",
		Long: `Copy a list's new mail into content/NAME/, which remembers the URL. With no URL,
update every such folder, and every list that has a fetch key in the config,
and mirror every [[repo]] that has a url.

A URL is that of a public-inbox, Pipermail, HyperKitty or Pony Mail archive, of an
mbox or a folder of them, nntp(s)://HOST/GROUP, or imap(s)://USER@HOST/FOLDER.
A password comes from THREADPRESS_PASSWORD or ~/.netrc.

A fetch can be stopped at any time, and the next goes on from there.`,
		Example: `  threadpress fetch dev=https://lists.example.org/pipermail/dev/
  threadpress fetch && threadpress build`,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	o := &options{command: command}
	command.Flags().StringVarP(&o.configFile, "config", "c", filepath.Join("content", "site.toml"), "the config `file`; the mail is kept beside it")
	command.Flags().BoolVarP(&o.quiet, "quiet", "q", false, "print only warnings and errors")
	command.Flags().BoolVar(&o.given.Verbose, "verbose", false, "list every warning")
	ifAny := command.Flags().Bool("if-any", false, "do not fail if the site has no list to fetch")
	_ = command.MarkFlagFilename("config", "toml") // fails only for a flag that does not exist
	command.RunE = func(command *cobra.Command, urls []string) error {
		c, err := o.config(nil)
		if err != nil {
			return err
		}
		start := time.Now()
		result, err := runFetch(command.Context(), c, generator.FetchOptions{URLs: urls, IfAny: *ifAny}, o.quiet)
		tried := len(result.Lists)+len(result.Repos) > 0
		if tried && !o.quiet && command.Context().Err() == nil {
			printFetched(os.Stdout, c, result, time.Since(start))
		}
		if err != nil && tried {
			// Each list's failure gets a line like the first, and none is a mistake in the command line.
			return errors.New(strings.ReplaceAll(err.Error(), "\n", "\nthreadpress: "))
		}
		return err
	}
	return command
}

// runFetch shows the progress and the warnings of a fetch.
func runFetch(ctx context.Context, c generator.Config, o generator.FetchOptions, quiet bool) (generator.FetchResult, error) {
	shown := newProgress(os.Stderr)
	if !quiet {
		c.Progress = shown.update
	}
	result, err := generator.Fetch(ctx, c, o)
	shown.clear()
	printWarnings(os.Stderr, result.Warnings)
	return result, err
}

func printFetched(w io.Writer, c generator.Config, r generator.FetchResult, took time.Duration) {
	added := 0
	for _, l := range r.Lists {
		added += l.Added
	}
	fmt.Fprintf(w, "Fetched %s into %s in %.1f s\n", count(added, "new message"), c.ContentDir, took.Seconds())
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, l := range r.Lists {
		var parts []string
		if l.Added > 0 {
			parts = append(parts, number(l.Added)+" new")
		}
		if l.Deleted > 0 {
			parts = append(parts, number(l.Deleted)+" deleted by the server")
		}
		if l.LeftOut > 0 {
			parts = append(parts, number(l.LeftOut)+" left out as not the list's")
		}
		if l.Err != nil {
			parts = append(parts, "failed")
		} else if parts == nil {
			parts = []string{"nothing new"}
		}
		fmt.Fprintf(table, "  %s\t%s\t%s\n", l.Name, strings.Join(parts, ", "), l.URL)
	}
	for _, repo := range r.Repos {
		outcome := "nothing new"
		if repo.Err != nil {
			outcome = "failed"
		} else if repo.Changed {
			outcome = "mirrored"
		}
		fmt.Fprintf(table, "  [[repo]]\t%s\t%s\n", outcome, repo.URL)
	}
	_ = table.Flush()
}
