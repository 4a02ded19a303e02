//go:build !unix

package state

import (
	"io/fs"
	"os"
)

// StatPath describes the file at path, without following a link.
func StatPath(path string) (Stat, error) { return statOf(os.Lstat(path)) }

// StatFile describes an open file.
func StatFile(file *os.File) (Stat, error) { return statOf(file.Stat()) }

func statOf(info fs.FileInfo, err error) (Stat, error) {
	if err != nil {
		return Stat{}, err
	}
	return Stat{Size: info.Size(), ModTime: info.ModTime().UnixNano()}, nil
}
