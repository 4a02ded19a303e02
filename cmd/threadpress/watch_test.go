package main

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/threadpress/threadpress/generator"
)

func TestWatchSeesInputsAndNothingElse(t *testing.T) {
	t.Chdir(t.TempDir())
	write := func(name, text string) {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	write("site.toml", "remove_file = 'spam.txt'\nmailmap = 'names'\n[[list]]\nsources = ['months/*.gz', 'Maildir']")
	c, err := generator.LoadConfig("site.toml")
	if err != nil {
		t.Fatal(err)
	}
	w := watch(inputPatterns(c), []string{"Maildir/public"})
	for name, want := range map[string]bool{
		"months/2026-01.gz": true, "Maildir/.lists/new/1": true, "about.md": true, "spam.txt": true, "names": true, "templates/page.html": true,
		"months/notes": false, "serve.log": false, "Maildir/public/index.html": false,
	} {
		write(name, "new")
		if w.changed() != want {
			t.Errorf("writing %s: want a change to be %v", name, want)
		}
	}
}
