package fetch

import (
	"fmt"
	"maps"
	"net/http"
	"strings"
	"testing"
)

// Each archive has the messages 1 to 3 in a file each, and the second file is broken.
func TestABrokenFileKeepsNoOtherBack(t *testing.T) {
	faults := map[string]http.HandlerFunc{
		"refused": answer(http.StatusInternalServerError, ""),
		"a page":  answer(http.StatusOK, robotCheck),
		"damaged": answer(http.StatusOK, gzipped(mboxOf(2))[:40]),
		"cut off": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "9999")
			_, _ = w.Write([]byte(mboxOf(2)))
		},
	}
	for kind, start := range map[string]func(*site) (list, path string, isBroken func(*http.Request) bool){
		kindMboxIndex: func(s *site) (string, string, func(*http.Request) bool) {
			s.put("/dev/", linksTo("2024-01", "2024-02", "2024-03"))
			for n := 1; n <= 3; n++ {
				s.put(fmt.Sprint("/dev/2024-0", n), mboxOf(n))
			}
			return "/dev/", "/dev/2024-02", nil
		},
		kindPipermail: func(s *site) (string, string, func(*http.Request) bool) {
			putArchive(s, "/dev/", "2023", "2022", "2021")
			for n := 1; n <= 3; n++ {
				putVolume(s, fmt.Sprint("/dev/202", n), n)
			}
			return "/dev/", "/dev/2022.txt", nil
		},
		kindHyperKitty: func(s *site) (string, string, func(*http.Request) bool) {
			h := startHyperKitty(s, true)
			for n := 1; n <= 3; n++ {
				h.post(n, fmt.Sprintf("2024-0%d-15", n))
			}
			return hyperKittyDev, hyperKittyExport, exportCovers("2024-02-15")
		},
		kindPonyMail: func(s *site) (string, string, func(*http.Request) bool) {
			putPonyMail(s, `{"active_months": {"2024-01": 1, "2024-02": 1, "2024-03": 1}}`, map[string]string{"2024-01": mboxOf(1), "2024-02": mboxOf(2), "2024-03": mboxOf(3)})
			return "/list.html?dev@example.org", "/api/mbox.lua", func(r *http.Request) bool { return r.FormValue("date") == "2024-02" }
		},
	} {
		for name, fault := range faults {
			t.Run(kind+" "+name, func(t *testing.T) {
				t.Parallel()
				s, dir := newSite(t), t.TempDir()
				list, path, isBroken := start(s)
				mend := breakPath(s, path, isBroken, fault)
				mustFail(t, update(t, dir, s.URL+list, quick()).Err, s.URL+path)
				mustHold(t, dir, 1, 3)
				before := snapshot(t, dir)
				mustFail(t, update(t, dir, s.URL+list, quick()).Err, s.URL+path)
				if !maps.Equal(before, snapshot(t, dir)) {
					t.Error("the same failure changed the folder")
				}
				mend()
				mustAdd(t, dir, s.URL+list, 1)
				mustHold(t, dir, 1, 2, 3)
			})
		}
	}
}

// breakPath lets fault answer those requests for path that isBroken picks, or all.
func breakPath(s *site, path string, isBroken func(*http.Request) bool, fault http.HandlerFunc) (mend func()) {
	sound := s.handlers[path]
	s.handle(path, func(w http.ResponseWriter, r *http.Request) {
		if isBroken == nil || isBroken(r) {
			fault(w, r)
		} else {
			sound(w, r)
		}
	})
	return func() { s.handle(path, sound) }
}

func exportCovers(day string) func(*http.Request) bool {
	return func(r *http.Request) bool {
		return r.FormValue("start") <= day && (r.FormValue("end") == "" || day < r.FormValue("end"))
	}
}

func TestNewMailThatHyperKittyCannotExportKeepsNoLaterMonthBack(t *testing.T) {
	s, dir := newSite(t), t.TempDir()
	h, url := startHyperKitty(s, false), s.URL+hyperKittyDev
	h.post(1, "2024-02-15")
	mustAdd(t, dir, url, 1)
	h.post(2, "2024-03-15")
	h.post(3, "2024-04-15")
	mend := breakPath(s, hyperKittyExport, exportCovers("2024-03-15"), answer(http.StatusInternalServerError, ""))
	mustFail(t, update(t, dir, url, quick()).Err, "start=2024-03-01", "500")
	mustHold(t, dir, 1, 3)
	mend()
	mustAdd(t, dir, url, 1)
	s.mustIdle(t, dir, url, 1)
}

func TestAServerThatSendsNoFileIsLeftAlone(t *testing.T) {
	s := newSite(t)
	putArchive(s, "/dev/", "2024")
	putVolume(s, "/dev/2024", numbers(1, 3*maxSetbacks)...)
	for _, n := range numbers(1, 3*maxSetbacks) {
		s.put(fmt.Sprintf("/dev/2024/%06d.html", n), robotCheck)
	}
	mustFail(t, update(t, t.TempDir(), s.URL+"/dev/", quick()).Err, "in place of")
	if asked := strings.Count(fmt.Sprint(s.requests()), "/2024/0"); asked != maxSetbacks {
		t.Errorf("%d pages were asked for", asked)
	}
}

func TestABrokenAttachmentKeepsNoOtherBack(t *testing.T) {
	s, dir := newSite(t), t.TempDir()
	putArchive(s, "/dev/", "2024", "2023", "2022")
	text := putVolume(s, "/dev/2024", 1, 2, 3)
	putVolume(s, "/dev/2023", 4)
	s.handle("/dev/2022.txt", answer(http.StatusOK, ""))
	s.put("/dev/2024.txt", strings.Replace(text, "00000002/attachment.bin", "00000002/attachment.pl", 1))
	s.handle("/dev/attachments/20240101/00000002/attachment.pl", answer(http.StatusInternalServerError, ""))
	mend := breakPath(s, "/dev/attachments/20240101/00000001/attachment.bin", nil, answer(http.StatusInternalServerError, ""))
	mustFail(t, update(t, dir, s.URL+"/dev/", quick()).Err, "00000001/attachment.bin", "500")
	if files := fmt.Sprint(snapshot(t, dir)); !strings.Contains(files, "curve 3") || !strings.Contains(files, "curve 4") {
		t.Errorf("the folder holds %s", files)
	}

	// Neither a script that the server tries to run nor an empty volume fails every run.
	mend()
	mustWarn(t, mustAdd(t, dir, s.URL+"/dev/", 0), "attachment.pl")
	if files := fmt.Sprint(snapshot(t, dir)); !strings.Contains(files, "curve 1") {
		t.Errorf("the folder holds %s", files)
	}
}

func TestBrokenFilesFarApartKeepNoNewMailBack(t *testing.T) {
	s, dir := newSite(t), t.TempDir()
	var names []string
	for n := range 2*maxSetbacks + 2 {
		if names = append(names, fmt.Sprint(2000+n, "-01")); n%2 == 1 {
			s.put("/dev/"+names[n], mboxOf(n))
		}
	}
	s.put("/dev/", linksTo(names...))
	mustFail(t, update(t, dir, s.URL+"/dev/", quick()).Err, "404")
	s.put("/dev/"+names[len(names)-1], mboxOf(98, 99))
	if got := update(t, dir, s.URL+"/dev/", quick()); got.Added != 2 {
		t.Errorf("got %+v", got)
	}
}
