package fetch

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/threadpress/threadpress/generator/internal/settings"
	"github.com/threadpress/threadpress/generator/internal/source"
)

// putArchive serves Pipermail's index of some volumes.
func putArchive(s *site, dir string, volumes ...string) {
	page := "<HTML><title>The Dev Archives</title><table>"
	for _, name := range volumes {
		page += fmt.Sprintf(`<tr><td><A href="%s/date.html">[ Date ]</a><td><A href="%[1]s.txt.gz">[ Gzip'd Text 1 KB ]</a></tr>`, name)
	}
	s.put(dir, page)
}

// putVolume serves the text, pages and attachments of invented messages, as
// Mailman writes them. The notes name the host that the archive once had.
func putVolume(s *site, volume string, numbers ...int) (text string) {
	dir, links := volume[:strings.LastIndexByte(volume, '/')], []string{"thread.html#start"}
	for _, n := range numbers {
		attachment, page := fmt.Sprintf("/attachments/20240101/%08x/attachment.bin", n), fmt.Sprintf("%06d.html", n)
		body := fmt.Sprintf("This is invented mail, number %d.\n", n)
		text += fmt.Sprintf("From ada at example.org  Mon Jan  1 12:00:00 2024\nFrom: ada at example.org (Ada)\nDate: Mon, 1 Jan 2024 12:00:00 +0000\nSubject: Firing %d\nMessage-ID: <%[1]d@example.org>\n\n", n) +
			body + "-------------- next part --------------\nA non-text attachment was scrubbed...\nName: curve.bin\nType: application/octet-stream\nSize: 7 bytes\nDesc: not available\n" +
			"URL: <https://old.example.org/pipermail/dev" + attachment + ">\n\n"
		s.put(dir+attachment, fmt.Sprint("curve ", n))
		s.put(volume+"/"+page, fmt.Sprintf(`<HTML><H1>Firing %d</H1><A HREF="mailto:dev%%40lists.example.org?Subject=Re">ada at example.org</A><I>Mon Jan  1 12:00:00 UTC 2024</I><!--beginarticle--><PRE>%s</PRE><!--endarticle-->`, n, body))
		links = append(links, page)
	}
	s.put(volume+".txt", text)
	s.put(volume+"/date.html", linksTo(links...))
	return text
}

func oldPagesOf(t *testing.T, dir string) []source.OldPage {
	store := source.NewStore(t.TempDir(), nil)
	defer store.Close()
	pages, err := store.OldPages(t.Context(), dir, nil)
	noError(t, err)
	return pages
}

func TestPipermailGivesWhatItsFolderDoes(t *testing.T) {
	s, dir, onDisk := newSite(t), t.TempDir(), t.TempDir()
	putArchive(s, "/dev/", "2024-March", "2024-February", "2024-January")
	putVolume(s, "/dev/2024-January", 1, 2)
	putVolume(s, "/dev/2024-February", 3)
	putVolume(s, "/dev/2024-March", 4, 5)
	for path, content := range s.files {
		if file := filepath.Join(onDisk, path); path != "/dev/" {
			noError(t, errors.Join(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, []byte(content), 0o666)))
		}
	}
	// One volume is only compressed, twice, and another's compressed text is a day old.
	s.put("/dev/2024-January.txt.gz", gzipped(gzipped(s.files["/dev/2024-January.txt"])))
	s.put("/dev/2024-January.txt", "")
	s.put("/dev/2024-March.txt.gz", gzipped(mboxOf(4)))

	mustAdd(t, dir, s.URL+"/dev/", 5)
	got := storedMail(t, dir)
	if !slices.Equal(got, storedMail(t, onDisk)) || strings.Count(strings.Join(got, ""), `filename="curve.bin"`) != 5 {
		t.Errorf("the mail is %q", got)
	}
	if pages := oldPagesOf(t, dir); !slices.Equal(pages, oldPagesOf(t, onDisk)) || !pages[0].Matched {
		t.Errorf("the old pages are %v", pages)
	}
	s.mustIdle(t, dir, s.URL+"/dev/", 3)
}

