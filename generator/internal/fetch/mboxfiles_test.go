package fetch

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestAnMboxIsFetchedFromWhereItEnded(t *testing.T) {
	s, dir := newSite(t), t.TempDir()
	url, first := s.URL+"/dev.mbox", mboxOf(numbers(1, 40)...)
	s.put("/dev.mbox", first)
	mustAdd(t, dir, url, 40)
	s.mustIdle(t, dir, url, 1)

	s.put("/dev.mbox", first+mboxOf(41))
	mustAdd(t, dir, url, 1)
	if log := s.requests(); !slices.Equal(log, []string{"HEAD /dev.mbox", fmt.Sprintf("GET /dev.mbox bytes=%d-", len(first)-overlap)}) {
		t.Errorf("the requests were %q", log)
	}
	// The file is replaced by a shorter one, and by a longer one that starts otherwise.
	s.put("/dev.mbox", mboxOf(numbers(41, 70)...))
	mustAdd(t, dir, url, 29)
	s.put("/dev.mbox", mboxOf(numbers(71, 120)...))
	mustAdd(t, dir, url, 50)
	s.put("/dev.mbox", mboxOf(121))
	mustAdd(t, dir, url, 1)
	mustHold(t, dir, numbers(1, 121)...)
}

func TestAnETagSavesTheDownload(t *testing.T) {
	s, dir := newSite(t), t.TempDir()
	var held []string
	s.handle("/export", func(w http.ResponseWriter, r *http.Request) {
		held = append(held, r.Header.Get("If-None-Match"))
		w.Header().Set("ETag", `"one"`)
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(gzipped(gzipped(mboxOf(1, 2)))))
	})
	mustAdd(t, dir, s.URL+"/export", 2)
	s.mustIdle(t, dir, s.URL+"/export", 1)
	if held[len(held)-1] != `"one"` {
		t.Errorf("the requests named the versions %q", held)
	}
}

func TestAFolderOfMboxes(t *testing.T) {
	s, dir := newSite(t), t.TempDir()
	url, names := s.URL+"/dev/", []string{"2024-01", "2024-02.mbox", "2024-03.mbox.gz", "2024-04.mbox"}
	for i, name := range names {
		s.put("/dev/"+name, mboxOf(i+1))
	}
	s.put("/dev/2024-03.mbox.gz", gzipped(mboxOf(3)))
	s.put("/other.mbox", mboxOf(99))
	index := linksTo(append(names, "../other.mbox", "%2e%2e/other.mbox", "README.txt")...)
	s.put("/dev/", index)

	// A file that is missing fails the run, but does not keep the later ones back.
	s.put("/dev/2024-02.mbox", "")
	mustFail(t, update(t, dir, url, quick()).Err, "2024-02.mbox", "404")
	mustHold(t, dir, 1, 3, 4)
	s.put("/dev/2024-02.mbox", mboxOf(2))
	mustAdd(t, dir, url, 1)
	s.mustIdle(t, dir, url, 3)

	// The last files may grow unannounced. An old one is asked for when its entry changes.
	s.put("/dev/2024-04.mbox", mboxOf(4, 5))
	s.put("/dev/2024-01", mboxOf(1, 6))
	s.put("/dev/", strings.Replace(index, "</a>", "</a> 2K", 1))
	mustAdd(t, dir, url, 2)
	mustHold(t, dir, 1, 2, 3, 4, 5, 6)
}
