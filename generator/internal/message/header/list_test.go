package header

import "testing"

func TestHasListID(t *testing.T) {
	for fields, want := range map[string][2]bool{ // whether it has dev.example.org, and any
		"List-Id: <dev.example.org>\n":                           {true, true},
		"LIST-ID: Talk <of> pots\r\n <Dev.\r\n Example.ORG>\r\n": {true, true},
		"List-Id: dev.example.org\n":                             {true, true},
		"List-Id: <a.example.org>\nList-Id: <dev.example.org>\n": {true, true},
		"List-Id: \"dev.example.org\" <kiln-dev.example.org>\n":  {false, true},
		"List-Id: <>\n":                                {false, false},
		"X-List-Id: <dev.example.org>\n":               {false, false},
		"Subject: Fwd\n\nList-Id: <dev.example.org>\n": {false, false},
	} {
		raw := []byte(fields + "\nInvented.\n")
		if got := [2]bool{HasListID(raw, "dev.example.org"), HasListID(raw, "")}; got != want {
			t.Errorf("%q: got %v, want %v", fields, got, want)
		}
	}
}
