package generator_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

// holders returns the files of a site, packed ones too, whose name or content matches.
func holders(f *fixture, pattern string) (files []string) {
	f.t.Helper()
	secret := regexp.MustCompile("(?i)" + pattern)
	for name, content := range readTree(f.t, f.Output) {
		if secret.MatchString(name) || secret.MatchString(unpacked(f.t, content)) {
			files = append(files, name)
		}
	}
	return files
}

// secretPosts put the word zzyzx, which nobody quotes, wherever a message can leave a trace.
func secretPosts(header string) []post {
	return append(kilnPosts(),
		withAttachment(post{id: "s1", parent: "a1", from: "zzyzx", hour: 4, subject: "zzyzx", body: "zzyzx", header: header}, "zzyzx.txt", "text/plain", "zzyzx"),
		post{id: "after", parent: "s1", hour: 5, subject: "Re: Which cone?", body: "Still here."},
		post{id: "s2", parent: "v2", from: "zzyzx", hour: 802, subject: "Re: [PATCH v2] ramp: slow down", header: header,
			body: "> -\treturn scaled(60, load);\n> +\treturn scaled(45, load);\n\nWhat of zzyzx here?\n\n>  }\n\nAcked-by: Zzyzx <zzyzx@example.org>"},
		post{id: "s3", hour: 900, subject: "[PATCH v3] ramp: slow down", body: rampPatch("zzyzx"), header: header},
		post{id: "v4", hour: 950, subject: "[PATCH v4] ramp: slow down", body: rampPatch("40")},
	)
}

func TestRemovalLeavesNothing(t *testing.T) {
	for _, layout := range layouts {
		for way, remove := range map[string]func(*fixture){
			"remove":       func(f *fixture) { f.Remove = []string{"s1@example.org", "<s2@example.org>", "s3@example.org"} },
			"remove_from":  func(f *fixture) { f.Remove, f.RemoveFrom = []string{"s3@example.org"}, []string{"Zzyzx@Example.org"} },
			"X-No-Archive": func(f *fixture) { f.put("kiln.mbox", mboxOf(secretPosts("X-No-Archive: yes\n")...)) },
		} {
			t.Run(layout+" "+way, func(t *testing.T) {
				t.Parallel()
				f := newFixture(t, secretPosts("")...)
				f.Layout = layout
				f.build()
				places := []string{"v4@example.org/changes/", "v2@example.org/t/", "1-zzyzx.txt"}
				if layout == "packed" {
					places = []string{"data/packs/"}
				}
				contains(t, "the places of the secret", strings.Join(holders(f, "zzyzx"), " "), append(places, "data/search/", "mail.mbox.gz", "new.atom")...)
				remove(f)
				if result := f.build(); result.Removed != 3 || result.WarningCount != 0 {
					t.Errorf("got %+v, want 3 removed and no warning", result)
				}
				if files := holders(f, "zzyzx"); files != nil {
					t.Errorf("the removed mail is still in %q", files)
				}
				thread := "all/q@example.org/t/"
				if layout == "packed" {
					thread = "data/packs/2024-03-0.gz"
				}
				contains(t, "its thread", f.read(thread), "[removed]", "Still here.")
				if printed := fmt.Sprint(f.messages()); strings.Contains(printed, "zzyzx") {
					t.Errorf("messages prints it: %s", printed)
				}
			})
		}
	}
}

func TestRemovalTakesAlteredCopies(t *testing.T) {
	t.Parallel()
	sent := post{id: "s", parent: "q", from: "zzyzx", hour: 4, subject: "Secret", body: "zzyzx"}
	altered := sent
	altered.from, altered.body = "kiln", "zzyzx\n\nAn attachment was scrubbed."
	f := newFixture(t, append(kilnPosts(), sent, altered)...)
	f.RemoveFrom = []string{"zzyzx@example.org"}
	f.build()
	if files := holders(f, "zzyzx"); files != nil {
		t.Errorf("the removed mail is still in %q", files)
	}
}

func TestHiding(t *testing.T) {
	t.Parallel()
	f := newFixture(t, secretPosts("")...)
	f.build()
	const addresses = `(mira|tobin|zzyzx|neil|kiln)(@|%40)|mailto:|send-email`
	f.Addresses, f.ShowAddresses = "hide", []string{"ilse@example.org"}
	f.build()
	if files := holders(f, addresses+`|/raw$|\.mbox\.gz$`); files != nil {
		t.Errorf("addresses or downloads are in %q", files)
	}
	contains(t, "a page", textsOf(t, f.read("all/a1@example.org/"), "two")[0], "Tobin <hidden>", "Message-ID:<a1@example.org>", "as in <v1@example.org>")
	contains(t, "the exception", f.read("all/a2@example.org/"), "ilse@example.org")

	f.Addresses, f.ShowAddresses = "hide-ids", nil
	f.build()
	if files := holders(f, `\b(q|a1|v1|v2|gone|ilse)(@|%40)example|`+addresses); files != nil {
		t.Errorf("IDs or addresses are in %q", files)
	}
	if printed := fmt.Sprint(f.messages()); strings.Contains(printed, "@example.org") {
		t.Errorf("messages prints an ID or address: %s", printed)
	}
}

func TestDownloadsKeepOnlyWhatTheyMay(t *testing.T) {
	t.Parallel()
	f := newFixture(t, post{id: "m", subject: "Hello", header: "Approved: hunter2\nBcc: hunter2@example.org\nDelivered-To: hunter2@example.org\nX-Spam-Score: 0.1\n"})
	for headers, want := range map[string]int{"essential": 0, "all": 3} {
		f.Headers = headers
		f.build()
		if secret, other := holders(f, "hunter2"), holders(f, "X-Spam-Score"); secret != nil || len(other) != want {
			t.Errorf("with %s headers, the secret is in %q and the other in %q", headers, secret, other)
		}
	}
}

func TestGuardAgainstForgottenPrivacy(t *testing.T) {
	t.Parallel()
	f := newFixture(t, kilnPosts()...)
	f.Remove, f.Addresses = []string{"a2@example.org", "typo@example.org"}, "hide"
	contains(t, "the warnings", strings.Join(f.build().Warnings, "\n"), `matches no message (1)`, "typo@example.org")
	f.CacheDir = t.TempDir() // the site itself remembers

	f.Addresses = ""
	f.refuses(`addresses = "hide"`, "--force")
	f.Addresses, f.Remove = "hide", nil
	f.refuses("removals", "has none", "--force")
	f.Remove = []string{"a3@example.org"}
	f.refuses("would publish 1 of the removed", "--force")
	f.Force = true
	f.build()
	contains(t, "the message", f.read("all/a2@example.org/"), "And the glaze?")
}
