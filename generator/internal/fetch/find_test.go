package fetch

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/threadpress/threadpress/generator/internal/fetch/fetched"
)

func mustFind(t *testing.T, url string, want ...Found) (warnings string) {
	t.Helper()
	got, set, err := Find(t.Context(), url, quick())
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("at %s found\n%+v, want\n%+v; error: %v", url, got, want, err)
	}
	return strings.Join(set.Report(false), "\n")
}

func TestFindOnMailman2(t *testing.T) {
	s, elsewhere := newSite(t), newSite(t)
	putArchive(s, "/pipermail/dev/", "2024-January")
	putVolume(s, "/pipermail/dev/2024-January", 1)
	s.put("/pipermail/new/", "<html>No messages have been posted to this list yet, so the archives are currently empty.")
	s.handle("/pipermail/board/", answer(http.StatusForbidden, ""))
	dev := Found{Name: "dev", URL: s.URL + "/pipermail/dev/", Title: "Dev", Address: "dev@lists.example.org", OldPipermail: "pipermail/dev"}
	empty := Found{Name: "new", URL: s.URL + "/pipermail/new/", OldPipermail: "pipermail/new"}
	mustFind(t, dev.URL, dev)

	s.put("/pipermail/", linksTo("../", "?C=N", "board/", "dev/", "dev.mbox/", "new/", elsewhere.URL+"/pipermail/other/"))
	if warnings := mustFind(t, s.URL+"/pipermail/", dev, empty); !strings.Contains(warnings, "/pipermail/board/") || strings.Contains(warnings, "mbox") {
		t.Errorf("the warnings are %q", warnings)
	}
	s.put("/", linksTo("/pipermail/"))
	mustFind(t, s.URL, dev, empty)

	s.handle("/pipermail/", answer(http.StatusForbidden, ""))
	s.put("/mailman/listinfo", linksTo("listinfo/dev", "listinfo/board", "listinfo/new", "admin"))
	s.put("/mailman/listinfo/dev", linksTo("/pipermail/dev/", "../listinfo"))
	mustFind(t, s.URL+"/pipermail/", dev, empty)
	mustFind(t, s.URL+"/mailman/listinfo", dev, empty)
	mustFind(t, s.URL+"/mailman/listinfo/dev", dev)

	// A list that is broken, or behind a check for robots, is named and does not hide the others.
	for _, fault := range []http.HandlerFunc{answer(http.StatusInternalServerError, ""), answer(http.StatusOK, robotCheck), answer(http.StatusOK, "Access denied")} {
		s.handle("/pipermail/board/", fault)
		if warnings := mustFind(t, s.URL+"/mailman/listinfo", dev, empty); !strings.Contains(warnings, "/pipermail/board/") {
			t.Errorf("the warnings are %q", warnings)
		}
	}
	if log := elsewhere.requests(); log != nil {
		t.Errorf("another server was asked for %q", log)
	}
}

func TestFindOnOtherServers(t *testing.T) {
	for _, paged := range []bool{false, true} {
		s := newSite(t)
		startHyperKitty(s, paged)
		dev := Found{Name: "dev", URL: s.URL + hyperKittyDev, Address: "dev@lists.example.org", OldHyperKitty: "archives/list/dev@lists.example.org"}
		mustFind(t, dev.URL, dev)
		dev.Title, dev.Description = "Dev", "Patches"
		mustFind(t, s.URL+"/archives/", dev)
	}

	s := newSite(t)
	putPonyMail(s, "", nil)
	mustFind(t, s.URL,
		Found{Name: "dev", URL: s.URL + "/list.html?dev@example.org", Address: "dev@example.org"},
		Found{Name: "dev", URL: s.URL + "/list.html?dev@kiln.example.org", Address: "dev@kiln.example.org"})

	s.put("/mbox/", linksTo("dev/"))
	s.put("/mbox/dev/", linksTo("2024-01"))
	mustFind(t, s.URL+"/mbox/", Found{Name: "dev", URL: s.URL + "/mbox/dev/"})

	s.put("/check/", robotCheck)
	_, _, err := Find(t.Context(), s.URL+"/check/", quick())
	mustFail(t, err, s.URL, "no public list")
}

func TestAPageOfPipermailStandsForItsArchive(t *testing.T) {
	s := newSite(t)
	putArchive(s, "/pipermail/dev/", "2024-January")
	putVolume(s, "/pipermail/dev/2024-January", 1)
	s.put("/mailman/listinfo/dev", linksTo("/pipermail/dev/"))
	dev := Found{Name: "dev", URL: s.URL + "/pipermail/dev/", Title: "Dev", Address: "dev@lists.example.org", OldPipermail: "pipermail/dev"}
	for _, page := range []string{"/mailman/listinfo/dev", "/pipermail/dev/2024-January/", "/pipermail/dev/2024-January/date.html#start", "/pipermail/dev/2024-January/000001.html"} {
		mustFind(t, s.URL+page, dev)
		mustAdd(t, t.TempDir(), s.URL+page, 1)
	}

	// A folder that only has a volume's name is an archive of its own.
	s.put("/pipermail/dev/2023/", linksTo("2023-01.mbox"))
	mustFind(t, s.URL+"/pipermail/dev/2023/", Found{Name: "2023", URL: s.URL + "/pipermail/dev/2023/"})
	s.put("/mbox/", linksTo("other.mbox"))
	mustFail(t, update(t, t.TempDir(), s.URL+"/mbox/2023/", quick()).Err, "404")
}

func TestNameOf(t *testing.T) {
	for _, address := range []string{
		"https://example.org/pipermail/dev/index.html", "https://example.org/pipermail/dev/2024q1/000001.html", "https://example.org/mailman/listinfo/dev",
		"https://example.org/dev/1@example.org/", "https://example.org/inbox/dev/1@example.org/T/#u", "https://example.org/dev/git/0.git",
		"https://example.org/archives/list/dev@example.org/", "https://example.org/list/dev@example.org", "imaps://ada@example.org/lists/dev",
		"https://example.org/list/dev@example.org/2024/1/", "https://example.org/list.html?dev@example.org:24",
	} {
		u, err := fetched.ParseURL(address)
		noError(t, err)
		if got := NameOf(u); got != "dev" {
			t.Errorf("the list at %s is called %q", address, got)
		}
	}
}

func TestAReplyThatIsNoMailDoesNotSettleTheKind(t *testing.T) {
	for _, reply := range []string{"", "Access denied\n", `{"error": "slow down"}`} {
		s, dir := newSite(t), t.TempDir()
		putArchive(s, "/dev/", "2024-January")
		putVolume(s, "/dev/2024-January", 1)
		s.handle("/dev/", answer(http.StatusOK, reply))
		_, _, err := Find(t.Context(), s.URL+"/dev/", quick())
		mustFail(t, err, s.URL+"/dev/", "in place of an archive or mail")
		mustFail(t, update(t, dir, s.URL+"/dev/", quick()).Err, "in place of an archive or mail")
		s.handle("/dev/", nil)
		mustAdd(t, dir, s.URL+"/dev/", 1)

		s.handle("/new.mbox", answer(http.StatusOK, ""))
		mustAdd(t, dir, s.URL+"/new.mbox", 0)
	}
}
