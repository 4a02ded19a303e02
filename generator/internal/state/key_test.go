package state

import (
	"encoding/json"
	"maps"
	"testing"

	"github.com/zeebo/xxh3"
)

type row struct {
	Name, Other string
	Numbers     []int
	Hash        [2]byte
	Nested      []row
	private     bool
}

func TestEveryFieldChangesTheKey(t *testing.T) {
	seen := map[Key]int{}
	for i, value := range []row{
		{}, {Name: "ab", Other: "c"}, {Name: "a", Other: "bc"}, {Name: "\xff"}, {Name: "\xfe"}, {Numbers: []int{0}}, {Numbers: []int{-1}},
		{Hash: [2]byte{0, 1}}, {Nested: []row{{}}}, {Nested: []row{{private: true}}}, {private: true},
	} {
		if earlier, ok := seen[KeyOf(value)]; ok {
			t.Errorf("values %d and %d have one key", earlier, i)
		}
		seen[KeyOf(value)] = i
	}
	if seen[KeyOf(row{Numbers: []int{-1}})] != 6 {
		t.Error("equal values have different keys")
	}
}

func TestSnapshotFollowsWhatMapsHold(t *testing.T) {
	type lines struct{ byName map[string]int }
	seen := map[Key]bool{}
	for _, m := range []map[string]int{nil, {"a": 0}, {"a": 1}, {"b": 1}, {"a": 1, "b": 2, "c": 3}, {"a": 2, "b": 1, "c": 3}} {
		key := Snapshot(lines{m})
		if seen[key] || key != Snapshot(lines{maps.Clone(m)}) {
			t.Errorf("%v has the key of another map, or not that of its copy", m)
		}
		seen[key] = true
	}
}

func TestOnlyPlainValuesHaveKeys(t *testing.T) {
	for name, try := range map[string]func(){
		"pointer":   func() { KeyOf(struct{ r *row }{}) },
		"map":       func() { KeyOf([]map[int]int{nil}) },
		"function":  func() { KeyOf(struct{ f func() }{}) },
		"interface": func() { KeyOf[any](1) },
	} {
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("a %s was given a key", name)
				}
			}()
			try()
		}()
	}
}

func BenchmarkKeyOf(b *testing.B) {
	rows := make([]row, 100)
	for i := range rows {
		rows[i] = row{Name: "all/20240301.1234-1-mira@example.org/", Other: "[PATCH 1/2] ramp: slow down", Numbers: []int{i, 1}}
	}
	b.Run("ours", func(b *testing.B) {
		for b.Loop() {
			KeyOf(rows)
		}
	})
	b.Run("json", func(b *testing.B) {
		for b.Loop() {
			data, _ := json.Marshal(rows)
			xxh3.Hash128(data)
		}
	})
}
