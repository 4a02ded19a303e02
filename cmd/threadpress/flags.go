package main

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/threadpress/threadpress/generator"
)

const sourcesHelp = `A SOURCE is a file or folder of mail, or - for standard input: an mbox, plain or
compressed, a zip or tar, a Maildir, a Pipermail folder, a public-inbox. Sources
make one list; NAME=PATH names it, and several names make several lists.

With no SOURCE, the lists come from content/site.toml, or else each mail file or
folder in content/ is a list. With a SOURCE, the config is read only if -c is given.`

// options are the flags of the commands that read mail. fetch has a few of them.
type options struct {
	command    *cobra.Command
	configFile string
	quiet      bool
	repos      []string
	given      generator.Config
}

// addOptions gives command the shared flags.
func addOptions(command *cobra.Command) *options {
	o := &options{command: command}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVarP(&o.given.Output, "output", "o", "public", "the `folder` that the site is written to")
	flags.StringVarP(&o.configFile, "config", "c", filepath.Join("content", "site.toml"), "the config `file`")
	flags.StringVar(&o.given.BaseURL, "base-url", "", "the `URL` that the site will have, for feeds, sitemap and commands")
	flags.StringVar(&o.given.Title, "title", "", "the `text` that names the site")
	flags.StringVar(&o.given.Layout, "layout", "", "the `layout`: auto (default), or from large to small: full, compact, minimal, packed")
	flags.StringVar(&o.given.Host, "host", "", "fit the limits of this `host`: github-pages, cloudflare-pages, netlify, gitlab-pages")
	flags.StringVar(&o.given.MaxBytes, "max-bytes", "", "fit the site in this `size`, such as 750MB")
	flags.IntVar(&o.given.MaxFiles, "max-files", 0, "fit the site in this `number` of files")
	flags.BoolVar(&o.given.Offline, "offline", false, "write a copy that can be read from a disk, with no server")
	flags.StringVar(&o.given.Addresses, "addresses", "", "the `policy` for mail addresses: show (default), hide, hide-ids")
	flags.StringArrayVar(&o.repos, "repo", nil, "look for applied patches in the git repository at this `path`; may be repeated")
	flags.StringVar(&o.given.CacheDir, "cache", "", "the `folder` that makes updates quick (default: in your cache folder)")
	flags.IntVar(&o.given.Jobs, "jobs", 0, "the `number` of tasks to run at once (default: one a processor)")
	flags.BoolVar(&o.given.Strict, "strict", false, "fail on a warning")
	flags.BoolVar(&o.given.Force, "force", false, "go on even if much mail would vanish, or hidden things would show")
	flags.BoolVar(&o.given.Verbose, "verbose", false, "list every warning")
	flags.BoolVarP(&o.quiet, "quiet", "q", false, "print only warnings and errors")

	// These fail only for a flag that does not exist.
	_ = command.MarkFlagDirname("output")
	_ = command.MarkFlagDirname("cache")
	_ = command.MarkFlagDirname("repo")
	_ = command.MarkFlagFilename("config", "toml")
	for flag, values := range flagValues {
		_ = command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
	}
	return o
}

// flagValues is what a shell offers for the flags that do not take a path.
var flagValues = map[string][]string{
	"layout":    {"auto", "full", "compact", "minimal", "packed"},
	"host":      {"github-pages", "cloudflare-pages", "netlify", "gitlab-pages"},
	"addresses": {"show", "hide", "hide-ids"},
	"base-url":  nil,
	"title":     nil,
	"max-bytes": nil,
	"max-files": nil,
	"jobs":      nil,
}

// usesSiteFolder reports whether the config, pages and templates are read.
func (o *options) usesSiteFolder(sources []string) bool {
	return len(sources) == 0 || o.command.Flags().Changed("config")
}

// config reads the config file, where one applies, and lays the flags over it.
func (o *options) config(sources []string) (generator.Config, error) {
	flags := o.command.Flags()
	var c generator.Config
	if o.usesSiteFolder(sources) {
		var err error
		c, err = generator.LoadConfig(o.configFile)
		if errors.Is(err, fs.ErrNotExist) && !flags.Changed("config") && !isLink(o.configFile) {
			c = generator.Config{ContentDir: "content", TemplatesDir: "templates", StaticDir: "static"}
		} else if err != nil {
			return c, err
		}
	}
	override := func(flag string, key *string, value string) {
		if flags.Changed(flag) {
			*key = value
		}
	}
	override("base-url", &c.BaseURL, o.given.BaseURL)
	override("title", &c.Title, o.given.Title)
	override("layout", &c.Layout, o.given.Layout)
	override("host", &c.Host, o.given.Host)
	override("max-bytes", &c.MaxBytes, o.given.MaxBytes)
	if flags.Changed("max-files") {
		c.MaxFiles = o.given.MaxFiles
	}
	// An unset shell variable must not publish what the config hides.
	if o.given.Addresses != "" {
		c.Addresses = o.given.Addresses
	}
	for _, path := range o.repos {
		c.Repos = append(c.Repos, generator.Repo{Path: path})
	}
	c.Sources, c.Stdin = sources, os.Stdin
	c.Output, c.CacheDir = o.given.Output, o.given.CacheDir
	c.Jobs, c.Strict, c.Force, c.Verbose = o.given.Jobs, o.given.Strict, o.given.Force, o.given.Verbose
	c.Offline = o.given.Offline
	if !flags.Changed("config") {
		c.Warnings = unreadConfigs(o.configFile, o.usesSiteFolder(sources))
	}
	return c, nil
}

// isLink tells a config whose target is missing from no config at all.
func isLink(name string) bool {
	_, err := os.Readlink(name)
	return err == nil
}
