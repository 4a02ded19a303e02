package plan

import (
	"slices"
	"strings"
	"testing"

	"github.com/threadpress/threadpress/generator/internal/archive"
	"github.com/threadpress/threadpress/generator/internal/scan"
)

func TestListTags(t *testing.T) {
	times := func(n int, subject string) []string { return slices.Repeat([]string{subject}, n) }
	for name, test := range map[string]struct {
		subjects []string
		authors  int
		want     string
	}{
		"its name":                 {times(1, "[Kiln] Glaze"), 1, "kiln"},
		"not its name":             {times(3, "[K-es] Glaze"), 2, "k-es kiln"},
		"one robot":                {times(50, "[bot] Crash"), 1, "kiln"},
		"what authors write":       {times(50, "[PATCH] [RFC] [solved] Glaze"), 5, "kiln"},
		"a topic that is common":   {slices.Repeat([]string{"[clay] Wet", "[clay] Dry", "Glaze"}, 30), 5, "kiln"},
		"dropped later":            {slices.Concat(times(40, "[K-es] Glaze"), times(400, "Glaze")), 5, "k-es kiln"},
		"renamed":                  {slices.Concat(times(50, "[K-es] Glaze"), times(80, "[Horno] Glaze")), 5, "horno k-es kiln"},
		"a few of the very newest": {slices.Concat(times(40, "Glaze"), times(5, "[clay] Wet")), 5, "kiln"},
	} {
		list := &listIndex{}
		list.Name, list.Address = "kiln", "kiln@example.org"
		for i, subject := range test.subjects {
			m := &archive.Message{Copies: []*archive.Copy{{Record: &scan.Record{Subject: subject, Author: uint64(i % test.authors)}}}}
			m.Thread = &archive.Thread{First: m}
			list.Messages = append(list.Messages, m)
		}
		if got := strings.Join(newListTags([]*listIndex{list})["kiln"], " "); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}
