package htmltext

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestConvert(t *testing.T) {
	for _, c := range []struct{ name, in, want string }{
		{"paragraphs", "<p>Salt &amp;\n soda</p><p>caf&eacute;</p>", "Salt & soda\n\ncafé\n"},
		{"Gmail's lines", "<div>a</div><div><br></div><div>b<br>c</div>", "a\n\nb\nc\n"},
		{"Word's lines", `<p class=MsoNormal>a</p><p class=MsoNormal>b</p><p class=MsoNormal>&nbsp;</p>`, "a\nb\n \n"},
		{"hidden", "<title>t</title><style>p{}</style><script>go('<b>')</script><!-- c -->a", "a\n"},
		{"title left open", "<title>t<body>a", "a\n"},
		{"link", `see <a href="https://example.org/a">the plan</a>.`, "see the plan <https://example.org/a>.\n"},
		{"link that says where it goes", `<a href="mailto:a@example.org">a@example.org</a>`, "a@example.org\n"},
		{"script link", `<a href="javascript:go()">go</a>`, "go\n"},
		{"images", `<img src="https://example.org/pixel.gif"><img src=x alt="A crack">`, "[A crack]\n"},
		{"lists", "<ol start=3><li>a<ul><li>b<br>c</ul><li>d</ol>e", "3. a\n  * b\n    c\n4. d\n\ne\n"},
		{"quotes", "a<blockquote>b<blockquote>c</blockquote><p>d</p></blockquote>e", "a\n\n> b\n>\n>> c\n>\n> d\n\ne\n"},
		{"preformatted", "<pre>\n if x {\n\n\ty\n</pre>z", " if x {\n\n\ty\n\nz\n"},
		{"preformatted by style", "<div style='white-space: pre-wrap'>a  b\nc</div>d  e", "a  b\nc\nd e\n"},
		{"no-break spaces", "a<br>&nbsp;&nbsp;b", "a\n  b\n"},
		{"table", "<table><tr><th>a<th>b<tr><td>1<td>2</table>", "a  b\n1  2\n"},
		{"Word's table", "<table><tr><td><p>cone</p></td><td><p>&nbsp;</p></td><td><div>°C</div></td><tr><td><p>6<td><p>hot<td><p>1222</table>a", "cone       °C\n6     hot  1222\n\na\n"},
		{"empty first cell", "<table><tr><td><td>a<tr><td>b<td>c</table>", "   a\nb  c\n"},
		{"table as layout", "<table><tr><td><td><p>a<p>b</p><td><p>c</p></table>", "a\n\nb\n\nc\n"},
		{"quoted table", "<blockquote><table><tr><td><td>a<td>b</table>", "> a  b\n"},
		{"scripts", "10<sup>-3</sup> 2<sup>n + 1</sup> CO<sub>2</sub> m<span style='vertical-align: super'>2</span>", "10^-3 2^(n + 1) CO_2 m^2\n"},
		{"no scripts", "1<sup>st</sup> Kiln<sup>®</sup> a<sup>[1]</sup><br><sub>print</sub>", "1st Kiln® a[1]\nprint\n"},
		{"struck out", "<del>a <s>b</s><br>c </del>d <span style='text-decoration: line-through'>e</span><s></s>", "~~a b~~\n~~c~~ d ~~e~~\n"},
		{"deep nesting", strings.Repeat("<blockquote>", 9999) + "a", strings.Repeat(">", maxNesting) + " a\n"},
	} {
		if got := Convert(c.in); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func FuzzConvert(f *testing.F) {
	f.Add(`<blockquote><ol><li><a href="http://example.org">a<br></a><pre>b`)
	f.Add(`<table><tr><td><p><s>a</p><td>b<sup>c</sup><tr><td><td><pre>d`)
	f.Fuzz(func(t *testing.T, document string) {
		text := Convert(strings.ToValidUTF8(document, "?"))
		if !utf8.ValidString(text) || len(text) > 100*len(document) {
			t.Errorf("invalid or too long: %q", text)
		}
	})
}
