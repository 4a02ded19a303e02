package source

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func TestBatchesInEveryPacking(t *testing.T) {
	rule, mark := strings.Repeat("=", 73)+"\n", "\x01\x01\x01\x01\n"
	news := fmt.Sprintf("#! rnews %d\n%s#! rnews %d\n%s", len(first), first, len(second), second)
	for _, batch := range []string{rule + first + rule + second, news, mark + first + mark + mark + second + mark} {
		for _, content := range []string{batch, "\ufeff" + strings.ReplaceAll(batch, "\n", "\r\n"), packed("xz", batch), "#! gunbatch\n" + packed("gzip", batch)} {
			dir, s := files{"log": content}.write(t), newStore(t, "")
			r := scanWith(t, s, dir)
			r.want(t, []string{first, second})
			want := 2 + strings.Count(first, "\n") + strings.Count(batch, mark)/4
			if got := s.Where(r.entries[1].Locator); got != where(filepath.Join(dir, "log"), want) {
				t.Errorf("the second message of %.12q is at %s, want line %d", batch, got, want)
			}
		}
	}
	scanPath(t, files{"a": first, "b": "#! cunbatch\n\x1f\x9d\x90"}.write(t)).want(t, []string{first}, notRead)
}

func TestUnknownFormOfManyMessagesWarns(t *testing.T) {
	joined := first + "\f\n" + second
	for content, line := range map[string]int{joined: 10, "\n" + joined: 11, separator + second + "\f\n" + second: 10} {
		dir := files{"log": content}.write(t)
		var got []Warning
		check(newStore(t, "").Scan(t.Context(), dir, func(Entry) error { return nil }, func(w Warning) { got = append(got, w) }))
		if len(got) != 1 || got[0].Kind != "many messages read as one" || got[0].Where != where(filepath.Join(dir, "log"), line) {
			t.Errorf("%q: got %q, want a warning for line %d", content, got, line)
		}
	}
	// Where messages are known to be apart, one may paste another.
	scanPath(t, files{"cur/1": joined, "new/": ""}.write(t)).want(t, []string{joined})
	scanPath(t, files{"a": mailbox(joined, second)}.write(t)).want(t, []string{joined, second})
}
