package generator_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// TestReviewOnThePages follows an invented series through a rejection, two resends,
// and one patch sent again alone.
func TestReviewOnThePages(t *testing.T) {
	w := newWorkshop(t)
	w.commitBase()
	w.commitVersion("v1", 45)
	mails := w.mailsOf("v1", "")
	w.sendUnder("a", mails)
	w.answer("a-1@example.org", "Ines Reyes <ines@example.org>", "> +\treturn 45; /* degrees an hour */\n>  }\n\nThis breaks every glaze.")
	w.answer("a-1@example.org", "Tobin Varga <tobin@example.org>", "Ramps belong in <hardware>.\n\nNacked-by: Tobin Varga <tobin@example.org>")
	mails[1] = strings.Replace(mails[1], " int ramp_rate(void)", " long ramp_rate(void)", 1)
	mails[2] = strings.Replace(mails[2], "Signed-off-by", "Acked-by: Ines Reyes <ines@example.org>\nSigned-off-by", 1)
	w.sendUnder("b", mails)
	w.sendUnder("c", mails)
	w.send("d@example.org", "", strings.Replace(mails[2], "[PATCH 2/3]", "[PATCH v2]", 1))
	site := w.publish("/")

	for folder, patterns := range map[string][]string{
		"a-1@example.org": {
			`class="tg nack"[^>]*>Nacked-by: Tobin Varga<`,
			`<details class=c [^>]*><summary>Ines Reyes</summary><div>This breaks every glaze\.`,
			`1 reply not shown in the patch</summary><ul><li><a href="[^"]*reply-5@example.org/">Tobin Varga</a>.* Ramps belong in &lt;hardware`,
			`>v1 \(resent 2017-04-10\)<`, `>v1 \(resent 2017-04-10 10:11\)<`,
		},
		"c-1@example.org":         {`Part of this series was sent again. <a href="[^"]*d@example.org/">v2<`},
		"c-2@example.org":         {`Superseded. The latest version is <a href="[^"]*d@example.org/">v2<`},
		"d@example.org/changes":   {`(?s)(>unchanged</span>.*){3}`},
		"../kiln/series":          {`d@example.org/">Slower ramps</a>`},
		"b-0@example.org/changes": {`>rebased</span> <a href="#p0">`, `>tags only</span> <a href="#p1">`, `>unchanged</span> Add a logo`},
	} {
		page, err := os.ReadFile(filepath.Join(site, "all", folder, "index.html"))
		if err != nil {
			t.Fatal(err)
		}
		for _, pattern := range patterns {
			if !regexp.MustCompile(pattern).Match(page) {
				t.Errorf("%s has nothing like %s", folder, pattern)
			}
		}
	}
}
