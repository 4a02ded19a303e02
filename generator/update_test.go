package generator_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// splitMail cuts generated mail at its separators.
func splitMail(mbox string) (mails []string) {
	starts := regexp.MustCompile(`(?m)^From \S+ \w\w\w \w\w\w `).FindAllStringIndex(mbox, -1)
	for _, start := range slices.Backward(starts) {
		mails, mbox = append(mails, mbox[start[0]:]), mbox[:start[0]]
	}
	slices.Reverse(mails)
	return mails
}

var messageID = regexp.MustCompile(`(?im)^Message-ID:\s*<(.*)>`)

// A history makes random changes to a site's input.
type history struct {
	*fixture
	random        *rand.Rand
	mails, future []string
	step          int
}

func (h *history) anyID() string {
	return messageID.FindStringSubmatch(h.mails[h.random.IntN(len(h.mails))])[1]
}

func (h *history) anyFile(dir string) string {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(readTree(h.t, dir))), func(name string) bool {
		return strings.HasSuffix(name, "/") || name == ".threadpress"
	})
	return filepath.Join(dir, names[h.random.IntN(len(names))])
}

func (h *history) add(p post) { h.mails = append(h.mails, p.String()) }

var changes = map[string]func(h *history){
	"new mail": func(h *history) {
		n := min(len(h.future), 1+h.random.IntN(12))
		h.mails, h.future = append(h.mails, h.future[:n]...), h.future[n:]
	},
	"a message goes, to come back late": func(h *history) {
		i := h.random.IntN(len(h.mails))
		h.future = slices.Insert(h.future, 0, h.mails[i])
		h.mails = slices.Delete(h.mails, i, i+1)
	},
	"a reply to what has not come": func(h *history) {
		h.add(post{id: fmt.Sprint("orphan", h.step), parent: "late", subject: "Re: Late", body: "See <late@example.org> and <" + h.anyID() + ">."})
	},
	"a late parent merges threads": func(h *history) {
		h.add(post{id: "late", parent: h.anyID(), subject: "Late", body: fmt.Sprint(h.step)})
	},
	"a new version": func(h *history) {
		h.add(post{id: fmt.Sprint("v", h.step), hour: h.step, subject: fmt.Sprintf("[PATCH v%d] ramp: slow down", h.step+2), body: rampPatch(fmt.Sprint(h.step))})
	},
	"a review": func(h *history) {
		h.add(post{id: fmt.Sprint("ack", h.step), parent: h.anyID(), from: "tobin", subject: "Re: it", body: "Acked-by: Tobin <tobin@example.org>"})
	},
	"an ID that differs in case": func(h *history) { h.add(post{id: strings.ToUpper(h.anyID()), hour: -300000, subject: "Older"}) },
	"a removal":                  func(h *history) { h.Remove = append(h.Remove, h.anyID()) },
	"an edit": func(h *history) {
		i := h.random.IntN(len(h.mails))
		h.mails[i] = strings.Replace(h.mails[i], "\n\n", "\n\nEdited.\n", 1)
	},
	"a new order": func(h *history) {
		h.random.Shuffle(len(h.mails), func(i, j int) { h.mails[i], h.mails[j] = h.mails[j], h.mails[i] })
	},
	"a cross-post": func(h *history) { h.put("glaze.mbox", h.mails[h.random.IntN(len(h.mails))]) },
	"a layout":     func(h *history) { h.Layout, h.MaxFiles = layouts[h.random.IntN(len(layouts))], 0 },
	"a limit":      func(h *history) { h.Layout, h.MaxFiles = "auto", 200+h.random.IntN(100) },
	"a setting": func(h *history) {
		switch h.random.IntN(4) {
		case 0:
			h.BaseURL = fmt.Sprint("https://example.org/", h.step)
		case 1:
			h.Addresses = []string{"show", "hide", "hide-ids"}[h.random.IntN(3)]
		case 2:
			h.Headers = []string{"essential", "all"}[h.random.IntN(2)]
		default:
			h.Search = new(h.random.IntN(2) == 0)
		}
	},
	"a template":      func(h *history) { h.put("templates/footer.html", fmt.Sprint(h.step)) },
	"a style":         func(h *history) { h.put("static/custom.css", fmt.Sprint(h.step)) },
	"a page":          func(h *history) { h.put("content/about.md", fmt.Sprint("# About ", h.step/4, "\n\n", h.step)) },
	"a deleted file":  func(h *history) { must(h.t, os.Remove(h.anyFile(h.Output))) },
	"a damaged file":  func(h *history) { must(h.t, os.WriteFile(h.anyFile(h.Output), []byte("?"), 0o666)) },
	"a restored site": func(h *history) { restore(h.t, h.Output, readTree(h.t, h.Output), long) },
	"nothing":         func(*history) {},
	"a lost cache":    func(h *history) { must(h.t, os.RemoveAll(h.CacheDir)) },
	"a damaged cache": func(h *history) { h.damage(func(data []byte) int { return h.random.IntN(len(data)) }) },
	// The salt at a cache's start is all that another binary changes.
	"another binary's cache": func(h *history) { h.damage(func([]byte) int { return 0 }) },
	"a build with another cache": func(h *history) {
		other := *h.fixture
		other.CacheDir, other.Title = h.t.TempDir(), "nlik"
		other.build()
	},
}

