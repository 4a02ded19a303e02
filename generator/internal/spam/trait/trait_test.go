package trait

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/threadpress/threadpress/generator/internal/message"
)

// traitsOf reads an invented mail.
func traitsOf(fields, text string) Set {
	raw := []byte("From: ada@example.org\n" + fields + "\n\n" + text)
	return Of(message.Parse(raw, message.Options{}), raw)
}

func TestWhatAListAddsIsNoTrait(t *testing.T) {
	sent := traitsOf("Subject: Cheap pills", "Click here.\n")
	archived := traitsOf("Subject: [kiln] Cheap pills\nList-Id: <kiln.example.org>\nDate: 1 Mar 2024 10:00:00 +0000\nTo: kiln@example.org", `Click here.
-------------- next part --------------
An HTML attachment was scrubbed...
URL: <https://example.org/pipermail/kiln/attachments/20240301/0d15de7f/attachment.html>
_______________________________________________
Kiln mailing list
https://example.org/mailman/listinfo/kiln
`)
	if len(sent.Pitch) != 3 || !reflect.DeepEqual(sent, archived) {
		t.Errorf("sent, it has %+v; archived, %+v", sent, archived)
	}
}

func TestVerdictsOfFilters(t *testing.T) {
	for field, want := range map[string]bool{
		"X-Spam-Flag: YES": true, "x-spam-status: Yes, score=7.1": true, "X-Spam: True": true, "X-Rspamd-Action: add header": true,
		"X-Bogosity: Spam, tests=bogofilter": true, "X-Spamd-Result: default: True [16.0 / 15.0]": true, "Subject: [kiln] ***SPAM*** Hi": true, "Subject: {Spam?} Hi": true,
		"X-Spam-Flag: NO": false, "X-Spam-Status: No, tests=YES": false, "X-Bogosity: Ham": false, "X-Spam-Checked: yes": false,
		"X-Not-Spam: yes": false, "X-Antispam: yes": false, "Subject: Spam on this list (again)": false,
	} {
		if got := traitsOf(field, "Hi").Flagged; got != want {
			t.Errorf("%s: got %v", field, got)
		}
	}
}

func TestWordsAreBoundedAndNeedNoSpaces(t *testing.T) {
	var long strings.Builder
	for i := range 10 * maxWords {
		fmt.Fprintf(&long, "w%d ", i)
	}
	// The sender's domain is one more.
	for text, want := range map[string]int{long.String(): maxWords + 1, "陶器の窯": 4, "Kiln kiln KILN 1200\n> quoted": 2} {
		if got := len(traitsOf("Subject:", text).Words); got != want {
			t.Errorf("%.20q has %d words, want %d", text, got, want)
		}
	}
}
