package quote

import (
	"strconv"
	"strings"
	"testing"
)

// The texts are invented. Each case gives the depth of every line.
var depths = []struct{ name, text, want string }{
	{"plain", "> a\n>> b\n> > c\n>  > d\n>   > e\n>\nmine", "1222110"},
	{"joined to dots", "...>> a\n... b\n", "20"},
	{"sentence", "Well:\n\n  > The glaze cracked at cone 6\n  > (twice).\n", "0011"},
	{"emphasis", "\t> It does *not* crack.\n", "1"},
	{"attribution", "Ann wrote:\n\n    > cone = 6\n   >> x\nWhy?\n    > cone = 7\n > cone = 8\n\n > 9\n", "001201100"},
	{"beside a quote", " > etc.\n> a\n > }\n\n > b\n", "11100"},
	{"stray letter", "> > a\nA> > b\n", "22"},
	{"diff", "  > @@ -1 +1 @@\n  > -a\n", "11"},
	{"initials", "  AB> text\n  AB> > more\n", "12"},
	{"name", "    Ann> It cracked, as before.\nWhere?\n    Ann> rim\n", "101"},
	{"bar", "Ann wrote:\n| a\n| | b\n:-)\n", "0120"},
	{"bar and diff", "| +\treturn;\n", "1"},

	{"R", " > x <- c(1, 2)\n > # This is only a comment.\n[1] 1 2\nR> Mean of all these\nlm> plot(x)\n", "00000"},
	{"shell", "  > sudo make install clean all\necho 1 \\\n   > /dev/kiln\n", "000"},
	{"SQL", "  SQL> SELECT cone FROM firings WHERE hot\n  > SELECT cone FROM firings\n", "00"},
	{"boot loader", "Shell> ls\nAB> x\n", "00"},
	{"listing", "   11\t{\n > 12\t * This is the faulty line.\n", "00"},
	{"linker", ">> ld: undefined symbol\n   >>> referenced by kiln.c\n", "20"},
	{"code", "kiln->cone = 6;\n\t\t>;\nFile>Open is the way to go.\n", "000"},
	{"table", "| The cone of each firing |\n|---|\n: It is not a quote.\n", "000"},
}

func TestDepth(t *testing.T) {
	for _, c := range depths {
		s, start, got, lastQuoted := NewScanner(c.text), 0, "", 0
		for line := range strings.Lines(c.text) {
			depth, _ := s.Line(start, start+len(line))
			if got, start = got+strconv.Itoa(depth), start+len(line); depth > 0 {
				lastQuoted = start
			}
		}
		if got != c.want {
			t.Errorf("%s: got depths %s, want %s", c.name, got, c.want)
		}
		if got := End(c.text); got != lastQuoted {
			t.Errorf("%s: the quotes end at %d, want %d", c.name, got, lastQuoted)
		}
	}
}

// A quoted diff needs its first column, so only one space belongs to the marks.
func TestContent(t *testing.T) {
	for line, want := range map[string]string{">  a": " a", ">> > +a": "+a", ">a": "a", "  AB>  a": " a", " > a": " > a", ">": ""} {
		s := NewScanner(line)
		if _, content := s.Line(0, len(line)); line[content:] != want {
			t.Errorf("%q holds %q, want %q", line, line[content:], want)
		}
	}
}

func TestHistory(t *testing.T) {
	const own = "Thanks.\n\n"
	for rest, isHistory := range map[string]bool{
		"-----Original Message-----\nFrom: Mira\n\nText\n":       true,
		"Von: Mira\nGesendet: Montag\nAn: Kiln\n\nText\n":        true,
		"发件人： Mira\n发送时间： 2020-01-02\n\nText\n":                  true,
		"*From:* Mira\n<mira@example.org>\n*Sent:* Monday\n":     true,
		"From: Mira\nDate: Monday\nTo: Kiln\n\nText\n":           true,
		"From: Mira\nDate: Monday\nSubject: [PATCH] a\n\nText\n": false,
		"-----Original Message-----\nFrom: Mira\n\n> Text\n":     false,
		"> From: Mira\n> Sent: Monday\n":                         false,
	} {
		want := len(own)
		if !isHistory {
			want += len(rest)
		}
		if got := History(own + rest); got != want {
			t.Errorf("%q: got %d, want %d", rest, got, want)
		}
	}
}