func (h *history) damage(where func([]byte) int) {
	name := h.anyFile(h.CacheDir)
	data, err := os.ReadFile(name)
	must(h.t, err)
	data[where(data)]++
	must(h.t, os.WriteFile(name, data, 0o666))
}

// TestUpdateEqualsCleanBuild makes every kind of change, in a random order.
func TestUpdateEqualsCleanBuild(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			mails := splitMail(synthetic(t, seed, 100))
			h := &history{fixture: newFixture(t), random: rand.New(rand.NewPCG(seed, 0)), mails: mails[:40], future: mails[40:]}
			h.add(kilnPosts()[4])
			h.Sources = []string{"kiln=" + h.put("kiln.mbox", strings.Join(h.mails, "")), "glaze=" + h.put("glaze.mbox", mails[0])}
			h.TemplatesDir, h.StaticDir, h.ContentDir, h.Force = h.dir+"/templates", h.dir+"/static", h.dir+"/content", true
			h.build()
			names := append(slices.Sorted(maps.Keys(changes)), "new mail", "new mail", "new mail", "a new version", "a review", "a late parent merges threads")
			h.random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
			for _, name := range names {
				h.step++
				t.Log(name)
				changes[name](h)
				h.put("kiln.mbox", strings.Join(h.mails, ""))
				h.build()
				sameTree(t, readTree(t, h.Output), h.cleanTree())
			}
		})
	}
}

func TestUnchangedFilesAreNotRewritten(t *testing.T) {
	t.Parallel()
	posts := kilnPosts()
	f := newFixture(t, posts...)
	f.build()
	before := readTree(t, f.Output)
	for name := range before {
		must(t, os.Chtimes(filepath.Join(f.Output, name), long, long))
	}
	if result := f.build(); result.Written+result.Deleted != 0 {
		t.Errorf("a build with no change gave %+v", result)
	}
	f.put("kiln.mbox", mboxOf(append(posts, post{id: "new", parent: "r2", hour: 900, subject: "Re: it", body: "Applied."})...))
	f.build()
	for name, content := range readTree(t, f.Output) {
		info, err := os.Stat(filepath.Join(f.Output, name))
		must(t, err)
		if old, existed := before[name]; !info.IsDir() && info.ModTime().Equal(long) != (existed && old == content) {
			t.Errorf("%s was rewritten with no change, or changed with no new time", name)
		}
		if strings.HasPrefix(name, "all/q@example.org/") && content != before[name] {
			t.Errorf("%s changed with mail in another thread", name)
		}
	}
}

func TestOrderOfMailChangesNothing(t *testing.T) {
	t.Parallel()
	mails := append(splitMail(synthetic(t, 11, 120)), splitMail(mboxOf(kilnPosts()...))...)
	f := newFixture(t)
	f.put("kiln.mbox", strings.Join(mails, ""))
	want := f.cleanTree()
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(mails), func(i, j int) { mails[i], mails[j] = mails[j], mails[i] })
	f.Sources, f.Jobs = []string{"kiln=" + f.put("b", strings.Join(mails[50:], "")), "kiln=" + f.put("a", strings.Join(mails[:60], ""))}, 5
	f.build()
	sameTree(t, readTree(t, f.Output), want)
}
