package search

import (
	"strings"
	"testing"

	"github.com/threadpress/threadpress/generator/internal/message"
)

type textSink struct{ strings.Builder }

func (s *textSink) text(_ field, text string) { s.WriteString(text) }
func (s *textSink) gap()                      {}

// The mail is invented.
func TestOnlyTheAuthorsLinesAreRead(t *testing.T) {
	const quoted = "  AB> initials\n\n  > It was indented by hand.\n"
	const prompt = "Try:\n > mean(firings)\n"
	const context = " > This is a quote in the file.\n"
	var sink textSink
	readFields(Doc{Message: &message.Message{Text: quoted + prompt + "--- a/a.md\n+++ b/a.md\n@@ -1 +1,2 @@\n" + context + "+More.\n"}}, &sink)
	got := sink.String()
	if !strings.Contains(got, prompt) || !strings.Contains(got, context) || strings.Contains(got, "initials") || strings.Contains(got, "indented") {
		t.Errorf("read %q", got)
	}
}
