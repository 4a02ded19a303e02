package download

import "testing"

func TestTextCell(t *testing.T) {
	for text, want := range map[string]string{
		"Mira Okonedo": "Mira Okonedo", "Jean-Luc": "Jean-Luc", "mira@example.org": "mira@example.org", "3M Labs": "3M Labs", "": "",
		"=1+1": "'=1+1", "+Mira": "'+Mira", "-Mira": "'-Mira", "@SUM(A1)": "'@SUM(A1)", " \t=A1": "' \t=A1", "＝A1": "'＝A1",
		"Mira;=A1": "Mira;'=A1", "Mira\t+A1": "Mira\t'+A1", "007": "'007", "3/4": "'3/4", "1e5": "'1e5", "True": "'True",
	} {
		if got := TextCell(text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}
