package generator_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

// A field is some text of an owner's template, and what it must print. In
// want, each * stands for any text.
type field struct{ template, want string }

// A fieldCheck prints fields from one template, and reads them on one page.
type fieldCheck struct {
	file, page string
	fields     []field
}

// showList prints all of a list's fields.
const showList = "{{.Name}}|{{.Title}}|{{.Description}}|{{.Address}}|{{.Closed}}|{{.URL}}"

const (
	kilnList  = "kiln|Kiln talk|Firing|kiln@lists.example.org|false|kiln/"
	glazeList = "glaze|glaze|||true|glaze/"

	showLinks   = "{{range .}}[{{.Text}}|{{.URL}}]{{end}}"
	showThreads = "{{range .Threads}}[{{.URL}}|{{.Subject}}|{{.Starter}}|{{.Replies}}|{{.Participants}}|{{.Latest}}]{{end}}"
	showYears   = "{{range .Years}}{{.Year}} {{len .Months}}{{range .Months}}{{if .URL}} [{{.Name}}|{{.Count}}|{{.URL}}]{{end}}{{end}}{{end}}"
)

// siteFields are what every template of twoLists gets as .Site.
var siteFields = []field{
	{"{{.Site.Title}}|{{.Site.Description}}", "Pottery lists|Invented mail about kilns &amp; glazes"},
	{"{{.Site.BaseURL}}|{{.Site.Layout}}", "https://lists.example.org/archive/|full"},
	{"{{.Site.Search}}|{{.Site.Downloads}}|{{.Site.CustomCSS}}", "true|true|false"},
	{"{{range .Site.Lists}}[" + showList + "]{{end}}", "[" + kilnList + "][" + glazeList + "]"},
	{"{{range .Site.Pages}}{{.Title}}|{{.URL}}{{end}}", "About us|about/"},
	{`{{eq .Site.Layout "full"}} {{gt (len .Site.Lists) 1}} {{(index .Site.Lists 1).URL}} {{with .Site}}{{len .Title}}{{end}}`, "true true glaze/ 13"},
}

// pageFields adds what layout.html and every page's template get.
func pageFields(root, title string, more ...field) []field {
	return append(append(more, field{"{{.Root}}|{{.Title}}", root + "|" + title}), siteFields...)
}

// viewFields adds what list.html, month.html and series.html get, for the list kiln.
func viewFields(root, title, listURL string, more ...field) []field {
	return pageFields(root, title, append(more,
		field{"{{with .List}}" + showList + "{{end}}", kilnList},
		field{"{{.List.URL}}|{{.ListURL}}|{{.HasMail}}|{{.HasSeries}}", "kiln/|" + listURL + "|true|true"})...)
}

// listsFields adds what front.html and mirror.html get.
func listsFields(root, title string) []field {
	return pageFields(root, title,
		field{"{{range .Lists}}[" + showList + "]{{end}}", "[" + kilnList + "][" + glazeList + "]"},
		field{"{{range .Lists}}[{{.Messages}}|{{.Threads}}|{{.Latest}}|{{.Source}}]{{end}}", "[12|5|2024-04-03 11:00|kiln=kiln/][2|2|2024-03-01 02:00|glaze=glaze/]"},
		field{"{{range .Lists}}[{{len .Months}}{{range .Months}} {{.}}{{end}}]{{end}}", "[2 2024-03 2024-04][2 2024-01 2024-03]"},
		field{"{{range .Lists}}{{range .Mail}}[{{.Text}}|{{.URL}}]{{end}}{{end}}", "[2024-03|kiln/2024-03/mail.mbox.gz][2024-04|kiln/2024-04/mail.mbox.gz][2024-01|glaze/*"},
		field{"{{range .Lists}}{{gt .Messages .Threads}} {{end}}", "true false "},
		field{"{{.Base}}", "'https://lists.example.org/archive/'"})
}

