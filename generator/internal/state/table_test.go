package state

import (
	"os"
	"path/filepath"
	"testing"
)

// use opens a table, gets or else puts the numbers below n, saves it, and says how many it had.
func use(t *testing.T, path string, salt byte, n int) (hits int) {
	t.Helper()
	table := Open[int](path, Key{salt})
	for i := range n {
		key := KeyOf(i)
		switch value := table.Get(key); {
		case value == nil:
			table.Put(key, new(i+1))
		case *value != i+1:
			t.Fatalf("entry %d holds %d", i, *value)
		default:
			hits++
		}
	}
	if err := table.Save(); err != nil {
		t.Fatal(err)
	}
	return hits
}

func TestTable(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "table")
	step := func(what string, salt byte, n, want int) {
		t.Helper()
		if hits := use(t, path, salt, n); hits != want {
			t.Errorf("%s: %d hits, want %d", what, hits, want)
		}
	}
	step("at first", 1, 5000, 0)
	step("growing", 1, 5100, 5000)
	info, err := os.Stat(path)
	if err == nil {
		err = os.Truncate(path, info.Size()-1)
	}
	if err != nil {
		t.Fatal(err)
	}
	step("with its last chunk cut short", 1, 5100, 5000)
	step("mended", 1, 5100, 5100)
	step("shrinking", 1, 10, 10)
	step("after the unused went", 1, 20, 10)
	step("with another salt", 2, 20, 0)
}
