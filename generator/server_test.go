package generator_test

import (
	"strings"
	"testing"

	"github.com/threadpress/threadpress/generator"
)

func TestAFolderOfLists(t *testing.T) {
	const server = "testdata/inputs/pipermail-server"
	found, err := generator.Fetch(t.Context(), generator.Config{}, generator.FetchOptions{URLs: []string{server}, FindOnly: true})
	must(t, err)
	if l := found.Lists; len(l) != 2 || l[0].Name != "dev" || l[1].Name != "users" || l[1].OldPipermail != "pipermail/users" {
		t.Errorf("found %+v", l)
	}
	contains(t, "the warnings", strings.Join(found.Warnings, "\n"), "no numbered HTML pages")

	f := newFixture(t)
	for _, f.Sources = range [][]string{{server}, {server + "/dev", server + "/users"}, {"both=" + server + "/*"}} {
		contains(t, "the warnings", strings.Join(f.build().Warnings, "\n"), "merged into one", "dev, users", "threadpress init NEW-FOLDER --from ")
	}
	for _, f.Sources = range [][]string{{"both=" + server + "/dev", "both=" + server + "/users"}, {"dev=" + server + "/dev", "users=" + server + "/users"}} {
		if warnings := f.build().Warnings; warnings != nil {
			t.Errorf("%q warns %q", f.Sources, warnings)
		}
	}
}
