package mailtext

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/threadpress/threadpress/generator/internal/bidi"
	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/patch"
)

const rampHeader = "--- a/ramp.c\n+++ b/ramp.c\n"

// The texts are invented.
var bodies = map[string]string{
	"  AB> @@ -1 +1 @@\n  AB> +return;\nWhy?\n":             "<ins>  AB&gt; +<b>return</b>;\n</ins></div></div></blockquote>Why?",
	"> > > > > > > > Why?\n" + rampHeader + "@@ -1 +1 @@\n": "</blockquote><div class=d tabindex=0 id=\"m-f1\"><div><span class=fh>--- a/",
	"Try:\n > mean(x)\n":                                    "Try:\n &gt; mean(x)\n",
	"-- \nMira\n________\nTo unsubscribe, ask.\n":           "<span class=g>-- \nMira\n________\nTo unsubscribe, ask.\n</span>",
	"<b>&amp; \x1b\u0085":                                   "&lt;b&gt;&amp;amp; ␛\ufffd",
	"> one\n> > two\n>>> three\nmine\n":                     "<blockquote>&gt; one\n<div class=q2>&gt; &gt; two\n</div><div class=q3>&gt;&gt;&gt; three\n</div></blockquote>mine\n",
	"Hi\n-- \nMira\n> quoted below\n":                       "Hi\n<span class=g>-- \nMira\n</span><blockquote>",
	rampHeader + "@@ -1,2 +1 @@\n-- \n x\n":                 "<del>-- \n</del> x\n",
	rampHeader + "@@ -0,0 +1,2 @@\n+/* a\n+ b */\n":         "<ins>+<i>/* a\n+ b */</i>\n</ins>",
	// The comment opens only on the old side, so the new side's code keeps its colours.
	rampHeader + "@@ -1,2 +1 @@\n-/*\n return;\n":               "</del> <b>return</b>;",
	"> @@ -1 +1 @@\n> -int rate = 6;\n> +int rate = 4;\nWhy?\n": "<ins>&gt; +<em>int</em> rate = <mark><var>4</var></mark>;\n</ins></div></div></blockquote>Why?",
}

func bodyOf(text string) string {
	var t Text
	t.Set(text, patch.Parse(text), Options{Anchor: "m", QuotedFile: "x.c"})
	return string(t.Append(nil, nil, nil))
}

func TestBody(t *testing.T) {
	for text, want := range bodies {
		if got := bodyOf(text); !strings.Contains(got, want) {
			t.Errorf("%q gives\n%q, which lacks\n%q", text, got, want)
		}
	}
}

func TestAppendGivesEachPageItsLinksAndInserts(t *testing.T) {
	const above = "See <a@example.org>\n ramp.c | 2 +-\n" + rampHeader + "@@ -1 +1 @@\n-int a = 1;\n"
	const mail = above + "+int a = 2;\n"
	var text Text
	text.SetUnified("-+an earlier text\n", true)
	text.Set(mail, patch.Parse(mail), Options{Anchor: "m"})
	got := string(text.Append([]byte("<p>"), func(id string) string { return `../"` + id }, []Insert{{len(above), "<hr>"}}))
	for _, want := range []string{
		`<p>See &lt;<a href="../&quot;a@example.org">a@example.org</a>&gt;`,
		`<a href="#m-f1">ramp.c</a> | 2 <b class=ga>+</b><b class=gr>-</b>`,
		`<div class=d tabindex=0 id="m-f1">`,
		"</del></div></div><hr><div class=d tabindex=0><div><ins>",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("%q lacks %q", got, want)
		}
	}
	if got, want := string(text.Append(nil, nil, nil)), bodyOf(mail); got != want {
		t.Errorf("a second page has\n%q, want\n%q", got, want)
	}
}

func TestSetUnified(t *testing.T) {
	const start, end = "<div class=d tabindex=0><div><span class=hh>@@\n</span> &gt; This is not a quote.\n", "a\n</ins></div></div>"
	for ofDiffs, want := range map[bool]string{false: start + "<ins>+-" + end, true: start + "<ins>+<b class=gr>-</b>" + end} {
		var text Text
		text.SetUnified("@@\n > This is not a quote.\n+-a\n", ofDiffs)
		if got := string(text.Append(nil, nil, nil)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAppendLinked(t *testing.T) {
	href := func(id string) string { return map[string]string{"a@example.org": "#a"}[id] }
	const url = "https://example.org/a@example.org"
	const want = `b@example.org <a href="` + url + `" rel=nofollow>` + url + `</a><a class=h href="#a" aria-label="in this archive"></a>.`
	if got := string(AppendLinked(nil, "b@example.org "+url+".", href, english)); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPrintable(t *testing.T) {
	if got, want := Printable("<\x00\x7f\u0085&\t©"), "<␀␡\ufffd&\t©"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if n := testing.AllocsPerRun(10, func() { Printable("<© & plain>") }); n != 0 {
		t.Errorf("plain text takes %v allocations", n)
	}
}

// FuzzBody holds that a body's elements nest, and that its text is the mail's.
func FuzzBody(f *testing.F) {
	for text := range bodies {
		f.Add(text)
	}
	f.Add(" a.c | 2 +-\n 1 file changed\n\ndiff --git a/a.c b/a.c\n" + rampHeader + "@@ -1 +1 @@\n-a(1, \"é\");\n+a(2, \"è\");\n" + strings.Repeat("> https://example.org/\n", 30))
	f.Add("Yes.\n\nFrom: Mira <m@example.org>\nSent: 1/2/24 1:00\nSubject: Cones\n\n [cid:a]\n\u00a0\n- a  b  1\n________\nTo unsubscribe, ask.")
	f.Add("Mira wrote:\n> " + strings.Repeat("cone ", 400) + "\n>\n\nx <- 1\n\n\n> mean(x)\n[1] 1\n--\nTobin")
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) || bidi.Has(text) {
			return
		}
		var shown strings.Builder
		var open []string
		page := bodyOf(text)
		for _, prose := range []bool{false, true} {
			var reply Text
			reply.Set(text, patch.Parse(text), Options{Mail: &message.Message{Subject: "Re: Cones", Text: text}, Prose: prose})
			page += string(reply.Append(nil, nil, nil))
		}
		for tokens := html.NewTokenizer(strings.NewReader(page)); tokens.Next() != html.ErrorToken; {
			switch token := tokens.Token(); token.Type {
			case html.StartTagToken:
				open = append(open, token.Data)
			case html.EndTagToken:
				if len(open) == 0 || open[len(open)-1] != token.Data {
					t.Fatalf("%s closes %q", token, open)
				}
				open = open[:len(open)-1]
			default:
				shown.WriteString(token.Data)
			}
		}
		if shown.String() != strings.Repeat(text, 3) || len(open) > 0 || !utf8.ValidString(page) {
			t.Fatalf("%q becomes %q", text, page)
		}
	})
}
