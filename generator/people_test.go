package generator_test

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/csv"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/zeebo/xxh3"
	"golang.org/x/net/html"
)

// A signed is a post with a From field of its own.
type signed struct {
	sender string
	post
}

func signedFixture(t *testing.T, mails ...signed) *fixture {
	t.Helper()
	var mbox strings.Builder
	for _, m := range mails {
		mbox.WriteString(strings.Replace(m.String(), "From: Mira <mira@example.org>", "From: "+m.sender, 1))
	}
	f := newFixture(t)
	f.put("kiln.mbox", mbox.String())
	return f
}

const nextYear = 24 * 366

// potters is a list on which Mira has two addresses, and writes in two years.
func potters(t *testing.T) *fixture {
	return signedFixture(t,
		signed{"Mira Okonedo <mira@example.org>", post{id: "p1", subject: "Which cone?", body: "For porcelain."}},
		signed{"Tobin Ash <tobin@example.org>", post{id: "p2", parent: "p1", hour: 1, subject: "Re: Which cone?", body: "Ten."}},
		signed{"mo <MO@example.com>", post{id: "p3", parent: "p2", hour: 2, subject: "Re: Which cone?", body: "Thanks."}},
		signed{"mo <mo@example.com>", post{id: "p4", hour: nextYear, subject: "[PATCH] ramp: slow down", body: strings.ReplaceAll(rampPatch("50"), "Signed-off-by: Mira <mira@example.org>", "")}},
		signed{"Tobin Ash <tobin@example.org>", post{id: "p5", parent: "p4", hour: nextYear + 1, subject: "Re: [PATCH] ramp: slow down", body: "Reviewed-by: Tobin Ash <tobin@example.org>"}},
		signed{"Ilse <ilse@example.org>", post{id: "p6", hour: nextYear + 2, subject: "Glazes", body: "Both ran."}},
	)
}

const pottersMailmap = "Mira Okonedo <mira@example.org> <mo@example.com>\n"

// tableOf returns the rows of a site's CSV file, each with its first cells joined.
func tableOf(f *fixture, path string, cells int) (rows []string) {
	f.t.Helper()
	records, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(f.read(path), "\uFEFF"))).ReadAll()
	must(f.t, err)
	for _, record := range records[1:] {
		rows = append(rows, strings.Join(record[:cells], "|"))
	}
	return rows
}

func sameRows(t *testing.T, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s are\n%q, want\n%q", what, got, want)
	}
}

// follow returns the URL, from the site root, and the anchor that a link with some text leads to.
func follow(f *fixture, page, text string) (to, anchor string) {
	f.t.Helper()
	link := linksOf(f.t, f.read(page))[text]
	if link == "" {
		f.t.Fatalf("%s has no link %q", page, text)
	}
	target, err := (&url.URL{Path: "/" + page}).Parse(link)
	must(f.t, err)
	return target.EscapedPath()[1:], target.Fragment
}

// mailBehind returns the subjects that a name on a page leads to.
func mailBehind(f *fixture, page, name string) (subjects []string) {
	f.t.Helper()
	to, anchor := follow(f, page, name)
	for section := range parsePage(f.t, f.read(to)).Descendants() {
		if section.Data != "section" || anchor != "" && attribute(section, "id") != anchor {
			continue
		}
		for node := range section.Descendants() {
			if node.Type == html.ElementNode && node.Data == "li" {
				subjects = append(subjects, textOf(node.FirstChild))
			}
		}
	}
	return subjects
}

