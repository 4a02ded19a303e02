package fetch

import (
	"context"
	"errors"
	"maps"
	"path"
	"regexp"
	"slices"
)

// An mboxState is that of one mbox, or of a folder index of them.
type mboxState struct {
	webState
	Files map[string]mboxFile `json:"files,omitempty"` // by name
}

type mboxFile struct {
	version
	// Listed is what the index said of the file: usually its date and size.
	Listed string `json:"listed,omitempty"`
	// Open says that the file was among the last two, which may grow unannounced.
	Open bool `json:"open,omitempty"`
}

// An mbox is called so, or else by its month, as at lists.gnu.org.
var (
	isMboxName  = regexp.MustCompile(`(?i)(\.(mbox|mboxo|mboxrd|mbx)|^\d{4}-?\d\d)(\.(gz|bz2|xz|zst))?$`).MatchString
	isMonthName = regexp.MustCompile(`(^|\D)\d{4}-?\d\d(\D|$)`).MatchString
)

// mboxesIn returns what an index says of each mbox in its folder.
func mboxesIn(index page) map[string]string {
	files := index.files()
	// Each message's page in public-inbox links to its thread as t.mbox.gz.
	maps.DeleteFunc(files, func(name, _ string) bool { return !isMboxName(name) || name == "t.mbox.gz" })
	return files
}

// mboxFiles takes the new mail of one mbox, or of each in an index.
func (w web) mboxFiles(ctx context.Context) error {
	state := mboxState{webState: w.head, Files: map[string]mboxFile{}}
	if err := w.resume(&state); err != nil {
		return err
	}
	listed, dir := map[string]string{path.Base(w.archive.Path): ""}, folderOf(w.archive)
	if w.head.Kind == kindMboxIndex {
		index, err := w.client.page(ctx, w.archive)
		if err != nil {
			return err
		}
		if listed, dir = mboxesIn(index), folderOf(index.url); len(listed) == 0 {
			return w.client.failure(w.archive, notAsked("the index of mboxes"))
		}
	}
	names := slices.Sorted(maps.Keys(listed))
	var failed setbacks
	for i, name := range names {
		w.progressOf("files", i, len(names))
		held, known := state.Files[name]
		// Only a name with a month says which files are the last. The others are
		// open unless the index gives a date or size, which would change.
		now := mboxFile{held.version, listed[name], i >= len(names)-2 || !isMonthName(name) && len(listed[name]) <= len(name)}
		if known && !held.Open && !now.Open && held.Listed == now.Listed {
			failed.skip()
			continue
		}
		u := w.archive
		if w.head.Kind == kindMboxIndex {
			u = under(dir, name, nil)
		}
		before := w.added
		d, err := w.download(ctx, u, held.version, w.DownloadBytes)
		if err == nil {
			_, err = w.addAll(ctx, d)
		}
		unchanged := errors.Is(err, errUnchanged)
		if unchanged {
			err = nil
		}
		if stop := failed.note(err); stop != nil {
			return stop
		} else if err != nil {
			continue
		}
		if !unchanged && (!known || w.added > before || !d.isRecent()) {
			now.version = d.version
		}
		state.Files[name] = now
		if err := w.commit(state); err != nil {
			return err
		}
	}
	if err := failed.err(); err != nil {
		return err
	}
	return w.commit(state)
}