func partChecks(file string) []fieldCheck {
	const list = "{{with .List}}" + showList + "{{else}}none{{end}} {{if .List}}{{.List.Name}}{{end}} {{not .List}}"
	return []fieldCheck{
		{file, "all/q@example.org/", append([]field{{"{{.Root}}", "../../"}, {list, kilnList + " kiln false"}}, siteFields...)},
		{file, "all/q@example.org/t/", []field{{"{{.Root}}", "../../../"}, {list, kilnList + " kiln false"}}},
		{file, "glaze/", []field{{"{{.Root}}", "../"}, {list, glazeList + " glaze false"}}},
		{file, "all/", []field{{list, "none  true"}}},
		{file, "", []field{{"{{.Root}}", "./"}, {list, "none  true"}}},
	}
}

// TestTemplateFields prints every field that docs/theming.md lists, and those
// that the release's own templates use besides.
func TestTemplateFields(t *testing.T) {
	t.Parallel()
	t.Run("pages", func(t *testing.T) {
		checkFields(twoLists(t), []fieldCheck{
			{"message.html", "all/a2@example.org/", pageFields("../../", "Glazes (was: Which cone?)",
				field{`<i id="{{.Anchor}}">{{.Anchor}}`, `<i id="` + anchorOf("a2") + `">` + anchorOf("a2")},
				field{`{{.Subject}} {{len .Subject}} {{eq .Subject "Glazes (was: Which cone?)"}}`, "Glazes (was: Which cone?) 25 true"},
				field{"{{.Message}}", "*Ilse &lt;ilse@example.org&gt;*<div class=b>And the glaze?*"},
				field{"{{.Steps}}", `*<a href="../q@example.org/">parent</a>*`},
				field{"{{.Links}}", `*<a href="../q@example.org/t.mbox.gz">*`},
				field{"{{with .Overview}}{{.}}{{end}}", "<li*Tobin*[this message]*</li>"},
				field{"{{if .CanReply}}{{.Command}}{{end}}", "git send-email*--in-reply-to=a2@example.org*"},
				field{"{{if .CanReply}}{{.Mailto}}{{end}}", `<a href="mailto:ilse@example.org?In-Reply-To=*">mailto: link</a>`})},
			{"message.html", "all/g@example.org/", []field{
				{"{{.CanReply}}|{{.Title}}|{{.Subject}}", "false|Celadon &amp; &lt;tenmoku&gt;|Celadon &amp; &lt;tenmoku&gt;"}}},
			{"thread.html", "all/q@example.org/t/", pageFields("../../../", "Which cone?",
				field{"{{.Messages}}", `<article id="` + anchorOf("q") + `"*For porcelain.*That went to the list.*</article>*`},
				field{"{{.Links}}", `*<a href="../t.atom">*`},
				field{"{{.Overview}}", `<li*href="#` + anchorOf("a3") + `"*</li>`},
				field{"{{.Others}}", `*<a href="../../../kiln/2024-03/">*`},
				field{`{{.Flat}} {{eq .Switch ""}} {{len .Pages}} {{not .Pages}}`, "false true 0 true"})},
			{"list.html", "kiln/", viewFields("../", "Kiln talk", "./",
				field{"{{.Description}}|{{.Span}}|{{len .Threads}}", "Firing|March 2024 to April 2024|5"},
				field{showThreads, "*[../all/q@example.org/t/|Which cone?|Mira|4|3|2024-03-01 05:00]"},
				field{showYears, "2024 12 [Mar|8|2024-03/] [Apr|4|2024-04/]"},
				field{"{{with index .Years 0}}{{eq .Year 2024}} {{with index .Months 0}}{{.Name}} {{eq .Count 0}}{{end}}{{end}}", "true Jan true"},
				field{"{{range slice .Threads 0 2}}{{eq .Replies 1}} {{lt .Participants 2}} {{slice .Latest 0 10}};{{end}}", "true true 2024-04-03;true false 2024-04-03;"},
				field{"{{.Chart}}", `<svg*href="2024-03/"*</svg>`})},
			{"list.html", "glaze/", []field{{"{{.HasMail}} {{.HasSeries}} {{.List.Closed}} {{not .Description}}", "true false true true"}}},
			{"list.html", "all/", []field{{"{{with .List}}" + showList + "{{end}}", "all|Pottery lists|Invented mail about kilns &amp; glazes||false|all/"}}},
			{"month.html", "kiln/2024-03/", viewFields("../../", "Kiln talk: March 2024", "../",
				field{"{{.Month}}|{{.Older}}|{{.Newer}}|{{.Count}}|{{ne .Count 1}}|{{len .Pages}}", "2024-03||2024-04|8|true|0"},
				field{showThreads, "*[../../all/q@example.org/t/|Which cone?|Mira|4|3|2024-03-01 05:00]"},
				field{"{{with .Mboxes}}" + showLinks + "{{end}}", "[mail.mbox.gz|mail.mbox.gz]"})},
			{"month.html", "all/2024-03/", []field{
				{"{{.Older}}", "2024-01"},
				{"{{with .Mboxes}}" + showLinks + "{{end}}", "[kiln/mail.mbox.gz|../../kiln/2024-03/mail.mbox.gz][glaze/mail.mbox.gz|../../glaze/2024-03/mail.mbox.gz]"}}},
			{"series.html", "kiln/series/", viewFields("../../", "Kiln talk: Patch series", "../",
				field{"{{range .Series}}{{.URL}}|{{.Title}}|{{.Version}}|{{.Author}}|{{.Date}}{{end}}", "../../all/v2@example.org/|ramp: slow down|v2|Mira|2024-04-03 08:00"},
				field{"{{len .Pages}}", "0"},
				field{showYears, "2024 12 [Apr|1|2024-04/]"})},
			{"series.html", "glaze/series/", []field{{"{{not .Series}} {{not .Years}}", "true true"}}},
			{"front.html", "", listsFields("./", "Pottery lists")},
			{"mirror.html", "mirror/", listsFields("../", "Mirroring instructions")},
			{"changes.html", "all/v2@example.org/changes/", pageFields("../../../", "Changes from v1 to v2: ramp: slow down",
				field{"{{.Old.Text}}|{{.Old.URL}}|{{.New.Text}}|{{.New.URL}}", "v1|../../v1@example.org/|v2|../"},
				field{"{{.Incomplete}} {{.TooLarge}} {{len .Pairs}}", "false false 1"},
				field{`{{range .Pairs}}{{.Status}}|{{eq .Status "changed"}}|{{.Title}}|{{.Old.Text}}|{{.Old.URL}}|{{.New.Text}}|{{.New.URL}}{{end}}`,
					"changed|true|ramp: slow down|v1 1/1|../../v1@example.org/|v2 1/1|../"},
				field{"{{range .Pairs}}{{not .Message}} {{.Patch}}{{end}}", "true <div*<del>*50*<ins>*45*"})},
			{"page.html", "about/", pageFields("../", "About us", field{"{{.Content}}", "<h1*<em>pots</em>*"})},
			{"absent.html", "all/private@example.org/", pageFields("../../", "Message removed",
				field{"{{.Removed}}|{{.Thread}}", "true|../q@example.org/t/#" + anchorOf("private")})},
			{"absent.html", "all/gone@example.org/", []field{{"{{.Removed}}|{{.Thread}}", "false|t/#" + anchorOf("gone")}}},
			{"search.html", "search/", pageFields("../", "Search", field{"{{.Index}}", "{*}"})},
			{"help.html", "help/", pageFields("../", "Help")},
			{"404.html", "404.html", append([]field{{"{{.BasePath}}|{{.Packed}}", "/archive/|false"}, {"{{.Head}}", "<meta*<title>Page not found</title>*<style>*"}}, siteFields...)},
		})
	})
	t.Run("layout", func(t *testing.T) {
		checkFields(twoLists(t), []fieldCheck{
			{"layout.html", "all/q@example.org/", pageFields("../../", "Which cone?",
				field{"{{.Head}}", `<meta*<title>Which cone?</title>*href="../../static/site.css"*`},
				field{"{{.Header}}", "<header*Pottery lists*</header>*"},
				field{"{{.Footer}}", `<footer*href="../../mirror/"*</footer>*`},
				field{`{{template "main" .}}`, "<main*For porcelain.*</main>"})},
			{"layout.html", "search/", []field{{`{{block "head" .}}{{end}}`, "*static/search.css*"}}},
		})
	})
	for _, part := range []string{"assets.html", "header.html", "footer.html"} {
		t.Run(part, func(t *testing.T) { checkFields(twoLists(t), partChecks(part)) })
	}
	t.Run("other settings", func(t *testing.T) {
		f := newFixture(t, kilnPosts()...)
		f.Layout, f.Addresses, f.Search, f.StaticDir = "minimal", "hide", new(false), f.dir+"/static"
		f.put("static/custom.css", "a { color: teal }")
		f.Sources = append(f.Sources, "glaze="+f.put("glaze.mbox", mboxOf(post{id: "g", header: "X-No-Archive: yes\n"})))
		checkFields(f, []fieldCheck{
			{"help.html", "help/", []field{{"{{with .Site}}{{.Layout}}|{{.BaseURL}}|{{.Search}}|{{.Downloads}}|{{.CustomCSS}}|{{len .Pages}}{{end}}", "minimal||false|false|true|0"}}},
			{"month.html", "kiln/2024-04/", []field{{"{{len .Mboxes}} {{not .Newer}}", "0 true"}}},
			{"list.html", "glaze/", []field{{"{{.HasMail}} {{len .Threads}} {{len .Years}} {{not .Span}} {{not .Chart}}", "false 0 0 true true"}}},
			{"mirror.html", "mirror/", []field{{"{{.Base}}", "'<var>SITE/</var>'"}, {"{{range .Lists}}[{{.Source}}]{{end}}", "[kiln=kiln/][]"}}},
			{"404.html", "404.html", []field{{"{{.BasePath}}", "/"}}},
		})
	})
	t.Run("several pages", func(t *testing.T) {
		posts := longThread(202)
		for i := range 501 {
			posts = append(posts, post{id: fmt.Sprint("p", i), subject: fmt.Sprintf("[PATCH] zone%d: slow down", i), from: fmt.Sprint("potter", i), body: rampPatch(fmt.Sprint(i))})
		}
		f := newFixture(t, posts...)
		f.Layout, f.Search = "minimal", new(false)
		const pages = "{{with .Pages}}" + showLinks + "{{end}}"
		checkFields(f, []fieldCheck{
			{"thread.html", "all/long0@example.org/t/", []field{{"{{.Flat}}|{{.Switch}}|" + pages, "false|flat/|[1|][2|2/]"}}},
			{"thread.html", "all/long0@example.org/t/flat/2/", []field{{"{{.Flat}}|{{.Switch}}|" + pages, "true|../../|[1|../][2|]"}}},
			{"month.html", "kiln/2024-03/2/", []field{{"{{len .Threads}} {{.Count}} " + pages, "1 501 [1|../][2|]"}}},
			{"series.html", "kiln/series/2024-03/", []field{{"{{len .Series}} " + pages, "500 [1|][2|2/]"}}},
		})
	})
	t.Run("versions that differ", func(t *testing.T) {
		vent := strings.NewReplacer("ramp", "vent", "scaled", "opened", "Thick pieces crack", "Fumes gather", " }\n", "+\t/* later */\n }\n", "+1,5", "+1,6").Replace(rampPatch("7"))
		f := newFixture(t,
			post{id: "v1", subject: "[PATCH] ramp: slow down", body: rampPatch("50")},
			post{id: "v2", hour: 5, subject: "[PATCH v2 1/4] ramp: slow down", body: "Slower still.\n" + rampPatch("45")},
			post{id: "v2b", parent: "v2", hour: 6, subject: "[PATCH v2 2/4] vent: open later", body: vent},
			post{id: "r", parent: "v2", from: "tobin", hour: 7, subject: "Re: ramp", body: "Reviewed-by: Tobin <tobin@example.org>"})
		checkFields(f, []fieldCheck{
			{"series.html", "kiln/series/", []field{{"{{range .Series}}{{.Patches}}|{{.Total}}|{{.Added}}|{{.Removed}}|{{.Reviews}}|{{lt .Patches .Total}}{{end}}", "2|4|3|2|1|true"}}},
			{"changes.html", "all/v2@example.org/changes/", []field{
				{"{{.Incomplete}}", "true"},
				{"{{range .Pairs}}[{{.Status}}|{{with .Old}}{{.Text}}{{else}}none{{end}}|{{.New.Text}}]{{end}}", "[changed|v1 1/1|v2 1/4][new|none|v2 2/4]"},
				{"{{(index .Pairs 0).Message}}", "<div*<ins>*Slower still.*"}}},
		})
	})
}

