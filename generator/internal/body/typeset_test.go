package body

import (
	"slices"
	"testing"
)

func TestTypeset(t *testing.T) {
	// Each line's style is a letter: plain, wrapped, blank, or fixed pitch.
	for text, want := range map[string]string{
		"The top shelf of my kiln sags a little more with each firing, and the\npots have begun to lean.\n\nThanks,\nMira\n": "wp-pp",
		"Two things went wrong in the last firing, which was a very long one\n- the shelf sagged\n- the glaze ran\n":         "ppp",
		"Try this:\nsag <- c(1, 2)\nmean(sag)\nThat should give you the mean.\n":                                             "pffp",
		"int rate(void)\n{\n\treturn 6;\n}\n":                                             "ffff",
		"cone   degrees\n6      1222\n10     1285\n":                                      "fff",
		"+------+\n| kiln |\n+------+\n":                                                  "fff",
		"$ kiln fire\n\n[INFO] warming\n\nRate: 60 an hour\n\nIs that as it should be?\n": "f-f-f-p",
		"It fails in ramp_rate() when the load is zero, as far as I can tell.\n":          "p",
		"One sentence.  Another sentence.  And a third, with two spaces each.\n":          "p",
		"Look:\n[Cone pack after firing]\ndone\n":                                         "ppp",
		"See\nhttps://example.org/kiln?cone=6&rate=60\n":                                  "pp",
		"窑里最上面的棚板每烧一次就下垂一点，放在上面的罐子已经开始向中间倾斜了，\n不知道厚一点的会不会更耐用。\n": "wp",
	} {
		var b Body
		b.Set(text, nil)
		b.Typeset()
		got := ""
		for _, l := range b.Lines {
			got += string("pw-ff"[l.Style])
		}
		if got != want {
			t.Errorf("%q is set as %s, want %s", text, got, want)
		}
	}
}

func TestPlaceholders(t *testing.T) {
	var got []string
	for p := range Placeholders("a[1] [cid:i@1] <b> [image: sag.png] <cone.JPG> [Inline image 2] [[") {
		if p.Certain {
			got = append(got, p.Name)
		}
	}
	if want := []string{"i@1", "sag.png", "cone.JPG", ""}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
