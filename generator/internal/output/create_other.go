//go:build !linux

package output

import (
	"errors"
	"os"

	"github.com/threadpress/threadpress/generator/internal/state"
)

// create writes a file that must not exist yet.
func create(name string, data []byte) (modTime int64, err error) {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return 0, err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err != nil {
		return 0, err
	}
	found, err := state.StatPath(name)
	return found.ModTime, err
}
