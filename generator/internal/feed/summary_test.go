package feed

import (
	"testing"

	"github.com/threadpress/threadpress/generator/internal/message"
)

// The mail is invented.
func TestNoSummaryIsEmpty(t *testing.T) {
	const diff = "diff --git a/ramp.c b/ramp.c\n--- a/ramp.c\n+++ b/ramp.c\n@@ -1 +1 @@\n-60\n+50\n"
	for want, m := range map[string]message.Message{
		"Try a lower cone.":       {Text: "> It crawls.\n\nTry a lower cone.\n"},
		"ramp.c":                  {Text: "---\n" + diff},
		"kiln.jpg, firing.log":    {Attachments: []message.Attachment{{Name: "kiln.jpg"}, {}, {Name: "firing.log"}}},
		"> It crawls. > And runs": {Text: "\n> It crawls.\n>\n> And runs\n"},
		"Glaze":                   {Text: " \n\u00a0\n"},
	} {
		if got := summary(&m, "Glaze"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
