package generator

import (
	"fmt"
	"sync"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/markdown"
	"github.com/threadpress/threadpress/generator/internal/redact"
	"github.com/threadpress/threadpress/generator/internal/render"
	"github.com/threadpress/threadpress/generator/internal/series"
	"github.com/threadpress/threadpress/generator/internal/settings"
	"github.com/threadpress/threadpress/generator/internal/source"
)

// A run is one call of Build or Messages, and what its steps hand on.
type run struct {
	settings.Settings
	Progress func(stage string, done, total int)
	reader   *reader
	warnings warnings
	result   Result

	copies  []*archive.Copy
	byEntry map[[16]byte]*archive.Copy // by source.Entry.Key, for lists with old Pipermail links
	removed []string                   // IDs that the configuration removes
	archive *archive.Archive
	series  *series.Set

	progressMu sync.Mutex
}

func start(c Config) (*run, error) {
	s, err := c.settings()
	if err != nil {
		return nil, err
	}
	r := &run{Settings: s, Progress: c.Progress, byEntry: map[[16]byte]*archive.Copy{}}
	r.reader = &reader{store: source.NewStore(s.CacheDir, s.Stdin), gate: redact.New(s.Privacy)}
	for _, list := range s.Lists {
		r.result.Lists = append(r.result.Lists, list.Name)
		r.reader.charsets = append(r.reader.charsets, list.Charset)
	}
	for _, note := range s.Warnings {
		r.warnings.add("configuration", note)
	}
	return r, nil
}

func (r *run) finish() Result {
	_ = r.reader.store.Close() // it has only read
	r.result.Warnings, r.result.WarningCount = r.warnings.report()
	return r.result
}

func (r *run) hidesIDs() bool { return r.Privacy.Addresses == "hide-ids" }

// design reads all that shapes the pages, apart from the mail.
func (r *run) design() (render.Settings, *render.Theme, error) {
	s := render.Settings{
		Title: r.Title, Description: r.Description, BaseURL: r.BaseURL, Layout: r.Layout, Host: r.Host,
		Search: r.Search, Downloads: r.reader.gate.Downloads(), HideIDs: r.hidesIDs(),
	}
	for _, list := range r.Lists {
		s.Lists = append(s.Lists, render.List{
			Name: list.Name, Title: list.Title, Description: list.Description, Address: r.reader.gate.Text(list.Address),
			Closed: list.Closed, OldPipermail: list.OldPipermail, OldHyperKitty: list.OldHyperKitty,
		})
	}
	theme, err := render.LoadTheme(r.TemplatesDir, r.StaticDir)
	if err != nil {
		return s, nil, err
	}
	s.CustomCSS = theme.HasCustomCSS()
	s.Pages, err = markdown.Load(r.ContentDir, r.result.Lists)
	return s, theme, err
}

func (r *run) arrange() {
	r.archive = archive.Arrange(r.copies, r.result.Lists, r.hidesIDs())
	r.series = series.Arrange(r.archive)
	r.reader.archive = r.archive
	for _, m := range r.archive.Messages {
		r.result.Messages += len(m.Copies)
	}
	r.result.Threads, r.result.Duplicates, r.result.Removed = len(r.archive.Threads), r.archive.Duplicates, r.archive.Removed
}

func (r *run) strict() error {
	if _, count := r.warnings.report(); r.Strict && count > 0 {
		return fmt.Errorf("--strict allows no warnings, and there were %d; mend their causes, or leave out --strict", count)
	}
	return nil
}

// progress counts the work of one stage.
func (r *run) progress(stage string, total int) func(more int) {
	done := 0
	return func(more int) {
		if r.Progress != nil {
			r.progressMu.Lock()
			defer r.progressMu.Unlock()
			done += more
			r.Progress(stage, done, total)
		}
	}
}
