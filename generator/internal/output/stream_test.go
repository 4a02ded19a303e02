package output

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// stream builds a site of one file, and returns how many files that changed.
func stream(t *testing.T, dir string, data []byte) (written int) {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	site, err := Open(dir, false)
	must(err)
	defer site.Close(false)
	must(site.Begin(t.Context()))
	batch := site.Batch()
	s := batch.Stream()
	for piece := range slices.Chunk(data, 300_000) {
		_, err := s.Write(piece)
		must(err)
	}
	must(s.Store("all/t.mbox"))
	s.Discard()
	batch.Done()
	var copied bytes.Buffer
	must(site.Copy(&copied, "all/t.mbox"))
	written, _, err = site.Commit(t.Context(), Record{})
	must(err)
	stored, err := os.ReadFile(filepath.Join(dir, "all", "t.mbox"))
	if err != nil || !bytes.Equal(stored, data) || !bytes.Equal(copied.Bytes(), data) {
		t.Errorf("of %d bytes, %d were stored and %d copied (%v)", len(data), len(stored), copied.Len(), err)
	}
	return written
}

func TestStreamedFilesAreWrittenOnlyIfTheyDiffer(t *testing.T) {
	for _, size := range []int{7, spillBytes, 2*spillBytes + 7} {
		dir, data := t.TempDir(), bytes.Repeat([]byte("invented\n"), size)[:size]
		first, again := stream(t, dir, data), stream(t, dir, data)
		data[size-1]++
		if changed := stream(t, dir, data); first != 1 || again != 0 || changed != 1 {
			t.Errorf("%d bytes: wrote %d, %d and %d files, want 1, 0 and 1", size, first, again, changed)
		}
	}
}