func TestPeopleAndStatistics(t *testing.T) {
	t.Parallel()
	f := potters(t)
	f.BaseURL = "https://example.org/"
	f.build()
	sameRows(t, "the people with no mailmap", tableOf(f, "kiln/people/people.csv", 6),
		"2024|Tobin Ash|1|0|0|0", "2025|Tobin Ash|1|0|0|1", "2024|mo|1|0|0|0", "2025|mo|1|1|1|0", "2024|Mira Okonedo|1|1|0|0", "2025|Ilse|1|1|0|0")

	f.Mailmap = f.put("mailmap", pottersMailmap)
	f.build()
	sameTree(t, readTree(t, f.Output), f.cleanTree())
	for _, list := range []string{"kiln/", "all/"} {
		sameRows(t, "the people", tableOf(f, list+"people/people.csv", 6),
			"2024|Mira Okonedo|2|1|0|0", "2025|Mira Okonedo|1|1|1|0", "2024|Tobin Ash|1|0|0|0", "2025|Tobin Ash|1|0|0|1", "2025|Ilse|1|1|0|0")
		sameRows(t, "the years", tableOf(f, list+"stats/stats.csv", 7), "2024|3|1|0|0|2|2", "2025|3|2|1|1|3|1")
		contains(t, "the statistics", f.read(list+"stats/"), `aria-label="People. 2024: 2; 2025: 3"`, `aria-label="Reviews. 2024: 0; 2025: 1"`)
		contains(t, "the rankings", textsOf(t, f.read(list+"stats/"), "rankings")[0], "Most messagesMira Okonedo 3Tobin Ash 2Ilse 1", "Most reviewsTobin Ash 1")
		contains(t, "the sitemap", f.read("sitemap.xml"), "org/"+list+"people/<", "org/"+list+"stats/<")
		for _, page := range []string{list, list + "2024-03/"} {
			people, _ := follow(f, page, "People")
			stats, _ := follow(f, page, "Statistics")
			sameRows(t, "the tabs of "+page, []string{people, stats}, list+"people/", list+"stats/")
		}
	}
}

func TestNameLeadsToAllTheirMail(t *testing.T) {
	for _, layout := range layouts {
		t.Run(layout, func(t *testing.T) {
			t.Parallel()
			f := potters(t)
			f.Layout, f.Search, f.Mailmap = layout, new(false), f.put("mailmap", pottersMailmap)
			f.build()
			want := []string{"[PATCH] ramp: slow down", "Re: Which cone?", "Which cone?"}
			if layout == "packed" {
				want = slices.Delete(want, 1, 2)
			}
			for _, page := range []string{"", "kiln/people/", "all/stats/", "kiln/2025-03/"} {
				sameRows(t, "her mail from "+page, mailBehind(f, page, "Mira Okonedo"), want...)
			}
			sameRows(t, "her mail from her series", mailBehind(f, "kiln/series/", "mo"), want...)
			if layout == "full" {
				sameRows(t, "her mail from her message", mailBehind(f, "all/p4@example.org/", "mo <mo@example.com>"), want...)
			}
		})
	}
}

// A person's URL comes from their first message, so older mail changes the links in threads that it is not in.
func TestUpdateFollowsAPersonsFirstMail(t *testing.T) {
	t.Parallel()
	late := post{id: "late", hour: 900, subject: "Late"}
	f := newFixture(t, late)
	f.build()
	f.put("kiln.mbox", mboxOf(late, post{id: "early", subject: "Early"}))
	f.build()
	sameRows(t, "her mail", mailBehind(f, "all/late@example.org/t/", "profile"), "Late", "Early")
	sameTree(t, readTree(t, f.Output), f.cleanTree())
}

func TestChartsShowQuietYears(t *testing.T) {
	t.Parallel()
	f := newFixture(t, post{id: "a", hour: -30 * nextYear, subject: "Long ago"}, post{id: "b", hour: -3*nextYear + 900, subject: "Then"}, post{id: "c", subject: "Now"})
	f.build()
	contains(t, "the statistics", f.read("kiln/stats/"), `aria-label="Messages. 1994: 1; 2021: 1; 2022: 0; 2023: 0; 2024: 1"`, ">…</text>")
}

func TestMuchMailOfOnePerson(t *testing.T) {
	t.Parallel()
	posts := make([]post, 520)
	for i := range posts {
		posts[i] = post{id: fmt.Sprint("n", i), parent: "n0", hour: i, subject: fmt.Sprint("Note ", i)}
	}
	f := newFixture(t, posts...)
	f.Layout, f.Search = "minimal", new(false)
	f.build()
	page, _ := follow(f, "kiln/people/", "Mira")
	newest := mailBehind(f, "kiln/people/", "Mira")
	late, early := mailBehind(f, page, "2024-03-21 to 2024-03-22"), mailBehind(f, page, "2024-03-01 to 2024-03-21")
	if got := fmt.Sprint(len(newest), len(late), len(early), " ", newest[0], late[19], early[0], early[499]); got != "100 20 500 Note 519Note 500Note 499Note 0" {
		t.Errorf("her pages have %s", got)
	}
	first, _ := follow(f, page, "2024-03-01 to 2024-03-21")
	forged := forgeSite(f, func(path string) bool { return path == first+"index.html" })
	f.put("kiln.mbox", mboxOf(append(posts, post{id: "new", hour: 600, subject: "More"})...))
	if f.build(); len(remade(f, forged)) > 0 {
		t.Error("new mail made the page of her oldest mail again")
	}
}

