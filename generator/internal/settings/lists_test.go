package settings

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func TestFindLists(t *testing.T) {
	for _, test := range []struct {
		name      string
		mail      string // files that hold mail
		config    string // content/site.toml, if it is read
		arguments string
		// want is each list as name=source,source with its title in brackets, if it has one.
		want, warning, failure string
	}{
		{name: "one file", mail: "a/dev.mbox.gz", arguments: "a/dev.mbox.gz", want: "dev=a/dev.mbox.gz"},
		{name: "one folder", mail: "Maildir/cur/1", arguments: "Maildir/", want: "Maildir=Maildir/"},
		{name: "several files", mail: "a b", arguments: "a b a", want: "list=a,b"},
		{name: "standard input", arguments: "-", want: "list=-"},
		{name: "names", mail: "a b c d.mbox", arguments: "x=a y=- d.mbox x=b", want: "x=a,b y=- d=d.mbox"},
		{name: "a path that exists wins", mail: "x=a a", arguments: "x=a", want: "x-a=x=a"},
		{name: "a path with an equals sign", mail: "k=v/a", arguments: "x=k=v/a", want: "x=k=v/a"},
		{name: "a pattern", mail: "m/2.gz m/1.gz m/._1.gz m/x", arguments: "dev=m/*.gz", want: "dev=m/1.gz,m/2.gz"},
		{name: "a pattern in an odd folder", mail: "[m]/1.gz", arguments: "dev=[m]/*.gz", want: "dev=[m]/1.gz"},
		{name: "a reserved file name", mail: "All.mbox", arguments: "All.mbox", want: "All-list=All.mbox"},
		{name: "a reserved name", mail: "a", arguments: "static=a", failure: `such as "static-list"`},
		{name: "names alike but for case", mail: "a", arguments: "dev=a Dev=a", failure: "differ only in case"},
		{name: "standard input twice", arguments: "a=- b=-", failure: "two lists read standard input"},
		{name: "a missing file", arguments: "dev=gone.mbox", failure: "cannot read the source gone.mbox"},
		{name: "a pattern without a match", arguments: "*.gz", failure: "no file matches"},
		{name: "a name without a path", arguments: "dev=", failure: "neither a file nor NAME=PATH"},
		{name: "nothing at all", failure: "no mail to read"},

		{
			name: "arguments replace the config's sources", mail: "a", arguments: "dev=a",
			config: "[[list]]\nname='dev'\ntitle='T'\nsources=['gone']\n[[list]]\nname='users'", want: "dev=a[T]",
		},
		{
			name: "arguments that miss the config's list", mail: "a", arguments: "a",
			config: "[[list]]\nname='dev'\ntitle='T'", want: "a=a", warning: "dev=PATH",
		},
		{
			name: "tables", mail: "content/d/1.gz content/users.mbox old.mbox",
			config: "[[list]]\nname='dev'\nsources=['d/*.gz']\n[[list]]\nname='users'\n[[list]]\nsources=['../old.mbox']",
			want:   "dev=content/d/1.gz users=content/users.mbox old=old.mbox",
		},
		{
			name: "mail that no table names", mail: "content/a content/b",
			config: "[[list]]\nsources=['a']", want: "a=content/a", warning: "b holds mail that is not published",
		},
		{
			name: "a table without mail", mail: "content/a",
			config: "[[list]]\nsources=['a']\n[[list]]\nname='b'", failure: `"b" has no mail`,
		},
		{
			name: "the content folder", mail: "content/dev.mbox content/dev.mbox.gz content/users/cur/1 content/.old content/quoted.md",
			config: "[[list]]\nname='users'\ntitle='T'", want: "dev=content/dev.mbox,content/dev.mbox.gz users=content/users[T]",
		},
		{
			name: "a lone table takes the content folder", mail: "content/2024-01.mbox content/2024-02.mbox",
			config: "[[list]]\nname='dev'", want: "dev=content/2024-01.mbox,content/2024-02.mbox",
		},
		{name: "a lone table without a name", mail: "content/a", config: "[[list]]\ntitle='T'", want: "a=content/a[T]"},
		{
			name: "months", mail: "content/2024-April.txt content/2024-May.txt", config: "#",
			want: "2024-April=content/2024-April.txt 2024-May=content/2024-May.txt", warning: "look like months",
		},
		{
			name: "fetched mail beside a list's sources", mail: "old content/dev/.fetch.json content/dev/from-a/1.mbox content/users/.fetch.json content/users/from-a/1.mbox",
			config: "[[list]]\nname='dev'\nsources=['../old']", want: "dev=old,content/dev/from-a users=content/users/from-a",
		},
		{
			name: "fetched mail that a list names", mail: "content/dev/.fetch.json content/dev/from-a/1.mbox",
			config: "[[list]]\nname='kiln'\nsources=['dev']", want: "kiln=content/dev",
		},
		{
			name: "fetched mail joins what a lone table takes", mail: "content/old.mbox content/dev/.fetch.json content/dev/from-a/1.mbox",
			config: "[[list]]\nname='dev'\ntitle='T'", want: "dev=content/old.mbox,content/dev/from-a[T]",
		},
		{
			name: "fetched mail keeps its name", mail: "content/dev.txt/.fetch.json content/dev.txt/from-a/1.mbox",
			config: "[[list]]\nname='my-list'", want: "dev.txt=content/dev.txt/from-a", warning: `is named "my-list"`,
		},
		{
			name: "fetched mail and a lone table without a name", mail: "content/dev/.fetch.json content/dev/from-a/1.mbox",
			config: "[[list]]\ntitle='T'", want: "dev=content/dev/from-a[T]",
		},
		{
			name: "a list that is not fetched yet", mail: "content/a",
			config: "[[list]]\nsources=['a']\n[[list]]\nname='b'\nfetch=['https://example.org/b/']", want: "a=content/a", warning: `"b" has no mail yet`,
		},
		{name: "an empty content folder", config: "#", failure: "no mail in content"},
	} {
		t.Run(test.name, func(t *testing.T) {
			files := map[string]string{"content/site.toml": test.config + "\n"}
			for name := range strings.FieldsSeq(test.mail) {
				files[name] = ""
			}
			enterFolder(t, files)
			var c Config
			if test.config != "" {
				var err error
				if c, err = Load("content/site.toml"); err != nil {
					t.Fatal(err)
				}
			}
			c.Sources = strings.Fields(test.arguments)

			lists, warnings, err := c.findLists()
			var got []string
			for _, l := range lists {
				got = append(got, strings.TrimSuffix(fmt.Sprintf("%s=%s[%s]", l.Name, filepath.ToSlash(strings.Join(l.Sources, ",")), l.Title), "[]"))
			}
			if strings.Join(got, " ") != test.want {
				t.Errorf("got lists %q, want %s", got, test.want)
			}
			if (len(warnings) > 0) != (test.warning != "") || !strings.Contains(strings.Join(warnings, "\n"), test.warning) {
				t.Errorf("got warnings %q, want %q", warnings, test.warning)
			}
			if (err != nil) != (test.failure != "") || !strings.Contains(fmt.Sprint(err), test.failure) {
				t.Errorf("got error %v, want %q", err, test.failure)
			}
		})
	}
}

func TestDerivedNamesAreValid(t *testing.T) {
	for file, want := range map[string]string{
		"io_uring.MBOX.zst":       "io_uring",
		"c++-sig.tar.xz":          "c++-sig",
		"dev@example.org.mbox.gz": "dev@example.org",
		"All mail (1).mbox":       "All-mail-1",
		"обсуждение.mbox":         "обсуждение",
		"cafe\u0301.mbox":         "caf\u00e9",
		"_headers":                "headers",
		".mbox":                   "list",
		"data.mbox":               "data-list",
		"Aux.old.mbox":            "Aux-old-list",
		strings.Repeat("я", 60):   strings.Repeat("я", 50),
	} {
		enterFolder(t, map[string]string{file: ""})
		if got := deriveName([]string{file}); got != want || checkName(got) != nil {
			t.Errorf("%s: got %s (%v), want %s", file, got, checkName(got), want)
		}
	}
}

func TestMonthName(t *testing.T) {
	for name, want := range map[string]bool{
		"2024-01": true, "202412": true, "2024-September": true, "dev-2024-03": true, "2024q1": true, "March-2024": true,
		"dev": false, "summit-2024": false, "ieee-802.11": false, "rfc202401-bis": false,
	} {
		if monthName.MatchString(name) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
}
