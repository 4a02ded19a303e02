package series

import (
	"fmt"
	"testing"
)

func TestNacksAreNoReviews(t *testing.T) {
	const ines, tobin = ": ines <ines@example.org>", ": tobin <tobin@example.org>"
	answer := func(parent, text string) mail {
		return mail{id: "r", parent: parent, subject: "Re: t", from: "tobin", text: text + "\n"}
	}
	withDiff := answer("a1", "Nacked-by"+tobin+"\n\nDo this instead:")
	withDiff.change = "vent"
	for _, c := range []struct {
		name, commit string
		reply        mail
		nacks        []string
	}{
		{"none", "", answer("a1", "No Nack from me."), nil},
		{"in a reply", "", answer("a1", "Nacked-by"+tobin), []string{"Nacked-by" + tobin}},
		{"to the cover letter", "", answer("a0", "NAKed-by"+tobin), []string{"NAKed-by" + tobin}},
		{"beside a diff", "", withDiff, []string{"Nacked-by" + tobin}},
		{"in the commit message, and again", "Nacked-by" + tobin, answer("a1", "Nacked-by"+tobin), []string{"Nacked-by" + tobin}},
	} {
		mails := after(c.reply)
		mails[1].text = "Reviewed-by" + ines + "\n" + c.commit
		s := arrange(copiesOf(mails)).All[0]
		var got []string
		for _, tag := range s.Patches[0].Verdicts() {
			got = append(got, tag.Line)
		}
		if want := append(c.nacks, "Reviewed-by"+ines); fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%s: got %q, want %q", c.name, got, want)
		}
		if reviews := len(s.Patches[0].Reviews()); reviews != 1 {
			t.Errorf("%s: %d reviews, want 1", c.name, reviews)
		}
	}
}
