package output

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

// BenchmarkCreate compares create with the same work done by package os.
// Set TMPDIR to a file system in memory, or the disk's noise hides the difference.
func BenchmarkCreate(b *testing.B) {
	name, data := filepath.Join(b.TempDir(), "file"), make([]byte, 100)
	run := func(title string, call func() error) {
		b.Run(title, func(b *testing.B) {
			for b.Loop() {
				if err := call(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	run("unix", func() error {
		_, err := create(name, data)
		return errors.Join(err, os.Remove(name))
	})
	run("os", func() error {
		file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		_, writeErr := file.Write(data)
		_, statErr := file.Stat()
		return errors.Join(err, writeErr, statErr, file.Close(), os.Remove(name))
	})
}
