package fetch

import (
	"fmt"
	"net/http"
	"testing"
)

// putPonyMail stands in for Pony Mail, with the list dev@example.org.
func putPonyMail(s *site, stats string, months map[string]string) {
	const page = `<html><script src="js/ponymail.js?revision=1"></script>`
	s.put("/", page)
	s.put("/list.html", page)
	s.put("/api/preferences.lua", `{"lists": {"example.org": {"dev": 3}, "kiln.example.org": {"dev": 1}}}`)
	s.put("/api/stats.lua", stats)
	s.handle("/api/mbox.lua", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("list") == "dev" && r.FormValue("domain") == "example.org" {
			fmt.Fprint(w, months[r.FormValue("date")])
		}
	})
}

func TestPonyMailByItsCounts(t *testing.T) {
	s, dir := newSite(t), t.TempDir()
	url := s.URL + "/list.html?dev@example.org"
	// The first export of May ends early.
	putPonyMail(s, `{"active_months": {"2019-05": 2, "2024-01": 1, "../x": 1}}`, map[string]string{"2019-05": mboxOf(1), "2024-01": mboxOf(3)})
	mustAdd(t, dir, url, 2)
	putPonyMail(s, `{"active_months": {"2019-05": 2, "2024-01": 1}}`, map[string]string{"2019-05": mboxOf(1, 2)})
	mustAdd(t, dir, url, 1)
	s.mustIdle(t, dir, url, 1)
	putPonyMail(s, `{"active_months": {"2019-05": 3, "2024-01": 1}}`, map[string]string{"2019-05": mboxOf(1, 2, 4)})
	mustAdd(t, dir, url, 1)
	mustHold(t, dir, 1, 2, 3, 4)
}

func TestPonyMailWithoutCounts(t *testing.T) {
	s, dir := newSite(t), t.TempDir()
	url := s.URL + "/list.html?dev@example.org:2024-1"
	putPonyMail(s, `{"firstYear": 2023, "firstMonth": 10, "lastYear": 2024, "lastMonth": 1}`, map[string]string{"2023-10": mboxOf(1), "2024-01": mboxOf(2)})
	mustAdd(t, dir, url, 2)
	s.mustIdle(t, dir, url, 3)
	putPonyMail(s, `{"firstYear": 2023, "firstMonth": 10, "lastYear": 2024, "lastMonth": 6}`, map[string]string{"2023-12": mboxOf(3), "2024-06": mboxOf(4)})
	mustAdd(t, dir, url, 2)
	mustHold(t, dir, 1, 2, 3, 4)
}
