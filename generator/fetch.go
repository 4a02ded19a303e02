package generator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/threadpress/threadpress/generator/internal/fetch"
	"github.com/threadpress/threadpress/generator/internal/settings"
	"github.com/threadpress/threadpress/generator/internal/warning"
)

// FetchOptions say what [Fetch] is to do. The zero value updates every list
// that has a fetch key or a fetched folder, and every [Repo] that has a URL. It may gain fields.
type FetchOptions struct {
	// URLs are URL or NAME=URL, as on the command line. If there are any, only
	// they are fetched, and their folders remember them.
	URLs []string
	// FindOnly stores nothing, and reports the lists at each of URLs, which
	// then have no NAME and may be the front pages of servers. One without "://"
	// is a file or folder, and each list there has its absolute path for a URL.
	FindOnly bool
	// IfAny makes it no error that the site has no list to fetch.
	IfAny bool
}

// FetchResult says what [Fetch] did. It is filled in also beside an error.
type FetchResult struct {
	// Lists has an element for each URL of each list.
	Lists []FetchedList
	// Repos has an element for each repository that is mirrored.
	Repos []FetchedRepo
	// Warnings are as in [Result].
	Warnings []string
}

// A FetchedList is a list at one URL.
type FetchedList struct {
	Name, URL string
	// Added and Deleted count the messages that were stored and taken out, and
	// LeftOut those that were not the list's.
	Added, Deleted, LeftOut int
	// Err is why the list is not up to date. What was counted is still stored.
	Err error
	// These are what the server tells of the list's keys in site.toml. Only FindOnly sets them.
	Title, Description, Address, Charset, OldPipermail, OldHyperKitty string
	// Mbox is the path of Mailman's own mbox of a list on disk, if it has one. It can
	// hold mail that was taken off the web, so it is for the owner to add to the sources.
	Mbox string
}

// A FetchedRepo is the mirror of a [Repo] that has a URL.
type FetchedRepo struct {
	URL string
	// Changed says that the mirror is new, or that a branch or tag of it is not as it was.
	Changed bool
	// Err is why it is not up to date.
	Err error
}

// Fetch copies new mail from where each list lives into a folder of its name in
// c.ContentDir, which [Build] then reads, and mirrors each [Repo] that has a URL.
// It is the only function that uses the network.
//
// A list that fails does not stop the others, and the error joins all
// of theirs. However it ends, no mail is lost, and the next call goes on from there.
func Fetch(ctx context.Context, c Config, o FetchOptions) (result FetchResult, err error) {
	options := fetch.Options{Limits: fetch.DefaultLimits, UserAgent: userAgent(), Progress: c.Progress}
	var warnings warning.Set
	defer func() { result.Warnings = warnings.Report(c.Verbose) }()
	if o.FindOnly {
		result.Lists, err = findLists(ctx, o.URLs, options, &warnings)
		return result, err
	}
	lists, err := settings.Config(c).ListsToFetch(o.URLs, fetch.NameOf)
	var repos []settings.Repo
	if len(o.URLs) == 0 {
		repos = settings.Config(c).ReposToFetch()
	}
	if mayBeNone := o.IfAny || len(repos) > 0; err != nil && (!mayBeNone || !errors.Is(err, settings.ErrNothingToFetch)) {
		return result, err
	}
	var failures []error
	for _, list := range lists {
		if ctx.Err() != nil {
			break
		}
		for _, done := range fetch.Update(ctx, list, options) {
			warnings.Merge(done.Warnings)
			result.Lists = append(result.Lists, FetchedList{Name: done.List, URL: done.URL, Added: done.Added, Deleted: done.Deleted, LeftOut: done.LeftOut, Err: done.Err})
			if done.Err != nil {
				failures = append(failures, fmt.Errorf("%s: %w", done.List, done.Err))
			}
		}
	}
	for _, repo := range repos {
		if ctx.Err() != nil {
			break
		}
		changed, err := fetch.Mirror(ctx, repo.URL, repo.Path, options)
		result.Repos, failures = append(result.Repos, FetchedRepo{URL: repo.URL, Changed: changed, Err: err}), append(failures, err)
	}
	return result, cmp.Or(ctx.Err(), errors.Join(failures...))
}

func findLists(ctx context.Context, urls []string, options fetch.Options, warnings *warning.Set) (lists []FetchedList, err error) {
	var all []fetch.Found
	for _, url := range urls {
		found, more, err := fetch.Find(ctx, url, options)
		if warnings.Merge(more); err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	told := make([]settings.List, len(all))
	for i, f := range all {
		told[i] = settings.List{Name: f.Name, Title: f.Title, Description: f.Description, Address: f.Address, OldPipermail: f.OldPipermail, OldHyperKitty: f.OldHyperKitty}
	}
	for i, l := range settings.Usable(told) {
		lists = append(lists, FetchedList{
			Name: l.Name, URL: all[i].URL, Title: l.Title, Description: l.Description, Address: l.Address, Charset: all[i].Charset,
			OldPipermail: l.OldPipermail, OldHyperKitty: l.OldHyperKitty, Mbox: all[i].Mbox,
		})
	}
	return lists, nil
}

// userAgent tells a server's owner which program is asking, and why.
func userAgent() string {
	version := "devel"
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if strings.HasSuffix(module.Path, "/threadpress") && strings.HasPrefix(module.Version, "v") {
				version = module.Version[1:]
			}
		}
	}
	return "threadpress/" + version + " (mailing-list archiver)"
}
