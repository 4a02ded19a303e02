// Package settings checks a site's configuration, fills in its defaults and
// finds its lists.
//
// [Load] reads a site.toml into a [Config], and [Config.Resolve] makes
// [Settings] of that. Later stages see only Settings, in which every value is
// valid and has one spelling, so none of them checks a value or supplies a
// default. A Config is never changed, and the only folder made is the default
// cache.
//
// To add a key, give Config and generator.Config the same field, check its value
// in check.go, and carry it into Settings in Resolve. The decoder, the messages
// for misspelt keys and the line numbers in errors follow from the field's tag.
// The compiler finds a field that only one Config has, and the tests find a key
// that does not reach Settings. A new table is a struct declared here, for which
// package generator has an alias. A new key of a list goes in [ListOptions].
package settings

import (
	"cmp"
	"io"
	"os"
	"runtime"
	"slices"

	"github.com/threadpress/threadpress/generator/internal/host"
	"github.com/threadpress/threadpress/generator/internal/redact"
	"github.com/threadpress/threadpress/generator/internal/route"
)

// Untitled is the English title of a site of several lists that was given none.
const Untitled = "Mailing list archives"

// Settings are all that a build needs to know besides the mail.
type Settings struct {
	Title, Description, SiteID string
	// BaseURL is empty or ends in a slash.
	BaseURL string
	// Layout is route.Auto only if there are limits.
	Layout route.Layout
	// Host may be empty. Limits are its limits, or the owner's where those are lower.
	Host   string
	Limits host.Footprint
	// Privacy always has its Addresses filled in.
	Privacy redact.Policy
	// RemoveFile's entries are among those of Privacy.Remove.
	RemoveFile           RemoveFile
	Search, SearchQuotes bool
	// Language is a tag in its usual spelling. Logo is empty, or a path under StaticDir.
	Language, Logo string
	// Mailmap is empty, or the path of a file.
	Mailmap                  string
	People, NoIndex, Offline bool
	// Lists holds at least one list, and no two whose names differ only in case.
	Lists []List
	// Repos are those in which patches are looked for.
	Repos []Repo
	// Redirects are in the order of their paths.
	Redirects []Redirect
	// FetchedAsUser says that some mail was fetched from a subscriber's account.
	FetchedAsUser bool
	// Deleted has the messages that fetch took out because their server deleted
	// them: the first 48 bits of each ID's SHA-256.
	Deleted []uint64

	ContentDir, TemplatesDir, StaticDir, Output string
	// CacheDir is the cache folder, which several sites may share.
	CacheDir string
	// SiteCacheDir is the folder in CacheDir that belongs to Output. It may not exist yet.
	SiteCacheDir string

	Jobs                   int
	Strict, Force, Verbose bool
	Stdin                  io.Reader
	// Warnings tell of what is allowed but probably not meant.
	Warnings []string
}

// HasLimits reports whether there is anything that the site must fit.
func (s Settings) HasLimits() bool { return s.Limits != host.Footprint{} }

// ListNames returns the name of each list.
func (s Settings) ListNames() []string {
	names := make([]string, len(s.Lists))
	for i, list := range s.Lists {
		names[i] = list.Name
	}
	return names
}

// A List is one mailing list of the site.
type List struct {
	Name, Title, Description, Address string
	// Sources are paths that exist, or "-" for standard input.
	Sources []string
	Charset string
	Closed  bool
	// OldPipermail and OldHyperKitty are empty, or paths with no slash at either end.
	OldPipermail, OldHyperKitty string
	// Fetch holds URLs of a kind that can be fetched. None has a password.
	Fetch []string
	// ListID is empty, or the List-Id that all the list's mail must have, in
	// lower case and with no brackets.
	ListID string
	// OldNames are valid names that no other list has or had.
	OldNames []string
	// HeadersOnly says that only reply headers make its threads: none is guessed.
	HeadersOnly bool
	// Text is "auto", "prose" or "mono".
	Text string

	hasTable bool
	bulk     redact.BulkRule
}

// Resolve checks c, fills in every default and finds the mail. The error for a
// value that its key cannot have matches fs.ErrInvalid.
func (c Config) Resolve() (Settings, error) {
	c, err := c.checked()
	if err != nil {
		return Settings{}, err
	}
	if c.Offline {
		if c, err = c.forOffline(); err != nil {
			return Settings{}, err
		}
	}
	c.Output = cmp.Or(c.Output, "public")
	if c.CacheDir == "" {
		if c.CacheDir, err = defaultCacheDir(); err != nil {
			return Settings{}, err
		}
	}
	if err := c.checkFolders(); err != nil {
		return Settings{}, err
	}

	lists, warnings, err := c.findLists()
	if err != nil {
		return Settings{}, err
	}
	for i := range lists {
		lists[i] = c.withDefaults(lists[i])
		lists[i].Title = cmp.Or(lists[i].Title, lists[i].Name)
	}
	if err := cmp.Or(checkOldNames(lists), c.checkOutput(lists)); err != nil {
		return Settings{}, err
	}
	removeFile, listed, err := readRemoveFile(c.RemoveFile)
	if err != nil {
		return Settings{}, err
	}
	repos, err := c.repos(lists)
	if err != nil {
		return Settings{}, err
	}
	redirects, _ := c.redirects() // they have been checked
	defaultTitle := Untitled
	if len(lists) == 1 {
		defaultTitle = lists[0].Title
	}
	layout, limits := route.LayoutNamed(c.Layout), c.limits()
	if layout == route.Auto && limits == (host.Footprint{}) {
		layout = route.Full
	}
	return Settings{
		Title:       cmp.Or(c.Title, defaultTitle),
		Description: c.Description,
		SiteID:      c.SiteID,
		BaseURL:     c.BaseURL,
		Layout:      layout,
		Host:        c.Host,
		Limits:      limits,
		Privacy: redact.Policy{
			Addresses:     cmp.Or(c.Addresses, "show"),
			ShowAddresses: c.ShowAddresses,
			AllHeaders:    c.Headers == "all",
			Remove:        slices.Concat(c.Remove, listed),
			RemoveFrom:    c.RemoveFrom,
			Bulk:          bulkRules(lists),
			Edits:         c.edits(),
			Anonymise:     c.Anonymise,
		},
		RemoveFile:    removeFile,
		Search:        c.Search == nil || *c.Search,
		SearchQuotes:  c.SearchQuotes,
		Language:      cmp.Or(c.Language, "en"),
		Logo:          c.Logo,
		Mailmap:       c.Mailmap,
		People:        c.People == nil || *c.People,
		NoIndex:       c.NoIndex,
		Offline:       c.Offline,
		Lists:         lists,
		Repos:         repos,
		Redirects:     redirects,
		Deleted:       c.deletedByServers(),
		ContentDir:    c.ContentDir,
		TemplatesDir:  c.TemplatesDir,
		StaticDir:     c.StaticDir,
		Output:        c.Output,
		CacheDir:      c.CacheDir,
		SiteCacheDir:  siteCacheDir(c.CacheDir, c.Output),
		Jobs:          cmp.Or(c.Jobs, runtime.GOMAXPROCS(0)),
		Strict:        c.Strict,
		Force:         c.Force,
		Verbose:       c.Verbose,
		FetchedAsUser: c.fetchedAsUser(),
		Stdin:         cmp.Or[io.Reader](c.Stdin, os.Stdin),
		Warnings:      slices.Concat(c.Warnings, warnings, c.unusedOptions()),
	}, nil
}
