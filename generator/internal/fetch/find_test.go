package fetch

import (
	"net/http"
	"slices"
	"strings"
	"testing"
)

func mustFind(t *testing.T, url string, want ...Found) (warnings string) {
	t.Helper()
	got, set, err := Find(t.Context(), url, quick())
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("at %s found\n%+v, want\n%+v; error: %v", url, got, want, err)
	}
	return strings.Join(set.Report(), "\n")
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
