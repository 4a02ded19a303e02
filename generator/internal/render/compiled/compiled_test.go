package compiled

import (
	"fmt"
	htmltemplate "html/template"
	"io"
	"strings"
	"testing"
	texttemplate "text/template"
	"time"
)

type inner struct{ Deep string }

type page struct {
	inner
	Text     string
	Markup   htmltemplate.HTML
	Link     htmltemplate.URL
	Count    int
	Unsigned uint
	Yes, No  bool
	Items    []page
	Next     *page
	Any      any
	Month    time.Month
	Map      map[string]string
}

func (p *page) Method() string { return p.Text + "!" }

var funcs = map[string]any{"join": func(first string, rest ...any) string { return first + fmt.Sprint(rest...) }}

// covered are templates that the closures must finish on harmless text.
var covered = []string{
	`<p>{{.Text}} {{.Markup}} {{.Count}} {{.Deep}} {{"a<b"}} {{-7}}</p>`,
	`<a href="{{.Text}}" title="{{.Text}}" id="{{.Markup}}" lang={{.Text}} data-n={{.Count}}><a href="x/{{.Text}}">`,
	`{{if .No}}a{{else if and .Yes (not .Next.Next) .Count}}b{{else}}c{{end}}{{if or .No .Next.Items}}d{{end}}{{if and .No .Next.Next.Text}}e{{end}}`,
	`{{if eq .Text .Markup}}a{{end}}{{if ne .Count 3}}b{{end}}{{if gt .Count 2}}c{{end}}{{if gt 2 .Count}}d{{end}}`,
	`{{with .Next}}{{.Text}}{{$.Count}}{{with .Next}}a{{else}}{{.Count}}{{end}}{{end}}`,
	`{{range $i, $p := .Items}}{{$i}}{{range $q := $.Items}}{{$p.Count}}{{$q.Count}}{{$i}}{{end}}{{range .Items}}a{{else}}{{.Count}}{{end}}{{end}}`,
	`{{define "r"}}{{range .Items}}{{template "r" .}}{{$.Count}}{{end}}{{with .Next}}{{template "r" .}}{{end}}{{$.Count}}{{end}}{{template "r" .}}`,
	`{{join "a" .Count (join .Text)}}{{len .Items}}<a href="?q={{.Text}}#p{{.Count}}">`,
	`{{with .Items}}{{(index . 1).Count}}{{with index . 0}}{{.Count}}{{end}}{{end}}{{if lt .Count 4}}a{{end}}{{if lt 4 .Count}}b{{end}}<p style="--a:{{.Count}};--b:{{-7}}%">`,
}

// others are left to the library, at least in part, or are errors.
var others = []string{
	`a{{.Method}}`, `a{{.Month}}`, `a{{.Any}}`, `a{{.Map.k}}`, `a{{.Unsigned}}{{if .Unsigned}}b{{end}}`, `a{{.Yes}}`, `{{1.0}} {{0x10}} {{'a'}}`, `{{.Link}}`,
	`{{$x := .Text}}{{if .Yes}}{{$x = "b"}}{{end}}{{$x}}`, `{{.Text | printf "%q"}}`, `{{or .Text "b"}}`, `{{.Text | html}}`, `{{if $y := .Text}}{{$y}}{{end}}`,
	`{{range .Items}}a{{break}}{{end}}`, `{{range .Count}}{{.}}{{end}}`, `{{range $i, $p := .Next.Items}}{{else}}{{$p}}{{end}}`,
	`<a href="{{.Markup}}{{.Link}}" onclick="f({{.Text}})" style="color:{{.Text}}">`, `<script>var a = {{.Text}}</script>`,
	`<textarea>{{.Markup}}</textarea><!-- {{.Text}} -->`, `{{define "a"}}{{.}}{{end}}<a title="{{template "a" .Markup}}">{{template "a" .Markup}}`,
	`{{if .Count}}{{(index .Items 2).Count}}{{end}}`, `{{index .Map "k"}}`, `{{if lt .Text "l"}}a{{end}}`,
	`{{if .Count}}{{.Next.Next.Text}}{{end}}`, `{{if .Count}}{{.Missing}}{{end}}`, `{{if .Count}}{{join .Count}}{{end}}`, `{{if .Count}}{{if eq .Text 1}}{{end}}{{end}}`,
}

func FuzzSameAsTheLibrary(f *testing.F) {
	for _, text := range []string{"kiln", "", "a+b&c", `<b x='"'>`, "javascript:x", "a b%2f%z\\", "\x00é\xff\ufdd0`=", "../a@b/%2F#c?d;e", "5%"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		data := &page{
			inner: inner{text}, Text: text, Markup: htmltemplate.HTML(text), Link: htmltemplate.URL(text), Count: 3, Unsigned: 1, Yes: true,
			Items: []page{{Count: 4}, {Count: 5}}, Next: &page{Text: text, Count: 6}, Any: text, Month: 1, Map: map[string]string{"k": text},
		}
		for i, source := range append(covered, others...) {
			for _, wrapped := range []*Template{
				Text(texttemplate.Must(texttemplate.New("t").Funcs(funcs).Parse(source)), funcs),
				HTML(htmltemplate.Must(htmltemplate.New("t").Funcs(funcs).Parse(source)), funcs),
			} {
				if _, err := wrapped.Append(nil, &page{Next: &page{}}); err != nil {
					t.Fatal(err)
				}
				var want strings.Builder
				library, gaveUp := wrapped.library, false
				wantErr := library(&want, data)
				wrapped.library = func(w io.Writer, data any) error {
					gaveUp = true
					return library(w, data)
				}
				got, err := wrapped.Append([]byte("before"), data)
				if string(got) != "before"+want.String() || fmt.Sprint(err) != fmt.Sprint(wantErr) {
					t.Errorf("%s\n got %q, %v\nwant %q, %v", source, got, err, want.String(), wantErr)
				}
				if gaveUp && i < len(covered) && text == "kiln" {
					t.Errorf("%s is left to the library", source)
				}
			}
		}
	})
}
