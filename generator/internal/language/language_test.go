package language

import (
	"html/template"
	"os"
	"path/filepath"
	"strings"
	"testing"
	texttemplate "text/template"
	"time"
)

const polish = `# Polish.
"Help" = "Pomoc"
"{1} of {2}" = "z {2}: {1}"
"Search" = ""
"{1} replies" = { one = "{1} odpowiedź", few = "{1} odpowiedzi (few)", other = "{1} odpowiedzi" }
`

// own writes an owner's catalogues, given by file name, and returns the templates folder.
func own(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	must(t, os.Mkdir(filepath.Join(dir, folder), 0o777))
	for name, text := range files {
		must(t, os.WriteFile(filepath.Join(dir, folder, name), []byte(text), 0o666))
	}
	return dir
}

func load(t *testing.T, tag string, files map[string]string) *Catalogue {
	t.Helper()
	c, err := Load(tag, own(t, files))
	must(t, err)
	return c
}

func same(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func replies(c *Catalogue, count int) string { return c.N("{1} reply", "{1} replies", count) }

func TestOwnCatalogue(t *testing.T) {
	for name, text := range map[string]string{"plain": polish, "BOM and CRLF": "\ufeff" + strings.ReplaceAll(polish, "\n", "\r\n")} {
		t.Run(name, func(t *testing.T) {
			c := load(t, "pl", map[string]string{"pl.toml": text})
			same(t, c.T("Help"), "Pomoc")
			same(t, c.T("{1} of {2}", 3, "{1}"), "z {1}: 3")
			same(t, replies(c, 1), "1 odpowiedź")
			same(t, replies(c, 22), "22 odpowiedzi (few)")
			same(t, replies(c, 5), "5 odpowiedzi") // "many" is not given

			// What is empty or missing stays English.
			same(t, c.T("Search"), "Search")
			same(t, c.N("{1} file", "{1} files", 1), "1 file")
			same(t, c.Month(2024, time.March), "March 2024")
		})
	}
}

func TestRegionOverLanguage(t *testing.T) {
	files := map[string]string{
		"es.toml":    "Help = 'Socorro'\nPage = 'Hoja'\nLines = ''",
		"es_mx.toml": "Help = 'Auxilio'",
	}
	c := load(t, "es-MX", files)
	same(t, c.T("Help"), "Auxilio")
	same(t, c.T("Page"), "Hoja")
	same(t, c.T("Lines"), "Líneas")
	same(t, c.Month(2024, time.March)+", "+c.ShortMonth(time.April), "marzo de 2024, abr")
	same(t, load(t, "es-AR", files).T("Help"), "Socorro")
}

func TestPluralRules(t *testing.T) {
	same(t, replies(load(t, "en-GB", nil), 0), "0 replies")
	same(t, replies(load(t, "fr", nil), 0), "0 réponse")
	same(t, replies(load(t, "fr", nil), 1000000), "1000000 réponses")
	same(t, replies(load(t, "ja", nil), 1), "返信1件")

	// CLDR has no rules for Klingon, so it gets those of English.
	c := load(t, "tlh", map[string]string{"tlh.toml": `"{1} replies" = { one = "{1} jang", other = "{1} jangmey" }`})
	same(t, replies(c, 1)+", "+replies(c, 2), "1 jang, 2 jangmey")
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"# Polish.\n“Help” = “Pomoc”":         `pl.toml:2: `,
		`"Help": "Pomoc"`:                     `write each line like "Help" = "Ayuda", in straight quotes`,
		"\n\nHelp = 'Pomo\xe6'":               `pl.toml:3: this line is not UTF-8`,
		`Help = 3`:                            `pl.toml: "Help" has no translation`,
		`"{1} replies" = { one = "jedna" }`:   `"{1} replies" has no translation; give a text, or plural forms`,
		`"Search {1}" = "Szukaj {2}"`:         `the translation of "Search {1}" has {2}, which the English lacks`,
		`"Tree: <b>{1}</b>." = "Drzewo: {1}"`: `does not have the same HTML tags`,
	} {
		if _, err := Load("pl", own(t, map[string]string{"pl.toml": text})); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives the error %v; want one with %q", text, err, want)
		}
	}
	const want = `there is no catalogue for language = "pl"; use en, de, es, fr, ja, zh, or translate a copy of one into templates/languages/pl.toml`
	if _, err := Load("pl", ""); err == nil || err.Error() != want {
		t.Errorf("got the error %v, want %q", err, want)
	}
}

func TestEscaping(t *testing.T) {
	c := load(t, "en", map[string]string{"en.toml": `
"Help" = '<i>"Q&A"</i>'
"{1} replies" = { other = "<{1}>" }
'See <a href="{1}">{2}</a>.' = '<a href="{1}">{2}</a>, see.'`})
	const help = `&lt;i&gt;&quot;Q&amp;A&quot;&lt;/i&gt;`
	for source, want := range map[string]string{
		`{{if .}}<p title="{{t "Help"}}">{{t "Help"}}</p>{{end}}`: `<p title="` + help + `">` + help + `</p>`,
		`{{n "{1} reply" "{1} replies" 2}}`:                       `&lt;2&gt;`,
		"{{t `See <a href=\"{1}\">{2}</a>.` . .}}":                `<a href="a%20%3cb%3e">a &lt;b&gt;</a>, see.`,
	} {
		page := template.Must(template.New("").Funcs(c.Funcs()).Parse(source))
		c.Inline(page.Tree.Root)
		var out strings.Builder
		must(t, page.Execute(&out, "a <b>"))
		same(t, out.String(), want)
	}

	// A part's values are escaped already, and are not escaped again.
	part := texttemplate.Must(texttemplate.New("").Funcs(c.EscapingFuncs()).Parse(`{{t "Help"}} {{t "By {1}" .}} {{n "{1} reply" "{1} replies" 2}}`))
	var out strings.Builder
	must(t, part.Execute(&out, "A &amp; B"))
	same(t, out.String(), help+" By A &amp; B &lt;2&gt;")
}

func TestFill(t *testing.T) {
	c := load(t, "pl", map[string]string{"pl.toml": polish + `'Say "hi"' = "</script>"`})
	script := []byte("const catalogue = " + emptyCatalogue + ";")
	for user, phrases := range map[string]string{
		`t("Help")`:                        `"Help":{"other":"Pomoc"}`,
		`t('Help')`:                        `"Help":{"other":"Pomoc"}`,
		`t("Helpful"); t("Search")`:        ``,
		`t("Say \"hi\"")`:                  `"Say \"hi\"":{"other":"\u003c/script\u003e"}`,
		`n("{1} reply", "{1} replies", 2)`: `"{1} replies":{"few":"{1} odpowiedzi (few)","one":"{1} odpowiedź","other":"{1} odpowiedzi"}`,
	} {
		same(t, string(c.Fill(script, []byte(user))), `const catalogue = {"language":"pl","phrases":{`+phrases+`}};`)
	}
}
