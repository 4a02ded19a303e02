package fetch

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/threadpress/threadpress/generator/internal/fetch/fetched"
	"github.com/threadpress/threadpress/generator/internal/settings"
)

const sampleURL = "https://lists.example.org/kiln-dev.mbox"

// startTransfer opens dir as Update does, and stages these invented messages.
func startTransfer(t *testing.T, dir string, o Options, numbers ...int) *transfer {
	t.Helper()
	f, err := openFolder(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(f.close)
	u, _ := fetched.ParseURL(sampleURL)
	if err := f.begin(); err != nil {
		t.Fatal(err)
	}
	tr := newTransfer(f, settings.ListToFetch{Name: "kiln-dev", Dir: dir}, u, o)
	for _, n := range numbers {
		if err := tr.add([]byte(strings.ReplaceAll(invented(n), "\n", "\r\n")), time.Time{}); err != nil {
			t.Fatal(err)
		}
	}
	return tr
}

func mustCommit(t *testing.T, tr *transfer) {
	t.Helper()
	if err := tr.commit(struct{}{}); err != nil {
		t.Fatal(err)
	}
	tr.folder.close()
}

func copyOfFormat1(t *testing.T) string {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/format1")); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestFormat1IsRead(t *testing.T) {
	dir := copyOfFormat1(t)
	tr := startTransfer(t, dir, quick(), 1, 2)
	var state struct{ Kind string }
	if err := tr.resume(&state); err != nil || state.Kind != "mbox" {
		t.Errorf("got the state %+v and the error %v", state, err)
	}
	if got := tr.folder.record.Remembered(); !slices.Contains(got, sampleURL) {
		t.Errorf("the folder remembers %q", got)
	}
	if got := fetched.Deleted(dir); !slices.Equal(got, []uint64{0x0123456789ab}) {
		t.Errorf("the deletions are %x", got)
	}
	mustCommit(t, tr)
	if got := storedMail(t, dir); !slices.Equal(got, []string{invented(1), invented(2)}) {
		t.Errorf("the folder holds %q", got)
	}
}

// testdata/format1 is never edited, but to add a kind of state.
func TestNoStateOfFormat1IsForgotten(t *testing.T) {
	r, err := fetched.ReadRecord("testdata/format1")
	noError(t, err)
	for i, state := range []any{new(mboxState), new(pipermailState), new(hyperKittyState), new(ponyMailState), new(inboxState)} {
		var stored bytes.Buffer
		noError(t, errors.Join(json.Compact(&stored, r.Origins[i].State), json.Unmarshal(r.Origins[i].State, state)))
		if again, _ := json.Marshal(state); string(again) != stored.String() {
			t.Errorf("%s is read as %s", &stored, again)
		}
	}
}

func TestUnreadableRecordsAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		`{"format": 2, "origins": {}}`: "use a newer threadpress",
		`<<<<<<< HEAD`:                 "is damaged",
		`{}`:                           "is damaged",
		`{"format": 1, "origins": [{"folder": "../out"}]}`: "not a plain name",
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, fetched.RecordName), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		mustFail(t, update(t, dir, sampleURL, quick()).Err, fetched.RecordName, want)
		if got := snapshot(t, dir); len(got) != 1 || got[fetched.RecordName] != text {
			t.Errorf("the folder was changed: %q", got)
		}
	}
}

func TestOnlyTheLastFileGrows(t *testing.T) {
	dir, o := t.TempDir(), quick()
	o.FileBytes = 500
	mustCommit(t, startTransfer(t, dir, o, 1, 2, 3))
	before := snapshot(t, dir)
	mustCommit(t, startTransfer(t, dir, o, 2, 4, 5))
	after := snapshot(t, dir)
	const first = "from-lists.example.org/000001.mbox"
	if len(before) != 3 || len(after) != 4 || before[first] != after[first] {
		t.Errorf("the files were %q and are %q", before, after)
	}
	mustHold(t, dir, 1, 2, 3, 4, 5)
}

func TestACommitIsWholeOrAbsentAfterAKill(t *testing.T) {
	for _, committed := range []bool{false, true} {
		dir, o := copyOfFormat1(t), quick()
		o.FileBytes = 500
		before := snapshot(t, dir)
		tr := startTransfer(t, dir, o, 2, 3, 4, 5)
		if committed {
			if err := os.Rename(tr.folder.work(stagedName), tr.folder.work(committedName)); err != nil {
				t.Fatal(err)
			}
		}
		_ = tr.folder.lock.Unlock() // as the system does for a process that dies
		mustHold(t, dir, 1)

		startTransfer(t, dir, o).folder.close()
		if committed {
			mustHold(t, dir, 1, 2, 3, 4) // the fifth was not yet staged
		} else if !maps.Equal(snapshot(t, dir), before) {
			t.Error("mail that was never committed changed the folder")
		}
	}
}

func TestASecondFetchIsRefused(t *testing.T) {
	dir := t.TempDir()
	startTransfer(t, dir, quick())
	mustFail(t, update(t, dir, sampleURL, quick()).Err, "another fetch")
}

func TestAFolderMayBeALink(t *testing.T) {
	link := filepath.Join(t.TempDir(), "kiln-dev")
	if err := os.Symlink(t.TempDir(), link); err != nil {
		t.Skip(err)
	}
	mustCommit(t, startTransfer(t, link, quick(), 1))
	mustHold(t, link, 1)
}
