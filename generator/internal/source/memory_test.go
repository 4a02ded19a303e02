package source

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/threadpress/threadpress/generator/internal/state"
)

// scanNoting returns all that a scan with these notes gives, and the store, whose stretches are short.
func scanNoting(t *testing.T, path string, notes Cache, read bool) (found []string, s *Store) {
	t.Helper()
	s = NewStore(t.TempDir(), nil)
	t.Cleanup(func() { check(s.Close()) })
	s.limits.stretch = 100 << 10
	s.Remember(t.Context(), notes)
	check(s.Scan(t.Context(), path, func(e Entry) error {
		if found = append(found, fmt.Sprint(e.Key, e.Arrival.Unix(), s.Where(e.Locator))); read {
			found = append(found, string(must(s.Read(e.Locator, nil))))
		}
		return nil
	}, func(w Warning) { found = append(found, fmt.Sprint(w)) }))
	return found, s
}

func TestRememberedScanEqualsFreshOne(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 7))
	long := func(n int) string { return mailbox(mail(n, strings.Repeat("A line of a log.\n", random.IntN(5000)))) }
	text := ""
	for n := range 40 {
		text += long(n)
	}
	changes := []func(at int) string{
		func(int) string { return text },
		func(at int) string { return text + long(at) },
		func(at int) string { return text + long(at)[:90] },
		func(int) string { return text + "More of the last.\n\n" },
		func(at int) string { return long(at) + text },
		func(at int) string { return text[:at] + "#" + text[at+1:] },
		func(at int) string { return text[:at] + "\n\n" + long(at) + text[at:] },
		func(at int) string { return text[:len(text)-at/8] },
		func(int) string { return "Stray text.\n\n" + text },
	}
	dir, notes := t.TempDir(), state.Empty[Note]()
	for step := range 4 * len(changes) {
		text = changes[step%len(changes)](random.IntN(len(text)))
		for name, content := range map[string]string{"kiln.mbox": text, "kiln.mbox.gz": packed("gzip", text)} {
			path := filepath.Join(dir, name)
			check(os.WriteFile(path, []byte(content), 0o644))
			got, _ := scanNoting(t, path, notes, true)
			if want, _ := scanNoting(t, path, state.Empty[Note](), true); !slices.Equal(got, want) {
				t.Fatalf("after step %d, the notes of %s change what is found", step, name)
			}
		}
	}
}

func TestAppendedMailLeavesEarlierStretchesAlone(t *testing.T) {
	text := strings.Repeat(mailbox(mail(1, strings.Repeat("A line of a log.\n", 5000))), 100)
	path, notes := filepath.Join(files{"kiln.mbox": text}.write(t), "kiln.mbox"), state.Empty[Note]()
	scanNoting(t, path, notes, false)
	start := stretchKey(path, stretch{}.Next)
	before := notes().Get(start)
	check(os.WriteFile(path, []byte(text+both), 0o644))
	if found, _ := scanNoting(t, path, notes, false); len(found) != 102 || before == nil || notes().Get(start) != before {
		t.Errorf("found %d messages, or split the start of the file again", len(found))
	}
}

func TestKnownCompressedMboxIsUnpackedOnlyToBeRead(t *testing.T) {
	path, notes := filepath.Join(files{"kiln.mbox.xz": packed("xz", both)}.write(t), "kiln.mbox.xz"), state.Empty[Note]()
	want, _ := scanNoting(t, path, notes, false)
	if got, s := scanNoting(t, path, notes, false); !slices.Equal(got, want) || s.spool.file.Load() != nil {
		t.Errorf("the second scan found %q, or unpacked the file", got)
	}
	if got, s := scanNoting(t, path, notes, true); got[3] != second || s.spool.file.Load() == nil {
		t.Errorf("read %q", got[3])
	}
}
