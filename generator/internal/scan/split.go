package scan

import (
	"context"
	"path/filepath"
	"slices"

	"golang.org/x/sync/semaphore"

	"github.com/threadpress/threadpress/generator/internal/digest"
	"github.com/threadpress/threadpress/generator/internal/progress"
	"github.com/threadpress/threadpress/generator/internal/redact"
	"github.com/threadpress/threadpress/generator/internal/settings"
	"github.com/threadpress/threadpress/generator/internal/source"
	"github.com/threadpress/threadpress/generator/internal/state"
	"github.com/threadpress/threadpress/generator/internal/warning"
)

// LoadNotes starts to read what earlier scans noted of a site's sources.
func LoadNotes(s settings.Settings) source.Cache {
	return state.Load[source.Note](filepath.Join(s.SiteCacheDir, "sources"), struct{}{}, nil)
}

// NoNotes returns notes that start empty.
func NoNotes() source.Cache { return state.Empty[source.Note]() }

// Raw is the mail of every list, found but not yet decoded. It must be closed.
type Raw struct {
	// Key is a hash of all that the sources give to later stages.
	Key      Key
	Warnings warning.Set

	store    *Store
	bySource [][][]item // in batches
	replaced []string   // as in Mail
}

// batchSize is how many messages a worker takes at a time.
const batchSize = 64

// An item is one mail on its way through the scan.
type item struct {
	location
	key, entryKey Key
	form          digest.Form
	entry         *Entry // set by a worker
}

// Split finds the mail of every list. It reads only the parts of a source that the
// notes do not know. Beside an error, the result has only the warnings so far.
func Split(ctx context.Context, s settings.Settings, notes source.Cache, report progress.Func) (*Raw, error) {
	store := &Store{sources: source.NewStore(s.CacheDir, s.Stdin), gate: redact.New(s.Privacy), measures: s.HasLimits(), allowance: semaphore.NewWeighted(allowance)}
	store.sources.Remember(ctx, notes)
	for i, list := range s.Lists {
		store.sieves = append(store.sieves, s.Privacy.Sieve(i))
		store.charsets = append(store.charsets, list.Charset)
		store.listIDs = append(store.listIDs, list.ListID)
		for _, path := range list.Sources {
			if list.OldPipermail != "" {
				store.sources.ExpectOldPages(path)
			}
		}
	}
	raw, advance := &Raw{store: store}, report.Counter("reading", 0)
	var keys []Key
	for i, list := range s.Lists {
		for _, path := range list.Sources {
			var key Key
			batches, err := raw.split(ctx, int32(i), path, advance)
			if err == nil {
				key, err = store.keyOfSource(ctx, list, path, batches)
			}
			if err != nil {
				raw.Close()
				return &Raw{Warnings: raw.Warnings}, err
			}
			raw.bySource, keys = append(raw.bySource, batches), append(keys, key)
		}
	}
	raw.Key = state.KeyOf(struct {
		sources            []Key
		replaced, warnings []string
	}{keys, raw.replaced, raw.Warnings.Report(true)})
	return raw, nil
}

// Close lets go of the sources.
func (raw *Raw) Close() { _ = raw.store.sources.Close() } // it has only read

// split returns the mail of one source.
func (raw *Raw) split(ctx context.Context, list int32, path string, advance func(int)) (batches [][]item, err error) {
	var batch []item
	err = raw.entries(ctx, list, path, func(e source.Entry, form digest.Form) error {
		at := location{Locator: e.Locator, arrival: secondsOf(e.Arrival), list: list, personal: true}
		if batch = append(slices.Grow(batch, batchSize-len(batch)), item{location: at, entryKey: e.Key, form: form}); len(batch) == batchSize {
			batches, batch = append(batches, batch), nil
			advance(batchSize)
		}
		return nil
	})
	return append(batches, batch), err
}

// keyOfSource hashes what one source gave: each mail, with the place that a warning
// would name, and what its Pipermail pages tell.
func (s *Store) keyOfSource(ctx context.Context, list settings.List, path string, batches [][]item) (key Key, err error) {
	type mail struct {
		key     Key
		arrival int64
		form    digest.Form
		where   string
	}
	site := s.sources.Website(path)
	gave := struct {
		batches, unpaged []Key
		address          string
		since            int64
		pages            []source.OldPage
		files            source.OldFiles
	}{address: site.Address, since: secondsOf(site.Since)}
	var mails []mail
	for _, batch := range batches {
		mails = mails[:0]
		for _, it := range batch {
			mails = append(mails, mail{it.entryKey, it.arrival, it.form, s.sources.Where(it.Locator)})
		}
		gave.batches = append(gave.batches, state.KeyOf(mails))
	}
	for _, e := range site.Unpaged {
		gave.unpaged = append(gave.unpaged, e.Key)
	}
	if list.OldPipermail != "" {
		gave.pages, err = s.sources.OldPages(ctx, path, &gave.files)
	}
	return state.KeyOf(gave), err
}