func TestManyPeopleShareFewFiles(t *testing.T) {
	t.Parallel()
	posts := make([]post, 510)
	for i := range posts {
		posts[i] = post{id: fmt.Sprint("n", i), from: fmt.Sprint("potter", i), hour: i, subject: fmt.Sprint("Note ", i)}
	}
	f := newFixture(t, posts...)
	f.MaxFiles, f.Search = 200, new(false)
	f.build()
	if pages := holders(f, "^all/people/by/.*html$"); len(pages) != 16 {
		t.Errorf("the people have %d pages, want 16", len(pages))
	}
	sameRows(t, "the last one's mail", mailBehind(f, "kiln/people/2/", "Potter509"), "Note 509")
}

func TestSharedAddressesGoByName(t *testing.T) {
	t.Parallel()
	var mails []signed
	for i, sender := range []string{
		"Mira Okonedo <mira@example.org>", "M. Okonedo <mira@example.org>",
		"Mira Okonedo via Kiln <kiln@lists.example.org>", `"'Tobin Ash' via Kiln" <kiln@lists.example.org>`, "Ilse via Kiln <kiln@lists.example.org>",
		"Tobin Ash <noreply@example.com>", "Wei Lan <noreply@example.com>",
		"Ann <bugs@example.org>", "Bo <bugs@example.org>", "Cy <bugs@example.org>", "Di <bugs@example.org>",
		"Sam Roe <sam@example.org>", "Sam Roe <sam@example.com>",
	} {
		mails = append(mails, signed{sender, post{id: fmt.Sprint("n", i), hour: i, subject: fmt.Sprint("Note ", i)}})
	}
	rest := []string{"2024|Wei Lan|1", "2024|Ann|1", "2024|Bo|1", "2024|Cy|1", "2024|Di|1"}
	for _, addresses := range []string{"show", "hide"} {
		f := signedFixture(t, mails...)
		f.Addresses = addresses
		f.build()
		sameRows(t, "the people", tableOf(f, "kiln/people/people.csv", 3),
			slices.Concat([]string{"2024|Mira Okonedo|3", "2024|Tobin Ash|2", "2024|Ilse|1"}, rest, []string{"2024|Sam Roe|1", "2024|Sam Roe|1"})...)
		if shown := strings.Contains(f.read("kiln/people/"), "<small>example.com</small>"); shown != (addresses == "show") {
			t.Errorf("with %s, a namesake's domain is shown: %t", addresses, shown)
		}
		if addresses == "show" {
			sam, _ := follow(f, "kiln/people/", "Sam Roe")
			sameRows(t, "the namesake's mail", mailBehind(f, sam, "example.com"), "Note 12")
		}

		f.Mailmap = f.put("mailmap", "The list <kiln@lists.example.org>\nIlse Berg <ilse@example.org> ilse <kiln@lists.example.org>\n"+
			"Samuel Roe <sam@example.org>\nSamuel Roe <sam@example.com>\n")
		f.build()
		sameRows(t, "the mapped people", tableOf(f, "kiln/people/people.csv", 3),
			append([]string{"2024|Mira Okonedo|3", "2024|Tobin Ash|2", "2024|Samuel Roe|2", "2024|Ilse Berg|1"}, rest...)...)
	}
}

func TestNamesStayText(t *testing.T) {
	t.Parallel()
	f := signedFixture(t, signed{`"=SUM(1,2) \"<b>\"" <sum@example.org>`, post{id: "sum", subject: "Sums", body: "<i>Two</i>"}})
	f.build()
	sameRows(t, "the names", tableOf(f, "kiln/people/people.csv", 2), `2024|'=SUM(1,2) "<b>"`)
	for _, page := range []string{"kiln/", "kiln/people/", "kiln/stats/"} {
		sameRows(t, "the mail", mailBehind(f, page, `=SUM(1,2) "<b>"`), "Sums")
	}
	sameRows(t, "the first words", textsOf(t, f.read("kiln/"), "words"), "<i>Two</i>")
}

