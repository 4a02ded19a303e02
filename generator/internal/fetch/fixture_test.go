package fetch

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/threadpress/threadpress/generator/internal/settings"
	"github.com/threadpress/threadpress/generator/internal/source"
)

// quick are the default options without their pauses.
func quick() Options {
	o := Options{Limits: DefaultLimits, UserAgent: "threadpress/test"}
	o.Pause, o.LoopbackPause, o.RetryWait = 0, 0, time.Millisecond
	return o
}

// invented returns message number n.
func invented(n int) string {
	return fmt.Sprintf("From: Ada <ada@example.org>\nDate: Mon, 01 Jan 2024 12:00:00 +0000\nSubject: Firing %d\nMessage-ID: <%[1]d@example.org>\n\nThis is invented mail, number %[1]d.\nFrom here on it is escaped.\n", n)
}

// update fetches one URL into dir.
func update(t *testing.T, dir, url string, o Options) Outcome {
	t.Helper()
	outcomes := Update(t.Context(), settings.ListToFetch{Name: "kiln-dev", Dir: dir, Given: []string{url}}, o)
	if len(outcomes) != 1 {
		t.Fatalf("got %d outcomes for one URL", len(outcomes))
	}
	return outcomes[0]
}

// mustAdd fetches, and checks how many messages were new.
func mustAdd(t *testing.T, dir, url string, want int) Outcome {
	t.Helper()
	got := update(t, dir, url, quick())
	if got.Err != nil || got.Added != want {
		t.Fatalf("added %d messages, want %d; error: %v", got.Added, want, got.Err)
	}
	return got
}

// mustFail checks that err says each of words.
func mustFail(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Fatalf("got the error %v, want one with %q", err, word)
		}
	}
}

// storedMail returns the messages that a build would find in dir.
func storedMail(t *testing.T, dir string) (messages []string) {
	t.Helper()
	store := source.NewStore(t.TempDir(), nil)
	defer store.Close()
	err := store.Scan(t.Context(), dir, func(e source.Entry) error {
		message, err := store.Read(e.Locator, nil)
		messages = append(messages, string(message))
		return err
	}, func(w source.Warning) { t.Errorf("a build would warn: %v", w) })
	if err != nil {
		t.Fatal(err)
	}
	return messages
}

var inventedNumber = regexp.MustCompile(`invented mail, number (\d+)`)

// mustHold checks that dir has each of these invented messages once, and no others.
func mustHold(t *testing.T, dir string, want ...int) {
	t.Helper()
	var got []int
	for _, message := range storedMail(t, dir) {
		n := -1
		if m := inventedNumber.FindStringSubmatch(message); m != nil {
			n, _ = strconv.Atoi(m[1])
		}
		got = append(got, n)
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Fatalf("the folder holds the messages %v, want %v", got, want)
	}
}

// snapshot returns the content of each file in dir.
func snapshot(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}
