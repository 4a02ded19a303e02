package fetch

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/threadpress/threadpress/generator/internal/mbox"
	"github.com/threadpress/threadpress/generator/internal/pipermail"
)

type pipermailState struct {
	webState
	Volumes map[string]volumeState `json:"volumes,omitempty"` // by name, such as "2024-January"
}

type volumeState struct {
	// File is the name of the text that version is of, or empty if the server has none.
	File string `json:"file,omitempty"`
	version
	// Listed is what the index said of the text, which includes its size.
	Listed string `json:"listed,omitempty"`
	// Open says that the volume was among the newest two, where late mail lands.
	Open bool `json:"open,omitempty"`
	// Unfinished says that its attachments and pages are still to be fetched.
	Unfinished bool `json:"unfinished,omitempty"`
}

// A volume is one period of a Pipermail archive, as the index lists it.
type volume struct {
	name, listed string
	start        time.Time
}

// volumesIn returns the volumes of an index, newest first.
func volumesIn(index page) []volume {
	byName, files := map[string]volume{}, index.files()
	for _, file := range slices.Sorted(maps.Keys(files)) {
		name, isText := strings.CutSuffix(strings.TrimSuffix(file, ".gz"), ".txt")
		if start, _ := pipermail.VolumeStart(name); isText && !start.IsZero() {
			byName[name] = volume{name, byName[name].listed + files[file], start}
		}
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b volume) int { return cmp.Or(b.start.Compare(a.start), cmp.Compare(a.name, b.name)) })
}

func isVolumeName(name string) bool {
	start, _ := pipermail.VolumeStart(name)
	return !start.IsZero()
}

func isPipermailIndex(p page) bool {
	return len(volumesIn(p)) > 0 || bytes.Contains(p.data, []byte("No messages have been posted to this list yet"))
}

// pipermail mirrors an archive as Mailman lays it out. All the mail comes
// first, since the attachments and pages take a request each.
func (w web) pipermail(ctx context.Context) error {
	state := pipermailState{webState: w.head, Volumes: map[string]volumeState{}}
	if err := w.resume(&state); err != nil {
		return err
	}
	index, err := w.client.page(ctx, w.archive)
	if err != nil {
		return err
	} else if !isPipermailIndex(index) {
		return w.client.failure(w.archive, notAsked("Pipermail's index"))
	}
	dir, volumes := folderOf(index.url), volumesIn(index)
	// A volume that was missing may be back. Each run tries one, so that many cost no more.
	var unfinished []string
	var failed setbacks
	retried, opened := "", 0
	if missing := slices.DeleteFunc(slices.Clone(volumes), func(v volume) bool {
		held, known := state.Volumes[v.name]
		return !known || held.Open || held.File != ""
	}); len(missing) > 0 {
		retried = missing[rand.IntN(len(missing))].name
	}
	for i, v := range volumes {
		w.progressOf("volumes", i, len(volumes))
		held, known := state.Volumes[v.name]
		// Mail with a wrong date makes volumes in the future, which are not the newest.
		open := opened < 2 && v.start.Before(time.Now().AddDate(0, 0, 1))
		if open {
			opened++
		}
		if !known || open || held.Open || held.Listed != v.listed || v.name == retried {
			now, err := w.updateVolume(ctx, dir, v.name, held)
			if stop := failed.note(err); stop != nil {
				return stop
			} else if err == nil {
				now.Listed, now.Open = v.listed, open
				state.Volumes[v.name] = now
				if err := w.commit(state); err != nil {
					return err
				}
			}
		} else {
			failed.skip()
		}
		if state.Volumes[v.name].Unfinished {
			unfinished = append(unfinished, v.name)
		}
	}
	for i, name := range unfinished {
		finished, err := w.finishVolume(ctx, dir, name, &failed, func(stored int) error {
			if w.progressOf("volumes' attachments and pages", i, len(unfinished)); stored%filesInCommit != 0 {
				return nil
			}
			return w.commit(state)
		})
		if err != nil {
			return err
		}
		held := state.Volumes[name]
		held.Unfinished = !finished
		state.Volumes[name] = held
		if err := w.commit(state); err != nil {
			return err
		}
	}
	if err := failed.err(); err != nil {
		return err
	}
	return w.commit(state)
}

// filesInCommit is how many attachments and pages a stopped run may have to fetch again.
const filesInCommit = 25

// updateVolume stages the new mail of a volume. It prefers the plain text,
// since Mailman compresses it only once a night.
func (w web) updateVolume(ctx context.Context, dir *url.URL, name string, held volumeState) (volumeState, error) {
	var wrong error
	for _, file := range []string{name + ".txt", name + ".txt.gz"} {
		var known version
		if held.File == file {
			known = held.version
		}
		text, now, err := w.volumeText(ctx, under(dir, file, nil), known)
		switch {
		case errors.Is(err, errUnchanged):
			return held, nil
		case errors.Is(err, errNotAsked):
			wrong = cmp.Or(wrong, err)
		case err == nil && len(text) == 0:
			// A volume whose mail was all taken down is left empty. It counts as missing.
			if held.File != "" {
				wrong = cmp.Or(wrong, w.client.failure(under(dir, file, nil), notAsked("mail")))
			}
		case err == nil:
			changed, err := w.storeVolume(name, text)
			if changed || held.File != file || !now.isRecent() {
				held.File, held.version = file, now
			}
			held.Unfinished = held.Unfinished || changed
			return held, err
		case !isAbsent(err):
			return held, err
		case statusOf(err) == http.StatusForbidden && file != name+".txt":
			// A ban on robots would otherwise pass for a volume that is gone for good.
			wrong = cmp.Or(wrong, err)
		}
	}
	if wrong == nil && (held.File != "" || held.Listed == "") {
		w.warn("a volume in the index is not on the server", under(dir, name+".txt", nil).String())
	}
	return held, wrong
}

// maxVolumeBytes bounds a volume's text, which is held in memory.
const maxVolumeBytes = 512 << 20

func (w web) volumeText(ctx context.Context, u *url.URL, held version) ([]byte, version, error) {
	limit := min(w.DownloadBytes, maxVolumeBytes)
	d, err := w.download(ctx, u, held, limit)
	if err != nil {
		return nil, held, err
	}
	text, err := os.ReadFile(d.path)
	if err != nil {
		return nil, held, err
	}
	if text, err = gunzip(text, limit); err != nil {
		return nil, held, w.client.failure(u, err)
	}
	if kind, _ := mbox.Sniff(text[:min(len(text), mbox.Lookahead)]); len(text) > 0 && kind != mbox.Mailbox && kind != mbox.Headless {
		return nil, held, w.client.failure(u, notAsked("mail"))
	}
	d.End = "" // the text is compared whole
	return text, d.version, nil
}
