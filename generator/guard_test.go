package generator_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/threadpress/threadpress/generator"
)

// notes returns n messages that have nothing to do with each other.
func notes(name string, n int) (posts []post) {
	for i := range n {
		posts = append(posts, post{id: fmt.Sprint(name, i), hour: i, subject: fmt.Sprint("Note ", name, i), body: "Text of " + name + "."})
	}
	return posts
}

func TestGuardRemembersARemovalWhoseMessageWasMissing(t *testing.T) {
	t.Parallel()
	for _, force := range []bool{false, true} {
		posts := notes("n", 3)
		f := newFixture(t, posts...)
		f.Remove = []string{"n0@example.org"}
		f.build()
		f.put("kiln.mbox", mboxOf(posts[1:]...))
		f.Force = force
		f.build()
		f.put("kiln.mbox", mboxOf(posts...))
		f.Force, f.Remove = false, nil
		f.refuses("removals", "-c")
		f.Remove = []string{"n1@example.org"}
		f.refuses("would publish 1 of the removed")
		f.Force, f.Remove = true, nil
		f.build()
		f.Force = false
		f.build() // what was meant is not asked again
	}
}

func TestEachListIsGuardedAgainstLoss(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	small, large := notes("s", 5), notes("l", 60)
	f.Sources = []string{"small=" + f.put("small.mbox", mboxOf(small...)), "large=" + f.put("large.mbox", mboxOf(append(large, small[4])...))}
	f.build()
	f.put("small.mbox", mboxOf(small[:4]...)) // the other list still has the fifth
	f.refuses("drop 1 of the 5", `"small"`, "--force")
	f.put("small.mbox", mboxOf(small...))
	f.Sources[0] = strings.Replace(f.Sources[0], "small=", "renamed=", 1)
	f.build()
	f.Sources = f.Sources[1:]
	f.refuses("drop 4 of the 5", `"renamed"`)
}

func TestForceRecoversFromADamagedRecord(t *testing.T) {
	t.Parallel()
	for _, record := range []string{"", "\x00\x00\x00\x00", "threadpress 2\naddresses show\nlist kiln\nm 1"} {
		f := newFixture(t, kilnPosts()...)
		f.build()
		f.put("public/.threadpress", record)
		f.Remove = []string{"a2@example.org", "v1@example.org"}
		f.refuses("damaged", "--force")
		own := []string{f.put("public/CNAME", "lists.example.org"), f.put("public/slides/talk.pdf", "Kilns"), filepath.Join(f.Output, "slides")}
		f.Force = true
		f.build()
		for _, path := range own {
			must(t, os.Remove(path))
		}
		sameTree(t, readTree(t, f.Output), f.cleanTree())
	}
}

func TestOutputMayNotLieInAFolderThatIsRead(t *testing.T) {
	t.Parallel()
	f := newFixture(t, kilnPosts()...)
	at := func(path string) string { return filepath.Join(f.dir, path) }
	f.put("mail/kiln.mbox", mboxOf(kilnPosts()...))
	f.put("static/custom.css", "")
	must(t, os.Symlink(at("static"), at("link")))
	f.Sources, f.StaticDir, f.TemplatesDir = []string{at("mail")}, at("static"), at("templates")
	for _, output := range []string{"static/archive", "static", "link/archive", "templates/site", "mail/site", "."} {
		c := f.Config
		c.Output, c.CacheDir = at(output), t.TempDir()
		if _, err := generator.Build(t.Context(), c); err == nil || !strings.Contains(err.Error(), "--output") {
			t.Errorf("%s: got %v", output, err)
		}
	}
	f.build()

	// A site that an earlier release built among its mail may stay there.
	must(t, os.Rename(f.Output, at("mail/site")))
	f.Output = at("mail/site")
	if got := f.build().Duplicates; got != 0 {
		t.Errorf("%d duplicates", got)
	}
	f.put("static/archive/.threadpress", "")
	f.refuses("is a built site", "move it out")
	must(t, os.RemoveAll(at("static/archive")))
	f.CacheDir = at("static/cache")
	f.refuses("would be published", "--cache")
}

func TestSiteIDChangesOnlyTheFeedsOwnIDs(t *testing.T) {
	t.Parallel()
	f := newFixture(t, kilnPosts()...)
	for _, feed := range []string{"kiln/new.atom", "all/q@example.org/t.atom"} {
		var ids [][]string
		for _, f.SiteID = range []string{"", "one", "two"} {
			f.build()
			ids = append(ids, regexp.MustCompile("<id>.*?</id>").FindAllString(f.read(feed), -1))
		}
		if ids[0][0] == ids[1][0] || ids[1][0] == ids[2][0] || !slices.Equal(ids[0][1:], ids[1][1:]) {
			t.Errorf("%s has the IDs %q", feed, ids)
		}
	}
}

func TestVerboseListsEveryWarning(t *testing.T) {
	t.Parallel()
	f := newFixture(t, kilnPosts()...)
	f.Remove = []string{"x1@example.org", "x2@example.org", "x3@example.org", "x4@example.org", "x5@example.org"}
	contains(t, "the warnings", f.build().Warnings[0], "(5)", "x3@", "and 2 more, which --verbose lists")
	f.Verbose = true
	contains(t, "the warnings", f.build().Warnings[0], "x4@", "x5@")
}