// checkFields builds a site with templates that print the fields of the checks, and no more.
func checkFields(f *fixture, checks []fieldCheck) {
	f.t.Helper()
	mark := func(check, field int) string { return fmt.Sprintf("⟦%d.%d⟧", check, field) }
	sources := map[string]string{}
	for i, c := range checks {
		for j, one := range c.fields {
			sources[c.file] += mark(i, j) + one.template + mark(i, j) + "\n"
		}
	}
	for file, source := range sources {
		switch file {
		case "layout.html", "404.html", "assets.html", "header.html", "footer.html":
		default:
			source = `{{define "main"}}` + source + "{{end}}"
		}
		f.put("templates/"+file, source)
	}
	f.TemplatesDir = f.dir + "/templates"
	f.build()
	for i, c := range checks {
		page := f.read(c.page)
		for j, one := range c.fields {
			if cut := strings.Split(page, mark(i, j)); len(cut) != 3 {
				f.t.Errorf("/%s is not made from the site's own %s", c.page, c.file)
				break
			} else if !matchesStars(cut[1], one.want) {
				f.t.Errorf("in %s, on /%s, %s\n gives %.600q\n  want %q", c.file, c.page, one.template, cut[1], one.want)
			}
		}
	}
}

func matchesStars(text, pattern string) bool {
	return regexp.MustCompile("(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$").MatchString(text)
}