func TestPipermailUpdates(t *testing.T) {
	s, dir := newSite(t), t.TempDir()
	url := s.URL + "/dev/"
	putArchive(s, "/dev/", "2999-May", "2024-February", "2024-January", "2023-December")
	putVolume(s, "/dev/2999-May", 9)
	putVolume(s, "/dev/2024-January", 1)
	putVolume(s, "/dev/2024-February", 2)
	mustWarn(t, mustAdd(t, dir, url, 3), "2023-December")
	s.mustIdle(t, dir, url, 5)
	putVolume(s, "/dev/2023-December", 0)
	mustAdd(t, dir, url, 1)
	s.mustIdle(t, dir, url, 3)

	// Late mail lands in January, and two more months pass before the next run.
	putVolume(s, "/dev/2024-January", 1, 3)
	putVolume(s, "/dev/2024-March", 4)
	putVolume(s, "/dev/2024-April", 5)
	putArchive(s, "/dev/", "2024-April", "2024-March", "2024-February", "2024-January")
	mustAdd(t, dir, url, 3)
	if log := s.requests(); slices.Contains(log, "GET /dev/2024-January/000001.html") || !slices.Contains(log, "GET /dev/2024-January/000003.html") {
		t.Errorf("the requests were %q", log)
	}

	// A rebuilt volume lacks a message, and gives another a new link. Then it is gone.
	s.put("/dev/2024-April.txt", strings.ReplaceAll(putVolume(s, "/dev/2024-April", 6, 5), "old.example", "new.example"))
	putVolume(s, "/dev/2024-March", 7, 8)
	mustAdd(t, dir, url, 3)
	s.put("/dev/2024-April.txt", "")
	mustWarn(t, mustAdd(t, dir, url, 0), "2024-April")
	mustHold(t, dir, numbers(0, 9)...)

	before := snapshot(t, dir)
	s.put("/dev/", robotCheck)
	mustFail(t, update(t, dir, url, quick()).Err, "in place of Pipermail's index")
	if !maps.Equal(before, snapshot(t, dir)) {
		t.Error("the folder changed")
	}
}

func TestPipermailGoesOnWhereItStopped(t *testing.T) {
	s, dir, o := newSite(t), t.TempDir(), quick()
	putArchive(s, "/dev/", "2024q1")
	putVolume(s, "/dev/2024q1", numbers(1, filesInCommit+2)...)
	o.MessageBytes = 4000 // the volume takes several files
	ctx, stop := context.WithCancel(t.Context())
	s.handle("/dev/2024q1/000001.html", func(http.ResponseWriter, *http.Request) { stop() })
	if got := Update(ctx, settings.ListToFetch{Dir: dir, Given: []string{s.URL + "/dev/"}}, o)[0]; !errors.Is(got.Err, context.Canceled) || got.Added != filesInCommit+2 {
		t.Fatalf("got %+v", got)
	}
	s.handle("/dev/2024q1/000001.html", nil)
	s.requests()
	noError(t, update(t, dir, s.URL+"/dev/", o).Err)
	if again := strings.Count(strings.Join(s.requests(), ""), "/attachments/"); again != 2 {
		t.Errorf("%d attachments were fetched again, want 2", again)
	}
	mustHold(t, dir, numbers(1, filesInCommit+2)...)
	if matched := slices.DeleteFunc(oldPagesOf(t, dir), func(p source.OldPage) bool { return !p.Matched }); len(matched) != filesInCommit+2 {
		t.Errorf("%d pages match a message", len(matched))
	}
	if part := snapshot(t, dir)["from-127.0.0.1/2024q1.2.txt"]; part == "" || len(part) > 4000 {
		t.Errorf("the volume's second file has %d bytes", len(part))
	}
}

func TestAPageIsNotTakenForAnAttachmentOrAMessagesPage(t *testing.T) {
	for _, path := range []string{"/dev/attachments/20240101/00000001/attachment.bin", "/dev/2024-January/000001.html", "/dev/2024-January/date.html"} {
		s, dir := newSite(t), t.TempDir()
		putArchive(s, "/dev/", "2024-January")
		putVolume(s, "/dev/2024-January", 1)
		s.handle(path, answer(http.StatusOK, robotCheck))
		mustFail(t, update(t, dir, s.URL+"/dev/", quick()).Err, path, "in place of")
		s.handle(path, nil)
		mustAdd(t, dir, s.URL+"/dev/", 0)
		if files := fmt.Sprint(snapshot(t, dir)); strings.Contains(files, "robot") || !strings.Contains(files, "curve 1") || !strings.Contains(files, "beginarticle") {
			t.Errorf("%s: the folder holds %s", path, files)
		}
	}
}

func TestNotesChooseNoHostAndNoPath(t *testing.T) {
	s, elsewhere, top := newSite(t), newSite(t), t.TempDir()
	putArchive(s, "/dev/", "2024-January")
	text := putVolume(s, "/dev/2024-January", 1)
	for _, path := range []string{"../../../out", "20240101/%2e%2e/%2e%2e/%2e%2e/%2e%2e/out", `20240101/a/..\..\out`, "mail/a/out.mbox", "20240101/0000000a/gone.bin"} {
		text += "URL: <" + elsewhere.URL + "/attachments/" + path + ">\n"
	}
	s.put("/dev/2024-January.txt", text)
	mustWarn(t, mustAdd(t, filepath.Join(top, "dev"), s.URL+"/dev/", 1), s.URL+"/dev/attachments/20240101/0000000a/gone.bin")
	if log := fmt.Sprint(s.requests(), slices.Collect(maps.Keys(snapshot(t, top)))); strings.Contains(log, "out") || elsewhere.requests() != nil {
		t.Errorf("the requests and files were %s", log)
	}
}