func TestBadMailmapIsRefused(t *testing.T) {
	t.Parallel()
	f := potters(t)
	f.Mailmap = f.put("mailmap", pottersMailmap+"Tobin tobin@example.org\n")
	f.refuses(f.Mailmap+":2:", "angle brackets")
	f.Mailmap += ".txt"
	f.refuses("mailmap.txt")
}

func TestPeoplePagesKeepPrivacy(t *testing.T) {
	t.Parallel()
	check := func(name string, change func(*fixture), secret string, people ...string) {
		t.Run(name, func(t *testing.T) {
			f := potters(t)
			f.Mailmap = f.put("mailmap", pottersMailmap+"ilse@example.org <ilse@example.org>\n")
			f.build()
			change(f)
			f.build()
			if files := holders(f, secret); files != nil {
				t.Errorf("%q is in %q", secret, files)
			}
			if people != nil {
				sameRows(t, "the people", tableOf(f, "all/people/people.csv", 3), people...)
			}
		})
	}
	secret := `(mira|mo|ilse|tobin)(@|%40)`
	for _, address := range []string{"mira@example.org", "mo@example.com", "tobin@example.org"} {
		text := []byte(address)
		secret += fmt.Sprintf("|%.4x|%.4x|%.4x|%08x|%d", md5.Sum(text), sha1.Sum(text), sha256.Sum256(text), xxh3.Hash(text)>>32, xxh3.Hash(text))
	}
	tobin := []string{"2024|Tobin Ash|1", "2025|Tobin Ash|1"}
	check("hide", func(f *fixture) { f.Addresses = "hide" }, secret, "2024|Mira Okonedo|2", "2025|Mira Okonedo|1", tobin[0], tobin[1], "2025|Ilse|1")
	check("anonymise", func(f *fixture) { f.Anonymise = []string{"mira@example.org"} }, "Okonedo|mira@",
		tobin[0], tobin[1], "2024|mo|1", "2025|mo|1", "2025|ilse@example.org|1")
	check("anonymise all addresses", func(f *fixture) { f.Anonymise = []string{"mira@example.org", "mo@example.com"} }, "Okonedo|mira@|mo@",
		tobin[0], tobin[1], "2025|ilse@example.org|1")
	check("remove_from", func(f *fixture) { f.RemoveFrom = []string{"mira@example.org", "mo@example.com"} }, "Okonedo|porcelain",
		tobin[0], tobin[1], "2025|ilse@example.org|1")
	check("people = false", func(f *fixture) { f.People = new(false) }, `^(all|kiln)/people|href="[^"]*people/|class=rankings`)
}

func TestStatisticsWithoutPeopleNameNoOne(t *testing.T) {
	t.Parallel()
	f := potters(t)
	f.People = new(false)
	f.build()
	sameRows(t, "the years", tableOf(f, "kiln/stats/stats.csv", 2), "2024|3", "2025|3")
	if page := f.read("kiln/stats/"); strings.Contains(page, "Tobin") {
		t.Errorf("the statistics name someone:\n%s", page)
	}
}

func TestNothingTakesThePathsOfPeople(t *testing.T) {
	t.Parallel()
	var posts []post
	for i, id := range []string{"people/people.csv/a", "Stats/Stats.CSV/a", "people/index.html/a", "people/by/a", "stats/a", "people/a"} {
		posts = append(posts, post{id: id, hour: i, subject: id})
	}
	f := newFixture(t, posts...)
	f.configure("[[list]]\nname = 'kiln'\nsources = ['kiln.mbox']\n[redirects]\n'kiln/people/' = 'help/'")
	contains(t, "the warnings", strings.Join(f.build().Warnings, "\n"), "another file has its path")
	sameRows(t, "the people", tableOf(f, "all/people/people.csv", 3), "2024|Mira|6")
	contains(t, "the list's people", f.read("kiln/people/"), ">Mira</a>")
	for _, m := range f.messages() {
		contains(t, "a message", f.read(m["url"].(string)), m["subject"].(string))
	}
}