// TestOwnPartsAreShared checks that the built-in pages call an owner's parts,
// and that an owner's page can call the built-in ones.
func TestOwnPartsAreShared(t *testing.T) {
	t.Parallel()
	f := twoLists(t)
	f.put("templates/parts.html", `{{define "pages"}}[pages {{len .}}]{{end}}{{define "tabs"}}[tabs {{.List.Name}} {{.ListURL}}]{{end}}`+
		`{{define "threads"}}[threads {{len .}}]{{end}}{{define "years"}}[years {{len .}}]{{end}}`)
	f.put("templates/mine.html", `{{define "head"}}<meta name=mine content="{{.Site.Title}} {{.Root}}">{{end}}{{define "motto"}}[fire {{.}}]{{end}}`)
	f.put("templates/page.html", `{{define "main"}}{{template "motto" .Title}}{{template "search-help" .}}{{end}}`)
	f.build()
	contains(t, "a month", f.read("kiln/2024-03/"), "[tabs kiln ../]", "[threads 3]", "[pages 0]")
	contains(t, "a list", f.read("kiln/"), "[threads 5]", "[years 1]")
	contains(t, "a page", f.read("about/"), "[fire About us]", `id="queries"`)
	contains(t, "a message", f.read("all/q@example.org/"), `<meta name=mine content="Pottery lists ../../">`)
}
