package generator_test

import (
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/emersion/go-message"
	_ "github.com/emersion/go-message/charset"

	"github.com/threadpress/threadpress/generator"
)

// The invented secrets. Their words are in no other text.
const (
	secretPhrase  = "Qxvault né Zqdoor 555-01997"
	secretName    = "Qxanna Zqbergé"
	secretAddress = "qxmail@zqhost.example.org"
	secretID      = "20240301.7-1-" + secretAddress
)

// steps are the ways to withhold text, each with the markers that it must leave no trace of.
var steps = []struct {
	name    string
	markers []string
	apply   func(*generator.Config)
}{
	{"remove", []string{"qxremoved"}, func(c *generator.Config) { c.Remove = []string{"removed@example.org"} }},
	{"redact", []string{"qxvault", "zqdoor", "55501997"}, func(c *generator.Config) {
		c.Edits = append(c.Edits, generator.Edit{Message: "top@example.org", Redact: []string{secretPhrase}})
	}},
	{"drop", []string{"qxdropped"}, func(c *generator.Config) {
		c.Edits = append(c.Edits, generator.Edit{Message: "top@example.org", Drop: []string{"qxdropped.txt"}})
	}},
	{"anonymise", []string{"qxanna", "zqberg", "qxmail", "zqhost"}, func(c *generator.Config) { c.Anonymise = []string{secretAddress} }},
	{"hide", []string{"qxhidden"}, func(c *generator.Config) { c.Addresses = "hide" }},
}

// secretMail invents a list in which every step has work to do. Each mail that
// must stay says "Kept", and each reply holds the phrase and the person.
func secretMail(seed uint64) string {
	v := &inventor{Rand: rand.New(rand.NewPCG(seed, 0))}
	var mbox strings.Builder
	hour := 0
	add := func(id, parent, from, subject, fields, body string) {
		hour++
		if parent != "" {
			fields += "In-Reply-To: <" + qualified(parent) + ">\n"
		}
		if id != "" {
			fields += "Message-ID: <" + qualified(id) + ">\n"
		}
		fmt.Fprintf(&mbox, "From x Fri Mar  1 00:00:00 2024\nFrom: %s\nDate: 1 Mar 2024 %02d:00:00 +0000\nSubject: %s\n%s%s\n\n", from, hour, v.words(subject), fields, body)
	}
	const tobin = "Tobin <qxhidden@example.org>"
	person := v.words(secretName) + " <" + secretAddress + ">"
	add("top", "", person, "Call "+secretPhrase, "", v.multipart("mixed", v.plain("Kept. Call "+secretPhrase+".\n"),
		v.file("qxdropped.txt", "qxdropped\n"), v.file(secretPhrase+".txt", "By "+secretName+"\n")))
	add("removed", "top", "Qxremoved <qxremoved@example.org>", "qxremoved", "", v.body(v.IntN(shapes), "qxremoved\n", "qxremoved\n"))
	parents := []string{"top", "removed", "absent"}
	for shape := range shapes {
		id, parent := fmt.Sprint("reply", shape), pick(v, parents...)
		if parents = append(parents, id); shape == int(seed%shapes) {
			id, parents = "", parents[:len(parents)-1]
		}
		address := strings.Replace(secretAddress, "@", pick(v, "@", "@", " at ", "(a)", "%40"), 1)
		quote := fmt.Sprintf(pick(v, "On Friday, %s <%s> wrote:\n", "From: %s [mailto:%s]\n", "%[2]s (%[1]s) writes:\n"), pick(v, secretName, "Zqbergé, Qxanna", strings.ToUpper(secretName)), address)
		fields := "References: <top@example.org> <" + qualified(parent) + ">\n" + pick(v, "To: ", "Cc: a@example.org,\n ") + person + "\nThread-Topic: " + v.words(secretPhrase) + "\n"
		add(id, parent, tobin, "Re: Call "+secretPhrase, fields, v.body(shape, "Kept.\n", quote+"Call "+secretPhrase+".\n"))
	}
	patch := func(rate string) string {
		return "\nKept.\n" + strings.ReplaceAll(rampPatch(rate), "Mira <mira@example.org>", secretName+" <"+secretAddress+">")
	}
	add(secretID, "top", person, "[PATCH] ramp: slow down", "", patch(`"`+secretPhrase+`"`))
	add("review", secretID, tobin, "Re: [PATCH] ramp: slow down", "", "\nKept.\n\n> +\treturn scaled(\""+secretPhrase+"\", load);\n\nHi Qxanna, ask qxhidden@example.org.\n\nAcked-by: "+tobin)
	add("v2", "", person, "[PATCH v2] ramp: slow down", "", patch("45"))
	return mbox.String()
}

