package render

import (
	"bytes"
	"fmt"
	"html/template"
	"testing"

	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/view"
)

// patchRowsTemplate is what appendPatchRows would be as a template.
var patchRowsTemplate = template.Must(template.New("").Parse(`{{range .}}<li value={{.Index}}><a href="{{.URL}}">{{.Title}}</a>` +
	` <span class=sz><b class=ga>+{{.Added}}</b> <b class=gr>−{{.Removed}}</b></span>{{range .Tags}} <a class=tg href="{{.URL}}">{{.Text}}</a>{{end}}</li>{{end}}`))

var somePage = route.Page{URL: "all/cover@example.org/"}

func inventedPatches() (patches []view.Patch) {
	for i := range 10 {
		to := route.Target{Permalink: fmt.Sprintf("all/%d@example.org/", i), HasPage: true, Thread: somePage.URL, Anchor: fmt.Sprint("m-", i)}
		patches = append(patches, view.Patch{
			Target: to, Index: i + 1, Title: "ramp: <b> & slow down", HasSize: true, Added: 3, Removed: 1,
			Tags: []view.Tag{{Text: "Acked-by: <Tobin>", Source: to}},
		})
	}
	return patches
}

func executePatchRows(out *bytes.Buffer, patches []view.Patch) error {
	type row struct {
		Index, Added, Removed int
		URL, Title            string
		Tags                  []view.Link
	}
	rows := make([]row, len(patches))
	for i, p := range patches {
		rows[i] = row{p.Index, p.Added, p.Removed, somePage.LinkTo(p.Target), p.Title, []view.Link{{Text: p.Tags[0].Text, URL: somePage.LinkTo(p.Tags[0].Source)}}}
	}
	return patchRowsTemplate.Execute(out, rows)
}

func indexes(patches []view.Patch) (all []int) {
	for i := range patches {
		all = append(all, i)
	}
	return all
}

func TestRowsAreEscapedAsATemplateWould(t *testing.T) {
	var want bytes.Buffer
	if err := executePatchRows(&want, inventedPatches()); err != nil {
		t.Fatal(err)
	}
	if got := new(Renderer).appendPatchRows(nil, somePage, inventedPatches(), indexes(inventedPatches()), ""); string(got) != want.String() {
		t.Errorf("got  %s\nwant %s", got, &want)
	}
}

func BenchmarkRows(b *testing.B) {
	patches := inventedPatches()
	b.Run("go", func(b *testing.B) {
		listed := indexes(patches)
		for dst := []byte(nil); b.Loop(); {
			dst = new(Renderer).appendPatchRows(dst[:0], somePage, patches, listed, "")
		}
	})
	b.Run("template", func(b *testing.B) {
		for out := new(bytes.Buffer); b.Loop(); out.Reset() {
			if err := executePatchRows(out, patches); err != nil {
				b.Fatal(err)
			}
		}
	})
}
