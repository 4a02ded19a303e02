//go:build unix

package state

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// StatPath describes the file at path, without following a link.
func StatPath(path string) (Stat, error) {
	var info unix.Stat_t
	err := unix.Lstat(path, &info)
	for errors.Is(err, unix.EINTR) {
		err = unix.Lstat(path, &info)
	}
	return statOf(&info), err
}

// StatFile describes an open file.
func StatFile(file *os.File) (Stat, error) {
	var info unix.Stat_t
	err := unix.Fstat(int(file.Fd()), &info)
	return statOf(&info), err
}

func statOf(info *unix.Stat_t) Stat {
	return Stat{Size: info.Size, ModTime: info.Mtim.Nano(), changed: info.Ctim.Nano(), inode: info.Ino}
}