// Whatever the encoding, the layout, and what the site held before, what is withheld is in no file.
func TestModerationLeavesNoTrace(t *testing.T) {
	var markers []string
	for _, step := range steps {
		markers = append(markers, step.markers...)
	}
	for seed := range uint64(2 * len(layouts)) {
		// Hiding takes the downloads away, so half of the sites do without it.
		layout, used := layouts[seed/2], steps[:len(steps)-int(seed%2)]
		t.Run(fmt.Sprint(layout, " ", seed), func(t *testing.T) {
			t.Parallel()
			f := newFixture(t)
			f.put("kiln.mbox", secretMail(seed))
			f.Layout, f.Headers, f.BaseURL = layout, []string{"essential", "all"}[seed/2%2], "https://example.org/"
			f.build()
			for _, step := range used {
				step.apply(&f.Config)
			}
			if warnings := warningsOf(f.build()); strings.Contains(warnings, "matches no") {
				t.Error(warnings)
			}
			tree, printed := readTree(t, f.Output), f.messages()
			sameTree(t, tree, f.cleanTree())
			tree["messages"] = fmt.Sprint(printed)
			found := traces(t, tree, markers)
			for _, step := range used {
				for _, marker := range step.markers {
					if found[marker] != nil {
						t.Errorf("%s leaves %s in %q", step.name, marker, found[marker])
					}
				}
			}
			for _, m := range printed {
				if text := squeezed(m["text"].(string)); !strings.Contains(text, "kept") {
					t.Errorf("%s has lost its own text: %q", m["id"], m["text"])
				}
			}
			if len(printed) != shapes+4 {
				t.Errorf("%d messages are left", len(printed))
			}
			if f.Addresses == "" {
				checkValidMail(t, f.read("kiln/2024-03/mail.mbox.gz"))
			}
		})
	}
}

// checkValidMail reads each mail of an mbox with a strict parser that the build does not use for that.
func checkValidMail(t *testing.T, mbox string) {
	t.Helper()
	for _, entry := range strings.Split(mbox, "\n\nFrom ") {
		_, raw, _ := strings.Cut(entry, "\n")
		m, err := message.Read(strings.NewReader(raw + "\n"))
		if err == nil {
			err = m.Walk(func(_ []int, part *message.Entity, err error) error {
				if err == nil && part.MultipartReader() == nil {
					_, err = io.ReadAll(part.Body)
				}
				return err
			})
		}
		if err != nil || !m.Header.Has("X-Threadpress-Edited") || !m.Header.Has("Message-ID") || strings.Contains(raw, "pgp-signature") {
			t.Errorf("%v, in:\n%s", err, raw)
		}
	}
}

// The search for traces is worth only as much as it finds when there are some.
func TestEachStepIsNeeded(t *testing.T) {
	for off, missing := range steps {
		t.Run(missing.name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t)
			f.put("kiln.mbox", secretMail(uint64(off)))
			for _, step := range slices.Delete(slices.Clone(steps[:len(steps)-1]), min(off, len(steps)-1), min(off+1, len(steps)-1)) {
				step.apply(&f.Config)
			}
			f.build()
			tree := readTree(t, f.Output)
			maps.DeleteFunc(tree, func(name, _ string) bool { return !strings.Contains(name, "raw") && !dictionary.MatchString(name) })
			found := traces(t, tree, missing.markers[:1])[missing.markers[0]]
			contains(t, "the traces", strings.Join(found, " "), "/raw", "data/search/")
		})
	}
	t.Run("every shape", func(t *testing.T) {
		t.Parallel()
		v := &inventor{Rand: rand.New(rand.NewPCG(1, 1))}
		for shape := range 10 * shapes {
			if body := v.body(shape, "Kept.\n", "Call "+secretPhrase+".\n"); len(traces(t, map[string]string{"raw": body}, steps[1].markers)) != len(steps[1].markers) {
				t.Errorf("the phrase is not found in:\n%s", body)
			}
		}
	})
}
