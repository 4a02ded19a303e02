// Package generator turns mailing-list archives into a static site.
//
// [LoadConfig] reads a site.toml, [Fetch] copies new mail from where the lists
// live, [Build] writes the site, [Messages] prints each message as it is
// understood, and [Spam] those that look like spam. Equal input gives equal
// bytes, whatever the clock, the number of jobs or the cache.
//
// # Compatibility
//
// A program that is written against one release keeps compiling and working with
// every later one. [Config] and [Result] may gain fields, whose zero values keep
// the old behaviour, so name the fields in their literals. The element type of
// Config.Lists never changes. The wording of errors and warnings may.
package generator

import (
	"cmp"
	"context"

	"github.com/threadpress/threadpress/generator/internal/assemble"
	"github.com/threadpress/threadpress/generator/internal/commits"
	"github.com/threadpress/threadpress/generator/internal/edit"
	"github.com/threadpress/threadpress/generator/internal/guard"
	"github.com/threadpress/threadpress/generator/internal/guess"
	"github.com/threadpress/threadpress/generator/internal/job"
	"github.com/threadpress/threadpress/generator/internal/oldlink"
	"github.com/threadpress/threadpress/generator/internal/output"
	"github.com/threadpress/threadpress/generator/internal/people"
	"github.com/threadpress/threadpress/generator/internal/plan"
	"github.com/threadpress/threadpress/generator/internal/scan"
	"github.com/threadpress/threadpress/generator/internal/series"
)

// Build writes the site that c describes, or brings it up to date. If it fails,
// a site that was there is left as it was, unless the failure came while the
// finished files were being moved into place; the next build then mends it.
func Build(ctx context.Context, c Config) (result Result, err error) {
	s, err := c.settings()
	if err != nil {
		return result, err
	}
	tally := newTally(s)
	defer func() { result = tally.result() }()
	design, err := plan.LoadDesign(s)
	if tally.warnings.Merge(design.Warnings()); err != nil {
		return result, err
	}
	site, err := output.Open(s.Output, s.Force)
	if err != nil {
		return result, err
	}
	defer func() { site.Close(ctx.Err() != nil) }()
	if s, err = scan.FollowLinks(ctx, s); err != nil {
		return result, err
	}
	jobCache, notes := job.LoadCache(s.SiteCacheDir, site), scan.LoadNotes(s)
	repos, err := commits.OpenRepositories(ctx, s)
	if err != nil {
		return result, err
	}
	defer repos.Close()
	raw, err := scan.Split(ctx, s, notes, c.Progress)
	if tally.warnings.Merge(raw.Warnings); err != nil {
		return result, err
	}
	defer raw.Close()
	last := loadLastBuild(s, design, raw, repos, site)
	if standing := last.standing(jobCache); standing != nil {
		tally.repeat(*standing)
		defer tally.awaitSaving(notes().StartSaving(ctx))
		defer tally.awaitSaving(jobCache().StartSaving(ctx))
		return result, nil
	}

	scanCache, guessCache, commitCache := scan.LoadCache(s), guess.LoadCache(s), commits.LoadCache(s)
	mail, err := scan.Decode(ctx, s, raw, scanCache, c.Progress)
	if tally.warnings.Merge(mail.Warnings); err != nil {
		return result, err
	}
	parents, err := guess.Parents(ctx, s, mail, guessCache)
	if err != nil {
		return result, err
	}
	threads, warnings, err := edit.Arrange(ctx, s, &mail, parents, scanCache)
	if tally.warnings.Merge(warnings); err != nil {
		return result, err
	}
	patches := series.Arrange(threads)
	tally.countMail(mail, threads)
	tally.Withheld = guard.Withheld(s, mail)
	states, err := commits.Link(ctx, commits.Input{Settings: s, Repos: repos, Mail: mail, Archive: threads, Series: patches, Cache: commitCache})
	if tally.warnings.Merge(states.Warnings); err != nil {
		return result, err
	}
	oldPages, warnings, err := mail.OldPages(ctx, s.Lists)
	if tally.warnings.Merge(warnings); err != nil {
		return result, err
	}
	old, err := oldlink.Gather(ctx, oldlink.Site{Settings: s, Archive: threads, Pipermail: oldPages, Mail: mail.Store})
	if tally.warnings.Merge(old.Warnings); err != nil {
		return result, err
	}
	record, err := guard.Compare(site.Previous, s, mail, threads)
	if err = cmp.Or(err, guard.Strict(s, tally.warnings.Count())); err != nil {
		return result, err
	}
	defer tally.awaitSaving(scanCache().StartSaving(ctx))
	defer tally.awaitSaving(notes().StartSaving(ctx))
	defer tally.awaitSaving(guessCache().StartSaving(ctx))
	defer tally.awaitSaving(commitCache().StartSaving(ctx))

	staged, err := assemble.Stage(ctx, assemble.Input{
		Settings: s, Design: design.WithAddresses(mail.Addresses).WithMail(threads), Archive: threads, Series: patches, States: states, Old: old,
		Mail: mail.Store, Output: site, People: people.Gather(threads, design.Mailmap, s.Lists), Cache: jobCache, Progress: c.Progress,
	})
	tally.countSite(staged)
	if err = cmp.Or(err, guard.Strict(s, tally.warnings.Count())); err != nil {
		return result, err
	}
	defer tally.awaitSaving(staged.Cache().StartSaving(ctx))
	if tally.Written, tally.Deleted, err = site.Commit(ctx, record); err == nil {
		tally.awaitSaving(last.startKeeping(ctx, tally.result(), staged.Jobs))
	}
	return result, err
}
