package generator

import (
	"cmp"
	"context"
	"io"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/commits"
	"github.com/threadpress/threadpress/generator/internal/edit"
	"github.com/threadpress/threadpress/generator/internal/guard"
	"github.com/threadpress/threadpress/generator/internal/guess"
	"github.com/threadpress/threadpress/generator/internal/listing"
	"github.com/threadpress/threadpress/generator/internal/scan"
	"github.com/threadpress/threadpress/generator/internal/series"
	"github.com/threadpress/threadpress/generator/internal/settings"
	"github.com/threadpress/threadpress/generator/internal/spam"
)

// Messages writes each distinct message to w as one line of JSON, oldest first,
// after removal, edits and address hiding. It reads no cache and writes no site.
func Messages(ctx context.Context, c Config, w io.Writer) (result Result, err error) {
	return report(ctx, c, func(s settings.Settings, mail scan.Mail, threads *archive.Archive, tally *tally) error {
		patches := series.Arrange(threads)
		repos, err := commits.OpenRepositories(ctx, s)
		if err != nil {
			return err
		}
		defer repos.Close()
		states, err := commits.Link(ctx, commits.Input{Settings: s, Repos: repos, Mail: mail, Archive: threads, Series: patches, Cache: commits.NoCache()})
		if tally.warnings.Merge(states.Warnings); err != nil {
			return err
		}
		lines := listing.Listing{Archive: threads, Series: patches, States: states, Store: mail.Store, HideIDs: s.Privacy.HidesIDs()}
		return lines.Write(ctx, w, s.Jobs)
	})
}

// Spam writes a line to w for each published message that looks like spam, oldest
// first, in the format of Config.RemoveFile. It removes nothing.
func Spam(ctx context.Context, c Config, w io.Writer) (result Result, err error) {
	return report(ctx, c, func(s settings.Settings, mail scan.Mail, threads *archive.Archive, _ *tally) error {
		suspects, err := spam.Find(ctx, s, mail, threads)
		if err != nil {
			return err
		}
		return spam.Write(w, suspects, threads, s.Privacy.HidesIDs())
	})
}

// report reads and threads the mail with no cache, and gives it to write.
func report(ctx context.Context, c Config, write func(settings.Settings, scan.Mail, *archive.Archive, *tally) error) (result Result, err error) {
	s, err := c.settings()
	if err != nil {
		return result, err
	}
	tally := newTally(s)
	defer func() { result = tally.result() }()
	if s, err = scan.FollowLinks(ctx, s); err != nil {
		return result, err
	}
	raw, err := scan.Split(ctx, s, scan.NoNotes(), c.Progress)
	if tally.warnings.Merge(raw.Warnings); err != nil {
		return result, err
	}
	defer raw.Close()
	mail, err := scan.Decode(ctx, s, raw, scan.NoCache(), c.Progress)
	if tally.warnings.Merge(mail.Warnings); err != nil {
		return result, err
	}
	parents, err := guess.Parents(ctx, s, mail, guess.NoCache())
	if err != nil {
		return result, err
	}
	threads, warnings, err := edit.Arrange(ctx, s, &mail, parents, scan.NoCache())
	if tally.warnings.Merge(warnings); err != nil {
		return result, err
	}
	tally.countMail(mail, threads)
	tally.Withheld = guard.Withheld(s, mail)
	return result, cmp.Or(write(s, mail, threads, tally), guard.Strict(s, tally.warnings.Count()))
}
